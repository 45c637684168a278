//! What the page holds for a model beside the model. It outlasts the editor, and so is still there after a look at another.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeMap;

use leptos::prelude::*;
use schemawright_workspace::ModelId;

use crate::shell::Studio;

type Kept = BTreeMap<(String, TypeId), (Owner, Box<dyn Any>)>;

thread_local! {
    static KEPT: RefCell<Kept> = RefCell::default();
}

/// The model's one `T`. `new` is given the model's folder in the archive.
pub fn remembered<T: Copy + 'static>(studio: Studio, model: &ModelId, new: impl FnOnce(&str) -> T) -> T {
    let key = (format!("{}/{model}", studio.store.project.get_untracked().unwrap_or_default()), TypeId::of::<T>());
    KEPT.with_borrow(|kept| kept.get(&key).and_then(|(_, value)| value.downcast_ref().copied())).unwrap_or_else(|| {
        let owner = Owner::default();
        let value = owner.with(|| new(&key.0));
        KEPT.with_borrow_mut(|kept| kept.insert(key, (owner, Box::new(value))));
        value
    })
}
