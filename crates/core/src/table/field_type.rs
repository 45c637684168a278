//! The one system of field types, which no dialect owns.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::sql::{Declared, Dialect, Fidelity};
use crate::wording::{intended, quoted};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum FieldType {
    Boolean,
    Integer {
        width: Width,
        is_unsigned: bool,
    },
    /// An exact number, of at most these digits in all and after the point where they are given.
    Decimal(Option<(u32, u32)>),
    Real,
    Double,
    Char(u32),
    Varchar(u32),
    #[default]
    Text,
    Binary(Option<u32>),
    Date,
    /// This and the next two have the decimals of a second; without them, as many as the engine keeps.
    Time(Option<u32>),
    /// A date and time in no zone.
    Timestamp(Option<u32>),
    Instant(Option<u32>),
    Uuid,
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Tiny = 8,
    Small = 16,
    Regular = 32,
    Big = 64,
}

/// Values of one family can be compared with each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Boolean,
    Integer,
    Decimal,
    Float,
    Text,
    Binary,
    Time,
    Uuid,
    Json,
}

impl Family {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal | Self::Float)
    }
}

impl FieldType {
    pub const INTEGER: Self = Self::Integer { width: Width::Regular, is_unsigned: false };
    pub const BIGINT: Self = Self::Integer { width: Width::Big, is_unsigned: false };
    pub const UNSIGNED_BIGINT: Self = Self::Integer { width: Width::Big, is_unsigned: true };

    /// One of each, to choose from.
    pub const EXAMPLES: &[&str] = &[
        "integer",
        "bigint",
        "smallint",
        "tinyint",
        "integer unsigned",
        "decimal(12,2)",
        "double",
        "real",
        "varchar(255)",
        "char(1)",
        "text",
        "boolean",
        "date",
        "time",
        "timestamp",
        "timestamptz",
        "uuid",
        "json",
        "binary",
    ];

    /// The name under which a type asks the text reader to say what is wrong with it.
    pub(crate) const NEWTYPE: &str = "FieldType";

    /// The text type that just holds each of `values`.
    pub fn holding(values: &[String]) -> Self {
        Self::Varchar(values.iter().filter_map(|value| value.chars().count().try_into().ok()).fold(1, u32::max))
    }

    #[inline]
    pub fn family(self) -> Family {
        match self {
            Self::Boolean => Family::Boolean,
            Self::Integer { .. } => Family::Integer,
            Self::Decimal(_) => Family::Decimal,
            Self::Real | Self::Double => Family::Float,
            Self::Char(_) | Self::Varchar(_) | Self::Text => Family::Text,
            Self::Binary(_) => Family::Binary,
            Self::Date | Self::Time(_) | Self::Timestamp(_) | Self::Instant(_) => Family::Time,
            Self::Uuid => Family::Uuid,
            Self::Json => Family::Json,
        }
    }

    pub fn is_numeric(self) -> bool {
        self.family().is_number()
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Integer { .. } | Self::Decimal(None | Some((_, 0))))
    }

    pub fn is_date_and_time(self) -> bool {
        matches!(self, Self::Timestamp(_) | Self::Instant(_))
    }

    #[inline]
    pub fn has_date(self) -> bool {
        matches!(self, Self::Date | Self::Timestamp(_) | Self::Instant(_))
    }

    #[inline]
    pub fn has_fractions(self) -> bool {
        matches!(self, Self::Decimal(_) | Self::Real | Self::Double)
    }

    /// Whether each value of `other` is one of this type too, and stays what it was.
    pub fn holds_all(self, other: Self) -> bool {
        self.holds_all_where(9, other)
    }

    /// The same in an engine that keeps `usual_decimals` of a second for a type that states none.
    pub fn holds_all_where(self, usual_decimals: u32, other: Self) -> bool {
        let within =
            |own: Option<u32>, theirs: Option<u32>| own.is_none_or(|own| theirs.is_some_and(|theirs| theirs <= own));
        match (self, other) {
            (Self::Integer { width, is_unsigned }, Self::Integer { width: theirs, is_unsigned: are_unsigned }) => {
                let (own, theirs) = (width.range(is_unsigned), theirs.range(are_unsigned));
                own.contains(theirs.start()) && own.contains(theirs.end())
            }
            (Self::Decimal(Some((digits, decimals))), Self::Integer { width, is_unsigned }) => {
                digits.saturating_sub(decimals) > width.range(is_unsigned).end().ilog10()
            }
            (Self::Decimal(Some((digits, decimals))), Self::Decimal(Some((theirs, their_decimals)))) => {
                decimals >= their_decimals && digits.saturating_sub(decimals) >= theirs.saturating_sub(their_decimals)
            }
            (Self::Decimal(None), Self::Integer { .. } | Self::Decimal(_)) | (Self::Double, Self::Real) => true,
            (Self::Varchar(_) | Self::Text, Self::Char(_) | Self::Varchar(_))
            | (Self::Char(_), Self::Char(_))
            | (Self::Binary(_), Self::Binary(_)) => within(self.length(), other.length()),
            (Self::Time(own), Self::Time(theirs))
            | (Self::Timestamp(own), Self::Timestamp(theirs))
            | (Self::Instant(own), Self::Instant(theirs)) => {
                own == theirs || own.unwrap_or(6) >= theirs.unwrap_or(usual_decimals)
            }
            _ => self == other,
        }
    }

    /// Without the length and decimals.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Integer { width, is_unsigned } => {
                let name = match width {
                    Width::Tiny => "tinyint unsigned",
                    Width::Small => "smallint unsigned",
                    Width::Regular => "integer unsigned",
                    Width::Big => "bigint unsigned",
                };
                if is_unsigned { name } else { name.trim_end_matches(" unsigned") }
            }
            Self::Decimal(_) => "decimal",
            Self::Real => "real",
            Self::Double => "double",
            Self::Char(_) => "char",
            Self::Varchar(_) => "varchar",
            Self::Text => "text",
            Self::Binary(_) => "binary",
            Self::Date => "date",
            Self::Time(_) => "time",
            Self::Timestamp(_) => "timestamp",
            Self::Instant(_) => "timestamptz",
            Self::Uuid => "uuid",
            Self::Json => "json",
        }
    }

    /// In characters, bytes or digits.
    pub fn length(self) -> Option<u32> {
        match self {
            Self::Char(length) | Self::Varchar(length) | Self::Decimal(Some((length, _))) => Some(length),
            Self::Binary(length) => length,
            _ => None,
        }
    }

    pub fn decimals(self) -> Option<u32> {
        match self {
            Self::Decimal(size) => size.map(|(_, decimals)| decimals),
            Self::Time(decimals) | Self::Timestamp(decimals) | Self::Instant(decimals) => decimals,
            _ => None,
        }
    }

    /// Text with a length is a varchar, and the reverse. Other types that have no length stay as they are.
    pub fn with_length(self, length: Option<u32>) -> Self {
        match self {
            Self::Char(_) => Self::Char(length.unwrap_or(1)),
            Self::Varchar(_) | Self::Text => length.map_or(Self::Text, Self::Varchar),
            Self::Binary(_) => Self::Binary(length),
            Self::Decimal(_) => Self::Decimal(length.map(|digits| (digits, self.decimals().unwrap_or(0)))),
            _ => self,
        }
    }

    pub fn with_decimals(self, decimals: Option<u32>) -> Self {
        match self {
            Self::Decimal(None) => Self::Decimal(decimals.map(|decimals| (decimals.max(18), decimals))),
            Self::Decimal(Some((digits, _))) => Self::Decimal(Some((digits, decimals.unwrap_or(0)))),
            Self::Time(_) => Self::Time(decimals),
            Self::Timestamp(_) => Self::Timestamp(decimals),
            Self::Instant(_) => Self::Instant(decimals),
            _ => self,
        }
    }
}

impl Width {
    pub fn range(self, is_unsigned: bool) -> RangeInclusive<i128> {
        let count = 1 << self as u32;
        if is_unsigned { 0..=count - 1 } else { -count / 2..=count / 2 - 1 }
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        match (self.length(), self.decimals()) {
            (Some(digits), Some(decimals)) => write!(f, "({digits},{decimals})"),
            (Some(size), None) | (None, Some(size)) => write!(f, "({size})"),
            (None, None) => Ok(()),
        }
    }
}

/// Also takes the names that the dialects have for the same type, such as `int` and `datetime2(7)`.
impl FromStr for FieldType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let declared = Declared::parse(text, Dialect::Standard);
        let is_plain = |declared: &Declared| declared.fidelity <= Fidelity::Respelt && declared.values.is_empty();
        declared.filter(is_plain).map(|declared| declared.field_type).ok_or_else(|| match Self::intended(text) {
            Some(meant) => format!("{} is not a type. Did you mean \"{meant}\"?", quoted(text)),
            None => format!("{} is not a type. Use one such as integer, varchar(80) or decimal(11,4).", quoted(text)),
        })
    }
}

impl FieldType {
    /// What `text` is most likely a misspelling of.
    pub fn intended(text: &str) -> Option<String> {
        let name = |text: &'_ str| text.find('(').unwrap_or(text.len());
        let (written, sizes) = text.split_at(name(text));
        let meant = intended(written, Self::EXAMPLES.iter().map(|example| &example[..name(example)]))?;
        Some(format!("{meant}{sizes}")).filter(|meant| meant != text)
    }
}

impl Serialize for FieldType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for FieldType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "FieldType")]
        struct Spelling(String);

        Spelling::deserialize(deserializer)?.0.parse().map_err(serde::de::Error::custom)
    }
}
