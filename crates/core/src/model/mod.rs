//! A model of any kind.

mod identity;

use std::fmt;

use schemars::JsonSchema;
use serde::de::{Deserializer, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

pub use self::identity::{Identity, Kind, Namespace};
use crate::definition::Definition;
use crate::diagnostic::Diagnostic;
use crate::entity::Entity;
use crate::extension::Extension;
use crate::formerly::Formerly;
use crate::path::{Path, Step};
use crate::payload::{self, Schema};
use crate::project::Context;
use crate::staging::Staging;
use crate::table::{Fielded, Table};
use crate::tabular::folded;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Model {
    Payload(Schema),
    Table(Table),
    Definition(Definition),
    Entity(Entity),
    Staging(Staging),
    Extension(Extension),
}

macro_rules! accessors {
    ($kind:ident($content:ty): $get:ident, $get_mut:ident) => {
        pub fn $get(&self) -> Option<&$content> {
            if let Self::$kind(content) = self { Some(content) } else { None }
        }

        pub fn $get_mut(&mut self) -> Option<&mut $content> {
            if let Self::$kind(content) = self { Some(content) } else { None }
        }
    };
}

impl Model {
    /// With nothing in it.
    pub fn blank(Identity { namespace, name }: Identity) -> Self {
        match namespace {
            Namespace::Payload { device_type, message_type } => {
                Self::Payload(Schema { device_type, message_type, ..Schema::new(&name) })
            }
            Namespace::Table { store, schema } => Self::Table(Table { schema, store, ..Table::new(&name) }),
            Namespace::Definition => {
                let common = crate::definition::CommonModel::with(&[]);
                let entity_type = common.names().find(|it| folded(it) == folded(&name)).unwrap_or_default().to_owned();
                Self::Definition(Definition { name, entity_type, ..Definition::default() })
            }
            Namespace::Entity => Self::Entity(Entity::new(&name)),
            Namespace::Staging { schema } => Self::Staging(Staging { schema, ..Staging::new(&name) }),
            Namespace::Extension => Self::Extension(Extension { name, ..Extension::default() }),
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
            Self::Definition(it) => Identity { namespace: Namespace::Definition, name: it.name.clone() },
            Self::Entity(it) => Identity { namespace: Namespace::Entity, name: it.name.clone() },
            Self::Staging(it) => {
                Identity { namespace: Namespace::Staging { schema: it.schema.clone() }, name: it.name.clone() }
            }
            Self::Extension(it) => Identity { namespace: Namespace::Extension, name: it.name.clone() },
        }
    }

    /// The present one and the former ones.
    pub fn names(&self) -> (&str, &Formerly) {
        let (Self::Payload(Schema { name, formerly, .. })
        | Self::Table(Table { name, formerly, .. })
        | Self::Definition(Definition { name, formerly, .. })
        | Self::Entity(Entity { name, formerly, .. })
        | Self::Staging(Staging { name, formerly, .. })
        | Self::Extension(Extension { name, formerly, .. })) = self;
        (name, formerly)
    }

    /// The name and the place of each field, item or property.
    pub fn fields(&self) -> Vec<(&str, Path)> {
        fn listed<'a>(at: &Path, names: impl Iterator<Item = &'a String>) -> Vec<(&'a str, Path)> {
            names.enumerate().map(|(index, name)| (name.as_str(), at.join(index).join("name"))).collect()
        }
        match self {
            Self::Table(table) => listed(&["fields"].into(), table.fields.iter().map(|it| &it.name)),
            Self::Definition(definition) => {
                listed(&["properties"].into(), definition.properties.iter().map(|it| &it.name))
            }
            Self::Staging(staging) => {
                let entities = staging.entities.iter().enumerate();
                entities
                    .flat_map(|(index, entity)| {
                        listed(
                            &Path::from(["entities"]).join(index).join("fields"),
                            entity.fields.iter().map(|it| &it.name),
                        )
                    })
                    .collect()
            }
            Self::Payload(schema) => {
                let (mut pending, mut found) = (vec![(&schema.root, Path::from(["root"]))], Vec::new());
                while let Some((item, at)) = pending.pop() {
                    found.extend(item.r#type.is_stored().then(|| (item.name.as_str(), at.join("name"))));
                    pending.extend(item.children_at(&at).collect::<Vec<_>>().into_iter().rev());
                }
                found
            }
            Self::Entity(_) | Self::Extension(_) => Vec::new(),
        }
    }

    accessors!(Payload(Schema): schema, schema_mut);
    accessors!(Table(Table): table, table_mut);
    accessors!(Definition(Definition): definition, definition_mut);
    accessors!(Entity(Entity): entity, entity_mut);
    accessors!(Staging(Staging): staging, staging_mut);
    accessors!(Extension(Extension): extension, extension_mut);

    /// The table, or the staging entity at `entity`.
    pub fn fielded(&self, entity: usize) -> Option<&dyn Fielded> {
        match self {
            Self::Staging(staging) => Some(staging.entities.get(entity)?),
            other => Some(other.table()?),
        }
    }

    pub fn change_fields<T>(&mut self, entity: usize, change: impl FnOnce(&mut dyn Fielded) -> T) -> Option<T> {
        match self {
            Self::Staging(staging) => staging.change_entity(entity, |entity| change(entity)),
            other => Some(change(other.table_mut()?)),
        }
    }

    /// The messages that are kept with the model, if it is of a kind that has any.
    pub fn samples(&self) -> Option<&String> {
        self.schema().map(|it| &it.samples).or(self.definition().map(|it| &it.samples))
    }

    pub fn samples_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Payload(Schema { samples, .. }) | Self::Definition(Definition { samples, .. }) => Some(samples),
            Self::Table(_) | Self::Entity(_) | Self::Staging(_) | Self::Extension(_) => None,
        }
    }

    /// What the model's messages are validated by. Fails with a sentence.
    pub fn message_schema(&self, context: &Context<'_>) -> Result<Schema, String> {
        match self {
            Self::Payload(schema) => Ok(schema.clone()),
            Self::Definition(definition) => definition.message_schema(&context.library),
            _ => Err(format!("{} has no messages; only a payload schema or a definition has.", self.identity().name)),
        }
    }

    /// Every problem of the model, which stands at `at` in its file.
    pub fn check<'a>(&'a self, at: &Path, context: &Context<'a>) -> Vec<Diagnostic> {
        match self {
            Self::Payload(schema) => payload::check(schema, at),
            Self::Table(table) => table.check(at, &context.catalog),
            Self::Definition(definition) => definition.check(at, &context.library),
            Self::Entity(entity) => entity.check(at, &context.catalog),
            Self::Staging(staging) => [staging.check(at), staging.check_mappings(at, &context.catalog)].concat(),
            Self::Extension(extension) => extension.check(at),
        }
    }

    /// This model after another has changed from `before` to `after`, or None if that does not touch it.
    pub fn following(&self, before: &Self, after: &Self) -> Option<Self> {
        match (self, before, after) {
            (Self::Table(own), Self::Table(before), Self::Table(after)) => {
                own.following(before, after).map(Self::Table)
            }
            (Self::Entity(own), Self::Table(before), Self::Table(after)) => {
                own.following(before, after).map(Self::Entity)
            }
            (Self::Staging(own), Self::Table(before), Self::Table(after)) => {
                own.following(before, after).map(Self::Staging)
            }
            (Self::Definition(own), Self::Definition(before), Self::Definition(after)) => {
                own.following(before, after).map(Self::Definition)
            }
            _ => None,
        }
    }

    /// Notes in `formerly` what has been renamed since `earlier`.
    pub fn record_renames(&mut self, earlier: &Self) {
        match (self, earlier) {
            (Self::Payload(schema), Self::Payload(earlier)) => payload::record_renames(schema, earlier),
            (Self::Table(table), Self::Table(earlier)) => table.record_renames(earlier),
            (Self::Definition(it), Self::Definition(earlier)) => it.formerly.record(&earlier.name, &it.name),
            (Self::Entity(it), Self::Entity(earlier)) => it.formerly.record(&earlier.name, &it.name),
            (Self::Staging(it), Self::Staging(earlier)) => it.record_renames(earlier),
            (Self::Extension(it), Self::Extension(earlier)) => it.formerly.record(&earlier.name, &it.name),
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
            (Self::Definition(it), [Step::Key(key), Step::Index(index), ..]) if key == "properties" => {
                it.properties.get_mut(*index).map_or(&mut it.description, |property| &mut property.description)
            }
            (Self::Staging(it), [Step::Key(key), Step::Index(index), rest @ ..]) if key == "entities" => {
                it.entities.get_mut(*index).map_or(&mut it.description, |entity| match rest {
                    [Step::Key(key), Step::Index(index), ..] if key == "fields" => {
                        entity.fields.get_mut(*index).map_or(&mut entity.description, |field| &mut field.description)
                    }
                    _ => &mut entity.description,
                })
            }
            (
                Self::Table(Table { description, .. })
                | Self::Definition(Definition { description, .. })
                | Self::Entity(Entity { description, .. })
                | Self::Staging(Staging { description, .. })
                | Self::Extension(Extension { description, .. }),
                _,
            ) => description,
        };
        if !description.is_empty() {
            description.push(' ');
        }
        description.push_str(text);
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
            (Kind::Definition, content) => content.newtype_variant().map(Model::Definition),
            (Kind::Entity, content) => content.newtype_variant().map(Model::Entity),
            (Kind::Staging, content) => content.newtype_variant().map(Model::Staging),
            (Kind::Extension, content) => content.newtype_variant().map(Model::Extension),
        }
    }
}
