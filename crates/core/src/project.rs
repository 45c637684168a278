//! A project: its models, and the folders that they are filed in.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::definition::{Endpoint, EntityType, Library, check_settings};
use crate::diagnostic::{Code, Diagnostic};
use crate::diagram::Positions;
use crate::model::{Identity, Model};
use crate::path::Path;
use crate::table::{Catalog, Destination, Table};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Project {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The folders that hold no model. The others follow from the models.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub device_types: Vec<DeviceType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_destination: Option<Destination>,
    /// Its own, and what it adds to those of the common model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entity_types: Vec<EntityType>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub endpoints: Vec<Endpoint>,
    /// The settings of a Gluesync configuration that mean nothing here, as a JSON object.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub gluesync: String,
    #[serde(skip_serializing_if = "Positions::is_empty")]
    pub diagram: Positions,
    pub models: Vec<Model>,
}

/// What a model has to look at in its project.
pub struct Context<'a> {
    pub catalog: Catalog<'a>,
    pub library: Library<'a>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
        Self { name: name.to_owned(), device_types, models, ..Self::default() }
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

    /// With `draft` in front of the project's own models.
    pub fn context<'a>(&'a self, draft: Option<&'a Model>) -> Context<'a> {
        let models = || draft.into_iter().chain(&self.models);
        Context {
            catalog: Catalog::new(models().filter_map(Model::table), self.sync_destination),
            library: Library::new(models().filter_map(Model::definition), &self.entity_types, &self.endpoints),
        }
    }

    /// Takes on those settings of `other` that it lacks. An endpoint that both have gets the transaction types of both.
    pub fn add_settings(&mut self, other: &Self) {
        self.sync_destination = self.sync_destination.or(other.sync_destination);
        self.diagram.add(&other.diagram);
        if !other.gluesync.is_empty() {
            let kept = [&other.gluesync, &self.gluesync]
                .map(|it| serde_json::from_str::<serde_json::Map<_, _>>(it).unwrap_or_default());
            self.gluesync = kept.into_iter().flatten().collect::<serde_json::Value>().to_string();
        }
        let new_types: Vec<_> =
            other.entity_types.iter().filter(|it| !self.entity_types.contains(it)).cloned().collect();
        self.entity_types.extend(new_types);
        let known = self.endpoints.len();
        for endpoint in &other.endpoints {
            let is_same = |it: &&mut Endpoint| {
                (&it.system, &it.name, it.role) == (&endpoint.system, &endpoint.name, endpoint.role)
            };
            let Some(Endpoint { transaction_types: own, .. }) = self.endpoints[..known].iter_mut().find(is_same) else {
                self.endpoints.push(endpoint.clone());
                continue;
            };
            let new: Vec<_> = endpoint.transaction_types.iter().filter(|name| !own.contains(name)).cloned().collect();
            own.extend(new);
        }
    }

    /// Has the diagram follow a rename, and the endpoints that of an extension.
    pub fn follow(&mut self, before: &Model, after: &Model) {
        self.diagram.follow(&before.identity(), &after.identity());
        let Some((before, after)) = before.extension().zip(after.extension()) else { return };
        for endpoint in self.endpoints.iter_mut().filter(|it| it.extension == before.name) {
            endpoint.extension.clone_from(&after.name);
        }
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
        let (context, mut seen) = (self.context(None), HashSet::new());
        let extensions: Vec<&str> =
            self.models.iter().filter_map(Model::extension).map(|it| it.name.as_str()).collect();
        let mut diagnostics = check_settings(&context.library, &self.entity_types, &extensions);
        for (index, model) in self.models.iter().enumerate() {
            let at = Path::from(["models"]).join(index);
            diagnostics.extend(model.check(&at, &context));
            diagnostics.extend(seen.replace(model.identity()).map(|taken| name_clash(&taken, &at)));
        }
        diagnostics
    }
}

/// The error on a model, standing at `at`, whose identity another model has.
pub fn name_clash(taken: &Identity, at: &Path) -> Diagnostic {
    let message = format!("{} has another model named \"{}\". Choose another name.", taken.namespace, taken.name);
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
