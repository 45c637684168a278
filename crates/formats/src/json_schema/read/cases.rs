//! Multiplies references and combinations out into cases, and makes the item of one case.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::LazyLock;

use schemawright_core::payload::{Item, ItemType, JsonType};
use serde_json::{Value, json};
use strum::VariantArray;

use super::scalars::{decimal, is_among};
use super::{Read, Reader, alternatives, keywords};

/// The most cases of one item. Past that, alternatives are left unchecked.
const CASE_LIMIT: usize = 256;
const EXPANSION_LIMIT: usize = 2_000_000;
/// Of references and combinations within one item.
const NESTING_LIMIT: usize = 100;

static NULL: LazyLock<Value> = LazyLock::new(|| json!({ "type": "null" }));

/// A schema, and the way to it.
#[derive(Clone)]
pub(super) struct Part<'a> {
    pub schema: &'a Value,
    /// The targets of the references that have been followed. To meet one of them again is to go round.
    through: Rc<[&'a Value]>,
}

#[derive(Clone, Default)]
pub(super) struct Case<'a> {
    /// The outermost first. Their references and combinations are dealt with.
    pub parts: Vec<Part<'a>>,
    /// Alternatives that are nothing but constants, which is how an enumeration gets titles.
    constants: Vec<Rc<[&'a Value]>>,
    /// Whether it comes of a `oneOf`.
    pub is_exclusive: bool,
}

impl<'a> Part<'a> {
    pub fn top(schema: &'a Value) -> Self {
        Self { schema, through: [schema].into() }
    }

    /// A schema within this one.
    pub fn inner(&self, schema: &'a Value) -> Self {
        Self { schema, through: Rc::clone(&self.through) }
    }

    pub fn at(&self, keyword: &str) -> Option<Self> {
        self.schema.get(keyword).map(|it| self.inner(it))
    }
}

impl<'a> Case<'a> {
    pub fn has(&self, part: &Part<'_>) -> bool {
        self.parts.iter().any(|it| std::ptr::eq(it.schema, part.schema))
    }

    /// What each part has for `keyword`.
    pub fn all(&self, keyword: &'static str) -> impl Iterator<Item = &'a Value> + Clone {
        self.parts.iter().filter_map(move |part| part.schema.get(keyword))
    }

    /// Whether each `type` has one of these names.
    fn names(&self, names: &[&str]) -> bool {
        self.parts.iter().all(|Part { schema, .. }| {
            let written = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
            !written.iter().all(keywords::is_type)
                || written.iter().any(|it| names.iter().any(|name| it == name))
                || (names == ["null"] && schema["nullable"] == true)
        })
    }

    fn allows(&self, json_type: JsonType) -> bool {
        if json_type == JsonType::Number { self.names(&["number", "integer"]) } else { self.names(&[json_type.into()]) }
    }

    pub fn is_integer(&self) -> bool {
        !self.names(&["number"])
    }

    /// Those that every `enum` and `const` has, if there is one.
    fn values(&self) -> Option<Vec<&'a Value>> {
        let enumerations = self.all("enum").filter_map(|it| Some(it.as_array()?.iter().collect()));
        let lists =
            enumerations.chain(self.all("const").map(|it| vec![it])).chain(self.constants.iter().map(|it| it.to_vec()));
        let mut values = lists.reduce(|mut values, others| {
            let is_among_others = is_among(others);
            values.retain(|value| is_among_others(value));
            values
        })?;
        values.retain(|value| !self.is_integer() || decimal(value).is_none_or(|it| it.is_whole()));
        Some(values)
    }
}

impl<'a> Reader<'a> {
    /// The ways to keep all of `schemas`.
    pub(super) fn cases(&mut self, schemas: &[Part<'a>]) -> Read<Vec<Case<'a>>> {
        schemas.iter().try_fold(vec![Case::default()], |cases, part| self.narrowed(cases, part, 0))
    }

    fn narrowed(&mut self, mut cases: Vec<Case<'a>>, part: &Part<'a>, nesting: usize) -> Read<Vec<Case<'a>>> {
        let schema = part.schema;
        self.expanded +=
            (1 + weight(schema)) * cases.len().max(1) + cases.iter().map(|case| case.parts.len() / 8).sum::<usize>();
        if self.expanded > EXPANSION_LIMIT || nesting > NESTING_LIMIT {
            return Err(format!(
                "With its references written out, the schema is past the limit of {EXPANSION_LIMIT} parts, or of {NESTING_LIMIT} within one another."
            ));
        }
        if schema == false || schema["not"] == true || schema["not"].as_object().is_some_and(serde_json::Map::is_empty)
        {
            return Ok(Vec::new());
        }
        if !schema.is_object() {
            if schema != true {
                self.skip(format!("{} is no schema", schemawright_core::wording::excerpt(&schema.to_string())));
            }
            return Ok(cases);
        }
        if self.documents.is_replaced(schema) && keywords::rules(schema).any(|key| key != "$ref") {
            self.skip("Keywords beside $ref, which this draft says to pass over");
            return self.followed(cases, part, nesting);
        }
        self.audit(schema);
        // OpenAPI's authors mean that null passes what the schema combines, too.
        let combines = ["$ref", "allOf", "anyOf", "oneOf"].iter().any(|it| schema.get(it).is_some());
        let mut with_null = if combines && schema["nullable"] == true { cases.clone() } else { Vec::new() };
        for case in &mut with_null {
            case.parts.extend([part.clone(), part.inner(&NULL)]);
        }
        for case in &mut cases {
            case.parts.push(part.clone());
        }
        cases = self.followed(cases, part, nesting)?;
        for inner in schema["allOf"].as_array().into_iter().flatten() {
            cases = self.narrowed(cases, &part.inner(inner), nesting + 1)?;
        }
        for (keyword, branches) in ["anyOf", "oneOf"].into_iter().filter_map(|it| Some((it, schema[it].as_array()?))) {
            if let Some(constants) = constants(branches) {
                for case in &mut cases {
                    case.constants.push(Rc::clone(&constants));
                }
                continue;
            }
            let mut ways = Vec::new();
            for branch in branches {
                ways.extend(self.narrowed(cases.clone(), &part.inner(branch), nesting + 1)?);
            }
            if ways.len() > CASE_LIMIT {
                self.skip(format!("{keyword}, which would make more than the limit of {CASE_LIMIT} alternatives"));
            } else {
                for way in &mut ways {
                    way.is_exclusive |= keyword == "oneOf";
                }
                cases = ways;
            }
        }
        cases.append(&mut with_null);
        if cases.len() > 2 * CASE_LIMIT {
            return Err(format!("The schema's nullable parts combine past the limit of {CASE_LIMIT} alternatives."));
        }
        Ok(cases)
    }

    fn followed(&mut self, cases: Vec<Case<'a>>, part: &Part<'a>, nesting: usize) -> Read<Vec<Case<'a>>> {
        match self.documents.target(part.schema) {
            Some(Ok(target)) if part.through.iter().any(|it| std::ptr::eq(*it, target)) => {
                self.skip("A schema that holds itself is checked once, and not again within");
            }
            Some(Ok(schema)) => {
                let through = part.through.iter().copied().chain([schema]).collect();
                return self.narrowed(cases, &Part { schema, through }, nesting + 1);
            }
            Some(Err(why)) => self.skip(format!("{why}, so its rules are not checked")),
            None => {}
        }
        Ok(cases)
    }

    pub(super) fn item_of_case(&mut self, case: &Case<'a>) -> Read<Option<Item>> {
        let (values, mut items) = (case.values(), Vec::new());
        let is_free = values.is_none() && JsonType::VARIANTS.iter().all(|&it| case.allows(it)) && !case.is_integer();
        for &json_type in JsonType::VARIANTS.iter().filter(|&&it| case.allows(it)) {
            let has_rules = case.parts.iter().any(|part| keywords::restricts(part.schema, json_type));
            let own: Vec<&Value> = values.iter().flatten().copied().filter(|it| type_of(it) == json_type).collect();
            if (is_free && !has_rules) || (values.is_some() && own.is_empty()) {
                continue;
            }
            let before = items.len();
            match json_type {
                JsonType::Object | JsonType::Array if !own.is_empty() => {
                    if has_rules {
                        self.skip("Other rules beside a constant object or array");
                    }
                    items.extend(own.into_iter().map(constant));
                }
                JsonType::Object => items.extend(self.object(case)?),
                JsonType::Array => items.extend(self.array(case)?),
                JsonType::String => items.extend(self.string(case, &own)),
                JsonType::Number => items.extend(self.number(case, &own)),
                JsonType::Boolean => items.push(super::scalars::boolean(&own)),
                JsonType::Null => items.push(alternatives::null()),
            }
            if is_free && items.len() == before {
                self.skip(format!("Rules that no {} can keep", <&str>::from(json_type)));
            }
        }
        Ok(match alternatives::any_of(items) {
            Some(item) if is_free => Some(Item { allow_other_types: true, ..item }),
            None if is_free => Some(Item::new(ItemType::Ignore)),
            item => item,
        })
    }
}

/// How much of `schema` is copied into each item that it is for, in parts of about 32 bytes.
fn weight(schema: &Value) -> usize {
    fn of(value: &Value) -> usize {
        match value {
            Value::String(text) => 1 + text.len() / 32,
            Value::Array(all) => all.iter().map(of).sum(),
            Value::Object(all) => all.iter().map(|(key, it)| 1 + key.len() / 32 + of(it)).sum(),
            Value::Null => 0,
            _ => 1,
        }
    }
    let constants =
        ["anyOf", "oneOf"].into_iter().filter_map(|it| schema[it].as_array()).flatten().map(|it| of(&it["const"]));
    let keys = schema["properties"].as_object().into_iter().flat_map(|it| it.keys().map(|key| key.len() / 32));
    ["enum", "const", "description", "title", "pattern", "required"]
        .iter()
        .map(|it| of(&schema[it]))
        .chain(constants)
        .chain(keys)
        .sum()
}

/// The text of each of `branches`, if that is all that they allow and no two are the same.
fn constants(branches: &[Value]) -> Option<Rc<[&Value]>> {
    let mut seen = HashSet::new();
    let is_plain = |it: &Value| keywords::rules(it).all(|key| key == "const" || (key == "type" && it[key] == "string"));
    branches.iter().map(|it| (is_plain(it) && seen.insert(it["const"].as_str()?)).then(|| &it["const"])).collect()
}

fn type_of(value: &Value) -> JsonType {
    match value {
        Value::Null => JsonType::Null,
        Value::Bool(_) => JsonType::Boolean,
        Value::Number(_) => JsonType::Number,
        Value::String(_) => JsonType::String,
        Value::Array(_) => JsonType::Array,
        Value::Object(_) => JsonType::Object,
    }
}

/// The item that takes `value` alone.
fn constant(value: &Value) -> Item {
    match value {
        Value::Null => alternatives::null(),
        Value::Object(members) => {
            let items = members.iter().map(|(key, it)| Item { key: Some(key.clone()), ..constant(it) });
            closed(ItemType::Object, items.collect())
        }
        Value::Array(elements) => closed(ItemType::Tuple, elements.iter().map(constant).collect()),
        scalar => super::scalars::listing(&[scalar]),
    }
}

/// An object or a tuple of just these items, which may be none.
pub(super) fn closed(r#type: ItemType, items: Vec<Item>) -> Item {
    if !items.is_empty() {
        return Item { items, ..Item::new(r#type) };
    }
    let repeating = if r#type == ItemType::Object { ItemType::Map } else { ItemType::List };
    Item { max_length: Some(0), element: Some(Item::new(ItemType::Ignore).into()), ..Item::new(repeating) }
}
