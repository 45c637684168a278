//! A part of the open model or of the project's settings, for a form to show and change. It knows its place in the file,
//! and so its problems.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::model::Model;

use super::Editing;

type Get<A, B> = Arc<dyn Fn(&A) -> Option<&B> + Send + Sync>;
type GetMut<A, B> = Arc<dyn Fn(&mut A) -> Option<&mut B> + Send + Sync>;
/// A JSON Pointer to the part, and how to reach it.
type Way<Whole, T> = (String, Get<Whole, T>, GetMut<Whole, T>);

/// What parts are of.
pub trait Root: Copy + Send + Sync + 'static {
    type Whole;

    fn read_whole<T>(self, read: impl FnOnce(&Self::Whole) -> Option<T>) -> Option<T>;
    /// Typing in one `field` makes one undo step.
    fn change_whole(self, field: Option<String>, change: impl FnOnce(&mut Self::Whole) -> Option<()>);
    fn problem_at(self, pointer: &str) -> Option<String>;
}

impl Root for Editing {
    type Whole = Model;

    fn read_whole<T>(self, read: impl FnOnce(&Model) -> Option<T>) -> Option<T> {
        read(self.version.try_read()?.model.as_ref()?)
    }

    fn change_whole(self, field: Option<String>, change: impl FnOnce(&mut Model) -> Option<()>) {
        self.change(field, change);
    }

    fn problem_at(self, pointer: &str) -> Option<String> {
        self.problem_within(pointer)
    }
}

/// The part may be gone, after an undo; it then reads as nothing, and takes no change.
pub struct Part<T: 'static, R: Root = Editing> {
    pub root: R,
    way: StoredValue<Way<R::Whole, T>>,
}

/// `part!(table.name)`, or `part!(counter.condition as "where")` where the key in a file is another.
macro_rules! part {
    ($owner:ident.$field:ident) => {
        part!($owner.$field as stringify!($field))
    };
    ($owner:ident.$field:ident as $key:expr) => {
        $owner.inner($key, |owner| Some(&owner.$field), |owner| Some(&mut owner.$field))
    };
}
pub(crate) use part;

impl<T, R: Root> Clone for Part<T, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, R: Root> Copy for Part<T, R> {}

impl<T, R: Root> Part<T, R> {
    /// All of the root, if it is of one kind.
    pub fn of(root: R, get: fn(&R::Whole) -> Option<&T>, get_mut: fn(&mut R::Whole) -> Option<&mut T>) -> Self {
        Self { root, way: StoredValue::new((String::new(), Arc::new(get), Arc::new(get_mut))) }
    }

    pub fn inner<U>(
        self,
        key: &str,
        get: impl Fn(&T) -> Option<&U> + Send + Sync + 'static,
        get_mut: impl Fn(&mut T) -> Option<&mut U> + Send + Sync + 'static,
    ) -> Part<U, R> {
        let (pointer, outer, outer_mut) = self.way.get_value();
        let pointer = if key.is_empty() { pointer } else { format!("{pointer}/{key}") };
        let get: Get<R::Whole, U> = Arc::new(move |model| get(outer(model)?));
        let get_mut: GetMut<R::Whole, U> = Arc::new(move |model| get_mut(outer_mut(model)?));
        Part { root: self.root, way: StoredValue::new((pointer, get, get_mut)) }
    }

    pub fn pointer(self) -> String {
        self.way.read_value().0.clone()
    }

    pub fn with<V>(self, read: impl FnOnce(&T) -> V) -> Option<V> {
        self.root.read_whole(|whole| (self.way.try_get_value()?.1)(whole).map(read))
    }

    /// Something about the part, which notifies only when that changes.
    pub fn watch<V: PartialEq + Default + Send + Sync + 'static>(
        self,
        read: impl Fn(&T) -> V + Send + Sync + 'static,
    ) -> Memo<V> {
        Memo::new(move |_| self.with(&read).unwrap_or_default())
    }

    /// A change that is an undo step of its own.
    pub fn change(self, change: impl FnOnce(&mut T)) {
        self.root.change_whole(None, |model| (self.way.try_get_value()?.2)(model).map(change));
    }

    /// A change that is undone together with the keystrokes around it.
    pub fn type_in(self, value: T) {
        self.root.change_whole(Some(self.pointer()), |model| (self.way.get_value().2)(model).map(|part| *part = value));
    }

    pub fn problem(self) -> Memo<Option<String>> {
        let pointer = self.pointer();
        Memo::new(move |_| self.root.problem_at(&pointer))
    }
}

impl<T, R: Root> Part<Vec<T>, R> {
    pub fn at(self, index: usize) -> Part<T, R> {
        self.inner(&index.to_string(), move |list| list.get(index), move |list| list.get_mut(index))
    }
}

impl<T, R: Root> Part<Option<T>, R> {
    pub fn some(self) -> Part<T, R> {
        self.inner("", Option::as_ref, Option::as_mut)
    }
}
