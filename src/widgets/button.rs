//! Icons, and the buttons that need more than a `<button>`.

use leptos::prelude::*;
use web_sys::File;

use crate::browser::files;

#[component]
pub fn Icon(#[prop(into)] icon: Signal<icondata_core::Icon>) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true" inner_html=move || icon.get().data></svg> }
}

#[component]
pub fn IconButton(
    #[prop(into)] icon: Signal<icondata_core::Icon>,
    #[prop(into)] label: Signal<String>,
    #[prop(into, optional)] disabled: Signal<bool>,
) -> impl IntoView {
    view! {
        <button type="button" class="icon-button" title=label aria-label=label disabled=disabled>
            <Icon icon />
        </button>
    }
}

/// A real file input, named `label`, that looks like a button.
#[component]
pub fn FileButton(
    label: &'static str,
    icon: icondata_core::Icon,
    on_files: impl Fn(Vec<File>) + 'static,
    #[prop(optional)] id: Option<&'static str>,
) -> impl IntoView {
    view! {
        <label class="button file-button">
            <Icon icon />
            <span>{label}</span>
            <input type="file" multiple id=id aria-label=label on:change=move |event| on_files(files::chosen(&event)) />
        </label>
    }
}
