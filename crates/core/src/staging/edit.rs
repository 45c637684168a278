//! The edits of a staging model that reach further than one setting. Each follows every reference.

use super::{Staging, StagingEntity};
use crate::sql::{Dialect, mentions};
use crate::table::{Field, Fielded, rename_in_expression};

impl Staging {
    /// Changes the entity at `index`, and has its children follow the fields that this renames.
    pub fn change_entity<T>(&mut self, index: usize, change: impl FnOnce(&mut StagingEntity) -> T) -> Option<T> {
        let result = change(self.entities.get_mut(index)?);
        let StagingEntity { name, fields, .. } = self.entities[index].clone();
        let to_it =
            self.entities.iter_mut().flat_map(|entity| &mut entity.parents).filter(|parent| parent.entity == name);
        for part in to_it.flat_map(|parent| &mut parent.to).filter(|part| fields.iter().all(|it| it.name != **part)) {
            fields
                .iter()
                .find(|field| field.formerly.latest() == Some(part))
                .inspect(|field| part.clone_from(&field.name));
        }
        Some(result)
    }

    pub fn rename_entity(&mut self, index: usize, name: &str) {
        let Some(entity) = self.entities.get_mut(index) else { return };
        let old = std::mem::replace(&mut entity.name, name.to_owned());
        for parent in self.entities.iter_mut().flat_map(|entity| &mut entity.parents).filter(|it| it.entity == old) {
            name.clone_into(&mut parent.entity);
        }
    }

    pub fn remove_entity(&mut self, index: usize) {
        let Some(removed) = (index < self.entities.len()).then(|| self.entities.remove(index)) else { return };
        self.entities.iter_mut().for_each(|entity| entity.parents.retain(|parent| parent.entity != removed.name));
    }

    /// Leaves in `formerly` the names that were once saved, and no others.
    pub fn record_renames(&mut self, earlier: &Self) {
        self.formerly.record(&earlier.name, &self.name);
        let is_gone: Vec<bool> = earlier.entities.iter().map(|old| self.position(&old.name).is_none()).collect();
        for (index, entity) in self.entities.iter_mut().enumerate() {
            let shares_fields =
                |old: &StagingEntity| old.fields.iter().any(|field| entity.position(&field.name).is_some());
            let in_place =
                || Some(index).filter(|&it| is_gone.get(it) == Some(&true) && shares_fields(&earlier.entities[it]));
            let Some(old) = earlier.position(&entity.name).or_else(in_place).map(|it| &earlier.entities[it]) else {
                continue;
            };
            entity.formerly.record(&old.name, &entity.name);
            let mut shape = entity.shape();
            shape.record_renames(&old.shape());
            entity.fields.iter_mut().zip(shape.fields).for_each(|(field, recorded)| field.formerly = recorded.formerly);
        }
    }
}

impl Fielded for StagingEntity {
    fn fields_and_key(&self) -> (&[Field], &[String]) {
        (&self.fields, &self.primary_key)
    }

    fn fields_and_key_mut(&mut self) -> (&mut Vec<Field>, &mut Vec<String>) {
        (&mut self.fields, &mut self.primary_key)
    }

    fn rename_references(&mut self, old: &str, new: &str) {
        let keys = self.unique_keys.iter_mut().map(|key| &mut key.fields).chain([&mut self.primary_key]);
        let lists = keys.chain(self.parents.iter_mut().map(|parent| &mut parent.from)).flatten();
        let timeline = self.timeline.iter_mut().flat_map(|it| it.key.iter_mut().chain([&mut it.from, &mut it.to]));
        let mapped = self.mapping.fields.iter_mut().map(|field| &mut field.from);
        let names =
            lists.chain(timeline).chain(mapped).chain(self.on_violation.iter_mut().map(|handling| &mut handling.of));
        names.filter(|name| *name == old).for_each(|name| new.clone_into(name));

        let formulas = self.fields.iter_mut().map(|field| &mut field.formula).chain(&mut self.filters);
        for text in formulas.chain(self.checks.iter_mut().map(|check| &mut check.expression)) {
            rename_in_expression(text, Dialect::Standard, old, new);
        }
    }

    fn remove_references(&mut self, name: &str) {
        let is_in = |names: &[String]| names.iter().any(|it| it == name);
        self.checks.retain(|check| !mentions(&check.expression, Dialect::Standard, name));
        self.unique_keys.retain(|key| !is_in(&key.fields));
        self.parents.retain(|parent| !is_in(&parent.from));
        self.on_violation.retain(|handling| handling.of != name);
        self.mapping.fields.retain(|field| field.from != name);
        self.timeline.take_if(|it| is_in(&it.key) || it.from == name || it.to == name);
    }
}
