//! The form of a payload schema: its name, its items, and the settings of the selected one.

use icondata_lu::LuPlus;
use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::payload::Address;

use super::drag::DropZone;
use super::item_actions;
use super::item_row::ItemRow;
use super::settings::Settings;
use super::tree::{Line, Node, Tree};
use crate::browser::task;
use crate::editor::{Editing, Part, inputs, part};
use crate::widgets::{Icon, Windowed, afresh};

#[component]
pub fn Form(editing: Editing) -> impl IntoView {
    let (tree, schema) = (Tree::new(editing), Part::of(editing, Model::schema, Model::schema_mut));
    let form = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        let (Some(target), Some(form)) = (editing.reveal.get(), form.get()) else { return };
        editing.reveal.set(None);
        let field = target.path.last_key().unwrap_or_default();
        match Address::enclosing(&target.path) {
            Some(address) => tree.reveal(&address, field),
            None => drop(inputs::focus(&form, &target.path.to_string())),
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
                {inputs::text("Schema name", "", part!(schema.name))}
                {inputs::text("Device type", "", part!(schema.device_type as "deviceType"))}
                {inputs::text("Message type", "", part!(schema.message_type as "messageType"))}
                {inputs::text("Description", "", part!(schema.description))}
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

/// A line keeps its elements, and so the focus, while the item that it shows changes.
fn line(tree: Tree, index: usize) -> AnyView {
    let is_item = Memo::new(move |_| tree.lines.read().get(index).map(|line| matches!(line, Line::Item(_))));
    let address =
        Memo::new(move |_| tree.lines.read().get(index).map_or_default(|(Line::Item(at) | Line::Add(at))| at.clone()));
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
