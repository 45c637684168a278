//! The line between the main pane and the side pane, which can be dragged or moved with the arrow keys.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

/// The side pane's least and greatest share of the width, in percent.
const LIMITS: (f64, f64) = (20.0, 80.0);

#[component]
pub fn Divider(share: RwSignal<f64>) -> impl IntoView {
    let resize = move |percent: f64| share.set(percent.clamp(LIMITS.0, LIMITS.1));
    let grab = |event: PointerEvent| {
        event.prevent_default();
        event_target::<Element>(&event).set_pointer_capture(event.pointer_id()).unwrap_or_default();
    };
    let drag = move |event: PointerEvent| {
        let divider = event_target::<Element>(&event);
        if let Some(panes) = divider.parent_element().filter(|_| divider.has_pointer_capture(event.pointer_id())) {
            let panes = panes.get_bounding_client_rect();
            resize((panes.right() - f64::from(event.client_x())) / panes.width() * 100.0);
        }
    };
    let step = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" => resize(share.get() + 5.0),
        "ArrowRight" => resize(share.get() - 5.0),
        _ => {}
    };
    view! {
        <div
            class="divider"
            role="separator"
            tabindex="0"
            aria-label="Width of the side pane"
            aria-orientation="vertical"
            aria-valuenow=move || format!("{:.0}", share.get())
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=step
        ></div>
    }
}
