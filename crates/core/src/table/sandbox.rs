//! What can be asked of the sandbox, and what it answers. The sandbox is a crate of its own, so that the page can speak
//! to it without carrying SQLite.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::Identity;
use crate::report::Report;
use crate::sheet::Sheet;
use crate::tabular::{Format, Question};

/// Values by the names of their columns.
pub type Row = BTreeMap<String, Option<String>>;

/// Who is looking at which rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub table: Identity,
    pub shows_deleted: bool,
    pub language: String,
    pub user: String,
    pub offset: usize,
}

/// A write through the model. A row that is there is given as it was read, with its key and version.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Write {
    Insert(Row),
    Update { row: Row, changes: Row },
    Delete(Row),
    Restore(Row),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Action {
    Read,
    /// All are done, or none.
    Write(Vec<Write>),
    /// Someone else updates the row, and then the user does with the version from before.
    UpdateStale(Row),
    /// Fills the twin anew.
    CopyToTwin,
    Console(String),
    /// The name of each file that comes with the request.
    Load(Vec<String>, Format),
    Empty,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub page: Page,
    pub ran: Vec<Ran>,
    pub effect: Effect,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    #[default]
    None,
    /// This and the next are sentences.
    Done(String),
    Refused(String),
    /// With whether the sheet holds only the first rows.
    Queried(Arc<Sheet>, bool),
    Loaded(Loaded),
    Asks(Question),
}

/// Some of a table's rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// As the console knows it.
    pub table: String,
    pub sheet: Sheet,
    /// The columns by which a row is found.
    pub key: Vec<String>,
    /// For each column, what gives it its value if the user does not.
    pub sources: Vec<Option<String>>,
    /// For each row.
    pub is_deleted: Vec<bool>,
    pub offset: usize,
    pub total: usize,
}

/// A statement that was run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ran {
    pub purpose: String,
    pub sql: String,
    /// Each as `name = value`.
    pub parameters: Vec<String>,
    /// How many rows it changed, or why it failed.
    pub outcome: Result<usize, String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Loaded {
    pub report: Report,
    /// Sentences on the columns and tables that were absent or left out.
    pub notes: Vec<String>,
}

impl Page {
    /// The row that has the key of `row` now, or else `row` itself.
    pub fn latest(&self, row: Row) -> Row {
        let key: Vec<_> =
            self.sheet.columns.iter().enumerate().filter(|(_, column)| self.key.contains(&column.name)).collect();
        let has_key =
            |cells: &Vec<Option<String>>| key.iter().all(|(index, column)| row.get(&column.name) == cells.get(*index));
        self.sheet.rows.iter().position(has_key).and_then(|index| self.row(index)).unwrap_or(row)
    }

    pub fn row(&self, index: usize) -> Option<Row> {
        let names = self.sheet.columns.iter().map(|column| column.name.clone());
        Some(names.zip(self.sheet.rows.get(index)?.iter().cloned()).collect())
    }
}
