//! Instants from the year 1 to 9999, to the nanosecond.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use jiff::SignedDuration;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

const NANOS_PER_SECOND: u32 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;
pub const TICKS_PER_SECOND: i64 = 10_000_000;
pub const TICKS_PER_DAY: i64 = TICKS_PER_SECOND * SECONDS_PER_DAY;
const EPOCH: Date = Date::constant(1970, 1, 1);
const YEARS_1_TO_9999: RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
const YEAR_1970: Range<i64> = 0..31_536_000;
const YEARS_2000_TO_2100: Range<i64> = 946_684_800..4_133_980_800;

/// Not `jiff::Timestamp`, which ends a day short of 9999-12-31, the usual "no end", and has no leap second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    seconds: i64,
    /// A second more during a leap second.
    nanos: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimeError {
    Malformed,
    /// Well formed, but not on the calendar or the clock, as 31 April.
    Impossible,
    OutOfRange,
    FinerThanNanoseconds,
}

impl TimeError {
    /// Follows "expected ..., found ...".
    pub fn remark(self) -> String {
        match self {
            Self::Malformed => "",
            Self::Impossible => ", which is not on the calendar or the clock",
            Self::OutOfRange => ", which is outside the years 1 to 9999",
            Self::FinerThanNanoseconds => ", which is past the limit of 9 decimals",
        }
        .to_owned()
    }
}

/// Coarsest first.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    VariantArray,
    IntoStaticStr,
    JsonSchema,
)]
#[strum(serialize_all = "lowercase")]
pub enum TimeUnit {
    #[serde(rename = "s")]
    Seconds,
    #[default]
    #[serde(rename = "ms")]
    Milliseconds,
    #[serde(rename = "us", alias = "µs")]
    Microseconds,
    #[serde(rename = "ns")]
    Nanoseconds,
}

impl TimeUnit {
    /// How many decimals of a second the unit has.
    pub const fn decimals(self) -> u8 {
        self as u8 * 3
    }

    #[inline]
    const fn per_second(self) -> i64 {
        [1, 1_000, 1_000_000, 1_000_000_000][self as usize]
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The counts that are times.
    pub fn range(self) -> RangeInclusive<i64> {
        let per_second = self.per_second();
        let end = (YEARS_1_TO_9999.end() + 1).checked_mul(per_second).map_or(i64::MAX, |end| end - 1);
        YEARS_1_TO_9999.start().saturating_mul(per_second)..=end
    }

    /// The counts that fall in the years 2000 to 2100, as a device's clock does.
    #[inline]
    pub fn plausible(self) -> Range<i64> {
        YEARS_2000_TO_2100.start * self.per_second()..YEARS_2000_TO_2100.end * self.per_second()
    }

    pub fn making_plausible(count: i64) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|unit| unit.plausible().contains(&count))
    }

    /// The counts that fall in 1970 in this unit but are plausible in a coarser one, for each such unit.
    #[inline]
    pub fn mix_ups(self) -> impl Iterator<Item = (Self, Range<i64>)> {
        // Every count that is plausible in one unit is in 1970 in all finer ones.
        const _: () = assert!(YEARS_2000_TO_2100.end / 1000 < YEAR_1970.end);
        Self::VARIANTS[..self as usize].iter().map(|&coarser| (coarser, coarser.plausible()))
    }
}

impl Time {
    #[inline(always)]
    pub fn from_unix(count: i64, unit: TimeUnit) -> Result<Self, TimeError> {
        // Division by a constant is a multiplication.
        let (seconds, nanos) = match unit {
            TimeUnit::Seconds => (count, 0),
            TimeUnit::Milliseconds => (count.div_euclid(1_000), count.rem_euclid(1_000) * 1_000_000),
            TimeUnit::Microseconds => (count.div_euclid(1_000_000), count.rem_euclid(1_000_000) * 1_000),
            TimeUnit::Nanoseconds => (count.div_euclid(1_000_000_000), count.rem_euclid(1_000_000_000)),
        };
        Self::new(seconds, u32::try_from(nanos).unwrap_or_default())
    }

    /// The first count of `unit` that is not before this time, and the last that is not after it.
    pub fn to_unix(self, unit: TimeUnit) -> (i128, i128) {
        let nanos = i128::from(self.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(self.nanos);
        let size = i128::from(i64::from(NANOS_PER_SECOND) / unit.per_second());
        ((nanos + size - 1).div_euclid(size), nanos.div_euclid(size))
    }

    /// Reads the `date-time` of RFC 3339 and nothing else; jiff's parser takes much more of ISO 8601.
    pub fn parse(text: &[u8]) -> Result<Self, TimeError> {
        let Some((&[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2, b'T' | b't'], rest)) = text.split_first_chunk() else {
            return Err(TimeError::Malformed);
        };
        let Some((&[h1, h2, b':', n1, n2, b':', s1, s2], rest)) = rest.split_first_chunk() else {
            return Err(TimeError::Malformed);
        };
        let (fraction, offset_hours, offset_minutes, sign) = match *rest {
            [ref fraction @ .., b'Z' | b'z'] => (fraction, 0, 0, 1),
            [ref fraction @ .., sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] => {
                (fraction, two_digits(h1, h2)?, two_digits(m1, m2)?, if sign == b'-' { -1 } else { 1 })
            }
            _ => return Err(TimeError::Malformed),
        };
        let year = i16::from(two_digits(y1, y2)?) * 100 + i16::from(two_digits(y3, y4)?);
        let (month, day) = (two_digits(m1, m2)?, two_digits(d1, d2)?);
        let (hour, minute, second) = (two_digits(h1, h2)?, two_digits(n1, n2)?, two_digits(s1, s2)?);
        let nanos = nanos(fraction)?;

        let days = days_since_1970(year, month, day).ok_or(TimeError::Impossible)?;
        let in_minutes = |hours: i8, minutes: i8| i64::from(hours) * 60 + i64::from(minutes);
        let minutes = in_minutes(hour, minute) - sign * in_minutes(offset_hours, offset_minutes);
        let seconds = days * SECONDS_PER_DAY + minutes * 60 + i64::from(second.min(59));
        let is_leap = second == 60 && (seconds + 1) % SECONDS_PER_DAY == 0;
        if hour.max(offset_hours) > 23 || minute.max(offset_minutes) > 59 || (second > 59 && !is_leap) {
            return Err(TimeError::Impossible);
        }
        Self::new(seconds, nanos + u32::from(is_leap) * NANOS_PER_SECOND)
    }

    /// Reads `2031-04-25`, with or without a time of day in full that has no offset but `Z`.
    #[inline(always)]
    pub fn parse_iso(text: &[u8]) -> Option<Self> {
        let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text else { return Self::parse_iso_with_clock(text) };
        let year = i16::from(two_digits(y1, y2).ok()?) * 100 + i16::from(two_digits(y3, y4).ok()?);
        let days = days_since_1970(year, two_digits(m1, m2).ok()?, two_digits(d1, d2).ok()?)?;
        Self::new(days * SECONDS_PER_DAY, 0).ok()
    }

    fn parse_iso_with_clock(text: &[u8]) -> Option<Self> {
        let (text, mut zoned) = (text.strip_suffix(b"Z").unwrap_or(text), [b'Z'; 30]);
        matches!(text.get(10), Some(b' ' | b'T')).then_some(())?;
        zoned.get_mut(..text.len())?.copy_from_slice(text);
        zoned[10] = b'T';
        Self::parse(zoned.get(..=text.len())?).ok()
    }

    /// In steps of 100 ns, as `datetime2(7)` counts them. Those of all years fit.
    #[inline]
    pub fn ticks(self) -> i64 {
        self.seconds * TICKS_PER_SECOND + i64::from(self.nanos / 100)
    }

    pub fn from_ticks(ticks: i64) -> Result<Self, TimeError> {
        Self::new(
            ticks.div_euclid(TICKS_PER_SECOND),
            u32::try_from(ticks.rem_euclid(TICKS_PER_SECOND) * 100).unwrap_or_default(),
        )
    }

    /// The whole days since 1970.
    pub fn days(self) -> i64 {
        self.seconds.div_euclid(SECONDS_PER_DAY)
    }

    pub fn midnight(self) -> Self {
        Self { seconds: self.days() * SECONDS_PER_DAY, nanos: 0 }
    }

    pub fn plus_days(self, days: i64) -> Result<Self, TimeError> {
        Self::new(self.seconds.saturating_add(days.saturating_mul(SECONDS_PER_DAY)), self.nanos)
    }

    /// As SQL writes a date, or else a date and time.
    pub fn in_sql(self, is_date: bool) -> String {
        let instant = self.to_string();
        if is_date { instant[..10].to_owned() } else { instant.trim_end_matches('Z').replace('T', " ") }
    }

    #[inline]
    fn new(seconds: i64, nanos: u32) -> Result<Self, TimeError> {
        if YEARS_1_TO_9999.contains(&seconds) { Ok(Self { seconds, nanos }) } else { Err(TimeError::OutOfRange) }
    }

    /// Appends the time in RFC 3339, in UTC, with only the decimals that it needs.
    pub fn write(self, out: &mut String) {
        let (days, clock) = (self.seconds.div_euclid(SECONDS_PER_DAY), self.seconds.rem_euclid(SECONDS_PER_DAY));
        let date = EPOCH.saturating_add(SignedDuration::from_hours(days * 24));
        // In 32 bits, in which a browser divides by a constant much faster.
        let [year, month, day, clock] = [date.year().into(), date.month().into(), date.day().into(), clock]
            .map(|it: i64| u32::try_from(it).unwrap_or_default());
        let second = clock % 60 + self.nanos / NANOS_PER_SECOND;
        let mut text = *b"0000-00-00T00:00:00.000000000";
        let mut put = |place: std::ops::Range<usize>, mut number: u32| {
            for digit in text[place].iter_mut().rev() {
                *digit += u8::try_from(number % 10).unwrap_or_default();
                number /= 10;
            }
        };
        put(0..4, year);
        for (at, number) in [(5, month), (8, day), (11, clock / 3600), (14, clock / 60 % 60), (17, second)] {
            put(at..at + 2, number);
        }
        put(20..29, self.nanos % NANOS_PER_SECOND);
        let length =
            text.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + usize::from(text[last] != b'.'));
        out.push_str(str::from_utf8(&text[..length]).unwrap_or_default());
        out.push('Z');
    }
}

/// None if the date is not on the calendar. jiff would take a fifth of the time of a delivery's row for this.
#[inline(always)]
fn days_since_1970(year: i16, month: i8, day: i8) -> Option<i64> {
    const BEFORE: [u32; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
    // Four hundred years on, the calendar is the same and the year 0 has one before it.
    let (year, month, day) = (u32::try_from(year).ok()? + 400, usize::try_from(month).ok()?, u32::try_from(day).ok()?);
    // Of the multiples of 100, those of 16 are those of 400. A choice of divisor would take a real division.
    let is_leap = year.trailing_zeros() >= if year.is_multiple_of(100) { 4 } else { 2 };
    let before = |month: usize| Some(BEFORE.get(month)? + u32::from(is_leap && month >= 2));
    let (start, past) = (before(month.checked_sub(1)?)?, year - 1);
    (day >= 1 && start + day <= before(month)?)
        .then(|| i64::from(past * 365 + past / 4 - past / 100 + past / 400 + start + day) - 865_260)
}

#[inline]
fn two_digits(tens: u8, ones: u8) -> Result<i8, TimeError> {
    if tens.is_ascii_digit() && ones.is_ascii_digit() {
        Ok(((tens - b'0') * 10 + (ones - b'0')).cast_signed())
    } else {
        Err(TimeError::Malformed)
    }
}

/// Reads a point and its decimals, or nothing.
fn nanos(fraction: &[u8]) -> Result<u32, TimeError> {
    let decimals = match fraction {
        [] => return Ok(0),
        [b'.', decimals @ ..] if !decimals.is_empty() && decimals.iter().all(u8::is_ascii_digit) => decimals,
        _ => return Err(TimeError::Malformed),
    };
    if decimals.iter().skip(9).any(|&digit| digit != b'0') {
        return Err(TimeError::FinerThanNanoseconds);
    }
    Ok((0..9).fold(0, |nanos, place| nanos * 10 + decimals.get(place).map_or(0, |digit| u32::from(digit - b'0'))))
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        f.write_str(&text)
    }
}
