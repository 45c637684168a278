//! What a new version of a table means for its own history, and for the tables that refer to it.

use super::{CounterSource, Field, Table};
use crate::formerly::Formerly;

impl Table {
    /// The fields that may have been renamed without saying so, as in the text: each by its position, with the name of the
    /// field of `earlier` that had its place and its type, and that is gone.
    pub fn possible_renames(&self, earlier: &Self) -> Vec<(usize, String)> {
        let before: Vec<_> = self.fields.iter().map(|field| earlier.predecessor(field, self)).collect();
        let is_kept = |old: &Field| before.iter().flatten().any(|it| it.name == old.name);
        let pairs = self.fields.iter().zip(&earlier.fields).enumerate();
        let replaced = pairs.filter(|(index, (new, old))| {
            new.field_type == old.field_type && before[*index].is_none() && !is_kept(old)
        });
        replaced.map(|(index, (_, old))| (index, old.name.clone())).collect()
    }

    /// Leaves in `formerly` the names that were once saved, and no others.
    pub fn record_renames(&mut self, earlier: &Self) {
        self.formerly.record(&earlier.name, &self.name);
        let as_written = self.clone();
        for (field, written) in self.fields.iter_mut().zip(&as_written.fields) {
            match earlier.predecessor(written, &as_written) {
                Some(old) if old.name == field.name => {}
                Some(old) => {
                    field.formerly = old.formerly.clone();
                    field.formerly.record(&old.name, &field.name);
                }
                None => field.formerly = Formerly::default(),
            }
        }
        self.relations = std::mem::take(&mut self.relations)
            .into_iter()
            .map(|mut relation| {
                // The table's own move must not turn its relations to other tables.
                let before = earlier.relations.iter().find(|old| **old == relation).map(|old| old.target(earlier));
                match before.filter(|_| earlier.full_name() != as_written.full_name()) {
                    Some(target) if target == earlier.full_name() => {
                        relation.aim(&self.schema, &self.schema, &self.name);
                    }
                    Some(target) => relation.aim(&self.schema, target.schema, target.name),
                    None => {}
                }
                relation
            })
            .collect();
    }

    /// The field of this table that `field` of the `later` one used to be.
    fn predecessor(&self, field: &Field, later: &Self) -> Option<&Field> {
        // Of two fields that have exchanged their names, only the place tells which is which.
        let in_place =
            later.fields.iter().position(|it| it.name == field.name).and_then(|index| self.fields.get(index));
        let is_exchanged = |old: &&Field| {
            let knew = |table: &Self, name: &str, former: &str| {
                table.field(name).is_some_and(|it| it.formerly.contains(former))
            };
            [later, self].iter().any(|table| knew(table, &field.name, &old.name) && knew(table, &old.name, &field.name))
        };
        if let Some(old) = in_place.filter(|old| old.name != field.name).filter(is_exchanged) {
            return Some(old);
        }
        let was_given_up = |old: &&Field| later.field(&old.name).is_none() || self.field(&field.name).is_none();
        let renamed = field.formerly.names().rev().filter_map(|name| self.field(name)).find(was_given_up);
        let is_taken = |old: &&Field| {
            later.fields.iter().any(|other| other.formerly.contains(&old.name) && self.field(&other.name).is_none())
        };
        // After an undo it is the earlier field that knows of the later name.
        let undone =
            || self.fields.iter().find(|old| old.formerly.contains(&field.name) && later.field(&old.name).is_none());
        renamed.or_else(|| self.field(&field.name).filter(|old| !is_taken(old))).or_else(undone)
    }

    /// The field of this table that `field` of the `earlier` one has become.
    pub fn successor(&self, field: &Field, earlier: &Self) -> Option<&Field> {
        let is_it = |new: &&Field| earlier.predecessor(new, self).is_some_and(|old| old.name == field.name);
        self.field(&field.name).filter(is_it).or_else(|| self.fields.iter().find(is_it))
    }

    /// This table after another has changed from `before` to `after`, or None if that does not touch it. A relation to a
    /// field that is gone goes too.
    pub fn following(&self, before: &Self, after: &Self) -> Option<Self> {
        self.neighbours(None).find(|&name| name == before.full_name() && before.store == after.store)?;
        let renamed = |name: &String| match before.field(name) {
            Some(field) => after.successor(field, before).map(|field| field.name.clone()),
            None => Some(name.clone()),
        };
        let mut table = self.clone();
        table.relations.retain_mut(|relation| {
            if relation.target(self) != before.full_name() {
                return true;
            }
            relation.aim(&self.schema, &after.schema, &after.name);
            relation.to.iter().map(renamed).collect::<Option<_>>().map(|to| relation.to = to).is_some()
        });
        for counter in table.fields.iter_mut().filter_map(|field| field.counter.as_mut()) {
            if counter.from == CounterSource::Table && self.sibling(&counter.name) == before.full_name() {
                counter.name.clone_from(&after.name);
                counter.field = renamed(&counter.field).unwrap_or_else(|| counter.field.clone());
            }
        }
        (table != *self).then_some(table)
    }
}
