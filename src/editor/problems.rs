//! The problems of the open model, each a link to its place.

use icondata_lu::LuCheck;
use leptos::prelude::*;
use schemawright_core::diagnostic::{Code, Fix};
use schemawright_core::text::Problem;
use schemawright_core::wording::counted;
use schemawright_workspace::Edit;

use super::editing::Target;
use super::{Editing, Mode};
use crate::shell::Page;
use crate::widgets::{Icon, Tone};

const SHOWN: usize = 100;

#[component]
pub fn Problems(editing: Editing) -> impl IntoView {
    let problems = Memo::new(move |_| {
        editing.checked.read().iter().flat_map(|checked| &checked.problems).take(SHOWN).cloned().collect::<Vec<_>>()
    });
    let line = move |(index, problem): (usize, Problem)| {
        let Problem { diagnostic, span_utf16, line, repair, .. } = problem;
        let tone = Tone::from(diagnostic.severity);
        let target = Target { path: diagnostic.path, span: Some(span_utf16) };
        let fix = repair.map(|repair| view! { <button on:click=move |_| editing.repair(index).unwrap_or_default()>{repair.title}</button> });
        let other = match (&diagnostic.fix, diagnostic.code) {
            (Some(Fix::Twin), _) => Some(("Duplicate from Datastore", mend_twin as fn(Editing))),
            (_, Code::Fixed) => Some(("Duplicate as", duplicate_as as fn(Editing))),
            _ => None,
        };
        let other = other.map(|(label, mend)| view! { <button on:click=move |_| mend(editing)>{label}</button> });
        view! {
            <li class=tone.class()>
                <button class="quiet" on:click=move |_| editing.show(target.clone())>
                    <Icon icon=tone.icon() />
                    <span>{diagnostic.message}</span>
                    <small>{move || (editing.studio.mode.get() == Mode::Text).then(|| format!("line {line}"))}</small>
                </button>
                {fix}
                {other}
            </li>
        }
    };
    view! {
        <Show when=move || !problems.read().is_empty()>
            <ul class="problems" aria-label="Problems">
                {move || problems.get().into_iter().enumerate().map(line).collect_view()}
            </ul>
        </Show>
    }
}

#[component]
pub fn Count(editing: Editing) -> impl IntoView {
    let count = Memo::new(move |_| editing.checked.read().as_ref().map(|checked| checked.problems.len()));
    view! {
        <span class="problem-count" class:error=move || editing.has_errors() aria-live="polite">
            {move || (count.get() == Some(0)).then(|| view! { <Icon icon=LuCheck /> })}
            {move || count.get().map(|count| counted(count, "problem"))}
        </span>
    }
}

fn mend_twin(editing: Editing) {
    editing.studio.store.edit(Edit::Twins(vec![editing.id()]));
}

/// Makes the draft a model of its own, and leaves the saved one as it is.
fn duplicate_as(editing: Editing) {
    editing
        .studio
        .store
        .edit(Edit::Fork(editing.id()))
        .into_iter()
        .for_each(|copy| editing.studio.go(Page::Model(copy)));
}
