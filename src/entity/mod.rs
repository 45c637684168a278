//! The editor of replication entities: their form, and their documents beside the rows that they are made of.

mod documents;
mod form;
mod reverse;
mod run;
mod source;

use leptos::prelude::*;
use schemawright_core::entity::Entity;
use schemawright_core::model::{Kind, Model};
use schemawright_core::table::Catalog;
use schemawright_formats::export::Target;
use schemawright_worker::Export;

use crate::browser::worker;
use crate::editor::kinds::Views;
use crate::editor::{Editing, ModelList};
use crate::shell::Studio;
use crate::widgets::{CodeView, ExportView, SidePane, TabbedSidePane, afresh};

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Try,
    Reverse,
    Schema,
}

pub fn views() -> Views {
    Views {
        form: form::form,
        side: |editing, _| side(editing),
        list: |_| list(),
        import: |_, _| Box::pin(async { None }),
    }
}

/// Of the saved tables.
fn with_catalog<T>(editing: Editing, read: impl FnOnce(&Catalog<'_>) -> T) -> T {
    read(&Catalog::new(editing.studio.store.workspace.read().saved_tables().map(|(_, table, _)| table), None))
}

fn side(editing: Editing) -> AnyView {
    let (panel, pasted, run) = (RwSignal::new(Panel::Try), RwSignal::new(String::new()), run::Run::new(editing));
    let schema = Signal::derive(move || run.outcome.get().and_then(Result::ok).map_or_default(|it| it.schema));
    let file_name = Signal::derive(move || format!("{}.schema.json", editing.version.read().identity.name));
    let other = move || match panel.get() {
        Panel::Try => ().into_any(),
        Panel::Reverse => view! { <reverse::Reversal editing pasted /> }.into_any(),
        Panel::Schema => view! {
            <CodeView text=schema file_name>
                <span class="hint">"Of the documents in Try"</span>
            </CodeView>
        }
        .into_any(),
    };
    view! {
        <TabbedSidePane tabs=vec![(Panel::Try, "Try"), (Panel::Reverse, "Reverse"), (Panel::Schema, "JSON Schema")] selected=panel>
            <documents::Replication run attr:hidden=move || panel.get() != Panel::Try />
            {afresh(other)}
        </TabbedSidePane>
    }
    .into_any()
}

fn list() -> AnyView {
    let cells = |model: &Model| {
        let tables = |entity: &Entity| entity.tables().into_iter().map(|(_, name)| name).collect::<Vec<_>>().join(", ");
        model.entity().map_or_default(|it| vec![it.method().label().to_owned(), it.document_type.clone(), tables(it)])
    };
    let workspace = Studio::get().store.workspace;
    let export = worker::derive(move || Some(Export::new(workspace.read().text_of(Model::entity), Target::Gluesync)));
    view! {
        <ModelList kind=Kind::Entity headings=&["Name", "Kind", "Type", "Tables"] cells />
        <SidePane title="Gluesync configuration">
            <ExportView export file_name="config.json".to_owned()>
                <span class="hint">"Of what is saved, without credentials"</span>
            </ExportView>
        </SidePane>
    }
    .into_any()
}
