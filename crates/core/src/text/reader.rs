//! A serde deserializer over the syntax tree that notes each misreading and carries on.
//!
//! Where the text has the wrong thing, the reader hands serde a blank of the right type. Serde stops at a missing
//! required key, so the reader then learns that key and starts again, supplying a blank for it from then on.

use std::collections::HashSet;
use std::fmt;

use jsonc_parser::ast::Value;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::{KIND_KEY, SCHEMA_KEY, VERSION_KEY};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::literal::Number;
use crate::model::Model;
use crate::path::{Path, Step};
use crate::table::FieldType;
use crate::wording::{excerpt, intended, listed, quoted};

type Names = &'static [&'static str];

#[derive(Default)]
pub(super) struct Misreadings(pub Vec<Misreading>);

pub(super) struct Misreading {
    pub diagnostic: Diagnostic,
    /// The keys or words that could stand there.
    pub choices: Names,
}

pub(super) fn read<T: DeserializeOwned>(root: &Value<'_>) -> (Option<T>, Misreadings) {
    let mut notes = Notes::default();
    loop {
        match T::deserialize(Reader { value: Some(root), notes: &mut notes, has_kind: false }) {
            Ok(value) => return (Some(value), notes.misreadings),
            Err(Stop::Missing { owner: Some(owner), key }) if !notes.required.contains(&(owner, key)) => {
                notes.required.push((owner, key));
                notes = Notes { required: notes.required, ..Notes::default() };
            }
            Err(stop) => {
                notes.misread(Code::WrongValue, stop.to_string(), None, &[]);
                return (None, notes.misreadings);
            }
        }
    }
}

impl Misreadings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Drops the diagnostics that may be about a blank rather than about what the user wrote.
    pub fn without_echoes(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let misread: HashSet<&[Step]> = self.0.iter().map(|misreading| &*misreading.diagnostic.path.0).collect();
        let holders: HashSet<&[Step]> = misread.iter().filter_map(|steps| Some(steps.split_last()?.1)).collect();
        let retyped = |steps: &[Step]| {
            ["type", KIND_KEY].into_iter().any(|key| misread.contains(&*[steps, &[key.into()]].concat()))
        };
        diagnostics.retain(|Diagnostic { path: Path(steps), .. }| {
            let mut above = (0..=steps.len()).map(|length| &steps[..length]);
            !above.any(|steps| misread.contains(steps) || (holders.contains(steps) && retyped(steps)))
                && !steps.split_last().is_some_and(|(_, holder)| holders.contains(holder))
        });
        diagnostics
    }

    pub fn into_diagnostics(self) -> impl Iterator<Item = Diagnostic> {
        self.0.into_iter().map(|misreading| misreading.diagnostic)
    }
}

#[derive(Default)]
struct Notes {
    path: Path,
    misreadings: Misreadings,
    /// Each struct's name with a key that it cannot do without.
    required: Vec<(&'static str, &'static str)>,
}

impl Notes {
    fn misread(&mut self, code: Code, message: String, fix: Option<Fix>, choices: Names) {
        let diagnostic = Diagnostic::error(code, self.path.clone(), message).with_fix(fix);
        self.misreadings.0.push(Misreading { diagnostic, choices });
    }

    fn at<T>(&mut self, step: impl Into<Step>, act: impl FnOnce(&mut Self) -> T) -> T {
        self.path.0.push(step.into());
        let result = act(self);
        self.path.0.pop();
        result
    }

    fn missing(&mut self, key: &str) {
        self.at(key, |notes| notes.misread(Code::Missing, format!("\"{key}\" is missing here. Add it."), None, &[]));
    }
}

/// Why serde gave up.
#[derive(Debug)]
enum Stop {
    Missing { owner: Option<&'static str>, key: &'static str },
    Other(String),
}

impl de::Error for Stop {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Missing { owner: None, key }
    }
}

impl std::error::Error for Stop {}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing { key, .. } => write!(f, "\"{key}\" is missing."),
            Self::Other(message) => f.write_str(message),
        }
    }
}

struct Reader<'a, 't> {
    /// Absent for a blank.
    value: Option<&'a Value<'t>>,
    notes: &'a mut Notes,
    /// Whether the value is a model, whose `kind` has been read already.
    has_kind: bool,
}

type Entry<'a, 't> = (&'a str, Option<&'a Value<'t>>);

impl<'a, 't> Reader<'a, 't> {
    /// What `pick` finds in the value; if it finds nothing, a note that `expected` should be there.
    fn expect<T>(
        &mut self,
        expected: &str,
        choices: Names,
        pick: impl FnOnce(&'a Value<'t>) -> Option<T>,
    ) -> Option<T> {
        let value = self.value?;
        let picked = pick(value);
        if picked.is_none() {
            let (found, fix) = match value {
                Value::StringLit(text) if choices == BOOLEANS || expected.contains("number") => {
                    let unquoted = text.value.parse::<serde_json::Number>().is_ok() || BOOLEANS.contains(&&*text.value);
                    (quoted(&text.value), unquoted.then(|| Fix::Set(text.value.to_string())))
                }
                Value::StringLit(text) => (quoted(&text.value), intended(&text.value, choices.to_vec()).map(Fix::set)),
                Value::NumberLit(number) => {
                    (excerpt(number.value).into(), (expected == TEXT).then(|| Fix::set(number.value)))
                }
                Value::BooleanLit(boolean) => (boolean.value.to_string(), None),
                Value::Object(_) => ("an object".to_owned(), None),
                Value::Array(_) => ("a list".to_owned(), None),
                Value::NullKeyword(_) => ("null".to_owned(), Some(Fix::Remove)),
            };
            self.notes.misread(Code::WrongValue, format!("Expected {expected}, found {found}."), fix, choices);
        }
        picked
    }

    fn choice(&mut self, choices: Names) -> Option<&'static str> {
        let chosen = |value: &Value<'_>| choices.iter().copied().find(|&choice| Some(choice) == text(value));
        self.value.and_then(chosen).or_else(|| {
            let words: Vec<String> = choices.iter().map(|choice| quoted(choice)).collect();
            let meant = self.value.and_then(text).and_then(|word| intended(word, choices.iter().copied()));
            // A long list of choices would bury the likely one.
            let expected = meant.filter(|_| words.len() > 6).map(|meant| format!("a word such as \"{meant}\""));
            self.expect(&expected.unwrap_or_else(|| listed(&words, "or")), choices, |_| None)
        })
    }

    fn field_type(&mut self) -> Option<&'a str> {
        let written = self.expect(TEXT, FieldType::EXAMPLES, text)?;
        let Err(message) = written.parse::<FieldType>() else { return Some(written) };
        self.notes.misread(Code::WrongValue, message, FieldType::intended(written).map(Fix::set), FieldType::EXAMPLES);
        None
    }

    /// The entries of the object that `owner` has keys for, each once, and blanks for required ones that it lacks.
    fn entries(&mut self, owner: &'static str, keys: Names) -> Vec<Entry<'a, 't>> {
        let object = self.expect("an object", &[], Value::as_object);
        let is_top = self.notes.path.0.is_empty();
        let mut entries: Vec<Entry<'a, 't>> = Vec::new();
        for property in object.iter().flat_map(|object| &object.properties) {
            let key = property.name.as_str();
            let is_new = |key: &str| entries.iter().all(|&(seen, _)| seen != key);
            let (code, message, fix) = match key {
                KIND_KEY if self.has_kind => continue,
                VERSION_KEY if self.has_kind || is_top => continue,
                SCHEMA_KEY if is_top => continue,
                _ if !is_new(key) => (Code::DuplicateKey, twice(key), Fix::Remove),
                _ if keys.contains(&key) => {
                    entries.push((key, Some(&property.value)));
                    continue;
                }
                _ => match intended(key, keys.iter().copied().filter(|key| is_new(key))) {
                    Some(meant) => {
                        let message = format!("{} is not a key here. Did you mean \"{meant}\"?", quoted(key));
                        (Code::UnknownKey, message, Fix::RenameKey(meant.to_owned()))
                    }
                    None => (Code::UnknownKey, format!("{} is not a key here. Remove it.", quoted(key)), Fix::Remove),
                },
            };
            self.notes.at(key, |notes| notes.misread(code, message, Some(fix), keys));
        }
        for index in 0..self.notes.required.len() {
            let (required_by, key) = self.notes.required[index];
            if required_by == owner && entries.iter().all(|&(seen, _)| seen != key) {
                entries.push((key, None));
                if object.is_some() {
                    self.notes.missing(key);
                }
            }
        }
        entries
    }

    /// The model's kind. Without a known one its content cannot be judged, and is read as a blank.
    fn kind(&mut self, kinds: Names) -> Option<&'static str> {
        let object = self.expect("a model", &[], Value::as_object)?;
        let Some(property) = object.get(KIND_KEY) else {
            let (message, fix) = (format!("\"{KIND_KEY}\" is missing here. Add it."), Fix::set(kinds[0]));
            self.notes.at(KIND_KEY, |notes| notes.misread(Code::Missing, message, Some(fix), kinds));
            return None;
        };
        self.notes.at(KIND_KEY, |notes| Reader { value: Some(&property.value), notes, has_kind: false }.choice(kinds))
    }
}

const BOOLEANS: Names = &["true", "false"];
const TEXT: &str = "text in quotes";

fn twice(key: &str) -> String {
    format!("{} is here twice. Keep one.", quoted(key))
}

fn text<'a>(value: &'a Value<'_>) -> Option<&'a str> {
    value.as_string_lit().map(|text| &*text.value)
}

impl<'de> de::Deserializer<'de> for Reader<'_, '_> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        match self.value {
            Some(Value::Array(_)) => self.deserialize_seq(visitor),
            _ => visitor.visit_str(self.expect(TEXT, &[], text).unwrap_or_default()),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_str(self.expect(TEXT, &[], text).unwrap_or_default())
    }

    fn deserialize_bool<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let boolean = self.expect("true or false", BOOLEANS, Value::as_boolean_lit);
        visitor.visit_bool(boolean.is_some_and(|boolean| boolean.value))
    }

    fn deserialize_u32<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let number = self.expect("a whole number from 0", &[], |value| value.as_number_lit()?.value.parse().ok());
        visitor.visit_u32(number.unwrap_or_default())
    }

    fn deserialize_i64<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let number = self.expect("a whole number", &[], |value| value.as_number_lit()?.value.parse().ok());
        visitor.visit_i64(number.unwrap_or(1))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_some(self)
    }

    /// The models' newtypes are their field types, and their literals, which take a number as the bytes of its digits.
    fn deserialize_newtype_struct<V: Visitor<'de>>(mut self, name: &str, visitor: V) -> Result<V::Value, Stop> {
        let expected = match (name, self.value) {
            (FieldType::NEWTYPE, _) => {
                return visitor.visit_newtype_struct(StrDeserializer::new(self.field_type().unwrap_or("text")));
            }
            (Number::NEWTYPE, _) => "a number",
            (_, Some(Value::StringLit(text))) => return visitor.visit_str(&text.value),
            (_, Some(Value::BooleanLit(boolean))) => return visitor.visit_bool(boolean.value),
            _ => "a number or text",
        };
        let number =
            self.expect(expected, &[], |value| value.as_number_lit().filter(|n| n.value.parse::<Number>().is_ok()));
        visitor.visit_bytes(number.map_or("0", |number| number.value).as_bytes())
    }

    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let elements = self.expect("a list in [ ]", &[], Value::as_array).map_or(&[][..], |array| &array.elements);
        visitor.visit_seq(Elements { elements: elements.iter().enumerate(), notes: self.notes })
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let (object, mut seen, mut entries) =
            (self.expect("an object", &[], Value::as_object), HashSet::new(), Vec::new());
        for property in object.iter().flat_map(|object| &object.properties) {
            let key = property.name.as_str();
            if seen.insert(key) {
                entries.push((key, Some(&property.value)));
            } else {
                self.notes.at(key, |notes| notes.misread(Code::DuplicateKey, twice(key), Some(Fix::Remove), &[]));
            }
        }
        visitor.visit_map(Entries { pending: entries.into_iter(), current: ("", None), notes: self.notes })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        keys: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let pending = self.entries(name, keys).into_iter();
        visitor.visit_map(Entries { pending, current: ("", None), notes: self.notes }).map_err(|stop| match stop {
            Stop::Missing { owner: None, key } => Stop::Missing { owner: Some(name), key },
            stop => stop,
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(mut self, name: &str, variants: Names, visitor: V) -> Result<V::Value, Stop> {
        if name == Model::ENUM {
            let kind = self.kind(variants);
            let content = Reader { value: kind.and(self.value), notes: self.notes, has_kind: true };
            visitor
                .visit_enum(de::value::MapAccessDeserializer::new(Tagged(kind.unwrap_or(variants[0]), Some(content))))
        } else {
            visitor.visit_enum(StrDeserializer::new(self.choice(variants).unwrap_or(variants[0])))
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 u64 f32 f64 char str bytes byte_buf unit unit_struct tuple tuple_struct identifier
        ignored_any
    }
}

struct Elements<'a, 't> {
    elements: std::iter::Enumerate<std::slice::Iter<'a, Value<'t>>>,
    notes: &'a mut Notes,
}

impl<'de> de::SeqAccess<'de> for Elements<'_, '_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        let Some((index, value)) = self.elements.next() else { return Ok(None) };
        self.notes.at(index, |notes| seed.deserialize(Reader { value: Some(value), notes, has_kind: false })).map(Some)
    }
}

struct Entries<'a, 't> {
    pending: std::vec::IntoIter<Entry<'a, 't>>,
    current: Entry<'a, 't>,
    notes: &'a mut Notes,
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        let Some(entry) = self.pending.next() else { return Ok(None) };
        self.current = entry;
        seed.deserialize(StrDeserializer::new(entry.0)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        let (key, value) = self.current;
        self.notes.at(key, |notes| seed.deserialize(Reader { value, notes, has_kind: false }))
    }
}

/// A model as serde sees an enum: a map from its kind to its content.
struct Tagged<'a, 't>(&'static str, Option<Reader<'a, 't>>);

impl<'de> de::MapAccess<'de> for Tagged<'_, '_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        seed.deserialize(StrDeserializer::new(self.0)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self.1.take().ok_or_else(|| Stop::Other("A model has one content.".to_owned()))?)
    }
}
