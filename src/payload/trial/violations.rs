//! The violations of a run, each a link to its item.

use leptos::prelude::*;
use schemawright_core::report::Violation;

use super::run::Run;
use crate::widgets::{Viewport, Windowed};

#[component]
pub fn Violations(run: Run, on_violation: Callback<Violation>) -> impl IntoView {
    let count = Memo::new(move |_| run.result.read().as_ref().map_or(0, |result| result.report.violations.len()));
    let row = move |index: usize| {
        let violation = Memo::new(move |_| run.result.read().as_ref()?.report.violations.get(index).cloned());
        (move || violation.get().map(|violation| line(violation, on_violation))).into_any()
    };
    let counts = move || {
        let result = run.result.get()?;
        let counts = result
            .report
            .counts
            .iter()
            .map(|(rule, count)| view! { <span class="chip">{count.to_string()} " " {rule.name()}</span> });
        let capped =
            result.report.unlisted().map(|_| format!("the first {} are listed", result.report.violations.len()));
        Some((counts.collect_view(), view! { <span class="hint">{capped}</span> }))
    };
    view! {
        <Show when=move || { count.get() > 0 }>
            <section class="violations" aria-label="Violations">
                <div class="toolbar">
                    <h3>"Violations"</h3>
                    {counts}
                </div>
                <Windowed viewport=Viewport::new(62) count row attr:role="list" />
            </section>
        </Show>
    }
}

fn line(violation: Violation, on_violation: Callback<Violation>) -> impl IntoView {
    let Violation { rule, file, line, path, message, model, .. } = violation.clone();
    let place = format!("{}line {line}", file.map(|file| format!("{file}, ")).unwrap_or_default());
    view! {
        <div role="listitem">
            <button class="quiet violation" title=message.clone() on:click=move |_| on_violation.run(violation.clone())>
                <span class="place">{place}</span>
                <code>{path}</code>
                <span class="hint">{model.map(|model| format!("closest: {model} · "))} {rule.name()}</span>
                <span class="message">{message.clone()}</span>
            </button>
        </div>
    }
}
