//! What the data suggests for the model, each with a button that does it.

use icondata_lu::{LuLightbulb, LuX};
use leptos::prelude::*;
use schemawright_core::model::Kind;
use schemawright_core::report::Rule;
use schemawright_core::staging::{Repair, Suggestion};

use super::Run;
use crate::browser::task;
use crate::editor::{Editing, kinds};
use crate::widgets::{Icon, IconButton, afresh, toast};

#[component]
pub fn Suggestions(editing: Editing, run: Run) -> impl IntoView {
    let desk = run.desk;
    let has_several = crate::staging::model(editing).watch(|model| model.entities.len() > 1);
    let offered = Memo::new(move |_| {
        let (verdict, overviews) = (run.verdict.get(), run.overviews());
        let found =
            verdict.iter().flat_map(|it| it.suggestions.iter().chain(overviews.iter().flat_map(|it| &it.suggestions)));
        let mut all: Vec<Suggestion> = found.cloned().chain(desk.suggested.get()).collect();
        all.retain(|it| !desk.dismissed.read().contains(it));
        all
    });
    let nested = Memo::new(move |_| {
        run.is_delivery() && run.verdict.read().as_ref().is_some_and(|it| it.report.counts.contains_key(&Rule::Nested))
    });
    let as_payload = move |_| {
        desk.held
            .get()
            .into_iter()
            .for_each(|held| task::spawn(kinds::import(Kind::Payload, editing.studio, held.files)));
    };
    view! {
        <Show when=move || nested.get() || !offered.read().is_empty()>
            <ul class="suggestions" aria-label="Suggestions">
                <Show when=move || nested.get()>
                    <li>
                        <Icon icon=LuLightbulb />
                        <div>
                            <p>"This data is nested, and staging takes flat rows."</p>
                            <button on:click=as_payload>"Make a payload schema instead"</button>
                        </div>
                    </li>
                </Show>
                {afresh(move || offered.get().into_iter().map(|it| line(editing, run, it, has_several.get())).collect_view())}
            </ul>
        </Show>
    }
}

fn line(editing: Editing, run: Run, suggestion: Suggestion, names_entity: bool) -> impl IntoView {
    let sentence = if names_entity {
        format!("{}: {}", suggestion.entity, suggestion.sentence)
    } else {
        suggestion.sentence.clone()
    };
    let (repairs, suggestion) = (suggestion.repairs.clone(), StoredValue::new(suggestion));
    let button = move |repair: Repair| {
        let label = repair.label();
        let take = move |_| {
            let taken = suggestion.get_value();
            editing
                .change(None, |model| model.staging_mut()?.repair(&taken.entity, &repair))
                .unwrap_or_else(|| toast("The model no longer has that."));
            // What a run has found is offered again after an undo, since the next run finds it again.
            run.forget(&taken);
        };
        view! { <button on:click=take>{label}</button> }
    };
    view! {
        <li>
            <Icon icon=LuLightbulb />
            <div><p>{sentence}</p> {repairs.into_iter().map(button).collect_view()}</div>
            <IconButton icon=LuX label="Dismiss" on:click=move |_| run.desk.dismissed.write().push(suggestion.get_value()) />
        </li>
    }
}
