//! The forms of an entity's rules, of its timeline, and of what follows from a violation.

use leptos::prelude::*;
use schemawright_core::report::Rule;
use schemawright_core::staging::{Action, Handling, Parent, Staging, StagingEntity, Timeline};
use schemawright_core::table::Field;
use strum::VariantArray;

use crate::editor::{Part, inputs, part};

pub fn field_names(entity: Part<StagingEntity>, is_wanted: fn(&Field) -> bool) -> Memo<Vec<String>> {
    entity.watch(move |entity| {
        entity.fields.iter().filter(|field| is_wanted(field)).map(|field| field.name.clone()).collect()
    })
}

pub fn rules(model: Part<Staging>, entity: Part<StagingEntity>) -> AnyView {
    let fields = field_names(entity, |_| true);
    let about = "Its fields are mandatory. The later of two rows is reported.";
    let primary = inputs::primary_key(about, part!(entity.primary_key as "primaryKey"), fields);
    let words = ["Alternate keys", "A row with an empty part is not compared.", "Add alternate key"];
    let alternate = inputs::keys(words, part!(entity.unique_keys as "uniqueKeys"), fields);
    let parents =
        inputs::list(["Parents", "Across the files of a delivery.", "Add parent"], part!(entity.parents), move |it| {
            parent(model, it, fields)
        });
    (primary, alternate, inputs::checks(part!(entity.checks)), parents).into_any()
}

fn parent(model: Part<Staging>, parent: Part<Parent>, fields: Memo<Vec<String>>) -> AnyView {
    let target = parent.watch(|parent| parent.entity.clone());
    let target_fields = model.watch(move |model| {
        model
            .position(&target.read())
            .into_iter()
            .flat_map(|it| &model.entities[it].fields)
            .map(|field| field.name.clone())
            .collect()
    });
    view! {
        {inputs::names("From fields", part!(parent.from), fields)}
        {inputs::name("Parent entity", part!(parent.entity), model.watch(super::form::names))}
        {inputs::names("To fields, if not its primary key", part!(parent.to), target_fields)}
        <div class="switches">
            {inputs::switch("Each row's parent exists", part!(parent.parent_exists as "parentExists"))}
            {inputs::switch("Each parent has a child", part!(parent.child_exists as "childExists"))}
        </div>
    }
    .into_any()
}

pub fn timeline(entity: Part<StagingEntity>) -> AnyView {
    let dates = field_names(entity, |field| field.field_type.has_date());
    let first = move || {
        let [from, to] = [0, 1].map(|index| dates.read_untracked().get(index).cloned().unwrap_or_default());
        let first = untrack(|| {
            entity.with(|it| {
                it.fields
                    .iter()
                    .find(|field| !field.field_type.has_date() && it.primary_key != [field.name.clone()])
                    .cloned()
            })
        });
        Timeline { key: first.flatten().into_iter().map(|field| field.name).collect(), from, to, gaps: false }
    };
    let about = "A period includes its start and not its end. An empty end is open.";
    inputs::optional("Rows have a period", about, part!(entity.timeline), first, move |timeline| {
        view! {
            {inputs::names("Timeline key", part!(timeline.key), field_names(entity, |_| true))}
            {inputs::name("Start", part!(timeline.from), dates)}
            {inputs::name("End", part!(timeline.to), dates)}
            <div class="switches">{inputs::switch("Report gaps, as findings that refuse nothing", part!(timeline.gaps))}</div>
        }
        .into_any()
    })
}

pub fn actions(entity: Part<StagingEntity>) -> AnyView {
    let subjects = entity.watch(|entity| {
        let named = entity.checks.iter().map(|it| &it.name).chain(entity.unique_keys.iter().map(|it| &it.name));
        entity.fields.iter().map(|it| &it.name).chain(named).cloned().collect()
    });
    let about = "Without one, the row is skipped and one violation refuses the delivery. The most specific applies.";
    inputs::list(
        ["On a violation", about, "Add action"],
        part!(entity.on_violation as "onViolation"),
        move |handling| {
            let rules: Vec<_> = [None].into_iter().chain(Handling::RULES.map(Some)).collect();
            let read = |text: &str| {
                if text.is_empty() { Ok(0) } else { text.trim().parse().map_err(|_| "Type a whole number from 0.") }
            };
            (
                inputs::choice("Rule", part!(handling.rule), &rules, |rule| rule.map_or("any", Rule::name)),
                inputs::name_or("Of", "any field", part!(handling.of), subjects),
                inputs::choice("Action", part!(handling.action), Action::VARIANTS, Action::label),
                inputs::spelt("Threshold", "0", part!(handling.threshold), u32::to_string, read),
            )
                .into_any()
        },
    )
}
