//! Schema definitions: the business entities that systems exchange, and the endpoints that exchange them.

mod check;
mod common_model;
mod endpoint;
mod form;
mod library;
mod message;
mod naming;
mod routing;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::common_model::{CentralList, CentralProperty, CommonModel, EntityType, is_same_type};
pub use self::endpoint::{Endpoint, Role, check_settings};
pub use self::form::{Control, FormControl, FormField, FormGroup, FormLine};
pub use self::library::Library;
pub use self::message::{DATE, UUID};
pub use self::routing::{Delivery, publish};
use crate::formerly::Formerly;
use crate::table::FieldType;
use crate::text::is_default;

/// The key that every message may have, and by which a foreign key finds its record.
pub const ID: &str = "Id";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
#[serde(rename_all = "camelCase")]
pub struct Definition {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Formerly,
    pub entity_type: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sub_type: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Vec<Property>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub foreign_keys: Vec<ForeignKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra_primary_keys: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lists: Vec<List>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub transaction_types: Vec<String>,
    /// Messages as they were pasted. They are also the records that other definitions' foreign keys point to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub samples: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Property {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub custom: bool,
    /// Of a custom property. A central one has the type that the common model gives it.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub field_type: Option<FieldType>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// Whether it goes along with any message whose foreign key points to this record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub related_data: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<FormControl>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ForeignKey {
    pub name: String,
    pub entity_type: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sub_type: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct List {
    pub name: String,
    /// Of its items.
    pub definition: String,
}

impl Definition {
    pub fn is_complete(&self) -> bool {
        !self.transaction_types.is_empty()
    }

    /// Whether a foreign key or a list with this entity type and sub-type, which may be none, can lead here.
    pub fn is_of(&self, entity_type: &str, sub_type: &str) -> bool {
        is_same_type(&self.entity_type, entity_type) && (sub_type.is_empty() || self.sub_type == sub_type)
    }

    /// This definition after another has been renamed, or None if that does not touch it.
    pub fn following(&self, before: &Self, after: &Self) -> Option<Self> {
        self.lists.iter().find(|list| list.definition == before.name && before.name != after.name)?;
        let mut followed = self.clone();
        followed
            .lists
            .iter_mut()
            .filter(|list| list.definition == before.name)
            .for_each(|list| list.definition.clone_from(&after.name));
        Some(followed)
    }
}

impl Property {
    pub fn central<'a>(&self, entity_type: Option<&'a EntityType>) -> Option<&'a CentralProperty> {
        entity_type.filter(|_| !self.custom)?.property(&self.name)
    }

    pub fn type_in(&self, entity_type: Option<&EntityType>) -> FieldType {
        self.central(entity_type).map(|central| central.field_type).or(self.field_type).unwrap_or_default()
    }

    pub fn mapping_type(&self, entity_type: Option<&EntityType>) -> &'static str {
        match self.central(entity_type) {
            _ if self.custom => "CustomData",
            Some(central) if !central.references.is_empty() => "ForeignKey",
            _ => "Property",
        }
    }
}
