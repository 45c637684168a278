//! What a computed field or a filter makes of some delivered rows.

use leptos::prelude::*;
use schemawright_core::sql::{Dialect, mentions};
use schemawright_core::staging::delivery::{Fate, Page, Paging, Source, Target};
use schemawright_core::table::Field;
use schemawright_core::wording::excerpt;
use schemawright_worker::{Deliver, Outcome, ShowRows};

use super::Desk;
use crate::browser::{files, worker};
use crate::editor::{Editing, Part, inputs, part};
use crate::widgets::afresh;

const SHOWN: usize = 5;
const INPUTS_SHOWN: usize = 3;

/// Some rows of the latest delivery, or else the entity's samples, as the model reads them now.
#[derive(Clone, Copy)]
pub struct Preview(ReadSignal<Option<Outcome<ShowRows>>>);

/// The inputs of an expression, what comes of them, and whether that is a violation or leaves the row out.
type Example = (Vec<Option<String>>, Option<String>, bool);

impl Preview {
    pub fn new(editing: Editing, desk: Desk, entity: usize) -> Self {
        let own = super::model(editing)
            .watch(move |model| model.entities.get(entity).map(|it| (it.name.clone(), it.samples.clone())));
        Self(worker::derive_on(move || {
            let ((name, samples), overviews) = (own.get()?, desk.history.overviews.get());
            let source = Source { target: Target::Entity(name.clone()), ..Source::default() };
            let (text, source) = match overviews.iter().find(|it| it.entity == name && !it.sample.0.is_empty()) {
                Some(overview) => (
                    overview.sample.0.clone(),
                    Source { sheet: Some(name), format: overview.sample.1.clone(), ..source },
                ),
                None => (Some(samples).filter(|text| !text.trim().is_empty())?, source),
            };
            let delivery = Deliver { id: None, model: editing.sound_project()?, sources: vec![source] };
            Some((ShowRows { delivery, entity, paging: Paging::default() }, vec![files::from_text("", &text)]))
        }))
    }

    /// Before and after, for an expression whose result `outcome` finds in a row of the page.
    fn view(
        self,
        text: Part<String>,
        outcome: impl Fn(&Page, usize) -> Option<(Option<String>, bool)> + Send + 'static,
    ) -> AnyView {
        let (problem, text) = (text.problem(), text.watch(String::clone));
        afresh(move || match &*self.0.read() {
            _ if problem.read().is_some() || text.read().is_empty() => ().into_any(),
            None => inputs::hint("Drop a file in Try to see before and after."),
            Some(Err(why)) => view! { <p class="hint">{why.clone()}</p> }.into_any(),
            Some(Ok(page)) => {
                let columns = &page.sheet.columns;
                let inputs: Vec<usize> = (1..columns.len() - 1)
                    .filter(|&it| mentions(&text.read(), Dialect::Standard, &columns[it].name))
                    .take(INPUTS_SHOWN)
                    .collect();
                let example = |row: usize| {
                    let (after, stands_out) = outcome(page, row)?;
                    Some((
                        inputs.iter().map(|&column| page.sheet.rows[row][column].clone()).collect(),
                        after,
                        stands_out,
                    ))
                };
                examples(
                    inputs.iter().map(|&it| columns[it].name.clone()).collect(),
                    (0..page.fates.len()).filter_map(example).collect(),
                )
            }
        })
    }

    pub fn of_field(self, field: Part<Field>) -> AnyView {
        let name = field.watch(|field| field.name.clone());
        self.view(part!(field.formula as "virtual"), move |page, row| {
            let column = 1 + page.sheet.columns[1..].iter().position(|column| column.name == *name.read())?;
            Some(match (&page.sheet.rows[row][column], page.marks[row].iter().find(|(marked, _)| *marked == column)) {
                (None, Some((_, why))) => (Some(why.clone()), true),
                (value, _) => (value.clone(), false),
            })
        })
    }

    pub fn of_filter(self, filter: Part<String>) -> AnyView {
        let own: Option<usize> = filter.pointer().rsplit('/').next().and_then(|index| index.parse().ok());
        self.view(filter, move |page, row| {
            let (outcome, stands_out) = match page.filters[row] {
                None if page.fates[row] == Fate::Rejected => ("rejected", false),
                None => ("kept", false),
                other => ("left out", (other == own).then_some(true)?),
            };
            Some((Some(outcome.to_owned()), stands_out))
        })
    }
}

/// A few that differ, the telling ones first.
fn examples(inputs: Vec<String>, mut all: Vec<Example>) -> AnyView {
    all.sort_by_key(|(before, after, _)| before.contains(after));
    let mut shown: Vec<Example> = Vec::new();
    for example in all.iter().filter(|it| it.2).take(2).chain(&all) {
        shown.extend((shown.len() < SHOWN && !shown.contains(example)).then(|| example.clone()));
    }
    let cell = |value: Option<String>, stands_out: bool| {
        let text = excerpt(value.as_deref().unwrap_or("null")).into_owned();
        view! { <td class:null=value.is_none() class:bad=stands_out title=value.clone()>{text}</td> }
    };
    let row = |(before, after, stands_out): Example| view! { <tr>{before.into_iter().map(|it| cell(it, false)).collect_view()} {cell(after, stands_out)}</tr> };
    view! {
        <table class="before-after" aria-label="Before and after">
            <thead><tr>{inputs.into_iter().map(|name| view! { <th>{name}</th> }).collect_view()} <th>"→ after"</th></tr></thead>
            <tbody>{shown.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
