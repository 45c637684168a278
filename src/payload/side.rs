//! The panels beside a schema: Try, its storage table, and its JSON Schema.

use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::path::Path;
use schemawright_core::report::Violation;
use schemawright_core::text;
use schemawright_formats::Target as Format;
use schemawright_worker::Export;
use schemawright_workspace::Version;
use web_sys::File;

use super::trial::{Data, Subject, TryPanel};
use crate::browser::{task, worker};
use crate::editor::{Editing, Target};
use crate::shell;
use crate::widgets::{Choice, CodeView, Notes, Notice, Tabs, Tone, afresh, dialog};

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Try,
    Table,
    JsonSchema,
}

#[component]
pub fn Side(editing: Editing, files: Vec<File>) -> impl IntoView {
    let panel = RwSignal::new(Panel::Try);
    let subject = Memo::new(move |_| match editing.fresh_check() {
        None => Subject::Checking,
        Some(_) if editing.has_errors() => Subject::Unfit("Fix the schema's errors to run it."),
        Some(checked) => Subject::Schemas(vec![checked.version.text.to_string()]),
    });
    let samples = Memo::new(move |last: Option<&String>| {
        editing.version.read().schema().map(|schema| &schema.samples).or(last).cloned().unwrap_or_default()
    });
    let data = Data::new(samples.into(), Callback::new(move |samples| keep_samples(editing, samples)), files);
    let show = move |violation: Violation| {
        violation.item.inspect(|item| editing.show(Target { path: Path::from_pointer(item), span: None }));
    };
    let tabs = vec![(Panel::Try, "Try"), (Panel::Table, "Table"), (Panel::JsonSchema, "JSON Schema")];
    view! {
        <section class="pane side" aria-label="Run">
            <div class="pane-heading">
                <Tabs label="Panel" tabs selected=panel />
            </div>
            <TryPanel
                subject
                data
                on_violation=show
                on_infer=move |()| task::spawn(infer_into(editing, data))
                attr:hidden=move || panel.get() != Panel::Try
            />
            {afresh(move || match panel.get() {
                Panel::Try => ().into_any(),
                Panel::Table => view! { <Exported editing subject first=Format::Postgres /> }.into_any(),
                Panel::JsonSchema => view! { <Exported editing subject first=Format::JsonSchema /> }.into_any(),
            })}
        </section>
    }
}

/// Text that has been typed by hand keeps its layout, comments and errors.
fn keep_samples(editing: Editing, samples: String) {
    let (version, field) = (editing.version.get_untracked(), Some("samples".to_owned()));
    if version.model.as_ref().is_some_and(|model| *text::write(model) == *version.text) {
        editing.change(field, |Model::Payload(schema)| Some(std::mem::replace(&mut schema.samples, samples)));
    } else {
        editing.set_text(&text::set_top_level(&version.text, "samples", &samples), field);
    }
}

async fn infer_into(editing: Editing, data: Data) -> Option<()> {
    if !editing.version.get_untracked().schema()?.root.children().is_empty() {
        let body = "The schema's items are replaced by ones inferred from these messages. Undo brings them back.";
        dialog::choose("Replace the items?", body, &[((), "Replace")]).await?;
    }
    let inferred = shell::infer(&untrack(|| data.files()), data.framing.get_untracked()).await?;
    let root = Version::read(&inferred.text, None).schema()?.root.clone();
    editing.notes.try_set(inferred.notes).is_none().then_some(())?;
    editing.change(None, |Model::Payload(schema)| Some(std::mem::replace(&mut schema.root, root))).map(drop)
}

#[component]
fn Exported(editing: Editing, subject: Memo<Subject>, first: Format) -> impl IntoView {
    let target = RwSignal::new(first);
    let export = worker::derive(move || match subject.get() {
        Subject::Schemas(mut texts) => Some(Export { text: texts.pop()?, target: target.get() }),
        _ => None,
    });
    let export = Memo::new(move |_| export.get().and_then(Result::ok));
    let text = Signal::derive(move || export.read().as_ref().map(|export| export.value.clone()).unwrap_or_default());
    let extension = if first == Format::JsonSchema { "schema.json" } else { "sql" };
    let file_name = Signal::derive(move || format!("{}.{extension}", editing.version.read().identity.name));
    let notes = move || {
        let notes = export.get().map(|export| export.notes).filter(|notes| !notes.is_empty());
        notes.map(|notes| {
            view! {
                <Notice tone=Tone::Warning>
                    <Notes notes />
                </Notice>
            }
        })
    };
    let about = move || {
        if first == Format::JsonSchema {
            view! { <span class="hint">"JSON Schema 2020-12"</span> }.into_any()
        } else {
            let options = vec![(Format::Postgres, "PostgreSQL".to_owned()), (Format::Sqlite, "SQLite".to_owned())];
            view! { <Choice options value=target on_change=move |dialect| target.set(dialect) attr:aria-label="SQL dialect" /> }.into_any()
        }
    };
    view! {
        <Show
            when=move || !editing.has_errors()
            fallback=|| view! { <p class="empty-state">"Fix the schema's errors to see this."</p> }
        >
            <CodeView text file_name>
                {about()}
            </CodeView>
            {notes}
        </Show>
    }
}
