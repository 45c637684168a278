//! What a value looks like, under any conventions.

use strum::{EnumCount, VariantArray};

use super::DecimalMark;
use crate::table::FieldType;
use crate::value::{DateOrder, Decimal, Moment, TimeError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, VariantArray)]
pub enum Shape {
    Number,
    /// With or without a time of day, and on the calendar or not.
    Date,
    Clock,
    Boolean,
    Uuid,
    /// Digits that would lose their leading zero or plus sign as a number.
    Code,
    Text,
}

impl Shape {
    /// `text` is trimmed.
    pub fn of(text: &str) -> Self {
        if text.len() == 10 && FieldType::Date.is_plain(text) {
            return Self::Date;
        }
        let is_formed = |moment| !matches!(moment, Err(TimeError::Malformed));
        let unsigned = text.trim_start_matches(['-', '−', '+']);
        if !text.contains(|it: char| it.is_ascii_digit()) {
            let is_boolean = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
            if is_boolean { Self::Boolean } else { Self::Text }
        } else if [DecimalMark::Point, DecimalMark::Comma].iter().any(|mark| mark.number(text).is_some()) {
            let is_whole = unsigned.bytes().all(|byte| byte.is_ascii_digit());
            let is_padded = matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]);
            let is_exponent_alone = text.contains(['e', 'E']) && !unsigned.contains(['.', ',', '-', '+']);
            if is_padded || is_exponent_alone || (is_whole && text.starts_with('+')) {
                Self::Code
            } else {
                Self::Number
            }
        } else if text.len() <= 40 && is_formed(Moment::parse(text, Some(DateOrder::DayFirst))) {
            Self::Date
        } else if text.contains(':') && is_formed(Moment::parse_clock(text)) {
            Self::Clock
        } else if text.len() == 36 && FieldType::Uuid.read(text).is_ok() {
            Self::Uuid
        } else {
            Self::Text
        }
    }
}

impl DecimalMark {
    pub fn number(self, text: &str) -> Option<Decimal> {
        Decimal::parse(self.plain(text)?.as_bytes()).ok()
    }
}
