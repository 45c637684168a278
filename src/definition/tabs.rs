//! The tabs of a definition's form.

use leptos::prelude::*;
use schemawright_core::definition::{Control, Definition, ForeignKey, FormControl, List, Property};
use schemawright_core::model::Model;
use schemawright_core::table::FieldType;
use schemawright_workspace::Edit;
use strum::VariantArray;

use super::form::typed;
use super::rows::rows;
use super::{owned, watch};
use crate::browser::task;
use crate::editor::{Part, inputs, part};
use crate::widgets::{Notice, Tone, afresh, dialog, toast};

pub const TYPES: [&str; 8] = ["text", "integer", "bigint", "decimal", "boolean", "date", "timestamptz", "uuid"];

type Open = RwSignal<Option<usize>>;

pub fn simple(definition: Part<Definition>, open: Open) -> AnyView {
    let cells = watch(definition.root, |definition, library| {
        let of = library.type_of(definition);
        let row = |it: &Property| {
            let (related, control) =
                (if it.related_data { "Yes" } else { "" }, it.form.as_ref().map_or("", |form| form.control.label()));
            owned([&it.name, it.mapping_type(of), &it.type_in(of).to_string(), related, control])
        };
        definition.properties.iter().map(row).collect()
    });
    let headings = &["Name", "Mapping Type", "Type", "Related Data", "Chat Form"];
    rows(("The parts of the entity.", headings), (part!(definition.properties), open), cells, property)
}

fn property(property: Part<Property>) -> AnyView {
    let (editing, is_custom) = (property.root, property.watch(|property| property.custom));
    let field_type =
        watch(editing, move |own, library| property.with(|it| it.type_in(library.type_of(own))).unwrap_or_default());
    let unused = watch(editing, |own, library| {
        let central = library.type_of(own).into_iter().flat_map(|it| &it.properties).map(|it| it.name.as_str());
        owned(central.filter(|name| own.properties.iter().all(|it| it.name != *name)))
    });
    let name = move || {
        if !is_custom.get() {
            return inputs::suggested("Central property", "Search…", part!(property.name), unused);
        }
        let (spelt, types) = (Memo::new(move |_| field_type.get().to_string()), Memo::new(|_| owned(TYPES)));
        let retype = move |name: String| property.change(|it| it.field_type = name.parse().ok());
        (
            inputs::text("Property name", "LoyaltyTier", part!(property.name)),
            inputs::pick("Type", part!(property.field_type as "type"), spelt, types, retype),
        )
            .into_any()
    };
    let make_custom = Callback::new(move |custom: bool| {
        property.change(|it| (it.custom, it.field_type) = (custom, custom.then_some(FieldType::Text)));
    });
    let usual =
        move || FormControl { control: Control::usual_for(field_type.get_untracked()), ..FormControl::default() };
    view! {
        <div class="inputs">
            {afresh(name)}
            <div class="wide">{inputs::text("Property description", "", part!(property.description))}</div>
            <div class="switches">
                {inputs::labelled_switch("Custom", part!(property.custom).pointer(), is_custom, make_custom)}
                {inputs::switch("Related Data", part!(property.related_data as "relatedData"))}
            </div>
        </div>
        {inputs::optional("Chat Form Control", "", part!(property.form), usual, move |form| control(form, field_type))}
    }
    .into_any()
}

fn control(form: Part<FormControl>, field_type: Memo<FieldType>) -> AnyView {
    let has_options = form.watch(|form| form.control == Control::Select);
    (
        inputs::choice("Control type", part!(form.control), Control::VARIANTS, Control::label),
        inputs::text("Label", "", part!(form.label)),
        inputs::literal("Default value", part!(form.default), move || field_type.get()),
        inputs::number("Form sequence", "last", part!(form.sequence)),
        inputs::text("Group name", "", part!(form.group)),
        afresh(move || {
            has_options
                .get()
                .then(|| inputs::literals("Options", part!(form.options), move |line| field_type.get().typed(line)))
        }),
        inputs::switch("Required", part!(form.required)),
    )
        .into_any()
}

pub fn foreign_keys(definition: Part<Definition>, open: Open) -> AnyView {
    let keys = part!(definition.foreign_keys as "foreignKeys");
    let cells = keys
        .watch(|keys| keys.iter().map(|it| owned([&*it.name, &it.entity_type, &it.sub_type, "ForeignKey"])).collect());
    let headings = &["Name", "Entity Type", "Sub-Type", "Mapping Type"];
    rows(("Keys of other entities' records.", headings), (keys, open), cells, |key: Part<ForeignKey>| {
        let of = typed(part!(key.entity_type as "entityType"), part!(key.sub_type as "subType"));
        view! { <div class="inputs">{of} {inputs::text("Key name", "AccountManagerId", part!(key.name))}</div> }
            .into_any()
    })
}

pub fn extra_primary_keys(definition: Part<Definition>, open: Open) -> AnyView {
    let keys = part!(definition.extra_primary_keys as "extraPrimaryKeys");
    names("For an entity that lives in several tables of one system.", keys, open, |key| {
        view! { <div class="inputs">{inputs::text("Key name", "LedgerKey", key)}</div> }.into_any()
    })
}

pub fn transaction_types(definition: Part<Definition>, open: Open) -> AnyView {
    let types = part!(definition.transaction_types as "transactionTypes");
    names("What endpoints publish and subscribe to. At least one is needed.", types, open, |name| {
        view! { <div class="inputs"><div class="wide">{inputs::text("Transaction type", "SaveCustomer", name)}</div></div> }.into_any()
    })
}

fn names(about: &'static str, names: Part<Vec<String>>, open: Open, inputs: fn(Part<String>) -> AnyView) -> AnyView {
    rows(
        (about, &["Name"]),
        (names, open),
        names.watch(|names| names.iter().map(|name| vec![name.clone()]).collect()),
        inputs,
    )
}

pub fn lists(definition: Part<Definition>, open: Open) -> AnyView {
    let lists = part!(definition.lists);
    let cells = lists.watch(|lists| lists.iter().map(|it| owned([&*it.name, &it.definition])).collect());
    rows(
        ("Child records, each of a definition of its own.", &["List property", "Item definition"]),
        (lists, open),
        cells,
        list,
    )
}

fn list(list: Part<List>) -> AnyView {
    let (editing, name) = (list.root, list.watch(|list| list.name.clone()));
    let offered = watch(editing, |own, library| {
        owned(library.type_of(own).into_iter().flat_map(|it| &it.lists).map(|it| &*it.name))
    });
    let fitting = watch(editing, move |own, library| owned(library.fitting(own, &name.read()).map(|it| &*it.name)));
    let wanted =
        watch(editing, move |own, library| Some(library.type_of(own)?.list(&name.read())?.entity_type.clone()));
    let advice = move || match wanted.get().filter(|_| fitting.read().is_empty()) {
        Some(of) => view! {
            <Notice tone=Tone::Info>
                <p>{format!("There is no saved definition of {of} yet.")}</p>
                <button on:click=move |_| task::spawn(create_item(list, wanted.get()))>"Create it"</button>
            </Notice>
        }
        .into_any(),
        None if offered.read().is_empty() => {
            inputs::hint("This entity type has no list properties. Add one under Own entity types.")
        }
        None => ().into_any(),
    };
    view! {
        <div class="inputs">
            {inputs::name("List property", part!(list.name), offered)}
            {inputs::name("Item definition", part!(list.definition), fitting)}
        </div>
        {afresh(advice)}
    }
    .into_any()
}

/// Saves an empty definition for the items, and stays with the draft.
async fn create_item(list: Part<List>, entity_type: Option<String>) -> Option<()> {
    let (store, entity_type) = (list.root.studio.store, entity_type?);
    let taken = untrack(|| {
        super::with_library(list.root.studio, Some(list.root), |it| owned(it.definitions.iter().map(|it| &*it.name)))
    });
    let is_taken = move |name: &str| taken.contains(&name.replace(char::is_whitespace, ""));
    let name = dialog::name("New definition", "Create", entity_type.replace(' ', ""), is_taken)
        .await?
        .replace(char::is_whitespace, "");
    let model = Model::Definition(Definition { name: name.clone(), entity_type, ..Definition::default() });
    store.edit(Edit::Save { id: store.new_id(), model });
    toast(format!("Created {name}. Give it its properties when you are done here."));
    list.change(|list| list.definition = name);
    Some(())
}
