//! Staging models: what a supplier delivers, the rules that it must keep, and running those on its files.

mod check;
pub mod delivery;
mod edit;
mod handling;
mod infer;
mod mapping;
mod repair;
mod sampling;
pub mod warehouse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::handling::{Action, Handling};
pub use self::infer::{Inferred, infer};
pub use self::mapping::{Business, BusinessField, FieldMapping, Mapping};
pub use self::repair::{Repair, Suggestion};
use crate::formerly::Formerly;
use crate::table::{Check, Field, Key, Store, Table, TableName};
use crate::tabular::Format;
use crate::text::{is_default, yes};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Staging {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Formerly,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schema: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Format,
    /// Whether a delivery has only what is new or changed, so that the warehouse deletes nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delta: bool,
    pub entities: Vec<StagingEntity>,
}

/// The rows of one file or sheet. A field with a formula is computed, and the others are delivered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StagingEntity {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Formerly,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub primary_key: Vec<String>,
    /// The alternate keys.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unique_keys: Vec<Key>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checks: Vec<Check>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parents: Vec<Parent>,
    #[serde(skip_serializing_if = "is_default")]
    pub timeline: Option<Timeline>,
    /// Words such as `n/a` that stand for no value, outside text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub empty_values: Vec<String>,
    /// Whether they do so in text too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub empty_values_in_text: bool,
    /// Conditions that a row must meet to be looked at.
    #[serde(default, skip_serializing_if = "is_default")]
    pub filters: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_violation: Vec<Handling>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mapping: Mapping,
    /// Delimited text to try the entity on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub samples: String,
}

/// The rows of another entity, or of the same one, that an entity's rows belong to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Parent {
    pub from: Vec<String>,
    pub entity: String,
    /// Without these, the parent's primary key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Vec<String>,
    #[serde(default = "yes", skip_serializing_if = "bool::clone")]
    pub parent_exists: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub child_exists: bool,
}

/// The periods in which the rows of each key hold. They include their start and not their end; an empty end is open.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Timeline {
    #[serde(default)]
    pub key: Vec<String>,
    pub from: String,
    pub to: String,
    /// Whether gaps are reported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gaps: bool,
}

impl Staging {
    /// With one entity of the same name.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), entities: vec![StagingEntity::new(name)], ..Self::default() }
    }

    pub fn position(&self, entity: &str) -> Option<usize> {
        self.entities.iter().position(|it| it.name == entity)
    }

    /// `schema.table`.
    pub fn table_name(&self, entity: &StagingEntity) -> String {
        TableName { store: Store::Relational, schema: &self.schema, name: &entity.name }.to_string()
    }
}

impl StagingEntity {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn position(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|it| it.name == field)
    }

    /// A table of its fields and keys, with every field as if it were delivered.
    pub(crate) fn shape(&self) -> Table {
        let fields = self.fields.iter().map(|field| Field { formula: String::new(), ..field.clone() }).collect();
        Table {
            fields,
            primary_key: self.primary_key.clone(),
            unique_keys: self.unique_keys.clone(),
            ..Table::new(&self.name)
        }
    }
}

impl Default for Parent {
    fn default() -> Self {
        Self { from: Vec::new(), entity: String::new(), to: Vec::new(), parent_exists: true, child_exists: false }
    }
}

impl Parent {
    pub fn target_fields<'a>(&'a self, parent: &'a StagingEntity) -> &'a [String] {
        if self.to.is_empty() { &parent.primary_key } else { &self.to }
    }
}
