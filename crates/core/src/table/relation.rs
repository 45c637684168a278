//! A table's references to rows of other tables, or of itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Table, TableName};
use crate::tabular::folded;
use crate::text::{is_default, yes};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Relation {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub from: Vec<String>,
    /// Of the other table, if it is not this one's. Empty text is no schema.
    #[serde(skip_serializing_if = "is_default")]
    pub schema: Option<String>,
    pub table: String,
    pub to: Vec<String>,
    /// Whether it is a foreign key in the database.
    #[serde(default = "yes", skip_serializing_if = "bool::clone")]
    pub enforced: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_delete: Action,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_update: Action,
}

/// What happens to a row when the row that it refers to goes, or gets another key.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    #[default]
    NoAction,
    Restrict,
    Cascade,
    SetNull,
    SetDefault,
}

impl Action {
    /// As SQL says it, in lower case.
    pub fn words(self) -> &'static str {
        match self {
            Self::NoAction => "no action",
            Self::Restrict => "restrict",
            Self::Cascade => "cascade",
            Self::SetNull => "set null",
            Self::SetDefault => "set default",
        }
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::NoAction | Self::Restrict)
    }
}

impl Default for Relation {
    fn default() -> Self {
        Self {
            name: String::new(),
            from: Vec::new(),
            schema: None,
            table: String::new(),
            to: Vec::new(),
            enforced: true,
            on_delete: Action::NoAction,
            on_update: Action::NoAction,
        }
    }
}

impl Relation {
    /// The table that the relation leads to from `owner`.
    pub fn target<'a>(&'a self, owner: &'a Table) -> TableName<'a> {
        TableName { store: owner.store, schema: self.schema.as_deref().unwrap_or(&owner.schema), name: &self.table }
    }

    /// Points the relation, which is in a table of `own_schema`, at a table.
    pub fn aim(&mut self, own_schema: &str, schema: &str, table: &str) {
        self.schema = (schema != own_schema).then(|| schema.to_owned());
        table.clone_into(&mut self.table);
    }

    /// Points the relation at the key of `target`. If it has no fields yet, it takes those that are named after that key.
    pub fn lead_to(&mut self, owner: &Table, target: &Table) {
        self.aim(&owner.schema, &target.schema, &target.name);
        self.to = target.row_key().to_vec();
        let counterpart = |part: &String| {
            let stems =
                [target.name.as_str(), target.name.trim_end_matches('s')].map(|stem| folded(&format!("{stem}{part}")));
            let namesake = owner.field(part).filter(|_| owner.primary_key != self.to);
            owner
                .fields
                .iter()
                .find(|field| stems.contains(&folded(&field.name)))
                .or(namesake)
                .map(|field| field.name.clone())
        };
        if self.from.is_empty() {
            self.from = self.to.iter().map(counterpart).collect::<Option<_>>().unwrap_or_default();
        }
    }

    /// How many rows of `owner` there can be for how many of the other table.
    pub fn cardinality(&self, owner: &Table) -> &'static str {
        match owner.multiplicity(&self.from) {
            (true, false) => "one to one",
            (true, true) => "one to zero or one",
            (false, false) => "many to one",
            (false, true) => "many to zero or one",
        }
    }
}
