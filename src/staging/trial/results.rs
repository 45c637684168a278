//! What came of a delivery, in four views, and its downloads.

use icondata_lu::{LuDownload, LuFileJson, LuFileSpreadsheet, LuFileX};
use leptos::prelude::*;
use schemawright_core::sheet::RowFormat;
use schemawright_core::staging::delivery::{Fate, Overview, Status};
use schemawright_worker::WriteDelivered;

use super::{Run, State, counts, profile, rows, timeline};
use crate::browser::{files, task, worker};
use crate::editor::Editing;
use crate::staging::{entity_choice, form, model};
use crate::widgets::menu::{self, Action};
use crate::widgets::{IconButton, Tabs, Violations, afresh, toast, with_progress};

pub const FILES_AGAIN: &str = "Rows are not kept. Choose the files again under Data files";

#[derive(Clone, Copy, PartialEq)]
enum View {
    Rules,
    Rows,
    Profile,
    Timeline,
}

/// The entity whose rows are shown.
#[derive(Clone, Copy)]
pub struct Shown {
    pub run: Run,
    pub entity: Memo<usize>,
    pub overview: Memo<Option<Overview>>,
}

#[component]
pub fn Results(editing: Editing, run: Run) -> impl IntoView {
    let (view, names) = (RwSignal::new(View::Rules), model(editing).watch(form::names));
    let entity = Memo::new(move |_| run.desk.entity.get().min(names.read().len().saturating_sub(1)));
    let name = Memo::new(move |_| names.read().get(entity.get()).cloned().unwrap_or_default());
    let shown = Shown {
        run,
        entity,
        overview: Memo::new(move |_| run.overviews().iter().find(|it| it.entity == *name.read()).cloned()),
    };
    let report = Memo::new(move |_| run.verdict.read().as_ref().map_or_default(|verdict| verdict.report.clone()));
    let body = move || {
        let view = view.get();
        untrack(|| {
            match view {
            View::Rules => view! {
                <counts::Counts editing run />
                <Violations report on_violation=Callback::new(move |it| super::reveal(editing, &it).unwrap_or_default()) />
            }
            .into_any(),
            View::Rows => rows::rows(shown),
            View::Profile => profile::profile(shown),
            View::Timeline => timeline::timeline(shown),
        }
        })
    };
    let tabs =
        vec![(View::Rules, "By rule"), (View::Rows, "Rows"), (View::Profile, "Profile"), (View::Timeline, "Periods")];
    view! {
        <div class="results" class:is-stale=move || run.state.get() != State::Done>
            <div class="toolbar">
                <Tabs label="Show" tabs selected=view attr:data-look="switch" />
                <Show when=move || { names.read().len() > 1 }>{entity_choice(names, run.desk, "Entity of the results")}</Show>
                <span class="spacer"></span>
                <IconButton
                    icon=LuDownload
                    label="Download results"
                    attr:aria-haspopup="menu"
                    disabled=Signal::derive(move || run.state.get() != State::Done)
                    on:click=move |event| menu::open(&event, downloads(editing, shown, &name.get()))
                />
            </div>
            {afresh(body)}
        </div>
    }
}

fn downloads(editing: Editing, Shown { run, entity, .. }: Shown, name: &str) -> Vec<Action> {
    let Some(verdict) = run.verdict.get() else { return Vec::new() };
    let passed = if verdict.status == Status::Refused { "Rows that pass" } else { "Accepted rows" };
    let rows = [
        (format!("{passed} as CSV"), LuFileSpreadsheet, Fate::Passed, RowFormat::Csv, "csv"),
        (format!("{passed} as NDJSON"), LuFileJson, Fate::Passed, RowFormat::Ndjson, "ndjson"),
        ("Rejected rows, with reasons".to_owned(), LuFileX, Fate::Rejected, RowFormat::Csv, "rejected.csv"),
    ];
    let action = |(label, icon, fate, format, extension)| {
        let file = format!("{name}.{extension}");
        Action::new(label, icon, move || {
            task::spawn(download(run, (entity.get_untracked(), fate), format, file.clone()));
        })
        .hint(name)
    };
    let report = Action::new("Report", LuFileJson, move || super::download_report(editing, &verdict)).in_new_group();
    rows.into_iter().map(action).chain([report]).collect()
}

async fn download(run: Run, rows: (usize, Fate), format: RowFormat, name: String) -> Option<()> {
    let (delivery, blobs) = run.job.get_untracked().ok_or_else(|| toast(format!("{FILES_AGAIN}."))).ok()?;
    let job = WriteDelivered { delivery, rows, format };
    let written = with_progress("Writing rows", async |progress| worker::exchange(job, &blobs, progress).await).await?;
    files::download(&name, &written.map_err(toast).ok()?.1?);
    Some(())
}
