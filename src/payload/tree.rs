//! The state of the item tree: which lines it shows, which item is selected, and how one item is read and changed.

use std::collections::BTreeSet;

use leptos::prelude::*;
use schemawright_core::payload::{Address, Item, ItemType};

use crate::browser;
use crate::editor::{Editing, Root};
use crate::widgets::Viewport;

#[derive(Clone, Copy)]
pub struct Tree {
    pub editing: Editing,
    pub lines: Memo<Vec<Line>>,
    pub selected: RwSignal<Address>,
    pub dragged: RwSignal<Option<Address>>,
    pub viewport: Viewport,
    /// The [`place`]s of the collapsed containers.
    collapsed: RwSignal<BTreeSet<String>>,
}

#[derive(Clone, PartialEq)]
pub enum Line {
    Item(Address),
    /// "Add new item", at the end of this container.
    Add(Address),
}

/// One item of the tree, by an address that may change.
#[derive(Clone, Copy)]
pub struct Node {
    pub tree: Tree,
    pub address: Signal<Address>,
}

impl Tree {
    pub fn new(editing: Editing) -> Self {
        let collapsed = RwSignal::new(BTreeSet::new());
        let lines = Memo::new(move |_| {
            let mut lines = Vec::new();
            if let Some(schema) = editing.version.read().schema() {
                add_lines(&schema.root, &schema.root, Address::default(), &collapsed.read(), &mut lines);
            }
            lines
        });
        Self {
            editing,
            lines,
            selected: RwSignal::default(),
            dragged: RwSignal::new(None),
            viewport: Viewport::new(32).gradual(),
            collapsed,
        }
    }

    pub fn with_root<T>(self, read: impl FnOnce(&Item) -> Option<T>) -> Option<T> {
        read(&self.editing.version.try_read()?.schema()?.root)
    }

    pub fn change<T>(self, field: Option<String>, change: impl FnOnce(&mut Item) -> Option<T>) -> Option<T> {
        self.editing.change(field, |model| change(&mut model.schema_mut()?.root))
    }

    /// Makes a change that leaves an item at a new address, and moves the focus to `field` there.
    pub fn rearrange(self, field: &str, change: impl FnOnce(&mut Item) -> Option<Address>) {
        if let Some(address) = self.change(None, change) {
            self.reveal(&address, field);
        }
    }

    pub fn is_collapsed(self, address: &Address) -> bool {
        self.with_root(|root| Some(self.collapsed.read().contains(&place(root, address)))).unwrap_or(false)
    }

    pub fn set_collapsed(self, address: &Address, is_collapsed: bool) {
        if let Some(place) = untrack(|| self.with_root(|root| Some(place(root, address)))) {
            self.collapsed.maybe_update(
                |collapsed| if is_collapsed { collapsed.insert(place) } else { collapsed.remove(&place) },
            );
        }
    }

    /// Selects an item, brings it into view and focuses one of its fields, wherever that is shown.
    pub fn reveal(self, address: &Address, field: &str) {
        for (ancestor, _) in std::iter::successors(address.split(), |(ancestor, _)| ancestor.split()) {
            self.set_collapsed(&ancestor, false);
        }
        self.selected.set(address.clone());
        let line = Line::Item(address.clone());
        if let Some(index) = self.lines.read_untracked().iter().position(|other| *other == line) {
            self.focus(index, field);
        }
    }

    /// Focuses a field of the line at `index`, once that has been drawn.
    pub fn focus(self, index: usize, field: &str) {
        let (field, setting) = (format!("[data-field='{field}']"), format!(".settings [data-path='/{field}']"));
        leptos::task::spawn_local(async move {
            // The first turn lets the list grow, and the second lets it draw the line that it has scrolled to.
            browser::task::settle().await;
            self.viewport.element.try_get_untracked().inspect(|_| self.viewport.reach(index));
            browser::task::settle().await;
            let Some(form) = self.viewport.element.try_get_untracked().flatten().and_then(|list| list.parent_element())
            else {
                return;
            };
            let line = format!("[data-line='{index}']");
            let candidates = [format!("{line} {field}"), setting, format!("{line} :is(select, button.add)")];
            // Focusing the line first scrolls it into view, even if the field is in the settings.
            browser::focus(&form, &candidates[2]);
            let _ = candidates.iter().any(|selector| browser::focus(&form, selector));
        });
    }
}

impl Node {
    /// Something about the item, which notifies only when that changes.
    pub fn watch<T: PartialEq + Default + Send + Sync + 'static>(
        self,
        read: impl Fn(&Item) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.with(&read).unwrap_or_default())
    }

    pub fn with<T>(self, read: impl FnOnce(&Item) -> T) -> Option<T> {
        self.tree.with_root(|root| root.get(&self.address.read()).map(read))
    }

    pub fn r#type(self) -> Memo<ItemType> {
        Memo::new(move |_| self.with(|item| item.r#type).unwrap_or(ItemType::Ignore))
    }

    pub fn parent_type(self) -> Option<ItemType> {
        let (parent, _) = self.address.read().split()?;
        self.tree.with_root(|root| root.get(&parent).map(|parent| parent.r#type))
    }

    /// Changes the item. A `field` marks the change as typing.
    pub fn change(self, field: Option<&str>, change: impl FnOnce(&mut Item)) {
        self.change_in_tree(field, |root, address| root.get_mut(address).map(change));
    }

    pub fn change_in_tree(self, field: Option<&str>, change: impl FnOnce(&mut Item, &Address) -> Option<()>) {
        let Some(address) = self.address.try_get_untracked() else { return };
        self.tree.change(field.map(|field| format!("{field} {address:?}")), |root| change(root, &address));
    }

    /// The first problem of the item or, given a `field`, of that field.
    pub fn problem(self, field: Option<&'static str>) -> Memo<Option<String>> {
        Memo::new(move |_| self.first_problem(field))
    }

    fn first_problem(self, field: Option<&str>) -> Option<String> {
        let (checked, address) = (self.tree.editing.checked.get()?, self.address.get());
        let found = checked.problems.iter().map(|problem| &problem.diagnostic).find(|diagnostic| {
            field.is_none_or(|field| diagnostic.path.last_key() == Some(field))
                && Address::enclosing(&diagnostic.path).as_ref() == Some(&address)
        });
        found.map(|diagnostic| diagnostic.message.clone())
    }
}

impl Root for Node {
    type Whole = Item;

    fn read_whole<T>(self, read: impl FnOnce(&Item) -> Option<T>) -> Option<T> {
        self.with(read)?
    }

    fn change_whole(self, field: Option<String>, change: impl FnOnce(&mut Item) -> Option<()>) {
        self.change_in_tree(field.as_deref(), |root, address| change(root.get_mut(address)?));
    }

    fn problem_at(self, pointer: &str) -> Option<String> {
        self.first_problem(pointer.strip_prefix('/'))
    }
}

fn add_lines(root: &Item, item: &Item, address: Address, collapsed: &BTreeSet<String>, lines: &mut Vec<Line>) {
    lines.push(Line::Item(address.clone()));
    if item.children().is_empty() || !collapsed.contains(&place(root, &address)) {
        for (index, child) in item.children().iter().enumerate() {
            add_lines(root, child, address.child(index), collapsed, lines);
        }
        lines.extend(item.has_room().then_some(Line::Add(address)));
    }
}

/// The keys that lead to an item. Unlike its address, they stay the same when its siblings move.
fn place(root: &Item, address: &Address) -> String {
    let steps = address.0.iter().scan(root, |item, &index| {
        *item = item.children().get(index)?;
        Some(format!("/{}", item.key.clone().unwrap_or_else(|| index.to_string())))
    });
    steps.collect()
}
