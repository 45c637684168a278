//! The documents of a project, and the text that each is stored as.

use std::sync::{Arc, OnceLock};

use schemawright_core::model::{Identity, Model};
use schemawright_core::payload::Schema;
use schemawright_core::project::{Folder, Project};
use schemawright_core::table::Table;
use schemawright_core::text::{self, FORMAT_VERSION, File};
use serde::{Deserialize, Serialize};

use crate::key::Key;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Document {
    Name(String),
    Settings(Arc<Project>),
    Folder(Folder),
    Model(Arc<Version>),
    Draft(Draft),
    Unreadable(Arc<Unreadable>),
}

/// A model at one moment. The text is what counts; it may be broken, and is kept all the same.
#[derive(Debug, Clone)]
pub struct Version {
    /// That of a model is written when it is first needed, which at most keystrokes is never.
    text: OnceLock<Arc<str>>,
    /// As far as it can be made out.
    pub identity: Identity,
    /// Present when all of the text is understood.
    pub model: Option<Model>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Draft {
    pub version: Arc<Version>,
    /// The text that was saved when the draft was begun.
    pub base: Option<Arc<str>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Unreadable {
    pub record: String,
    pub text: Arc<str>,
    pub reason: String,
}

#[derive(Serialize, Deserialize)]
struct StoredDraft {
    schemawright: u32,
    identity: Identity,
    text: Arc<str>,
    base: Option<Arc<str>>,
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.model == other.model && self.text() == other.text())
    }
}

impl Version {
    pub fn of(model: Model) -> Self {
        Self { text: OnceLock::new(), identity: model.identity(), model: Some(model) }
    }

    /// Where broken text does not say what it is, it goes on being what it was `before`.
    pub fn read(text: &str, before: Option<&Identity>) -> Self {
        let model = text::read(text).file.and_then(File::into_model);
        let identity = model
            .as_ref()
            .map(Model::identity)
            .or_else(|| before.cloned())
            .unwrap_or_else(|| Identity::written_in(text));
        Self { text: OnceLock::from(Arc::from(text)), identity, model }
    }

    pub fn text(&self) -> &Arc<str> {
        self.text.get_or_init(|| self.model.as_ref().map_or_default(text::write).into())
    }

    /// The same under another name or in another folder, with its comments and errors.
    pub fn with_identity(&self, identity: &Identity) -> Self {
        let changes = identity.parts().into_iter().filter(|part| !self.identity.parts().contains(part));
        let text = changes.fold(self.text().to_string(), |text, (key, new)| text::set_top_level(&text, key, new));
        Self::read(&text, Some(identity))
    }

    pub fn schema(&self) -> Option<&Schema> {
        self.model.as_ref()?.schema()
    }

    pub fn table(&self) -> Option<&Table> {
        self.model.as_ref()?.table()
    }

    /// The model, with the comments of its text as descriptions.
    pub fn described(&self) -> Option<Model> {
        let mut model = self.model.clone()?;
        for comment in self.text.get().into_iter().flat_map(|text| text::comments(text)) {
            model.describe(&comment.about, &comment.text);
        }
        Some(model)
    }
}

impl Document {
    /// Models are model files; the others are project files with nothing else in them.
    pub fn write(&self) -> Arc<str> {
        match self {
            Self::Name(name) => text::write(&Project::new(name, [], Vec::new())).into(),
            Self::Settings(settings) => text::write(settings).into(),
            Self::Folder(folder) => text::write(&Project::new("", [folder.clone()], Vec::new())).into(),
            Self::Model(version) => version.text().clone(),
            Self::Draft(Draft { version, base }) => {
                let (identity, text) = (version.identity.clone(), version.text().clone());
                let stored = StoredDraft { schemawright: FORMAT_VERSION, identity, text, base: base.clone() };
                serde_json::to_string(&stored).unwrap_or_default().into()
            }
            Self::Unreadable(unreadable) => unreadable.text.clone(),
        }
    }

    /// The document in a record, with the key that it has in the workspace.
    pub fn read(record: &str, text: &Arc<str>) -> (Key, Self) {
        let key = Key::of_record(record);
        match Self::read_as(&key, text) {
            Ok(document) => (key, document),
            Err(reason) => {
                let unreadable = Unreadable { record: record.to_owned(), text: text.clone(), reason };
                (Key::Unreadable(record.to_owned()), Self::Unreadable(Arc::new(unreadable)))
            }
        }
    }

    fn read_as(key: &Key, text: &Arc<str>) -> Result<Self, String> {
        if let Key::Draft(_) = key {
            let stored =
                serde_json::from_str(text).ok().filter(|draft: &StoredDraft| draft.schemawright == FORMAT_VERSION);
            let StoredDraft { identity, text, base, .. } =
                stored.ok_or("This draft is damaged, or from a newer Schemawright.")?;
            return Ok(Self::Draft(Draft { version: Arc::new(Version::read(&text, Some(&identity))), base }));
        }
        let text::Reading { file, problems } = text::read(text);
        let document = match (key, file) {
            (Key::Name, Some(File::Project(project))) => Some(Self::Name(project.name)),
            (Key::Settings, Some(File::Project(project))) => Some(Self::Settings(project.into())),
            (Key::Folder(_), Some(File::Project(project))) => project.folders().last().map(Self::Folder),
            (Key::Model(_), Some(File::Model(model))) => Some(Self::Model(Arc::new(Version {
                text: text.clone().into(),
                identity: model.identity(),
                model: Some(*model),
            }))),
            _ => None,
        };
        document.ok_or_else(|| match problems.first() {
            Some(problem) => format!("Line {}: {}", problem.line, problem.diagnostic.message),
            None => "This release does not know what this document is.".to_owned(),
        })
    }
}

/// The name in a project's [`NAME_RECORD`](crate::NAME_RECORD), if it can be read.
pub fn project_name(record: &str) -> Option<String> {
    text::read(record).file.map(|file| file.into_project().name)
}
