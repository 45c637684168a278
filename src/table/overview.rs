//! The page of all tables, with their SQL beside it.

use icondata_lu::{LuFileInput, LuPlus, LuTable2};
use leptos::prelude::*;
use schemawright_core::model::Kind;
use schemawright_core::table::{Store, Table};
use schemawright_core::wording::counted;
use schemawright_formats::sql::Script;
use schemawright_worker::ExportSql;

use super::import::import_sql;
use super::likely_dialect;
use super::sync::Twins;
use crate::browser::{task, worker};
use crate::shell::{self, Link, Page, Studio};
use crate::widgets::{DialectChoice, ExportView, Icon, TabbedSidePane, Viewport, Windowed, afresh};

#[component]
pub fn TablesPage() -> impl IntoView {
    let studio = Studio::get();
    let workspace = studio.store.workspace;
    let lines = Memo::new(move |_| {
        let workspace = workspace.read();
        let line = |entry: schemawright_workspace::Entry| {
            let about = workspace.saved(&entry.id).and_then(|saved| saved.table()).map_or("a draft".to_owned(), about);
            Some((entry.identity.table_name()?.to_string(), about, entry.id))
        };
        workspace.entries().into_iter().filter_map(line).collect::<Vec<_>>()
    });
    let row = move |index: usize| {
        let line = Memo::new(move |_| lines.read().get(index).cloned());
        afresh(move || {
            line.get().map(|(name, about, id)| {
                view! {
                    <Link to=Page::Model(id)>
                        <Icon icon=LuTable2 />
                        <strong>{name}</strong>
                        <span>{about}</span>
                    </Link>
                }
            })
        })
    };
    let count = Signal::derive(move || lines.read().len());
    let has_datastore =
        Memo::new(move |_| workspace.read().saved_tables().any(|(_, table, _)| table.store == Store::Datastore));
    view! {
        <section class="pane folder" aria-label="Tables">
            <div class="pane-heading">
                <h1>"Tables"</h1>
                <span class="spacer"></span>
                <button on:click=move |_| task::spawn(import_sql(studio, Vec::new()))>
                    <Icon icon=LuFileInput />
                    "Import SQL"
                </button>
                <button class="primary" on:click=move |_| task::spawn(shell::new_model(studio, Kind::Table))>
                    <Icon icon=LuPlus />
                    "New table"
                </button>
            </div>
            <Show when=move || has_datastore.get()>
                <Twins />
            </Show>
            <Show when=move || count.get() == 0>
                <p class="empty-state">"There are no tables yet. Start one, or paste or drop a SQL script."</p>
            </Show>
            <div class="table-list">
                <Windowed viewport=Viewport::new(38) count row />
            </div>
        </section>
        <AllSql />
    }
}

fn about(table: &Table) -> String {
    let facts = [
        (table.store != Store::Relational).then(|| table.store.label().to_owned()),
        Some(counted(table.fields.len(), "field")),
        (!table.relations.is_empty()).then(|| counted(table.relations.len(), "relation")),
        (!table.is_writable()).then(|| "read-only".to_owned()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

#[component]
fn AllSql() -> impl IntoView {
    let workspace = Studio::get().store.workspace;
    let script = RwSignal::new(Script::Tables);
    let dialect =
        RwSignal::new(likely_dialect(workspace.read_untracked().saved_tables().next().map(|(_, table, _)| table)));
    let project = Memo::new(move |_| workspace.read().tables_text());
    let export = worker::derive(move || {
        Some(ExportSql { project: project.get(), is_of_first: false, dialect: dialect.get(), script: script.get() })
    });
    let file_name = Signal::derive(move || format!("{}.sql", workspace.read().name()));
    view! {
        <TabbedSidePane tabs=vec![(Script::Tables, "SQL"), (Script::Statements, "Statements")] selected=script>
            <ExportView export file_name>
                <DialectChoice dialect />
                <span class="hint">"All saved tables"</span>
            </ExportView>
        </TabbedSidePane>
    }
}
