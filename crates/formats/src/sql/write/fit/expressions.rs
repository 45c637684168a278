//! Drops the defaults, formulas and conditions that the dialect cannot say.

use schemawright_core::sql::Dialect::{Bigquery, Mysql, Postgres, Spanner, Sqlite, Sqlserver};
use schemawright_core::sql::{Expression, Operator, mentions};
use schemawright_core::table::{Action, Table};

use crate::sql::write::Fitted;
use crate::sql::write::expression::Writer;
use crate::sql::write::spelling::Spelling;

pub(super) fn fit(fitted: &mut Fitted, spelling: Spelling) {
    fields(fitted, spelling);
    checks(fitted, spelling);
    indexes(fitted, spelling);
}

fn fields(fitted: &mut Fitted, spelling: Spelling) {
    let engine = spelling.dialect.label();
    for index in 0..fitted.table.fields.len() {
        let (table, field) = (&fitted.table, &fitted.table.fields[index]);
        let text = if field.is_virtual() { &field.formula } else { &field.default_expression };
        if text.is_empty() {
            continue;
        }
        if let Err(why) = Writer::new(spelling, table).value_of(field, text) {
            let outcome = if field.is_virtual() { "this is an ordinary column" } else { "there is no default" };
            fitted.losses.add(&field.name, format!("{text} cannot be written for {engine}, so {outcome}. {why}"));
            let field = &mut fitted.table.fields[index];
            field.mandatory &= !field.is_virtual();
            (field.formula, field.default_expression) = Default::default();
        } else if field.is_virtual() && (spelling.dialect == Bigquery || is_barred(fitted, spelling, text)) {
            fitted.losses.add(
                &field.name,
                format!("{engine} cannot have this as a column, so the generated select works it out."),
            );
            fitted.selected_only.push(field.name.clone());
        } else if field.is_virtual() && matches!(spelling.dialect, Postgres | Spanner) {
            fitted.losses.add(&field.name, format!("{engine} stores the value that it works out."));
        } else if field.is_virtual() && field.mandatory && spelling.dialect == Sqlserver {
            fitted.losses.add(&field.name, "SQL Server does not check that a computed column has a value.");
        }
    }
}

/// Whether a generated column or a check cannot have this expression.
fn is_barred(fitted: &Fitted, spelling: Spelling, text: &str) -> bool {
    let table = &fitted.table;
    let uses = |name: &String| mentions(text, table.dialect, name);
    Expression::parse(text, table.dialect).is_ok_and(|expression| expression.is_volatile())
        || fitted.selected_only.iter().any(uses)
        || (spelling.dialect == Mysql
            && table.fields.iter().any(|field| fitted.is_identity(field) && uses(&field.name)))
}

fn checks(fitted: &mut Fitted, spelling: Spelling) {
    let (dialect, engine) = (spelling.dialect, spelling.dialect.label());
    for check in std::mem::take(&mut fitted.table.checks) {
        let (table, text) = (&fitted.table, &check.expression);
        let is_moved = dialect == Mysql && set_by_relations(table).any(|name| mentions(text, table.dialect, name));
        let why = match Writer::new(spelling, table).condition(text) {
            _ if dialect == Bigquery => "It has no checks.".to_owned(),
            Err(why) => why,
            Ok(_) if is_moved => "A relation's action sets a field of it.".to_owned(),
            Ok(_) if !matches!(dialect, Postgres | Sqlserver) && is_barred(fitted, spelling, text) => {
                "It depends on the time, on chance or on a counter.".to_owned()
            }
            Ok(_) => {
                fitted.table.checks.push(check);
                continue;
            }
        };
        fitted.losses.add(text, format!("{engine} cannot have this check. {why}"));
    }
    let moved: Vec<String> = set_by_relations(&fitted.table).filter(|_| dialect == Mysql).cloned().collect();
    for field in fitted.table.fields.iter_mut().filter(|field| !field.allowed_values.is_empty()) {
        let is_counted = dialect == Mysql && field.counter.is_some();
        if dialect == Bigquery
            || is_counted
            || moved.contains(&field.name)
            || fitted.selected_only.contains(&field.name)
        {
            field.allowed_values.clear();
            fitted.losses.add(&field.name, format!("{engine} cannot enforce the allowed values."));
        }
    }
}

fn set_by_relations(table: &Table) -> impl Iterator<Item = &String> {
    table.relations.iter().filter(|it| it.on_update.writes() || it.on_delete == Action::SetNull).flat_map(|it| &it.from)
}

fn indexes(fitted: &mut Fitted, spelling: Spelling) {
    let (dialect, engine) = (spelling.dialect, spelling.dialect.label());
    for position in 0..fitted.table.indexes.len() {
        let (table, text) = (&fitted.table, &fitted.table.indexes[position].condition);
        let has_filters = match dialect {
            Postgres | Sqlite => true,
            Sqlserver => {
                table.dialect == dialect || Expression::parse(text, table.dialect).is_ok_and(|it| is_filter(&it))
            }
            _ => false,
        };
        let is_kept = || {
            has_filters && Writer::new(spelling, table).condition(text).is_ok() && !is_barred(fitted, spelling, text)
        };
        if !text.is_empty() && !is_kept() {
            let index = &mut fitted.table.indexes[position];
            let outcome = if std::mem::take(&mut index.unique) { "every row, and is not unique" } else { "every row" };
            let loss = format!(
                "{engine} cannot index where {}, so the index has {outcome}.",
                std::mem::take(&mut index.condition)
            );
            fitted.losses.add(&index.fields.join(" + "), loss);
        }
    }
    let Fitted { table, losses, selected_only, .. } = fitted;
    let mut has_columns = |names: &[String]| {
        let absent = names.iter().find(|name| selected_only.contains(name));
        absent.inspect(|name| losses.add(name, "It is no column, so its index is left out.")).is_none()
    };
    table.indexes.retain(|index| has_columns(&index.fields));
    table.unique_keys.retain(|key| has_columns(&key.fields));
}

/// SQL Server filters an index only by comparing fields with constants.
fn is_filter(expression: &Expression) -> bool {
    match expression {
        Expression::Binary(Operator::And, sides) => sides.iter().all(is_filter),
        Expression::Binary(Operator::Or | Operator::Like, _) | Expression::Between(_) => false,
        Expression::Not(inner) => matches!(**inner, Expression::IsNull(_)) && is_filter(inner),
        _ => match expression.operands().as_slice() {
            [Expression::Field(_), others @ ..] => {
                expression.is_condition() && others.iter().all(|it| it.constant().is_some())
            }
            _ => false,
        },
    }
}
