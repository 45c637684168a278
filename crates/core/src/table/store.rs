//! Where a table's rows live, and how those in Datastore get to a database that can be queried.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{Field, Fielded, Table};
use crate::text::is_default;

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Store {
    #[default]
    Relational,
    Datastore,
    Bigquery,
    Spanner,
    Javascript,
}

/// Where a project's Datastore data goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantArray, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Destination {
    CloudSql,
    Spanner,
    Bigquery,
}

/// Each write is mirrored to the twin.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mirroring {
    /// A [`SyncRule`](super::SyncRule). Without one, every row is mirrored.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rule: String,
}

/// The twin is filled anew at set times.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScheduledExport {
    /// The five fields of cron.
    pub schedule: String,
}

impl Store {
    pub fn label(self) -> &'static str {
        match self {
            Self::Relational => "Relational database",
            Self::Datastore => "Google Datastore",
            Self::Bigquery => "BigQuery",
            Self::Spanner => "Spanner",
            Self::Javascript => "JavaScript object",
        }
    }

    pub fn speaks_sql(self) -> bool {
        !matches!(self, Self::Datastore | Self::Javascript)
    }
}

impl Destination {
    pub fn label(self) -> &'static str {
        if self == Self::CloudSql { "Cloud SQL" } else { self.store().label() }
    }

    /// The store of the twins.
    pub fn store(self) -> Store {
        match self {
            Self::CloudSql => Store::Relational,
            Self::Spanner => Store::Spanner,
            Self::Bigquery => Store::Bigquery,
        }
    }
}

impl Default for ScheduledExport {
    fn default() -> Self {
        Self { schedule: "0 3 * * *".to_owned() }
    }
}

impl Table {
    pub fn needs_twin(&self) -> bool {
        self.store == Store::Datastore && (self.sync.is_some() || self.scheduled_export.is_some())
    }

    /// The twin that this table should have. Of an `existing` one, whatever still applies is kept.
    pub fn twin(&self, destination: Destination, existing: Option<&Self>) -> Self {
        let mut twin = existing.cloned().unwrap_or_else(|| Self {
            schema: self.schema.clone(),
            store: destination.store(),
            description: self.description.clone(),
            primary_key: self.row_key().to_vec(),
            logical_delete: self.logical_delete.clone(),
            ..Self::new(&self.name)
        });
        for index in (0..twin.fields.len()).rev() {
            let name = twin.fields[index].name.clone();
            let renamed =
                self.fields.iter().find(|field| field.formerly.contains(&name) && twin.field(&field.name).is_none());
            match (self.field(&name), renamed) {
                (Some(_), _) => {}
                (None, Some(field)) => twin.rename_field(index, &field.name),
                (None, None) => twin.remove_field(index),
            }
        }
        let counterpart = |field: &Field| match twin.field(&field.name) {
            Some(kept) if kept.field_type == field.field_type => kept.clone(),
            Some(retyped) => Field { formerly: retyped.formerly.clone(), ..field.plain() },
            None => field.plain(),
        };
        Self { fields: self.fields.iter().map(counterpart).collect(), ..twin }
    }
}
