//! Where an item is in its tree.

use super::{Item, Setting};
use crate::path::{Path, Step};

/// The position among its siblings of each item on the way down. The root's is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Address(pub Vec<usize>);

impl Address {
    pub fn child(&self, index: usize) -> Self {
        Self([&self.0[..], &[index]].concat())
    }

    /// The parent's address, and the position within it.
    pub fn split(&self) -> Option<(Self, usize)> {
        self.0.split_last().map(|(&index, parent)| (Self(parent.to_vec()), index))
    }

    /// Whether `other` is this item or beneath it.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    /// The innermost item that a path into a schema is in.
    pub fn enclosing(path: &Path) -> Option<Self> {
        let mut rest = path.0.strip_prefix(&[Step::from("root")])?;
        let mut address = Self::default();
        loop {
            let (index, tail) = match rest {
                [Step::Key(key), Step::Index(index), tail @ ..] if key == Setting::Items.key() => (*index, tail),
                [Step::Key(key), tail @ ..] if key == Setting::Item.key() => (0, tail),
                _ => return Some(address),
            };
            address.0.push(index);
            rest = tail;
        }
    }
}

impl Item {
    /// The children of this item, which stands at `at` in its file, each with its own path.
    pub fn children_at<'a>(&'a self, at: &Path) -> impl Iterator<Item = (&'a Self, Path)> {
        self.children().iter().enumerate().map(move |(index, child)| {
            let is_element = self.r#type.takes(Setting::Item);
            (child, if is_element { at.join(Setting::Item.key()) } else { at.join(Setting::Items.key()).join(index) })
        })
    }
}
