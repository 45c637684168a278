//! Reads an entity's rows again, now with all that is known of each.

use std::borrow::Cow;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::ledger::Standing;
use super::plan::Plan;
use super::row::Checked;
use super::{Delivery, Files, Flow};
use crate::report::Rule;
use crate::sheet::Column;
use crate::table::FieldType;
use crate::tabular::{Batch, Cell, Conventions, Layout};
use crate::value::Time;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Passed,
    Rejected,
    Filtered,
}

pub struct Reviewed<'a> {
    pub source: &'a str,
    pub line: u64,
    pub fate: Fate,
    pub(super) plan: &'a Plan,
    pub(super) checked: &'a Checked<'a>,
    pub(super) layout: &'a Layout,
    pub(super) conventions: Conventions,
    pub(super) cells: &'a [Cell<'a>],
    columns: &'a [Option<usize>],
}

impl Delivery {
    pub fn columns(&self, entity: usize) -> Vec<Column> {
        self.model.entities[entity].fields.iter().map(|field| Column::new(&field.name, field.field_type)).collect()
    }

    /// Gives `take` the rows of an entity, in the order of the files, until it has had enough. Fails with a sentence.
    pub async fn review(
        &self,
        entity: usize,
        files: &impl Files,
        take: &mut dyn FnMut(&Reviewed<'_>) -> Flow,
    ) -> Result<(), String> {
        let (plan, ledger) = self.plans.get(entity).zip(self.ledgers.get(entity)).ok_or("There is no such entity.")?;
        let (mut position, mut findings, mut flow) = (0, ledger.findings.iter().peekable(), ControlFlow::Continue(()));
        for matched in self.matched.iter().filter(|matched| matched.entity == entity) {
            let mut checker = Checker::new(plan, &matched.opened, matched.conventions);
            checker.wants_all = true;
            let mut take = |batch: &Batch<'_>| {
                flow = checker.check(batch, |checker, row, checked| {
                    let mut fate = Fate::Filtered;
                    if checked.filter.is_none() {
                        while let Some(&finding) = findings.next_if(|finding| finding.row as usize == position) {
                            checked.fail(plan, finding.test as usize, self.explain(entity, finding));
                        }
                        let standing =
                            ledger.standings.get(position).ok_or("It has changed since it was validated.")?;
                        (fate, position) =
                            (if *standing == Standing::Skipped { Fate::Rejected } else { Fate::Passed }, position + 1);
                    }
                    take(&Reviewed {
                        source: &matched.opened.name,
                        line: row.line,
                        fate,
                        plan,
                        checked,
                        layout: batch.layout,
                        conventions: checker.conventions(),
                        cells: batch.cells(row),
                        columns: &checker.columns,
                    })
                })?;
                Ok(flow)
            };
            matched.opened.read(files, &mut take).await?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Reviewed<'_> {
    pub fn has_violations(&self) -> bool {
        self.fate != Fate::Filtered && !self.checked.faults.is_empty()
    }

    /// Each with the fields that it is about.
    pub fn violations(&self) -> impl Iterator<Item = (Rule, &[usize], &str)> {
        let faults = self.checked.faults.iter().filter(|_| self.has_violations());
        faults.map(|fault| {
            (self.plan.tests[fault.test].rule, &self.plan.tests[fault.test].fields[..], fault.message.as_str())
        })
    }

    /// Why it is marked, skipped or filtered out.
    pub fn reasons(&self) -> String {
        if let Some(filter) = self.checked.filter {
            return format!("filtered out by {}", self.plan.filters[filter].1);
        }
        let reasons = self.checked.faults.iter().map(|fault| {
            let test = &self.plan.tests[fault.test];
            let path = fault.path.as_ref().unwrap_or(&test.path);
            format!("{path}{}{} [{}]", if path.is_empty() { "" } else { ": " }, fault.message, test.rule.name())
        });
        // The cells past the last column have no place among the fields.
        let surplus = self.cells.iter().skip(self.layout.headings.len()).filter(|_| !self.checked.is_whole);
        reasons.chain(surplus.map(|cell| format!("surplus: {}", cell.text))).collect::<Vec<_>>().join("; ")
    }

    /// A delivered field as it came, or a computed one as it was worked out.
    pub fn as_delivered(&self, field: usize) -> Option<Cow<'_, str>> {
        if self.plan.fields[field].is_virtual() {
            return self.value(field).map(|(value, _)| value);
        }
        self.layout.text(self.cells.get(self.columns[field]?)?, FieldType::Text).map(Cow::from)
    }

    /// What is stored for a field, with times in RFC 3339, and whether that is of the field's type. It is not where a
    /// value is let through that could not be read.
    pub fn value(&self, field: usize) -> Option<(Cow<'_, str>, bool)> {
        let (of, is_computed) = (self.plan.fields[field].field_type, self.plan.fields[field].is_virtual());
        let Some(plain) = self.checked.values[field].as_deref() else {
            return (self.checked.unreadable.contains(&field) && !is_computed)
                .then(|| Some((self.as_delivered(field)?, false)))?;
        };
        let respelt = match of {
            _ if of.is_date_and_time() => Time::parse_iso(plain.as_bytes()).map(|time| time.to_string()),
            FieldType::Decimal(Some((_, decimals)))
                if plain.split_once('.').map_or(0, |(_, it)| it.len()) == decimals as usize =>
            {
                None
            }
            _ if of.has_fractions() => of.read(plain).ok(),
            _ => None,
        };
        Some((respelt.map_or(plain.into(), Cow::from), true))
    }
}
