//! Where the work and the studio itself are kept: in this browser, with a backup, and ready for use without a network.

use js_sys::{Function, Promise};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::CustomEvent;

use super::Studio;
use super::commands::Command;
use crate::browser::{self, task};
use crate::widgets::{Notice, Tone, toast};

#[component]
pub fn Keeping() -> impl IntoView {
    let (studio, is_cached) = (Studio::get(), RwSignal::new(false));
    window_event_listener_untyped("schemawright-cached", move |_| is_cached.set(true));
    let last = move || match studio.backed_up.get() {
        Some(time) => format!("Backed up {}", &browser::local_time(time)[..16]),
        None => "Never backed up".to_owned(),
    };
    view! {
        <section class="keeping" aria-label="Backup">
            <p>"Your work lives in this browser." {move || is_cached.get().then_some(" It works offline.")}</p>
            <p>{last}</p>
            <button on:click=move |_| Command::BackUp.run(studio)>"Back up"</button>
            <button on:click=move |_| Command::Restore.run(studio)>"Restore…"</button>
        </section>
    }
}

/// `public/offline.js` announces a new release with the function that switches to it.
#[component]
pub fn UpdateNotice() -> impl IntoView {
    let (studio, switch) = (Studio::get(), RwSignal::new_local(None::<Function>));
    window_event_listener_untyped("schemawright-update", move |event| {
        switch.set(event.unchecked_into::<CustomEvent>().detail().dyn_into().ok());
    });
    view! {
        <Show when=move || switch.read().is_some()>
            <Notice tone=Tone::Info>
                <p>"A new version of Schemawright is ready. Your drafts are kept."</p>
                <button on:click=move |_| task::spawn(update(studio, switch.get()))>"Update and reload"</button>
                <button on:click=move |_| switch.set(None)>"Later"</button>
            </Notice>
        </Show>
    }
}

async fn update(studio: Studio, switch: Option<Function>) -> Option<()> {
    studio.store.flush().await;
    if studio.store.is_at_risk() {
        toast("Some changes are not stored. Download them before you update.");
    } else if JsFuture::from(Promise::from(switch?.call0(&JsValue::NULL).ok()?)).await.ok()? == false {
        toast("Close the other Schemawright tabs first, since they run the old version.");
    }
    Some(())
}
