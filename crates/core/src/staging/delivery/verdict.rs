//! The report on a delivery.

use serde::{Deserialize, Serialize};

use super::Delivery;
use super::keys::NO_ROW;
use super::ledger::{Finding, Standing};
use super::timeline::{shown, shown_period};
use crate::report::{LISTED_VIOLATIONS, Report, Rule, Violation};
use crate::staging::{Action, Repair, Suggestion};
use crate::text::is_default;
use crate::wording::quoted;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Received,
    Loaded,
    Validated,
    Accepted,
    AcceptedWithFindings,
    Refused,
    Failed,
    Cancelled,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub status: Status,
    #[serde(flatten)]
    pub report: Report,
    /// The records that a filter has left out, which are neither valid nor invalid.
    pub filtered: u64,
    /// The invalid records that are skipped.
    pub rejected: u64,
    /// Those that have violations.
    pub rules: Vec<RuleCount>,
    pub files: Vec<FileReport>,
    /// The entities that nothing was delivered for, and that count as empty.
    #[serde(skip_serializing_if = "is_default")]
    pub missing: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub suggestions: Vec<Suggestion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleCount {
    pub entity: String,
    pub rule: Rule,
    pub path: String,
    /// What a handling calls it.
    pub of: String,
    pub count: u64,
    pub action: Action,
    /// None for what is only a finding.
    pub threshold: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileReport {
    pub name: String,
    pub entity: Option<String>,
    pub records: u64,
    /// What was assumed to read it.
    pub notes: Vec<String>,
    /// Whether that is a finding: it has no rows, or something that may have been data is left out.
    #[serde(default, rename = "finding", skip_serializing_if = "is_default")]
    pub is_doubtful: bool,
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Self::Received => "Received",
            Self::Loaded => "Loaded",
            Self::Validated => "Validated",
            Self::Accepted => "Accepted",
            Self::AcceptedWithFindings => "Accepted with findings",
            Self::Refused => "Refused",
            Self::Failed => "Load failed",
            Self::Cancelled => "Cancelled",
        }
    }
}

impl RuleCount {
    pub fn refuses(&self) -> bool {
        self.threshold.is_some_and(|threshold| self.count > threshold.into())
    }
}

impl Verdict {
    pub(super) fn of_files(files: Vec<FileReport>) -> Self {
        Self { files, ..Self::default() }
    }

    /// `Refused. 6 records: 2 valid, 4 invalid`.
    pub fn summary(&self) -> String {
        format!("{}. {}", self.status.label(), self.numbers())
    }

    pub fn numbers(&self) -> String {
        let kept =
            (self.rejected < self.report.invalid).then(|| format!(" ({} kept)", self.report.invalid - self.rejected));
        let filtered = (self.filtered > 0).then(|| format!(", {} filtered out", self.filtered));
        format!("{}{}{}", self.report.summary(), kept.unwrap_or_default(), filtered.unwrap_or_default())
    }
}

impl Delivery {
    pub(super) fn conclude(&mut self) {
        self.ledgers.iter_mut().for_each(|ledger| ledger.findings.sort_unstable_by_key(|it| (it.row, it.test)));
        let mut violations: Vec<_> = (0..self.plans.len()).flat_map(|entity| self.violations(entity)).collect();
        violations.sort_by_key(|(source, violation)| (*source, violation.line));
        let verdict = &mut self.verdict;
        verdict.report.violations =
            violations.into_iter().map(|(_, violation)| violation).take(LISTED_VIOLATIONS).collect();
        for (entity, (plan, ledger)) in self.plans.iter().zip(&self.ledgers).enumerate() {
            let count = |standing| ledger.standings.iter().filter(|&&it| it == standing).count() as u64;
            let [valid, skipped] = [Standing::Valid, Standing::Skipped].map(count);
            verdict.report.records += ledger.records();
            verdict.report.valid += valid;
            verdict.report.invalid += ledger.standings.len() as u64 - valid;
            verdict.filtered += ledger.filtered;
            verdict.rejected += skipped;
            for (test, &count) in plan.tests.iter().zip(&ledger.counts).filter(|&(_, &count)| count > 0) {
                *verdict.report.counts.entry(test.rule).or_default() += count;
                let (rule, action, threshold) = (test.rule, test.action, test.threshold);
                verdict.rules.push(RuleCount {
                    entity: plan.name.clone(),
                    rule,
                    path: test.path.clone(),
                    of: test.name.clone(),
                    count,
                    action,
                    threshold,
                });
            }
            verdict.missing.extend(self.matched.iter().all(|it| it.entity != entity).then(|| plan.name.clone()));
            if let Some(timeline) = plan.timeline.as_ref().filter(|_| ledger.joints.suggests_inclusive_ends()) {
                let end = &plan.fields[timeline.to];
                let sentence = format!(
                    "{} looks inclusive: the next period starts on the day after it. A timeline's end is exclusive.",
                    end.name
                );
                verdict.suggestions.push(Suggestion {
                    entity: plan.name.clone(),
                    sentence,
                    repairs: vec![Repair::ending_later(end)],
                });
            }
        }
        verdict.status = if verdict.rules.iter().any(RuleCount::refuses) {
            Status::Refused
        } else if verdict.rules.is_empty()
            && verdict.missing.is_empty()
            && !verdict.files.iter().any(|it| it.is_doubtful)
        {
            Status::Accepted
        } else {
            Status::AcceptedWithFindings
        };
    }

    /// The first of an entity, each with its source.
    fn violations(&self, entity: usize) -> impl Iterator<Item = (usize, Violation)> {
        let (plan, ledger) = (&self.plans[entity], &self.ledgers[entity]);
        let own =
            ledger.faults.iter().map(|(row, fault)| (*row, fault.test, fault.message.clone(), fault.path.clone()));
        let between = ledger
            .findings
            .iter()
            .take(LISTED_VIOLATIONS)
            .map(move |it| (it.row, it.test as usize, self.explain(entity, *it), None));
        own.chain(between).map(|(row, test, message, path)| {
            let (test, (source, line)) = (&plan.tests[test], ledger.place(row));
            let file = (self.matched.len() > 1).then(|| self.verdict.files[source].name.clone());
            let path = path.unwrap_or_else(|| test.path.clone());
            (
                source,
                Violation { rule: test.rule, file, line, path, message, model: None, item: Some(test.item.clone()) },
            )
        })
    }

    pub(super) fn explain(&self, entity: usize, Finding { row, test, other }: Finding) -> String {
        let (plan, ledger, test) = (&self.plans[entity], &self.ledgers[entity], test as usize);
        let key = |key: usize| quoted(&ledger.keys[key].shown(row));
        let other_place = |other_entity: usize| match self.ledgers[other_entity].place(other) {
            (source, line) if source == ledger.place(row).0 => format!("line {line}"),
            (source, line) => format!("line {line} of {}", self.verdict.files[source].name),
        };
        if let Some(link) = self.links.iter().find(|link| (link.entity, link.need.test) == (entity, test)) {
            let (provider, key) = (&self.plans[link.provider].name, key(link.need.key));
            return match other {
                NO_ROW => format!("expected a row of {provider} for {key}, found none"),
                _ => format!(
                    "expected a row of {provider} for {key}, but that on {} is skipped",
                    other_place(link.provider)
                ),
            };
        }
        if let Some(unique) = plan.unique.iter().find(|unique| unique.test == test) {
            return format!("the key {} is on {} too", key(unique.key), other_place(entity));
        }
        let [own, others] = [row, other].map(|row| ledger.periods[row as usize]);
        let keyed = plan.timeline.as_ref().filter(|timeline| !plan.keys[timeline.key].fields.is_empty());
        let of_key = keyed.map_or_default(|timeline| format!(" of {}", key(timeline.key)));
        if plan.tests[test].rule == Rule::TimelineGap {
            format!(
                "the timeline{of_key} has a gap from {}, where {} ends, to {}",
                shown(others[1]),
                other_place(entity),
                shown(own[0])
            )
        } else {
            format!(
                "the period{of_key}, {}, overlaps that on {}, {}",
                shown_period(own),
                other_place(entity),
                shown_period(others)
            )
        }
    }
}
