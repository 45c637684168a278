//! Outside formats, one module each. An export returns its text together with what the format could not say.

pub mod json_schema;
pub mod rows;
pub mod sql;

use schemawright_core::diagnostic::Noted;
use schemawright_core::payload::{Schema, storage_table};
use schemawright_core::text;
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use self::sql::Dialect;

/// What a model can be exported as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Target {
    JsonSchema,
    Postgres,
    Sqlite,
}

impl Target {
    /// `schema` must have no errors.
    pub fn export(self, schema: &Schema) -> Noted<String> {
        match self {
            Self::JsonSchema => {
                let Noted { value, notes } = json_schema::export(schema);
                Noted { value: text::to_json(&value), notes }
            }
            Self::Postgres => Dialect::Postgres.create(&storage_table(schema)),
            Self::Sqlite => Dialect::Sqlite.create(&storage_table(schema)),
        }
    }
}
