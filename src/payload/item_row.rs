//! One item's line in the tree.

use icondata_lu::{LuChevronDown, LuChevronRight, LuEllipsis, LuGripVertical};
use leptos::prelude::*;
use schemawright_core::payload::{Item, ItemType, Setting};
use strum::VariantArray;

use super::drag::{self, DropZone};
use super::tree::Node;
use super::{TypeIcon, fx, item_actions};
use crate::browser::task;
use crate::widgets::{Checkbox, Choice, Icon, IconButton, TextInput, menu};

#[component]
pub fn ItemRow(node: Node, index: usize) -> impl IntoView {
    let Node { tree, address } = node;
    let (r#type, parent) = (node.r#type(), Memo::new(move |_| node.parent_type()));
    let problem = node.problem(None);
    let zone = DropZone::new(tree, move |is_upper| drag::drop_place(node, is_upper));
    let is_placed = move || matches!(parent.get(), Some(ItemType::Object | ItemType::Tuple));
    let mark = move |is_marked| {
        if is_marked {
            node.change_in_tree(None, Item::mark_payload_timestamp);
        } else {
            node.change(None, |item| item.payload_timestamp = false);
        }
    };
    view! {
        <div
            class="item-row"
            class:has-problem=move || problem.read().is_some()
            role="row"
            aria-rowindex=index + 2
            aria-selected=move || (*tree.selected.read() == *address.read()).to_string()
            data-line=index
            data-drop=zone.mark
            style=("--depth", move || address.read().0.len().to_string())
            on:focusin=move |_| tree.selected.set(address.get())
            on:mousedown=move |_| tree.selected.set(address.get())
            on:keydown=move |event| item_actions::on_key(node, index, &event)
            on:dragover=move |event| zone.over(&event)
            on:dragleave=move |_| zone.mark.set(None)
            on:drop=move |event| zone.drop(&event)
        >
            <TypeCell node r#type />
            <KeyCell node parent />
            <NameCell node r#type />
            <Switch
                node
                label="Mandatory?"
                field="mandatory"
                applies=Signal::derive(is_placed)
                get=|item| item.mandatory
                on_change=move |is_on| node.change(None, |item| item.mandatory = is_on)
            />
            <Switch
                node
                label="Can be null?"
                field="nullable"
                applies=Signal::derive(move || r#type.get() != ItemType::Ignore)
                get=|item| item.nullable
                on_change=move |is_on| node.change(None, |item| item.nullable = is_on)
            />
            <Switch
                node
                label="Payload timestamp?"
                field="payloadTimestamp"
                applies=Signal::derive(move || r#type.get().takes(Setting::PayloadTimestamp))
                get=|item| item.payload_timestamp
                on_change=mark
            />
            <div role="gridcell">
                <IconButton
                    icon=LuEllipsis
                    label="Item actions"
                    attr:aria-haspopup="menu"
                    attr:data-field="actions"
                    on:click=move |event| menu::open(&event, item_actions::menu(node))
                />
            </div>
        </div>
    }
    .attr("aria-level", move || address.read().0.len() + 1)
}

#[component]
fn TypeCell(node: Node, r#type: Memo<ItemType>) -> impl IntoView {
    let Node { tree, address } = node;
    let has_children = node.watch(|item| !item.children().is_empty());
    let is_open = Memo::new(move |_| !tree.is_collapsed(&address.read()));
    let options = ItemType::VARIANTS.iter().map(|&r#type| (r#type, r#type.short_label().to_owned())).collect();
    view! {
        <div role="gridcell">
            <span
                class="grip"
                title="Drag to move, or press Alt and an arrow key"
                draggable=move || (!address.read().0.is_empty()).to_string()
                on:dragstart=move |event| drag::start(node, &event)
                on:dragend=move |_| tree.dragged.set(None)
            >
                <Icon icon=LuGripVertical />
            </span>
            <span class="twisty">
                <Show when=move || has_children.get()>
                    <IconButton
                        icon=Signal::derive(move || if is_open.get() { LuChevronDown } else { LuChevronRight })
                        label=Signal::derive(move || if is_open.get() { "Collapse" } else { "Expand" }.to_owned())
                        on:click=move |_| tree.set_collapsed(&address.get(), is_open.get())
                    />
                </Show>
            </span>
            <TypeIcon of=r#type />
            <Choice
                options
                value=r#type
                on_change=move |r#type| node.change_in_tree(None, |root, address| root.change_type(address, r#type))
                attr:aria-label="Item type"
                attr:title=move || r#type.get().label()
                attr:data-field="type"
            />
        </div>
    }
}

#[component]
fn KeyCell(node: Node, parent: Memo<Option<ItemType>>) -> impl IntoView {
    let key = node.watch(|item| item.key.clone());
    let keyless = move || match (parent.get(), node.address.read().split()) {
        (Some(ItemType::Tuple), Some((_, index))) => format!("position {}", index + 1),
        (Some(ItemType::Choice), Some((_, index))) => format!("alternative {}", index + 1),
        (Some(ItemType::Map), _) => "each key".to_owned(),
        (Some(_), _) => "each element".to_owned(),
        (None, _) => "the message".to_owned(),
    };
    view! {
        <div role="gridcell">
            <Show
                when=move || parent.get() == Some(ItemType::Object)
                fallback=move || view! { <span class="keyless">{keyless}</span> }
            >
                <TextInput
                    value=Signal::derive(move || key.get().unwrap_or_default())
                    problem=node.problem(Some("key"))
                    on_input=move |key: String| node.change_in_tree(Some("key"), |root, at| root.set_key(at, &key))
                    attr:aria-label="Key name"
                    attr:placeholder=move || if key.read().is_some() { "\"\"" } else { "key" }
                    attr:data-field="key"
                />
            </Show>
        </div>
    }
}

#[component]
fn NameCell(node: Node, r#type: Memo<ItemType>) -> impl IntoView {
    let has_formulas = node.watch(|item| item.has(Setting::Transforms));
    view! {
        <div role="gridcell">
            <Show when=move || r#type.get().is_stored()>
                <TextInput
                    value=node.watch(|item| item.name.clone())
                    problem=node.problem(Some("name"))
                    on_input=move |name| node.change(Some("name"), |item| item.name = name)
                    attr:aria-label="Item name"
                    attr:placeholder="column"
                    attr:data-field="name"
                />
            </Show>
            <Show when=move || r#type.get().takes(Setting::Transforms)>
                <button
                    class="fx"
                    title=move || if has_formulas.get() { "Transformations are stored" } else { "Add a transformation" }
                    data-field="transforms"
                    on:click=move |_| task::spawn(fx::edit(node))
                >
                    "fx"
                    {move || has_formulas.get().then(|| view! { <i class="dot"></i> })}
                </button>
            </Show>
        </div>
    }
}

#[component]
fn Switch(
    node: Node,
    label: &'static str,
    field: &'static str,
    applies: Signal<bool>,
    get: fn(&Item) -> bool,
    #[prop(into)] on_change: Callback<bool>,
) -> impl IntoView {
    view! {
        <div role="gridcell" class="check">
            <Show when=move || applies.get()>
                <Checkbox
                    checked=node.watch(get)
                    on_change
                    attr:aria-label=label
                    attr:data-field=field
                />
            </Show>
        </div>
    }
}
