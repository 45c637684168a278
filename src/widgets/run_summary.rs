//! How a run stands: its sentence, its progress while it lasts, and a way to start again when it has ended early.

use leptos::prelude::*;

#[component]
pub fn RunSummary(
    #[prop(into)] sentence: Signal<String>,
    /// The class that colours it.
    #[prop(into)]
    tone: Signal<&'static str>,
    /// None unless it is running.
    #[prop(into)]
    progress: Signal<Option<f64>>,
    #[prop(into)] can_cancel: Signal<bool>,
    #[prop(into)] can_repeat: Signal<bool>,
    #[prop(into)] on_cancel: Callback<()>,
    #[prop(into)] on_repeat: Callback<()>,
) -> impl IntoView {
    view! {
        <div class=move || format!("summary {}", tone.get())>
            <p role="status">{sentence}</p>
            <Show when=move || progress.read().is_some()>
                <progress aria-label="Checked so far" value=progress></progress>
                <button aria-label="Cancel the run" disabled=move || !can_cancel.get() on:click=move |_| on_cancel.run(())>
                    "Cancel"
                </button>
            </Show>
            <Show when=move || can_repeat.get()>
                <button on:click=move |_| on_repeat.run(())>"Run again"</button>
            </Show>
        </div>
    }
}
