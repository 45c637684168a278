//! Tables: their fields, keys and relations, how they are written, and where they are stored.

mod behaviour;
mod catalog;
mod changes;
mod check;
mod edit;
mod field;
mod field_grid;
mod field_type;
mod relation;
pub mod sandbox;
mod store;
mod sync_rule;
mod value;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::behaviour::{Increment, Locking, LogicalDelete, RecordChanged, Suggestion};
pub use self::catalog::{Catalog, TableName};
pub use self::check::FIELD_LIMIT;
pub(crate) use self::edit::rename_in_expression;
pub use self::edit::{Fielded, name_in_expression};
pub use self::field::{Counter, CounterSource, Field, Translation};
pub use self::field_grid::FieldColumn;
pub use self::field_type::{Family, FieldType, Width};
pub use self::relation::{Action, Relation};
pub use self::store::{Destination, Mirroring, ScheduledExport, Store};
pub use self::sync_rule::SyncRule;
pub use self::value::{BOOLEAN_WORDS, Misfit, boolean};
use crate::formerly::Formerly;
use crate::sheet::Column;
use crate::sql::Dialect;
use crate::text::is_default;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Formerly,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schema: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub store: Store,
    /// What the table's expressions and native types are written in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialect: Dialect,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub primary_key: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unique_keys: Vec<Key>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub indexes: Vec<Index>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checks: Vec<Check>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub relations: Vec<Relation>,
    #[serde(skip_serializing_if = "is_default")]
    pub logical_delete: Option<LogicalDelete>,
    #[serde(skip_serializing_if = "is_default")]
    pub version: Option<Locking>,
    #[serde(skip_serializing_if = "is_default")]
    pub record_changed: Option<RecordChanged>,
    #[serde(skip_serializing_if = "is_default")]
    pub sync: Option<Mirroring>,
    #[serde(skip_serializing_if = "is_default")]
    pub scheduled_export: Option<ScheduledExport>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Key {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub fields: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Index {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub fields: Vec<String>,
    /// Those of the fields that are sorted from high to low.
    #[serde(default, skip_serializing_if = "is_default")]
    pub descending: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unique: bool,
    /// Which rows are in the index.
    #[serde(rename = "where", default, skip_serializing_if = "is_default")]
    pub condition: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub expression: String,
}

impl Table {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The field as SQL finds it: whatever the case.
    pub fn field_like(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name))
    }

    /// What reading the table gives: each field, and after a translated one its column for each language.
    pub fn columns(&self) -> Vec<Column> {
        let columns = |field: &Field| {
            let names =
                [field.name.clone()].into_iter().chain(field.language_columns().into_iter().map(|(_, name)| name));
            names.map(|name| Column::new(&name, field.field_type)).collect::<Vec<_>>()
        };
        self.fields.iter().flat_map(columns).collect()
    }

    pub fn is_mandatory(&self, name: &str) -> bool {
        self.primary_key.iter().any(|part| part == name) || self.field(name).is_some_and(|field| field.mandatory)
    }

    /// The primary key, then the unique keys.
    pub fn keys(&self) -> impl Iterator<Item = &[String]> {
        let unique = self.unique_keys.iter().map(|key| &key.fields);
        let indexes = self.indexes.iter().filter(|it| it.unique && it.condition.is_empty()).map(|index| &index.fields);
        [&self.primary_key].into_iter().chain(unique).chain(indexes).map(Vec::as_slice).filter(|key| !key.is_empty())
    }

    /// The key that has just these fields, in any order.
    pub fn key_of(&self, fields: &[String]) -> Option<&[String]> {
        self.keys().find(|key| key.len() == fields.len() && key.iter().all(|name| fields.contains(name)))
    }

    /// The key by which a row is found: the first whose fields are all mandatory, or else the first.
    pub fn row_key(&self) -> &[String] {
        let is_complete = |key: &&[String]| key.iter().all(|name| self.is_mandatory(name));
        self.keys().find(is_complete).or_else(|| self.keys().next()).unwrap_or_default()
    }

    /// Those of all translated fields, each once.
    pub fn languages(&self) -> Vec<String> {
        let all =
            self.fields.iter().flat_map(|field| &field.translation).flat_map(|translation| &translation.languages);
        all.cloned().collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// Whether no two rows have the same values in `fields`, and whether a row can be without one of them.
    pub fn multiplicity(&self, fields: &[String]) -> (bool, bool) {
        (
            self.keys().any(|key| key.iter().all(|name| fields.contains(name))),
            fields.iter().any(|name| !self.is_mandatory(name)),
        )
    }

    pub fn is_writable(&self) -> bool {
        self.why_read_only().is_none()
    }

    pub fn why_read_only(&self) -> Option<&'static str> {
        match self.keys().next() {
            _ if self.store == Store::Javascript => Some("A JavaScript object is read-only."),
            None => Some("A table without a primary or unique key is read-only."),
            Some(_) => None,
        }
    }
}
