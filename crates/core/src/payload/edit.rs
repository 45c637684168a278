//! The edits of an item tree. Each is a method of the root, and changes nothing if it cannot be done.

use std::mem;

use strum::VariantArray;

use super::names::{self, Names};
use super::{Address, Family, Item, ItemType, Setting};
use crate::formerly::Formerly;
use crate::literal::Literal;
use crate::project::unused_name;
use crate::table::FieldType;

/// A move by keyboard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Up,
    Down,
    /// Into the container just above.
    In,
    /// Out of its container, to just after it.
    Out,
}

impl Item {
    pub fn has_room(&self) -> bool {
        self.r#type.takes(Setting::Items) || (self.r#type.takes(Setting::Item) && self.element.is_none())
    }

    /// Adds a new item at the end of a container, and returns its address.
    pub fn add(&mut self, parent: &Address, r#type: ItemType) -> Option<Address> {
        let container = self.get(parent).filter(|container| container.has_room())?;
        let (index, mut item) = (container.children().len(), Self::new(r#type));
        // In an object the name is suggested once the key is typed.
        if r#type.is_stored() && container.r#type != ItemType::Object {
            item.name = Names::of(self).take(&names::name_for_key(self.nearest_key(parent).unwrap_or_default()));
        }
        self.get_mut(parent)?.insert(index, item);
        Some(parent.child(index))
    }

    pub fn remove(&mut self, address: &Address) -> Option<Self> {
        let (parent, index) = address.split()?;
        self.get(address)?;
        let container = self.get_mut(&parent)?;
        Some(container.element.take().map_or_else(|| container.items.remove(index), |element| *element))
    }

    /// Puts a copy, with a key and names of its own, after the item.
    pub fn duplicate(&mut self, address: &Address) -> Option<Address> {
        let (parent, index) = address.split()?;
        let (mut copy, mut names) = (self.get(address)?.clone(), Names::of(self));
        copy.for_each_mut(&mut |item| {
            item.formerly = Formerly::default();
            if item.has(Setting::Name) {
                item.name = names.take(&item.name);
            }
        });
        copy.payload_timestamp = false;
        let container = self.get_mut(&parent).filter(|container| container.has_room())?;
        container.insert(index + 1, copy);
        Some(parent.child(index + 1))
    }

    pub fn can_move(&self, from: &Address, parent: &Address) -> bool {
        self.get(from).is_some() && !from.contains(parent) && self.get(parent).is_some_and(Self::has_room)
    }

    /// Moves an item to before the child of `parent` that is now at `index`, and returns its new address.
    pub fn move_to(&mut self, from: &Address, parent: &Address, index: usize) -> Option<Address> {
        let (old_parent, old_index) = from.split().filter(|_| self.can_move(from, parent))?;
        let mut to = parent.child(index.min(self.get(parent)?.children().len()));
        let depth = old_parent.0.len();
        if old_parent.contains(parent) && to.0[depth] > old_index {
            to.0[depth] -= 1;
        }
        let (item, (parent, index)) = (self.remove(from)?, to.split()?);
        self.get_mut(&parent)?.insert(index, item);
        Some(to)
    }

    pub fn nudge(&mut self, from: &Address, direction: Move) -> Option<Address> {
        let (parent, index) = from.split()?;
        match direction {
            Move::Up => self.move_to(from, &parent, index.checked_sub(1)?),
            Move::Down => {
                self.get(&parent.child(index + 1)).is_some().then(|| self.move_to(from, &parent, index + 2))?
            }
            Move::In => self.move_to(from, &parent.child(index.checked_sub(1)?), usize::MAX),
            Move::Out => {
                // A list that holds the container has no room, so the item goes on to the first that has.
                let mut ancestors = std::iter::successors(parent.split(), |(above, _)| above.split());
                let (above, index) = ancestors.find(|(above, _)| self.can_move(from, above))?;
                self.move_to(from, &above, index + 1)
            }
        }
    }

    /// Makes an item the payload timestamp, in the place of any other that its rows have.
    pub fn mark_payload_timestamp(&mut self, address: &Address) -> Option<()> {
        self.unmark_rows_of(Some(&address.0));
        let item = self.get_mut(address)?;
        (item.payload_timestamp, item.mandatory, item.nullable, item.allow_other_types) = (true, true, false, false);
        Some(())
    }

    /// `way` leads on to the item, if that is in this one. Lists beside its own make other rows, and keep their marks.
    fn unmark_rows_of(&mut self, way: Option<&[usize]>) {
        let enters_list = |way: &[usize]| {
            (0..way.len()).any(|depth| self.get(&Address(way[..depth].to_vec())).is_some_and(|it| it.r#type.repeats()))
        };
        if way.is_some_and(|way| !enters_list(way)) {
            return self.for_each_mut(&mut |item| item.payload_timestamp = false);
        }
        self.payload_timestamp = false;
        for (index, child) in self.children_mut().iter_mut().enumerate() {
            let way = way.and_then(|way| way.strip_prefix(&[index]));
            if way.is_some() || !child.r#type.repeats() {
                child.unmark_rows_of(way);
            }
        }
    }

    /// Sets the key, and the name too for as long as the user has not chosen one.
    pub fn set_key(&mut self, address: &Address, key: &str) -> Option<()> {
        let item = self.get_mut(address)?;
        let old_key = mem::replace(&mut item.key, Some(key.to_owned()).filter(|key| !key.is_empty()));
        if item.name.is_empty() || old_key.is_some_and(|old_key| names::is_suggested(&item.name, &old_key)) {
            item.name.clear();
            self.suggest_name(address);
        }
        Some(())
    }

    /// Changes the type, and keeps whatever still applies.
    pub fn change_type(&mut self, address: &Address, r#type: ItemType) -> Option<()> {
        let needs_no_key =
            address.split().is_none_or(|(parent, _)| self.get(&parent).is_some_and(|p| p.r#type != ItemType::Object));
        let item = self.get_mut(address)?;
        let old = mem::replace(&mut item.r#type, r#type);
        item.rehouse_children(old);
        item.convert_bounds(old);
        for &setting in Setting::VARIANTS.iter().filter(|&&setting| !r#type.takes(setting)) {
            item.clear(setting);
        }
        if r#type.is_stored() && item.name.is_empty() && needs_no_key {
            self.get_mut(address)?.name =
                Names::of(self).take(&names::name_for_key(self.nearest_key(address).unwrap_or_default()));
        }
        self.suggest_name(address)
    }

    fn suggest_name(&mut self, address: &Address) -> Option<()> {
        let item = self.get(address)?;
        if let Some(key) = item.key.as_deref().filter(|_| item.r#type.is_stored() && item.name.is_empty()) {
            self.get_mut(address)?.name = Names::of(self).take(&names::name_for_key(key));
        }
        Some(())
    }

    /// Puts `child` in this container, with a key of its own in an object and none elsewhere.
    fn insert(&mut self, index: usize, mut child: Self) {
        let key = child.key.take().or_else(|| child.has(Setting::Name).then(|| child.name.clone()));
        match self.r#type {
            ItemType::List | ItemType::Map => self.element = Some(Box::new(Self { mandatory: true, ..child })),
            ItemType::Object => {
                let is_taken = |key: &str| self.items.iter().any(|item| item.key.as_deref() == Some(key));
                child.key = key.map(|key| unused_name(&key, is_taken));
                self.items.insert(index, child);
            }
            ItemType::Choice => self.items.insert(index, Self { mandatory: true, ..child }),
            _ => self.items.insert(index, child),
        }
    }

    /// Fits the children of what was a container of type `old` into the container that this now is.
    fn rehouse_children(&mut self, old: ItemType) {
        if old == self.r#type || (old.repeats() && self.r#type.repeats()) || self.r#type.family() != Family::Container {
            return;
        }
        let mut children = mem::take(&mut self.items);
        match self.element.take() {
            Some(element) if element.r#type == self.r#type => {
                self.allow_unknown_keys = element.allow_unknown_keys;
                children = element.items;
            }
            element => children.extend(element.map(|element| *element)),
        }
        if self.r#type.repeats() && !children.is_empty() {
            children = vec![Self { items: children, allow_unknown_keys: self.allow_unknown_keys, ..Self::new(old) }];
        }
        for (index, child) in children.into_iter().enumerate() {
            self.insert(index, child);
        }
    }

    /// Drops the bounds of type `old` that would now mean something else.
    fn convert_bounds(&mut self, old: ItemType) {
        let r#type = self.r#type;
        let keeps = |bound: &Literal| match bound {
            Literal::Number(_) => old.family() == r#type.family() && r#type != ItemType::TimestampRfc3339,
            Literal::Text(_) if r#type.family() == Family::Number => old == r#type,
            Literal::Text(_) => old.family() == r#type.family(),
            Literal::Boolean(_) => false,
        };
        for bound in [
            &mut self.minimum,
            &mut self.maximum,
            &mut self.exclusive_minimum,
            &mut self.exclusive_maximum,
            &mut self.multiple_of,
        ] {
            bound.take_if(|bound| !keeps(bound));
        }
        if old.family() != r#type.family() {
            (self.min_length, self.max_length) = (None, None);
            for value in &mut self.allowed_values {
                *value = Literal::typed_for(r#type, value.as_str());
            }
        }
    }
}

impl Literal {
    /// What someone typed as a bound or an allowed value of an item.
    pub fn typed_for(r#type: ItemType, text: &str) -> Self {
        match r#type {
            ItemType::Text => Self::Text(text.to_owned()),
            ItemType::Boolean => FieldType::Boolean.literal(text),
            _ => Self::typed(text),
        }
    }
}
