//! The panels beside a schema: Try, its storage table, and its JSON Schema.

use leptos::prelude::*;
use schemawright_core::path::Path;
use schemawright_core::report::Violation;
use schemawright_core::sql::Dialect;
use schemawright_core::text;
use schemawright_formats::sql::Script;
use schemawright_worker::ExportJsonSchema;
use schemawright_workspace::Version;
use web_sys::File;

use super::trial::{Data, Subject, TryPanel};
use crate::browser::{task, worker};
use crate::editor::{Editing, SqlPanel, Target, WithoutErrors};
use crate::shell;
use crate::widgets::{ExportView, Tabs, afresh, dialog};

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Try,
    Table,
    JsonSchema,
}

#[component]
pub fn Side(editing: Editing, files: Vec<File>) -> impl IntoView {
    let (panel, dialect) = (RwSignal::new(Panel::Try), RwSignal::new(Dialect::Postgres));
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
                Panel::Table => view! { <SqlPanel editing script=Script::Tables dialect /> }.into_any(),
                Panel::JsonSchema => view! { <JsonSchema editing /> }.into_any(),
            })}
        </section>
    }
}

/// Text that has been typed by hand keeps its layout, comments and errors.
fn keep_samples(editing: Editing, samples: String) {
    let (version, field) = (editing.version.get_untracked(), Some("samples".to_owned()));
    if version.model.as_ref().is_some_and(|model| *text::write(model) == *version.text) {
        editing.change(field, |model| model.schema_mut().map(|schema| schema.samples = samples));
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
    editing.change(None, |model| model.schema_mut().map(|schema| schema.root = root))
}

#[component]
fn JsonSchema(editing: Editing) -> impl IntoView {
    let export = worker::derive(move || Some(ExportJsonSchema { text: editing.sound_version()?.text.to_string() }));
    let file_name = Signal::derive(move || format!("{}.schema.json", editing.version.read().identity.name));
    view! {
        <WithoutErrors editing>
            <ExportView export file_name>
                <span class="hint">"JSON Schema 2020-12"</span>
            </ExportView>
        </WithoutErrors>
    }
}
