//! What came of running a model on data.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::wording::counted;

/// The most violations that a report lists. Its counts cover all of them.
pub const LISTED_VIOLATIONS: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub records: u64,
    pub valid: u64,
    pub invalid: u64,
    pub counts: BTreeMap<Rule, u64>,
    pub violations: Vec<Violation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Violation {
    pub rule: Rule,
    /// Given when a run has several files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: u64,
    /// A JSON Pointer into the record, or a field's name.
    pub path: String,
    pub message: String,
    /// The model that came closest, given when several were tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// A JSON Pointer into the model, to the part whose rule is broken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumCount,
    IntoStaticStr,
    VariantArray,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    Syntax,
    Limit,
    Type,
    Mandatory,
    Null,
    UnknownKey,
    DuplicateKey,
    TimestampUnit,
    Minimum,
    Maximum,
    MultipleOf,
    Length,
    Pattern,
    AllowedValues,
    PrimaryKey,
    UniqueKey,
    Check,
    Relation,
    Nested,
    ParentExists,
    ChildExists,
    TimelineOrder,
    TimelineOverlap,
    TimelineGap,
}

impl Rule {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Violation {
    /// Its path, with `*` for each position in a list.
    pub fn place(&self) -> String {
        let is_position = |step: &str| self.path.starts_with('/') && step.parse::<usize>().is_ok();
        let steps: Vec<&str> = self.path.split('/').map(|step| if is_position(step) { "*" } else { step }).collect();
        if self.path.is_empty() { "the whole record".to_owned() } else { steps.join("/") }
    }
}

impl Report {
    /// How many of the listed violations each [place](Violation::place) has, the most first.
    pub fn places(&self) -> Vec<(String, usize)> {
        let mut counts = BTreeMap::<String, usize>::new();
        self.violations.iter().for_each(|violation| *counts.entry(violation.place()).or_default() += 1);
        let mut places = Vec::from_iter(counts);
        places.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        places
    }

    /// `3 records: 2 valid, 1 invalid`.
    pub fn summary(&self) -> String {
        format!("{} records: {} valid, {} invalid", self.records, self.valid, self.invalid)
    }

    /// `and 5 more violations`, when the list is capped.
    pub fn unlisted(&self) -> Option<String> {
        let more = self.counts.values().sum::<u64>() - self.violations.len() as u64;
        (more > 0).then(|| format!("and {}", counted(more, "more violation")))
    }

    /// Counts a violation, and lists it if there is room.
    pub fn add(&mut self, violation: Violation) {
        *self.counts.entry(violation.rule).or_default() += 1;
        self.violations.extend((self.room() > 0).then_some(violation));
    }

    /// Adds the report on later records.
    pub(crate) fn append(&mut self, later: Self) {
        (self.records, self.valid, self.invalid) =
            (self.records + later.records, self.valid + later.valid, self.invalid + later.invalid);
        later.counts.into_iter().for_each(|(rule, count)| *self.counts.entry(rule).or_default() += count);
        self.violations.extend(later.violations.into_iter().take(self.room()));
    }

    pub(crate) fn room(&self) -> usize {
        LISTED_VIOLATIONS.saturating_sub(self.violations.len())
    }
}
