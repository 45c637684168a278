//! A model of any kind, and what identifies it.

use std::fmt;

use serde::de::{Deserializer, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use crate::diagnostic::Diagnostic;
use crate::path::{Path, Step};
use crate::payload::{self, Schema};
use crate::project::Folder;
use crate::table::{Catalog, Store, Table, TableName};
use crate::text::top_level_text;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Model {
    Payload(Schema),
    Table(Table),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Payload,
    Table,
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
}

impl Model {
    /// With nothing in it.
    pub fn blank(Identity { namespace, name }: Identity) -> Self {
        match namespace {
            Namespace::Payload { device_type, message_type } => {
                Self::Payload(Schema { device_type, message_type, ..Schema::new(&name) })
            }
            Namespace::Table { store, schema } => Self::Table(Table { schema, store, ..Table::new(&name) }),
        }
    }

    pub fn identity(&self) -> Identity {
        match self {
            Self::Payload(Schema { name, device_type, message_type, .. }) => {
                let namespace =
                    Namespace::Payload { device_type: device_type.clone(), message_type: message_type.clone() };
                Identity { namespace, name: name.clone() }
            }
            Self::Table(table) => table.full_name().into(),
        }
    }

    pub fn schema(&self) -> Option<&Schema> {
        if let Self::Payload(schema) = self { Some(schema) } else { None }
    }

    pub fn schema_mut(&mut self) -> Option<&mut Schema> {
        if let Self::Payload(schema) = self { Some(schema) } else { None }
    }

    pub fn table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn table_mut(&mut self) -> Option<&mut Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// Every problem of the model, which stands at `at` in its file.
    pub fn check<'a>(&'a self, at: &Path, catalog: &Catalog<'a>) -> Vec<Diagnostic> {
        match self {
            Self::Payload(schema) => payload::check(schema, at),
            Self::Table(table) => table.check(at, catalog),
        }
    }

    /// Notes in `formerly` what has been renamed since `earlier`.
    pub fn record_renames(&mut self, earlier: &Self) {
        match (self, earlier) {
            (Self::Payload(schema), Self::Payload(earlier)) => payload::record_renames(schema, earlier),
            (Self::Table(table), Self::Table(earlier)) => table.record_renames(earlier),
            _ => {}
        }
    }

    /// Adds `text` to the description of the innermost part of the model that `at` is in.
    pub fn describe(&mut self, at: &Path, text: &str) {
        let description = match (self, at.0.as_slice()) {
            (Self::Payload(schema), _) => {
                let item = payload::Address::enclosing(at).and_then(|address| schema.root.get_mut(&address));
                item.map_or(&mut schema.description, |item| &mut item.description)
            }
            (Self::Table(table), [Step::Key(key), Step::Index(index), ..]) if key == "fields" => {
                table.fields.get_mut(*index).map_or(&mut table.description, |field| &mut field.description)
            }
            (Self::Table(table), _) => &mut table.description,
        };
        if !description.is_empty() {
            description.push(' ');
        }
        description.push_str(text);
    }
}

impl Identity {
    /// As far as it can be made out in a broken text.
    pub fn written_in(text: &str) -> Self {
        let (blank, written) = (Schema::new("untitled"), |key| top_level_text(text, key));
        let namespace = match written("kind").and_then(|kind| kind.parse().ok()).unwrap_or(Kind::Payload) {
            Kind::Payload => Namespace::Payload {
                device_type: written("deviceType").unwrap_or(blank.device_type),
                message_type: written("messageType").unwrap_or(blank.message_type),
            },
            Kind::Table => Namespace::Table {
                store: written("store").and_then(|store| store.parse().ok()).unwrap_or_default(),
                schema: written("schema").unwrap_or_default(),
            },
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
        }
    }

    pub fn kind(&self) -> Kind {
        match self.namespace {
            Namespace::Payload { .. } => Kind::Payload,
            Namespace::Table { .. } => Kind::Table,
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
            Self::Payload { device_type, message_type } => (device_type.as_str(), message_type),
            Self::Table { store: Store::Relational, schema } => ("Tables", schema),
            Self::Table { store, schema } => (store.label(), schema),
        };
        if inner.is_empty() { f.write_str(outer) } else { write!(f, "{outer} › {inner}") }
    }
}

/// The derived form of a tagged enum buffers its content, which would hide each value's place from the text reader.
impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum(Self::ENUM, Kind::VARIANTS, ModelVisitor)
    }
}

impl Model {
    /// The name under which a model asks the text reader to go by its `kind`.
    pub(crate) const ENUM: &str = "Model";
}

struct ModelVisitor;

impl<'de> Visitor<'de> for ModelVisitor {
    type Value = Model;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a model")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, model: A) -> Result<Model, A::Error> {
        match model.variant()? {
            (Kind::Payload, content) => content.newtype_variant().map(Model::Payload),
            (Kind::Table, content) => content.newtype_variant().map(Model::Table),
        }
    }
}
