//! The rules that a payload schema must keep.

use rustc_hash::FxHashSet;
use strum::VariantArray;

use super::names::{self, Names};
use super::{Item, ItemType, SIGNED_BITS, Scalar, Schema, Setting};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::path::Path;
use crate::wording::quoted;

/// The most levels that items may be nested.
pub const DEPTH_LIMIT: usize = 64;

/// Every problem of `schema`, which stands at `at` in its file.
pub fn check(schema: &Schema, at: &Path) -> Vec<Diagnostic> {
    let mut checker =
        Checker { problems: Vec::new(), seen_names: FxHashSet::default(), names: Names::of(&schema.root) };
    for (key, value, what) in [
        ("name", &schema.name, "a name"),
        ("deviceType", &schema.device_type, "a device type"),
        ("messageType", &schema.message_type, "a message type"),
    ] {
        if value.trim().is_empty() {
            checker.error(Code::Missing, at.join(key), format!("Give the schema {what}."), None);
        }
        checker.printable(value, at.join(key));
    }
    checker.item(&schema.root, None, &at.join("root"), 0);
    checker.payload_timestamps(&schema.root, &at.join("root"), None);
    checker.problems
}

struct Checker {
    problems: Vec<Diagnostic>,
    seen_names: FxHashSet<String>,
    /// The source of the names that fixes offer.
    names: Names,
}

impl Checker {
    fn error(&mut self, code: Code, at: Path, message: impl Into<String>, fix: impl Into<Option<Fix>>) {
        self.problems.push(Diagnostic::error(code, at, message).with_fix(fix));
    }

    fn item(&mut self, item: &Item, parent: Option<ItemType>, at: &Path, depth: usize) {
        if depth > DEPTH_LIMIT {
            let message = format!("Items are nested past the limit of {DEPTH_LIMIT} levels. Ignore the deeper part.");
            return self.error(Code::Limit, at.clone(), message, None);
        }
        self.key(item, parent, at);
        self.name(item, at);
        self.applicability(item, at);
        self.sizes(item, at);
        self.contents(item, at);
        Scalar::compile(item, at, &mut self.problems);
        if item.r#type == ItemType::Map {
            Scalar::compile(&item.keys(), at, &mut self.problems);
        }
        for (child, at) in item.children_at(at) {
            self.item(child, Some(item.r#type), &at, depth + 1);
        }
    }

    fn key(&mut self, item: &Item, parent: Option<ItemType>, at: &Path) {
        match (&item.key, parent == Some(ItemType::Object)) {
            (None, true) => {
                let fix = item.has(Setting::Name).then(|| Fix::set(item.name.as_str()));
                self.error(Code::Missing, at.join("key"), "Give this item the key that it has in the payload.", fix);
            }
            (Some(_), false) => {
                self.error(Code::NotApplicable, at.join("key"), "Only the items of an object have a key.", Fix::Remove);
            }
            _ => {}
        }
    }

    fn name(&mut self, item: &Item, at: &Path) {
        if !item.r#type.is_stored() {
            return;
        }
        let at = at.join(Setting::Name.key());
        if item.name.trim().is_empty() {
            let fix = item.key.as_deref().map(|key| Fix::set(self.names.take(&names::name_for_key(key))));
            self.error(Code::Missing, at, "Give this item a name: the column that it is stored in.", fix);
        } else if self.seen_names.insert(item.name.to_lowercase()) {
            self.printable(&item.name, at);
        } else {
            let message = format!("Another item is named {}. Each is a column, so choose another.", quoted(&item.name));
            let fix = Fix::set(self.names.take(&item.name));
            self.error(Code::DuplicateName, at, message, fix);
        }
    }

    fn printable(&mut self, name: &str, at: Path) {
        if name.contains(char::is_control) {
            self.problems.push(Diagnostic::unprintable(name, at));
        }
    }

    fn applicability(&mut self, item: &Item, at: &Path) {
        for &setting in Setting::VARIANTS.iter().filter(|&&setting| item.has(setting) && !item.r#type.takes(setting)) {
            let (key, r#type) = (setting.key(), item.r#type.name());
            let problem = match setting {
                Setting::Name => Diagnostic::warning,
                _ => Diagnostic::error,
            };
            let message = format!("\"{key}\" does not apply to the type \"{type}\". Remove it, or change the type.");
            self.problems.push(problem(Code::NotApplicable, at.join(key), message).with_fix(Fix::Remove));
        }
    }

    fn sizes(&mut self, item: &Item, at: &Path) {
        if let Some((least, most)) = item.min_length.zip(item.max_length).filter(|(least, most)| least > most) {
            let message = format!("The maximum length, {most}, is below the minimum, {least}. Change one of them.");
            self.error(Code::Bounds, at.join(Setting::MaxLength.key()), message, None);
        }
        if item.signed_bits.is_some_and(|bits| !SIGNED_BITS.contains(&bits)) {
            let message = "Two's complement has 8, 16, 32 or 64 bits. For unsigned, leave this out.";
            self.error(Code::WrongValue, at.join(Setting::SignedBits.key()), message, Fix::Remove);
        }
    }

    fn contents(&mut self, item: &Item, at: &Path) {
        let if_empty = match item.r#type {
            ItemType::Object if item.allow_unknown_keys => None,
            ItemType::Object => Some("Add an item to this object, or let it allow unknown keys."),
            ItemType::List => Some("Add the item that this collection repeats."),
            ItemType::Tuple => Some("Add an item to this collection."),
            ItemType::Map => Some("Add the item that each key has."),
            // With none it takes only null, or forbids its key.
            ItemType::Choice if !item.may_be_absent() => Some("Add an item for each alternative."),
            _ => None,
        };
        if let Some(message) = if_empty.filter(|_| item.children().is_empty()) {
            self.error(Code::EmptyContainer, at.clone(), message, None);
        }
        let mut keys = FxHashSet::default();
        let last_mandatory = item.children().iter().rposition(|child| child.mandatory);
        for (index, (child, at)) in item.children_at(at).enumerate() {
            if let Some(key) = child.key.as_deref().filter(|&key| !keys.insert(key)) {
                let message = format!("Another item of this object has the key {}. Change one of them.", quoted(key));
                self.error(Code::DuplicateKey, at.join("key"), message, None);
            }
            if item.r#type == ItemType::Tuple && !child.mandatory && Some(index) < last_mandatory {
                let message = "Items go by position here, so only the last ones can be optional.";
                self.error(Code::TupleOrder, at.join("mandatory"), message, Fix::Remove);
            }
        }
    }

    /// Checks the marks in the rows that `top` starts, which already have the timestamp `inherited`, if any.
    fn payload_timestamps<'a>(&mut self, top: &'a Item, at: &Path, inherited: Option<&'a Item>) {
        let (mut marked, mut lists) = (inherited, Vec::new());
        let mut pending = vec![(top, at.clone(), false)];
        while let Some((item, at, under_absent)) = pending.pop() {
            if item.payload_timestamp && item.r#type.takes(Setting::PayloadTimestamp) {
                self.payload_timestamp(item, &at, marked, under_absent);
                marked = marked.or(Some(item));
            }
            if item.r#type.repeats() {
                lists.push((item, at));
            } else {
                let children: Vec<_> = item.children_at(&at).collect();
                let may_be_absent = under_absent || item.may_be_absent() || item.r#type == ItemType::Choice;
                pending.extend(children.into_iter().rev().map(|(child, at)| (child, at, may_be_absent)));
            }
        }
        for (element, at) in lists.iter().flat_map(|(list, at)| list.children_at(at)) {
            self.payload_timestamps(element, &at, marked);
        }
    }

    fn payload_timestamp(&mut self, item: &Item, at: &Path, other: Option<&Item>, under_absent: bool) {
        let mark = at.join(Setting::PayloadTimestamp.key());
        if !item.mandatory {
            self.error(
                Code::PayloadTimestamp,
                at.join("mandatory"),
                "The payload timestamp is mandatory.",
                Fix::Remove,
            );
        }
        if item.nullable {
            self.error(
                Code::PayloadTimestamp,
                at.join("nullable"),
                "The payload timestamp cannot be null.",
                Fix::Remove,
            );
        }
        if item.allow_other_types {
            let message = "The payload timestamp cannot be of another type.";
            self.error(Code::PayloadTimestamp, at.join(Setting::AllowOtherTypes.key()), message, Fix::Remove);
        }
        if let Some(other) = other {
            let message =
                format!("A row has one payload timestamp, and {} is that of these rows.", quoted(&other.name));
            self.error(Code::PayloadTimestamp, mark, message, Fix::Remove);
        } else if under_absent {
            let message =
                "A container of this payload timestamp may be absent or null, which leaves the row without a time.";
            self.problems.push(Diagnostic::warning(Code::PayloadTimestamp, mark, message));
        }
    }
}
