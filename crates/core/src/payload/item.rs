//! An item of a payload schema, as it is written.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Address, ItemType, JsonType, Setting};
use crate::formerly::Formerly;
use crate::literal::{Literal, Number};
use crate::text::yes;
use crate::value::TimeUnit;

/// Which of the optional fields apply to a type is up to [`ItemType::takes`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "they are the independent switches of the file format")]
pub struct Item {
    /// Only the items of an object have one. It may be empty, as in JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The column that the value is stored in.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "Formerly::is_empty")]
    pub formerly: Formerly,
    #[serde(rename = "type")]
    pub r#type: ItemType,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<TimeUnit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signed_bits: Option<u32>,
    /// Whether an RFC 3339 time must be written with `T` and `Z`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub utc_only: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub payload_timestamp: bool,
    #[serde(default = "yes", skip_serializing_if = "bool::clone")]
    pub mandatory: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub nullable: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub allow_unknown_keys: bool,
    /// Whether elements may follow those of a tuple. They are not stored.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub allow_more_elements: bool,
    /// Whether a value of another JSON type passes. It is not stored.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub allow_other_types: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exclusive_minimum: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exclusive_maximum: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multiple_of: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u32>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pattern: String,
    /// Completes "expected ...", where the pattern is ours and would say nothing to the user.
    #[serde(skip)]
    pub pattern_means: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed_values: Vec<Literal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transforms: Vec<Transform>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub unit_of_measure: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
    /// The element of a list, or the value of a map.
    #[serde(rename = "item", skip_serializing_if = "Option::is_none")]
    pub element: Option<Box<Item>>,
}

/// value × `scale` + `offset`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Transform {
    pub scale: Number,
    pub offset: Number,
}

impl Default for Transform {
    fn default() -> Self {
        Self { scale: 1.into(), offset: 0.into() }
    }
}

impl Item {
    pub fn new(r#type: ItemType) -> Self {
        Self {
            key: None,
            name: String::new(),
            formerly: Formerly::default(),
            r#type,
            unit: None,
            signed_bits: None,
            utc_only: false,
            payload_timestamp: false,
            mandatory: true,
            nullable: false,
            allow_unknown_keys: false,
            allow_more_elements: false,
            allow_other_types: false,
            minimum: None,
            maximum: None,
            exclusive_minimum: None,
            exclusive_maximum: None,
            multiple_of: None,
            min_length: None,
            max_length: None,
            pattern: String::new(),
            pattern_means: None,
            allowed_values: Vec::new(),
            transforms: Vec::new(),
            unit_of_measure: String::new(),
            description: String::new(),
            items: Vec::new(),
            element: None,
        }
    }

    /// Whether a message may have no value for this item.
    pub fn may_be_absent(&self) -> bool {
        !self.mandatory || self.nullable || self.allow_other_types
    }

    /// Whether its rules are about values of this JSON type.
    pub fn has_type(&self, json_type: JsonType) -> bool {
        match self.r#type.json_type() {
            Some(own) => own == json_type,
            None => self.r#type == ItemType::Ignore || self.items.iter().any(|it| it.may_take(json_type)),
        }
    }

    /// Whether some value of this JSON type could pass.
    pub fn may_take(&self, json_type: JsonType) -> bool {
        self.allow_other_types || (self.nullable && json_type == JsonType::Null) || self.has_type(json_type)
    }

    /// The rules that the keys of a map keep.
    pub fn keys(&self) -> Self {
        Self { pattern: self.pattern.clone(), ..Self::new(ItemType::Text) }
    }

    pub fn children(&self) -> &[Self] {
        match self.r#type {
            of if of.takes(Setting::Item) => self.element.as_deref().map_or(&[], std::slice::from_ref),
            of if of.takes(Setting::Items) => &self.items,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match self.r#type {
            of if of.takes(Setting::Item) => self.element.as_deref_mut().map_or(&mut [], std::slice::from_mut),
            of if of.takes(Setting::Items) => &mut self.items,
            _ => &mut [],
        }
    }

    pub fn get(&self, address: &Address) -> Option<&Self> {
        address.0.iter().try_fold(self, |item, &index| item.children().get(index))
    }

    pub fn get_mut(&mut self, address: &Address) -> Option<&mut Self> {
        address.0.iter().try_fold(self, |item, &index| item.children_mut().get_mut(index))
    }

    /// The key of the item at `address` or, if it has none, of the nearest above it that has.
    pub fn nearest_key(&self, address: &Address) -> Option<&str> {
        self.get(address)?.key.as_deref().or_else(|| self.nearest_key(&address.split()?.0))
    }

    /// This item and all beneath it, in the order in which they are written.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let item = pending.pop()?;
            pending.extend(item.children().iter().rev());
            Some(item)
        })
    }

    /// Calls `visit` on each of [`Self::descendants`].
    pub fn for_each_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children_mut().iter_mut().for_each(|child| child.for_each_mut(visit));
    }

    /// The items that become columns, in the columns' order.
    pub fn stored(&self) -> impl Iterator<Item = &Self> {
        self.descendants().filter(|item| item.r#type.is_stored())
    }
}
