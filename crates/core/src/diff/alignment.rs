//! An earlier version's tables under the names of a later one, so that what still differs is more than a name.

use rustc_hash::FxHashMap;

use super::{Named, Pairing};
use crate::project::unused_name;
use crate::table::{Fielded, Relation, Table};

/// Each keeps its position, and each of its fields does. What is gone keeps its name, unless the later version uses that.
pub struct Alignment {
    pub tables: Vec<Table>,
    pub pairing: Pairing,
}

impl Alignment {
    pub fn new(old: &[&Table], new: &[&Table], pairing: Pairing) -> Self {
        let mut tables: Vec<Table> = old.iter().map(|&table| table.clone()).collect();
        for (table, later) in tables.iter_mut().zip(&pairing.new_of) {
            if let Some(later) = later.map(|index| new[index]) {
                align_fields(table, later);
                (table.store, table.schema, table.name) = (later.store, later.schema.clone(), later.name.clone());
            } else if new.iter().any(|it| it.name.eq_ignore_ascii_case(&table.name)) {
                table.name = set_aside(&table.name, || old.iter().chain(new).map(|it| &it.name));
            }
        }
        let positions: FxHashMap<_, _> =
            old.iter().enumerate().map(|(index, table)| (table.full_name(), index)).collect();
        for (index, before) in old.iter().enumerate() {
            for (number, relation) in before.relations.iter().enumerate() {
                let Some(&target) = positions.get(&relation.target(before)) else { continue };
                let renamed = |name: &String| {
                    old[target]
                        .fields
                        .iter()
                        .position(|it| it.name == *name)
                        .map_or(name, |it| &tables[target].fields[it].name)
                        .clone()
                };
                let mut followed = Relation {
                    to: relation.to.iter().map(renamed).collect(),
                    ..tables[index].relations[number].clone()
                };
                followed.aim(&tables[index].schema, &tables[target].schema, &tables[target].name);
                tables[index].relations[number] = followed;
            }
        }
        Self { tables, pairing }
    }
}

/// By way of names that nothing has, since fields may have exchanged theirs.
pub(super) fn align_fields(old: &mut dyn Fielded, new: &dyn Fielded) {
    let (before, after) = (old.fields_and_key().0.to_vec(), new.fields_and_key().0);
    let [earlier, later] =
        [&before[..], after].map(|fields| fields.iter().map(|it| Named::new(&it.name, &it.formerly)));
    let wanted = |(index, later): (usize, Option<usize>)| {
        let own = &before[index].name;
        let aside = || {
            after
                .iter()
                .any(|it| it.name.eq_ignore_ascii_case(own))
                .then(|| set_aside(own, || before.iter().chain(after).map(|it| &it.name)))
        };
        later.map(|it| after[it].name.clone()).or_else(aside).filter(|name| name != own).map(|name| (index, name))
    };
    let renames: Vec<_> = Pairing::of(earlier, later).new_of.into_iter().enumerate().filter_map(wanted).collect();
    for (index, _) in &renames {
        old.rename_field(*index, &format!("renaming {index}"));
    }
    for (index, name) in &renames {
        old.rename_field(*index, name);
    }
}

fn set_aside<'a, I: Iterator<Item = &'a String>>(name: &str, taken: impl Fn() -> I) -> String {
    unused_name(&format!("{name}_dropped"), |name| taken().any(|it| it.eq_ignore_ascii_case(name)))
}
