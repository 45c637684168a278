//! The rules that one row can be judged by on its own.

use std::borrow::Cow;

use super::Opened;
use super::keys::comparable;
use super::matching::{bind, column_names};
use super::plan::{Plan, TimelinePlan};
use crate::formula::Formula;
use crate::report::Rule;
use crate::staging::Action;
use crate::table::{Family, FieldType, Misfit};
use crate::tabular::{Batch, Conventions, Evidence, Layout, Row};
use crate::value::Time;
use crate::wording::{excerpt, listed};

/// The checking of one file's rows.
pub(super) struct Checker<'a> {
    plan: &'a Plan,
    opened: &'a Opened,
    /// The layout that the columns were found in. That of JSON grows.
    layout: Option<Layout>,
    /// For each field.
    pub columns: Vec<Option<usize>>,
    /// Each field that has a column, with that and its type.
    bound: Vec<(usize, usize, FieldType)>,
    /// The columns that have no field, and in which no value has been seen yet.
    spare: Vec<usize>,
    left_out: Vec<String>,
    /// Where it is not given, it is taken from the first rows.
    conventions: Option<Conventions>,
    pub evidence: Evidence,
}

/// A row after its checks. One is used again and again, so that a good row allocates nothing.
#[derive(Default)]
pub(super) struct Checked<'b> {
    pub values: Vec<Option<Cow<'b, str>>>,
    /// The fields that are null only because their value could not be read.
    pub unreadable: Vec<usize>,
    pub faults: Vec<Fault>,
    /// The filter that leaves the row out.
    pub filter: Option<usize>,
    /// Whether the row could be split into its cells.
    pub is_whole: bool,
    /// In ticks, with an open end as the greatest.
    pub period: Option<[i64; 2]>,
}

pub(super) struct Fault {
    pub test: usize,
    pub message: String,
    /// Where it is not the test's.
    pub path: Option<String>,
}

impl<'a> Checker<'a> {
    pub fn new(plan: &'a Plan, opened: &'a Opened, conventions: Option<Conventions>) -> Self {
        let (columns, bound, spare, left_out) = Default::default();
        Self {
            plan,
            opened,
            layout: None,
            columns,
            bound,
            spare,
            left_out,
            conventions,
            evidence: opened.layout.evidence(),
        }
    }

    pub fn conventions(&self) -> Conventions {
        self.conventions.unwrap_or_else(|| Conventions::pinned(&self.opened.format))
    }

    /// To be called before a batch's rows are checked. Fails with a sentence.
    pub fn prepare(&mut self, batch: &Batch<'_>) -> Result<(), String> {
        if self.layout.as_ref().is_none_or(|layout| layout.headings.len() != batch.layout.headings.len()) {
            self.columns = bind(&self.plan.fields, self.layout.insert(batch.layout.clone()))?;
            let bound = |(field, column): (usize, &Option<usize>)| {
                Some((field, (*column)?, self.plan.fields[field].field_type))
            };
            self.bound = self.columns.iter().enumerate().filter_map(bound).collect();
            self.spare = (0..batch.layout.headings.len()).filter(|&it| !self.columns.contains(&Some(it))).collect();
        }
        let is_used = |column: &mut usize| {
            !batch.layout.headings[*column].is_empty()
                || batch
                    .rows
                    .iter()
                    .any(|row| row.flaw.is_none() && batch.cells(row).get(*column).is_some_and(|cell| !cell.is_blank()))
        };
        let used: Vec<usize> = self.spare.extract_if(.., is_used).collect();
        if !used.is_empty() {
            let names = column_names(batch.layout);
            let new: Vec<_> =
                used.into_iter().map(|column| names[column].clone()).filter(|it| !self.left_out.contains(it)).collect();
            self.left_out.extend(new);
        }
        if self.conventions.is_none() && !batch.rows.is_empty() {
            let mut evidence = self.evidence.clone();
            batch.observe(&self.bound.iter().map(|&(_, column, of)| (column, of)).collect::<Vec<_>>(), &mut evidence);
            self.conventions = Some(evidence.likely(&self.opened.format));
        }
        Ok(())
    }

    /// What the file lacks, and what it has too much.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let fields = self.plan.fields.iter().zip(&self.columns);
        let absent: Vec<_> = fields
            .filter(|(field, column)| !field.is_virtual() && column.is_none())
            .map(|(field, _)| &field.name)
            .collect();
        let absent = (!absent.is_empty()).then(|| format!("There is no column for {}.", listed(&absent, "or")));
        let left_out = (!self.left_out.is_empty())
            .then(|| format!("Left out, as no field of {}: {}.", self.plan.name, listed(&self.left_out, "and")));
        absent.into_iter().chain(left_out)
    }

    #[inline(always)]
    pub fn check<'b>(&mut self, batch: &'b Batch<'_>, row: &Row, checked: &mut Checked<'b>) {
        let (plan, cells, conventions) = (self.plan, batch.cells(row), self.conventions());
        checked.start(plan.fields.len(), row.flaw.is_none());
        if let Some(flaw) = &row.flaw {
            let fault =
                Fault { test: Plan::row_test(flaw.rule), message: flaw.message.clone(), path: Some(flaw.path.clone()) };
            return checked.faults.push(fault);
        }
        for &(field, column, of) in &self.bound {
            let Some(cell) = cells.get(column) else { continue };
            match batch.layout.value(cell, of, conventions, &mut self.evidence) {
                Ok(value) => checked.values[field] = value,
                Err(misfit) => {
                    let unbounded = batch.layout.value(cell, unbounded(of), conventions, &mut Evidence::default());
                    checked.refuse(plan, field, misfit, unbounded.ok().flatten());
                }
            }
        }
        checked.enumerate(plan, |field| !plan.fields[field].is_virtual());
        for (field, formula) in &plan.computed {
            checked.compute(plan, *field, formula);
        }
        checked.filter = plan.filters.iter().position(|(filter, _)| checked.is_left_out_by(filter));
        if checked.filter.is_none() {
            checked.judge(plan);
        }
    }
}

impl<'b> Checked<'b> {
    #[inline(always)]
    fn start(&mut self, width: usize, is_whole: bool) {
        self.values.clear();
        self.values.resize_with(width, || None);
        self.unreadable.clear();
        self.faults.clear();
        (self.filter, self.period, self.is_whole) = (None, None, is_whole);
    }

    #[inline(always)]
    fn enumerate(&mut self, plan: &Plan, is_due: impl Fn(usize) -> bool) {
        for (position, allowed) in plan.allowed.iter().filter(|(field, _)| is_due(*field)) {
            let field = &plan.fields[*position];
            let value = self.values[*position]
                .as_deref()
                .filter(|it| !it.is_empty() && !allowed.contains(&*comparable(field.field_type, it)));
            if let Some(misfit) = value.map(|value| field.not_allowed(value)) {
                self.fail(plan, Plan::field_test(*position, misfit.rule), misfit.message);
            }
        }
    }

    fn compute(&mut self, plan: &Plan, field: usize, formula: &Formula) {
        let of = plan.fields[field].field_type;
        match formula.value(&self.values, of) {
            Ok(None) if self.is_blind(formula) => self.unreadable.push(field),
            Ok(value) => self.values[field] = value.map(Cow::from),
            Err(misfit) => self.refuse(
                plan,
                field,
                misfit,
                formula.value(&self.values, unbounded(of)).ok().flatten().map(Cow::from),
            ),
        }
        self.enumerate(plan, |due| due == field);
    }

    fn is_blind(&self, formula: &Formula) -> bool {
        formula.inputs.iter().any(|input| self.unreadable.contains(input))
    }

    /// As in a WHERE, except that a value which cannot be read does not slip out unreported.
    fn is_left_out_by(&self, filter: &Formula) -> bool {
        filter.holds(&self.values).is_ok_and(|truth| truth.map_or_else(|| !self.is_blind(filter), |truth| !truth))
    }

    #[inline(always)]
    fn judge(&mut self, plan: &Plan) {
        for &field in &plan.mandatory {
            if self.values[field].as_deref().is_none_or(|text| text.trim_ascii_start().is_empty())
                && !self.unreadable.contains(&field)
            {
                self.fail(plan, Plan::field_test(field, Rule::Mandatory), "expected a value, found none".to_owned());
            }
        }
        for (formula, text, test) in &plan.checks {
            match formula.holds(&self.values) {
                Ok(Some(true) | None) => {}
                Ok(Some(false)) => {
                    self.fail(plan, *test, format!("expected {}{}", excerpt(text), self.found(plan, formula)))
                }
                Err(misfit) => self.fail(plan, *test, format!("in {}: {}", excerpt(text), misfit.message)),
            }
        }
        if let Some(timeline) = &plan.timeline {
            self.period = self.period_in(timeline);
            if self.period.is_some_and(|[start, end]| end <= start) {
                let [start, end] =
                    [timeline.from, timeline.to].map(|field| self.values[field].as_deref().unwrap_or_default());
                self.fail(plan, timeline.order, format!("expected an end after the start, {start}, found {end}"));
            }
        }
    }

    #[inline(always)]
    fn period_in(&self, timeline: &TimelinePlan) -> Option<[i64; 2]> {
        let ticks = |field: usize| Time::parse_iso(self.values[field].as_ref()?.as_bytes()).map(Time::ticks);
        Some([
            ticks(timeline.from)?,
            ticks(timeline.to).or((!self.unreadable.contains(&timeline.to)).then_some(i64::MAX))?,
        ])
    }

    fn found(&self, plan: &Plan, formula: &Formula) -> String {
        let input = |&field: &usize| {
            format!("{} = {}", plan.fields[field].name, excerpt(self.values[field].as_deref().unwrap_or("NULL")))
        };
        let inputs: Vec<String> = formula.inputs.iter().take(4).map(input).collect();
        if inputs.is_empty() { String::new() } else { format!(", found {}", listed(&inputs, "and")) }
    }

    /// A value that is only too long is still there for the other rules.
    #[cold]
    fn refuse(&mut self, plan: &Plan, field: usize, misfit: Misfit, unbounded: Option<Cow<'b, str>>) {
        self.values[field] = unbounded.filter(|_| misfit.rule == Rule::Length);
        self.unreadable.extend(self.values[field].is_none().then_some(field));
        self.fail(plan, Plan::field_test(field, misfit.rule), misfit.message);
    }

    #[cold]
    pub fn fail(&mut self, plan: &Plan, test: usize, message: String) {
        self.faults.push(Fault { test, message, path: None });
        if plan.tests[test].action == Action::EmptyColumn {
            plan.tests[test].fields.iter().for_each(|&field| self.values[field] = None);
            self.unreadable.retain(|field| !plan.tests[test].fields.contains(field));
        }
    }
}

fn unbounded(field_type: FieldType) -> FieldType {
    if field_type.family() == Family::Text { FieldType::Text } else { field_type.with_length(None) }
}
