//! The database in between: the new one, with the tables, the columns and the types whose end would lose data.

use std::collections::HashSet;

use schemawright_core::diff::Pairing;
use schemawright_core::sql::Dialect;
use schemawright_core::sql::mentions;
use schemawright_core::table::{Field, Fielded, Table};

use crate::sql::write::{Database, Fitted};

/// With a sentence on each thing that is still in it.
pub(super) fn database(old: &Database, new: &Database, pairing: &Pairing) -> (Database, Vec<String>) {
    let (mut tables, mut losses, mut waiting) = (new.tables.clone(), Vec::new(), HashSet::new());
    for (before, later) in old.tables.iter().zip(&pairing.new_of) {
        let name = before.table.full_name();
        let Some(position) = *later else {
            losses.push(format!("The table {name} is dropped."));
            tables.push(Fitted { table: Table { relations: Vec::new(), ..before.table.clone() }, ..before.clone() });
            continue;
        };
        let fitted = &mut tables[position];
        for field in before.columns().filter(|field| !field.is_virtual()) {
            let kept = Field { native_type: field.native_type.clone(), ..field.plain() };
            match fitted.table.fields.iter().position(|it| it.name == field.name) {
                None => {
                    losses.push(format!("The column {name}.{} is dropped.", field.name));
                    fitted.table.fields.push(kept);
                }
                Some(index) => {
                    let Some(loss) = loss(field, &fitted.table.fields[index], new) else { continue };
                    losses.push(format!("The column {name}.{} {loss}.", field.name));
                    hold_back(fitted, index, before, field);
                    waiting.insert((position, field.name.clone()));
                }
            }
        }
    }
    // A foreign key that is new waits for the type at either of its ends.
    for position in 0..new.tables.len() {
        let (table, earlier) = (&new.tables[position].table, pairing.old_of[position].map(|it| &old.tables[it].table));
        let waits = |table: Option<usize>, names: &[String]| {
            names.iter().filter(|name| table.is_some_and(|table| waiting.contains(&(table, (*name).clone())))).count()
        };
        tables[position].table.relations.retain(|it| {
            let [from, to] = [waits(Some(position), &it.from), waits(new.position(it.target(table)), &it.to)];
            from + to == 0 || (from == to && earlier.is_some_and(|earlier| earlier.relations.contains(it)))
        });
    }
    (new.with(tables), losses)
}

/// In the database, a dropped table's name may differ from its model's.
pub(super) fn name_aside(old: &Database, position: usize, aligned: &Table) -> (String, String) {
    let Fitted { name: (schema, name), table, .. } = &old.tables[position];
    (schema.clone(), name.replacen(&table.name, &aligned.name, 1))
}

fn loss(old: &Field, new: &Field, database: &Database) -> Option<String> {
    let [was, is] = [old, new].map(|it| database.spelling.column_type(it));
    let usual_decimals = if database.spelling.dialect == Dialect::Sqlserver { 7 } else { 6 };
    let holds_all = new.field_type.holds_all_where(usual_decimals, old.field_type)
        && old.native_type.is_empty()
        && new.native_type.is_empty();
    if new.is_virtual() {
        Some("is computed in place of its values".to_owned())
    } else {
        (was != is && !holds_all).then(|| format!("changes from {was} to {is}"))
    }
}

/// The field stays as it was, and whatever is new about it waits.
fn hold_back(fitted: &mut Fitted, index: usize, before: &Fitted, field: &Field) {
    let (table, earlier, name) = (&mut fitted.table, &before.table, &field.name);
    let dialect = table.dialect;
    table.fields[index] = Field {
        mandatory: field.mandatory || table.primary_key.contains(name),
        counter: table.fields[index].counter.clone().and(field.counter.clone()),
        ..field.clone()
    };
    table.checks.retain(|it| !mentions(&it.expression, dialect, name) || earlier.checks.contains(it));
    table.indexes.retain(|it| {
        !(it.fields.contains(name) || mentions(&it.condition, dialect, name)) || earlier.indexes.contains(it)
    });
    table.unique_keys.retain(|it| !it.fields.contains(name) || earlier.unique_keys.contains(it));
    let mut gone = vec![name.clone()];
    while let Some(index) = table.fields.iter().position(|it| {
        let is_as_it_was = earlier.field(&it.name).is_some_and(|old| old.formula == it.formula) && gone.len() == 1;
        !is_as_it_was && gone.iter().any(|name| mentions(&it.formula, dialect, name))
    }) {
        gone.push(table.fields[index].name.clone());
        table.remove_field(index);
    }
    fitted.selected_only.retain(|it| it != name);
}
