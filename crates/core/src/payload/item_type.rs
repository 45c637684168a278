//! The types of item, and how each is introduced to the user.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, EnumString, IntoStaticStr, VariantArray};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ItemType {
    Object,
    List,
    Tuple,
    Map,
    Choice,
    TimestampInteger,
    TimestampText,
    TimestampRfc3339,
    Text,
    Boolean,
    BooleanText,
    BooleanInteger,
    Integer,
    IntegerText,
    IntegerHex,
    Decimal,
    DecimalText,
    Ignore,
}

/// Types of one family differ only in how the payload spells their values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Family {
    Container,
    Time,
    Text,
    Boolean,
    Number,
    Ignore,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum JsonType {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

impl JsonType {
    /// Of the value that starts with `first`.
    pub(super) fn starting_with(first: u8) -> Self {
        match first {
            b'{' => Self::Object,
            b'[' => Self::Array,
            b'"' => Self::String,
            b't' | b'f' => Self::Boolean,
            b'n' => Self::Null,
            _ => Self::Number,
        }
    }
}

impl ItemType {
    pub fn family(self) -> Family {
        match self {
            Self::Object | Self::List | Self::Tuple | Self::Map | Self::Choice => Family::Container,
            Self::TimestampInteger | Self::TimestampText | Self::TimestampRfc3339 => Family::Time,
            Self::Text => Family::Text,
            Self::Boolean | Self::BooleanText | Self::BooleanInteger => Family::Boolean,
            Self::Integer | Self::IntegerText | Self::IntegerHex | Self::Decimal | Self::DecimalText => Family::Number,
            Self::Ignore => Family::Ignore,
        }
    }

    /// Whether an item of this type becomes a column. That of a map holds its keys.
    pub fn is_stored(self) -> bool {
        self == Self::Map || !matches!(self.family(), Family::Container | Family::Ignore)
    }

    /// Whether it has one item any number of times, and makes a row of each.
    pub fn repeats(self) -> bool {
        matches!(self, Self::List | Self::Map)
    }

    /// None for the types whose values can be of several.
    pub fn json_type(self) -> Option<JsonType> {
        Some(match self {
            Self::Object | Self::Map => JsonType::Object,
            Self::List | Self::Tuple => JsonType::Array,
            Self::Boolean => JsonType::Boolean,
            Self::TimestampInteger | Self::BooleanInteger | Self::Integer | Self::Decimal => JsonType::Number,
            Self::Choice | Self::Ignore => return None,
            _ => JsonType::String,
        })
    }

    /// The name in files.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        self.introduction()[0]
    }

    /// The label where room is short.
    pub fn short_label(self) -> &'static str {
        self.introduction()[1]
    }

    pub fn explanation(self) -> &'static str {
        self.introduction()[2]
    }

    pub fn example(self) -> &'static str {
        self.introduction()[3]
    }

    #[rustfmt::skip]
    fn introduction(self) -> [&'static str; 4] {
        match self {
            Self::Object => ["Object / Map / Dictionary", "Object", "One or more items, each under its key.", r#"{"t": 21, "ok": true}"#],
            Self::List => ["Collection of identical items", "Identical items", "One item, any number of times; each makes a row.", "[21, 22, 20]"],
            Self::Tuple => ["Collection of unrelated items", "Unrelated items", "Items told apart by position, each once.", r#"[true, 3, "eco"]"#],
            Self::Map => ["Object with free keys", "Free keys", "One item under any keys; each makes a row, and is stored in it.", r#"{"hall": 21, "attic": 17}"#],
            Self::Choice => ["Alternatives", "Alternatives", "The first of its items that the value fits.", r#"21 or "off""#],
            Self::TimestampInteger => ["Unix timestamp (integer)", "Unix time", "Time since 1970 in s, ms, µs or ns.", "1700000000000"],
            Self::TimestampText => ["Unix timestamp (text)", "Unix time as text", "Time since 1970, in quotes.", r#""1700000000000""#],
            Self::TimestampRfc3339 => ["RFC 3339 timestamp", "RFC 3339 time", "A date and time with any offset.", r#""2023-11-14T22:13:20Z""#],
            Self::Text => ["Text", "Text", "Any characters.", r#""boiler room""#],
            Self::Boolean => ["Boolean", "Boolean", "True or false.", "true"],
            Self::BooleanText => ["Boolean as text", "Boolean as text", "True or false in quotes, in any case.", r#""true""#],
            Self::BooleanInteger => ["Boolean as integer", "Boolean as integer", "1 for true, 0 for false.", "1"],
            Self::Integer => ["Integer", "Integer", "A whole number of 64 bits.", "-42"],
            Self::IntegerText => ["Integer as text", "Integer as text", "A whole number in quotes.", r#""-42""#],
            Self::IntegerHex => ["Integer as hexadecimal text", "Hex integer", "Base 16, with or without 0x.", r#""0x1A""#],
            Self::Decimal => ["Decimal", "Decimal", "A number, kept to its last digit.", "21.375"],
            Self::DecimalText => ["Decimal as text", "Decimal as text", "A number in quotes.", r#""21.375""#],
            Self::Ignore => ["Ignore", "Ignore", "Any value; it is not stored.", r#"{"heap": [1, 2]}"#],
        }
    }
}
