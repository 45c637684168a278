//! Gives each table, index and constraint a name that is free in the database.

use std::collections::HashMap;

use schemawright_core::payload::Names;
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Store, Table};

use crate::sql::write::{Database, Fitted};

/// By schema, in lower case.
#[derive(Default)]
struct Taken(HashMap<String, Names>);

impl Taken {
    fn take(&mut self, schema: &str, wish: &str) -> String {
        self.0.entry(schema.to_lowercase()).or_default().take(wish)
    }
}

pub(super) fn fit(database: &mut Database) {
    let (spelling, dialect) = (database.spelling, database.spelling.dialect);
    let schema_of = |table: &Table| if dialect == Dialect::Sqlite { String::new() } else { table.schema.clone() };
    let wish = |table: &Table| (schema_of(table).to_lowercase(), table.name.to_lowercase());
    let mut namesakes: HashMap<_, usize> = HashMap::new();
    database.tables.iter().for_each(|fitted| *namesakes.entry(wish(&fitted.table)).or_default() += 1);

    let mut taken = Taken::default();
    for Fitted { table, name, losses, .. } in &mut database.tables {
        let (schema, mut words) = (schema_of(table), vec![table.name.as_str()]);
        if namesakes[&wish(table)] > 1 {
            words.extend(Some(&*table.schema).filter(|own| *own != schema));
            words.extend((table.store != Store::Relational).then(|| <&str>::from(table.store)));
        }
        words.extend((dialect == Dialect::Sqlite && table.name.to_lowercase().starts_with("sqlite_")).then_some("my"));
        words.reverse();
        *name = (schema.clone(), taken.take(&schema, &words.join("_")));
        if schema != table.schema {
            losses.add("", "SQLite has no schemas.");
        }
        if spelling.allowed(&name.1) != table.name {
            losses.add("", format!("Its name is written as {}.", spelling.allowed(&name.1)));
        }
        for field in table.fields.iter().filter(|field| spelling.allowed(&field.name) != field.name) {
            losses.add(&field.name, format!("Its name is written as {}.", spelling.allowed(&field.name)));
        }
    }
    for Fitted { table, name: (schema, own), .. } in &mut database.tables {
        // PostgreSQL finds a free name for an index itself.
        for index in table.indexes.iter_mut().filter(|index| index.name.is_empty() && dialect != Dialect::Postgres) {
            index.name = format!("{own}_by_{}", index.fields.join("_"));
        }
        let keys = table
            .unique_keys
            .iter_mut()
            .map(|key| &mut key.name)
            .chain(table.indexes.iter_mut().map(|it| &mut it.name));
        let rules = table
            .checks
            .iter_mut()
            .map(|check| &mut check.name)
            .chain(table.relations.iter_mut().map(|it| &mut it.name));
        for name in keys.chain(rules).filter(|name| !name.is_empty()) {
            let is_reserved = name.eq_ignore_ascii_case("primary") || name.to_lowercase().starts_with("sqlite_");
            *name = taken.take(schema, &if is_reserved { format!("{own}_{name}") } else { name.clone() });
        }
    }
}
