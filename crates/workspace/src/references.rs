//! What a project's models have to do with each other.

use std::sync::Arc;

use schemawright_core::diagram::Positions;
use schemawright_core::entity::Entity;
use schemawright_core::model::{Identity, Kind, Model};
use schemawright_core::project::Project;
use schemawright_core::table::Table;
use schemawright_core::text;
use schemawright_core::uses::Uses;

use crate::document::{Document, Version};
use crate::edit::Change;
use crate::key::Key;
use crate::{Entry, ModelId, Workspace};

impl Workspace {
    /// A project with nothing but what this one holds beside its models and folders.
    pub fn settings(&self) -> Arc<Project> {
        match self.documents.get(&Key::Settings) {
            Some(Document::Settings(settings)) => settings.clone(),
            _ => Arc::default(),
        }
    }

    /// Those that a model can depend on.
    pub fn rules(&self) -> Project {
        Project { diagram: Positions::default(), ..Project::clone(&self.settings()) }
    }

    /// Each model as it is on the screen or, where its draft cannot be read, as it is saved.
    pub fn readable(&self) -> Vec<(ModelId, Arc<Version>)> {
        let readable = |Entry { id, .. }| {
            let version = self.current(&id).into_iter().chain(self.saved(&id)).find(|it| it.model.is_some())?.clone();
            Some((id, version))
        };
        self.entries().into_iter().filter_map(readable).collect()
    }

    /// What depends on a model: another one or else an endpoint, each with a phrase on how.
    pub fn users(&self, id: &ModelId) -> Vec<(Option<ModelId>, String)> {
        let (models, settings) = (self.readable(), self.settings());
        let uses = Uses::new(models.iter().filter_map(|(_, it)| it.model.as_ref()).collect(), &settings);
        let found = models.iter().position(|(other, _)| other == id).into_iter().flat_map(|own| uses.of(own));
        found.map(|(user, how)| (user.map(|it| models[it].0.clone()), how)).collect()
    }

    /// Those of the saved models that `pick` finds, each with its id and its text, in the project's order.
    pub fn saved_as<'a, T: 'a>(
        &'a self,
        pick: fn(&Model) -> Option<&T>,
    ) -> impl Iterator<Item = (&'a ModelId, &'a T, &'a str)> {
        self.documents.iter().filter_map(move |document| match document {
            (Key::Model(id), Document::Model(version)) => Some((id, pick(version.model.as_ref()?)?, &**version.text())),
            _ => None,
        })
    }

    pub fn saved_tables(&self) -> impl Iterator<Item = (&ModelId, &Table, &str)> {
        self.saved_as(Model::table)
    }

    /// A project file of the saved tables.
    pub fn tables_text(&self) -> String {
        let settings = Project { sync_destination: self.settings().sync_destination, ..Project::default() };
        text::join(self.saved_tables().map(|(.., text)| text), &settings)
    }

    /// A project file of the saved models that `pick` finds, with the settings and the project's name.
    pub fn text_of<T>(&self, pick: fn(&Model) -> Option<&T>) -> String {
        let settings = Project { name: self.name().to_owned(), ..self.rules() };
        text::join(self.saved_as(pick).map(|(.., text)| text), &settings)
    }

    /// A project file of the settings and of the other saved models that `version`, as the model `id`, has to look at. They
    /// come after `first`.
    pub fn neighbourhood(&self, id: &ModelId, version: &Version, first: Option<&str>) -> String {
        let settings = self.rules();
        let tables: Vec<_> =
            version.table().into_iter().flat_map(|table| table.neighbours(settings.sync_destination)).collect();
        let read = version.model.as_ref().and_then(Model::entity).map_or_default(Entity::tables);
        let staged = version.model.iter().filter_map(Model::staging).flat_map(|staging| &staging.entities);
        let sources: Vec<&str> =
            read.iter().map(|(_, name)| &**name).chain(staged.map(|it| &*it.mapping.table)).collect();
        let is_definition = version.identity.kind() == Kind::Definition;
        let is_neighbour = |model: &Model| match model {
            Model::Table(table) => {
                tables.contains(&table.full_name()) || sources.iter().any(|name| name.eq_ignore_ascii_case(&table.name))
            }
            other => is_definition && other.definition().is_some(),
        };
        let neighbours =
            self.saved_as(|model| Some(model)).filter(|(other, model, _)| *other != id && is_neighbour(model));
        text::join(first.into_iter().chain(neighbours.map(|(.., text)| text)), &settings)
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
    /// Has the endpoints, the other models and their drafts follow the change of the model `id`.
    pub(crate) fn follow(&mut self, id: &ModelId, before: &Model, after: &Model) {
        let mut settings = Project::clone(&self.workspace.settings());
        settings.follow(before, after);
        self.configure(settings);
        let others = self.workspace.entries().into_iter().map(|entry| entry.id).filter(|other| other != id);
        self.have_follow(others, before, after);
    }

    pub(crate) fn have_follow(&mut self, ids: impl IntoIterator<Item = ModelId>, before: &Model, after: &Model) {
        let followed = |version: &Version| {
            version.model.as_ref()?.following(before, after)?;
            version.described()?.following(before, after).map(Version::of)
        };
        for id in ids {
            if self.workspace.saved(&id).into_iter().chain(self.workspace.current(&id)).any(|it| followed(it).is_some())
            {
                self.rewrite(id, followed);
            }
        }
    }

    pub(crate) fn twin(&mut self, id: &ModelId) -> Option<()> {
        let (version, destination) =
            (Arc::clone(self.workspace.current(id)?), self.workspace.settings().sync_destination?);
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
