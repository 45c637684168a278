//! The Try panel of a table: its rows in a real SQLite.

mod drawer;
mod rows;
mod session;

use icondata_lu::{LuDownload, LuEllipsis, LuEraser, LuFileUp, LuRefreshCw};
use leptos::prelude::*;
use schemawright_core::path::Path;
use schemawright_core::report::Violation;
use schemawright_core::table::Table;
use schemawright_core::table::sandbox::{Action, Effect as Outcome, Loaded};
use schemawright_core::wording::counted;
use web_sys::File;

pub use self::session::Session;
use self::session::State;
use crate::browser::task;
use crate::editor::{self, Editing, Target};
use crate::widgets::{
    Choice, DropTarget, FileButton, Icon, IconButton, Notice, Sentences, Switch, TextInput, Tone, Violations, afresh,
    dialog, menu,
};

#[component]
pub fn Panel(editing: Editing, files: Vec<File>) -> impl IntoView {
    let session = Session::new(editing, editing.id());
    if !files.is_empty() {
        task::spawn(session.load(files));
    }
    view! { <Workbench session /> }
}

/// The rows of the session's table, which need not be the open model.
#[component]
pub fn Workbench(session: Session) -> impl IntoView {
    let shown = Memo::new(move |_| session.saved.read().is_some().then(|| session.state.get()));
    let is_open_model = Memo::new(move |_| session.editing.version.read().identity.table_name().is_some());
    let body = move || match shown.get() {
        None => {
            view! { <p class="empty-state">"Save the table to write rows to it here, in a real SQLite."</p> }.into_any()
        }
        Some(State::Starting) => view! { <p class="empty-state">"Starting SQLite…"</p> }.into_any(),
        Some(State::WouldLose(losses)) => view! { <Losses session losses /> }.into_any(),
        Some(State::Failed(why)) => view! { <Failure session why /> }.into_any(),
        Some(State::Ready) => view! {
            <Notices session />
            <Options session />
            <Summary session />
            <rows::Rows session />
            {is_open_model.get().then(|| view! { <drawer::Drawer session /> })}
        }
        .into_any(),
    };
    view! { <DropTarget on_files=move |files| task::spawn(session.load(files))>{afresh(body)}</DropTarget> }
}

#[component]
fn Notices(session: Session) -> impl IntoView {
    let (studio, id) = (session.editing.studio, move || session.editing.id());
    let unstored =
        Memo::new(move |_| studio.store.unstored_sandbox.read().as_ref().map(|unstored| unstored.why.clone()));
    let read_only = session.about(Table::why_read_only);
    view! {
        <Show when=move || unstored.read().is_some()>
            <Notice tone=Tone::Error>
                <p>{unstored} " The rows stay in this tab's memory: download them before you close it."</p>
                <DownloadButton session />
            </Notice>
        </Show>
        <Show when=move || studio.store.workspace.read().has_draft(&id()) && session.editing.version.read().identity.table_name().is_some()>
            <Notice tone=Tone::Info>
                <p>"This runs the table as it is saved."</p>
                <button disabled=move || session.editing.has_errors() on:click=move |_| task::spawn(editor::save(studio, id()))>
                    "Apply changes"
                </button>
            </Notice>
        </Show>
        {move || read_only.get().map(|why| view! { <Notice tone=Tone::Info><p>{why} " Files and the console can still fill it."</p></Notice> })}
    }
}

#[component]
fn Options(session: Session) -> impl IntoView {
    let has_deleted = session.about(|table| table.logical_delete.is_some());
    let has_user = session.about(|table| table.logical_delete.as_ref().is_some_and(|it| !it.user_field.is_empty()));
    let copy = session.about(|table| {
        table.needs_twin().then(|| if table.sync.is_some() { "Bulk copy to the twin" } else { "Run now" })
    });
    let languages = session.about(Table::languages);
    let language = move || {
        let options: Vec<_> = languages.get().into_iter().enumerate().collect();
        (!options.is_empty()).then(|| view! { <Choice options value=session.language on_change=move |index| session.language.set(index) attr:aria-label="Language" /> })
    };
    let more = move || {
        let download = menu::Action::new("Download the database", LuDownload, move || task::spawn(session.download()));
        vec![
            download,
            menu::Action::new("Remove all rows of this table", LuEraser, move || task::spawn(empty(session)))
                .in_new_group(),
        ]
    };
    view! {
        <div class="toolbar">
            <FileButton label="Data files" icon=LuFileUp on_files=move |files| task::spawn(session.load(files)) />
            <Show when=move || copy.get().is_some()>
                <button on:click=move |_| session.act(|_| Action::CopyToTwin)>
                    <Icon icon=LuRefreshCw />
                    {copy}
                </button>
            </Show>
            {afresh(language)}
            <Show when=move || has_deleted.get()>
                <Switch label="Show deleted rows" checked=session.shows_deleted />
            </Show>
            <Show when=move || has_user.get()>
                <label class="switch user">
                    "User"
                    <TextInput value=session.user on_input=move |user| session.user.set(user) />
                </label>
            </Show>
            <span class="spacer"></span>
            <IconButton icon=LuEllipsis label="Sandbox actions" attr:aria-haspopup="menu" on:click=move |event| menu::open(&event, more()) />
        </div>
    }
}

async fn empty(session: Session) -> Option<()> {
    dialog::confirm("Remove all rows?", "Deleted rows go too. This cannot be undone.", "Remove all rows").await?;
    session.perform_or_cancel(|_| Action::Empty, &[]).await.map(drop)
}

#[component]
fn Summary(session: Session) -> impl IntoView {
    let said = Memo::new(move |_| match &*session.outcome.read() {
        Outcome::None => {
            ("", "Type in the first row and press Enter, or load CSV, a dump or a SQLite file.".to_owned())
        }
        Outcome::Done(sentence) => ("", sentence.clone()),
        Outcome::Refused(why) => ("bad", why.clone()),
        Outcome::Asks(question) => ("", format!("Nothing was loaded. {question}")),
        Outcome::Queried(sheet, false) => ("", format!("Found {}.", counted(sheet.rows.len(), "row"))),
        Outcome::Queried(sheet, true) => ("", format!("These are the first {}.", counted(sheet.rows.len(), "row"))),
        Outcome::Loaded(Loaded { report, .. }) => (if report.invalid == 0 { "good" } else { "bad" }, report.summary()),
    });
    let loaded = Memo::new(move |_| {
        if let Outcome::Loaded(loaded) = &*session.outcome.read() { loaded.clone() } else { Loaded::default() }
    });
    let report = Memo::new(move |_| loaded.read().report.clone());
    let show = Callback::new(move |violation: Violation| {
        let version = session.editing.version.get();
        if let Some(index) =
            version.table().and_then(|table| table.fields.iter().position(|field| field.name == violation.path))
        {
            session.editing.show(Target { path: Path::from(["fields"]).join(index).join("type"), span: None });
        }
    });
    view! {
        <div class=move || format!("summary {}", said.get().0)>
            <p role="status">{move || said.get().1}</p>
        </div>
        {move || view! { <Sentences sentences=loaded.get().notes /> }}
        <Violations report on_violation=show />
    }
}

#[component]
fn Losses(session: Session, losses: Vec<String>) -> impl IntoView {
    let sentences = losses.clone();
    view! {
        <div class="obstacle">
            <h2>"The tables have changed, and some rows no longer fit"</h2>
            <Sentences sentences />
            <p>"Nothing is lost yet. If you undo the change, the rows are as they were."</p>
            <div>
                <DownloadButton session />
                <button class="danger" on:click=move |_| task::spawn(session.accept(losses.clone()))>"Go on without them"</button>
            </div>
        </div>
    }
}

#[component]
fn Failure(session: Session, why: String) -> impl IntoView {
    let start_over = async move || {
        dialog::confirm("Start an empty sandbox?", "The rows of all tables go. This cannot be undone.", "Start empty")
            .await?;
        session.editing.studio.store.discard_sandbox().await.map(|()| session.refresh())
    };
    view! {
        <div class="obstacle">
            <h2>"The sandbox cannot run"</h2>
            <p>{why}</p>
            <div>
                <button on:click=move |_| session.refresh()>"Try again"</button>
                <DownloadButton session />
                <button on:click=move |_| task::spawn(async move { start_over().await })>"Start empty"</button>
            </div>
        </div>
    }
}

#[component]
fn DownloadButton(session: Session) -> impl IntoView {
    view! {
        <button on:click=move |_| task::spawn(session.download())>
            <Icon icon=LuDownload />
            "Download the database"
        </button>
    }
}
