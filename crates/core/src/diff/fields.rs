//! The changes of what has fields: tables, and the entities of staging models.

use super::alignment::align_fields;
use super::settings::{Changes, Effect, Step};
use super::{Named, Pairing};
use crate::staging::{Staging, StagingEntity};
use crate::table::{CounterSource, Family, Field, Table};

const MAY_BREAK: &str = "Today's rows may break it.";

pub(super) fn table(changes: &mut Changes, old: &Table, aligned: &Table, new: &Table) {
    fields(changes, "", [&old.fields, &aligned.fields, &new.fields]);
    let [aligned, new] = [aligned, new].map(|table| Table { fields: Vec::new(), ..table.clone() });
    changes.settings("", &aligned, &new, |step| {
        let has = |key: &str| step.new.is_some_and(|rule| rule.get(key).is_some());
        Some(match step.key {
            "schema" => return None,
            "primaryKey" => Effect::Breaking("Rows are found and referred to by another key."),
            "indexes" if !has("unique") => Effect::NONE,
            "relations" if has("enforced") => Effect::NONE,
            "uniqueKeys" | "indexes" | "checks" | "relations" => Effect::unless(step.new.is_none(), MAY_BREAK),
            "logicalDelete" | "version" | "recordChanged" => {
                Effect::Breaking("Rows are read or written in another way.")
            }
            "sync" | "scheduledExport" if step.old.is_some() => {
                Effect::Breaking("The twin gets other rows, or gets them at other times.")
            }
            _ => Effect::NONE,
        })
    });
}

pub(super) fn staging(changes: &mut Changes, old: &Staging, new: &Staging) {
    let [before, after] = [old, new].map(|model| model.entities.iter().map(|it| Named::new(&it.name, &it.formerly)));
    for (from, to) in Pairing::of(before, after).all() {
        match (from.map(|it| &old.entities[it]), to.map(|it| &new.entities[it])) {
            (Some(old), Some(new)) => entity(changes, old, new),
            (None, Some(new)) => {
                changes.add(format!("{} is added", new.name), Effect::Safe("A delivery without it has a finding."));
            }
            (Some(old), None) => {
                changes.add(format!("{} is removed", old.name), Effect::Breaking("Its file fails the load."));
            }
            (None, None) => {}
        }
    }
    changes.settings("", old, new, |step| match step.key {
        "format" => Some(Effect::Breaking("Today's files may be read in another way.")),
        "delta" => Some(Effect::Breaking("The same delivery would delete other rows in the warehouse.")),
        _ => None,
    });
}

fn entity(changes: &mut Changes, old: &StagingEntity, new: &StagingEntity) {
    if old.name != new.name {
        changes.add(format!("{} is renamed from {}", new.name, old.name), Effect::RENAME);
    }
    let mut aligned = old.clone();
    align_fields(&mut aligned, new);
    fields(changes, &format!("{}.", new.name), [&old.fields, &aligned.fields, &new.fields]);
    let was_value = |word: &str| {
        let types = new.fields.iter().map(|field| field.field_type);
        types.filter(|it| it.family() != Family::Text || new.empty_values_in_text).any(|it| it.read(word).is_ok())
    };
    changes.settings(&new.name, &aligned, new, |step| match step.key {
        "fields" => None,
        "emptyValuesInText" => Some(Effect::Breaking("The same text is passed on as another value.")),
        "mapping" => Some(Effect::Breaking("The warehouse would need other columns.")),
        "filters" => Some(Effect::Breaking("Other rows are passed on.")),
        "emptyValues" => Some(match step.new.and_then(serde_json::Value::as_str) {
            Some(word) => Effect::unless(!was_value(word), "What was a value is now empty."),
            None => Effect::Breaking(MAY_BREAK),
        }),
        "onViolation" => Some(Effect::Breaking("The same delivery may get another verdict, or pass on other rows.")),
        _ => Some(Effect::unless(step.new.is_none(), MAY_BREAK)),
    });
}

/// The old fields, the same under their new names, and the new ones.
fn fields(changes: &mut Changes, prefix: &str, [old, aligned, new]: [&[Field]; 3]) {
    for field in new {
        let subject = format!("{prefix}{}", field.name);
        let Some(position) = aligned.iter().position(|it| it.name == field.name) else {
            let is_filled = field.has_default()
                || field.is_virtual()
                || field.counts_from(CounterSource::Internal).is_some()
                || field.uuid;
            let effect = Effect::unless(
                !field.mandatory || is_filled,
                "It is mandatory, and today's rows have no value for it.",
            );
            changes.add(format!("{subject} is added, as {}", field.field_type), effect);
            continue;
        };
        if old[position].name != field.name {
            changes.add(format!("{subject} is renamed from {}", old[position].name), Effect::RENAME);
        }
        changes.settings(&subject, &aligned[position], field, |step| Some(setting(step, &aligned[position], field)));
    }
    for (field, _) in old.iter().zip(aligned).filter(|(_, aligned)| new.iter().all(|it| it.name != aligned.name)) {
        changes.add(
            format!("{prefix}{} is removed", field.name),
            Effect::Breaking("Its values are lost to whatever reads them."),
        );
    }
}

fn setting(step: Step<'_>, old: &Field, new: &Field) -> Effect<'static> {
    match step.key {
        "type" => Effect::unless(
            new.field_type.holds_all(old.field_type),
            "The new type does not hold every value of the old.",
        ),
        "mandatory" => Effect::unless(!new.mandatory, "Rows without a value are refused."),
        "allowedValues" => Effect::unless(step.allows_more(), "Values that were allowed are refused."),
        "nativeType" => Effect::Breaking("The engine's new type may not hold every value of the old."),
        "virtual" => Effect::Breaking("The field gets other values."),
        "translation" => Effect::Breaking("Its texts are stored in other columns or tables."),
        "default" | "defaultExpression" | "counter" | "uuid"
            if step.new.is_none() && new.mandatory && !new.has_default() =>
        {
            Effect::Breaking("An insert that leaves the field out is refused.")
        }
        "default" | "defaultExpression" | "counter" | "uuid" | "stampOnUpdate" => {
            Effect::Safe("Only rows that are written from now on differ.")
        }
        _ => Effect::NONE,
    }
}
