//! Adds and changes columns in PostgreSQL and MySQL.

use schemawright_core::sql::Dialect::Mysql;
use schemawright_core::table::{CounterSource, Family, Field};

use super::Pair;
use crate::sql::write::create::{Creator, steps};
use crate::sql::write::expression::Writer;

/// The whole of a column, in the place of one that `exists` or else as a new one.
pub(super) fn define(table: Creator<'_>, field: &Field, exists: bool) -> String {
    let verb = if exists { "MODIFY" } else { "ADD" };
    format!(
        "ALTER TABLE {} {verb} COLUMN {} {}",
        table.name(),
        table.spelling.identifier(&field.name),
        table.column(field)
    )
}

/// A column that was virtual starts with the values that it had. MySQL would make up a value for a mandatory one, so that is
/// added as optional, and then fails to become mandatory as it does elsewhere.
pub(super) fn add(pair @ Pair { old, new, .. }: Pair<'_>, field: &Field) -> Vec<String> {
    let formula = old.fitted.table.field(&field.name).filter(|it| it.is_virtual() && !field.is_virtual());
    let values = formula.and_then(|it| Writer::new(old.spelling, &old.fitted.table).value_of(it, &it.formula).ok());
    let is_unfilled =
        field.mandatory && !field.is_virtual() && !new.fitted.is_identity(field) && new.default_clause(field).is_none();
    if values.is_none() && !(is_unfilled && new.spelling.dialect == Mysql) {
        return vec![define(new, field, false)];
    }
    let optional = Field { mandatory: false, counter: None, ..field.clone() };
    let fill =
        values.map(|values| format!("UPDATE {} SET {} = {values}", new.name(), new.spelling.identifier(&field.name)));
    [define(new, &optional, false)].into_iter().chain(fill).chain(change(pair, &optional, field)).collect()
}

pub(super) fn change(pair @ Pair { old, new, .. }: Pair<'_>, before: &Field, field: &Field) -> Vec<String> {
    let (table, column) = (new.name(), new.spelling.identifier(&field.name));
    let default = new.fitted.default_of(field, new.spelling).filter(|_| field.mandatory && !before.mandatory);
    let fill = default.map(|default| format!("UPDATE {table} SET {column} = {default} WHERE {column} IS NULL"));
    if new.spelling.dialect == Mysql {
        return fill
            .into_iter()
            .chain((old.column(before) != new.column(field)).then(|| define(new, field, true)))
            .collect();
    }
    let [start, end] = clauses(pair, before, field)
        .map(|it| it.into_iter().flatten().map(|clause| format!("ALTER TABLE {table} ALTER COLUMN {column} {clause}")));
    // A counter that is new to a column goes on from its values.
    let sequence = match new.fitted.native_counter(field, CounterSource::Sequence) {
        Some(counter) => (old.default_clause(before) != new.default_clause(field))
            .then(|| new.spelling.text(&new.spelling.qualified(&new.fitted.name.0, &counter.name))),
        None => (new.fitted.is_identity(field) && !old.fitted.is_identity(before)).then(|| {
            format!(
                "pg_get_serial_sequence({}, {})",
                new.spelling.text(&table),
                new.spelling.text(&new.spelling.allowed(&field.name))
            )
        }),
    };
    let bounds = field
        .counter
        .as_ref()
        .map(|it| if it.increment() > 0 { ("max", ">=", it.start()) } else { ("min", "<=", it.start()) });
    let resume = sequence.zip(bounds).map(|(sequence, (last, past, start))| {
        format!("SELECT setval({sequence}, CAST({last}({column}) AS bigint)) FROM {table} HAVING {last}({column}) {past} {start}")
    });
    start.chain(fill).chain(end).chain(resume).collect()
}

/// PostgreSQL's, before nulls are filled and after.
fn clauses(Pair { old, new, .. }: Pair<'_>, before: &Field, field: &Field) -> [Vec<Option<String>>; 2] {
    let (column, [was, is]) =
        (new.spelling.identifier(&field.name), [before, field].map(|it| new.spelling.column_type(it)));
    let (old_default, new_default) = (old.default_clause(before), new.default_clause(field));
    let (old_counter, new_counter) = (
        old.fitted.native_counter(before, CounterSource::Internal),
        new.fitted.native_counter(field, CounterSource::Internal),
    );
    let (is_mandatory, was_mandatory) =
        (field.mandatory || new_counter.is_some(), before.mandatory || old_counter.is_some());
    let (from, to) = (before.field_type.family(), field.field_type.family());
    // By way of text a value that does not fit fails, where a cast would cut it.
    let using = match to {
        _ if from == to || (from.is_number() && to.is_number()) => String::new(),
        Family::Text => format!(" USING CAST({column} AS text)"),
        _ if from == Family::Boolean && to.is_number() => format!(" USING CAST({column} AS integer)"),
        _ => format!(" USING CAST(CAST({column} AS text) AS {is})"),
    };
    let is_default_other = old_default != new_default || was != is;
    let start = vec![
        (old_counter.is_some() && new_counter.is_none()).then(|| "DROP IDENTITY".to_owned()),
        old_default.filter(|_| is_default_other).map(|_| "DROP DEFAULT".to_owned()),
        (was != is).then(|| format!("TYPE {is}{using}")),
        new_default.filter(|_| is_default_other).map(|default| format!("SET {default}")),
    ];
    let counter = new_counter.and_then(|counter| match old_counter {
        None => Some(format!("ADD GENERATED BY DEFAULT AS IDENTITY ({})", steps(counter))),
        Some(old) => {
            (old.increment() != counter.increment()).then(|| format!("SET INCREMENT BY {}", counter.increment()))
        }
    });
    [
        start,
        vec![
            (is_mandatory != was_mandatory).then(|| format!("{} NOT NULL", if is_mandatory { "SET" } else { "DROP" })),
            counter,
        ],
    ]
}

/// Makes MySQL's counter a plain column, under the old names.
pub(super) fn stop_counter(Pair { actual, .. }: Pair<'_>) -> Option<String> {
    let counter = actual.fitted.columns().find(|field| actual.fitted.is_identity(field))?;
    Some(define(actual, &Field { counter: None, mandatory: true, ..counter.clone() }, true))
}

/// Those of MySQL's columns are part of them. The columns that are `gone` have lost theirs.
pub(super) fn descriptions(Pair { old, new, .. }: Pair<'_>, gone: &[&str]) -> Vec<String> {
    let (spelling, table, [before, after]) = (new.spelling, new.name(), [old, new].map(|it| &it.fitted.table));
    let is_other = before.description != after.description;
    if spelling.dialect == Mysql {
        return is_other
            .then(|| format!("ALTER TABLE {table} COMMENT {}", spelling.text(&after.description)))
            .into_iter()
            .collect();
    }
    let was = |field: &Field| {
        before.field(&field.name).filter(|it| !gone.contains(&&*it.name)).map_or("", |it| &it.description)
    };
    let columns = new
        .fitted
        .columns()
        .filter(|it| was(it) != it.description)
        .map(|it| (format!("COLUMN {table}.{}", spelling.identifier(&it.name)), &it.description));
    let all = is_other.then(|| (format!("TABLE {table}"), &after.description)).into_iter().chain(columns);
    all.map(|(subject, text)| {
        format!("COMMENT ON {subject} IS {}", if text.is_empty() { "NULL".to_owned() } else { spelling.text(text) })
    })
    .collect()
}
