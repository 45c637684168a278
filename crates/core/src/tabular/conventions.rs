//! How a file writes its dates and numbers. The file's own values settle that where they can; nothing is guessed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use crate::table::FieldType;
use crate::value::{DateOrder, Moment};
use crate::wording::quoted;

/// What sets thousands apart under either decimal mark.
const SPACES: [char; 5] = [' ', '\u{A0}', '\u{202F}', '\'', '’'];

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Conventions {
    pub dates: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// Each with a value that has two readings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Dates(String),
    Decimal(String),
}

impl std::fmt::Display for Question {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Dates(date) => {
                write!(f, "Nothing in the file says whether {} starts with the day or the month.", quoted(date))
            }
            Self::Decimal(number) => {
                write!(f, "Nothing in the file says whether {} has decimals or thousands.", quoted(number))
            }
        }
    }
}

impl Conventions {
    /// What does not follow the conventions is left as it is, to be refused in the user's own spelling.
    pub(super) fn respell(self, field_type: FieldType, text: &str) -> Cow<'_, str> {
        match (self.dates, self.decimal) {
            (Some(order), _) if has_date(field_type) => {
                Moment::in_iso_order(text, order).map_or(text.into(), Cow::from)
            }
            (_, mark) if field_type.is_numeric() => {
                mark.unwrap_or(DecimalMark::Point).plain(text).unwrap_or(text.into())
            }
            _ => text.into(),
        }
    }
}

impl DecimalMark {
    /// The number with a decimal point and no grouping. None if it is not grouped in threes.
    fn plain(self, text: &str) -> Option<Cow<'_, str>> {
        if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
            return Some(text.into());
        }
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
        let groups: Vec<&str> = whole.split(|it| it == other || SPACES.contains(&it)).collect();
        let first = groups[0].trim_start_matches(['-', '+']);
        let is_grouped =
            (1..=3).contains(&first.len()) && !first.starts_with('0') && groups[1..].iter().all(|it| it.len() == 3);
        let point = if fraction.is_empty() { "" } else { "." };
        ((groups.len() == 1 || is_grouped) && fraction.bytes().all(|it| it.is_ascii_digit() || b"eE+-".contains(&it)))
            .then(|| format!("{}{point}{fraction}", groups.concat()).into())
    }
}

fn has_date(field_type: FieldType) -> bool {
    field_type == FieldType::Date || field_type.is_date_and_time()
}

pub(super) struct Evidence {
    dates: Votes,
    numbers: Votes,
    /// Semicolons are the separator of the places where `1.234` is over a thousand.
    may_group_by_points: bool,
}

/// How many values have only the first reading or only the second, and the first value that has both.
#[derive(Default)]
struct Votes([u64; 2], Option<String>);

impl Evidence {
    pub fn new(separator: u8) -> Self {
        Self { dates: Votes::default(), numbers: Votes::default(), may_group_by_points: separator == b';' }
    }

    pub fn observe(&mut self, field_type: FieldType, text: &str) {
        if has_date(field_type) && text.bytes().take(4).any(|byte| !byte.is_ascii_digit()) {
            self.dates
                .cast(text, [DateOrder::DayFirst, DateOrder::MonthFirst].map(|it| Moment::parse(text, Some(it)).ok()));
        } else if field_type.is_numeric() && text.contains(['.', ',']) {
            let [point, comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.plain(text));
            if !self.may_group_by_points && !text.contains(',') && point.is_some() && comma.is_some() {
                self.numbers.cast(text, [Some(()), None]);
            }
            self.numbers.cast(text, [point, comma]);
        }
    }

    pub fn settle(self, given: Conventions) -> Result<Conventions, Question> {
        Ok(Conventions {
            dates: self
                .dates
                .count(given.dates, [DateOrder::DayFirst, DateOrder::MonthFirst])
                .map_err(Question::Dates)?,
            decimal: self
                .numbers
                .count(given.decimal, [DecimalMark::Point, DecimalMark::Comma])
                .map_err(Question::Decimal)?,
        })
    }
}

impl Votes {
    fn cast<T: PartialEq>(&mut self, text: &str, readings: [Option<T>; 2]) {
        match readings {
            [Some(_), None] => self.0[0] += 1,
            [None, Some(_)] => self.0[1] += 1,
            [one, other] if one != other => drop(self.1.get_or_insert_with(|| text.to_owned())),
            _ => {}
        }
    }

    /// A file that has values of both sorts cannot vouch for those that have both readings.
    fn count<T>(self, given: Option<T>, [first, second]: [T; 2]) -> Result<Option<T>, String> {
        match (self, given) {
            (_, Some(given)) => Ok(Some(given)),
            (Self([0, 0] | [(1..), (1..)], Some(open)), _) => Err(open),
            (Self([0, 0], None), _) => Ok(None),
            (Self([firsts, seconds], _), _) => Ok(Some(if firsts >= seconds { first } else { second })),
        }
    }
}
