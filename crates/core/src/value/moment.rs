//! Dates and times of day as people and programs write them.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use super::{Time, TimeError};

pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Which comes first in a date such as 03/04/2031.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub fn label(self) -> &'static str {
        if self == Self::DayFirst { "Day first" } else { "Month first" }
    }
}

/// A date with any time of day and offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    /// Taken to be in UTC if no offset was written.
    pub time: Time,
    /// Whether an offset other than zero was written.
    pub is_offset: bool,
}

impl Moment {
    /// Without an `order`, a date that starts with its day or month is read only if the other reading is impossible.
    pub fn parse(text: &str, order: Option<DateOrder>) -> Result<Self, TimeError> {
        let reordered = order.and_then(|order| reordered(text, order));
        if let Some(time) = Time::parse_iso(reordered.as_ref().map_or(text.as_bytes(), |date| date)) {
            return Ok(Self { time, is_offset: false });
        }
        reordered.map_or(Ok(()), |_| Err(TimeError::Impossible))?;
        let (date, clock) = split(text.trim());
        let [year, month, day] = date_parts(date, order).ok_or(TimeError::Malformed)?;
        Self::at(format!("{year:04}-{month:02}-{day:02}T"), if clock.is_empty() { "0:00" } else { clock })
    }

    /// `text` with its date as ISO 8601 has it, whether or not that is on the calendar.
    pub fn in_iso_order(text: &str, order: DateOrder) -> Option<String> {
        if let Some(date) = reordered(text, order) {
            return String::from_utf8(date.into()).ok();
        }
        let (date, clock) = split(text.trim());
        let [year, month, day] = date_parts(date, Some(order))?;
        Some(format!("{year:04}-{month:02}-{day:02} {clock}").trim_end().to_owned())
    }

    /// The day and the month of a date such as 03/04/2031, in the order in which they stand.
    #[inline]
    pub fn leading_numbers(text: &str) -> Option<[u8; 2]> {
        let [.., m1, m2, _, d1, d2] = reordered(text, DateOrder::DayFirst)?;
        Some([[d1, d2], [m1, m2]].map(|[tens, ones]| (tens - b'0') * 10 + (ones - b'0')))
    }

    /// A time of day, on the first day of 2000.
    pub fn parse_clock(text: &str) -> Result<Self, TimeError> {
        Self::at("2000-01-01T".to_owned(), text.trim())
    }

    fn at(mut rfc_3339: String, clock: &str) -> Result<Self, TimeError> {
        let is_offset = write_clock(clock, &mut rfc_3339).ok_or(TimeError::Malformed)?;
        Ok(Self { time: Time::parse(rfc_3339.as_bytes())?, is_offset })
    }
}

/// The quick way for the commonest spelling after ISO's, which is 03/04/2031.
#[inline]
fn reordered(text: &str, order: DateOrder) -> Option<[u8; 10]> {
    let &[a1, a2, b'/' | b'.' | b'-', b1, b2, b'/' | b'.' | b'-', y1, y2, y3, y4] = text.as_bytes() else {
        return None;
    };
    let [d1, d2, m1, m2] = if order == DateOrder::DayFirst { [a1, a2, b1, b2] } else { [b1, b2, a1, a2] };
    [a1, a2, b1, b2, y1, y2, y3, y4]
        .iter()
        .all(u8::is_ascii_digit)
        .then_some([y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2])
}

/// The date, and the time of day that follows it.
fn split(text: &str) -> (&str, &str) {
    let Some(colon) = text.find(':') else { return (text, "") };
    let date = text[..colon].trim_end_matches(|character: char| character.is_ascii_digit());
    (date.trim_end_matches([' ', ',', 'T', 't']), &text[date.len()..])
}

/// The year, the month and the day.
fn date_parts(date: &str, order: Option<DateOrder>) -> Option<[u32; 3]> {
    let number = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'));
    let month = |name: &str| {
        let is_named = |month: &&str| name.len() >= 3 && month.starts_with(&name.to_ascii_lowercase());
        (1..).zip(MONTHS).find(|(_, month)| is_named(month)).map(|(number, _)| number)
    };
    let mut parts = date.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    match [parts.next(), parts.next(), parts.next(), parts.next()] {
        [Some(compact), None, ..] if compact.len() == 8 => {
            number(compact).map(|n| [n / 10_000, n / 100 % 100, n % 100])
        }
        [Some(year), Some(second), Some(day), None] if year.len() == 4 && month(year).is_none() => {
            Some([number(year)?, month(second).or(number(second))?, number(day)?])
        }
        [Some(first), Some(second), Some(year), None] if year.len() == 4 => {
            let (month, day) = match (month(first), month(second), order) {
                (Some(month), ..) => (month, number(second)?),
                (_, Some(month), _) => (month, number(first)?),
                (.., Some(DateOrder::DayFirst)) => (number(second)?, number(first)?),
                (.., Some(DateOrder::MonthFirst)) => (number(first)?, number(second)?),
                (.., None) => {
                    let (first, second) = (number(first)?, number(second)?);
                    Some((first.min(second), first.max(second))).filter(|&(month, day)| day > 12 || day == month)?
                }
            };
            Some([number(year)?, month, day])
        }
        _ => None,
    }
}

/// Appends a time of day and its offset as RFC 3339 has them, and says whether the offset is other than zero.
fn write_clock(text: &str, out: &mut String) -> Option<bool> {
    let end = text.find(|character| !matches!(character, '0'..='9' | ':' | '.' | ',')).unwrap_or(text.len());
    let (clock, fraction) = text[..end].split_once(['.', ',']).unwrap_or((&text[..end], "0"));
    let mut parts = clock.split(':').map(|part| part.parse::<u8>().ok());
    let (mut hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);

    let suffix = text[end..].trim().to_ascii_lowercase();
    let mut zone = suffix.as_str();
    if let Some((half @ ("am" | "pm"), rest)) = zone.split_at_checked(2).filter(|_| (1..=12).contains(&hour)) {
        (hour, zone) = (hour % 12 + if half == "pm" { 12 } else { 0 }, rest.trim());
    }
    let offset = zone.trim_start_matches("utc").trim_start_matches("gmt").replace(':', "");
    let (sign, offset) = match offset.split_at_checked(1) {
        None | Some(("z", "")) => ("+", "0000".to_owned()),
        Some((sign @ ("+" | "-"), digits)) if matches!(digits.len(), 2 | 4) => (sign, format!("{digits:0<4}")),
        _ => return None,
    };
    write!(out, "{hour:02}:{minute:02}:{second:02}.{fraction}{sign}{}:{}", offset.get(..2)?, offset.get(2..)?).ok()?;
    parts.next().is_none().then_some(offset != "0000")
}
