//! A field of a table, as it is written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::FieldType;
use crate::formerly::Formerly;
use crate::literal::Literal;
use crate::text::is_default;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "they are the independent switches of the file format")]
pub struct Field {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Formerly,
    #[serde(rename = "type")]
    pub field_type: FieldType,
    /// The type in the table's dialect, where that would otherwise be written back as another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub native_type: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mandatory: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<Literal>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub default_expression: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub allowed_values: Vec<Literal>,
    /// The expression that gives the value of a virtual field.
    #[serde(rename = "virtual", default, skip_serializing_if = "is_default")]
    pub formula: String,
    #[serde(skip_serializing_if = "is_default")]
    pub counter: Option<Counter>,
    /// Whether a new row gets a random UUID.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uuid: bool,
    /// Whether each update sets the field to the time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stamp_on_update: bool,
    /// Whether the value names a file that is stored elsewhere.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file_identifier: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub translation: Option<Translation>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Counter {
    pub from: CounterSource,
    /// Of the counter table, the sequence or the component.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The field of the counter table that holds the latest value.
    #[serde(skip_serializing_if = "is_default")]
    pub field: String,
    /// Picks the row of the counter table.
    #[serde(rename = "where", skip_serializing_if = "is_default")]
    pub condition: String,
    #[serde(skip_serializing_if = "is_default")]
    pub start: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub increment: Option<i64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CounterSource {
    #[default]
    Internal,
    Table,
    Sequence,
    /// Something on the user's server, which supplies the value with the row.
    Component,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Translation {
    /// The first stands in where another has no text.
    pub languages: Vec<String>,
    /// The table that holds the other languages. Without one, each language has a column.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dictionary: String,
}

impl Field {
    pub fn new(name: &str, field_type: FieldType) -> Self {
        Self { name: name.to_owned(), field_type, ..Self::default() }
    }

    pub fn is_virtual(&self) -> bool {
        !self.formula.is_empty()
    }

    pub fn has_default(&self) -> bool {
        self.default.is_some() || !self.default_expression.is_empty()
    }

    pub fn counts_from(&self, source: CounterSource) -> Option<&Counter> {
        self.counter.as_ref().filter(|counter| counter.from == source)
    }

    /// The table that the field's other languages are in.
    pub fn dictionary(&self) -> Option<&str> {
        self.translation.as_ref().map(|translation| translation.dictionary.as_str()).filter(|name| !name.is_empty())
    }

    /// Each language with its column, if the field has a column for each.
    pub fn language_columns(&self) -> Vec<(&str, String)> {
        let languages = self.translation.iter().filter(|_| self.dictionary().is_none()).flat_map(|it| &it.languages);
        languages
            .map(|language| (&**language, format!("{}_{}", self.name, language.to_lowercase().replace('-', "_"))))
            .collect()
    }

    /// A field that only holds the same values.
    pub fn plain(&self) -> Self {
        Self { description: self.description.clone(), ..Self::new(&self.name, self.field_type) }
    }
}

impl Counter {
    pub fn start(&self) -> i64 {
        self.start.unwrap_or(1)
    }

    pub fn increment(&self) -> i64 {
        self.increment.unwrap_or(1)
    }
}

impl CounterSource {
    pub fn label(self) -> &'static str {
        match self {
            Self::Internal => "Internal",
            Self::Table => "Counter table",
            Self::Sequence => "Sequence",
            Self::Component => "Server-side component",
        }
    }
}
