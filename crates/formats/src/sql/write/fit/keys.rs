//! Fits keys and indexes to what the dialect can index.

use schemawright_core::project::unused_name;
use schemawright_core::sql::Dialect::{self, Bigquery, Mysql, Spanner, Sqlserver};
use schemawright_core::table::{Field, FieldType, Index, Key, Table};

use crate::sql::write::Fitted;

/// The characters that an InnoDB key has room for.
const MYSQL_KEY_LENGTH: u32 = 768;

pub(super) fn fit(fitted: &mut Fitted, dialect: Dialect) {
    if matches!(dialect, Mysql | Sqlserver) {
        shorten_keys(fitted, dialect);
    }
    let (Fitted { table, losses, .. }, engine) = (fitted, dialect.label());
    let fields = table.fields.clone();
    let cannot_index = |name: &String| {
        fields.iter().filter(|field| field.name == *name).any(|field| match field.field_type {
            FieldType::Json => matches!(dialect, Mysql | Sqlserver | Spanner),
            FieldType::Text | FieldType::Binary(None) => dialect == Sqlserver,
            _ => false,
        })
    };
    let mut can_index = |names: &[String]| {
        let loss = match names.iter().find(|name| cannot_index(name)) {
            _ if dialect == Bigquery => "BigQuery has no indexes or unique keys.".to_owned(),
            Some(name) => format!("{engine} cannot index {name}, so the index is left out."),
            None => return true,
        };
        losses.add(&names.join(" + "), loss);
        false
    };
    table.unique_keys.retain(|key| can_index(&key.fields));
    table.indexes.retain(|index| can_index(&index.fields));

    let is_optional = |names: &[String]| fields.iter().any(|field| !field.mandatory && names.contains(&field.name));
    for key in table.keys().filter(|key| dialect == Sqlserver && is_optional(key)) {
        losses.add(&key.join(" + "), "SQL Server counts null as a value in a unique key, and so allows it once.");
    }
    match dialect {
        Bigquery if !table.primary_key.is_empty() => losses.add("", "BigQuery does not enforce keys or relations."),
        Spanner => {
            table.indexes.extend(std::mem::take(&mut table.unique_keys).into_iter().map(as_index));
            if table.primary_key.is_empty() {
                let name = unused_name("row_id", |name| table.field_like(name).is_some());
                losses.add(&name, "Spanner needs a primary key, so this one is added.");
                table.fields.push(Field { mandatory: true, uuid: true, ..Field::new(&name, FieldType::Uuid) });
                table.primary_key.push(name);
            }
        }
        _ => {}
    }
}

/// Text in a key needs a length there.
fn shorten_keys(Fitted { table, losses, .. }: &mut Fitted, dialect: Dialect) {
    // A long unique key that came from MySQL was on the start of its text there, and so it goes back.
    let is_on_prefix = |key: &[String]| {
        dialect == Mysql && table.dialect == Mysql && key != table.primary_key && room_in_mysql(table, key).is_some()
    };
    let on_prefix: Vec<Vec<String>> = table.keys().filter(|key| is_on_prefix(key)).map(<[_]>::to_vec).collect();
    for key in &on_prefix {
        losses.add(&key.join(" + "), "MySQL keeps only the start of the text unique.");
    }
    table.indexes.extend(table.unique_keys.extract_if(.., |key| on_prefix.contains(&key.fields)).map(as_index));
    let keys: Vec<Vec<String>> = table
        .keys()
        .filter(|key| !on_prefix.iter().any(|it| it == key))
        .chain(table.relations.iter().map(|it| &it.from[..]))
        .map(<[_]>::to_vec)
        .collect();
    for key in keys {
        let room = if dialect == Mysql { room_in_mysql(table, &key) } else { None };
        for field in table.fields.iter_mut().filter(|field| key.contains(&field.name) && is_string(field)) {
            let length = match (field.field_type.length(), room) {
                (None, room) => room.map_or(255, |room| room.min(255)),
                (Some(length), Some(room)) if length > room => room,
                _ => continue,
            };
            field.native_type.clear();
            field.field_type = field.field_type.with_length(Some(length));
            losses.add(
                &field.name,
                format!("{} limits the length of a key, so this has at most {length}.", dialect.label()),
            );
        }
    }
}

fn as_index(key: Key) -> Index {
    Index { name: key.name, fields: key.fields, unique: true, ..Index::default() }
}

fn is_string(field: &Field) -> bool {
    matches!(field.field_type, FieldType::Char(_) | FieldType::Varchar(_) | FieldType::Text | FieldType::Binary(_))
}

/// The length that each string among `names` may have in a MySQL index. None if they fit as they are.
pub(in crate::sql::write) fn room_in_mysql(table: &Table, names: &[String]) -> Option<u32> {
    let (strings, others): (Vec<&Field>, Vec<&Field>) =
        names.iter().filter_map(|name| table.field(name)).partition(|it| is_string(it));
    let taken: u32 = others.iter().map(|field| if field.field_type == FieldType::Uuid { 36 } else { 8 }).sum();
    let room = MYSQL_KEY_LENGTH.saturating_sub(taken);
    let wanted = strings.iter().map(|field| field.field_type.length().unwrap_or(u32::MAX)).fold(0, u32::saturating_add);
    (wanted > room).then(|| (room / u32::try_from(strings.len()).unwrap_or(u32::MAX)).max(1))
}
