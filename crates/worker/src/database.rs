//! The jobs of the worker that speaks SQL.

use schemawright_core::diagnostic::Noted;
use schemawright_core::sql::Dialect;
use schemawright_core::table::sandbox::{Action, Answer, View};
use schemawright_formats::remark::Remark;
use schemawright_formats::sql::{Script, warehouse};
use serde::{Deserialize, Serialize};

crate::jobs! {
    DatabaseRequest for Database:
    ExportSql -> Noted<String>,
    ExportWarehouse -> Noted<String>,
    Migrate -> Noted<String>,
    PreviewSql -> SqlPreview,
    ImportSql -> Vec<String>,
    UseSandbox -> Reply,
}

#[derive(Serialize, Deserialize)]
pub struct ExportSql {
    pub project: String,
    /// Whether the script is for the first model alone.
    pub is_of_first: bool,
    pub dialect: Dialect,
    pub script: Script,
}

/// Of the project's first model.
#[derive(Serialize, Deserialize)]
pub struct ExportWarehouse {
    pub project: String,
    pub engine: warehouse::Engine,
    pub script: warehouse::Script,
}

/// The script from one project to another.
#[derive(Serialize, Deserialize)]
pub struct Migrate {
    pub projects: [String; 2],
    pub dialect: Dialect,
    pub loses_data: bool,
}

/// What the blobs, read as one script, would import.
#[derive(Serialize, Deserialize)]
pub struct PreviewSql {
    pub dialect: Option<Dialect>,
}

/// The text of each table of the blobs.
#[derive(Serialize, Deserialize)]
pub struct ImportSql {
    pub dialect: Dialect,
    /// The positions of the preview's suggestions that the user took.
    pub accepted: Vec<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SqlPreview {
    pub dialect: Dialect,
    pub tables: Vec<TablePreview>,
    pub remarks: Vec<Remark>,
    pub suggestions: Vec<String>,
    pub has_rows: bool,
    pub is_dbml: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TablePreview {
    pub name: String,
    pub line: u64,
    pub fields: usize,
    pub relations: usize,
}

/// The first blob is the stored sandbox, and the others are files to load. A sandbox that has changed comes back as a blob.
#[derive(Serialize, Deserialize)]
pub struct UseSandbox {
    /// Of the stored sandbox; empty if there is none.
    pub revision: String,
    /// What the sandbox will be stored as if it changes.
    pub next_revision: String,
    pub project: String,
    pub errand: Errand,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Errand {
    Perform(Box<(View, Action)>),
    /// Only says what the project's models would lose.
    Foresee,
    /// Takes on the project's models, if they lose just what is said here.
    Accept(Vec<String>),
    /// Gives the rows as they are stored, in a database that any SQLite can open.
    Download,
    Replicate(Replicate),
}

impl Errand {
    /// Whether the blob that comes back is a file for the user, rather than the sandbox.
    pub fn is_download(&self) -> bool {
        matches!(self, Self::Download | Self::Replicate(Replicate { is_download: true, .. }))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Replicate {
    pub entity: String,
    /// Changes are told only between errands in a row that have the same one.
    pub feed: String,
    pub is_download: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Replicated {
    pub count: usize,
    /// The first documents, each with its key.
    pub documents: Vec<(String, String)>,
    pub problems: Vec<String>,
    /// The first of them, as a word and a key.
    pub changes: Vec<(String, String)>,
    pub schema: String,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Nothing was done, since the models have changed in a way that would lose rows.
    WouldLose(Vec<String>),
    Answer(Box<Answer>),
    Replicated(Replicated),
    Done,
}
