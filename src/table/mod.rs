//! The editor of tables: their form, their sandbox, and SQL in and out.

mod behaviour;
mod field_settings;
mod form;
mod import;
mod keys;
mod overview;
pub mod sandbox;
mod sync;

use leptos::prelude::*;
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Store, Table};
use schemawright_formats::sql::Script;
use web_sys::File;

use self::form::Form;
use self::overview::TablesPage;
use crate::editor::kinds::Views;
use crate::editor::{Editing, Part, SqlPanel};
use crate::widgets::{TabbedSidePane, afresh};

pub fn views() -> Views {
    Views {
        form: |editing| view! { <Form editing /> }.into_any(),
        side: |editing, files| view! { <Side editing files /> }.into_any(),
        list: |_| view! { <TablesPage /> }.into_any(),
        import: |studio, files| Box::pin(import::import_sql(studio, files)),
    }
}

#[component]
fn Side(editing: Editing, files: Vec<File>) -> impl IntoView {
    let script = RwSignal::new(None);
    let dialect = RwSignal::new(likely_dialect(editing.version.get_untracked().table()));
    let tabs = vec![(None, "Try"), (Some(Script::Tables), "SQL"), (Some(Script::Statements), "Statements")];
    view! {
        <TabbedSidePane tabs selected=script>
            <sandbox::Panel editing files attr:hidden=move || script.get().is_some() attr:data-own-undo=true />
            {afresh(move || script.get().map(|script| view! { <SqlPanel editing script dialect /> }))}
        </TabbedSidePane>
    }
}

fn likely_dialect(table: Option<&Table>) -> Dialect {
    match table.map(|table| (table.store, table.dialect)) {
        Some((Store::Bigquery, _)) => Dialect::Bigquery,
        Some((Store::Spanner, _)) => Dialect::Spanner,
        Some((_, Dialect::Standard)) | None => Dialect::Postgres,
        Some((_, dialect)) => dialect,
    }
}

fn field_names(table: Part<Table>) -> Memo<Vec<String>> {
    table.watch(|table| table.fields.iter().map(|field| field.name.clone()).collect())
}
