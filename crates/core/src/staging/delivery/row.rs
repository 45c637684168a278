//! The rules that one row can be judged by on its own.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::keys::comparable;
use super::plan::{Plan, TimelinePlan};
use crate::formula::Formula;
use crate::report::Rule;
use crate::staging::Action;
use crate::table::{FIELD_LIMIT, Family, FieldType, Misfit};
use crate::tabular::{Flaw, ROW_LIMIT};
use crate::value::Time;
use crate::wording::{excerpt, listed};

/// A row after its checks. One is used again and again, so that a good row allocates nothing.
#[derive(Default)]
pub(super) struct Checked<'b> {
    pub values: Vec<Option<Cow<'b, str>>>,
    /// The fields that are null only because their value could not be read.
    pub unreadable: Vec<usize>,
    pub faults: Vec<Fault>,
    /// The filter that leaves the row out.
    pub filter: Option<usize>,
    /// Whether a filter has neither kept the row nor could be trusted to leave it out.
    pub cannot_pass: bool,
    /// Whether the row could be split into its cells.
    pub is_whole: bool,
    /// In ticks, with an open end as the greatest.
    pub period: Option<[i64; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Fault {
    pub test: usize,
    pub message: String,
    /// Where it is not the test's.
    pub path: Option<String>,
}

impl<'b> Checked<'b> {
    pub fn new(plan: &Plan) -> Self {
        Self { values: vec![None; plan.fields.len()], ..Self::default() }
    }

    /// The delivered values are the caller's to replace.
    #[inline(always)]
    pub fn start(&mut self, plan: &Plan, flaw: Option<&Flaw>) {
        plan.computed.iter().for_each(|&(field, _)| self.values[field] = None);
        self.unreadable.clear();
        self.faults.clear();
        (self.filter, self.period, self.cannot_pass, self.is_whole) = (None, None, false, flaw.is_none());
        if let Some(Flaw { rule, path, message }) = flaw {
            self.faults.push(Fault { test: Plan::row_test(*rule), message: message.clone(), path: Some(path.clone()) });
        }
    }

    /// Once the delivered values are in.
    #[inline(always)]
    pub fn finish(&mut self, plan: &Plan) {
        self.enumerate(plan, |field| !plan.fields[field].is_virtual());
        for (field, formula) in &plan.computed {
            self.compute(plan, *field, formula);
        }
        if !plan.filters.is_empty() {
            self.sift(plan);
        }
        if self.filter.is_none() {
            self.judge(plan);
        }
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
            Ok(Some(value))
                if value.len() > ROW_LIMIT / FIELD_LIMIT && self.computed_bytes(plan) + value.len() > ROW_LIMIT =>
            {
                let message = format!("the row's computed values are over the limit of {} MiB", ROW_LIMIT >> 20);
                self.refuse(plan, field, Misfit { rule: Rule::Type, message }, None);
            }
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

    fn computed_bytes(&self, plan: &Plan) -> usize {
        plan.computed.iter().filter_map(|&(field, _)| self.values[field].as_deref()).map(str::len).sum()
    }

    fn is_blind(&self, formula: &Formula) -> bool {
        formula.inputs.iter().any(|input| self.unreadable.contains(input))
    }

    /// As in a WHERE, except that a row does not slip out unreported for a value that could not be read.
    fn sift(&mut self, plan: &Plan) {
        for (index, (filter, text, test)) in plan.filters.iter().enumerate() {
            let is_misread =
                |&field: &usize| self.faults.iter().any(|fault| fault.test == Plan::field_test(field, Rule::Type));
            match filter.holds(&self.values) {
                Ok(Some(true)) => {}
                Ok(_) if self.is_blind(filter) || filter.inputs.iter().any(is_misread) => self.cannot_pass = true,
                Ok(_) => return self.filter = Some(index),
                Err(misfit) => {
                    self.cannot_pass = true;
                    self.faults.push(Fault {
                        test: *test,
                        message: format!("in {}: {}", excerpt(text), misfit.message),
                        path: None,
                    });
                }
            }
        }
    }

    #[inline(always)]
    fn judge(&mut self, plan: &Plan) {
        for &field in &plan.mandatory {
            if self.values[field]
                .as_deref()
                .is_none_or(|text| !matches!(text.as_bytes(), [b'!'..=b'~', ..]) && text.trim().is_empty())
                && !self.unreadable.contains(&field)
            {
                self.fail(plan, Plan::field_test(field, Rule::Mandatory), "expected a value, found none".to_owned());
            }
        }
        for (formula, text, test) in &plan.checks {
            match formula.holds(&self.values) {
                Ok(Some(true) | None) => {}
                Ok(Some(false)) => {
                    self.fail(plan, *test, format!("expected {}{}", excerpt(text), self.found(plan, formula)));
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
        let end = match self.ticks(timeline.to) {
            None if !self.unreadable.contains(&timeline.to) => i64::MAX,
            end => end?,
        };
        Some([self.ticks(timeline.from)?, end])
    }

    #[inline(always)]
    fn ticks(&self, field: usize) -> Option<i64> {
        Time::parse_iso(self.values[field].as_ref()?.as_bytes()).map(Time::ticks)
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
    pub fn refuse(&mut self, plan: &Plan, field: usize, misfit: Misfit, unbounded: Option<Cow<'b, str>>) {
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

pub(super) fn unbounded(field_type: FieldType) -> FieldType {
    if field_type.family() == Family::Text { FieldType::Text } else { field_type.with_length(None) }
}
