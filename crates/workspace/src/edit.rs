//! Everything that a user can do to a project. Each edit is one undo step.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use schemawright_core::diagram::Positions;
use schemawright_core::model::{Identity, Model};
use schemawright_core::project::{Folder, Project, unused_name};

use crate::document::{Document, Draft, Version};
use crate::history::Step;
use crate::key::Key;
use crate::versions::Snapshot;
use crate::{Entry, ModelId, Workspace};

pub enum Edit {
    RenameProject(String),
    /// Replaces what the project holds beside its models. Edits in a row with the same `burst` are one undo step.
    Configure {
        settings: Project,
        burst: Option<String>,
    },
    /// Creates the twins of these Datastore tables, or brings them up to date.
    Twins(Vec<ModelId>),
    AddFolder(Folder),
    RenameFolder {
        from: Folder,
        to: Folder,
    },
    /// With everything in it.
    DeleteFolder(Folder),
    /// Changes a model's draft, or starts a model. Edits in a row with the same `burst` are one undo step.
    Draft {
        id: ModelId,
        version: Version,
        burst: Option<String>,
    },
    /// The caller has checked the model. Whatever refers to it follows its changes.
    Save {
        id: ModelId,
        model: Model,
    },
    Discard(ModelId),
    /// Makes a draft a model of its own, and leaves what is saved as it is.
    Fork(ModelId),
    Delete(ModelId),
    /// Exchanges two models' places in the project's order.
    Swap(ModelId, ModelId),
    /// A `name` is for an empty project to take on, and `settings` add to its own.
    Import {
        name: Option<String>,
        settings: Project,
        folders: Vec<Folder>,
        models: Vec<Incoming>,
        on_clash: OnClash,
    },
    /// Makes an earlier version what is saved. The project keeps its name, its drafts and the diagram's positions.
    Restore(Snapshot),
    /// As Save, together with the diagram's positions.
    Place {
        id: ModelId,
        model: Model,
        diagram: Positions,
    },
    DeleteUnreadable(String),
}

pub struct Incoming {
    pub version: Version,
    /// Whether it can be saved as it is. If not, it comes in as a draft.
    pub is_sound: bool,
}

/// What an import does with a model whose identity a different one has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnClash {
    KeepBoth,
    Replace,
    Skip,
}

impl Workspace {
    /// The one entry point for edits. Returns the models that an import or a fork brought in.
    pub fn apply(&mut self, edit: Edit) -> Vec<ModelId> {
        let mut change = Change { workspace: self, before: BTreeMap::new() };
        let (mut burst, mut imported) = (None, Vec::new());
        match edit {
            Edit::RenameProject(name) => change.set(Key::Name, Some(Document::Name(name))),
            Edit::Configure { settings, burst: typing } => {
                change.configure(settings);
                burst = typing;
            }
            Edit::Twins(ids) => ids.iter().for_each(|id| change.twin(id).unwrap_or_default()),
            Edit::AddFolder(folder) => change.add_folder(folder),
            Edit::RenameFolder { from, to } => change.rename_folder(&from, &to),
            Edit::DeleteFolder(folder) => change.delete_folder(&folder),
            Edit::Draft { id, version, burst: typing } => {
                change.draft(id, version);
                burst = typing;
            }
            Edit::Save { id, model } => change.save(id, model),
            Edit::Discard(id) => change.set(Key::Draft(id), None),
            Edit::Fork(id) => imported.extend(change.fork(id)),
            Edit::Delete(id) => change.delete(id),
            Edit::Swap(one, other) => change.swap(&one, &other),
            Edit::Import { name, settings, folders, models, on_clash } => {
                if let Some(name) = name {
                    change.set(Key::Name, Some(Document::Name(name)));
                }
                for folder in folders {
                    change.add_folder(folder);
                }
                imported = change.import(settings, models, on_clash);
            }
            Edit::Restore(snapshot) => change.restore(snapshot),
            Edit::Place { id, model, diagram } => {
                change.save(id, model);
                change.configure(Project { diagram, ..Project::clone(&change.workspace.settings()) });
            }
            Edit::DeleteUnreadable(record) => change.set(Key::Unreadable(record), None),
        }
        let snapshots: Vec<_> = change.before.into_iter().collect();
        if !snapshots.is_empty() {
            self.history.record(Step { snapshots, burst });
        }
        imported
    }

    /// The identities of those of `models` that differ from a model here with the same one.
    pub fn clashes(&self, models: &[Incoming]) -> Vec<Identity> {
        let holders = self.holders();
        let clashes = |version: &Version| holders.get(&version.identity).is_some_and(|id| !self.holds(id, version));
        models
            .iter()
            .map(|incoming| &incoming.version)
            .filter(|version| clashes(version))
            .map(|version| version.identity.clone())
            .collect()
    }

    /// The text of each of `models` that has the identity of a saved model, with that one's.
    pub fn replaced(&self, models: &[Incoming]) -> Vec<[Arc<str>; 2]> {
        let holders = self.holders();
        let pair = |Incoming { version, .. }: &Incoming| {
            Some([version.text().clone(), self.saved(holders.get(&version.identity)?)?.text().clone()])
        };
        models.iter().filter(|incoming| incoming.is_sound).filter_map(pair).collect()
    }

    /// `identity`, with a number after its name if another model has it.
    pub fn unused_identity(&self, identity: &Identity) -> Identity {
        unused(identity, &self.holders())
    }

    pub(crate) fn holders(&self) -> HashMap<Identity, ModelId> {
        self.entries().into_iter().map(|entry| (entry.identity, entry.id)).collect()
    }

    /// Whether that leaves what was fixed when the model was saved.
    fn can_become(&self, id: &ModelId, version: &Version) -> bool {
        let saved = self.saved(id).and_then(|saved| saved.model.as_ref()?.definition());
        let new = version.model.as_ref().and_then(Model::definition);
        saved.zip(new).is_none_or(|(saved, new)| new.check_against(saved).is_empty())
    }

    fn holds(&self, id: &ModelId, version: &Version) -> bool {
        self.current(id).is_some_and(|current| **current == *version)
    }
}

fn unused(identity: &Identity, holders: &HashMap<Identity, ModelId>) -> Identity {
    let named = |name: &str| Identity { name: name.to_owned(), ..identity.clone() };
    named(&unused_name(&identity.name, |name| holders.contains_key(&named(name))))
}

/// An edit under way, with a snapshot of each document that it has touched.
pub(crate) struct Change<'a> {
    pub workspace: &'a mut Workspace,
    before: BTreeMap<Key, Option<Document>>,
}

impl Change<'_> {
    pub fn set(&mut self, key: Key, document: Option<Document>) {
        if self.workspace.documents.get(&key) != document.as_ref() && !self.workspace.is_blocked(&key) {
            let replaced = self.workspace.put(&key, document);
            self.before.entry(key).or_insert(replaced);
        }
    }

    pub fn configure(&mut self, settings: Project) {
        self.set(Key::Settings, (settings != Project::default()).then(|| Document::Settings(settings.into())));
    }

    fn add_folder(&mut self, folder: Folder) {
        for folder in [folder.device(), folder] {
            self.set(Key::folder(&folder), Some(Document::Folder(folder)));
        }
    }

    /// Removes the folders in `top`, and returns them with their models.
    fn take_folder(&mut self, top: &Folder) -> (Vec<Folder>, Vec<Entry>) {
        let folders: Vec<Folder> = self.workspace.folders().into_iter().filter(|folder| top.contains(folder)).collect();
        for folder in &folders {
            self.set(Key::folder(folder), None);
        }
        (folders, self.workspace.entries().into_iter().filter(|entry| entry.identity.is_in(top)).collect())
    }

    fn delete_folder(&mut self, folder: &Folder) {
        for entry in self.take_folder(folder).1 {
            self.delete(entry.id);
        }
    }

    fn rename_folder(&mut self, from: &Folder, to: &Folder) {
        let (folders, entries) = self.take_folder(from);
        for folder in folders {
            self.add_folder(folder.moved(to));
        }
        let moved = |version: &Version| {
            let folder = version.identity.folder().filter(|folder| from.contains(folder))?;
            Some(version.with_identity(&version.identity.filed_under(&folder.moved(to))))
        };
        for Entry { id, .. } in entries {
            self.rewrite(id, moved);
        }
    }

    /// Changes what is saved of a model and its draft alike, each where `change` gives a new version.
    pub fn rewrite(&mut self, id: ModelId, change: impl Fn(&Version) -> Option<Version>) {
        let changed = |version: &Arc<Version>| change(version).map_or_else(|| version.clone(), Arc::new);
        let (saved, is_stale) = (self.workspace.saved(&id).map(changed), self.workspace.is_stale(&id));
        let draft = self.workspace.draft(&id).map(|draft| Draft {
            version: changed(&draft.version),
            base: if is_stale { draft.base.clone() } else { saved.as_ref().map(|saved| saved.text().clone()) },
        });
        self.set(Key::Model(id.clone()), saved.map(Document::Model));
        self.set(Key::Draft(id), draft.map(Document::Draft));
    }

    fn draft(&mut self, id: ModelId, version: Version) {
        let saved = self.workspace.saved(&id);
        let base = self
            .workspace
            .draft(&id)
            .map_or_else(|| saved.map(|saved| saved.text().clone()), |draft| draft.base.clone());
        let draft = saved.is_none_or(|saved| **saved != version).then(|| Draft { version: Arc::new(version), base });
        self.set(Key::Draft(id), draft.map(Document::Draft));
    }

    pub fn save(&mut self, id: ModelId, mut model: Model) {
        if let Some(earlier) = self.workspace.saved(&id).cloned().as_ref().and_then(|saved| saved.model.as_ref()) {
            model.record_renames(earlier);
            self.follow(&id, earlier, &model);
        }
        self.store(id, Version::of(model));
    }

    fn store(&mut self, id: ModelId, version: Version) {
        if self.workspace.is_blocked(&Key::Model(id.clone())) {
            return self.draft(id, version);
        }
        version.identity.folder().into_iter().for_each(|folder| self.add_folder(folder));
        self.set(Key::Model(id.clone()), Some(Document::Model(Arc::new(version))));
        self.set(Key::Draft(id), None);
    }

    fn restore(&mut self, Snapshot { settings, models }: Snapshot) {
        let (mut models, folders): (BTreeMap<_, _>, Vec<_>) =
            (models.into_iter().collect(), settings.folders().collect());
        for folder in self.workspace.folders().iter().filter(|it| !folders.contains(it)) {
            self.set(Key::folder(folder), None);
        }
        for folder in folders {
            self.add_folder(folder);
        }
        let mut diagram = self.workspace.settings().diagram.clone();
        let present = self.workspace.entries().into_iter().map(|entry| entry.id);
        for id in present.chain(models.keys().cloned()).collect::<BTreeSet<_>>() {
            let (text, saved) = (models.remove(&id), self.workspace.saved(&id));
            if text.as_ref() != saved.map(|saved| saved.text()) {
                let version = text.map(|text| Arc::new(Version::read(&text, None)));
                saved
                    .zip(version.as_ref())
                    .inspect(|(before, after)| diagram.follow(&before.identity, &after.identity));
                self.set(Key::Model(id), version.map(Document::Model));
            }
        }
        self.configure(Project { name: String::new(), device_types: Vec::new(), diagram, ..settings });
    }

    fn fork(&mut self, id: ModelId) -> Option<ModelId> {
        let version = self.workspace.draft(&id)?.version.clone();
        self.set(Key::Draft(id), None);
        let copy = self.workspace.new_id();
        self.draft(copy.clone(), version.with_identity(&self.workspace.unused_identity(&version.identity)));
        Some(copy)
    }

    fn delete(&mut self, id: ModelId) {
        self.set(Key::Model(id.clone()), None);
        self.set(Key::Draft(id), None);
    }

    /// Each gets an id that is new, so that another tab's draft of the one can never be saved over the other.
    fn swap(&mut self, one: &ModelId, other: &ModelId) {
        for (id, position) in [(one, other.position()), (other, one.position())] {
            let moved = ModelId::new(position, &self.workspace.new_id().0);
            for key in [Key::Model, Key::Draft] {
                self.set(key(moved.clone()), self.workspace.documents.get(&key(id.clone())).cloned());
                self.set(key(id.clone()), None);
            }
        }
    }

    /// What comes in follows those of its own models that have to take another name.
    fn import(&mut self, mut theirs: Project, models: Vec<Incoming>, on_clash: OnClash) -> Vec<ModelId> {
        let mut holders = self.workspace.holders();
        let (mut imported, mut written, mut renamed) = (Vec::new(), Vec::new(), Vec::new());
        for Incoming { mut version, is_sound } in models {
            // Two models of the file may share an identity; the second must not take the place of the first.
            let holder = holders.get(&version.identity).map(|id| (id.clone(), imported.contains(id)));
            let id = match (holder, on_clash) {
                (Some((id, false)), _) if on_clash == OnClash::Skip || self.workspace.holds(&id, &version) => {
                    imported.push(id);
                    continue;
                }
                (Some((id, false)), OnClash::Replace) if self.workspace.can_become(&id, &version) => id,
                (holder, _) => {
                    let identity = unused(&version.identity, &holders);
                    if identity != version.identity {
                        let numbered = version.with_identity(&identity);
                        let before = std::mem::replace(&mut version, numbered).model;
                        renamed
                            .extend(before.zip(version.model.clone()).filter(|_| matches!(holder, Some((_, false)))));
                    }
                    self.workspace.new_id()
                }
            };
            holders.insert(version.identity.clone(), id.clone());
            imported.push(id.clone());
            written.push(id.clone());
            if is_sound { self.store(id, version) } else { self.draft(id, version) }
        }
        for (before, after) in &renamed {
            theirs.follow(before, after);
            self.have_follow(written.iter().cloned(), before, after);
        }
        let mut settings = Project::clone(&self.workspace.settings());
        settings.add_settings(&theirs);
        self.configure(settings);
        imported
    }
}
