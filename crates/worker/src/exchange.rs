//! The jobs that take models in from other formats and give them out.

use schemawright_formats::export::{Options, Target};
use schemawright_formats::import::Source;
use schemawright_formats::remark::Remark;
use serde::{Deserialize, Serialize};

/// The entry by which an archive is known for a backup.
pub const BACKUP_ENTRY: &str = "schemawright-backup.json";

/// What one blob holds.
#[derive(Serialize, Deserialize)]
pub struct Recognise {
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Content {
    Backup,
    /// A model or a project.
    Ours,
    Described(Source),
    Rows,
    Messages,
}

#[derive(Serialize, Deserialize)]
pub struct Import {
    pub source: Source,
    /// Of each blob.
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Imported {
    /// Of each model.
    pub texts: Vec<String>,
    /// A line on each.
    pub read: Vec<String>,
    pub remarks: Vec<Remark>,
}

/// Of the project's first model or, for a format that holds several, of all.
#[derive(Serialize, Deserialize)]
pub struct Export {
    pub project: String,
    pub target: Target,
    pub options: Options,
}

impl Export {
    pub fn new(project: String, target: Target) -> Self {
        Self { project, target, options: Options::default() }
    }
}

/// The project's first model, for a link.
#[derive(Serialize, Deserialize)]
pub struct Share {
    pub project: String,
}

#[derive(Serialize, Deserialize)]
pub struct Shared {
    /// A project of the model and what it depends on.
    pub text: String,
    pub dependencies: Vec<String>,
    /// None if it is too large for a link.
    pub packed: Option<String>,
}

/// The project in a link.
#[derive(Serialize, Deserialize)]
pub struct Receive {
    pub packed: String,
}
