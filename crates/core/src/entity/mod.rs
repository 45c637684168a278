//! Replication entities: how the rows of tables become JSON documents, and back.

mod documents;
mod plan;
mod query;
mod related;
mod reverse;

use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::documents::{Change, Rows, Snapshot};
pub use self::plan::{DEPTH_LIMIT, Member, Plan};
pub use self::query::{Reference, references};
pub use self::reverse::Reversed;
use crate::formerly::Formerly;
use crate::table::Table;
use crate::text::is_default;

/// The key under which every document has its entity's type.
pub const TYPE_KEY: &str = "type";

/// From the names of columns to other names, in order.
pub type Mapping = IndexMap<String, String>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Formerly,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schema: String,
    #[serde(skip_serializing_if = "is_default")]
    pub mapping: Option<Mapping>,
    #[serde(skip_serializing_if = "is_default")]
    pub query: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub data_modeling: Option<Box<Source>>,
    #[serde(rename = "type")]
    pub document_type: String,
    /// In the target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scope: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: KeyRule,
    /// The keys of a Gluesync configuration that mean nothing here, as a JSON object.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gluesync: String,
}

/// A table, with what a document takes from it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub table: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schema: String,
    #[serde(rename = "as", default, skip_serializing_if = "is_default")]
    pub shape: Shape,
    /// Its key in the document, unless it is flattened in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// From its own columns to those of the table that it is embedded in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Mapping,
    /// Without one, every column is taken under its own name.
    #[serde(skip_serializing_if = "is_default")]
    pub mapping: Option<Mapping>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub embeds: Vec<Self>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gluesync: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Object,
    Flat,
    Array,
}

/// By default, the entity's name and the table's key, with `::` between them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct KeyRule {
    #[serde(skip_serializing_if = "is_default")]
    pub prefix: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub separator: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, VariantArray)]
pub enum Method {
    #[default]
    FullTable,
    Mapping,
    Query,
    DataModeling,
}

impl Method {
    pub fn label(self) -> &'static str {
        match self {
            Self::FullTable => "Full table",
            Self::Mapping => "Mapping",
            Self::Query => "Query",
            Self::DataModeling => "Data modeling",
        }
    }
}

impl Shape {
    pub fn label(self) -> &'static str {
        match self {
            Self::Object => "an object",
            Self::Flat => "flattened in",
            Self::Array => "an array",
        }
    }
}

impl Entity {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), document_type: name.to_lowercase(), ..Self::default() }
    }

    pub fn method(&self) -> Method {
        match self {
            Self { query: Some(_), .. } => Method::Query,
            Self { data_modeling: Some(_), .. } => Method::DataModeling,
            Self { mapping: Some(_), .. } => Method::Mapping,
            _ => Method::FullTable,
        }
    }

    /// Goes over to another method, from the same table, which is `table` if the project has it.
    pub fn set_method(&mut self, method: Method, table: Option<&Table>) {
        let mut root = self.root().map_or_default(Cow::into_owned);
        if let Some((schema, name)) = self.tables().into_iter().next() {
            (root.schema, root.table) = (schema, name);
        }
        (self.table, self.schema, self.mapping, self.query, self.data_modeling) = Default::default();
        match method {
            Method::FullTable => (self.table, self.schema) = (root.table, root.schema),
            Method::Mapping => {
                self.mapping = Some(root.mapping_in(table));
                (self.table, self.schema) = (root.table, root.schema);
            }
            Method::Query => self.query = Some(format!("SELECT *\nFROM {}", root.quoted_name())),
            Method::DataModeling => self.data_modeling = Some(root.into()),
        }
    }

    /// The table that gives a document for each of its rows. A query has none.
    pub fn root(&self) -> Option<Cow<'_, Source>> {
        let Self { table, schema, mapping, .. } = self;
        let own =
            || Source { table: table.clone(), schema: schema.clone(), mapping: mapping.clone(), ..Source::default() };
        self.query.is_none().then(|| self.data_modeling.as_deref().map_or_else(|| Cow::Owned(own()), Cow::Borrowed))
    }

    /// The schema and the name of each table that it reads, as they are written, and each once.
    pub fn tables(&self) -> Vec<(String, String)> {
        let (root, named) = (self.root(), self.query.iter().flat_map(|query| references(query)));
        let sources = root.iter().flat_map(|root| root.all()).map(|it| (it.schema.clone(), it.table.clone()));
        let all = sources.chain(named.map(|it| (it.schema, it.table))).filter(|(_, table)| !table.is_empty());
        all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}

impl Source {
    /// Itself, and all that is embedded in it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.embeds.iter().flat_map(Self::all)).collect()
    }

    /// Its mapping, written out.
    pub fn mapping_in(&self, table: Option<&Table>) -> Mapping {
        let every = || table.into_iter().flat_map(Table::columns).map(|it| (it.name.clone(), it.name)).collect();
        self.mapping.clone().unwrap_or_else(every)
    }

    fn quoted_name(&self) -> String {
        let parts = [&self.schema, &self.table].into_iter().filter(|part| !part.is_empty());
        parts.map(|part| format!("\"{}\"", part.replace('"', "\"\""))).collect::<Vec<_>>().join(".")
    }
}
