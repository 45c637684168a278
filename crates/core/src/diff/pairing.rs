//! Which thing of one version has become which of another, by their names and their former names.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::formerly::Formerly;
use crate::model::Identity;

/// Positions in an old and a new list.
pub struct Pairing {
    pub new_of: Vec<Option<usize>>,
    pub old_of: Vec<Option<usize>>,
}

/// Only things of one `sort` can be paired. Those in the same `place` are paired first.
pub struct Named<'a> {
    pub name: &'a str,
    pub formerly: &'a Formerly,
    pub sort: u8,
    pub place: String,
}

/// From the weakest sign to the strongest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// The old thing knows of the new name, as it does when versions are compared backwards.
    RenamedBack,
    SameName,
    Renamed,
    SameHistory,
}

impl<'a> Named<'a> {
    pub fn new(name: &'a str, formerly: &'a Formerly) -> Self {
        Self { name, formerly, sort: 0, place: String::new() }
    }

    /// Of a model, or of something that it implies.
    pub fn within(model: &Identity, name: &'a str, formerly: &'a Formerly) -> Self {
        Self { name, formerly, sort: model.kind() as u8, place: model.namespace.to_string() }
    }
}

impl Pairing {
    pub fn of<'a>(old: impl IntoIterator<Item = Named<'a>>, new: impl IntoIterator<Item = Named<'a>>) -> Self {
        let [old, new]: [Vec<_>; 2] = [old.into_iter().collect(), new.into_iter().collect()];
        let mut known = FxHashMap::<_, Vec<usize>>::default();
        for (index, it) in old.iter().enumerate() {
            std::iter::once(it.name)
                .chain(it.formerly.names())
                .for_each(|name| known.entry((it.sort, name)).or_default().push(index));
        }
        let mut candidates = Vec::new();
        for (to, after) in new.iter().enumerate() {
            for &from in std::iter::once(after.name)
                .chain(after.formerly.names())
                .filter_map(|name| known.get(&(after.sort, name)))
                .flatten()
            {
                let before = &old[from];
                let shared = before.formerly.names().filter(|name| after.formerly.contains(name)).count();
                let sign = match before.name == after.name {
                    true if shared > 0 && before.formerly == after.formerly => Sign::SameHistory,
                    true => Sign::SameName,
                    false if after.formerly.contains(before.name) => Sign::Renamed,
                    false if before.formerly.contains(after.name) => Sign::RenamedBack,
                    false => continue,
                };
                candidates.push((
                    Reverse((before.place == after.place, sign == Sign::SameHistory, shared, sign)),
                    from,
                    to,
                ));
            }
        }
        candidates.sort_unstable();
        let mut pairing = Self { new_of: vec![None; old.len()], old_of: vec![None; new.len()] };
        for (_, from, to) in candidates {
            if pairing.new_of[from].is_none() && pairing.old_of[to].is_none() {
                (pairing.new_of[from], pairing.old_of[to]) = (Some(to), Some(from));
            }
        }
        pairing
    }

    /// Each new thing with any old one, and then the old ones that are gone.
    pub fn all(&self) -> impl Iterator<Item = (Option<usize>, Option<usize>)> {
        let gone = self.new_of.iter().enumerate().filter(|(_, new)| new.is_none()).map(|(old, _)| (Some(old), None));
        self.old_of.iter().enumerate().map(|(new, &old)| (old, Some(new))).chain(gone)
    }
}
