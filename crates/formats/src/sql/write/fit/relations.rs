//! Makes foreign keys of the relations that can be.

use std::collections::BTreeSet;

use schemawright_core::sql::Dialect::{Bigquery, Mysql, Postgres, Spanner, Sqlite, Sqlserver};
use schemawright_core::table::{Action, Family, Field, Relation, Table};

use crate::sql::write::Database;

/// A type is handed down a chain of keys one step in each round.
const ROUNDS: usize = 16;

/// Also puts each relation's fields in the order of the key that it leads to, as MySQL and SQL Server want them.
pub(super) fn drop_unenforceable(database: &mut Database) {
    for position in 0..database.tables.len() {
        let mut kept = Vec::new();
        for mut relation in std::mem::take(&mut database.tables[position].table.relations) {
            follow_translations(database, position, &mut relation);
            match key_order(database, &database.tables[position].table, &relation) {
                Ok(order) => {
                    let sorted = |names: &[String]| order.iter().map(|&index| names[index].clone()).collect();
                    kept.push(Relation { from: sorted(&relation.from), to: sorted(&relation.to), ..relation });
                }
                Err(why) => database.tables[position]
                    .losses
                    .add(&subject(&relation), format!("{why}, so there is no foreign key.")),
            }
        }
        database.tables[position].table.relations = kept;
    }
}

/// A field with a column for each language is referred to in its first.
fn follow_translations(database: &Database, position: usize, relation: &mut Relation) {
    let target =
        database.position(relation.target(&database.tables[position].table)).and_then(|it| database.models.get(it));
    for name in &mut relation.to {
        if let Some((_, column)) =
            target.and_then(|it| it.field(name)).and_then(|it| it.language_columns().into_iter().next())
        {
            *name = column;
        }
    }
}

fn key_order(database: &Database, table: &Table, relation: &Relation) -> Result<Vec<usize>, String> {
    let (name, dialect) = (relation.target(table), database.spelling.dialect);
    if !relation.enforced {
        return Err("The relation is not enforced".to_owned());
    }
    let target = &database.find(name).ok_or_else(|| format!("The table {name} is not here"))?.table;
    let key = target.key_of(&relation.to).ok_or_else(|| format!("These fields are no key of {name}"))?;
    let kind =
        |field: &Field| Some(field.field_type.family()).filter(|&it| it != Family::Decimal).unwrap_or(Family::Integer);
    for (from, to) in pairs(table, target, relation) {
        if from.is_virtual() || to.is_virtual() {
            return Err("A field of the relation is virtual".to_owned());
        } else if kind(from) != kind(to) && dialect != Sqlite {
            return Err(format!("{} and {} cannot be compared", from.field_type, to.field_type));
        }
    }
    if dialect == Bigquery && (key != target.primary_key || name == table.full_name()) {
        return Err("BigQuery refers only to another table's primary key".to_owned());
    }
    Ok(key.iter().filter_map(|name| relation.to.iter().position(|to| to == name)).collect())
}

fn pairs<'a>(
    table: &'a Table,
    target: &'a Table,
    relation: &'a Relation,
) -> impl Iterator<Item = (&'a Field, &'a Field)> {
    relation.from.iter().zip(&relation.to).filter_map(|(from, to)| table.field(from).zip(target.field(to)))
}

fn subject(relation: &Relation) -> String {
    format!("{} → {}", relation.from.join(" + "), relation.table)
}

pub(super) fn fit(database: &mut Database) {
    (0..ROUNDS).take_while(|_| align_types(database)).for_each(drop);
    fit_actions(database);
    if database.spelling.dialect == Sqlserver {
        cut_cascade_paths(database);
    }
}

/// Gives fields the type of the key that they refer to, where the engine insists. Says whether any changed.
fn align_types(database: &mut Database) -> bool {
    let (dialect, mut has_changed) = (database.spelling.dialect, false);
    for position in 0..database.tables.len() {
        let table = &database.tables[position].table;
        let targets = table.relations.iter().filter_map(|it| Some((it, &database.find(it.target(table))?.table)));
        let must_align = |(from, to): &(&Field, &Field)| match (from.field_type.family(), to.field_type.family()) {
            _ if database.spelling.column_type(from) == database.spelling.column_type(to) => false,
            (Family::Text | Family::Binary, _) => dialect == Sqlserver,
            (Family::Integer, Family::Integer) => !matches!(dialect, Postgres | Sqlite),
            _ => true,
        };
        let changes = targets.flat_map(|(relation, target)| pairs(table, target, relation)).filter(must_align);
        for (name, key) in changes.map(|(from, to)| (from.name.clone(), to.clone())).collect::<Vec<_>>() {
            let fitted = &mut database.tables[position];
            fitted.losses.add(&name, format!("A foreign key takes the type of its key, which is {}.", key.field_type));
            for field in fitted.table.fields.iter_mut().filter(|field| field.name == name) {
                (field.field_type, field.native_type, has_changed) = (key.field_type, key.native_type.clone(), true);
            }
        }
    }
    has_changed
}

fn fit_actions(database: &mut Database) {
    let dialect = database.spelling.dialect;
    for fitted in &mut database.tables {
        for relation in &mut fitted.table.relations {
            let subject = subject(relation);
            for (event, action) in [("delete", &mut relation.on_delete), ("update", &mut relation.on_update)] {
                let is_known = match (dialect, *action) {
                    (Sqlserver | Spanner, Action::Restrict) | (Bigquery, _) | (Mysql, Action::SetDefault) => false,
                    (Spanner, action) => action == Action::Cascade && event == "delete",
                    _ => true,
                };
                if !is_known && *action != Action::NoAction {
                    let words = std::mem::take(action).words();
                    fitted.losses.add(
                        &subject,
                        format!("{} has no \"on {event} {words}\", and takes no action.", dialect.label()),
                    );
                }
            }
        }
    }
}

/// SQL Server refuses a foreign key by which one change could reach a table twice, or come back to its own.
fn cut_cascade_paths(database: &mut Database) {
    let events: [fn(&mut Relation) -> &mut Action; 2] = [|it| &mut it.on_delete, |it| &mut it.on_update];
    for action_of in events {
        // For each table, those that a change of it reaches, and those whose change reaches it; both with itself.
        let mut below: Vec<BTreeSet<usize>> = (0..database.tables.len()).map(|position| [position].into()).collect();
        let mut above = below.clone();
        for child in 0..database.tables.len() {
            for index in 0..database.tables[child].table.relations.len() {
                let table = &database.tables[child].table;
                let parent = database.position(table.relations[index].target(table));
                let fitted = &mut database.tables[child];
                let relation = &mut fitted.table.relations[index];
                let Some(parent) = parent.filter(|_| action_of(relation).writes()) else { continue };
                let (sources, reached) = (above[parent].clone(), below[child].clone());
                if sources.iter().all(|&source| below[source].is_disjoint(&reached)) {
                    for &source in &sources {
                        below[source].extend(&reached);
                    }
                    for &table in &reached {
                        above[table].extend(&sources);
                    }
                } else {
                    *action_of(relation) = Action::NoAction;
                    fitted.losses.add(
                        &subject(relation),
                        "SQL Server allows no cycle or second path of cascades, so this takes no action.",
                    );
                }
            }
        }
    }
}
