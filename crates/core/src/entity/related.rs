//! What an entity takes from the relations and the renames of its tables.

use heck::ToLowerCamelCase;

use super::{Entity, Mapping, Shape, Source};
use crate::project::unused_name;
use crate::table::{Catalog, Table};

impl Source {
    /// What could be embedded by following a relation: each parent as an object, and each table of children as an array.
    pub fn embeddable(&self, catalog: &Catalog<'_>) -> Vec<Self> {
        let Some(own) = catalog.find(&self.schema, &self.table) else { return Vec::new() };
        let taken = self.mapping_in(Some(own));
        let is_taken = |name: &str| taken.values().chain(self.embeds.iter().map(|it| &it.name)).any(|it| it == name);
        let embed = |other: &Table, shape, theirs: &[String], ours: &[String]| Self {
            table: other.name.clone(),
            schema: other.schema.clone(),
            shape,
            name: unused_name(&other.name.to_lower_camel_case(), is_taken),
            on: theirs.iter().cloned().zip(ours.iter().cloned()).collect(),
            ..Self::default()
        };
        let parents = own
            .relations
            .iter()
            .filter_map(|it| Some(embed(catalog.get(it.target(own))?, Shape::Object, &it.to, &it.from)));
        let children = catalog.tables().flat_map(|child| child.relations.iter().map(move |it| (child, it)));
        let children = children.filter(|(child, it)| it.target(child) == own.full_name());
        let mut all: Vec<_> =
            parents.chain(children.map(|(child, it)| embed(child, Shape::Array, &it.from, &it.to))).collect();
        all.retain(|new| self.embeds.iter().all(|it| it.describe() != new.describe()));
        all.sort_by_cached_key(Self::describe);
        all
    }

    /// Of an embedded one.
    pub fn describe(&self) -> String {
        let pairs: Vec<_> = self.on.iter().map(|(own, outer)| format!("{own} = {outer}")).collect();
        format!("{} {} on {}", if self.shape == Shape::Array { "Many" } else { "One" }, self.table, pairs.join(" and "))
    }

    /// Returns whether it is of that table.
    fn follow(&mut self, before: &Table, after: &Table) -> bool {
        let is_it = Catalog::new([before], None).find(&self.schema, &self.table).is_some();
        let rename = |mapping: &Mapping| {
            mapping.iter().map(|(column, other)| (renamed(column, before, after), other.clone())).collect()
        };
        if is_it {
            if before.full_name() != after.full_name() {
                (self.schema, self.table) = (after.schema.clone(), after.name.clone());
            }
            (self.on, self.mapping) = (rename(&self.on), self.mapping.as_ref().map(rename));
        }
        for embed in &mut self.embeds {
            embed.follow(before, after);
            embed.on.values_mut().filter(|_| is_it).for_each(|column| *column = renamed(column, before, after));
        }
        is_it
    }
}

impl Entity {
    /// The columns that its documents have under their own names, each after its table's place in them.
    pub fn unmapped_keys(&self, catalog: &Catalog<'_>) -> Vec<String> {
        let (root, mut keys) = (self.root(), Vec::new());
        let mut pending: Vec<(String, &Source)> = root.iter().map(|root| (String::new(), &**root)).collect();
        while let Some((place, source)) = pending.pop() {
            if source.mapping.is_none() {
                let columns = source.mapping_in(catalog.find(&source.schema, &source.table)).into_keys();
                keys.extend(columns.map(|column| format!("{place}{column}")));
            }
            let within =
                |it: &Source| if it.shape == Shape::Flat { place.clone() } else { format!("{place}{}.", it.name) };
            pending.extend(source.embeds.iter().map(|embed| (within(embed), embed)));
        }
        keys
    }

    /// This entity after a table has changed, or None if that does not touch it. A query stays as it is written.
    pub fn following(&self, before: &Table, after: &Table) -> Option<Self> {
        let (mut root, mut entity) = (self.root()?.into_owned(), self.clone());
        if root.follow(before, after) {
            entity.key.fields.iter_mut().for_each(|column| *column = renamed(column, before, after));
        }
        if entity.data_modeling.is_some() {
            entity.data_modeling = Some(root.into());
        } else {
            (entity.table, entity.schema, entity.mapping) = (root.table, root.schema, root.mapping);
        }
        (entity != *self).then_some(entity)
    }
}

fn renamed(column: &str, before: &Table, after: &Table) -> String {
    let successor =
        before.field_like(column).and_then(|old| after.successor(old, before).filter(|new| new.name != old.name));
    successor.map_or(column, |field| &field.name).to_owned()
}
