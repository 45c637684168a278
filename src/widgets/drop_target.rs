//! The frame of a Try panel, which takes the files that are dropped on it.

use leptos::prelude::*;
use web_sys::{DragEvent, File};

use crate::browser::files;

#[component]
pub fn DropTarget(on_files: impl Fn(Vec<File>) + 'static, children: Children) -> impl IntoView {
    let is_target = RwSignal::new(false);
    let on_drop = move |event: DragEvent| {
        is_target.set(false);
        if files::is_dragging_files(&event) {
            event.prevent_default();
            on_files(files::dropped(&event));
        }
    };
    view! {
        <div
            class="trial"
            class:is-target=is_target
            on:dragover=move |event| is_target.set(files::is_dragging_files(&event))
            on:dragleave=move |_| is_target.set(false)
            on:drop=on_drop
        >
            {children()}
        </div>
    }
}
