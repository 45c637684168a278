//! The periods of one key on a time axis, with their overlaps and gaps.

use leptos::prelude::*;
use schemawright_core::report::Rule;
use schemawright_core::staging::delivery::{Period, Periods};
use schemawright_core::wording::counted;
use schemawright_worker::ShowPeriods;

use super::results::{FILES_AGAIN, Shown};
use crate::browser::worker;
use crate::widgets::{TextInput, afresh};

pub fn timeline(Shown { run, entity, .. }: Shown) -> AnyView {
    let typed = RwSignal::new(String::new());
    let read = worker::derive_on(move || {
        let (delivery, blobs) = run.job.get()?;
        Some((
            ShowPeriods { delivery, entity: entity.get(), key: Some(typed.get()).filter(|key| !key.is_empty()) },
            blobs,
        ))
    });
    let periods = Memo::new(move |_| read.get().and_then(Result::ok).flatten().filter(|_| run.job.read().is_some()));
    let why_none = move || match read.get() {
        _ if run.job.read().is_none() => format!("{FILES_AGAIN} to see their periods."),
        None => "Reading…".to_owned(),
        Some(Err(why)) => why,
        Some(Ok(_)) => "The entity that is shown has no timeline.".to_owned(),
    };
    let keys = move || {
        periods.get().into_iter().flat_map(|it| it.keys).map(|key| view! { <option value=key></option> }).collect_view()
    };
    view! {
        <Show when=move || periods.read().is_some() fallback=move || view! { <p class="empty-state">{why_none}</p> }>
            <div class="toolbar">
                <TextInput value=typed on_input=move |key| typed.set(key) attr:aria-label="Key" attr:list="timeline-keys" attr:placeholder="Another key" attr:data-own-undo=true />
                <datalist id="timeline-keys">{keys}</datalist>
                <span class="hint">"Keys with violations are offered first."</span>
            </div>
            {afresh(move || periods.get().map(drawing))}
        </Show>
    }
    .into_any()
}

fn drawing(Periods { key, periods, total, axis: [first, last], .. }: Periods) -> impl IntoView {
    let extent =
        if periods.len() < total { format!("{} of {total} periods", periods.len()) } else { counted(total, "period") };
    view! {
        <figure class="periods" tabindex="0" aria-label="Periods">
            <figcaption><code>{key}</code> <span class="hint">{extent}</span></figcaption>
            {(total > 0).then(|| view! { <div class="axis"><span>{first}</span><span>{last}</span></div> })}
            <ol>{periods.into_iter().map(bar).collect_view()}</ol>
        </figure>
    }
}

fn bar(Period { line, text, is_open, span, marks }: Period) -> impl IntoView {
    let place =
        |[start, end]: [u16; 2]| format!("left: calc({start}% / 10); width: calc({}% / 10)", end.saturating_sub(start));
    let word = |rule| match rule {
        Rule::TimelineOverlap => "overlap",
        Rule::TimelineGap => "gap",
        _ => "reversed",
    };
    let words = marks.iter().map(|&(rule, _)| view! { <b class=word(rule)>{word(rule)}</b> }).collect_view();
    view! {
        <li>
            <span>{format!("line {line}")}</span>
            <div class="track">
                {(span[0] <= span[1]).then(|| view! { <i class:open=is_open style=place(span)></i> })}
                {marks.into_iter().map(|(rule, span)| view! { <i class=word(rule) style=place(span)></i> }).collect_view()}
            </div>
            <small>{text} {words}</small>
        </li>
    }
}
