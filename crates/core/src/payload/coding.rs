//! How each type spells its values in a payload.

use super::{Item, ItemType};
use crate::input::parser::Token;
use crate::value::{DIGIT_LIMIT, Decimal, DecimalError, Time, TimeError, TimeUnit};

/// What a token means.
#[derive(Debug, Clone, Copy)]
pub(super) enum Value<'a> {
    Boolean(bool),
    Number(&'a Decimal),
    Time(Time),
    /// With the count that it was given as.
    UnixTime(Time, i64),
    Text(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    Text,
    Boolean,
    BooleanAs(Spelling),
    Integer(Spelling),
    Decimal(Spelling),
    /// Unsigned, or two's complement at this many bits.
    Hex(Option<u32>),
    Unix(Spelling, TimeUnit),
    Rfc3339,
    /// RFC 3339 with `T` and `Z`.
    Utc,
}

/// Whether the payload has a JSON number or a JSON string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Number,
    Text,
}

/// Why a token is not a value of a coding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Miscoded {
    Unlike,
    TooWide(u32),
    TooLong,
    Time(TimeError),
}

impl Coding {
    /// None for containers, and for what is ignored.
    pub fn of(item: &Item) -> Option<Self> {
        let unit = item.unit.unwrap_or_default();
        Some(match item.r#type {
            ItemType::Object
            | ItemType::List
            | ItemType::Tuple
            | ItemType::Map
            | ItemType::Choice
            | ItemType::Ignore => return None,
            ItemType::TimestampInteger => Self::Unix(Spelling::Number, unit),
            ItemType::TimestampText => Self::Unix(Spelling::Text, unit),
            ItemType::TimestampRfc3339 if item.utc_only => Self::Utc,
            ItemType::TimestampRfc3339 => Self::Rfc3339,
            ItemType::Text => Self::Text,
            ItemType::Boolean => Self::Boolean,
            ItemType::BooleanText => Self::BooleanAs(Spelling::Text),
            ItemType::BooleanInteger => Self::BooleanAs(Spelling::Number),
            ItemType::Integer => Self::Integer(Spelling::Number),
            ItemType::IntegerText => Self::Integer(Spelling::Text),
            ItemType::IntegerHex => Self::Hex(item.signed_bits.filter(|bits| super::SIGNED_BITS.contains(bits))),
            ItemType::Decimal => Self::Decimal(Spelling::Number),
            ItemType::DecimalText => Self::Decimal(Spelling::Text),
        })
    }

    /// Hands the value on, for the same reason as [`Parser::token`](crate::input::parser::Parser::token).
    #[inline(always)]
    pub(super) fn read<T>(self, token: Token<'_>, take: impl FnOnce(Value<'_>) -> T) -> Result<T, Miscoded> {
        Ok(match (self, token) {
            (Self::Text, Token::Text(text)) => take(Value::Text(text)),
            (Self::Boolean, Token::Boolean(boolean)) => take(Value::Boolean(boolean)),
            (Self::BooleanAs(spelling), _) => take(Value::Boolean(boolean(spelling, token).ok_or(Miscoded::Unlike)?)),
            (Self::Integer(spelling), _) => take(Value::Number(&integer(spelling, token)?.into())),
            (Self::Decimal(Spelling::Number), Token::Number(number)) => take(Value::Number(number)),
            (Self::Decimal(Spelling::Number), Token::LongNumber) => return Err(Miscoded::TooLong),
            (Self::Decimal(Spelling::Text), Token::Text(text)) => {
                take(Value::Number(&Decimal::parse(text.as_bytes())?))
            }
            (Self::Hex(signed_bits), Token::Text(text)) => take(Value::Number(&hex(text, signed_bits)?.into())),
            (Self::Unix(spelling, unit), _) => {
                let count = integer(spelling, token)?;
                take(Value::UnixTime(Time::from_unix(count, unit)?, count))
            }
            (Self::Utc, Token::Text(text)) if !text.ends_with('Z') || !text.contains('T') => {
                return Err(Miscoded::Unlike);
            }
            (Self::Rfc3339 | Self::Utc, Token::Text(text)) => take(Value::Time(Time::parse(text.as_bytes())?)),
            _ => return Err(Miscoded::Unlike),
        })
    }

    pub(super) fn number(self, token: Token<'_>) -> Result<Decimal, Miscoded> {
        self.read(token, |value| if let Value::Number(number) = value { Some(number.clone()) } else { None })?
            .ok_or(Miscoded::Unlike)
    }

    pub(super) fn time(self, token: Token<'_>) -> Result<Time, Miscoded> {
        self.read(
            token,
            |value| if let Value::Time(time) | Value::UnixTime(time, _) = value { Some(time) } else { None },
        )?
        .ok_or(Miscoded::Unlike)
    }

    /// Completes "expected ...".
    pub(super) fn expected(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Boolean => "true or false",
            Self::BooleanAs(Spelling::Text) => "\"true\" or \"false\"",
            Self::BooleanAs(Spelling::Number) => "0 or 1",
            Self::Integer(Spelling::Number) => "an integer",
            Self::Integer(Spelling::Text) => "an integer as text",
            Self::Decimal(Spelling::Number) => "a number",
            Self::Decimal(Spelling::Text) => "a number as text",
            Self::Hex(_) => "hexadecimal text",
            Self::Unix(Spelling::Number, _) => "a Unix timestamp as an integer",
            Self::Unix(Spelling::Text, _) => "a Unix timestamp as text",
            Self::Rfc3339 => "an RFC 3339 timestamp such as 2023-11-14T22:13:20Z",
            Self::Utc => "a timestamp in UTC such as 2023-11-14T22:13:20Z",
        }
    }
}

fn boolean(spelling: Spelling, token: Token<'_>) -> Option<bool> {
    match (spelling, token) {
        (Spelling::Text, Token::Text(text)) if text.eq_ignore_ascii_case("true") => Some(true),
        (Spelling::Text, Token::Text(text)) => text.eq_ignore_ascii_case("false").then_some(false),
        (Spelling::Number, Token::Number(number)) => {
            number.to_i64().filter(|bit| (0..=1).contains(bit)).map(|bit| bit == 1)
        }
        _ => None,
    }
}

/// As in JSON Schema, a number is an integer if its value is whole, so `12.0` is one. Text must be plain digits.
#[inline(always)]
pub(super) fn integer(spelling: Spelling, token: Token<'_>) -> Result<i64, Miscoded> {
    match (spelling, token) {
        (Spelling::Number, Token::Number(number)) => {
            number.to_i64().ok_or_else(|| if number.is_whole() { Miscoded::TooWide(64) } else { Miscoded::Unlike })
        }
        (Spelling::Number, Token::LongNumber) => Err(Miscoded::TooLong),
        (Spelling::Text, Token::Text(text)) => text.parse().map_err(|error| too_wide_or_unlike(&error, 64)),
        _ => Err(Miscoded::Unlike),
    }
}

#[inline]
fn hex(text: &str, signed_bits: Option<u32>) -> Result<i128, Miscoded> {
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text);
    if digits.starts_with('+') {
        return Err(Miscoded::Unlike);
    }
    let bits = signed_bits.unwrap_or(64);
    let raw = i128::from(u64::from_str_radix(digits, 16).map_err(|error| too_wide_or_unlike(&error, bits))?);
    match raw >> (bits - 1) {
        1 if signed_bits.is_some() => Ok(raw - (1 << bits)),
        0 | 1 => Ok(raw),
        _ => Err(Miscoded::TooWide(bits)),
    }
}

fn too_wide_or_unlike(error: &std::num::ParseIntError, bits: u32) -> Miscoded {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    if matches!(error.kind(), PosOverflow | NegOverflow) { Miscoded::TooWide(bits) } else { Miscoded::Unlike }
}

impl Miscoded {
    /// Follows "expected ..., found ...".
    pub fn remark(self) -> String {
        match self {
            Self::Unlike => String::new(),
            Self::TooWide(bits) => format!(", which does not fit {bits} bits"),
            Self::TooLong => format!(", which is past the limit of {DIGIT_LIMIT} digits either side of the point"),
            Self::Time(error) => error.remark(),
        }
    }
}

impl From<DecimalError> for Miscoded {
    fn from(error: DecimalError) -> Self {
        match error {
            DecimalError::Malformed => Self::Unlike,
            DecimalError::TooLong => Self::TooLong,
        }
    }
}

impl From<TimeError> for Miscoded {
    fn from(error: TimeError) -> Self {
        Self::Time(error)
    }
}
