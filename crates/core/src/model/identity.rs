//! What identifies a model.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantNames};

use super::Model;
use crate::payload::Schema;
use crate::project::Folder;
use crate::table::{Store, TableName};
use crate::text::top_level_text;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Payload,
    Table,
    Definition,
    Entity,
    Staging,
    Extension,
}

/// No two models of a project share this.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    #[serde(flatten)]
    pub namespace: Namespace,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Namespace {
    Payload { device_type: String, message_type: String },
    Table { store: Store, schema: String },
    Definition,
    Entity,
    Staging { schema: String },
    Extension,
}

impl Kind {
    /// Of a list of such models.
    pub fn title(self) -> &'static str {
        match self {
            Self::Payload => "Payload schemas",
            Self::Table => "Tables",
            Self::Definition => "Schema definitions",
            Self::Entity => "Replication entities",
            Self::Staging => "Staging models",
            Self::Extension => "Custom extensions",
        }
    }
}

impl Identity {
    /// In the default namespace of its kind.
    pub fn unnamed(kind: Kind) -> Self {
        Self::of_kind(kind, |_| None)
    }

    /// As far as it can be made out in a broken text.
    pub fn written_in(text: &str) -> Self {
        let written = |key: &str| top_level_text(text, key);
        Self::of_kind(written("kind").and_then(|kind| kind.parse().ok()).unwrap_or(Kind::Payload), written)
    }

    fn of_kind(kind: Kind, written: impl Fn(&str) -> Option<String>) -> Self {
        let blank = Schema::new("untitled");
        let namespace = match kind {
            Kind::Payload => Namespace::Payload {
                device_type: written("deviceType").unwrap_or(blank.device_type),
                message_type: written("messageType").unwrap_or(blank.message_type),
            },
            Kind::Table => Namespace::Table {
                store: written("store").and_then(|store| store.parse().ok()).unwrap_or_default(),
                schema: written("schema").unwrap_or_default(),
            },
            Kind::Definition => Namespace::Definition,
            Kind::Entity => Namespace::Entity,
            Kind::Staging => Namespace::Staging { schema: written("schema").unwrap_or_default() },
            Kind::Extension => Namespace::Extension,
        };
        Self { namespace, name: written("name").unwrap_or(blank.name) }
    }

    /// Its keys in a file with their values, the outermost first.
    pub fn parts(&self) -> [(&'static str, &str); 3] {
        match &self.namespace {
            Namespace::Payload { device_type, message_type } => {
                [("deviceType", device_type), ("messageType", message_type), ("name", &self.name)]
            }
            Namespace::Table { store, schema } => [("store", store.into()), ("schema", schema), ("name", &self.name)],
            Namespace::Staging { schema } => [("kind", self.kind().into()), ("schema", schema), ("name", &self.name)],
            Namespace::Definition | Namespace::Entity | Namespace::Extension => {
                [("", ""), ("kind", self.kind().into()), ("name", &self.name)]
            }
        }
    }

    pub fn kind(&self) -> Kind {
        match self.namespace {
            Namespace::Payload { .. } => Kind::Payload,
            Namespace::Table { .. } => Kind::Table,
            Namespace::Definition => Kind::Definition,
            Namespace::Entity => Kind::Entity,
            Namespace::Staging { .. } => Kind::Staging,
            Namespace::Extension => Kind::Extension,
        }
    }

    /// Only payload schemas are filed in folders.
    pub fn folder(&self) -> Option<Folder> {
        let Namespace::Payload { device_type, message_type } = &self.namespace else { return None };
        Some(Folder::message_type(device_type, message_type))
    }

    pub fn is_in(&self, folder: &Folder) -> bool {
        self.folder().is_some_and(|own| folder.contains(&own))
    }

    /// The payload schema of this name in a message type.
    pub fn filed_under(&self, folder: &Folder) -> Self {
        Model::Payload(Schema::new(&self.name).filed_under(folder)).identity()
    }

    /// Its name, after any schema that it is in as a table.
    pub fn label(&self) -> String {
        self.table_name().map_or(self.name.clone(), |name| name.to_string())
    }

    pub fn table_name(&self) -> Option<TableName<'_>> {
        let Namespace::Table { store, schema } = &self.namespace else { return None };
        Some(TableName { store: *store, schema, name: &self.name })
    }
}

impl From<TableName<'_>> for Identity {
    fn from(TableName { store, schema, name }: TableName<'_>) -> Self {
        Self { namespace: Namespace::Table { store, schema: schema.to_owned() }, name: name.to_owned() }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.parts().map(|(_, part)| part);
        f.write_str(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/"))
    }
}

impl fmt::Display for Namespace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (outer, inner) = match self {
            Self::Payload { device_type, message_type } => (device_type.as_str(), message_type.as_str()),
            Self::Table { store: Store::Relational, schema } => (Kind::Table.title(), schema.as_str()),
            Self::Table { store, schema } => (store.label(), schema.as_str()),
            Self::Definition => (Kind::Definition.title(), ""),
            Self::Entity => (Kind::Entity.title(), ""),
            Self::Staging { schema } => (Kind::Staging.title(), schema.as_str()),
            Self::Extension => (Kind::Extension.title(), ""),
        };
        if inner.is_empty() { f.write_str(outer) } else { write!(f, "{outer} › {inner}") }
    }
}
