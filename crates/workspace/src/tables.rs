//! What a project's tables have to do with each other.

use std::sync::Arc;

use schemawright_core::model::{Identity, Model};
use schemawright_core::table::{Destination, Table};
use schemawright_core::text;

use crate::document::{Document, Version};
use crate::edit::Change;
use crate::key::Key;
use crate::{Entry, ModelId, Workspace};

impl Workspace {
    pub fn destination(&self) -> Option<Destination> {
        match self.documents.get(&Key::Destination)? {
            Document::Destination(destination) => Some(*destination),
            _ => None,
        }
    }

    /// Each with its id and its text, in the project's order.
    pub fn saved_tables(&self) -> impl Iterator<Item = (&ModelId, &Table, &str)> {
        self.documents.iter().filter_map(|document| match document {
            (Key::Model(id), Document::Model(version)) => Some((id, version.table()?, &*version.text)),
            _ => None,
        })
    }

    /// A project file of the saved tables.
    pub fn tables_text(&self) -> String {
        text::join(self.saved_tables().map(|(.., text)| text), self.destination())
    }

    /// The texts of the other saved tables that `version`, as the model `id`, has to look at.
    pub fn neighbours(&self, id: &ModelId, version: &Version) -> Vec<&str> {
        let names: Vec<_> =
            version.table().into_iter().flat_map(|table| table.neighbours(self.destination())).collect();
        let neighbours =
            self.saved_tables().filter(|(other, table, _)| *other != id && names.contains(&table.full_name()));
        neighbours.map(|(.., text)| text).collect()
    }

    /// A project file of the tables as they would be with `model` saved, and a sentence on each relation that that removes.
    pub fn foresee(&self, id: &ModelId, model: &Model) -> (String, Vec<String>) {
        let mut rehearsal = Self { documents: self.documents.clone(), ..Self::default() };
        rehearsal.apply(crate::Edit::Save { id: id.clone(), model: model.clone() });
        let removed = self.saved_tables().filter(|(other, ..)| *other != id).flat_map(|(other, before, _)| {
            let kept = rehearsal.saved(other).and_then(|it| it.table()).map_or(&[][..], |it| &it.relations);
            let removed = before.relations.iter().filter(|relation| kept.iter().all(|it| it.from != relation.from));
            removed.map(|it| format!("{} loses its relation from {}.", before.full_name(), it.from.join(" + ")))
        });
        (rehearsal.tables_text(), removed.collect())
    }
}

impl Change<'_> {
    /// Has the other tables, and their drafts, follow the change of the table `id`.
    pub(crate) fn follow(&mut self, id: &ModelId, before: &Table, after: &Table) {
        let followed = |version: &Version| {
            version.table()?.following(before, after)?;
            Some(Version::of(Model::Table(version.described()?.table()?.following(before, after)?)))
        };
        for Entry { id: other, .. } in self.workspace.entries().into_iter().filter(|entry| entry.id != *id) {
            self.rewrite(other, followed);
        }
    }

    pub(crate) fn twin(&mut self, id: &ModelId) -> Option<()> {
        let (version, destination) = (Arc::clone(self.workspace.current(id)?), self.workspace.destination()?);
        let table = version.table()?;
        let holder = self.workspace.holders().remove(&Identity::from(table.twin_name(destination)));
        let existing = holder.as_ref().and_then(|id| self.workspace.saved(id)).and_then(|saved| saved.table());
        let twin = Model::Table(table.twin(destination, existing));
        let id = holder.unwrap_or_else(|| self.workspace.new_id());
        // The user's own draft of the twin stays, and asks before it is saved over this.
        let draft = self.workspace.documents.get(&Key::Draft(id.clone())).cloned();
        self.save(id.clone(), twin);
        self.set(Key::Draft(id), draft);
        Some(())
    }
}
