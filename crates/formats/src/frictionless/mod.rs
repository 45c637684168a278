//! Frictionless Table Schemas, and the Data Packages that hold several, in and out.

mod field;
mod read;
mod write;

use schemawright_core::sql::Operator;
use schemawright_core::table::{Family, FieldType};
use schemawright_core::text::top_level_keys;

pub(crate) use self::read::import;
pub use self::write::export;

/// The property that has a field's own type, where Table Schema has only a wider one.
const OWN_TYPE: &str = "schemawright:type";

/// Each with whether it is about the length, and how the value compares with it.
const BOUNDS: [(&str, bool, Operator); 6] = [
    ("minimum", false, Operator::GreaterOrEqual),
    ("maximum", false, Operator::LessOrEqual),
    ("exclusiveMinimum", false, Operator::Greater),
    ("exclusiveMaximum", false, Operator::Less),
    ("minLength", true, Operator::GreaterOrEqual),
    ("maxLength", true, Operator::LessOrEqual),
];

/// Whether the JSON that starts so is a table schema, a resource or a package.
pub(crate) fn is_descriptor(head: &str) -> bool {
    const BESIDE_FIELDS: &str =
        "$schema name title description primaryKey uniqueKeys foreignKeys missingValues fieldsMatch";
    let keys = top_level_keys(head);
    let holds = |wanted: &str| keys.iter().any(|(key, is_container)| key == wanted && *is_container);
    let others = || keys.iter().map(|(key, _)| key.as_str()).filter(|key| *key != "fields");
    let is_beside_fields = |key: &str| BESIDE_FIELDS.split(' ').any(|it| it == key);
    let is_schema =
        others().all(is_beside_fields) || others().any(|key| ["$schema", "primaryKey", "missingValues"].contains(&key));
    let has_schema = holds("resources") || (holds("schema") && others().any(|key| key == "path" || key == "data"));
    (holds("fields") && is_schema && head.contains("\"name\""))
        || (has_schema && head.contains("\"schema\"") && head.contains("\"name\""))
}

/// Its `type` and `format`.
fn type_name(field_type: FieldType) -> (&'static str, Option<&'static str>) {
    match (field_type.family(), field_type) {
        (Family::Boolean, _) => ("boolean", None),
        (Family::Integer, _) => ("integer", None),
        (Family::Decimal | Family::Float, _) => ("number", None),
        (Family::Text | Family::Binary, _) => ("string", None),
        (Family::Uuid, _) => ("string", Some("uuid")),
        (Family::Json, _) => ("any", None),
        (Family::Time, FieldType::Date) => ("date", None),
        (Family::Time, FieldType::Time(_)) => ("time", None),
        (Family::Time, _) => ("datetime", None),
    }
}

/// The type that holds every value of theirs, and None for one that we do not have.
fn widest(type_name: &str, format: &str) -> Option<FieldType> {
    Some(match (type_name, format) {
        ("string", "uuid") => FieldType::Uuid,
        ("string" | "any", _) => FieldType::Text,
        ("boolean", _) => FieldType::Boolean,
        ("integer", _) => FieldType::BIGINT,
        ("number", _) => FieldType::Decimal(None),
        ("date", _) => FieldType::Date,
        ("time", _) => FieldType::Time(None),
        ("datetime", _) => FieldType::Instant(None),
        _ => return None,
    })
}
