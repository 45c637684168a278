//! The rows of a delivery as they came, a page at a time, with the bad cells marked.

use icondata_lu::{LuChevronLeft, LuChevronRight};
use leptos::prelude::*;
use schemawright_core::staging::delivery::{Fate, Paging};
use schemawright_worker::ShowRows;

use super::results::{FILES_AGAIN, Shown};
use crate::browser::worker;
use crate::widgets::grid::{Grid, Look, Place};
use crate::widgets::{IconButton, Switch};

pub fn rows(Shown { run, entity, overview }: Shown) -> AnyView {
    // Where each page starts, up to the one that is shown.
    let (only_bad, starts) = (RwSignal::new(false), RwSignal::new(Vec::<usize>::new()));
    let (skip, has_files) =
        (Memo::new(move |_| starts.read().last().copied().unwrap_or(0)), Memo::new(move |_| run.job.read().is_some()));
    Effect::watch(
        move || (entity.get(), only_bad.get(), run.job.track()),
        move |_, _, _| starts.set(Vec::new()),
        false,
    );
    let read = worker::derive_on(move || {
        let ((delivery, blobs), paging) = (run.job.get()?, Paging { only_bad: only_bad.get(), skip: skip.get() });
        Some((ShowRows { delivery, entity: entity.get(), paging }, blobs))
    });
    let page = Memo::new(move |_| {
        if has_files.get() { read.get().and_then(Result::ok) } else { overview.get().map(|it| it.bad_rows) }
            .unwrap_or_default()
    });
    let sheet = Memo::new(move |_| page.read().sheet.clone());
    let look = Callback::new(move |Place { row, column }| {
        let page = page.read();
        let marks = page
            .marks
            .get(row)
            .into_iter()
            .flatten()
            .filter(|(marked, _)| *marked == column)
            .map(|(_, message)| message.as_str());
        let problem = Some(marks.collect::<Vec<_>>().join("\n")).filter(|it| !it.is_empty());
        Look { problem, is_struck: page.fates.get(row) == Some(&Fate::Filtered), ..Look::default() }
    });
    let extent = move || match (read.get(), page.read().fates.len()) {
        (_, count) if !has_files.get() => format!("The first bad rows: {count}. {FILES_AGAIN} to see all."),
        (None, _) => "Reading…".to_owned(),
        (Some(Err(why)), _) => why,
        (_, 0) => "No rows".to_owned(),
        (_, count) => format!("{} to {}", skip.get() + 1, skip.get() + count),
    };
    view! {
        <section class="rows" aria-label="Rows">
            <div class="toolbar">
                <Show when=move || has_files.get()>
                    <Switch label="Only rows with violations" checked=only_bad />
                    <span class="spacer"></span>
                </Show>
                <span class="hint">{extent}</span>
                <Show when=move || has_files.get()>
                    <IconButton icon=LuChevronLeft label="Previous rows" disabled=Signal::derive(move || skip.get() == 0) on:click=move |_| starts.update(|starts| starts.truncate(starts.len().saturating_sub(1))) />
                    <IconButton
                        icon=LuChevronRight
                        label="Next rows"
                        disabled=Signal::derive(move || !page.read().has_more)
                        on:click=move |_| {
                            let next = skip.get() + page.read().fates.len();
                            starts.write().push(next);
                        }
                    />
                </Show>
            </div>
            <Grid label="Delivered rows" sheet look />
        </section>
    }
    .into_any()
}
