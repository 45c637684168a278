//! Strings, numbers and booleans.

use std::collections::HashMap;

use indexmap::IndexSet;
use schemawright_core::definition::{DATE, UUID};
use schemawright_core::literal::Literal;
use schemawright_core::payload::{Item, ItemType, Pattern};
use schemawright_core::value::Decimal;
use schemawright_core::wording::excerpt;
use serde_json::Value;

use super::Reader;
use super::cases::Case;
use crate::json_schema::write::DATE_TIME;

const SPELT: [(&str, &str); 2] = [("date", DATE), ("uuid", UUID)];
/// The characters of `2023-11-14T22:13:20Z`.
const SHORTEST_TIME: u32 = 20;

impl Reader<'_> {
    /// `values` are the only ones allowed, if there are any. None, here and below, if no value keeps the rules.
    pub(super) fn string(&mut self, case: &Case<'_>, values: &[&Value]) -> Option<Item> {
        let (min_length, max_length) = lengths(case, "minLength", "maxLength")?;
        let mut patterns: IndexSet<&str> = case.all("pattern").filter_map(Value::as_str).collect();
        if values.is_empty() && case.all("format").any(|it| it == "date-time") {
            if min_length > Some(SHORTEST_TIME) || max_length.is_some() || patterns.iter().any(|it| *it != DATE_TIME) {
                self.skip("The pattern and the length of a date-time");
            }
            if !patterns.contains(DATE_TIME) {
                self.approximate("The format date-time is checked, within the years 1 to 9999 and to 9 decimals");
            }
            return Some(Item::new(ItemType::TimestampRfc3339));
        }
        for (format, spelling) in SPELT.into_iter().filter(|(format, _)| case.all("format").any(|it| it == format)) {
            self.approximate(format!("The format {format} is checked, by a pattern"));
            patterns.insert(spelling);
        }
        let pattern = self.one_pattern(patterns);
        Some(Item { min_length, max_length, pattern, r#type: ItemType::Text, ..listing(values) })
    }

    /// The first that can be used.
    pub(super) fn one_pattern<'p>(&mut self, patterns: impl IntoIterator<Item = &'p str>) -> String {
        let usable: Vec<&str> =
            patterns.into_iter().filter(|it| !it.is_empty() && self.pattern(it).is_some()).collect();
        for other in usable.iter().skip(1) {
            self.skip(format!("The pattern {}, since an item has only one", excerpt(other)));
        }
        usable.first().copied().unwrap_or_default().to_owned()
    }

    pub(super) fn pattern(&mut self, source: &str) -> Option<Pattern> {
        Pattern::new(source)
            .map_err(|why| self.skip(format!("{}: {}", excerpt(source), why.trim_end_matches('.'))))
            .ok()
    }

    pub(super) fn number(&mut self, case: &Case<'_>, values: &[&Value]) -> Option<Item> {
        // In draft 4, "exclusiveMinimum": true is a switch on "minimum".
        let bounds = |inclusive: &'static str, exclusive: &'static str, is_exclusive: bool| {
            case.parts.iter().filter_map(move |part| match (&part.schema[exclusive], is_exclusive) {
                (Value::Bool(true), true) => decimal(&part.schema[inclusive]),
                (Value::Bool(true), false) => None,
                (own, true) => decimal(own),
                (_, false) => decimal(&part.schema[inclusive]),
            })
        };
        let [minimum, above] = [false, true].map(|it| bounds("minimum", "exclusiveMinimum", it).max());
        let [maximum, below] = [false, true].map(|it| bounds("maximum", "exclusiveMaximum", it).min());
        let (low, high) = (minimum.clone().max(above.clone()), [&maximum, &below].into_iter().flatten().min().cloned());
        if low.as_ref().zip(high.as_ref()).is_some_and(|(low, high)| low > high) {
            return None;
        }
        let mut steps: Vec<Decimal> =
            case.all("multipleOf").filter_map(decimal).filter(|it| *it > 0_i64.into()).collect();
        steps.dedup();
        if steps.len() > 1 {
            self.skip("A second multipleOf");
        }

        let (least, most) = (Decimal::from(i64::MIN), Decimal::from(i64::MAX));
        let mut known = low.iter().chain(&high).cloned().chain(values.iter().filter_map(|it| decimal(it)));
        let is_wide = known.any(|it| it < least || it > most);
        let is_untyped_list =
            case.all("type").next().is_none() && values.iter().all(|it| it.is_i64()) && !values.is_empty();
        let is_integer = (case.is_integer() || is_untyped_list) && !is_wide;
        if is_integer && values.is_empty() && (low.is_none() || high.is_none()) {
            self.approximate("An integer must fit 64 bits");
        } else if case.is_integer() && is_wide && steps.first().is_none_or(|step| !step.is_whole()) {
            if steps.drain(..).next().is_some() {
                self.skip("multipleOf with a fraction, on an integer of more than 64 bits");
            }
            steps.push(1_i64.into());
        }
        let literal = |number: Option<Decimal>| number.map(|it| Literal::typed(&it.to_string()));
        Some(Item {
            r#type: if is_integer { ItemType::Integer } else { ItemType::Decimal },
            minimum: literal(minimum.filter(|it| !is_integer || *it != least)),
            maximum: literal(maximum.filter(|it| !is_integer || *it != most)),
            exclusive_minimum: literal(above),
            exclusive_maximum: literal(below),
            multiple_of: literal(steps.into_iter().next()),
            ..listing(values)
        })
    }
}

pub(super) fn boolean(values: &[&Value]) -> Item {
    let is_one = values.iter().all(|it| *it == values[0]);
    Item { r#type: ItemType::Boolean, ..listing(if is_one { values } else { &[] }) }
}

/// The item that takes just these scalars, which are of one type.
pub(super) fn listing(values: &[&Value]) -> Item {
    let literal = |value: &&Value| match value {
        Value::Bool(boolean) => Literal::Boolean(*boolean),
        Value::String(text) => Literal::Text(text.clone()),
        number => Literal::typed(&number.to_string()),
    };
    let r#type = match values.first() {
        Some(Value::Bool(_)) => ItemType::Boolean,
        Some(Value::Number(_)) => ItemType::Decimal,
        _ => ItemType::Text,
    };
    Item { allowed_values: values.iter().map(literal).collect(), ..Item::new(r#type) }
}

/// The strictest of each. None if no length keeps both.
pub(super) fn lengths(case: &Case<'_>, least: &'static str, most: &'static str) -> Option<(Option<u32>, Option<u32>)> {
    let (least, most) = (case.all(least).filter_map(count).max(), case.all(most).filter_map(count).min());
    least.zip(most).is_none_or(|(least, most)| least <= most).then_some((least, most))
}

pub(super) fn decimal(value: &Value) -> Option<Decimal> {
    Decimal::parse(value.as_number()?.as_str().as_bytes()).ok()
}

/// No message is long enough for more than 32 bits to matter.
pub(super) fn count(value: &Value) -> Option<u32> {
    let count = decimal(value).filter(|it| it.is_whole() && *it >= 0_i64.into())?;
    Some(count.to_i64().and_then(|it| it.try_into().ok()).unwrap_or(u32::MAX))
}

/// A test that takes no longer for a long enumeration.
pub(super) fn is_among(values: Vec<&Value>) -> impl Fn(&Value) -> bool {
    let roughly = |value: &Value| match (value, decimal(value)) {
        (Value::String(text), _) => text.clone(),
        (_, number) => number.map_or_default(|it| it.rounded(0).to_i64().unwrap_or(0).to_string()),
    };
    let mut alike = HashMap::<_, Vec<_>>::new();
    for value in values {
        alike.entry(roughly(value)).or_default().push(value);
    }
    move |value| alike.get(&roughly(value)).is_some_and(|all| all.iter().any(|it| is_same(it, value)))
}

/// As JSON Schema compares: `1.0` is `1`, and the keys of an object have no order.
pub(super) fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(_), Value::Number(_)) => decimal(one) == decimal(other),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len() && one.iter().all(|(key, a)| other.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => one == other,
    }
}
