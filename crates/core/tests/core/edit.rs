//! Edits of the item tree, and what they mean for the saved columns.

use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::diagnostic::Code;
use schemawright_core::path::Path;
use schemawright_core::payload::{self, Address, Item, ItemType, Move, Schema};
use strum::VariantArray;

use crate::{BOILER, read, schema};

fn at(steps: &[usize]) -> Address {
    Address(steps.to_vec())
}

fn outline(item: &Item) -> String {
    let label = item
        .key
        .clone()
        .unwrap_or_else(|| if item.name.is_empty() { item.r#type.name().to_owned() } else { item.name.clone() });
    let children: Vec<_> = item.children().iter().map(outline).collect();
    if children.is_empty() { label } else { format!("{label}({})", children.join(" ")) }
}

fn addresses(item: &Item, address: &Address) -> Vec<Address> {
    let below = item.children().iter().enumerate().flat_map(|(index, child)| addresses(child, &address.child(index)));
    std::iter::once(address.clone()).chain(below).collect()
}

#[test]
fn a_name_follows_its_key_until_it_is_chosen() {
    let mut root = read(BOILER).root;
    let new = root.add(&at(&[]), ItemType::Text).unwrap();
    let name_after =
        |root: &mut Item, key| root.set_key(&new, key).map(|()| root.get(&new).unwrap().name.clone()).unwrap();
    assert_eq!(["Time", "TimeZone"].map(|key| name_after(&mut root, key)), ["time_2", "time_zone"]);
    root.get_mut(&new).unwrap().name = "zone".to_owned();
    assert_eq!(name_after(&mut root, "tz"), "zone");
}

#[test]
fn moves() {
    let mut root = read(BOILER).root;
    assert_eq!(root.move_to(&at(&[0]), &at(&[3, 0, 3]), 1), Some(at(&[2, 0, 3, 1])));
    assert_eq!(root.nudge(&at(&[2, 0, 0]), Move::Out), Some(at(&[3])));
    assert_eq!(root.nudge(&at(&[0]), Move::Down), Some(at(&[1])));
    assert_eq!(root.move_to(&at(&[2]), &at(&[2, 0]), 0), None);
    assert_eq!(root.duplicate(&at(&[1])), Some(at(&[2])));
    assert_snapshot!(outline(&root), @"object(debug serial serial_2 data(object(t p burner(lit firmware load))) ts)");
}

#[test]
fn a_change_of_type_keeps_what_still_applies() {
    let original =
        schema(r#"{"name": "a", "type": "integer", "minimum": 1, "transforms": [{"scale": 2}], "description": "d"}"#)
            .root;
    let changed = |r#type| {
        let mut item = original.clone();
        item.change_type(&at(&[]), r#type);
        item
    };
    assert_eq!(changed(ItemType::DecimalText), Item { r#type: ItemType::DecimalText, ..original.clone() });
    assert_eq!(
        changed(ItemType::TimestampInteger),
        schema(r#"{"name": "a", "type": "timestamp-integer", "description": "d"}"#).root
    );

    let mut root = read(BOILER).root;
    root.change_type(&at(&[]), ItemType::List);
    assert_eq!(root.element.as_deref(), Some(&read(BOILER).root));
    root.change_type(&at(&[]), ItemType::Object);
    assert_eq!(root, read(BOILER).root);
}

#[test]
fn renames_are_recorded_and_retyped_columns_named() {
    let (earlier, mut later) = (read(BOILER), read(BOILER));
    later.root.items[1] = Item { name: "unit".to_owned(), r#type: ItemType::Decimal, ..earlier.root.items[1].clone() };
    later.root.remove(&at(&[3, 0, 3, 0]));
    assert_eq!(payload::retyped_columns(&later, &earlier), ["unit changes from bigint to decimal"]);
    payload::record_renames(&mut later, &earlier);
    assert_eq!(later.root.stored().filter_map(|item| item.formerly.latest()).collect::<Vec<_>>(), ["serial"]);
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn edits_keep_the_tree_well_formed(edits in prop::collection::vec((0..4, any::<[prop::sample::Index; 3]>()), 1..12)) {
        let mut root = read(BOILER).root;
        for (kind, [one, other, choice]) in edits {
            let (all, count) = (addresses(&root, &at(&[])), root.descendants().count());
            let (one, other, r#type) = (one.get(&all), other.get(&all), *choice.get(ItemType::VARIANTS));
            let moved = root.get(one).unwrap().r#type;
            match kind {
                0 => drop(root.add(one, r#type)),
                1 => drop(root.duplicate(one)),
                2 => root.change_type(one, r#type).unwrap(),
                _ => {
                    if let Some(to) = root.move_to(one, other, choice.index(5)) {
                        prop_assert_eq!(root.get(&to).map(|item| item.r#type), Some(moved));
                    }
                    prop_assert_eq!(root.descendants().count(), count);
                }
            }
        }
        let problems = payload::check(&Schema { root, ..Schema::new("s") }, &Path::default());
        let is_malformed = |code| matches!(code, Code::NotApplicable | Code::DuplicateKey | Code::DuplicateName);
        prop_assert!(!problems.iter().any(|problem| is_malformed(problem.code)), "{problems:?}");
    }
}

#[test]
fn the_payload_timestamp_moves_within_its_rows() {
    let mut root = crate::infer(r#"{"a":[{"ts":1700000000}],"b":[{"time":1700000000}],"sent":1700000000}"#).value.root;
    let mut marks_after = |steps| {
        root.mark_payload_timestamp(&at(steps)).unwrap();
        root.stored().filter(|item| item.payload_timestamp).map(|item| item.name.clone()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([&[2][..], &[0, 0, 0], &[1, 0, 0]].map(&mut marks_after), ["sent", "ts", "ts time"]);
}
