//! A project: its models, and the folders that they are filed in.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Identity, Model};
use crate::path::Path;
use crate::table::{Catalog, Destination, Table};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Project {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The folders that hold no model. The others follow from the models.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub device_types: Vec<DeviceType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_destination: Option<Destination>,
    pub models: Vec<Model>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeviceType {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub message_types: Vec<String>,
}

/// A device type, or a message type within one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Folder {
    pub device_type: String,
    pub message_type: Option<String>,
}

impl Project {
    pub fn new(name: &str, folders: impl IntoIterator<Item = Folder>, models: Vec<Model>) -> Self {
        let mut folders: BTreeSet<Folder> = folders.into_iter().collect();
        for folder in models.iter().filter_map(|model| model.identity().folder()) {
            folders.remove(&folder.device());
            folders.remove(&folder);
        }
        let mut device_types: Vec<DeviceType> = Vec::new();
        for Folder { device_type: name, message_type } in folders {
            match device_types.last_mut() {
                Some(last) if last.name == name => last.message_types.extend(message_type),
                _ => device_types.push(DeviceType { name, message_types: message_type.into_iter().collect() }),
            }
        }
        Self { name: name.to_owned(), device_types, sync_destination: None, models }
    }

    /// The folders that are listed beside the models.
    pub fn folders(&self) -> impl Iterator<Item = Folder> {
        self.device_types.iter().flat_map(|device| {
            let message_types = device.message_types.iter().map(|name| Folder::message_type(&device.name, name));
            std::iter::once(Folder::device_type(&device.name)).chain(message_types)
        })
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.models.iter().filter_map(Model::table)
    }

    /// A sentence on the first table that has an error.
    pub fn first_table_error(&self) -> Option<String> {
        let catalog = Catalog::new(self.tables(), self.sync_destination);
        self.tables().find_map(|table| {
            let error = table.check(&Path::default(), &catalog).into_iter().find(Diagnostic::is_error)?;
            Some(format!("The table {} has an error. {}", table.full_name(), error.message))
        })
    }

    pub fn check(&self) -> Vec<Diagnostic> {
        let (catalog, mut seen) = (Catalog::new(self.tables(), self.sync_destination), HashSet::new());
        let mut diagnostics = Vec::new();
        for (index, model) in self.models.iter().enumerate() {
            let at = Path::from(["models"]).join(index);
            diagnostics.extend(model.check(&at, &catalog));
            diagnostics.extend(seen.replace(model.identity()).map(|taken| name_clash(&taken, &at)));
        }
        diagnostics
    }
}

/// The error on a model, standing at `at`, whose identity another model has.
pub fn name_clash(taken: &Identity, at: &Path) -> Diagnostic {
    let message = match taken.table_name() {
        Some(name) => format!("There is a table named \"{name}\" already. Choose another name."),
        None => format!("{} already has a schema named \"{}\". Choose another name.", taken.namespace, taken.name),
    };
    Diagnostic::error(Code::DuplicateName, at.join("name"), message)
}

/// `name`, or the first of `name_2`, `name_3`, ... that is not taken.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..u32::MAX).map(|number| format!("{name}_{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

impl Folder {
    pub fn device_type(name: &str) -> Self {
        Self { device_type: name.to_owned(), message_type: None }
    }

    pub fn message_type(device_type: &str, name: &str) -> Self {
        Self { device_type: device_type.to_owned(), message_type: Some(name.to_owned()) }
    }

    /// The device type that this is, or is in.
    pub fn device(&self) -> Self {
        Self::device_type(&self.device_type)
    }

    pub fn name(&self) -> &str {
        self.message_type.as_ref().unwrap_or(&self.device_type)
    }

    pub fn with_name(&self, name: &str) -> Self {
        match self.message_type {
            Some(_) => Self::message_type(&self.device_type, name),
            None => Self::device_type(name),
        }
    }

    /// Whether `other` is this folder or lies in it.
    pub fn contains(&self, other: &Self) -> bool {
        self == other || *self == other.device()
    }

    /// Where this folder is once it, or its device type, has been renamed to `to`.
    pub fn moved(&self, to: &Self) -> Self {
        let message_type = to.message_type.clone().or_else(|| self.message_type.clone());
        Self { device_type: to.device_type.clone(), message_type }
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.device_type)?;
        self.message_type.iter().try_for_each(|name| write!(f, " › {name}"))
    }
}
