//! The form of a table: what it is called, and a tab for each side of it.

use leptos::html::Div;
use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::path::{Path, Step};
use schemawright_core::table::{FieldColumn, Store, Table};
use strum::VariantArray;

use super::{behaviour, field_settings, keys, sync};
use crate::editor::{Editing, FieldGrid, Part, inputs, part};
use crate::widgets::{Tabs, afresh};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Fields,
    Keys,
    Relations,
    Behaviour,
    Sync,
}

impl Tab {
    fn showing(path: &Path) -> Option<Self> {
        let Step::Key(key) = path.0.first()? else { return None };
        match key.as_str() {
            "fields" => Some(Self::Fields),
            "primaryKey" | "uniqueKeys" | "indexes" | "checks" => Some(Self::Keys),
            "relations" => Some(Self::Relations),
            "logicalDelete" | "version" | "recordChanged" => Some(Self::Behaviour),
            "sync" | "scheduledExport" => Some(Self::Sync),
            _ => None,
        }
    }
}

#[component]
pub fn Form(editing: Editing) -> impl IntoView {
    let (table, tab) = (Part::of(editing, Model::table, Model::table_mut), RwSignal::new(Tab::Fields));
    let (form, grid) = (NodeRef::<Div>::new(), FieldGrid::new(part!(table.fields), 0, FieldColumn::VARIANTS));
    inputs::reveal_in(form, editing, move |path| {
        Tab::showing(path).inspect(|&showing| tab.set(showing));
        grid.reveal(path)
    });
    let read_only = table.watch(Table::why_read_only);
    let tabs = vec![
        (Tab::Fields, "Fields"),
        (Tab::Keys, "Keys"),
        (Tab::Relations, "Relations"),
        (Tab::Behaviour, "Behaviour"),
        (Tab::Sync, "Sync"),
    ];
    let body = move || {
        let groups =
            |form: fn(Part<Table>) -> AnyView| view! { <div class="groups">{untrack(|| form(table))}</div> }.into_any();
        match tab.get() {
            Tab::Fields => grid.view(field_settings::form),
            Tab::Keys => groups(keys::keys),
            Tab::Relations => groups(keys::relations),
            Tab::Behaviour => groups(behaviour::form),
            Tab::Sync => groups(sync::form),
        }
    };
    view! {
        <div class="form table-form" node_ref=form>
            <div class="schema-fields">
                {inputs::text("Table name", "", part!(table.name))}
                {inputs::text("Schema", "none", part!(table.schema))}
                {inputs::choice("Store", part!(table.store), Store::VARIANTS, Store::label)}
                {inputs::text("Description", "", part!(table.description))}
            </div>
            <div class="form-tabs">
                <Tabs label="Part of the table" tabs selected=tab />
                <span class="badge" class:good=move || read_only.get().is_none() title=move || read_only.get().unwrap_or("It has a key.")>
                    {move || if read_only.get().is_some() { "Read-only" } else { "Writable" }}
                </span>
            </div>
            {afresh(body)}
        </div>
    }
}
