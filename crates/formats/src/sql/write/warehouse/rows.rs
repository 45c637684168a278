//! The rules that one row can be judged by on its own, as a query on its staging table. It follows `delivery::row` step by step.

use std::collections::BTreeMap;
use std::fmt::Display;

use schemawright_core::formula::{Formula, Kind};
use schemawright_core::literal::Literal;
use schemawright_core::report::Rule;
use schemawright_core::staging::delivery::plan::Plan;
use schemawright_core::staging::warehouse::{ID, ROW, VALID_FROM, VALID_TO};
use schemawright_core::staging::{Action, Business};
use schemawright_core::table::Family;
use schemawright_core::tabular::Format;

use super::Engine;
use super::formulas::Formulas;
use super::steps::Steps;
use super::values::Outcome;

/// The end of an open period, while it is compared.
pub(super) const NEVER: &str = "9999-12-31 23:59:59.999999";
/// Whether a filter leaves the row out; whether one could not tell; and whether it has the key and the period that the facts need.
pub(super) const IS_FILTERED: &str = "_is_filtered";
pub(super) const CANNOT_PASS: &str = "_cannot_pass";
pub(super) const IS_PLACED: &str = "_is_placed";

pub(super) struct Judged {
    pub query: String,
    /// Its widest step, in columns.
    pub width: usize,
    /// The tests for which it has a column.
    pub tests: Vec<usize>,
}

/// The columns of the query: a field's value, the same as it came, and whether a test fails.
pub(super) fn value(field: usize) -> String {
    format!("value_{}", field + 1)
}

/// PostgreSQL has the texts in one array, since a row of short values must fit a page and an array need not.
pub(super) fn shown(engine: Engine, field: usize) -> String {
    if engine == Engine::Postgres { format!("texts[{}]", field + 1) } else { format!("text_{}", field + 1) }
}

pub(super) fn fails(test: usize) -> String {
    format!("fails_{test}")
}

/// Fails with a sentence.
pub(super) fn judge(
    engine: Engine,
    plan: &Plan,
    business: &Business,
    format: &Format,
    table: &str,
) -> Result<Judged, String> {
    let none = || vec!["NULL".to_owned(); plan.fields.len()];
    let mut row = Row {
        steps: Steps::new(engine),
        plan,
        values: none(),
        shown: none(),
        unreadable: vec![None; plan.fields.len()],
        fails: BTreeMap::new(),
    };
    let number = row.steps.source("number", engine.row_number().to_owned());
    for (position, field) in plan.fields.iter().enumerate().filter(|(_, field)| !field.is_virtual()) {
        row.steps.turn_to(&field.name);
        row.shown[position] = row.steps.source("cell", engine.column(&field.name));
        let read =
            row.steps.delivered(&row.shown[position], field.field_type, format, plan.placeholders(field.field_type));
        row.take(position, read, None);
    }
    for (position, formula) in &plan.computed {
        row.compute(*position, formula)?;
    }
    let [is_filtered, cannot_pass] = row.sift()?;
    row.demand();
    for (formula, _, test) in &plan.checks {
        row.steps.turn_to(&plan.tests[*test].name);
        let Outcome { value, fault } = row.formulas().node(&formula.root)?;
        row.fail(*test, any([Some(format!("{value} IS FALSE")), fault.map(|it| format!("{it} IS NOT NULL"))]));
    }
    row.steps.turn_to("row");
    let mut outputs = vec![
        format!("{number} AS {ROW}"),
        format!("{is_filtered} AS {IS_FILTERED}"),
        format!("{cannot_pass} AS {CANNOT_PASS}"),
    ];
    outputs.extend(row.place(business));
    outputs.extend(row.values.iter().enumerate().map(|(field, name)| format!("{name} AS {}", value(field))));
    if engine == Engine::Postgres {
        outputs.push(format!("ARRAY[{}] AS texts", row.shown.join(", ")));
    } else {
        outputs.extend(row.shown.iter().enumerate().map(|(field, name)| format!("{name} AS {}", shown(engine, field))));
    }
    outputs.extend(row.fails.iter().map(|(&test, name)| format!("{name} AS {}", fails(test))));
    let (query, width) = row.steps.query(table, &outputs);
    Ok(Judged { query, width, tests: row.fails.into_keys().collect() })
}

/// Each of these is the name of a value among the steps.
struct Row<'a> {
    steps: Steps,
    plan: &'a Plan,
    values: Vec<String>,
    shown: Vec<String>,
    /// Whether the value is NULL only because it could not be read. None where that cannot be.
    unreadable: Vec<Option<String>>,
    /// By their tests.
    fails: BTreeMap<usize, String>,
}

impl Row<'_> {
    fn formulas(&mut self) -> Formulas<'_> {
        Formulas { steps: &mut self.steps, fields: &self.plan.fields, values: &self.values }
    }

    /// `is_blind` says that an input of its formula could not be read.
    fn take(&mut self, position: usize, Outcome { value, fault }: Outcome, is_blind: Option<String>) {
        let (engine, field) = (self.steps.engine, &self.plan.fields[position]);
        let (value, fault) = (self.steps.name("value", value), fault.map(|it| self.steps.name("fault", it)));
        let cause = [fault.as_ref().map(|it| format!("{it} IS NOT NULL")), is_blind];
        if cause.iter().any(Option::is_some) && (field.is_virtual() || field.field_type.family() != Family::Text) {
            self.unreadable[position] =
                Some(self.steps.name("unreadable", format!("{value} IS NULL AND {}", any(cause))));
        }
        self.values[position] = value;
        for rule in [Rule::Type, Rule::Length] {
            let is_possible = field.is_virtual()
                || if rule == Rule::Type {
                    field.field_type.family() != Family::Text
                } else {
                    matches!(field.field_type.family(), Family::Text | Family::Decimal | Family::Binary)
                };
            if let Some(fault) = fault.as_ref().filter(|_| is_possible) {
                self.fail(Plan::field_test(position, rule), format!("{fault} = '{}'", rule.name()));
            }
        }
        if !field.allowed_values.is_empty() {
            let constant = |written: &Literal| {
                let text = field.field_type.read(written.as_str()).ok()?;
                Some(match Kind::of(field.field_type) {
                    Kind::Text => engine.text(&text),
                    _ => format!(
                        "CAST('{}' AS {})",
                        text.replace('T', " ").trim_end_matches('Z'),
                        engine.stored_type(field.field_type)
                    ),
                })
            };
            let empty = (field.field_type.family() == Family::Text).then(|| "''".to_owned());
            let allowed: Vec<String> = field.allowed_values.iter().filter_map(constant).chain(empty).collect();
            self.fail(
                Plan::field_test(position, Rule::AllowedValues),
                format!("{} NOT IN ({})", self.values[position], allowed.join(", ")),
            );
        }
    }

    fn compute(&mut self, position: usize, formula: &Formula) -> Result<(), String> {
        let field = &self.plan.fields[position];
        self.steps.turn_to(&field.name);
        let Outcome { mut value, fault } = self.formulas().node(&formula.root)?;
        let fault = fault.map(|it| self.steps.name("failure", it));
        if let Some(fault) = &fault {
            value = format!("CASE WHEN {fault} IS NULL THEN {value} END");
        }
        let stored = self.formulas().stored(&value, formula.root.kind, field.field_type).after(fault);
        self.shown[position] = self.steps.spelt(&value, formula.root.kind);
        let is_blind = self.blindness(formula);
        self.take(position, stored, is_blind);
        Ok(())
    }

    fn blindness(&self, formula: &Formula) -> Option<String> {
        let unreadable: Vec<_> = formula.inputs.iter().map(|&input| self.unreadable[input].clone()).collect();
        unreadable.iter().any(Option::is_some).then(|| any(unreadable))
    }

    /// Whether a filter leaves the row out, and whether one has neither kept it nor could be trusted to leave it out.
    fn sift(&mut self) -> Result<[String; 2], String> {
        let (mut leaves, mut doubts) = (Vec::new(), Vec::new());
        for (filter, _, test) in &self.plan.filters {
            self.steps.turn_to("filter");
            let Outcome { value, fault } = self.formulas().node(&filter.root)?;
            let failed = fault.map(|fault| self.steps.name("fails", format!("{fault} IS NOT NULL")));
            self.fails.extend(failed.clone().map(|it| (*test, it)));
            let misread =
                filter.inputs.iter().map(|&input| self.fails.get(&Plan::field_test(input, Rule::Type)).cloned());
            let is_unsure = any(misread.chain([self.blindness(filter), failed.clone()]));
            let stops = self.steps.name("stops", any([Some(format!("{value} IS NOT TRUE")), failed]));
            leaves.push(Some(format!("({stops} AND NOT {is_unsure})")));
            doubts.push(Some(stops));
        }
        Ok([any(leaves), any(doubts)])
    }

    fn demand(&mut self) {
        for &position in &self.plan.mandatory {
            let (field, value) = (&self.plan.fields[position], self.values[position].clone());
            self.steps.turn_to(&field.name);
            let is_blank =
                (field.field_type.family() == Family::Text).then(|| format!("{} = ''", self.steps.trimmed(&value)));
            let is_absent = any([Some(format!("{value} IS NULL")), is_blank]);
            self.fail(
                Plan::field_test(position, Rule::Mandatory),
                format!("{is_absent} AND NOT {}", any([self.unreadable[position].clone()])),
            );
        }
    }

    /// The columns that say what the row is about, and when.
    fn place(&mut self, business: &Business) -> Vec<String> {
        let engine = self.steps.engine;
        let mut parts = vec!["''".to_owned()];
        let mut lacks = Vec::new();
        // In the order of the fields, which the key's own may change without changing it.
        for field in business.key_fields().map(|field| field.source) {
            let of = self.plan.fields[field].field_type;
            // The same key must have the same text after its type has been widened.
            let kind = match of.family() {
                Family::Float => Kind::Text,
                Family::Decimal => Kind::Integer,
                _ => Kind::of(of),
            };
            let spelt = self.steps.spelt(&self.values[field], kind);
            let text = self.steps.name("key", spelt);
            parts.push(format!("COALESCE({} || ':' || {text}, '-')", engine.as_text(format!("length({text})"))));
            let is_too_long = self.fails.get(&Plan::field_test(field, Rule::Length)).filter(|_| of.is_numeric());
            lacks.extend(
                [self.unreadable[field].clone(), is_too_long.cloned()].into_iter().filter(|_| business.has_key),
            );
            lacks.push(
                self.plan
                    .mandatory
                    .contains(&field)
                    .then(|| format!("{text} IS NULL"))
                    .filter(|_| business.has_key && business.period.is_none()),
            );
        }
        let mut columns = vec![format!("{} AS {ID}", engine.digest(&parts.join(" || ")))];
        if let Some(timeline) = &self.plan.timeline {
            let [from, to] = [timeline.from, timeline.to]
                .map(|end| format!("CAST({} AS {})", self.values[end], engine.timestamp_type()));
            let [from, to] = [("from", from), ("to", format!("COALESCE({to}, {})", engine.timestamp(NEVER)))]
                .map(|(what, sql)| self.steps.name(what, sql));
            self.fail(timeline.order, format!("{to} <= {from}"));
            lacks.extend([Some(format!("({from} < {to}) IS NOT TRUE")), self.unreadable[timeline.to].clone()]);
            columns.extend([format!("{from} AS {VALID_FROM}"), format!("{to} AS {VALID_TO}")]);
        }
        columns.push(format!("NOT {} AS {IS_PLACED}", any(lacks)));
        columns
    }

    fn fail(&mut self, test: usize, condition: impl Display) {
        let (own, failed) = (&self.plan.tests[test], self.steps.name("fails", format!("({condition}) IS TRUE")));
        for &field in own.fields.iter().filter(|_| own.action == Action::EmptyColumn) {
            self.values[field] =
                self.steps.name("kept", format!("CASE WHEN NOT {failed} THEN {} END", self.values[field]));
            self.unreadable[field] =
                self.unreadable[field].take().map(|it| self.steps.name("unreadable", format!("{it} AND NOT {failed}")));
        }
        self.fails.insert(test, failed);
    }
}

/// In parentheses, and FALSE of none.
fn any(conditions: impl IntoIterator<Item = Option<String>>) -> String {
    let conditions: Vec<String> = conditions.into_iter().flatten().collect();
    if conditions.is_empty() { "FALSE".to_owned() } else { format!("({})", conditions.join(" OR ")) }
}
