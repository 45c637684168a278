//! How a file writes its dates and numbers, and the value that a cell stands for under those conventions.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use super::Format;
use crate::report::Rule;
use crate::table::{Family, FieldType, Misfit};
use crate::value::{DateOrder, Decimal, Moment, TICKS_PER_SECOND, Time};
use crate::wording::quoted;

/// What sets thousands apart under either decimal mark.
const SPACES: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’'];
/// Excel's number for 1 January 1970.
const EXCEL_1970: i64 = 25_569;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Conventions {
    pub dates: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    /// Whether dates are Excel's numbers of days.
    pub has_day_numbers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DecimalMark {
    Point,
    Comma,
}

impl Conventions {
    pub fn pinned(format: &Format) -> Self {
        Self { dates: format.dates, decimal: format.decimal, has_day_numbers: false }
    }

    /// Whether any text has another value under `other`.
    pub fn differs_from(self, other: Self) -> bool {
        let meaning = |it: Self| (it.dates, it.decimal == Some(DecimalMark::Comma), it.has_day_numbers);
        meaning(self) != meaning(other)
    }

    /// What a report says of them.
    pub fn assumptions(self) -> impl Iterator<Item = &'static str> {
        let dates = self.dates.map(|order| match order {
            DateOrder::DayFirst => "Dates start with the day.",
            DateOrder::MonthFirst => "Dates start with the month.",
        });
        let decimal = self.decimal.filter(|&mark| mark == DecimalMark::Comma).map(|_| "Numbers have a decimal comma.");
        [dates, decimal, self.has_day_numbers.then_some("Dates are Excel's numbers of days.")].into_iter().flatten()
    }

    /// The value in a [plain](FieldType::is_plain) spelling. A misfit quotes it in the user's own.
    #[inline(always)]
    pub fn read(self, field_type: FieldType, text: &str) -> Result<Cow<'_, str>, Misfit> {
        let may_be_grouped = self.decimal == Some(DecimalMark::Comma) && field_type.has_fractions();
        if !may_be_grouped && field_type.is_plain(text) {
            Ok(text.into())
        } else {
            self.respell_and_read(field_type, text)
        }
    }

    /// `text` as [`FieldType::read`] takes it. None if it does not follow the conventions.
    pub fn respell(self, field_type: FieldType, text: &str) -> Option<Cow<'_, str>> {
        if field_type.is_numeric() {
            self.decimal.unwrap_or(DecimalMark::Point).plain(text)
        } else if field_type.has_date() {
            let by_number = self
                .has_day_numbers
                .then(|| day_number(text))
                .flatten()
                .map(|time| time.in_sql(time == time.midnight()));
            Some(by_number.or_else(|| Moment::in_iso_order(text, self.dates?)).map_or(text.into(), Cow::from))
        } else {
            Some(text.into())
        }
    }

    fn respell_and_read(self, field_type: FieldType, text: &str) -> Result<Cow<'_, str>, Misfit> {
        let unlike = |remark: &str| Misfit {
            rule: Rule::Type,
            message: format!("expected {}, found {}{remark}", field_type.expected(), quoted(text)),
        };
        let respelt = self.respell(field_type, text).ok_or_else(|| unlike(""))?;
        if field_type.family() == Family::Integer
            && text.contains(['e', 'E'])
            && Decimal::parse(respelt.as_bytes()).is_ok()
        {
            return Err(unlike(", which a spreadsheet may have rounded"));
        }
        if field_type.is_plain(&respelt) {
            return Ok(respelt);
        }
        field_type.read(&respelt).map(Cow::from).map_err(|misfit| Misfit {
            message: misfit.message.replacen(&quoted(&respelt), &quoted(text), 1),
            ..misfit
        })
    }
}

impl DecimalMark {
    pub fn label(self) -> &'static str {
        if self == Self::Point { "Decimal point" } else { "Decimal comma" }
    }

    /// The number with a decimal point and no grouping. None if it is not grouped in threes.
    pub(crate) fn plain(self, text: &str) -> Option<Cow<'_, str>> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let is_ungrouped = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-' || char::from(byte) == mark);
        if is_ungrouped {
            return Some(if self == Self::Comma && text.contains(',') {
                text.replace(',', ".").into()
            } else {
                text.into()
            });
        }
        let text = text.replacen('−', "-", 1);
        let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
        let groups: Vec<&str> = whole.split(|it| it == other || SPACES.contains(&it)).collect();
        let first = groups[0].trim_start_matches(['-', '+']);
        let is_grouped =
            (1..=3).contains(&first.len()) && !first.starts_with('0') && groups[1..].iter().all(|it| it.len() == 3);
        let point = if fraction.is_empty() { "" } else { "." };
        ((groups.len() == 1 || is_grouped) && fraction.bytes().all(|it| it.is_ascii_digit() || b"eE+-".contains(&it)))
            .then(|| format!("{}{point}{fraction}", groups.concat()).into())
    }
}

/// The time, to the second, that Excel means by a number of five digits: one in the years 1927 to 2173.
pub(super) fn day_number(text: &str) -> Option<Time> {
    let (days, _) = text.split_once(['.', ',']).unwrap_or((text, ""));
    (days.len() == 5 && days.parse::<u32>().is_ok_and(|days| days >= 10_000)).then_some(())?;
    let days = Decimal::parse(text.replace(',', ".").as_bytes()).ok()?;
    let seconds = days.scaled(&86_400_i64.into(), &(-EXCEL_1970 * 86_400).into()).rounded(0).to_i64()?;
    Time::from_ticks(seconds.checked_mul(TICKS_PER_SECOND)?).ok()
}
