//! A database table, independent of any SQL dialect.

use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub name: String,
    pub description: String,
    pub fields: Vec<Field>,
    pub indexes: Vec<Index>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub field_type: FieldType,
    pub mandatory: bool,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Index {
    pub fields: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum FieldType {
    Boolean,
    /// A signed 64-bit integer.
    BigInt,
    /// An exact number, of at most this precision and scale where they are given.
    Decimal(Option<(u16, u16)>),
    Text,
    /// An instant, to this many decimals of a second.
    Timestamp(u8),
}

impl FieldType {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::BigInt | Self::Decimal(_))
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean => f.write_str("boolean"),
            Self::BigInt => f.write_str("bigint"),
            Self::Decimal(None) => f.write_str("decimal"),
            Self::Decimal(Some((precision, scale))) => write!(f, "decimal({precision},{scale})"),
            Self::Text => f.write_str("text"),
            Self::Timestamp(decimals) => write!(f, "timestamptz({decimals})"),
        }
    }
}
