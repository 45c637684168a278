//! Every keyword, with what it is about and what becomes of it.

use schemawright_core::payload::JsonType;
use schemawright_core::text::{loose_value, top_level_text};
use schemawright_core::wording::{intended, quoted};
use serde_json::Value;

use super::Reader;
use super::scalars::count;

type Test = fn(&Value) -> bool;

/// Those that are read, each with the type that it restricts and the test of its own value.
const READ: [(&str, Option<JsonType>, Test); 29] = [
    ("$ref", None, Value::is_string),
    ("allOf", None, Value::is_array),
    ("anyOf", None, Value::is_array),
    ("oneOf", None, Value::is_array),
    ("type", None, |it| it.as_array().map_or_else(|| is_type(it), |all| all.iter().all(is_type))),
    ("nullable", None, Value::is_boolean),
    ("enum", None, Value::is_array),
    ("const", None, |_| true),
    ("format", None, Value::is_string),
    ("minimum", Some(JsonType::Number), Value::is_number),
    ("maximum", Some(JsonType::Number), Value::is_number),
    ("exclusiveMinimum", Some(JsonType::Number), |it| it.is_number() || it.is_boolean()),
    ("exclusiveMaximum", Some(JsonType::Number), |it| it.is_number() || it.is_boolean()),
    ("multipleOf", Some(JsonType::Number), Value::is_number),
    ("minLength", Some(JsonType::String), is_count),
    ("maxLength", Some(JsonType::String), is_count),
    ("pattern", Some(JsonType::String), Value::is_string),
    ("items", Some(JsonType::Array), |it| is_subschema(it) || it.is_array()),
    ("prefixItems", Some(JsonType::Array), Value::is_array),
    ("additionalItems", Some(JsonType::Array), is_subschema),
    ("minItems", Some(JsonType::Array), is_count),
    ("maxItems", Some(JsonType::Array), is_count),
    ("properties", Some(JsonType::Object), |it| it.as_object().is_some_and(|all| all.values().all(is_subschema))),
    ("patternProperties", Some(JsonType::Object), Value::is_object),
    ("additionalProperties", Some(JsonType::Object), is_subschema),
    ("propertyNames", Some(JsonType::Object), is_subschema),
    ("required", Some(JsonType::Object), |it| it.as_array().is_some_and(|all| all.iter().all(Value::is_string))),
    ("minProperties", Some(JsonType::Object), is_count),
    ("maxProperties", Some(JsonType::Object), is_count),
];

/// The rules that the item tree has nothing for.
const UNREAD: &str = "$dynamicRef $recursiveRef not if contains uniqueItems unevaluatedItems unevaluatedProperties \
    dependencies dependentRequired dependentSchemas";

/// Those that restrict nothing, or nothing by themselves.
const HARMLESS: &str = "id title description default examples example deprecated readOnly writeOnly definitions then else \
    minContains maxContains contentEncoding contentMediaType contentSchema discriminator xml externalDocs \
    markdownDescription errorMessage";

/// Whether the JSON that starts so is a schema rather than a message.
pub(crate) fn is_schema(head: &str) -> bool {
    if top_level_text(head, "$schema").is_some_and(|it| it.contains("json-schema.org")) {
        return true;
    }
    let is_typed = top_level_text(head, "type").is_some_and(|it| is_type(&it.into()));
    let Ok(whole @ Value::Object(_)) = loose_value(head) else {
        // It is broken, or too long to be seen whole.
        return is_typed
            && ["\"properties\"", "\"$defs\""].iter().any(|it| head.contains(it))
            && !head.lines().any(|line| line.starts_with('{') && line.ends_with('}'));
    };
    let is_filled = |it: &Value| it.is_object() && has_rules(it) && is_sound(it);
    let holds_schemas = |key: &str| match &whole[key] {
        Value::Array(all) => all.iter().any(is_filled),
        one if key == "items" || key == "additionalProperties" => is_filled(one),
        named => named.as_object().is_some_and(|all| all.values().any(is_filled)),
    };
    let containers = ["properties", "allOf", "anyOf", "oneOf", "$defs", "definitions", "prefixItems"];
    let is_built = containers.into_iter().any(holds_schemas) || whole["$ref"].is_string();
    let is_typed = whole.get("type").is_some();
    is_sound(&whole)
        && (is_built
            || (is_typed
                && (has_only_keywords(head) || ["items", "additionalProperties"].into_iter().any(holds_schemas))))
}

pub fn has_only_keywords(head: &str) -> bool {
    loose_value(head)
        .is_ok_and(|it| is_sound(&it) && it.as_object().is_some_and(|all| all.keys().all(|key| is_known(key))))
}

/// Whether each keyword that is read has a value that it can have.
fn is_sound(schema: &Value) -> bool {
    READ.iter().all(|(key, _, is_sound)| schema.get(key).is_none_or(is_sound))
}

pub(super) fn rules(schema: &Value) -> impl Iterator<Item = &String> {
    let keys = schema.as_object().into_iter().flat_map(serde_json::Map::keys);
    keys.filter(|key| READ.iter().any(|(it, ..)| it == key) || is_among(key, UNREAD))
}

pub(super) fn has_rules(schema: &Value) -> bool {
    schema == false || rules(schema).next().is_some()
}

/// Whether `schema` has a rule for values of this type.
pub(super) fn restricts(schema: &Value, json_type: JsonType) -> bool {
    READ.iter().any(|&(key, about, _)| about == Some(json_type) && schema.get(key).is_some())
        || (json_type == JsonType::String
            && is_among(schema["format"].as_str().unwrap_or_default(), "date-time date uuid"))
}

pub(super) fn is_type(name: &Value) -> bool {
    name.as_str().is_some_and(|name| is_among(name, "object array string number integer boolean null"))
}

fn is_known(key: &str) -> bool {
    key.starts_with('$')
        || key.starts_with("x-")
        || READ.iter().any(|(it, ..)| *it == key)
        || is_among(key, UNREAD)
        || is_among(key, HARMLESS)
}

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|it| it == word)
}

fn is_subschema(value: &Value) -> bool {
    value.is_object() || value.is_boolean()
}

fn is_count(value: &Value) -> bool {
    count(value).is_some()
}

impl Reader<'_> {
    /// Names each keyword of `schema` that will have no effect.
    pub(super) fn audit(&mut self, schema: &Value) {
        for (key, value) in schema.as_object().into_iter().flatten() {
            let is_idle = (key == "uniqueItems" && value == false) || (key.starts_with("unevaluated") && value == true);
            match READ.iter().find(|(it, ..)| it == key) {
                Some((.., is_sound)) if !is_sound(value) => {
                    self.skip(format!("{key}, whose value is not one that it can have"));
                }
                Some(_)
                    if key == "format"
                        && !is_among(value.as_str().unwrap_or_default(), "date-time date uuid int64 float double") =>
                {
                    self.skip(format!("The format {value} is not checked"));
                }
                None if is_among(key, UNREAD) && !is_idle => self.skip(format!("The rule \"{key}\" is not checked")),
                None if !is_known(key) => {
                    let meant = intended(key, READ.iter().map(|(it, ..)| *it)).map(|it| format!("; is it \"{it}\"?"));
                    self.skip(format!("{} is no keyword of JSON Schema{}", quoted(key), meant.unwrap_or_default()));
                }
                _ => {}
            }
        }
    }
}
