//! Arrays: as lists, or as tuples.

use schemawright_core::payload::{Item, ItemType};
use serde_json::Value;

use super::cases::{Case, Part, closed};
use super::scalars::lengths;
use super::{Read, Reader};

/// How far a tuple is written out beyond its own positions, to keep a bound on its length.
const WRITTEN_OUT: usize = 32;

/// The schemas of the first elements, and that of the rest. Before 2020-12 they had other keywords.
fn positions<'a>(part: &Part<'a>) -> (&'a [Value], Option<Part<'a>>) {
    match (&part.schema["prefixItems"], &part.schema["items"]) {
        (_, Value::Array(first)) => (first, part.at("additionalItems")),
        (Value::Array(first), _) => (first, part.at("items")),
        _ => (&[], part.at("items")),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn array(&mut self, case: &Case<'a>) -> Read<Option<Item>> {
        let Some((min_length, max_length)) = lengths(case, "minItems", "maxItems") else { return Ok(None) };
        let (least, most) = (min_length.map_or(0, |it| it as usize), max_length.map_or(usize::MAX, |it| it as usize));
        let at = |index: usize| -> Vec<Part<'a>> {
            let schema = |part: &Part<'a>| {
                let (first, rest) = positions(part);
                first.get(index).map(|it| part.inner(it)).or(rest)
            };
            case.parts.iter().filter_map(schema).collect()
        };
        let own = case.parts.iter().map(|part| positions(part).0.len()).max().unwrap_or(0);
        let rest = self.child("*", &at(own))?;
        if let Some(element) = rest.as_ref().filter(|_| own == 0) {
            return Ok(Some(Item {
                element: Some(element.clone().into()),
                min_length,
                max_length,
                ..Item::new(ItemType::List)
            }));
        }

        let length = [most, least.max(own)].into_iter().find(|&it| it <= own + WRITTEN_OUT).unwrap_or(own);
        let mut items = Vec::new();
        for index in 0..length {
            let Some(item) = self.child(&index.to_string(), &at(index))? else { break };
            items.push(Item { mandatory: index < least, ..item });
        }
        let Some(rest) = rest.filter(|_| items.len() == length && length < most) else {
            return Ok((items.len() >= least).then(|| closed(ItemType::Tuple, items)));
        };
        if rest.r#type != ItemType::Ignore || least > length || max_length.is_some() {
            self.skip("The rules for elements after those of a tuple");
        }
        Ok(Some(Item { items, allow_more_elements: true, ..Item::new(ItemType::Tuple) }))
    }
}
