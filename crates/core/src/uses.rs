//! Which models use which.

use rustc_hash::FxHashMap;

use crate::definition::Library;
use crate::model::{Identity, Model};
use crate::project::Project;
use crate::table::{Catalog, CounterSource, Relation, Table};

/// Some models, with what their project holds beside them.
pub struct Uses<'a> {
    pub models: Vec<&'a Model>,
    pub library: Library<'a>,
    pub settings: &'a Project,
    pub catalog: Catalog<'a>,
    positions: FxHashMap<Identity, usize>,
}

pub enum How<'a> {
    Relation(&'a Relation),
    /// By this field.
    Counter(&'a str),
    /// The other is its twin.
    Twin,
    Reads,
    /// This staging entity is mapped onto it.
    Fills(&'a str),
    ForeignKey(String),
    List(&'a str),
}

impl<'a> Uses<'a> {
    pub fn new(models: Vec<&'a Model>, settings: &'a Project) -> Self {
        Self {
            catalog: Catalog::new(models.iter().filter_map(|it| it.table()), settings.sync_destination),
            library: Library::new(
                models.iter().filter_map(|it| it.definition()),
                &settings.entity_types,
                &settings.endpoints,
            ),
            positions: models.iter().enumerate().rev().map(|(position, model)| (model.identity(), position)).collect(),
            models,
            settings,
        }
    }

    /// The positions of the models that the one at `user` uses.
    pub fn by(&self, user: usize) -> Vec<(usize, How<'a>)> {
        let at = |table: Option<&Table>| self.positions.get(&table?.full_name().into()).copied();
        match self.models[user] {
            Model::Table(table) => {
                let relations =
                    table.relations.iter().map(|it| (self.catalog.get(it.target(table)), How::Relation(it)));
                let counters = table.fields.iter().filter_map(|field| {
                    Some((
                        self.catalog.get(table.sibling(&field.counts_from(CounterSource::Table)?.name)),
                        How::Counter(&field.name),
                    ))
                });
                let twin = (self.catalog.twin_of(table).filter(|_| table.needs_twin()), How::Twin);
                relations.chain(counters).chain([twin]).filter_map(|(other, how)| Some((at(other)?, how))).collect()
            }
            Model::Entity(entity) => entity
                .tables()
                .iter()
                .filter_map(|(schema, name)| Some((at(self.catalog.find(schema, name))?, How::Reads)))
                .collect(),
            Model::Definition(definition) => {
                let (keys, mut found) = (self.library.foreign_keys(definition), Vec::new());
                for (position, other) in
                    self.models.iter().enumerate().filter_map(|(position, it)| Some((position, it.definition()?)))
                {
                    let keys = keys.iter().filter(|key| other.is_of(&key.entity_type, &key.sub_type));
                    found.extend(keys.map(|key| (position, How::ForeignKey(key.name.clone()))));
                    found.extend(
                        definition
                            .lists
                            .iter()
                            .filter(|it| it.definition == other.name)
                            .map(|it| (position, How::List(&it.name))),
                    );
                }
                found
            }
            Model::Staging(staging) => {
                let entities = staging.entities.iter();
                entities.filter_map(|it| Some((at(it.mapping.target(&self.catalog))?, How::Fills(&it.name)))).collect()
            }
            Model::Payload(_) | Model::Extension(_) => Vec::new(),
        }
    }

    /// What depends on the model at `used`: a model by its position, or else an endpoint, each with a phrase on how.
    pub fn of(&self, used: usize) -> Vec<(Option<usize>, String)> {
        let mut found = Vec::new();
        for user in (0..self.models.len()).filter(|&user| user != used) {
            for (_, how) in self.by(user).into_iter().filter(|&(other, _)| other == used) {
                found.push((Some(user), format!("{}, {how}", self.models[user].identity().label())));
            }
        }
        let endpoints = self.settings.endpoints.iter().filter(|endpoint| match self.models[used] {
            Model::Definition(it) => endpoint.transaction_types.iter().any(|name| it.transaction_types.contains(name)),
            Model::Extension(it) => endpoint.extension == it.name,
            _ => false,
        });
        found.into_iter().chain(endpoints.map(|it| (None, format!("{it}, a {}", it.role.label())))).collect()
    }
}

impl std::fmt::Display for How<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Relation(relation) => write!(f, "by its relation from {}", relation.from.join(" + ")),
            Self::Counter(field) => write!(f, "for the counter of {field}"),
            Self::Twin => f.write_str("as its twin"),
            Self::Fills(entity) => write!(f, "which maps {entity} onto it"),
            Self::Reads => f.write_str("which reads it"),
            Self::ForeignKey(name) => write!(f, "by its foreign key {name}"),
            Self::List(name) => write!(f, "for the items of {name}"),
        }
    }
}
