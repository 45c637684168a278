//! Frictionless Table Schemas, and the Data Packages that hold several, in and out.

mod field;
mod read;
mod write;

use schemawright_core::sql::Operator;
use schemawright_core::table::{Family, FieldType};
use schemawright_core::text::loose_value;
use serde_json::Value;

pub(crate) use self::read::import;
pub use self::write::export;

/// The property that has a field's own type, where Table Schema has only a wider one.
const OWN_TYPE: &str = "schemawright:type";

const OTHER_TYPES: [&str; 8] = ["year", "yearmonth", "duration", "object", "array", "list", "geopoint", "geojson"];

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
    let is_named = |field: &Value| field["name"].is_string() && field.get("value").is_none();
    let is_typed =
        |field: &Value| field["type"].as_str().is_none_or(|it| widest(it, "").is_some() || OTHER_TYPES.contains(&it));
    let has_fields = |it: &Value| {
        it["fields"].as_array().is_some_and(|all| !all.is_empty() && all.iter().all(|it| is_named(it) && is_typed(it)))
    };
    let is_resource = |it: &Value| has_fields(&it["schema"]) || (it["schema"].is_string() && it.get("path").is_some());
    // A package may be too long to be seen whole.
    let seems_package = |_| {
        head.lines().nth(1000).is_some()
            && ["\"resources\": [\n", "\"schema\": {\n", "\"fields\": [\n"].iter().all(|it| head.contains(it))
    };
    loose_value(head).map_or_else(seems_package, |it| {
        has_fields(&it) || is_resource(&it) || it["resources"].as_array().is_some_and(|all| all.iter().any(is_resource))
    })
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
