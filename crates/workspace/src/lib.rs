//! An open project: its documents, the edits that change them, undo, and what remains to be stored.
//!
//! A project is many small documents, so that two tabs working on different models never touch the same one. This
//! crate does no I/O: the page carries [`Write`]s to its database, and brings back what other tabs have stored.

mod document;
mod edit;
mod history;
mod key;
mod references;
mod settings;
mod sync;
pub mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemawright_core::model::Identity;
use schemawright_core::project::{Folder, Project};

use self::document::{Document, Draft};
pub use self::document::{Unreadable, Version, project_name};
pub use self::edit::{Edit, Incoming, OnClash};
use self::history::History;
use self::key::Key;
pub use self::key::{ModelId, NAME_RECORD};
use self::sync::Ledger;
pub use self::sync::{Decision, Records, Tab, Write};

/// The name of a project that has not been given one.
pub const DEFAULT_NAME: &str = "My project";

#[derive(Default)]
pub struct Workspace {
    documents: BTreeMap<Key, Document>,
    history: History,
    ledger: Ledger,
    /// The highest position that a model has had here.
    last_position: u32,
}

/// A model as lists show it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    pub id: ModelId,
    /// As saved, if it ever was.
    pub identity: Identity,
    pub has_draft: bool,
}

impl Workspace {
    pub fn name(&self) -> &str {
        match self.documents.get(&Key::Name) {
            Some(Document::Name(name)) => name,
            _ => DEFAULT_NAME,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.documents.keys().all(|key| *key == Key::Name)
    }

    pub fn saved(&self, id: &ModelId) -> Option<&Arc<Version>> {
        match self.documents.get(&Key::Model(id.clone()))? {
            Document::Model(version) => Some(version),
            _ => None,
        }
    }

    /// The draft, or else what is saved.
    pub fn current(&self, id: &ModelId) -> Option<&Arc<Version>> {
        self.draft(id).map(|draft| &draft.version).or_else(|| self.saved(id))
    }

    pub fn has_draft(&self, id: &ModelId) -> bool {
        self.draft(id).is_some()
    }

    /// Whether another tab has saved or deleted the model since its draft was begun.
    pub fn is_stale(&self, id: &ModelId) -> bool {
        self.draft(id).is_some_and(|draft| draft.base.as_ref() != self.saved(id).map(|saved| saved.text()))
    }

    /// In the project's order.
    pub fn entries(&self) -> Vec<Entry> {
        let ids: BTreeSet<&ModelId> = self.documents.keys().filter_map(Key::model).collect();
        let entry = |id: &ModelId| {
            let identity = self.saved(id).or_else(|| self.current(id))?.identity.clone();
            Some(Entry { id: id.clone(), identity, has_draft: self.has_draft(id) })
        };
        ids.into_iter().filter_map(entry).collect()
    }

    /// Each device type, followed by its message types.
    pub fn folders(&self) -> BTreeSet<Folder> {
        let listed = self.documents.values().filter_map(|document| match document {
            Document::Folder(folder) => Some(folder.clone()),
            _ => None,
        });
        let implied = self.entries().into_iter().filter_map(|entry| entry.identity.folder());
        listed.chain(implied).flat_map(|folder| [folder.device(), folder]).collect()
    }

    /// What is stored but damaged, or of a newer format. It is never written over.
    pub fn unreadable(&self) -> impl Iterator<Item = &Arc<Unreadable>> {
        self.documents.values().filter_map(|document| match document {
            Document::Unreadable(unreadable) => Some(unreadable),
            _ => None,
        })
    }

    /// The project as saved or, `with_drafts`, with each readable draft in the place of its model.
    pub fn project(&self, with_drafts: bool) -> Project {
        let models = if with_drafts {
            self.readable().iter().filter_map(|(_, version)| version.model.clone()).collect()
        } else {
            self.saved_as(|model| Some(model)).map(|(_, model, _)| model.clone()).collect()
        };
        let mut project = Project::new(self.name(), self.folders(), models);
        project.add_settings(&self.settings());
        project
    }

    /// The documents alone, which it shares with this one.
    pub fn frozen(&self) -> Self {
        Self { documents: self.documents.clone(), ..Self::default() }
    }

    /// An id that sorts after every other model's, and that no other tab can choose.
    pub fn new_id(&mut self) -> ModelId {
        self.last_position += 1;
        ModelId::new(self.last_position, &self.ledger.tab.id)
    }

    fn draft(&self, id: &ModelId) -> Option<&Draft> {
        match self.documents.get(&Key::Draft(id.clone()))? {
            Document::Draft(draft) => Some(draft),
            _ => None,
        }
    }

    /// The one place where a document changes by the user's doing. Returns what was there.
    fn put(&mut self, key: &Key, document: Option<Document>) -> Option<Document> {
        self.ledger.unstored.insert(key.clone());
        self.replace(key, document)
    }

    fn replace(&mut self, key: &Key, document: Option<Document>) -> Option<Document> {
        self.last_position = self.last_position.max(key.model().map_or(0, ModelId::position));
        match document {
            Some(document) => self.documents.insert(key.clone(), document),
            None => self.documents.remove(key),
        }
    }
}
