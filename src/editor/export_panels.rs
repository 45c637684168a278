//! The open model in other formats, which follow its edits.

use leptos::prelude::*;
use schemawright_core::sql::Dialect;
use schemawright_formats::export::Target;
use schemawright_formats::sql::Script;
use schemawright_worker::{Export, ExportSql};

use super::Editing;
use crate::browser::worker;
use crate::widgets::{DialectChoice, ExportView};

#[component]
pub fn SqlPanel(editing: Editing, script: Script, dialect: RwSignal<Dialect>) -> impl IntoView {
    let export = worker::derive(move || {
        Some(ExportSql { project: editing.sound_project()?, is_of_first: true, dialect: dialect.get(), script })
    });
    let extension = if script == Script::Tables { "sql" } else { "statements.sql" };
    let file_name = Signal::derive(move || format!("{}.{extension}", editing.version.read().identity.name));
    view! {
        <WithoutErrors editing>
            <ExportView export file_name>
                <DialectChoice dialect />
            </ExportView>
        </WithoutErrors>
    }
}

#[component]
pub fn WithoutErrors(editing: Editing, children: ChildrenFn) -> impl IntoView {
    view! {
        <Show when=move || !editing.has_errors() && editing.failure.read().is_none() fallback=|| view! { <p class="empty-state">"Fix the errors to see this."</p> }>
            {children()}
        </Show>
    }
}

#[component]
pub fn JsonSchemaPanel(editing: Editing) -> impl IntoView {
    let export = worker::derive(move || Some(Export::new(editing.sound_project()?, Target::JsonSchema)));
    let file_name = Signal::derive(move || format!("{}.schema.json", editing.version.read().identity.name));
    view! {
        <WithoutErrors editing>
            <ExportView export file_name>
                <span class="hint">"JSON Schema 2020-12"</span>
            </ExportView>
        </WithoutErrors>
    }
}
