//! The tables and views of a staging model's warehouse: what the SQL creates, and the diagram draws.

use strum::{IntoStaticStr, VariantArray};

use super::{Business, BusinessField, Staging, StagingEntity};
use crate::table::{Field, FieldType};

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Layer {
    Staging,
    Validation,
    Facts,
    Access,
}

/// What each entity has in the warehouse for people to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum Object {
    Delivered,
    Filtered,
    Validated,
    Anchor,
    Context,
    Current,
    History,
}

/// The warehouse's own columns.
pub const ID: &str = "_id";
pub const VALID_FROM: &str = "_valid_from";
pub const VALID_TO: &str = "_valid_to";
pub const DELIVERY: &str = "_delivery";
pub const RECORDED_FROM: &str = "_recorded_from";
pub const RECORDED_TO: &str = "_recorded_to";
pub const IS_DELETED: &str = "_is_deleted";
pub const ROW: &str = "_row";
pub const OWN_COLUMNS: [&str; 8] = [ID, VALID_FROM, VALID_TO, DELIVERY, RECORDED_FROM, RECORDED_TO, IS_DELETED, ROW];

impl Staging {
    /// Named after the model's schema or, without one, after the model.
    pub fn schema_of(&self, layer: Layer) -> String {
        format!("{}_{}", if self.schema.is_empty() { &self.name } else { &self.schema }, <&str>::from(layer))
    }
}

impl Object {
    pub fn layer(self) -> Layer {
        match self {
            Self::Delivered | Self::Filtered => Layer::Staging,
            Self::Validated => Layer::Validation,
            Self::Anchor | Self::Context => Layer::Facts,
            Self::Current | Self::History => Layer::Access,
        }
    }

    /// What follows the entity's name in its own.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Delivered | Self::Validated | Self::Current => "",
            Self::Filtered => "_filtered",
            Self::Anchor => "_anchor",
            Self::Context => "_context",
            Self::History => "_history",
        }
    }

    /// Those that its rows come from.
    pub fn sources(self) -> &'static [Self] {
        match self {
            Self::Delivered => &[],
            Self::Filtered => &[Self::Delivered],
            Self::Validated => &[Self::Filtered],
            Self::Anchor | Self::Context => &[Self::Validated],
            Self::History => &[Self::Anchor, Self::Context],
            Self::Current => &[Self::History],
        }
    }

    pub fn columns(self, entity: &StagingEntity, business: &Business) -> Vec<Field> {
        let own = |names: &[&str]| names.iter().map(|name| own_column(name)).collect::<Vec<_>>();
        let shape = entity.shape();
        let is_mandatory = |field: &BusinessField| shape.is_mandatory(&entity.fields[field.source].name);
        let mapped = |fields: &mut dyn Iterator<Item = &BusinessField>| {
            fields.map(|it| Field { mandatory: is_mandatory(it), ..Field::new(&it.name, it.field_type) }).collect()
        };
        let (all, delivered) =
            (mapped(&mut business.fields.iter()), entity.fields.iter().filter(|it| !it.is_virtual()));
        match self {
            Self::Delivered => vec![delivered.map(|it| Field::new(&it.name, FieldType::Text)).collect()],
            Self::Filtered => vec![entity.fields.iter().map(Field::plain).collect()],
            Self::Validated => vec![all, own(&[ID, ROW])],
            Self::Anchor => vec![own(&[ID]), mapped(&mut business.key_fields()), own(&[DELIVERY])],
            Self::Context => {
                vec![
                    own(&[ID, VALID_FROM, VALID_TO]),
                    mapped(&mut business.attributes()),
                    own(&[IS_DELETED, DELIVERY, RECORDED_FROM]),
                ]
            }
            Self::Current => vec![all],
            Self::History => vec![all, own(&[VALID_FROM, VALID_TO, RECORDED_FROM, RECORDED_TO, DELIVERY, ID])],
        }
        .concat()
    }
}

fn own_column(name: &str) -> Field {
    let field_type = match name {
        ID => FieldType::Text,
        DELIVERY | ROW => FieldType::BIGINT,
        IS_DELETED => FieldType::Boolean,
        _ => FieldType::Timestamp(None),
    };
    Field { mandatory: name != VALID_TO && name != RECORDED_TO, ..Field::new(name, field_type) }
}
