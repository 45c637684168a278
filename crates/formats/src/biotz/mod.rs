//! The message schemas of the Biotz platform, in and out. They are Malli schemas, written in EDN.

mod edn;
mod read;
mod write;

use schemawright_core::literal::Literal;
use schemawright_core::payload::{Item, ItemType};

pub(crate) use self::read::import;
pub use self::write::export;

const PREFIX: &str = ":biotz.message-schema/";
/// The name of every payload timestamp.
const TIMESTAMP: &str = "timestamp";

const TYPES: [(&str, ItemType); 15] = [
    ("object", ItemType::Object),
    ("coll-of-identical-items", ItemType::List),
    ("coll-of-unrelated-items", ItemType::Tuple),
    ("unix-timestamp-int", ItemType::TimestampInteger),
    ("unix-timestamp-str", ItemType::TimestampText),
    ("rfc-3339-timestamp", ItemType::TimestampRfc3339),
    ("text", ItemType::Text),
    ("boolean", ItemType::Boolean),
    ("boolean-as-string", ItemType::BooleanText),
    ("boolean-as-integer", ItemType::BooleanInteger),
    ("integer", ItemType::Integer),
    ("base10-integer-as-string", ItemType::IntegerText),
    ("base16-integer-as-string", ItemType::IntegerHex),
    ("decimal", ItemType::Decimal),
    ("base10-decimal-as-string", ItemType::DecimalText),
];

pub(crate) fn is_schema(head: &str) -> bool {
    let first = head.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with(';'));
    let is_vector = first
        .and_then(|it| it.strip_prefix('['))
        .is_some_and(|it| it.is_empty() || it.trim_start().starts_with([':', ';']));
    is_vector && head.contains(PREFIX)
}

/// What an item of this type means there.
fn meaning(r#type: ItemType) -> Item {
    let bound =
        |bound: i32| matches!(r#type, ItemType::Integer | ItemType::IntegerText).then(|| Literal::Number(bound.into()));
    Item {
        minimum: bound(i32::MIN),
        maximum: bound(i32::MAX),
        signed_bits: (r#type == ItemType::IntegerHex).then_some(32),
        utc_only: r#type == ItemType::TimestampRfc3339,
        allow_unknown_keys: r#type == ItemType::Object,
        ..Item::new(r#type)
    }
}
