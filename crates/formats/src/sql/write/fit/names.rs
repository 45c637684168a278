//! Gives each table, column, index and constraint a name that is free in the database.

use std::collections::HashMap;

use schemawright_core::payload::Names;
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Fielded, Store, Table};

use crate::sql::write::spelling::Spelling;
use crate::sql::write::{Database, Fitted};

/// By schema, in lower case.
#[derive(Default)]
struct Taken(HashMap<String, Names>);

impl Taken {
    /// `wish`, unless what the dialect makes of it is taken.
    fn take(&mut self, schema: &str, wish: &str, spelling: Spelling) -> String {
        let allowed = spelling.allowed(wish);
        let free = self.0.entry(schema.to_lowercase()).or_default().take(&allowed);
        if free == allowed { wish.to_owned() } else { free }
    }
}

/// Renames each field that the dialect would write as it writes another. Returns the table's position and both names.
pub(super) fn keep_columns_apart(models: &mut [Table], spelling: Spelling) -> Vec<(usize, String, String)> {
    let mut renamed = Vec::new();
    for position in 0..models.len() {
        let table = &models[position];
        let (kept, respelt): (Vec<_>, Vec<_>) =
            (0..table.fields.len()).partition(|&it| spelling.allowed(&table.fields[it].name) == table.fields[it].name);
        if respelt.is_empty() {
            continue;
        }
        let (before, mut after, mut names) = (table.clone(), table.clone(), Names::default());
        for index in kept.into_iter().chain(respelt) {
            let old = before.fields[index].name.clone();
            let new = names.take(&spelling.allowed(&old));
            if new != spelling.allowed(&old) {
                after.rename_field(index, &new);
                renamed.push((position, old, new));
            }
        }
        if after != before {
            for table in &mut *models {
                table.following(&before, &after).into_iter().for_each(|followed| *table = followed);
            }
            models[position] = after;
        }
    }
    renamed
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
        *name = (schema.clone(), taken.take(&schema, &words.join("_"), spelling));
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
            *name = taken.take(schema, &if is_reserved { format!("{own}_{name}") } else { name.clone() }, spelling);
        }
    }
}
