//! Objects: with named keys, or as maps.

use indexmap::IndexSet;
use schemawright_core::payload::{Item, ItemType, Pattern};
use serde_json::Value;

use super::cases::{Case, Part, closed};
use super::scalars::lengths;
use super::{Read, Reader, keywords};

/// What one part of a case says of keys that it does not name.
struct Others<'a> {
    /// The pattern is None if it cannot be used.
    patterned: Vec<(&'a str, Option<Pattern>, Part<'a>)>,
    additional: Option<Part<'a>>,
}

impl<'a> Others<'a> {
    fn is_closed(&self) -> bool {
        self.additional.as_ref().is_some_and(|it| it.schema == false)
    }

    /// The schemas for the value of `key`, which the part may also have `named`.
    fn for_key(&self, key: &str, named: Option<Part<'a>>) -> Vec<Part<'a>> {
        let fitting =
            self.patterned.iter().filter(|(_, pattern, _)| pattern.as_ref().is_some_and(|it| it.is_match(key)));
        let own: Vec<Part<'a>> = named.into_iter().chain(fitting.map(|(.., part)| part.clone())).collect();
        let is_certain = self.patterned.iter().all(|(_, pattern, _)| pattern.is_some());
        if own.is_empty() && is_certain { self.additional.iter().cloned().collect() } else { own }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn object(&mut self, case: &Case<'a>) -> Read<Option<Item>> {
        let Some(size) = lengths(case, "minProperties", "maxProperties") else { return Ok(None) };
        let required: IndexSet<&str> =
            case.all("required").filter_map(Value::as_array).flatten().filter_map(Value::as_str).collect();
        let named = case.all("properties").filter_map(Value::as_object).flatten().map(|(key, _)| key.as_str());
        let keys: IndexSet<&str> = named.chain(required.iter().copied()).collect();
        let others: Vec<Others<'a>> = case.parts.iter().map(|part| self.others(part)).collect();
        let is_closed = others.iter().any(|it| it.is_closed() && it.patterned.is_empty());
        let mut of_others =
            others.iter().flat_map(|it| it.patterned.iter().map(|(.., part)| part).chain(&it.additional));
        let restricts_others = !is_closed && of_others.any(|part| keywords::has_rules(part.schema));
        let restricts_keys = size.0 > Some(0) || size.1.is_some() || case.all("propertyNames").any(keywords::has_rules);
        if keys.is_empty()
            && !is_closed
            && (restricts_others || restricts_keys)
            && let Some((pattern, values)) = entries(&others)
        {
            return self.map(case, size, pattern, &values);
        }
        if restricts_others {
            self.skip("The rules for keys other than the named ones");
        }
        if restricts_keys {
            self.skip("The number and the spelling of keys, in an object that names some");
        }

        let mut items = Vec::new();
        for key in keys {
            let schemas = case.parts.iter().zip(&others).flat_map(|(part, others)| {
                others.for_key(key, part.schema["properties"].get(key).map(|it| part.inner(it)))
            });
            let mandatory = required.contains(key);
            let item = match self.child(key, &schemas.collect::<Vec<_>>())? {
                Some(item) => item,
                None if mandatory => return Ok(None),
                None if is_closed && !self.is_own => continue,
                None => Item::new(ItemType::Choice),
            };
            items.push(Item { key: Some(key.to_owned()), mandatory, ..item });
        }
        Ok(Some(if is_closed {
            closed(ItemType::Object, items)
        } else {
            Item { items, allow_unknown_keys: true, ..Item::new(ItemType::Object) }
        }))
    }

    fn others(&mut self, part: &Part<'a>) -> Others<'a> {
        let patterned = part.schema["patternProperties"].as_object().into_iter().flatten();
        Others {
            patterned: patterned.map(|(source, it)| (source.as_str(), self.pattern(source), part.inner(it))).collect(),
            additional: part.at("additionalProperties"),
        }
    }

    fn map(
        &mut self,
        case: &Case<'a>,
        size: (Option<u32>, Option<u32>),
        pattern: &str,
        values: &[Part<'a>],
    ) -> Read<Option<Item>> {
        let names: Vec<Part<'a>> = case.parts.iter().filter_map(|part| part.at("propertyNames")).collect();
        let names = self.child("*", &names)?.unwrap_or_else(|| Item::new(ItemType::Choice));
        let has_lengths = names.min_length.or(names.max_length).is_some();
        if !matches!(names.r#type, ItemType::Text | ItemType::Ignore) || has_lengths || !names.allowed_values.is_empty()
        {
            self.skip("Rules for keys other than a pattern");
        }
        let pattern = self.one_pattern([pattern, &names.pattern]);
        Ok(match self.child("*", values)? {
            Some(value) => Some(Item {
                element: Some(value.into()),
                pattern,
                min_length: size.0,
                max_length: size.1,
                ..Item::new(ItemType::Map)
            }),
            None => (size.0 <= Some(0)).then(|| closed(ItemType::Object, Vec::new())),
        })
    }
}

/// The pattern that every key has, and the schemas that every value keeps. None if keys differ in their rules.
fn entries<'a>(others: &[Others<'a>]) -> Option<(&'a str, Vec<Part<'a>>)> {
    let (mut pattern, mut values) = ("", Vec::new());
    for own in others {
        match &own.patterned[..] {
            [] => values.extend(own.additional.clone()),
            [("" | ".*" | "^.*$" | "^(.*)$", _, value)] => values.push(value.clone()),
            [(source, _, value)] if own.is_closed() && pattern.is_empty() => {
                pattern = source;
                values.push(value.clone());
            }
            _ => return None,
        }
    }
    Some((pattern, values))
}
