//! Decides how each counter is kept. Afterwards an internal one is the engine's identity column, and a sequence is the
//! engine's sequence, unless the field is listed as counted from its highest value.

use std::collections::HashMap;

use schemawright_core::sql::Dialect::{self, Mysql, Postgres, Spanner, Sqlite, Sqlserver};
use schemawright_core::table::{Counter, CounterSource, Family, Field, Index, Table};

use crate::sql::write::{Database, Fitted};

pub(super) fn fit(database: &mut Database) {
    let (spelling, dialect) = (database.spelling, database.spelling.dialect);
    let mut users: HashMap<(String, String), usize> = HashMap::new();
    for table in &database.models {
        for counter in table.fields.iter().filter_map(|field| field.counts_from(CounterSource::Sequence)) {
            *users.entry((table.schema.clone(), counter.name.clone())).or_default() += 1;
        }
    }
    for Fitted { table, losses, by_highest, .. } in &mut database.tables {
        let mut has_identity = false;
        for index in 0..table.fields.len() {
            let field = &table.fields[index];
            let Some(mut counter) = field.counter.clone() else { continue };
            let (is_sequence, engine) = (counter.from == CounterSource::Sequence, dialect.label());
            let is_shared = is_sequence && users.get(&(table.schema.clone(), counter.name.clone())) > Some(&1);
            match (counter.from, dialect) {
                (CounterSource::Table | CounterSource::Component, _)
                | (CounterSource::Sequence, Postgres | Sqlserver) => {}
                (_, Spanner) if field.field_type.family() == Family::Integer => {
                    losses.add(&field.name, "Spanner's sequences give values that are unique, but in no order.");
                    let name =
                        if is_sequence { counter.name } else { format!("{}_{}_sequence", table.name, field.name) };
                    counter = Counter { from: CounterSource::Sequence, name, ..Counter::default() };
                }
                _ if !is_shared
                    && (!has_identity || dialect == Postgres)
                    && can_be_identity(table, field, &counter, dialect) =>
                {
                    if is_sequence {
                        losses.add(&field.name, format!("{engine} has no sequences, so the table counts by itself."));
                    }
                    if dialect == Mysql && counter.increment() != 1 {
                        losses.add(&field.name, "MySQL takes the increment from auto_increment_increment.");
                    }
                    (counter.from, has_identity) = (CounterSource::Internal, true);
                }
                _ => {
                    losses.add(
                        &field.name,
                        format!("{engine} cannot count here, so the generated insert goes on from the highest value."),
                    );
                    by_highest.push(field.name.clone());
                    if spelling.has_decimals {
                        table.indexes.push(Index { fields: vec![field.name.clone()], ..Index::default() });
                    }
                }
            }
            table.fields[index].counter = Some(counter);
        }
    }
}

fn can_be_identity(table: &Table, field: &Field, counter: &Counter, dialect: Dialect) -> bool {
    let is_integer = field.field_type.family() == Family::Integer;
    let mut indexed = table.keys().chain(table.indexes.iter().map(|index| &index.fields[..]));
    match dialect {
        Postgres => is_integer,
        Sqlserver => true,
        Mysql => {
            is_integer && counter.start() > 0 && counter.increment() > 0 && indexed.any(|names| names[0] == field.name)
        }
        Sqlite => {
            is_integer && counter.start() > 0 && counter.increment() == 1 && table.primary_key == [field.name.as_str()]
        }
        _ => false,
    }
}
