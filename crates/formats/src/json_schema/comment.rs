//! What no keyword can say, such as fx, travels in `$comment`. Strict validators refuse a keyword that they do not know.

use schemawright_core::payload::Item;
use serde::Serialize;
use serde_json::Value;

pub(super) const KEYWORD: &str = "$comment";
const LEAD: &str = "schemawright ";

pub(super) fn write(content: &impl Serialize) -> String {
    format!("{LEAD}{}", serde_json::to_string(content).unwrap_or_default())
}

/// None if `schema` has no comment of ours.
pub(super) fn content(schema: &Value) -> Option<&str> {
    schema.get(KEYWORD)?.as_str()?.strip_prefix(LEAD)
}

/// `item` without what the schema around it says: its place, its name, its description and its children.
pub(super) fn shell(item: &Item) -> Item {
    let (name, description, items) = Default::default();
    Item { key: None, mandatory: true, name, description, items, element: None, pattern_means: None, ..item.clone() }
}
