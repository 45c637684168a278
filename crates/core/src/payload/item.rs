//! An item of a payload schema, as it is written.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Address, ItemType};
use crate::formerly::Formerly;
use crate::literal::{Literal, Number};
use crate::text::yes;
use crate::value::TimeUnit;

/// Which of the optional fields apply to a type is up to [`ItemType::takes`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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
    #[serde(default, skip_serializing_if = "Not::not")]
    pub payload_timestamp: bool,
    #[serde(default = "yes", skip_serializing_if = "bool::clone")]
    pub mandatory: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub nullable: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub allow_unknown_keys: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u32>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pattern: String,
    /// Completes "expected ...", where the pattern is ours and would say nothing to the user.
    #[serde(skip)]
    pub pattern_means: Option<&'static str>,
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
    /// The element of a list.
    #[serde(rename = "item", skip_serializing_if = "Option::is_none")]
    pub element: Option<Box<Item>>,
}

/// value × `scale` + `offset`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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
            payload_timestamp: false,
            mandatory: true,
            nullable: false,
            allow_unknown_keys: false,
            minimum: None,
            maximum: None,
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
        !self.mandatory || self.nullable
    }

    pub fn children(&self) -> &[Self] {
        match self.r#type {
            ItemType::List => self.element.as_deref().map_or(&[], std::slice::from_ref),
            ItemType::Object | ItemType::Tuple => &self.items,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match self.r#type {
            ItemType::List => self.element.as_deref_mut().map_or(&mut [], std::slice::from_mut),
            ItemType::Object | ItemType::Tuple => &mut self.items,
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
