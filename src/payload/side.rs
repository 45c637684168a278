//! The panels beside a schema: Try, its storage table, and its JSON Schema.

use leptos::prelude::*;
use schemawright_core::path::Path;
use schemawright_core::payload::keep_edits;
use schemawright_core::report::Violation;
use schemawright_core::sql::Dialect;
use schemawright_formats::sql::Script;
use schemawright_workspace::Version;
use web_sys::File;

use crate::browser::task;
use crate::editor::{Editing, JsonSchemaPanel, SqlPanel, Target};
use crate::shell;
use crate::trial::{self, Data, TryPanel};
use crate::widgets::{TabbedSidePane, afresh, dialog};

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Try,
    Table,
    JsonSchema,
}

#[component]
pub fn Side(editing: Editing, files: Vec<File>) -> impl IntoView {
    let (panel, dialect) = (RwSignal::new(Panel::Try), RwSignal::new(Dialect::Postgres));
    let (subject, data) = trial::of_model(editing, files);
    let show = move |violation: Violation| {
        violation.item.inspect(|item| editing.show(Target { path: Path::from_pointer(item), span: None }));
    };
    let tabs = vec![(Panel::Try, "Try"), (Panel::Table, "Table"), (Panel::JsonSchema, "JSON Schema")];
    view! {
        <TabbedSidePane tabs selected=panel>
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
                Panel::JsonSchema => view! { <JsonSchemaPanel editing /> }.into_any(),
            })}
        </TabbedSidePane>
    }
}

async fn infer_into(editing: Editing, data: Data) -> Option<()> {
    if !editing.version.get_untracked().schema()?.root.children().is_empty() {
        let body = "Types and rules are inferred anew from these messages. Items that stay keep their names, fx and descriptions. Undo brings the rest back.";
        dialog::choose("Replace the items?", body, &[((), "Replace")]).await?;
    }
    let inferred = shell::infer(&untrack(|| data.files()), data.framing.get_untracked()).await?;
    let mut root = Version::read(&inferred.text, None).schema()?.root.clone();
    editing.notes.try_set(inferred.notes).is_none().then_some(())?;
    editing.change(None, |model| {
        let schema = model.schema_mut()?;
        keep_edits(&mut root, &schema.root);
        schema.root = root;
        Some(())
    })
}
