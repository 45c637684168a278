//! A model of any kind, and what identifies it.

use std::fmt;

use serde::de::{Deserializer, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use crate::diagnostic::Diagnostic;
use crate::path::Path;
use crate::payload::{self, Schema};
use crate::project::Folder;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Model {
    Payload(Schema),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Payload,
}

/// No two models of a project share this.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub kind: Kind,
    pub device_type: String,
    pub message_type: String,
    pub name: String,
}

impl Model {
    pub fn identity(&self) -> Identity {
        let Self::Payload(schema) = self;
        Identity {
            kind: Kind::Payload,
            device_type: schema.device_type.clone(),
            message_type: schema.message_type.clone(),
            name: schema.name.clone(),
        }
    }

    /// Every problem of the model, which stands at `at` in its file.
    pub fn check(&self, at: &Path) -> Vec<Diagnostic> {
        let Self::Payload(schema) = self;
        payload::check(schema, at)
    }

    /// Notes in `formerly` what has been renamed since `earlier`.
    pub fn record_renames(&mut self, earlier: &Self) {
        let (Self::Payload(schema), Self::Payload(earlier)) = (self, earlier);
        payload::record_renames(schema, earlier);
    }

    /// Adds `text` to the description of the innermost part of the model that `at` is in.
    pub fn describe(&mut self, at: &Path, text: &str) {
        let Self::Payload(schema) = self;
        let item = payload::Address::enclosing(at).and_then(|address| schema.root.get_mut(&address));
        let description = item.map_or(&mut schema.description, |item| &mut item.description);
        if !description.is_empty() {
            description.push(' ');
        }
        description.push_str(text);
    }
}

impl Identity {
    pub fn folder(&self) -> Folder {
        Folder::message_type(&self.device_type, &self.message_type)
    }

    pub fn filed_under(&self, folder: &Folder) -> Self {
        let message_type = folder.message_type.as_ref().unwrap_or(&self.message_type).clone();
        Self { device_type: folder.device_type.clone(), message_type, ..self.clone() }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.device_type, self.message_type, self.name)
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
        }
    }
}
