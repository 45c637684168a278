//! Moving items with the pointer.

use leptos::prelude::*;
use schemawright_core::payload::{Address, Item};
use web_sys::DragEvent;

use super::tree::{Node, Tree};
use crate::browser;

pub fn start(node: Node, event: &DragEvent) {
    if let Some((transfer, row)) = event.data_transfer().zip(browser::closest(event, "[role=row]")) {
        // Firefox starts no drag without data.
        transfer.set_data("application/x-schemawright-item", "item").unwrap_or_default();
        transfer.set_effect_allowed("move");
        transfer.set_drag_image(&row, 16, 16);
    }
    node.tree.dragged.set(Some(node.address.get()));
}

/// A container, a position in it, and how the line under the pointer shows that.
type DropPlace = (Address, usize, &'static str);

/// The upper half of a line means before its item; the lower, into it if it has room, or else after it.
pub fn drop_place(node: Node, is_upper: bool) -> Option<DropPlace> {
    let address = node.address.get();
    match address.split() {
        Some((parent, index)) if is_upper => Some((parent, index, "before")),
        _ if node.with(Item::has_room)? => Some((address, 0, "into")),
        beside => beside.map(|(parent, index)| (parent, index + 1, "after")),
    }
}

/// A line that items can be dropped on.
#[derive(Clone, Copy)]
pub struct DropZone {
    pub mark: RwSignal<Option<&'static str>>,
    tree: Tree,
    place: Callback<bool, Option<DropPlace>>,
}

impl DropZone {
    /// `place` is told whether the pointer is in the upper half of the line.
    pub fn new(tree: Tree, place: impl Fn(bool) -> Option<DropPlace> + Send + Sync + 'static) -> Self {
        Self { mark: RwSignal::new(None), tree, place: Callback::new(place) }
    }

    pub fn over(self, event: &DragEvent) {
        let mark = self.target(event).map(|(_, (.., mark))| mark);
        if mark.is_some() {
            event.prevent_default();
        }
        self.mark.set(mark);
    }

    pub fn drop(self, event: &DragEvent) {
        self.mark.set(None);
        if let Some((dragged, (parent, index, _))) = self.target(event) {
            event.prevent_default();
            self.tree.dragged.set(None);
            self.tree.rearrange("actions", |root| root.move_to(&dragged, &parent, index));
        }
    }

    fn target(self, event: &DragEvent) -> Option<(Address, DropPlace)> {
        let (dragged, line) =
            (self.tree.dragged.get()?, browser::closest(event, "[role=row]")?.get_bounding_client_rect());
        let place = self.place.run(f64::from(event.client_y()) < line.top() + line.height() / 2.0)?;
        self.tree.with_root(|root| root.can_move(&dragged, &place.0).then_some((dragged, place)))
    }
}
