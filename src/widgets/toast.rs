//! A short message that goes away by itself.

use std::time::Duration;

use leptos::prelude::*;

thread_local! {
    /// The message, and a count that tells it from an equal one before it.
    static TOAST: ArcRwSignal<(u32, String)> = ArcRwSignal::default();
}

pub fn toast(message: impl Into<String>) {
    let toast = TOAST.with(Clone::clone);
    let count = toast.read_untracked().0 + 1;
    toast.set((count, message.into()));
    let clear = move || {
        if toast.read_untracked().0 == count {
            toast.set((count, String::new()));
        }
    };
    set_timeout(clear, Duration::from_secs(5));
}

#[component]
pub fn Toasts() -> impl IntoView {
    let toast = TOAST.with(Clone::clone);
    let message = move || Some(toast.get().1).filter(|message| !message.is_empty());
    view! {
        <div class="toasts" aria-live="polite">
            {move || message().map(|message| view! { <p class="toast">{message}</p> })}
        </div>
    }
}
