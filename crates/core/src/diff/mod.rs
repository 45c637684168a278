//! What has changed between two versions of a project, as changes to its models, each safe or breaking.

mod alignment;
mod fields;
mod others;
mod pairing;
mod payloads;
mod settings;

use serde::{Deserialize, Serialize};

pub use self::alignment::Alignment;
pub use self::pairing::{Named, Pairing};
use self::settings::{Changes, Effect};
use crate::model::{Kind, Model};
use crate::project::Project;
use crate::table::Catalog;
use crate::wording::counted;

/// Those of one model, or of what the project holds beside its models.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelChanges {
    pub kind: Option<Kind>,
    pub name: String,
    /// Its positions among the models of the two versions.
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub what: String,
    pub breaking: bool,
    pub reason: String,
}

pub fn compare(old: &Project, new: &Project) -> Vec<ModelChanges> {
    let pairing = Pairing::of(old.models.iter().map(named), new.models.iter().map(named));
    let aligned = aligned(old, new, &pairing);
    let catalogs = [old, new].map(|project| Catalog::new(project.tables(), None));
    let of_model = |(from, to): (Option<usize>, Option<usize>)| {
        let (mut changes, model) =
            (Changes::default(), to.map(|it| &new.models[it]).or(from.map(|it| &old.models[it]))?);
        match from.zip(to) {
            Some((from, _)) => {
                changed(&mut changes, [&old.models[from], &aligned[from], model], new);
                if let Some(entity) = model.entity().filter(|_| aligned[from] == *model) {
                    let [before, after] = [old.models[from].entity()?, entity];
                    others::documents(
                        &mut changes,
                        &before.unmapped_keys(&catalogs[0]),
                        &after.unmapped_keys(&catalogs[1]),
                    );
                }
            }
            None if to.is_some() => changes.add("Added".to_owned(), Effect::Safe("Nothing depended on it.")),
            None => changes.add(
                "Deleted".to_owned(),
                Effect::Breaking("What it stored is lost, and what refers to it is no longer held to it."),
            ),
        }
        let identity = model.identity();
        Some(ModelChanges {
            kind: Some(identity.kind()),
            name: identity.label(),
            old: from,
            new: to,
            changes: changes.0,
        })
    };
    let mut beside = Changes::default();
    others::project(&mut beside, old, new);
    let beside = ModelChanges { kind: None, name: "The project".to_owned(), old: None, new: None, changes: beside.0 };
    pairing.all().filter_map(of_model).chain([beside]).filter(|it| !it.changes.is_empty()).collect()
}

pub fn count_breaking(models: &[ModelChanges]) -> usize {
    models.iter().flat_map(|model| &model.changes).filter(|change| change.breaking).count()
}

pub fn summary(models: &[ModelChanges]) -> String {
    let count: usize = models.iter().map(|model| model.changes.len()).sum();
    format!("{}, {} breaking", counted(count, "change"), count_breaking(models))
}

fn named(model: &Model) -> Named<'_> {
    let (name, formerly) = model.names();
    Named::within(&model.identity(), name, formerly)
}

/// The old models after the renames of the new ones, so that a rename is one change and not one in each place that follows it.
fn aligned(old: &Project, new: &Project, pairing: &Pairing) -> Vec<Model> {
    let [before, after] = [old, new].map(|project| project.tables().collect::<Vec<_>>());
    let [earlier, later] = [old, new].map(|project| project.models.iter().filter(|it| it.table().is_some()).map(named));
    let mut tables = Alignment::new(&before, &after, Pairing::of(earlier, later)).tables.into_iter();
    let pairs =
        || pairing.all().filter_map(|(from, to)| Some((&old.models[from?], &new.models[to?]))).filter(|(a, b)| a != b);
    let changed: Vec<_> = pairs().collect();
    let follow = |model: &Model| {
        changed.iter().fold(model.clone(), |model, (before, after)| model.following(before, after).unwrap_or(model))
    };
    old.models
        .iter()
        .map(|model| model.table().and_then(|_| tables.next()).map_or_else(|| follow(model), Model::Table))
        .collect()
}

/// The old model as it was, the same under the new names, and the new one.
fn changed(changes: &mut Changes, [old, aligned, new]: [&Model; 3], project: &Project) {
    let [before, after] = [old, new].map(Model::identity);
    if before.name != after.name {
        changes.add(format!("Renamed from {}", before.name), Effect::RENAME);
    }
    if before.namespace != after.namespace {
        let [was, is] = [old, new].map(|it| it.table().map(|table| table.store));
        let effect =
            if was == is { Effect::RENAME } else { Effect::Breaking("Its rows stay behind in the other store.") };
        changes.add(format!("Moved from {}", before.namespace), effect);
    }
    match (old, aligned, new) {
        _ if old == new => {}
        (Model::Table(old), Model::Table(aligned), Model::Table(new)) => fields::table(changes, old, aligned, new),
        (_, Model::Payload(old), Model::Payload(new)) => payloads::schema(changes, old, new),
        (_, Model::Staging(old), Model::Staging(new)) => fields::staging(changes, old, new),
        (_, Model::Definition(old), Model::Definition(new)) => others::definition(changes, old, new, project),
        (_, Model::Entity(old), Model::Entity(new)) => others::entity(changes, old, new),
        (_, Model::Extension(old), Model::Extension(new)) => others::extension(changes, old, new),
        _ => {}
    }
}
