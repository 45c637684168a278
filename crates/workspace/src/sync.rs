//! Keeps a workspace and its stored records in step, while other tabs write to them too.
//!
//! A record is written only if it still is what this tab last saw. If not, nothing is written: the tab merges what it
//! finds and tries again. A tab with no edits of its own therefore writes nothing at all.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemawright_core::text::{self, File};

use crate::document::{Document, Draft};
use crate::key::Key;
use crate::{Workspace, settings};

/// The stored text of a project's documents, by record name.
pub type Records = BTreeMap<String, Arc<str>>;

/// One load of the page. Ids are unique, and sort by time.
#[derive(Debug, Clone, Default)]
pub struct Tab {
    pub id: String,
    /// The ids that the same browser tab had before it was reloaded.
    pub earlier: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Ledger {
    pub tab: Tab,
    /// The documents that have changed since they were last handed out for writing.
    pub unstored: BTreeSet<Key>,
    /// For each document, the record that it is stored in and what that held when last seen.
    stored: BTreeMap<Key, (String, Arc<str>)>,
}

#[derive(Debug, Clone)]
pub struct Write {
    pub record: String,
    key: Key,
    expected: Option<Arc<str>>,
    text: Option<Arc<str>>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Decision<'a> {
    Put(&'a str),
    Delete,
    Leave,
    /// Another tab got there first: abandon all the writes.
    Conflict,
}

impl Tab {
    fn owns(&self, draft_record: &str) -> bool {
        self.earlier.iter().chain([&self.id]).any(|id| draft_record.ends_with(id.as_str()))
    }
}

impl Write {
    /// What to do with the record, which now holds `current`.
    pub fn decide(&self, current: Option<&str>) -> Decision<'_> {
        let is_as_expected = current == self.expected.as_deref();
        match (self.text.as_deref(), self.is_draft()) {
            (text, _) if text == current => Decision::Leave,
            (Some(text), is_draft) if is_as_expected || is_draft => Decision::Put(text),
            (None, _) if is_as_expected => Decision::Delete,
            (_, true) => Decision::Leave,
            (_, false) => Decision::Conflict,
        }
    }

    pub fn is_draft(&self) -> bool {
        matches!(self.key, Key::Draft(_))
    }
}

impl Workspace {
    pub fn open(tab: Tab, records: &Records) -> Self {
        let mut workspace = Self::default();
        workspace.open_by_steps(tab, records).for_each(drop);
        workspace
    }

    /// Each step reads one record into a new workspace. Of several drafts of one model, it takes up this browser tab's own, or else the newest.
    pub fn open_by_steps(&mut self, tab: Tab, records: &Records) -> impl Iterator<Item = ()> {
        let mut in_order: Vec<_> = records.iter().collect();
        in_order.sort_by_key(|(record, _)| tab.owns(record));
        self.ledger.tab = tab;
        in_order.into_iter().map(|(record, text)| {
            let (key, document) = Document::read(record, text);
            self.ledger.stored.insert(key.clone(), (record.clone(), text.clone()));
            self.replace(&key, Some(document));
        })
    }

    pub fn has_unstored(&self) -> bool {
        !self.ledger.unstored.is_empty()
    }

    /// The writes that would store every change, to be done in one transaction and then given to [`Self::settle`].
    pub fn take_writes(&mut self) -> Vec<Write> {
        // A project is listed by its name, so that is stored with whatever comes first.
        if self.has_unstored() && !self.documents.contains_key(&Key::Name) && !self.is_blocked(&Key::Name) {
            self.put(&Key::Name, Some(Document::Name(self.name().to_owned())));
        }
        let mut writes = Vec::new();
        for key in std::mem::take(&mut self.ledger.unstored) {
            let (record, text) = (key.record(&self.ledger.tab.id), self.documents.get(&key).map(Document::write));
            let mut expected = None;
            match self.ledger.stored.get(&key).cloned() {
                Some((stored_in, seen)) if stored_in == record => expected = Some(seen),
                // A draft taken up from another tab moves to this one's record.
                Some((record, seen)) => {
                    writes.push(Write { record, key: key.clone(), expected: Some(seen), text: None });
                }
                None => {}
            }
            writes.push(Write { record, key, expected, text });
        }
        writes
    }

    pub fn settle(&mut self, writes: Vec<Write>, is_stored: bool) {
        for Write { record, key, text, .. } in writes {
            match text {
                _ if !is_stored => drop(self.ledger.unstored.insert(key)),
                Some(text) => drop(self.ledger.stored.insert(key, (record, text))),
                None => drop(self.ledger.stored.remove(&key)),
            }
        }
    }

    /// Takes in what other tabs have stored. Where they changed a model that this tab has changed too, theirs stays
    /// saved and this tab's becomes a stale draft, which asks before it is saved.
    pub fn merge(&mut self, records: &Records) {
        let seen: BTreeMap<&String, &Arc<str>> =
            self.ledger.stored.values().map(|(record, text)| (record, text)).collect();
        let mut theirs: BTreeMap<Key, Option<(&String, Document)>> = BTreeMap::new();
        for (key, (record, text)) in &self.ledger.stored {
            if records.get(record) != Some(text) {
                theirs.insert(key.clone(), None);
            }
        }
        for (record, text) in records.iter().filter(|&(record, text)| seen.get(record) != Some(&text)) {
            let (key, document) = Document::read(record, text);
            if !matches!(key, Key::Draft(_)) {
                theirs.insert(key, Some((record, document)));
            }
        }
        for (key, found) in theirs {
            let entry = found.as_ref().map(|&(record, _)| (record.clone(), records[record].clone()));
            self.take_in(&key, entry, found.map(|(_, document)| document));
        }
        // What this tab has yet to store must not go over a record that has become unreadable.
        let blocked: Vec<Key> = self.ledger.unstored.iter().filter(|key| self.is_blocked(key)).cloned().collect();
        for key in blocked {
            self.take_in(&key, None, None);
        }
    }

    fn take_in(&mut self, key: &Key, entry: Option<(String, Arc<str>)>, theirs: Option<Document>) {
        let before = self.ledger.stored.remove(key);
        self.ledger.stored.extend(entry.map(|entry| (key.clone(), entry)));
        if let Key::Draft(_) = key {
            // Another tab took this tab's draft up and moved or dropped it. It is still open here, so keep it safe.
            if before.is_some_and(|(record, _)| self.ledger.tab.owns(&record)) {
                self.ledger.unstored.insert(key.clone());
            }
            return;
        }
        self.history.forget(key);
        let was_unstored = self.ledger.unstored.remove(key);
        let own_settings = self.settings();
        let mine = self.replace(key, theirs);
        match (key, mine) {
            _ if !was_unstored => {}
            (Key::Model(id), Some(Document::Model(mine))) => {
                let version = self.draft(id).map_or(mine, |draft| draft.version.clone());
                let draft = Draft { version, base: before.map(|(_, text)| text) };
                self.put(&Key::Draft(id.clone()), Some(Document::Draft(draft)));
            }
            (Key::Settings, _) if !self.is_blocked(key) => {
                let base = before.and_then(|(_, text)| text::read(&text).file).map_or_default(File::into_project);
                let merged = settings::merged([&base, &own_settings, &self.settings()]);
                self.put(key, Some(Document::Settings(merged.map_or(own_settings, Arc::new))));
            }
            _ => {}
        }
    }

    /// Whether the record for `key` holds something unreadable.
    pub(crate) fn is_blocked(&self, key: &Key) -> bool {
        !matches!(key, Key::Unreadable(_))
            && self.documents.contains_key(&Key::Unreadable(key.record(&self.ledger.tab.id)))
    }
}
