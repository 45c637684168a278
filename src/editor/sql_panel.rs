//! The open model as SQL, which follows its edits.

use leptos::prelude::*;
use schemawright_core::sql::Dialect;
use schemawright_core::text;
use schemawright_formats::sql::Script;
use schemawright_worker::ExportSql;

use super::Editing;
use crate::browser::worker;
use crate::widgets::{DialectChoice, ExportView};

#[component]
pub fn SqlPanel(editing: Editing, script: Script, dialect: RwSignal<Dialect>) -> impl IntoView {
    let export = worker::derive(move || {
        let (version, workspace) = (editing.sound_version()?, editing.studio.store.workspace.read_untracked());
        let project =
            text::join([&*version.text].into_iter().chain(workspace.neighbours(&editing.id(), &version)), None);
        Some(ExportSql { project, is_of_first: true, dialect: dialect.get(), script })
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
        <Show when=move || !editing.has_errors() fallback=|| view! { <p class="empty-state">"Fix the errors to see this."</p> }>
            {children()}
        </Show>
    }
}
