//! What the page asks of the browser.

pub mod files;
pub mod preferences;
pub mod task;
pub mod worker;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement};

/// A name that no other tab chooses, and that sorts by time.
pub fn unique_id() -> String {
    let base_36 = |number: f64| js_sys::Number::from(number.floor()).to_string_with_radix(36).map(String::from);
    [js_sys::Date::now(), js_sys::Math::random() * 1e9].into_iter().flat_map(base_36).collect()
}

pub fn is_mac() -> bool {
    window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"))
}

/// The element that `event` happened in, or the nearest around it, that matches `selector`.
pub fn closest(event: &Event, selector: &str) -> Option<HtmlElement> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()??.dyn_into().ok()
}

/// Whether `event` happened where text is typed.
pub fn is_typing(event: &Event) -> bool {
    closest(event, "input:not([type=checkbox]), textarea, [contenteditable=true]").is_some()
}

/// Focuses the first element in `scope` that matches `selector`, and says whether one took the focus.
pub fn focus(scope: &Element, selector: &str) -> bool {
    let element = scope.query_selector(selector).ok().flatten().and_then(|found| found.dyn_into::<HtmlElement>().ok());
    element.is_some_and(|element| element.focus().is_ok() && document().active_element().as_ref() == Some(&element))
}

pub async fn copy(text: &str) -> bool {
    // Pages served over plain HTTP have no clipboard.
    window().is_secure_context()
        && wasm_bindgen_futures::JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

/// Of milliseconds since 1970, as the user's clock shows it.
pub fn local_time(time: f64) -> String {
    let it = js_sys::Date::new(&time.into());
    format!(
        "{}-{:02}-{:02} {:02}:{:02}:{:02}",
        it.get_full_year(),
        it.get_month() + 1,
        it.get_date(),
        it.get_hours(),
        it.get_minutes(),
        it.get_seconds()
    )
}
