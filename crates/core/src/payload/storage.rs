//! The table that stores a schema's rows.

use super::{Coding, Item, ItemType, Schema};
use crate::table::{Field, FieldType, Index, Table};

pub fn storage_table(schema: &Schema) -> Table {
    let mut fields = Vec::new();
    add_fields(&schema.root, true, &mut fields);
    let timestamps = schema.root.stored().filter(|item| item.payload_timestamp);
    let indexes = timestamps.map(|item| Index { fields: vec![item.name.clone()], ..Index::default() }).collect();
    Table {
        formerly: schema.formerly.clone(),
        description: schema.description.clone(),
        fields,
        indexes,
        ..Table::new(&schema.name)
    }
}

fn add_fields(item: &Item, is_in_every_row: bool, fields: &mut Vec<Field>) {
    // A message whose lists are empty still gives a row.
    let mandatory =
        is_in_every_row && !item.may_be_absent() && !item.r#type.repeats() && item.r#type != ItemType::Choice;
    if item.r#type.is_stored() {
        let description = match (item.description.as_str(), item.unit_of_measure.as_str()) {
            (text, "") | ("", text) => text.to_owned(),
            (description, unit) => format!("{description} ({unit})"),
        };
        fields.push(Field {
            mandatory,
            description,
            formerly: item.formerly.clone(),
            ..Field::new(&item.name, field_type(item))
        });
    }
    for child in item.children() {
        add_fields(child, mandatory, fields);
    }
}

/// The narrowest type that holds every value of a stored item.
pub(super) fn field_type(item: &Item) -> FieldType {
    match Coding::of(item) {
        Some(Coding::Boolean | Coding::BooleanAs(_)) => FieldType::Boolean,
        Some(Coding::Integer(_) | Coding::Hex(Some(_))) if item.transforms.is_empty() => FieldType::BIGINT,
        Some(Coding::Hex(None)) if item.transforms.is_empty() => FieldType::Decimal(Some((20, 0))),
        Some(Coding::Integer(_) | Coding::Hex(_) | Coding::Decimal(_)) => FieldType::Decimal(None),
        Some(Coding::Unix(_, unit)) => FieldType::Instant(Some(unit.decimals().into())),
        Some(Coding::Rfc3339 | Coding::Utc) => FieldType::Instant(Some(9)),
        Some(Coding::Text) | None => FieldType::Text,
    }
}
