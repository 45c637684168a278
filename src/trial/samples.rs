//! The box that sample messages are pasted into, with line numbers that mark the violations.

use std::collections::BTreeSet;

use leptos::prelude::*;
use web_sys::{ClipboardEvent, Element};

use super::Data;
use super::run::{Run, State};
use crate::widgets::TextArea;

/// In pixels, as in the stylesheet.
const LINE_HEIGHT: u64 = 18;

#[component]
pub fn Samples(data: Data, run: Run) -> impl IntoView {
    let (scrolled, frame) = (RwSignal::new(0), NodeRef::<leptos::html::Div>::new());
    let count = Memo::new(move |_| data.samples.read().split('\n').count());
    let marked = Memo::new(move |_| {
        let result = run.result.get().filter(|_| run.state.get() == State::Done);
        result
            .iter()
            .flat_map(|result| &result.report.violations)
            .map(|violation| violation.line)
            .collect::<BTreeSet<_>>()
    });
    let mark = |line: u64| view! { <i style:top=format!("{}px", (line - 1) * LINE_HEIGHT)></i> };
    Effect::new(move || {
        let text = frame.get().and_then(|frame| frame.last_element_child());
        if let Some((line, text)) = data.pointed_line.get().zip(text) {
            text.set_scroll_top(i32::try_from(line.saturating_sub(3) * LINE_HEIGHT).unwrap_or(0));
        }
    });
    // A textarea would stall on megabytes before it reported them.
    let on_paste = move |event: ClipboardEvent| {
        let pasted = event.clipboard_data().and_then(|clipboard| clipboard.get_data("text/plain").ok());
        if pasted.is_some_and(|text| data.overflow(&text)) {
            event.prevent_default();
        }
    };
    view! {
        <div class="samples" node_ref=frame>
            <div class="line-numbers" aria-hidden="true">
                <pre style:translate=move || {
                    format!("0 -{}px", scrolled.get())
                }>
                    {move || marked.get().into_iter().map(mark).collect_view()}
                    {move || (1..=count.get()).map(|line| line.to_string()).collect::<Vec<_>>().join("\n")}
                </pre>
            </div>
            <TextArea
                value=data.samples
                on_input=move |text| data.enter(text)
                on:paste=on_paste
                on:scroll=move |event| scrolled.set(event_target::<Element>(&event).scroll_top())
                attr:aria-label="Sample messages"
                attr:placeholder="Paste messages, or drop files"
            />
        </div>
    }
}
