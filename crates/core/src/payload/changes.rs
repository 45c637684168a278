//! What a new version of a schema does to the columns of the one before.

use rustc_hash::{FxHashMap, FxHashSet};

use super::storage::field_type;
use super::{Item, Schema, Setting, name_all};

/// Notes in `formerly` each name that has changed. An item was renamed if it has a new name and the place in the
/// payload of one whose name is gone.
pub fn record_renames(schema: &mut Schema, earlier: &Schema) {
    schema.formerly.record(&earlier.name, &schema.name);
    let names: FxHashSet<String> = schema.root.stored().map(|item| item.name.clone()).collect();
    let earlier_names = by_name(earlier);
    for_each_counterpart(&mut schema.root, &earlier.root, &mut |item, earlier| {
        if !earlier_names.contains_key(&*item.name) && !names.contains(&earlier.name) {
            item.formerly.record(&earlier.name, &item.name);
        }
    });
}

/// Gives the items that were `inferred` anew what samples cannot tell: the names, fx and descriptions that they had `earlier`.
pub fn keep_edits(inferred: &mut Item, earlier: &Item) {
    inferred.for_each_mut(&mut |item| item.name.clear());
    for_each_counterpart(inferred, earlier, &mut |item, earlier| {
        (item.name, item.formerly) = (earlier.name.clone(), earlier.formerly.clone());
        item.description.clone_from(&earlier.description);
        if item.r#type.takes(Setting::Transforms) {
            item.transforms.clone_from(&earlier.transforms);
        }
        if item.r#type.takes(Setting::UnitOfMeasure) {
            item.unit_of_measure.clone_from(&earlier.unit_of_measure);
        }
    });
    name_all(inferred);
}

/// A sentence for each column of `earlier` that would have another type.
pub fn retyped_columns(schema: &Schema, earlier: &Schema) -> Vec<String> {
    let mut schema = schema.clone();
    record_renames(&mut schema, earlier);
    let earlier_items = by_name(earlier);
    let retyped = schema.root.stored().filter_map(|item| {
        let mut names = std::iter::once(item.name.as_str()).chain(item.formerly.latest());
        let (old, new) = (field_type(names.find_map(|name| earlier_items.get(name))?), field_type(item));
        (old != new).then(|| format!("{} changes from {old} to {new}", item.name))
    });
    retyped.collect()
}

fn by_name(schema: &Schema) -> FxHashMap<&str, &Item> {
    schema.root.stored().map(|item| (item.name.as_str(), item)).collect()
}

/// Calls `visit` on each pair of stored items that have the same place in the payload.
fn for_each_counterpart(item: &mut Item, earlier: &Item, visit: &mut impl FnMut(&mut Item, &Item)) {
    if item.r#type.is_stored() && earlier.r#type.is_stored() {
        visit(item, earlier);
    }
    let by_key: FxHashMap<_, _> =
        earlier.children().iter().filter_map(|child| Some((child.key.as_ref()?, child))).collect();
    for (index, child) in item.children_mut().iter_mut().enumerate() {
        let by_position = || earlier.children().get(index).filter(|earlier| earlier.key.is_none());
        if let Some(earlier) = child.key.as_ref().map_or_else(by_position, |key| by_key.get(key).copied()) {
            for_each_counterpart(child, earlier, visit);
        }
    }
}
