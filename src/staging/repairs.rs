//! Computed fields and row filters, each with what it makes of some delivered rows.

use icondata_lu::{LuPlus, LuTrash2};
use leptos::prelude::*;
use schemawright_core::sql::{Dialect, mentions};
use schemawright_core::staging::StagingEntity;
use schemawright_core::staging::delivery::{Fate, Page, Paging, Source, Target};
use schemawright_core::table::{Family, Field, FieldType, Fielded, name_in_expression};
use schemawright_core::wording::excerpt;
use schemawright_worker::{Deliver, Outcome, ShowRows};

use super::Desk;
use crate::browser::{files, task, worker};
use crate::editor::{Editing, Part, inputs, part};
use crate::widgets::{Icon, IconButton, afresh, dialog};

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

    fn of_field(self, field: Part<Field>) -> AnyView {
        let name = field.watch(|field| field.name.clone());
        self.view(part!(field.formula as "virtual"), move |page, row| {
            let column = 1 + page.sheet.columns[1..].iter().position(|column| column.name == *name.read())?;
            Some(match (&page.sheet.rows[row][column], page.marks[row].iter().find(|(marked, _)| *marked == column)) {
                (None, Some((_, why))) => (Some(why.clone()), true),
                (value, _) => (value.clone(), false),
            })
        })
    }

    fn of_filter(self, filter: Part<String>) -> AnyView {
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

/// An input for SQL, with its problem in view beneath it.
pub fn expression(label: &'static str, hint: &'static str, part: Part<String>) -> AnyView {
    with_problem(inputs::text(label, hint, part), part)
}

fn with_problem(input: AnyView, part: Part<String>) -> AnyView {
    view! { <div class="expression">{input} <p class="field-problem">{part.problem()}</p></div> }.into_any()
}

pub fn field_settings(field: Part<Field>, preview: impl Fn() -> Preview + Send + 'static) -> AnyView {
    let is_computed = field.watch(Field::is_virtual);
    view! {
        <h2><code>{field.watch(|field| field.name.clone())}</code> <span>{move || if is_computed.get() { "computed" } else { "delivered" }}</span></h2>
        <div class="inputs">
            {inputs::field_type(field)}
            {expression("Computed: its expression", "none: it is delivered", part!(field.formula as "virtual"))}
            {inputs::allowed_values(field)}
        </div>
        {afresh(move || is_computed.get().then(|| untrack(|| preview().of_field(field))))}
    }
    .into_any()
}

pub fn form(entity: Part<StagingEntity>, preview: Preview) -> AnyView {
    let positions = entity
        .watch(|entity| (0..entity.fields.len()).filter(|&it| entity.fields[it].is_virtual()).collect::<Vec<_>>());
    let heading = view! {
        <h2>"Computed fields"</h2>
        {inputs::hint("Delivered values stay as they came.")}
        <button on:click=move |_| task::spawn(add_computed(entity))>
            <Icon icon=LuPlus />
            "Add computed field"
        </button>
    };
    let list = view! {
        <ul><For each=move || positions.get() key=|&position| position children=move |position| computed(entity, position, preview) /></ul>
        <p class="hint functions">
            "trim, upper, lower, replace, substring, length, ||, concat, coalesce, nullif, round, abs, cast(x AS type), CASE, "
            "to_date(x, 'DD/MM/YYYY'), to_timestamp(x, 'DD/MM/YYYY HH24:MI'), add_days(x, 1)"
        </p>
    };
    let filters = inputs::list(
        ["Row filters", "Only rows that meet all of them are checked and passed on.", "Add filter"],
        part!(entity.filters),
        move |filter| {
            (expression("Keep rows where", "status <> 'draft'", filter), preview.of_filter(filter)).into_any()
        },
    );
    (inputs::group("Computed fields", heading.into_any(), list.into_any()), filters, empty_values(entity)).into_any()
}

fn empty_values(entity: Part<StagingEntity>) -> AnyView {
    let heading = view! { <h2>"Placeholders"</h2> {inputs::hint("Words that stand for no value. In text they are kept, unless you say otherwise.")} };
    let read =
        |text: &str| Ok(text.split(',').map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned).collect());
    let input = inputs::spelt(
        "Read as empty",
        "n/a, -",
        part!(entity.empty_values as "emptyValues"),
        |words| words.join(", "),
        read,
    );
    inputs::group(
        "Placeholders",
        heading.into_any(),
        view! {
            <div class="inputs"><div class="wide">{input}</div></div>
            <div class="switches">{inputs::switch("In text fields too", part!(entity.empty_values_in_text as "emptyValuesInText"))}</div>
        }
        .into_any(),
    )
}

fn computed(entity: Part<StagingEntity>, position: usize, preview: Preview) -> impl IntoView {
    let field = part!(entity.fields).at(position);
    let formula = part!(field.formula as "virtual");
    // With no expression at all, the field would turn into a delivered one while it is being retyped.
    let input = inputs::spelt(
        "Expression",
        "",
        formula,
        |text| text.trim_start().to_owned(),
        |text| Ok(if text.is_empty() { " " } else { text }.to_owned()),
    );
    view! {
        <li>
            <div class="inputs">
                <h3><code>{field.watch(|field| field.name.clone())}</code></h3>
                {with_problem(input, formula)}
                {inputs::field_type(field)}
                {preview.of_field(field)}
            </div>
            <IconButton icon=LuTrash2 label="Remove" on:click=move |_| entity.change(|entity| entity.remove_field(position)) />
        </li>
    }
}

async fn add_computed(entity: Part<StagingEntity>) -> Option<()> {
    let fields = untrack(|| entity.with(|entity| entity.fields.clone()))?;
    let source = fields.iter().find(|field| field.field_type.family() == Family::Text).or(fields.first());
    let formula = source
        .map_or("NULL".to_owned(), |field| format!("trim({})", name_in_expression(&field.name, Dialect::Standard)));
    let is_taken = move |name: &str| fields.iter().any(|field| field.name.eq_ignore_ascii_case(name));
    let name = dialog::name("New computed field", "Create", String::new(), is_taken).await?;
    entity.change(|entity| entity.fields.push(Field { formula, ..Field::new(&name, FieldType::Text) }));
    Some(())
}
