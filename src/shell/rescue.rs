//! What remains when the page has panicked: its work, as a download.
//!
//! A panic leaves locks held and tasks dead, so nothing here reads a signal or awaits once it has happened.

use std::cell::RefCell;
use std::sync::Once;

use leptos::ev;
use leptos::prelude::*;
use schemawright_workspace::Workspace;
use wasm_bindgen::{JsCast, JsValue};

use super::download;
use crate::store::Store;

thread_local! {
    /// As the last edit that was completed left it.
    static WORK: RefCell<Workspace> = RefCell::default();
}

pub fn stand_by(store: Store) {
    Effect::new(move || WORK.set(store.workspace.read().frozen()));
    window_event_listener(ev::error, |event| on_error(&event.error()));
    window_event_listener(ev::unhandledrejection, |event| on_error(&event.reason()));
}

/// A panic, an exhausted stack or memory, and an exception from the browser all unwind through WebAssembly frames.
fn on_error(error: &JsValue) {
    static OFFERED: Once = Once::new();
    let stack = js_sys::Reflect::get(error, &"stack".into()).ok().and_then(|stack| stack.as_string());
    if stack.is_some_and(|stack| stack.contains("wasm-function")) {
        OFFERED.call_once(|| offer(error.unchecked_ref::<js_sys::Error>().message().into()));
    }
}

fn offer(cause: String) {
    let reopen =
        |event: web_sys::Event| event_target::<web_sys::HtmlDialogElement>(&event).show_modal().unwrap_or_default();
    let dialog = view! {
        <dialog class="dialog" role="alertdialog" aria-label="Schemawright has stopped" on:close=reopen>
            <h2>"Schemawright has stopped"</h2>
            <div class="dialog-body">
                <p>"The fault is ours. What was stored is untouched, but your last changes may not be: download your work, then reload."</p>
                <p class="hint">{cause}</p>
            </div>
            <div class="dialog-buttons">
                <button on:click=|_| window().location().reload().unwrap_or_default()>"Reload"</button>
                <button class="primary" autofocus on:click=|_| WORK.with_borrow(download::download_everything)>
                    "Download my work"
                </button>
            </div>
        </dialog>
    };
    leptos::mount::mount_to_body(|| dialog);
    let shown = document().body().and_then(|body| body.last_element_child());
    shown.map(|shown| shown.unchecked_into::<web_sys::HtmlDialogElement>().show_modal());
}
