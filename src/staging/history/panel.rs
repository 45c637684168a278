//! The History panel: each delivery with its status, and its report on request.

use icondata_lu::{LuDownload, LuTrash2};
use leptos::prelude::*;
use schemawright_core::report::Violation;
use schemawright_core::staging::delivery::{Status, Verdict};
use schemawright_core::wording::counted;

use super::{Entry, History};
use crate::browser::local_time;
use crate::browser::task;
use crate::editor::Editing;
use crate::staging::trial::{self, tone};
use crate::widgets::{Icon, Notice, Sentences, Tone, Violations, afresh, dialog};

#[component]
pub fn Panel(editing: Editing, history: History) -> impl IntoView {
    let entries = Memo::new(move |_| history.entries.get().unwrap_or_default());
    let clear = move || async move {
        dialog::confirm("Clear the history?", "The reports and the kept rows cannot be brought back.", "Clear").await?;
        history.clear();
        Some(())
    };
    view! {
        {move || history.failure.get().map(|why| view! { <Notice tone=Tone::Warning><p>"Reports are not being kept. " {why}</p></Notice> })}
        <Show when=move || !entries.read().is_empty() fallback=|| view! { <p class="empty-state">"The report on each delivery is kept here, in this browser."</p> }>
            <div class="toolbar">
                <span class="hint">{move || counted(entries.read().len(), "report")}</span>
                <span class="spacer"></span>
                <button on:click=move |_| task::spawn(clear())>
                    <Icon icon=LuTrash2 />
                    "Clear"
                </button>
            </div>
            <ol class="deliveries" aria-label="Deliveries">
                {afresh(move || entries.get().into_iter().map(|entry| line(editing, history, entry)).collect_view())}
            </ol>
        </Show>
    }
}

fn line(editing: Editing, history: History, entry: Entry) -> impl IntoView {
    let (status, when, files, summary) =
        (entry.status, local_time(entry.time), entry.files.join(", "), entry.summary.clone());
    let revision = entry.is_revision.then_some("Tried again. ");
    let has_report = matches!(status, Status::Accepted | Status::AcceptedWithFindings | Status::Refused);
    let open = move |_| {
        let entry = entry.clone();
        task::spawn(async move { show(editing, &entry, history.report(&entry).await?).await });
    };
    view! {
        <li>
            <span class=format!("badge {}", tone(status))>{status.label()}</span>
            <strong>{files}</strong>
            <time class="hint">{when}</time>
            <p>{revision} {summary}</p>
            {has_report.then(|| view! { <button on:click=open>"Report"</button> })}
        </li>
    }
}

async fn show(editing: Editing, entry: &Entry, verdict: Verdict) -> Option<()> {
    let notes = verdict.files.iter().flat_map(|file| file.notes.iter().map(|note| format!("{}: {note}", file.name)));
    let sentences: Vec<_> = notes.collect();
    let chosen: Violation =
        dialog::show("dialog report", format!("Delivery of {}", local_time(entry.time)), move |answer| {
            let verdict = StoredValue::new(verdict);
            let (report, on_violation) =
                (Memo::new(move |_| verdict.read_value().report.clone()), Callback::new(move |it| answer.give(it)));
            view! {
                <div class="dialog-body">
                    <p>{verdict.read_value().summary()}</p>
                    {(!sentences.is_empty()).then(|| view! { <Sentences sentences /> })}
                    <Violations report on_violation />
                </div>
                <div class="dialog-buttons">
                    <button on:click=move |_| trial::download_report(editing, &verdict.read_value())>
                        <Icon icon=LuDownload />
                        "Download report"
                    </button>
                    <button on:click=move |_| answer.cancel()>"Close"</button>
                </div>
            }
            .into_any()
        })
        .await?;
    trial::reveal(editing, &chosen)
}
