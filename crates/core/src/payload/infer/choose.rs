//! From the evidence to items.

use super::evidence::{Arrays, Evidence, KEY_LIMIT, Objects};
use crate::diagnostic::{Code, Diagnostic};
use crate::path::Path;
use crate::payload::{Address, DEPTH_LIMIT, Family, Item, ItemType};
use crate::wording::listed;

/// The keys that name a message's own time, the likeliest first.
const MAIN_TIMES: [&str; 6] = ["timestamp", "ts", "time", "dt", "datetime", "t"];

pub(super) fn root(evidence: Evidence, notes: &mut Vec<Diagnostic>) -> Item {
    let mut root = Chooser { notes }.item(evidence, "", "");
    mark_payload_timestamps(&mut root);
    let lists: Vec<&str> = Frame::of(&root).lists.iter().filter_map(|list| root.nearest_key(list)).collect();
    if lists.len() > 1 {
        let message = format!(
            "Each element of {} makes a row of its own. To leave a list's rows out, make its type Ignore.",
            listed(&lists, "and")
        );
        notes.push(Diagnostic::warning(Code::Loss, Path::default(), message));
    }
    root
}

struct Chooser<'a> {
    notes: &'a mut Vec<Diagnostic>,
}

impl Chooser<'_> {
    /// `key` is the nearest key above the values, and `place` spells the way to them for a note.
    fn item(&mut self, evidence: Evidence, key: &str, place: &str) -> Item {
        let kinds = evidence.kinds();
        let item = match evidence {
            Evidence { is_too_deep: true, .. } => {
                self.give_up(place, &format!("is nested past the limit of {DEPTH_LIMIT} levels"))
            }
            _ if kinds.len() > 1 => self.give_up(place, &format!("has mixed types ({})", listed(&kinds, "and"))),
            Evidence { objects: Some(objects), .. } => self.object(*objects, place),
            Evidence { arrays: Some(arrays), .. } => self.array(*arrays, key, place),
            Evidence { scalars: Some(scalars), .. } => {
                if let Some((narrower, odd_ones)) = scalars.spoilt(key) {
                    let (narrower, advice) = (narrower.label(), "If those are faults, give it that type");
                    self.note(place, &format!("would be of the type {narrower} but for {odd_ones}. {advice}"));
                }
                scalars.item(key).unwrap_or_else(|| self.give_up(place, "has a number too long to be held exactly"))
            }
            Evidence { has_null: true, .. } => {
                self.note(place, "is only ever null, so its type is a guess: text");
                Item::new(ItemType::Text)
            }
            _ => self.give_up(place, "never has a value"),
        };
        Item { nullable: evidence.has_null && item.r#type != ItemType::Ignore, ..item }
    }

    fn object(&mut self, objects: Objects, place: &str) -> Item {
        if objects.has_more_keys {
            return self.give_up(place, &format!("has more keys than the limit of {KEY_LIMIT}"));
        }
        if objects.members.is_empty() {
            self.note(place, "is only ever empty, so it allows any keys");
        }
        let items = objects.members.into_iter().map(|(key, member)| {
            let place = format!("{place}{}", Path::from([key.as_str()]));
            let item = if member.is_repeated {
                self.give_up(&place, "appears twice in one object")
            } else {
                self.item(member.evidence, &key, &place)
            };
            Item { key: Some(key), mandatory: member.count == objects.count, ..item }
        });
        let items: Vec<Item> = items.collect();
        Item { allow_unknown_keys: items.is_empty(), items, ..Item::new(ItemType::Object) }
    }

    fn array(&mut self, arrays: Arrays, key: &str, place: &str) -> Item {
        if is_tuple(&arrays) {
            let items = arrays.positions.into_iter().enumerate().map(|(index, evidence)| Item {
                mandatory: index < arrays.shortest,
                ..self.item(evidence, "", &format!("{place}/{index}"))
            });
            return Item { items: items.collect(), ..Item::new(ItemType::Tuple) };
        }
        let element = self.item(arrays.into_elements(), key, &format!("{place}/*"));
        Item { element: Some(Box::new(element)), ..Item::new(ItemType::List) }
    }

    fn give_up(&mut self, place: &str, why: &str) -> Item {
        self.note(place, &format!("{why}, so it is ignored and not stored"));
        Item::new(ItemType::Ignore)
    }

    fn note(&mut self, place: &str, what: &str) {
        let subject = if place.is_empty() { "The message" } else { place };
        self.notes.push(Diagnostic::warning(Code::Loss, Path::default(), format!("{subject} {what}.")));
    }
}

/// Whether each position has one kind of value, and they differ: in kind, or as a time differs from a reading.
fn is_tuple(arrays: &Arrays) -> bool {
    let kinds = arrays.positions.iter().map(|evidence| {
        let item = evidence.scalars.as_ref().and_then(|scalars| scalars.item(""));
        (evidence.kinds(), item.is_some_and(|item| item.r#type.family() == Family::Time))
    });
    let kinds: Vec<_> = kinds.filter(|(kinds, _)| !kinds.is_empty()).collect();
    arrays.may_be_tuple()
        && kinds.iter().all(|(kinds, _)| kinds.len() == 1)
        && kinds.iter().any(|kind| *kind != kinds[0])
}

/// Gives the rows that `top` starts a payload timestamp: their own if each list has one and the lists hold at least half
/// of the columns, or else the outer one.
fn mark_payload_timestamps(top: &mut Item) {
    let Frame { time, lists } = Frame::of(top);
    let has_time = |list: &Address| top.get(&list.child(0)).is_some_and(|element| Frame::of(element).time.is_some());
    let in_lists: usize = lists.iter().filter_map(|list| top.get(list)).map(|list| list.stored().count()).sum();
    let outer = time.filter(|_| 2 * in_lists < top.stored().count() || !lists.iter().all(has_time));
    if let Some(item) = outer.and_then(|address| top.get_mut(&address)) {
        item.payload_timestamp = true;
        return;
    }
    for list in lists {
        top.get_mut(&list.child(0)).map(mark_payload_timestamps);
    }
}

/// What is in an item without being in one of its lists.
struct Frame {
    /// The likeliest of the times that are always there.
    time: Option<Address>,
    /// The lists that make rows.
    lists: Vec<Address>,
}

impl Frame {
    fn of(top: &Item) -> Self {
        let (mut times, mut lists) = (Vec::new(), Vec::new());
        let mut pending = std::collections::VecDeque::from([(top, Address::default(), true)]);
        while let Some((item, address, is_always_there)) = pending.pop_front() {
            let is_always_there = is_always_there && !item.may_be_absent();
            if item.r#type == ItemType::List {
                lists.extend(item.stored().next().map(|_| address));
            } else if item.r#type.family() == Family::Time && is_always_there {
                let key = item.key.as_deref().unwrap_or_default();
                let rank = MAIN_TIMES.iter().position(|main| main.eq_ignore_ascii_case(key));
                // A likely key makes up for one level of depth.
                times
                    .push(((address.0.len() + usize::from(rank.is_none()), rank.unwrap_or(MAIN_TIMES.len())), address));
            } else {
                let children = item.children().iter().enumerate();
                pending.extend(children.map(|(index, child)| (child, address.child(index), is_always_there)));
            }
        }
        Self { time: times.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, address)| address), lists }
    }
}
