//! What a document takes from a table: its columns, and the tables that are embedded in it.

use icondata_lu::LuTrash2;
use leptos::prelude::*;
use schemawright_core::entity::{Mapping, Shape, Source};
use schemawright_core::table::Table;
use strum::VariantArray;

use super::with_catalog;
use crate::editor::{Part, inputs, part};
use crate::widgets::{Checkbox, IconButton, TextInput, afresh};

pub fn table(name: Part<String>, schema: Part<String>) -> AnyView {
    let names = Memo::new(move |_| {
        name.root.studio.store.workspace.read().saved_tables().map(|(_, it, _)| it.name.clone()).collect()
    });
    (inputs::suggested("Table", "Search…", name, names), inputs::text("Schema", "any", schema)).into_any()
}

/// The columns of the table with this schema and name, and any others that the mapping has.
pub fn checklist(mapping: Part<Option<Mapping>>, table: Memo<(String, String)>) -> AnyView {
    let columns = Memo::new(move |_| {
        let columns =
            with_catalog(mapping.root, |catalog| catalog.find(&table.read().0, &table.read().1).map(Table::columns));
        columns.into_iter().flatten().map(|column| column.name).collect::<Vec<_>>()
    });
    let current = mapping.watch(move |it| {
        it.clone().unwrap_or_else(|| columns.get().into_iter().map(|name| (name.clone(), name)).collect())
    });
    let names = Memo::new(move |_| {
        let (columns, current) = (columns.read(), current.read());
        let written =
            |column: &String| current.keys().find(|key| key.eq_ignore_ascii_case(column)).unwrap_or(column).clone();
        let others = current.keys().filter(|key| !columns.iter().any(|column| column.eq_ignore_ascii_case(key)));
        columns.iter().map(written).chain(others.cloned()).collect::<Vec<_>>()
    });
    let line = move |name: String| {
        let (label, name) = (format!("{name} in the document"), StoredValue::new(name));
        let key = Memo::new(move |_| current.read().get(&*name.read_value()).cloned());
        let with = move |key: Option<String>| {
            let mut changed = current.get();
            match key {
                Some(key) => changed.insert(name.get_value(), key),
                None => changed.shift_remove(&*name.read_value()),
            };
            Some(changed)
        };
        let toggle = move |is_on: bool| {
            let changed = with(is_on.then(|| name.get_value()));
            mapping.change(|it| *it = changed);
        };
        view! {
            <li>
                <label class="switch">
                    <Checkbox checked=Signal::derive(move || key.read().is_some()) on_change=toggle />
                    {name.get_value()}
                </label>
                <TextInput
                    value=Signal::derive(move || key.get().unwrap_or_default())
                    on_input=move |text| mapping.type_in(with(Some(text)))
                    attr:aria-label=label
                    attr:placeholder=move || if key.read().is_some() { "needs a name" } else { "left out" }
                />
            </li>
        }
    };
    let choose = move |names: Vec<String>| {
        let chosen =
            names.into_iter().map(|name| (name.clone(), current.read().get(&name).cloned().unwrap_or(name))).collect();
        mapping.change(|it| *it = Some(chosen));
    };
    view! {
        <ul class="checklist" data-path=mapping.pointer()><For each=move || names.get() key=String::clone children=line /></ul>
        <button class="quiet" on:click=move |_| choose(names.get())>"Take all"</button>
        <button class="quiet" on:click=move |_| choose(Vec::new())>"Take none"</button>
    }
    .into_any()
}

pub fn tree(root: Part<Source>) -> AnyView {
    (view! { <div class="inputs">{table(part!(root.table), part!(root.schema))}</div> }, content(root)).into_any()
}

fn content(source: Part<Source>) -> AnyView {
    let embeds = part!(source.embeds);
    let (count, offered) =
        (embeds.watch(Vec::len), source.watch(move |it| with_catalog(source.root, |catalog| it.embeddable(catalog))));
    let labels = Memo::new(move |_| offered.read().iter().map(Source::describe).collect());
    let add = move |label: String| {
        let chosen = offered.get().into_iter().find(|it| it.describe() == label);
        embeds.change(|embeds| embeds.extend(chosen));
    };
    let summary = source.watch(|it| {
        it.mapping.as_ref().map_or("All columns".to_owned(), |chosen| format!("Columns: {}", chosen.len()))
    });
    view! {
        <details>
            <summary>{summary}</summary>
            {checklist(part!(source.mapping), source.watch(|it| (it.schema.clone(), it.table.clone())))}
        </details>
        <For each=move || 0..count.get() key=|&index| index children=move |index| embedded(embeds, index) />
        <div class="embedding"><span class="hint">"Embed a related table"</span>{inputs::adder("Embed", embeds, labels, add)}</div>
    }
    .into_any()
}

fn embedded(embeds: Part<Vec<Source>>, index: usize) -> AnyView {
    let source = embeds.at(index);
    let (title, has_name) = (source.watch(Source::describe), source.watch(|it| it.shape != Shape::Flat));
    view! {
        <section class="embedded" aria-label=title>
            <div class="group-heading">
                <h3>{title}</h3>
                <IconButton icon=LuTrash2 label="Remove" on:click=move |_| embeds.change(|embeds| drop(embeds.remove(index))) />
            </div>
            <div class="inputs">
                {inputs::choice("As", part!(source.shape as "as"), Shape::VARIANTS, Shape::label)}
                {afresh(move || has_name.get().then(|| untrack(|| inputs::text("Under the name", "", part!(source.name)))))}
            </div>
            {content(source)}
        </section>
    }
    .into_any()
}
