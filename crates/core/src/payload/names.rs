//! Item names: how they are suggested, and kept apart.

use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use super::{Family, Item, ItemType};

/// Leaves room for a number within the 63 bytes that PostgreSQL allows a name.
const LONGEST: usize = 56;

/// The item names that are taken. Databases differ on case, so names must differ by more than that.
#[derive(Default)]
pub struct Names {
    /// Each with the next number worth trying after it.
    taken: FxHashMap<String, u32>,
}

impl Names {
    pub fn of(root: &Item) -> Self {
        Self { taken: root.stored().map(|item| (item.name.to_lowercase(), 2)).collect() }
    }

    /// Takes `wish`, or else the first of `wish_2`, `wish_3`, ... that is free.
    pub fn take(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while self.taken.contains_key(&name.to_lowercase()) {
            let number = self.taken.entry(wish.to_lowercase()).or_default();
            name = format!("{wish}_{number}");
            *number += 1;
        }
        self.taken.insert(name.to_lowercase(), 2);
        name
    }
}

/// The name that a key suggests: `batteryLevel` gives `battery_level`.
pub fn name_for_key(key: &str) -> String {
    let mut name = key.to_snake_case();
    name.drain(..name.ceil_char_boundary(name.len().saturating_sub(LONGEST)));
    match name.chars().next() {
        None => "value".to_owned(),
        Some(first) if first.is_ascii_digit() => format!("_{name}"),
        Some(_) => name,
    }
}

/// Whether `name` is what `key` would have suggested, perhaps with a number to keep it apart.
pub(super) fn is_suggested(name: &str, key: &str) -> bool {
    let number = name.strip_prefix(&name_for_key(key));
    number.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('_').is_some_and(|n| n.parse::<u32>().is_ok()))
}

/// Names each stored item that has no name after its key and, where that is not enough to tell it from others, the keys above it.
pub fn name_all(root: &mut Item) {
    let mut lineages = Vec::new();
    collect_lineages(root, &[], &mut lineages);
    let wish =
        |lineage: &[String], length: usize| name_for_key(&lineage[lineage.len().saturating_sub(length)..].join("_"));
    let mut wishes: Vec<String> = lineages.iter().map(|lineage| wish(lineage, 1)).collect();
    for length in 2..=4 {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        for wish in &wishes {
            *counts.entry(wish.clone()).or_default() += 1;
        }
        for (current, lineage) in wishes.iter_mut().zip(&lineages) {
            if counts[current.as_str()] > 1 || current.starts_with('_') {
                *current = wish(lineage, length);
            }
        }
    }
    let (mut names, mut wishes) = (Names::of(root), wishes.iter());
    root.for_each_mut(&mut |item| {
        if let Some(wish) = item.r#type.is_stored().then(|| wishes.next()).flatten().filter(|_| item.name.is_empty()) {
            item.name = names.take(wish);
        }
    });
}

/// For each stored item, the keys and tuple positions that lead to it.
fn collect_lineages(item: &Item, above: &[String], lineages: &mut Vec<Vec<String>>) {
    let with = |step: Option<String>| above.iter().cloned().chain(step).collect::<Vec<_>>();
    if item.r#type.is_stored() {
        lineages.push(if item.r#type == ItemType::Map { suffixed(above, "key") } else { above.to_vec() });
    }
    for (index, child) in item.children().iter().enumerate() {
        let lineage = match item.r#type {
            ItemType::Tuple if above.is_empty() => with(Some(format!("value_{}", index + 1))),
            ItemType::Tuple => with(Some((index + 1).to_string())),
            ItemType::Choice if child.r#type.family() != Family::Container => {
                suffixed(above, child.r#type.family().into())
            }
            _ => with(child.key.clone()),
        };
        collect_lineages(child, &lineage, lineages);
    }
}

fn suffixed(lineage: &[String], suffix: &str) -> Vec<String> {
    let (last, above) = lineage.split_last().map_or(("", lineage), |(last, above)| (last, above));
    above.iter().cloned().chain([format!("{last}_{suffix}")]).collect()
}
