//! A part of the open model, for a form to show and change. It knows its place in the file, and so its problems.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::model::Model;

use super::Editing;

type Get<A, B> = Arc<dyn Fn(&A) -> Option<&B> + Send + Sync>;
type GetMut<A, B> = Arc<dyn Fn(&mut A) -> Option<&mut B> + Send + Sync>;

/// A JSON Pointer to the part, and how to reach it.
type Way<T> = (String, Get<Model, T>, GetMut<Model, T>);

/// The part may be gone, after an undo; it then reads as nothing, and takes no change.
pub struct Part<T: 'static> {
    pub editing: Editing,
    way: StoredValue<Way<T>>,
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

impl<T> Clone for Part<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Part<T> {}

impl<T> Part<T> {
    /// The whole model, if it is of one kind.
    pub fn of(editing: Editing, get: fn(&Model) -> Option<&T>, get_mut: fn(&mut Model) -> Option<&mut T>) -> Self {
        Self { editing, way: StoredValue::new((String::new(), Arc::new(get), Arc::new(get_mut))) }
    }

    pub fn inner<U>(
        self,
        key: &str,
        get: impl Fn(&T) -> Option<&U> + Send + Sync + 'static,
        get_mut: impl Fn(&mut T) -> Option<&mut U> + Send + Sync + 'static,
    ) -> Part<U> {
        let (pointer, outer, outer_mut) = self.way.get_value();
        let pointer = if key.is_empty() { pointer } else { format!("{pointer}/{key}") };
        let get: Get<Model, U> = Arc::new(move |model| get(outer(model)?));
        let get_mut: GetMut<Model, U> = Arc::new(move |model| get_mut(outer_mut(model)?));
        Part { editing: self.editing, way: StoredValue::new((pointer, get, get_mut)) }
    }

    pub fn pointer(self) -> String {
        self.way.read_value().0.clone()
    }

    pub fn with<R>(self, read: impl FnOnce(&T) -> R) -> Option<R> {
        (self.way.try_get_value()?.1)(self.editing.version.read().model.as_ref()?).map(read)
    }

    /// Something about the part, which notifies only when that changes.
    pub fn watch<R: PartialEq + Default + Send + Sync + 'static>(
        self,
        read: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> Memo<R> {
        Memo::new(move |_| self.with(&read).unwrap_or_default())
    }

    /// A change that is an undo step of its own.
    pub fn change(self, change: impl FnOnce(&mut T)) {
        self.editing.change(None, |model| (self.way.get_value().2)(model).map(change));
    }

    /// A change that is undone together with the keystrokes around it.
    pub fn type_in(self, value: T) {
        self.editing.change(Some(self.pointer()), |model| (self.way.get_value().2)(model).map(|part| *part = value));
    }

    pub fn problem(self) -> Memo<Option<String>> {
        let pointer = self.pointer();
        Memo::new(move |_| self.editing.problem_within(&pointer))
    }
}

impl<T> Part<Vec<T>> {
    pub fn at(self, index: usize) -> Part<T> {
        self.inner(&index.to_string(), move |list| list.get(index), move |list| list.get_mut(index))
    }
}

impl<T> Part<Option<T>> {
    pub fn some(self) -> Part<T> {
        self.inner("", Option::as_ref, Option::as_mut)
    }
}
