//! The names of a project's documents.

use std::fmt;

use schemawright_core::project::Folder;

/// The record that holds a project's name.
pub const NAME_RECORD: &str = "project";
const SETTINGS_RECORD: &str = "settings";

/// Stays the same through renames. Ids sort in the project's order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(pub String);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Name,
    /// What the project holds beside its models and folders.
    Settings,
    /// The folder's names as JSON, so that two tabs that add the same folder agree.
    Folder(String),
    Model(ModelId),
    Draft(ModelId),
    /// A record that could not be read. It stands apart from whatever it was meant to be.
    Unreadable(String),
}

impl ModelId {
    pub(crate) fn new(position: u32, tab: &str) -> Self {
        Self(format!("{position:06}-{tab}"))
    }

    pub(crate) fn position(&self) -> u32 {
        self.0.split('-').next().and_then(|position| position.parse().ok()).unwrap_or(0)
    }
}

impl fmt::Display for ModelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Key {
    pub fn folder(folder: &Folder) -> Self {
        Self::Folder(serde_json::json!([folder.device_type, folder.message_type]).to_string())
    }

    pub fn model(&self) -> Option<&ModelId> {
        match self {
            Self::Model(id) | Self::Draft(id) => Some(id),
            _ => None,
        }
    }

    /// The name of the record that `tab` stores this document in. Each tab has its own drafts.
    pub fn record(&self, tab: &str) -> String {
        match self {
            Self::Name => NAME_RECORD.to_owned(),
            Self::Settings => SETTINGS_RECORD.to_owned(),
            Self::Folder(names) => format!("folder/{names}"),
            Self::Model(id) => format!("model/{id}"),
            Self::Draft(id) => format!("draft/{id}/{tab}"),
            Self::Unreadable(record) => record.clone(),
        }
    }

    pub fn of_record(record: &str) -> Self {
        let id = |id: &str| ModelId(id.to_owned());
        match record.split_once('/') {
            None if record == NAME_RECORD => Self::Name,
            None if record == SETTINGS_RECORD => Self::Settings,
            Some(("folder", names)) => Self::Folder(names.to_owned()),
            Some(("model", model)) => Self::Model(id(model)),
            Some(("draft", rest)) => Self::Draft(id(rest.split_once('/').map_or(rest, |(model, _)| model))),
            _ => Self::Unreadable(record.to_owned()),
        }
    }
}
