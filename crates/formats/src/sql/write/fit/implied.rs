//! The columns and tables that translations and counters imply.

use schemawright_core::sql::Expression;
use schemawright_core::table::{Action, Counter, CounterSource, Field, FieldType, Fielded, Relation, Table};

use crate::sql::write::Database;
use crate::sql::write::statements::DICTIONARY_COLUMNS;

pub(super) fn add(database: &mut Database) {
    for owner in 0..database.models.len() {
        add_language_columns(&mut database.tables[owner].table);
        let table = &database.tables[owner].table;
        let dictionaries = table.fields.iter().filter_map(Field::dictionary).map(|name| dictionary(table, name));
        let counters = table.fields.iter().filter_map(|field| field.counts_from(CounterSource::Table));
        for implied in dictionaries.chain(counters.map(|counter| counter_table(table, counter))).collect::<Vec<_>>() {
            match database.position(implied.full_name()) {
                None => database.add(implied, owner),
                Some(position) if position >= database.models.len() => {
                    widen(&mut database.tables[position].table, implied);
                }
                Some(_) => {}
            }
        }
    }
}

/// The first language takes the field's place, with its keys and rules.
fn add_language_columns(table: &mut Table) {
    for index in (0..table.fields.len()).rev() {
        let field = &table.fields[index];
        let column = |(_, name): &(&str, String)| {
            let mut column = Field::new(name, field.field_type);
            field
                .formerly
                .names()
                .for_each(|former| column.formerly.record(&name.replacen(&field.name, former, 1), name));
            column
        };
        let columns: Vec<Field> = field.language_columns().iter().map(column).collect();
        if let Some((first, others)) = columns.split_first() {
            table.rename_field(index, &first.name);
            table.fields[index].translation = None;
            first.formerly.names().for_each(|former| table.fields[index].formerly.record(former, &first.name));
            table.fields.splice(index + 1..=index, others.iter().cloned());
        }
    }
}

fn beside(table: &Table, name: &str) -> Table {
    Table { schema: table.schema.clone(), store: table.store, dialect: table.dialect, ..Table::new(name) }
}

fn dictionary(table: &Table, name: &str) -> Table {
    let key = table.row_key().to_vec();
    let types = [FieldType::Varchar(128), FieldType::Varchar(35), FieldType::Text];
    let own = DICTIONARY_COLUMNS.into_iter().zip(types).map(|(name, field_type)| Field::new(name, field_type));
    let fields = key.iter().filter_map(|name| table.field(name));
    let fields =
        fields.map(|field| Field { formerly: field.formerly.clone(), ..Field::new(&field.name, field.field_type) });
    let (on_delete, on_update) = (Action::Cascade, Action::Cascade);
    Table {
        fields: fields.chain(own).map(|field| Field { mandatory: true, ..field }).collect(),
        primary_key: key.iter().cloned().chain(DICTIONARY_COLUMNS[..2].iter().map(|&name| name.to_owned())).collect(),
        relations: vec![Relation {
            from: key.clone(),
            table: table.name.clone(),
            to: key,
            on_delete,
            on_update,
            ..Relation::default()
        }],
        ..beside(table, name)
    }
}

fn counter_table(table: &Table, counter: &Counter) -> Table {
    let condition = Expression::parse(&counter.condition, table.dialect).ok();
    let column = |(name, value): (&str, &Expression)| match value {
        Expression::Parameter(own) => {
            Field::new(name, table.field_like(own).map_or(FieldType::Text, |own| own.field_type))
        }
        Expression::Number(_) => Field::new(name, FieldType::BIGINT),
        Expression::Boolean(_) => Field::new(name, FieldType::Boolean),
        _ => Field::new(name, FieldType::Varchar(255)),
    };
    let key: Vec<Field> = condition.iter().filter_map(Expression::equalities).flatten().map(column).collect();
    Table {
        primary_key: key.iter().map(|field| field.name.clone()).collect(),
        fields: key.into_iter().chain([Field::new(&counter.field, FieldType::BIGINT)]).collect(),
        ..beside(table, &counter.name)
    }
}

/// Counters that share a table may each want columns of their own in it.
fn widen(table: &mut Table, other: Table) {
    if table.primary_key != other.primary_key {
        table.primary_key.clear();
        table.fields.iter_mut().for_each(|field| field.mandatory = false);
    }
    for field in other.fields {
        if table.field_like(&field.name).is_none() {
            table.fields.push(field);
        }
    }
}
