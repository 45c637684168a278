//! The form of a definition: what it is of, and a tab for each sort of part.

use icondata_lu::LuCopy;
use leptos::html::Div;
use leptos::prelude::*;
use schemawright_core::definition::Definition;
use schemawright_core::model::Model;
use schemawright_core::path::Step;

use super::{owned, tabs, watch};
use crate::editor::{Editing, Part, inputs, part};
use crate::shell;
use crate::widgets::{Icon, Tabs, afresh};

type Body = fn(Part<Definition>, RwSignal<Option<usize>>) -> AnyView;

/// Each with its key in a file.
const TABS: [(&str, &str, Body); 5] = [
    ("properties", "Simple", tabs::simple),
    ("foreignKeys", "Foreign Key", tabs::foreign_keys),
    ("extraPrimaryKeys", "Extra Primary Keys", tabs::extra_primary_keys),
    ("lists", "List", tabs::lists),
    ("transactionTypes", "Transaction Types", tabs::transaction_types),
];

pub fn form(editing: Editing) -> AnyView {
    let (definition, form) = (Part::of(editing, Model::definition, Model::definition_mut), NodeRef::<Div>::new());
    let (tab, open_rows) = (RwSignal::new(0), TABS.map(|_| RwSignal::new(None)));
    inputs::reveal_in(form, editing, move |path| {
        if let Some(position) = TABS.iter().position(|(key, ..)| path.0.first() == Some(&Step::from(*key))) {
            tab.set(position);
            open_rows[position].set(if let Some(&Step::Index(row)) = path.0.get(1) { Some(row) } else { None });
        }
        false
    });
    let is_saved = Memo::new(move |_| editing.studio.store.workspace.read().saved(&editing.id()).is_some());
    let has_type = watch(editing, |own, library| library.type_of(own).is_some());
    let is_fixed = Memo::new(move |_| is_saved.get() && has_type.get());
    let is_incomplete = definition.watch(|definition| !definition.is_complete());
    let duplicate = move |_| shell::duplicate_model(editing.studio, &editing.id()).unwrap_or_default();
    view! {
        <div class="form definition-form" node_ref=form>
            <div class="schema-fields">
                <fieldset disabled=is_fixed title=move || is_fixed.get().then_some("This cannot change once it is saved.")>
                    {typed(part!(definition.entity_type as "entityType"), part!(definition.sub_type as "subType"))}
                </fieldset>
                {inputs::text("Name", "", part!(definition.name))}
                {inputs::text("Description", "", part!(definition.description))}
                <Show when=move || is_saved.get()>
                    <button title="Start a copy, whose entity type and sub-type can be chosen" on:click=duplicate>
                        <Icon icon=LuCopy />
                        "Duplicate as"
                    </button>
                </Show>
                <Show when=move || is_incomplete.get()>
                    <span class="badge">"Incomplete"</span>
                </Show>
            </div>
            <div class="form-tabs">
                <Tabs label="Part of the definition" tabs=TABS.iter().map(|&(_, name, _)| name).enumerate().collect() selected=tab />
            </div>
            {afresh(move || {
                let tab = tab.get();
                untrack(|| TABS[tab].2(definition, open_rows[tab]))
            })}
        </div>
    }
    .into_any()
}

/// The inputs for an entity type and, if that takes one, a sub-type.
pub fn typed(entity_type: Part<String>, sub_type: Part<String>) -> AnyView {
    let (editing, chosen) = (entity_type.root, entity_type.watch(String::clone));
    let names = watch(editing, |_, library| owned(library.common_model.names()));
    let used = watch(editing, move |own, library| owned(library.sub_types(&chosen.read(), &own.name)));
    let takes_one = move |name: &str| {
        super::with_library(editing.studio, Some(editing), |it| {
            it.common_model.get(name).is_some_and(|it| it.takes_sub_types)
        })
    };
    let is_shown = Memo::new(move |_| takes_one(&chosen.read()) || sub_type.with(String::is_empty) == Some(false));
    let choose = move |name: String| {
        if untrack(|| sub_type.with(String::is_empty)) == Some(false) {
            sub_type.change(String::clear);
        }
        entity_type.change(|it| *it = name);
    };
    (
        inputs::pick("Entity Type", entity_type, chosen, names, choose),
        afresh(move || is_shown.get().then(|| untrack(|| inputs::suggested("Sub-Type", "any", sub_type, used)))),
    )
        .into_any()
}
