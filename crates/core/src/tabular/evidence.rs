//! A file's own values settle its conventions where they can. Nothing is guessed.

use serde::{Deserialize, Serialize};

use super::conventions::day_number;
use super::{Conventions, DecimalMark, Format};
use crate::table::FieldType;
use crate::value::{DateOrder, Moment};
use crate::wording::quoted;

/// Each with a value that has two readings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Dates(String),
    Decimal(String),
}

impl Question {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Dates(_) => "Day or month first?",
            Self::Decimal(_) => "Decimal point or comma?",
        }
    }

    /// Each with the format that says so.
    pub fn answers(&self) -> [(&'static str, Format); 2] {
        let dates = |order: DateOrder| (order.label(), Format { dates: Some(order), ..Format::default() });
        let decimal = |mark: DecimalMark| (mark.label(), Format { decimal: Some(mark), ..Format::default() });
        match self {
            Self::Dates(_) => [DateOrder::MonthFirst, DateOrder::DayFirst].map(dates),
            Self::Decimal(_) => [DecimalMark::Comma, DecimalMark::Point].map(decimal),
        }
    }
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

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    dates: Votes,
    numbers: Votes,
    has_day_numbers: bool,
    has_other_dates: bool,
    /// Semicolons are the separator of the places where `1.234` is over a thousand.
    pub(super) may_group_by_points: bool,
}

/// How many values have only the first reading or only the second, and the first value that has both.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Votes([u64; 2], Option<String>);

impl Evidence {
    #[inline(always)]
    pub fn observe(&mut self, field_type: FieldType, text: &str) {
        if field_type.has_date() {
            match text.as_bytes() {
                [_, _, b'0'..=b'9', b'0'..=b'9', b'-', ..] => self.has_other_dates = true,
                _ => self.observe_date(text),
            }
        } else if field_type.is_numeric()
            && (field_type.has_fractions() || !field_type.is_plain(text))
            && let Some(mark) = text.bytes().rposition(|byte| byte == b'.' || byte == b',')
            && text.ends_with(|last: char| last.is_ascii_digit())
        {
            let (whole, fraction) = (&text[..mark], &text.as_bytes()[mark + 1..]);
            // Only three digits can be a group of thousands.
            if fraction.len() != 3 && fraction.iter().all(u8::is_ascii_digit) && FieldType::BIGINT.is_plain(whole) {
                self.numbers.0[usize::from(text.as_bytes()[mark] == b',')] += 1;
            } else {
                self.observe_number(text, self.may_group_by_points || !field_type.has_fractions());
            }
        }
    }

    fn observe_date(&mut self, text: &str) {
        let read = |order| Moment::parse(text, Some(order)).ok();
        // Most dates need one reading at most: only a day is over 12, and one example of a doubt is enough.
        let readings = match Moment::leading_numbers(text) {
            Some([(13..), _]) => [read(DateOrder::DayFirst), None],
            Some([_, (13..)]) => [None, read(DateOrder::MonthFirst)],
            Some(_) if self.dates.1.is_some() => return,
            _ => [read(DateOrder::DayFirst), read(DateOrder::MonthFirst)],
        };
        self.has_other_dates |= readings != [None, None];
        self.has_day_numbers |= readings == [None, None] && day_number(text).is_some();
        self.dates.cast(text, readings);
    }

    fn observe_number(&mut self, text: &str, may_group_by_points: bool) {
        let [point, comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.number(text));
        if !may_group_by_points && !text.contains(',') && point.is_some() && comma.is_some() {
            self.numbers.cast(text, [Some(()), None]);
        }
        self.numbers.cast(text, [point, comma]);
    }

    /// Adds what another column of the file has shown.
    pub fn merge(&mut self, other: &Self) {
        for (own, other) in [(&mut self.dates, &other.dates), (&mut self.numbers, &other.numbers)] {
            *own = Votes([0, 1].map(|reading| own.0[reading] + other.0[reading]), own.1.take().or(other.1.clone()));
        }
        self.has_other_dates |= other.has_other_dates;
    }

    /// Adds what later rows of the same columns have shown.
    pub fn append(&mut self, later: &Self) {
        self.merge(later);
        self.has_day_numbers |= later.has_day_numbers;
    }

    /// The best conventions to start on, which the rest of the file may overturn.
    pub fn likely(&self, format: &Format) -> Conventions {
        let mut sure = self.clone();
        (sure.dates.1, sure.numbers.1) = (None, None);
        sure.settle(format).unwrap_or_default()
    }

    /// Completes what `format` pins. Where the values fit more than one reading, the user must be asked.
    pub fn settle(&self, format: &Format) -> Result<Conventions, Question> {
        Ok(Conventions {
            dates: self
                .dates
                .count(format.dates, [DateOrder::DayFirst, DateOrder::MonthFirst])
                .map_err(Question::Dates)?,
            decimal: self
                .numbers
                .count(format.decimal, [DecimalMark::Point, DecimalMark::Comma])
                .map_err(Question::Decimal)?,
            has_day_numbers: self.has_day_numbers && !self.has_other_dates,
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
    fn count<T>(&self, given: Option<T>, [first, second]: [T; 2]) -> Result<Option<T>, String> {
        match (self, given) {
            (_, Some(given)) => Ok(Some(given)),
            (Self([0, 0] | [(1..), (1..)], Some(open)), _) => Err(open.clone()),
            (Self([0, 0], None), _) => Ok(None),
            (Self([firsts, seconds], _), _) => Ok(Some(if firsts >= seconds { first } else { second })),
        }
    }
}
