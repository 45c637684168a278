//! Numbers and text as a model holds them: exactly as written.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::ser::Serialize;

/// The digits of a JSON number.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Number(serde_json::Number);

/// A bound, a default or an allowed value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Literal {
    Boolean(bool),
    Number(Number),
    Text(String),
}

impl Number {
    /// The name under which a number asks the text reader for its digits, which serde has no other way to carry.
    pub(crate) const NEWTYPE: &str = "Number";

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Self {
        Self(value.into())
    }
}

/// Takes a number as people type it: `+1`, `.5` and `−2` too.
impl FromStr for Number {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().replace('−', "-");
        let (sign, digits) = text.strip_prefix('-').map_or(("", text.trim_start_matches('+')), |digits| ("-", digits));
        format!("{sign}{}{digits}", if digits.starts_with('.') { "0" } else { "" }).parse().map(Self)
    }
}

impl Literal {
    /// An empty field stands for no value at all, so empty text is typed as `""`.
    pub fn from_field(text: &str) -> Option<&str> {
        (!text.is_empty()).then_some(if text == "\"\"" { "" } else { text })
    }

    pub fn in_field(&self) -> String {
        if self.as_str().is_empty() { "\"\"" } else { self.as_str() }.to_owned()
    }

    /// What someone typed into a field: a number if it reads as one, otherwise text.
    pub fn typed(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Text(text.to_owned()), Self::Number)
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Boolean(boolean) => {
                if *boolean {
                    "true"
                } else {
                    "false"
                }
            }
            Self::Number(number) => number.as_str(),
            Self::Text(text) => text,
        }
    }
}

impl Serialize for Literal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Boolean(boolean) => boolean.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct("Literal", LiteralVisitor)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.deserialize_newtype_struct(Self::NEWTYPE, LiteralVisitor)? {
            Literal::Number(number) => Ok(number),
            other => Err(de::Error::invalid_type(de::Unexpected::Str(other.as_str()), &"a number")),
        }
    }
}

struct LiteralVisitor;

impl Visitor<'_> for LiteralVisitor {
    type Value = Literal;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number or text")
    }

    fn visit_bool<E>(self, boolean: bool) -> Result<Literal, E> {
        Ok(Literal::Boolean(boolean))
    }

    fn visit_str<E>(self, text: &str) -> Result<Literal, E> {
        Ok(Literal::Text(text.to_owned()))
    }

    fn visit_bytes<E: de::Error>(self, digits: &[u8]) -> Result<Literal, E> {
        String::from_utf8_lossy(digits).parse().map(Literal::Number).map_err(E::custom)
    }
}
