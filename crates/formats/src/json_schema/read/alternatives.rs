//! Several items as one, and whether a value could fit two of them.

use schemawright_core::payload::{Item, ItemType, JsonType};
use serde_json::json;
use strum::VariantArray;

use super::scalars::is_among;

/// The item that takes only null.
pub(super) fn null() -> Item {
    Item { nullable: true, ..Item::new(ItemType::Choice) }
}

pub(super) fn is_null(item: &Item) -> bool {
    *item == null()
}

/// The simplest item that takes what any of `items` does. None of none.
pub(super) fn any_of(items: Vec<Item>) -> Option<Item> {
    if items.iter().any(|item| item.r#type == ItemType::Ignore) {
        return Some(Item::new(ItemType::Ignore));
    }
    let (nullable, mut kept) = (items.iter().any(|item| item.nullable), Vec::<Item>::new());
    let flattened = items.into_iter().flat_map(|item| match item.r#type {
        ItemType::Choice if !item.allow_other_types => item.items,
        _ => vec![Item { nullable: false, ..item }],
    });
    for item in flattened {
        if !kept.iter_mut().any(|kept| absorbs(kept, &item)) {
            kept.push(item);
        }
    }
    match <[Item; 1]>::try_from(kept) {
        Ok([only]) => Some(Item { nullable, ..only }),
        Err(items) => (nullable || !items.is_empty()).then(|| Item { items, nullable, ..Item::new(ItemType::Choice) }),
    }
}

/// Makes `kept` take the values of `other` too, if it can do so and take no more.
fn absorbs(kept: &mut Item, other: &Item) -> bool {
    if kept.r#type != other.r#type || kept.allow_other_types != other.allow_other_types || !kept.children().is_empty() {
        return kept == other;
    }
    let (plain, values) = (Item::new(kept.r#type), std::mem::take(&mut kept.allowed_values));
    let is_scalar = kept.r#type.is_stored();
    if is_scalar && ((*kept == plain && values.is_empty()) || *other == plain) {
        *kept = plain;
        return true;
    }
    let is_alike = *kept == Item { allowed_values: Vec::new(), ..other.clone() };
    kept.allowed_values = values;
    match (is_alike, kept.allowed_values.is_empty() || other.allowed_values.is_empty()) {
        (true, true) => kept.allowed_values.clear(),
        (true, false) => kept.allowed_values.extend(other.allowed_values.iter().cloned()),
        (false, _) => {}
    }
    is_alike
}

/// True only if no value fits two of `items`.
pub(super) fn are_apart(items: &[&Item]) -> bool {
    items.iter().enumerate().all(|(index, one)| items[..index].iter().all(|other| is_apart(one, other)))
}

fn is_apart(one: &Item, other: &Item) -> bool {
    let mut shared = JsonType::VARIANTS.iter().filter(|&&it| one.may_take(it) && other.may_take(it));
    shared.all(|&json_type| match [one, other].map(|it| it.r#type.json_type() == Some(json_type)) {
        [true, true] if one.r#type == ItemType::Object && other.r#type == ItemType::Object => {
            demands_more(one, other) || demands_more(other, one)
        }
        [true, true] => {
            let [ours, theirs] =
                [one, other].map(|it| it.allowed_values.iter().map(|value| json!(value)).collect::<Vec<_>>());
            !ours.is_empty() && !theirs.is_empty() && !ours.iter().any(is_among(theirs.iter().collect()))
        }
        _ => false,
    })
}

/// Whether the object `one` must have a key that `other` does not take, or not with any such value.
fn demands_more(one: &Item, other: &Item) -> bool {
    one.items.iter().filter(|it| it.mandatory).any(|own| match other.items.iter().find(|it| it.key == own.key) {
        Some(theirs) => is_apart(own, theirs),
        None => !other.allow_unknown_keys,
    })
}
