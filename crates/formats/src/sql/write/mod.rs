//! The one SQL generator.
//!
//! Models are first *fitted* to a dialect: turned into tables that it can say, with each difference noted as a loss.
//! Everything after that only spells.

mod constraints;
mod create;
mod expression;
mod family;
mod fit;
mod migrate;
mod parameters;
mod spelling;
mod statements;
pub mod warehouse;

use std::collections::HashMap;

use schemawright_core::diagnostic::{Diagnostic, Noted};
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Field, FieldType, Store, Table, TableName};

pub use self::migrate::{MIGRATED, migration};
pub use self::parameters::{Parameter, Statement};
use self::spelling::Spelling;
pub use self::statements::{DICTIONARY_COLUMNS, Purpose, Statements};
use crate::losses::Losses;

/// Some models as the tables of one database.
pub struct Database {
    pub models: Vec<Table>,
    spelling: Spelling,
    /// One for each model, in their order, and then those that the models imply.
    tables: Vec<Fitted>,
    positions: HashMap<(Store, String, String), usize>,
}

/// A table as the dialect can have it.
#[derive(Clone)]
struct Fitted {
    table: Table,
    /// The model that this is, or that implies it.
    owner: usize,
    /// The schema and the name in the database.
    name: (String, String),
    /// The virtual fields that are no columns, and that a select works out instead.
    selected_only: Vec<String>,
    /// The counters that the engine does not keep, and that an insert takes from the highest value so far.
    by_highest: Vec<String>,
    losses: Losses,
}

impl Database {
    /// The models must have no errors.
    pub fn new(models: Vec<Table>, dialect: Dialect) -> Self {
        fit::fit(models, Spelling { dialect, has_decimals: false })
    }

    /// For a SQLite that has been given the `decimal` collation and the `decimal_*` functions.
    pub fn with_exact_decimals(models: Vec<Table>) -> Self {
        fit::fit(models, Spelling { dialect: Dialect::Sqlite, has_decimals: true })
    }

    /// The script that creates the models at `chosen` and the tables that they imply.
    pub fn create(&self, chosen: &[usize]) -> Noted<String> {
        let mut is_chosen = vec![false; self.models.len()];
        for &index in chosen {
            is_chosen[index] = true;
        }
        let tables: Vec<&Fitted> = self.tables.iter().filter(|fitted| is_chosen[fitted.owner]).collect();
        Noted { value: create::script(self, &tables), notes: tables.into_iter().flat_map(Fitted::notes).collect() }
    }

    pub fn create_all(&self) -> Noted<String> {
        self.create(&(0..self.models.len()).collect::<Vec<_>>())
    }

    /// An insert with a `?` for each of `columns`, and none of the model's behaviour.
    pub fn plain_insert(&self, position: usize, columns: &[&str]) -> String {
        let names: Vec<String> = columns.iter().map(|name| self.identifier(name)).collect();
        format!(
            "INSERT INTO {} ({})\nVALUES ({})",
            self.name(position),
            names.join(", "),
            vec!["?"; names.len()].join(", ")
        )
    }

    pub fn statements(&self, model: usize) -> Statements<'_> {
        Statements::new(self, model)
    }

    pub fn position(&self, name: TableName<'_>) -> Option<usize> {
        self.positions.get(&(name.store, name.schema.to_owned(), name.name.to_owned())).copied()
    }

    /// Each table as it is created. The models' own come first, in their order.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().map(|fitted| &fitted.table)
    }

    /// The model that the table is, or is implied by.
    pub fn owner(&self, position: usize) -> usize {
        self.tables[position].owner
    }

    pub fn table(&self, position: usize) -> &Table {
        &self.tables[position].table
    }

    /// The name that the table has in the database, without its schema or quotes.
    pub fn plain_name(&self, position: usize) -> &str {
        &self.tables[position].name.1
    }

    /// The table's name as a statement has it.
    pub fn name(&self, position: usize) -> String {
        self.spelling.table(&self.tables[position])
    }

    pub fn identifier(&self, name: &str) -> String {
        self.spelling.identifier(name)
    }

    pub fn row_id(&self, position: usize) -> &'static str {
        self.tables[position].row_id()
    }

    fn find(&self, name: TableName<'_>) -> Option<&Fitted> {
        self.position(name).map(|position| &self.tables[position])
    }
}

impl Fitted {
    fn columns(&self) -> impl Iterator<Item = &Field> {
        self.table.fields.iter().filter(|field| !self.selected_only.contains(&field.name))
    }

    /// A name for SQLite's own number of a row that no field has taken.
    fn row_id(&self) -> &'static str {
        ["_rowid_", "rowid"].into_iter().find(|name| self.table.field_like(name).is_none()).unwrap_or("oid")
    }

    fn notes(&self) -> Vec<Diagnostic> {
        self.losses.notes(self.table.full_name())
    }
}

/// The type of a column as `dialect` writes it.
pub(crate) fn column_type(field: &Field, dialect: Dialect) -> String {
    Spelling { dialect, has_decimals: false }.column_type(field)
}

/// A value that a model has, as `dialect` writes it.
pub(crate) fn constant(field_type: FieldType, written: &str, dialect: Dialect) -> String {
    Spelling { dialect, has_decimals: false }.value(field_type, written)
}
