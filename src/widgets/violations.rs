//! The violations of a run, each a link to the part of the model that it is about.

use leptos::prelude::*;
use schemawright_core::report::{Report, Violation};

use super::{Choice, Viewport, Windowed, afresh};

/// So many need no filter.
const FEW: usize = 5;

#[component]
pub fn Violations(report: Memo<Report>, on_violation: Callback<Violation>) -> impl IntoView {
    let (places, wanted) = (Memo::new(move |_| report.read().places()), RwSignal::new(None::<String>));
    let place =
        Memo::new(move |_| wanted.get().filter(|wanted| places.read().iter().any(|(place, _)| place == wanted)));
    let shown = Memo::new(move |_| {
        let (report, place) = (report.read(), place.get());
        let is_shown = |&index: &usize| place.as_ref().is_none_or(|place| report.violations[index].place() == *place);
        (0..report.violations.len()).filter(is_shown).collect::<Vec<_>>()
    });
    let count = Memo::new(move |_| shown.read().len());
    let filter = move || {
        let each = places.get().into_iter().map(|(place, count)| (Some(place.clone()), format!("{place} ({count})")));
        let options: Vec<_> = [(None, "All paths".to_owned())].into_iter().chain(each).collect();
        (options.len() > 2 && report.read().violations.len() > FEW).then(|| {
            view! { <Choice options value=place on_change=move |place| wanted.set(place) attr:aria-label="Violations at" /> }
        })
    };
    let row = move |index: usize| {
        let violation = Memo::new(move |_| report.read().violations.get(*shown.read().get(index)?).cloned());
        (move || violation.get().map(|violation| line(violation, on_violation))).into_any()
    };
    let counts = move || {
        let report = report.read();
        let counts = report
            .counts
            .iter()
            .map(|(rule, count)| view! { <span class="chip">{count.to_string()} " " {rule.name()}</span> });
        let capped = report.unlisted().map(|_| format!("the first {} are listed", report.violations.len()));
        (counts.collect_view(), view! { <span class="hint">{capped}</span> })
    };
    view! {
        <Show when=move || { count.get() > 0 }>
            <section class="violations" aria-label="Violations">
                <div class="toolbar">
                    <h3>"Violations"</h3>
                    {counts}
                    <span class="spacer"></span>
                    {afresh(filter)}
                </div>
                <Windowed viewport=Viewport::new(62).gradual() count row attr:role="list" />
            </section>
        </Show>
    }
}

fn line(violation: Violation, on_violation: Callback<Violation>) -> impl IntoView {
    let Violation { rule, file, line, path, message, model, .. } = violation.clone();
    let place = format!("{}line {line}", file.map_or_default(|file| format!("{file}, ")));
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
