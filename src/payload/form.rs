//! The form of a payload schema: its name, its items, and the settings of the selected one.

use icondata_lu::LuPlus;
use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::path::Path;
use schemawright_core::payload::{Address, Schema};

use super::item_actions::{self, DropZone};
use super::item_row::ItemRow;
use super::settings::Settings;
use super::tree::{Line, Node, Tree};
use crate::browser::{self, task};
use crate::editor::Editing;
use crate::widgets::{Icon, Labelled, TextInput, Windowed, afresh};

#[component]
pub fn Form(editing: Editing) -> impl IntoView {
    let tree = Tree::new(editing);
    let form = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        let (Some(target), Some(form)) = (editing.reveal.get(), form.get()) else { return };
        editing.reveal.set(None);
        let field = target.path.last_key().unwrap_or_default();
        match Address::enclosing(&target.path) {
            Some(address) => tree.reveal(&address, field),
            None => drop(browser::focus(&form, &format!(".schema-fields [data-field='{field}']"))),
        }
    });
    // An undo or a deletion may take the selected item away.
    let selected = Memo::new(move |_| {
        tree.with_root(|root| root.get(&tree.selected.read()).map(|_| tree.selected.get())).unwrap_or_default()
    });
    let count = Signal::derive(move || tree.lines.read().len());
    view! {
        <div class="form" node_ref=form>
            <div class="schema-fields">
                <SchemaField
                    editing
                    label="Schema name"
                    key="name"
                    get=|schema| &schema.name
                    field=|schema| &mut schema.name
                />
                <SchemaField
                    editing
                    label="Device type"
                    key="deviceType"
                    get=|schema| &schema.device_type
                    field=|schema| &mut schema.device_type
                />
                <SchemaField
                    editing
                    label="Message type"
                    key="messageType"
                    get=|schema| &schema.message_type
                    field=|schema| &mut schema.message_type
                />
                <SchemaField
                    editing
                    label="Description"
                    key="description"
                    get=|schema| &schema.description
                    field=|schema| &mut schema.description
                />
            </div>
            <Windowed
                viewport=tree.viewport
                count
                row=move |index| line(tree, index)
                attr:role="treegrid"
                attr:aria-label="Items"
                attr:aria-rowcount=move || count.get() + 1
            >
                <div class="item-row header" role="row" aria-rowindex="1">
                    <div role="columnheader">"Item type"</div>
                    <div role="columnheader">"Key name"</div>
                    <div role="columnheader">"Item name"</div>
                    <div role="columnheader" class="check">
                        "Mandatory?"
                    </div>
                    <div role="columnheader" class="check">
                        "Can be null?"
                    </div>
                    <div role="columnheader" class="check">
                        "Payload timestamp?"
                    </div>
                    <div role="columnheader">
                        <span class="unseen">"Actions"</span>
                    </div>
                </div>
            </Windowed>
            <Settings node=Node {
                tree,
                address: selected.into(),
            } />
        </div>
    }
}

#[component]
fn SchemaField(
    editing: Editing,
    label: &'static str,
    key: &'static str,
    get: fn(&Schema) -> &String,
    field: fn(&mut Schema) -> &mut String,
) -> impl IntoView {
    let value = Memo::new(move |_| editing.version.read().schema().map(get).cloned().unwrap_or_default());
    let problem = Memo::new(move |_| {
        let checked = editing.checked.get()?;
        let found = checked.problems.iter().find(|problem| problem.diagnostic.path == Path::from([key]));
        found.map(|problem| problem.diagnostic.message.clone())
    });
    let on_input = move |text| {
        editing.change(Some(key.to_owned()), |Model::Payload(schema)| Some(std::mem::replace(field(schema), text)));
    };
    view! {
        <Labelled label>
            <TextInput value problem on_input attr:data-field=key />
        </Labelled>
    }
}

/// A line keeps its elements, and so the focus, while the item that it shows changes.
fn line(tree: Tree, index: usize) -> AnyView {
    let is_item = Memo::new(move |_| tree.lines.read().get(index).map(|line| matches!(line, Line::Item(_))));
    let address = Memo::new(move |_| {
        tree.lines.read().get(index).map(|(Line::Item(at) | Line::Add(at))| at.clone()).unwrap_or_default()
    });
    let node = Node { tree, address: address.into() };
    afresh(move || match is_item.get() {
        Some(true) => view! { <ItemRow node index /> }.into_any(),
        Some(false) => view! { <AddRow container=node index /> }.into_any(),
        None => ().into_any(),
    })
}

#[component]
fn AddRow(container: Node, index: usize) -> impl IntoView {
    let Node { tree, address } = container;
    let depth = move || address.read().0.len() + 1;
    let into =
        Memo::new(move |_| tree.with_root(|root| root.nearest_key(&address.read()).map(|key| format!("to {key}"))));
    let zone = DropZone::new(tree, move |_| Some((address.get(), usize::MAX, "before")));
    view! {
        <div
            class="item-row"
            role="row"
            aria-rowindex=index + 2
            data-line=index
            data-drop=zone.mark
            style=("--depth", move || depth().to_string())
            on:keydown=move |event| item_actions::step_between_lines(tree, index, &event)
            on:dragover=move |event| zone.over(&event)
            on:dragleave=move |_| zone.mark.set(None)
            on:drop=move |event| zone.drop(&event)
        >
            <div role="gridcell" class="add-cell">
                <button class="quiet add" on:click=move |_| task::spawn(item_actions::add(tree, address.get()))>
                    <Icon icon=LuPlus />
                    "Add new item"
                </button>
                <span class="hint">{into}</span>
            </div>
        </div>
    }
    .attr("aria-level", move || depth() + 1)
}
