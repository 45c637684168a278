//! Compares any part of a model key by key, as a file has it. Each kind says what a key's change means.

use serde::Serialize;
use serde_json::{Map, Value};

use super::Change;
use crate::wording::excerpt;

/// Each with its reason.
#[derive(Clone, Copy)]
pub(super) enum Effect<'a> {
    Safe(&'a str),
    Breaking(&'a str),
}

#[derive(Default)]
pub(super) struct Changes(pub Vec<Change>);

/// The value of a key in the old version and in the new. Of a list of rules, it is one rule that has come or gone.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub key: &'a str,
    pub old: Option<&'a Value>,
    pub new: Option<&'a Value>,
}

/// The keys whose values are lists in no particular order.
const SETS: [&str; 14] = [
    "uniqueKeys",
    "indexes",
    "checks",
    "relations",
    "parents",
    "filters",
    "emptyValues",
    "onViolation",
    "foreignKeys",
    "lists",
    "transactionTypes",
    "extraPrimaryKeys",
    "endpoints",
    "entityTypes",
];
const IDENTITY: [&str; 6] = ["name", "formerly", "kind", "deviceType", "messageType", "store"];

impl Effect<'_> {
    pub const RENAME: Self = Self::Safe("The data is kept and the project follows; so must any SQL outside it.");
    pub const LOOSER: Self = Self::Safe("All that passed still does.");
    pub const NONE: Self = Self::Safe("No data is touched.");

    pub fn unless(is_looser: bool, reason: &str) -> Effect<'_> {
        if is_looser { Effect::LOOSER } else { Effect::Breaking(reason) }
    }
}

impl Step<'_> {
    /// Whether a switch that is `default` when it is left out is now on.
    pub fn is_on(self, default: bool) -> bool {
        self.new.and_then(Value::as_bool).unwrap_or(default)
    }

    /// Whether a list of allowed values has lost none.
    pub fn allows_more(self) -> bool {
        let [old, new] = [self.old, self.new].map(|it| it.and_then(Value::as_array));
        new.is_none_or(|new| old.is_some_and(|old| old.iter().all(|value| new.contains(value))))
    }
}

impl Changes {
    pub fn add(&mut self, what: String, effect: Effect<'_>) {
        let (Effect::Safe(reason) | Effect::Breaking(reason)) = effect;
        self.0.push(Change { what, breaking: matches!(effect, Effect::Breaking(_)), reason: reason.to_owned() });
    }

    /// `judge` gives None for a key that is compared in another way.
    pub fn settings<'r, T: Serialize + PartialEq>(
        &mut self,
        subject: &str,
        old: &T,
        new: &T,
        judge: impl Fn(Step<'_>) -> Option<Effect<'r>>,
    ) {
        if old == new {
            return;
        }
        let [old, new]: [Map<_, _>; 2] =
            [old, new].map(|it| serde_json::to_value(it).and_then(serde_json::from_value).unwrap_or_default());
        let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(*key)));
        for key in keys.filter(|key| !IDENTITY.contains(&key.as_str()) && old.get(*key) != new.get(*key)) {
            for step in steps(Step { key, old: old.get(key), new: new.get(key) }) {
                let is_remark = matches!(step.key, "description" | "samples" | "unitOfMeasure");
                if let Some(effect) = if is_remark { Some(Effect::NONE) } else { judge(step) } {
                    self.add(sentence(subject, step), effect);
                }
            }
        }
    }
}

fn steps(whole: Step<'_>) -> Vec<Step<'_>> {
    if !SETS.contains(&whole.key) {
        return vec![whole];
    }
    let [old, new] = [whole.old, whole.new].map(|it| it.and_then(Value::as_array).map_or(&[][..], Vec::as_slice));
    let gone = old.iter().filter(|it| !new.contains(it)).map(|it| Step { old: Some(it), new: None, ..whole });
    gone.chain(new.iter().filter(|it| !old.contains(it)).map(|it| Step { old: None, new: Some(it), ..whole })).collect()
}

fn sentence(subject: &str, Step { key, old, new }: Step<'_>) -> String {
    let lead = if subject.is_empty() { key.to_owned() } else { format!("{subject}: {key}") };
    match (old.map(shown), new.map(shown)) {
        _ if matches!(key, "description" | "samples") => format!("{lead} changed"),
        (Some(old), Some(new)) => format!("{lead} changes from {old} to {new}"),
        (None, Some(new)) if SETS.contains(&key) => format!("{lead} gains {new}"),
        (Some(old), None) if SETS.contains(&key) => format!("{lead} loses {old}"),
        (None, new) => format!("{lead} is now {}", new.unwrap_or_default()),
        (Some(old), None) => format!("{lead} is no longer {old}"),
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => excerpt(text).into_owned(),
        Value::Array(values) => values.iter().take(12).map(shown).collect::<Vec<_>>().join(", "),
        Value::Object(keys) => {
            format!("({})", keys.iter().map(|(key, it)| format!("{key} {}", shown(it))).collect::<Vec<_>>().join("; "))
        }
        other => other.to_string(),
    }
}
