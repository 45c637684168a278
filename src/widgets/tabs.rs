//! A row of tabs.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::browser;

#[component]
pub fn Tabs<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    tabs: Vec<(T, &'static str)>,
    selected: RwSignal<T>,
) -> impl IntoView {
    let list = NodeRef::<leptos::html::Div>::new();
    let values: Vec<T> = tabs.iter().map(|&(value, _)| value).collect();
    let on_key = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => values.len() - 1,
            _ => return,
        };
        let next = (values.iter().position(|&value| value == selected.get()).unwrap_or(0) + step) % values.len();
        // A tab that the stylesheet hides takes no focus.
        if list.get().is_some_and(|list| browser::focus(&list, &format!("button:nth-of-type({})", next + 1))) {
            selected.set(values[next]);
        }
    };
    let tab = move |(value, name): (T, &'static str)| {
        view! {
            <button
                type="button"
                role="tab"
                aria-selected=move || (selected.get() == value).to_string()
                tabindex=move || if selected.get() == value { "0" } else { "-1" }
                on:click=move |_| selected.set(value)
            >
                {name}
            </button>
        }
    };
    view! {
        <div class="tabs" role="tablist" aria-label=label node_ref=list on:keydown=on_key>
            {tabs.into_iter().map(tab).collect_view()}
        </div>
    }
}
