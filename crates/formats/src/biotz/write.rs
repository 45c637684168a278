//! A payload schema as a Biotz schema, with all that would not fit.

use schemawright_core::diagnostic::Noted;
use schemawright_core::payload::{Item, ItemType, Names, Schema, Setting, Transform};
use schemawright_core::value::TimeUnit;
use serde_json::Value;

use super::{PREFIX, TIMESTAMP, TYPES, meaning};
use crate::losses::Losses;

/// The most characters of a name.
const LONGEST: usize = 64;

/// Fails with a sentence.
pub fn export(schema: &Schema) -> Result<Noted<String>, String> {
    let mut writer = Writer::default();
    writer.names.take(TIMESTAMP);
    let root =
        writer.item(&schema.root, None, "", 1).ok_or("Biotz has no type for this message, or for any of its items.")?;
    let count = |is: fn(&Item) -> bool, top: &Item| top.descendants().filter(|it| is(it)).count();
    let lists = || schema.root.descendants().filter(|it| it.r#type == ItemType::List);
    if lists().any(|list| count(|it| it.payload_timestamp, list) != 1)
        || count(|it| it.payload_timestamp, &schema.root) != lists().count() && lists().next().is_some()
    {
        writer.losses.add("", "Biotz will refuse this until each collection of identical items has one payload timestamp, and there is no other.");
    }
    Ok(Noted { value: format!("[{PREFIX}message\n {root}]\n"), notes: writer.losses.notes(&schema.name) })
}

#[derive(Default)]
struct Writer {
    names: Names,
    losses: Losses,
}

impl Writer {
    /// None if there is nothing there for it. Its lines after the first have this `indent` or more.
    fn item(&mut self, item: &Item, parent: Option<ItemType>, path: &str, indent: usize) -> Option<String> {
        let subject = if path.is_empty() { "the message" } else { path };
        let is_nilable = item.nullable && matches!(parent, Some(ItemType::Object | ItemType::Tuple));
        let known = TYPES.iter().find(|(_, r#type)| *r#type == item.r#type);
        let inner = indent + usize::from(is_nilable) + 1;
        let Some(((name, _), content)) = known.and_then(|known| Some((known, self.content(item, path, inner)?))) else {
            let is_harmless = item.r#type == ItemType::Ignore && !item.mandatory && parent == Some(ItemType::Object);
            self.losses.add_those(subject, [(!is_harmless, "Biotz has no type for this, so it is left out.")]);
            return None;
        };
        self.note_rules(item, subject);
        self.losses.add_those(subject, [(item.nullable && !is_nilable, "It cannot be null there.")]);
        let written = format!("[{PREFIX}{name}{content}]");
        Some(if is_nilable { format!("[{PREFIX}nilable\n{}{written}]", " ".repeat(indent + 1)) } else { written })
    }

    fn content(&mut self, item: &Item, path: &str, indent: usize) -> Option<String> {
        if item.r#type.is_stored() {
            return Some(format!(" {{{}}}", self.properties(item)));
        }
        let line = format!("\n{}", " ".repeat(indent));
        let mut children = item.children().iter().enumerate().map(|(index, child)| {
            let step = child
                .key
                .clone()
                .unwrap_or_else(|| if item.r#type.repeats() { "*".to_owned() } else { index.to_string() });
            let written = self.item(
                child,
                Some(item.r#type),
                &format!("{path}/{step}"),
                indent + usize::from(child.key.is_some()),
            )?;
            Some(match &child.key {
                Some(key) => format!(
                    "{line}[{}{}{line} {written}]",
                    Value::from(&**key),
                    if child.mandatory { "" } else { " {:optional true}" }
                ),
                None => format!("{line}{written}"),
            })
        });
        // An object can do without some of its keys, but a position cannot be left out.
        let content: Option<String> = if item.r#type == ItemType::Object {
            Some(children.flatten().collect())
        } else {
            children.by_ref().collect()
        };
        content.filter(|content| !content.is_empty())
    }

    fn properties(&mut self, item: &Item) -> String {
        let name = if item.payload_timestamp { TIMESTAMP.to_owned() } else { self.allowed_name(&item.name) };
        if name != item.name {
            self.losses.add(&item.name, format!("It is named {name} there."));
        }
        let step = |Transform { scale, offset }: &Transform| {
            format!("{{:type :scale+offset :parameters {{:scale {} :offset {}}}}}", scale.as_str(), offset.as_str())
        };
        let steps: Vec<String> = item.transforms.iter().map(step).collect();
        let mark = if item.payload_timestamp { " :record-timestamp true" } else { "" };
        let steps = if steps.is_empty() { String::new() } else { format!(" :transformations [{}]", steps.join(" ")) };
        format!(":record-name \"{name}\"{mark}{steps}")
    }

    fn allowed_name(&mut self, name: &str) -> String {
        let lead = if name.starts_with(|it: char| it.is_ascii_digit()) { "_" } else { "" };
        let plain = format!("{lead}{}", name.to_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
        let whole = self.names.take(&plain);
        if whole.len() <= LONGEST { whole } else { self.names.take(&plain[..LONGEST - 8]) }
    }

    fn note_rules(&mut self, item: &Item, subject: &str) {
        use Setting::{AllowedValues, ExclusiveMaximum, ExclusiveMinimum, MaxLength, MinLength, MultipleOf, Pattern};

        let there = meaning(item.r#type);
        let differs = [(&item.minimum, &there.minimum), (&item.maximum, &there.maximum)]
            .map(|(own, theirs)| (own != theirs).then_some(own.is_some()));
        let has_rules = [ExclusiveMinimum, ExclusiveMaximum, MultipleOf, MinLength, MaxLength, Pattern, AllowedValues]
            .iter()
            .any(|&it| item.has(it));
        let has_optional_position = item.r#type == ItemType::Tuple && item.items.iter().any(|it| !it.mandatory);
        self.losses.add_those(
            subject,
            [
                (
                    has_rules || differs.contains(&Some(true)),
                    "Biotz checks no bounds, lengths, patterns or allowed values.",
                ),
                (there.minimum.is_some() && differs != [None; 2], "An integer has 32 bits there."),
                (
                    item.signed_bits != there.signed_bits,
                    "Hexadecimal text is signed and has 32 bits there, so some values would change.",
                ),
                (
                    item.unit.unwrap_or_default() != TimeUnit::Milliseconds,
                    "Biotz reads a time as milliseconds, so this would be stored wrongly.",
                ),
                (item.utc_only != there.utc_only, "Biotz refuses a time with an offset other than Z."),
                (item.allow_unknown_keys != there.allow_unknown_keys, "Biotz allows unknown keys."),
                (
                    has_optional_position || item.allow_more_elements,
                    "Biotz wants each position of unrelated items, and no more.",
                ),
                (item.allow_other_types, "Biotz refuses values of other types."),
                (item.key.as_deref() == Some(""), "Biotz will refuse an empty key."),
                (
                    item.transforms.iter().any(|it| it.scale.as_str().starts_with('-')),
                    "Biotz will refuse a negative scale.",
                ),
                (
                    item.has(Setting::UnitOfMeasure) || !item.description.is_empty(),
                    "Biotz keeps no descriptions or units of measure.",
                ),
            ],
        );
    }
}
