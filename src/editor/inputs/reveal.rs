//! Takes the user from a problem to its input.

use leptos::prelude::*;
use schemawright_core::path::Path;
use web_sys::Element;

use crate::browser::{self, task};
use crate::editor::Editing;

/// Focuses the input for `pointer` in `form` or, if it has none, for the nearest part around that.
pub fn focus(form: &Element, pointer: &str) -> bool {
    let mut around = std::iter::successors(Some(pointer), |inner| inner.rsplit_once('/').map(|(outer, _)| outer));
    around.any(|path| browser::focus(form, &format!("[data-path='{path}']")))
}

/// Shows what `editing` asks to have shown: `open` brings its inputs up, and says whether it has taken the focus itself.
pub fn reveal_in(form: NodeRef<leptos::html::Div>, editing: Editing, open: impl Fn(&Path) -> bool + 'static) {
    Effect::new(move || {
        let (Some(target), Some(form)) = (editing.reveal.get(), form.get()) else { return };
        editing.reveal.set(None);
        if !untrack(|| open(&target.path)) {
            task::spawn(async move {
                task::settle().await;
                focus(&form, &target.path.to_string()).then_some(())
            });
        }
    });
}
