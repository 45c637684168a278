//! The entity types that definitions are of: those of `data/common-model.json`, and a project's own.

use std::borrow::Cow;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::table::FieldType;
use crate::tabular::folded;
use crate::text::{self, is_default};

static SHIPPED: LazyLock<Vec<EntityType>> = LazyLock::new(|| {
    let file = text::read(include_str!("../../data/common-model.json")).file;
    file.map_or_default(|file| file.into_project().entity_types)
});

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EntityType {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub takes_sub_types: bool,
    /// The usual ones. A definition may have any other.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sub_types: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Vec<CentralProperty>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lists: Vec<CentralList>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CentralProperty {
    pub name: String,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub field_type: FieldType,
    /// The entity type whose key the property holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub references: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CentralList {
    pub name: String,
    /// Of its items.
    pub entity_type: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CommonModel(Vec<Cow<'static, EntityType>>);

impl CommonModel {
    /// One of a project's `own` types that has the name of a shipped one adds to that.
    pub fn with(own: &[EntityType]) -> Self {
        let mut types = SHIPPED.iter().map(Cow::Borrowed).collect::<Vec<_>>();
        for mut own in own.iter().filter(|own| !own.name.is_empty()).cloned() {
            own.takes_sub_types |= !own.sub_types.is_empty();
            let Some(known) = types.iter_mut().find(|known| is_same_type(&known.name, &own.name)).map(Cow::to_mut)
            else {
                types.push(Cow::Owned(own));
                continue;
            };
            known.takes_sub_types |= own.takes_sub_types;
            known.sub_types.extend(own.sub_types);
            known.properties.extend(own.properties);
            known.lists.extend(own.lists);
        }
        types.sort_by_cached_key(|it| it.name.to_lowercase());
        Self(types)
    }

    pub fn get(&self, name: &str) -> Option<&EntityType> {
        self.0
            .iter()
            .find(|it| it.name == name)
            .or_else(|| self.0.iter().find(|it| is_same_type(&it.name, name)))
            .map(AsRef::as_ref)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| it.name.as_str())
    }
}

/// `SalesOrder` is `Sales Order`.
pub fn is_same_type(one: &str, other: &str) -> bool {
    one == other || folded(one) == folded(other)
}

impl EntityType {
    pub fn property(&self, name: &str) -> Option<&CentralProperty> {
        self.properties.iter().find(|property| property.name == name)
    }

    pub fn list(&self, name: &str) -> Option<&CentralList> {
        self.lists.iter().find(|list| list.name == name)
    }
}
