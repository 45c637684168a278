//! All that a definition has to look at in its project.

use rustc_hash::FxHashSet;

use super::{CommonModel, Definition, Endpoint, EntityType, ForeignKey, is_same_type};

pub struct Library<'a> {
    pub common_model: CommonModel,
    pub definitions: Vec<&'a Definition>,
    pub endpoints: &'a [Endpoint],
}

impl<'a> Library<'a> {
    pub fn new(
        definitions: impl IntoIterator<Item = &'a Definition>,
        own_types: &[EntityType],
        endpoints: &'a [Endpoint],
    ) -> Self {
        let definitions: Vec<_> = definitions.into_iter().collect();
        let is_needed = !definitions.is_empty() || !own_types.is_empty();
        Self {
            common_model: if is_needed { CommonModel::with(own_types) } else { CommonModel::default() },
            definitions,
            endpoints,
        }
    }

    /// Of two of one name, the first counts.
    pub fn get(&self, name: &str) -> Option<&'a Definition> {
        self.definitions.iter().copied().find(|definition| definition.name == name)
    }

    pub fn type_of(&self, definition: &Definition) -> Option<&EntityType> {
        self.common_model.get(&definition.entity_type)
    }

    /// The sub-types of an entity type that definitions other than `except` have, and then the usual ones; each once.
    pub fn sub_types(&self, entity_type: &str, except: &str) -> Vec<&str> {
        let others =
            self.definitions.iter().filter(|it| it.name != except && is_same_type(&it.entity_type, entity_type));
        let usual = self.common_model.get(entity_type).into_iter().flat_map(|it| &it.sub_types);
        let all = others.map(|it| &it.sub_type).chain(usual).map(String::as_str).filter(|name| !name.is_empty());
        all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// The definitions that the items of a list of `definition` can have.
    pub fn fitting(&self, definition: &Definition, list: &str) -> impl Iterator<Item = &'a Definition> {
        let wanted = self.type_of(definition).and_then(|it| it.list(list));
        self.definitions
            .iter()
            .copied()
            .filter(move |it| wanted.is_some_and(|wanted| it.is_of(&wanted.entity_type, "")))
    }

    /// The names of `definitions`, and of all that their lists hold at any depth.
    pub fn with_items(&self, definitions: impl Iterator<Item = &'a Definition>) -> FxHashSet<&'a str> {
        let (mut pending, mut found) = (definitions.collect::<Vec<_>>(), FxHashSet::default());
        while let Some(definition) = pending.pop() {
            if found.insert(definition.name.as_str()) {
                pending.extend(definition.lists.iter().filter_map(|list| self.get(&list.definition)));
            }
        }
        found
    }

    /// Its own, and its central properties that hold a key.
    pub fn foreign_keys(&self, definition: &Definition) -> Vec<ForeignKey> {
        let entity_type = self.type_of(definition);
        let central = definition
            .properties
            .iter()
            .filter_map(|it| it.central(entity_type))
            .filter(|it| !it.references.is_empty());
        let central = central.map(|it| ForeignKey {
            name: it.name.clone(),
            entity_type: it.references.clone(),
            sub_type: String::new(),
        });
        central.chain(definition.foreign_keys.iter().cloned()).collect()
    }

    /// Each once.
    pub fn transaction_types(&self) -> Vec<&'a str> {
        let all = self.definitions.iter().flat_map(|definition| &definition.transaction_types).map(String::as_str);
        all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}
