//! Adding, moving, duplicating and deleting items: by menu and by keyboard.

use icondata_lu as lu;
use leptos::prelude::*;
use schemawright_core::payload::{Address, Item, ItemType, Move};
use web_sys::KeyboardEvent;

use super::add_item;
use super::tree::{Node, Tree};
use crate::browser::{self, task};
use crate::widgets::menu::Action;

/// Each with its label and icon, and the arrow that goes with Alt.
const MOVES: [(Move, &str, icondata_core::Icon, &str, &str); 4] = [
    (Move::Up, "Move up", lu::LuArrowUp, "ArrowUp", "↑"),
    (Move::Down, "Move down", lu::LuArrowDown, "ArrowDown", "↓"),
    (Move::In, "Move into the container above", lu::LuArrowRight, "ArrowRight", "→"),
    (Move::Out, "Move out of its container", lu::LuArrowLeft, "ArrowLeft", "←"),
];

pub async fn add(tree: Tree, container: Address) -> Option<()> {
    let r#type = add_item::choose().await?;
    let in_object = untrack(|| tree.with_root(|root| Some(root.get(&container)?.r#type == ItemType::Object)))?;
    tree.rearrange(if in_object { "key" } else { "name" }, |root| root.add(&container, r#type));
    Some(())
}

pub fn menu(node: Node) -> Vec<Action> {
    let (tree, address) = (node.tree, node.address.get());
    let works = |edit: &dyn Fn(&mut Item) -> Option<Address>| tree.with_root(|root| edit(&mut root.clone())).is_some();
    let moves = MOVES.map(|(direction, label, icon, _, arrow)| {
        let action = Action::new(label, icon, move || nudge(node, direction, "actions"));
        action.hint(format!("Alt {arrow}")).enabled(works(&|root| root.nudge(&address, direction)))
    });
    let duplicate = Action::new("Duplicate", lu::LuCopy, move || duplicate(node)).hint("Alt D").in_new_group();
    let delete = Action::new("Delete", lu::LuTrash2, move || delete(node)).hint("Alt Delete");
    let others = [duplicate.enabled(works(&|root| root.duplicate(&address))), delete.enabled(!address.0.is_empty())];
    let settings = Action::new("Go to its settings", lu::LuSettings2, move || go_to_settings(node)).hint("Alt Enter");
    moves.into_iter().chain(others).chain([settings.in_new_group()]).collect()
}

pub fn on_key(node: Node, index: usize, event: &KeyboardEvent) {
    let key = event.key();
    let direction = MOVES.iter().find(|(.., arrow, _)| *arrow == key).map(|&(direction, ..)| direction);
    match (event.alt_key(), direction, key.as_str()) {
        (true, Some(direction), _) if !moves_caret(event) => nudge(node, direction, &focused_field(event)),
        (true, _, "Delete") => delete(node),
        // On a Mac, Alt changes the character.
        (true, ..) if event.code() == "KeyD" => duplicate(node),
        (true, _, "Enter") => go_to_settings(node),
        (false, _, "Enter") if browser::is_typing(event) => {
            node.address.get().split().into_iter().for_each(|(parent, _)| task::spawn(add(node.tree, parent)));
        }
        _ => return step_between_lines(node.tree, index, event),
    }
    event.prevent_default();
}

/// On a Mac, Alt with the left or right arrow moves by a word.
fn moves_caret(event: &KeyboardEvent) -> bool {
    browser::is_mac() && browser::is_typing(event) && matches!(event.key().as_str(), "ArrowLeft" | "ArrowRight")
}

/// The up and down arrows go to the same field of the next line. In a drop-down list they keep their own meaning.
pub fn step_between_lines(tree: Tree, index: usize, event: &KeyboardEvent) {
    let next = match event.key().as_str() {
        _ if event.alt_key() || browser::closest(event, "select").is_some() => return,
        "ArrowDown" => (index + 1).min(tree.lines.read().len() - 1),
        "ArrowUp" => index.saturating_sub(1),
        _ => return,
    };
    event.prevent_default();
    tree.focus(next, &focused_field(event));
}

fn focused_field(event: &KeyboardEvent) -> String {
    browser::closest(event, "[data-field]")
        .and_then(|field| field.get_attribute("data-field"))
        .unwrap_or_else(|| "key".to_owned())
}

/// Tab would pass through the items below, and select each.
fn go_to_settings(node: Node) {
    let form = node.tree.viewport.element.get_untracked().and_then(|list| list.parent_element());
    form.map(|form| browser::focus(&form, ".settings [data-path]"));
}

fn nudge(node: Node, direction: Move, field: &str) {
    node.tree.rearrange(field, |root| root.nudge(&node.address.get_untracked(), direction));
}

fn duplicate(node: Node) {
    node.tree.rearrange("key", |root| root.duplicate(&node.address.get_untracked()));
}

fn delete(node: Node) {
    let address = node.address.get_untracked();
    node.tree.rearrange("actions", |root| {
        root.remove(&address)?;
        let (parent, index) = address.split()?;
        Some(
            root.get(&parent)?
                .children()
                .len()
                .checked_sub(1)
                .map_or(parent.clone(), |last| parent.child(index.min(last))),
        )
    });
}
