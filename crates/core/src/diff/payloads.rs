//! The changes of a payload schema, and what they do to its kept samples.

use super::settings::{Changes, Effect, Step};
use super::{Named, Pairing};
use crate::formerly::Formerly;
use crate::input::Stream;
use crate::payload::{Item, ItemType, Row, RowSink, Schema, Validator};
use crate::report::Report;
use crate::value::{Decimal, Time};
use crate::wording::counted;

const REFUSES: &str = "Messages that pass today may be refused.";

pub(super) fn schema(changes: &mut Changes, old: &Schema, new: &Schema) {
    item(changes, "", &old.root, &new.root);
    if old.root != new.root {
        replay(changes, old, new);
    }
    changes.settings("", old, new, |_| None);
}

fn item(changes: &mut Changes, path: &str, old: &Item, new: &Item) {
    let subject = if path.is_empty() { "The message" } else { path };
    if old.name != new.name && old.r#type.is_stored() && new.r#type.is_stored() {
        let is_known = new.formerly.contains(&old.name) || old.formerly.contains(&new.name);
        let effect = if is_known {
            Effect::RENAME
        } else {
            Effect::Breaking("Without \"formerly\" that is another column, and today's values stay behind.")
        };
        changes.add(format!("{subject}: the column {} is renamed from {}", new.name, old.name), effect);
    }
    let [before, after] = [old, new].map(|it| Item { items: Vec::new(), element: None, key: None, ..it.clone() });
    changes.settings(subject, &before, &after, |step| Some(setting(step, old, new)));

    let (none, step) =
        (Formerly::default(), |(index, it): (usize, &Item)| it.key.clone().unwrap_or_else(|| index.to_string()));
    let [old_steps, new_steps] = [old, new].map(|it| it.children().iter().enumerate().map(step).collect::<Vec<_>>());
    let [before, after] = [&old_steps, &new_steps].map(|steps| steps.iter().map(|step| Named::new(step, &none)));
    for (from, to) in Pairing::of(before, after).all() {
        let step = to.map(|it| &*new_steps[it]).or(from.map(|it| &*old_steps[it])).unwrap_or_default();
        let path = format!("{path}/{}", if new.r#type.repeats() { "*" } else { step });
        match (from.map(|it| &old.children()[it]), to.map(|it| &new.children()[it])) {
            (Some(old), Some(new)) => item(changes, &path, old, new),
            (None, Some(_)) if new.r#type == ItemType::Choice => {
                changes.add(format!("{subject} gains an alternative"), Effect::LOOSER);
            }
            (None, Some(added)) => {
                let effect = match (
                    added.mandatory,
                    (old.allow_unknown_keys || old.allow_more_elements) && added.r#type != ItemType::Ignore,
                ) {
                    (true, _) => Effect::Breaking("It is mandatory, so today's messages are refused."),
                    (_, true) => Effect::Breaking("Messages that already have this key are now held to its type."),
                    _ => Effect::LOOSER,
                };
                changes.add(format!("{path} is added, as {}", added.r#type.name()), effect);
            }
            (Some(removed), None) => {
                let effect = match (new.allow_unknown_keys || new.allow_more_elements, removed.stored().next()) {
                    (false, _) => Effect::Breaking("Messages that have it are refused."),
                    (_, Some(_)) => Effect::Breaking("Its values are no longer stored."),
                    _ => Effect::LOOSER,
                };
                changes.add(format!("{path} is removed"), effect);
            }
            (None, None) => {}
        }
    }
}

fn setting(step: Step<'_>, old: &Item, new: &Item) -> Effect<'static> {
    let is_wider = |wanted: std::cmp::Ordering| {
        let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let read = |text: String| (Decimal::parse(text.as_bytes()).ok(), Time::parse(text.as_bytes()).ok());
        let is_beyond = |(new, old)| {
            matches!((&new, &old), ((Some(_), _), (Some(_), _)) | ((_, Some(_)), (_, Some(_))))
                && Ord::cmp(&new, &old) != wanted.reverse()
        };
        step.new.is_none() || step.new.map(text).map(read).zip(step.old.map(text).map(read)).is_some_and(is_beyond)
    };
    match step.key {
        "type" => {
            let holds_all = matches!(
                (old.r#type, new.r#type),
                (ItemType::Integer, ItemType::Decimal) | (ItemType::IntegerText, ItemType::DecimalText)
            );
            Effect::unless(holds_all, "The new type does not take and store every value of the old.")
        }
        "mandatory" => Effect::unless(!step.is_on(true), "Messages without it are refused."),
        "utcOnly" => Effect::unless(!step.is_on(false), REFUSES),
        "nullable" | "allowUnknownKeys" | "allowMoreElements" | "allowOtherTypes" => {
            Effect::unless(step.is_on(false), REFUSES)
        }
        "minimum" | "exclusiveMinimum" | "minLength" => Effect::unless(is_wider(std::cmp::Ordering::Less), REFUSES),
        "maximum" | "exclusiveMaximum" | "maxLength" => Effect::unless(is_wider(std::cmp::Ordering::Greater), REFUSES),
        "pattern" | "multipleOf" => Effect::unless(step.new.is_none(), REFUSES),
        "allowedValues" => Effect::unless(step.allows_more(), REFUSES),
        "transforms" => Effect::Breaking("A changed fx alters the values that are stored."),
        "unit" | "signedBits" => Effect::Breaking("The same message is stored as other values."),
        _ => Effect::NONE,
    }
}

fn replay(changes: &mut Changes, old: &Schema, new: &Schema) -> Option<()> {
    let samples = [&old.samples, &new.samples].into_iter().find(|samples| !samples.trim().is_empty())?;
    let [(before, old_rows), (after, new_rows)] = [run(old, samples)?, run(new, samples)?];
    let refused = after.violations.iter().find(|it| before.violations.iter().all(|earlier| earlier.line != it.line));
    let what = format!(
        "Of {} replayed, {} passed before and {} now",
        counted(before.records, "kept sample"),
        before.valid,
        after.valid
    );
    if let Some(first) = refused.filter(|_| after.valid < before.valid || before.violations.is_empty()) {
        changes.add(what, Effect::Breaking(&format!("Line {} {}: {}.", first.line, first.path, first.message)));
        return Some(());
    }
    let [before, after] = [old, new].map(|schema| schema.root.stored().map(|it| Named::new(&it.name, &it.formerly)));
    let (columns, names) = (Pairing::of(before, after), new.columns());
    let differs = |(old, new): (&Vec<Option<String>>, &Vec<Option<String>>)| {
        let (from, to) =
            columns.all().filter_map(|(from, to)| from.zip(to)).find(|&(from, to)| old[from] != new[to])?;
        let [old, new] = [&old[from], &new[to]].map(|it| it.as_deref().unwrap_or("null"));
        Some(format!("{} was {old} and is now {new}.", names[to].name))
    };
    match old_rows.0.iter().zip(&new_rows.0).filter(|_| old_rows.0.len() == new_rows.0.len()).find_map(differs) {
        Some(example) => changes.add(what, Effect::Breaking(&example)),
        None => changes.add(what, Effect::Safe("None of them is newly refused.")),
    }
    Some(())
}

#[derive(Default)]
struct Rows(Vec<Vec<Option<String>>>);

impl RowSink for Rows {
    fn wants_rows(&self) -> bool {
        true
    }

    fn row(&mut self, _: usize, row: Row<'_>) {
        self.0.push(row.cells().map(|cell| cell.map(str::to_owned)).collect());
    }
}

fn run(schema: &Schema, samples: &str) -> Option<(Report, Rows)> {
    let (mut validator, mut stream) =
        (Validator::new(std::slice::from_ref(schema), Rows::default()).ok()?, Stream::new(None));
    stream.feed(samples.as_bytes(), &mut validator);
    stream.finish(&mut validator);
    Some((validator.report, validator.sink))
}
