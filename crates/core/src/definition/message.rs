//! A definition's messages as a payload schema, so that they have the one validator and the one JSON Schema.

use super::{Definition, FormControl, ID, Library};
use crate::literal::Literal;
use crate::payload::{Item, ItemType, Schema};
use crate::table::{FieldType, Width};

const DEPTH_LIMIT: usize = 16;
const ITEM_LIMIT: usize = 20_000;

/// The days of each month, and 29 February in leap years.
pub const DATE: &str = "^([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)\
    |([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)$";
const TIME: &str = r"^([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?$";
pub const UUID: &str = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$";
const BYTES: &str = "^0x([0-9a-fA-F]{2})*$";

impl Definition {
    /// A message is flat, with its lists as arrays. Fails, with a sentence, if lists hold each other without end.
    pub fn message_schema(&self, library: &Library<'_>) -> Result<Schema, String> {
        let root = Builder { library, items: 0 }.object(self, "", 0)?;
        Ok(Schema { description: self.description.clone(), root, ..Schema::new(&self.name) })
    }
}

struct Builder<'a> {
    library: &'a Library<'a>,
    items: usize,
}

impl Builder<'_> {
    /// `prefix` keeps the columns of a list's items apart from the others.
    fn object(&mut self, definition: &Definition, prefix: &str, depth: usize) -> Result<Item, String> {
        let entity_type = self.library.type_of(definition);
        let properties = definition.properties.iter().map(|property| {
            let item = Item { description: property.description.clone(), ..value(property.type_in(entity_type)) };
            (property.name.as_str(), property.form.iter().fold(item, controlled))
        });
        let keys = definition.foreign_keys.iter().map(|key| &key.name).chain(&definition.extra_primary_keys);
        let mut members: Vec<(&str, Item)> =
            properties.chain(keys.map(|key| (key.as_str(), value(FieldType::Text)))).collect();
        if !members.iter().any(|(key, _)| key.eq_ignore_ascii_case(ID)) {
            members.insert(0, (ID, value(FieldType::Text)));
        }
        self.items += members.len() + definition.lists.len();
        if depth > DEPTH_LIMIT || self.items > ITEM_LIMIT {
            return Err(format!(
                "The lists hold each other, or go past the limit of {DEPTH_LIMIT} levels or {ITEM_LIMIT} properties."
            ));
        }
        for list in &definition.lists {
            let inner = self
                .library
                .get(&list.definition)
                .map(|it| self.object(it, &format!("{prefix}{}.", list.name), depth + 1));
            let element = inner.transpose()?.unwrap_or_else(|| Item::new(ItemType::Ignore));
            members.push((&list.name, Item { element: Some(element.into()), ..optional(ItemType::List) }));
        }
        let items = members.into_iter().map(|(key, item)| {
            let name = if item.r#type.is_stored() { format!("{prefix}{key}") } else { String::new() };
            Item { key: Some(key.to_owned()), name, ..item }
        });
        Ok(Item { items: items.collect(), ..Item::new(ItemType::Object) })
    }
}

fn optional(r#type: ItemType) -> Item {
    Item { mandatory: false, nullable: r#type != ItemType::Ignore, ..Item::new(r#type) }
}

fn value(field_type: FieldType) -> Item {
    let spelt = |pattern: &str| Item {
        pattern: pattern.to_owned(),
        pattern_means: Some(field_type.expected().to_owned()),
        ..optional(ItemType::Text)
    };
    match field_type {
        FieldType::Boolean => optional(ItemType::Boolean),
        FieldType::Integer { width: Width::Big, is_unsigned: false } => optional(ItemType::Integer),
        FieldType::Integer { width, is_unsigned } => {
            let range = width.range(is_unsigned);
            let [minimum, maximum] = [range.start(), range.end()].map(|bound| Some(Literal::typed(&bound.to_string())));
            // An integer item has a sign and 64 bits.
            let multiple_of = (width == Width::Big).then(|| Literal::typed("1"));
            let r#type = if multiple_of.is_some() { ItemType::Decimal } else { ItemType::Integer };
            Item { minimum, maximum, multiple_of, ..optional(r#type) }
        }
        FieldType::Decimal(_) | FieldType::Real | FieldType::Double => optional(ItemType::Decimal),
        FieldType::Char(_) | FieldType::Varchar(_) | FieldType::Text => {
            Item { max_length: field_type.length(), ..optional(ItemType::Text) }
        }
        FieldType::Timestamp(_) | FieldType::Instant(_) => optional(ItemType::TimestampRfc3339),
        FieldType::Date => spelt(DATE),
        FieldType::Time(_) => spelt(TIME),
        FieldType::Uuid => spelt(UUID),
        FieldType::Binary(_) => spelt(BYTES),
        FieldType::Json => optional(ItemType::Ignore),
    }
}

/// A message must be one that the form could have made.
fn controlled(mut item: Item, form: &FormControl) -> Item {
    if form.required {
        (item.mandatory, item.nullable) = (true, false);
        item.min_length = (item.r#type == ItemType::Text && item.pattern.is_empty()).then_some(1);
    }
    if item.r#type != ItemType::Boolean && item.r#type.takes(crate::payload::Setting::AllowedValues) {
        item.allowed_values =
            form.allowed().iter().map(|option| Literal::typed_for(item.r#type, option.as_str())).collect();
    }
    item
}
