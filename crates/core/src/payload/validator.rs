//! Runs one schema, or the schemas of a message type, on messages.

use jiter::JiterError;
use strum::VariantArray;

use super::plan::Plan;
use super::walk::{Findings, Wanted};
use super::{RowSink, Schema};
use crate::diagnostic::Diagnostic;
use crate::input::{Consumer, Expectation, Lines, Unreadable};
use crate::path::Path;
use crate::report::{LISTED_VIOLATIONS, Report, Rule, Violation};

/// A message belongs to the first schema that it matches. If it matches none, the violations are those of the closest.
pub struct Validator<S> {
    pub report: Report,
    pub sink: S,
    /// The name to put on violations, when a run has several files.
    pub file: Option<String>,
    pub(super) schemas: Vec<Schema>,
    /// How many messages each has matched.
    pub matched: Vec<u64>,
    pub(super) lists_violations: bool,
    candidates: Vec<Candidate>,
    /// The schema that the latest message matched, or came closest to.
    chosen: usize,
    wants_rows: bool,
}

struct Candidate {
    plan: Plan,
    findings: Findings,
}

impl<S: RowSink> Validator<S> {
    /// Fails, with a sentence, unless there is a schema and none has errors.
    pub fn new(schemas: &[Schema], sink: S) -> Result<Self, String> {
        if schemas.is_empty() {
            return Err("There is no schema to try.".to_owned());
        }
        let candidates = schemas.iter().map(|schema| {
            if let Some(error) = super::check(schema, &Path::default()).into_iter().find(Diagnostic::is_error) {
                return Err(format!("{} has an error: {}", schema.name, error.message));
            }
            Ok(Candidate { plan: Plan::new(schema), findings: Findings::default() })
        });
        let (candidates, matched) = (candidates.collect::<Result<_, _>>()?, vec![0; schemas.len()]);
        Ok(Self {
            report: Report::default(),
            sink,
            file: None,
            schemas: schemas.to_vec(),
            matched,
            lists_violations: true,
            candidates,
            chosen: 0,
            wants_rows: false,
        })
    }

    fn has_room(&self) -> bool {
        self.lists_violations && self.report.room() > 0
    }

    #[cold]
    fn report_findings(&mut self, lines: &mut Lines<'_>) {
        let (has_several, room) = (self.candidates.len() > 1, self.report.room());
        let (name, findings) = (&self.schemas[self.chosen].name, &mut self.candidates[self.chosen].findings);
        self.report.invalid += 1;
        for (&rule, count) in Rule::VARIANTS.iter().zip(findings.counts).filter(|&(_, count)| count > 0) {
            *self.report.counts.entry(rule).or_default() += count;
        }
        findings.listed.sort_by_key(|finding| finding.offset);
        self.report.violations.extend(findings.listed.drain(..).take(room).map(|finding| Violation {
            rule: finding.rule,
            file: self.file.clone(),
            line: lines.of(finding.offset),
            path: finding.path,
            message: finding.message,
            model: has_several.then(|| name.clone()),
            item: Some(finding.item),
        }));
    }
}

impl<S: RowSink> Consumer for Validator<S> {
    fn expectation(&self) -> Expectation {
        Expectation::Brackets(self.candidates.iter().map(|candidate| candidate.plan.root.brackets()).max().unwrap_or(0))
    }

    fn read(&mut self, text: &str) -> Result<usize, JiterError> {
        self.wants_rows = self.sink.wants_rows();
        // Which of a message's violations come first must not depend on how many were listed before it.
        let wanted = Wanted { rows: self.wants_rows, listed: if self.has_room() { LISTED_VIOLATIONS } else { 0 } };
        let (mut length, mut fewest) = (0, u64::MAX);
        for (index, Candidate { plan, findings }) in self.candidates.iter_mut().enumerate() {
            length = findings.walk(plan, text, wanted)?;
            // A message of another shape altogether has one violation, and yet is the furthest.
            let distance = if findings.is_other_shape { u64::MAX - 1 } else { findings.total };
            if distance < fewest {
                (self.chosen, fewest) = (index, distance);
            }
            if distance == 0 {
                break;
            }
        }
        Ok(length)
    }

    fn accept(&mut self, _: &str, lines: &mut Lines<'_>) {
        self.report.records += 1;
        let Candidate { plan, findings } = &mut self.candidates[self.chosen];
        if findings.total > 0 {
            return self.report_findings(lines);
        }
        self.report.valid += 1;
        self.matched[self.chosen] += 1;
        if self.wants_rows {
            findings.frames.emit(&plan.layout, &mut |row| self.sink.row(self.chosen, row));
        }
    }

    fn reject(&mut self, rule: Rule, explain: &mut dyn FnMut() -> Unreadable) {
        self.report.records += 1;
        self.report.invalid += 1;
        *self.report.counts.entry(rule).or_default() += 1;
        if self.has_room() {
            let (Unreadable { line, message }, file) = (explain(), self.file.clone());
            self.report.violations.push(Violation {
                rule,
                file,
                line,
                path: String::new(),
                message,
                model: None,
                item: None,
            });
        }
    }
}
