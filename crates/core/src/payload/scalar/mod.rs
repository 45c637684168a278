//! The rules for one stored value: its coding, its bounds and its transformations.

mod compile;
mod pattern;

use std::ops::RangeInclusive;

use self::pattern::Pattern;
use super::Item;
use super::coding::{self, Coding, Miscoded, Value};
use crate::input::parser::Token;
use crate::path::Path;
use crate::report::Rule;
use crate::value::{Decimal, Time, TimeError, TimeUnit};
use crate::wording::{counted, excerpt, listed, quoted};

#[derive(Debug)]
pub struct Scalar {
    pub coding: Coding,
    /// Bounds are on the value in the payload, before any transformation.
    pub numbers: Bounds<Decimal>,
    pub times: Bounds<Time>,
    /// Sorted.
    pub allowed_numbers: Vec<Decimal>,
    /// Sorted.
    pub allowed_texts: Vec<String>,
    /// In characters.
    length: RangeInclusive<usize>,
    pattern: Option<Pattern>,
    transforms: Vec<(Decimal, Decimal)>,
}

#[derive(Debug)]
pub struct Bounds<T> {
    pub minimum: Option<T>,
    pub maximum: Option<T>,
}

/// The rule that a value breaks. It is put into words only if it will be shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Miscoded(Miscoded),
    /// The count would be plausible in this coarser unit.
    Unit(TimeUnit),
    Minimum,
    Maximum,
    Length(usize),
    Pattern,
    NotAllowed,
}

impl Scalar {
    /// Whether the verdict on a string depends on more than its being one.
    pub(super) fn inspects_text(&self) -> bool {
        self.coding != Coding::Text || self.length != (0..=usize::MAX) || self.pattern.is_some() || !self.allowed_texts.is_empty()
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured: inlined, the value need not be built unless it is stored")]
    pub(super) fn read<'a>(&self, token: Token<'a>) -> Result<Value<'a>, Fault> {
        if let Coding::Unix(spelling, unit) = self.coding {
            return self.read_unix(coding::integer(spelling, &token).map_err(Fault::Miscoded)?, unit);
        }
        let value = self.coding.read(token).map_err(Fault::Miscoded)?;
        match &value {
            Value::Boolean(_) => {}
            Value::Number(number) => {
                self.numbers.check(number)?;
                check_allowed(&self.allowed_numbers, |allowed| allowed.cmp(number))?;
            }
            Value::Time(time) => self.times.check(time)?,
            Value::Text(text) => self.check_text(text)?,
        }
        Ok(value)
    }

    #[inline]
    fn read_unix(&self, count: i64, unit: TimeUnit) -> Result<Value<'static>, Fault> {
        let time = Time::from_unix(count, unit).map_err(|error| Fault::Miscoded(error.into()))?;
        if let Some((meant, _)) = unit.mix_ups().find(|(_, counts)| counts.contains(&count))
            && self.times.minimum.is_none_or(|minimum| time < minimum)
        {
            return Err(Fault::Unit(meant));
        }
        self.times.check(&time).map(|()| Value::Time(time))
    }

    #[inline]
    fn check_text(&self, text: &str) -> Result<(), Fault> {
        // A character has one to four bytes, so most texts need no counting.
        if text.len() > *self.length.end() || text.len() / 4 < *self.length.start() {
            let length = text.chars().count();
            if !self.length.contains(&length) {
                return Err(Fault::Length(length));
            }
        }
        if self.pattern.as_ref().is_some_and(|pattern| !pattern.is_match(text)) {
            return Err(Fault::Pattern);
        }
        check_allowed(&self.allowed_texts, |allowed| allowed.as_str().cmp(text))
    }

    /// Appends `value` as it is stored, transformations applied.
    pub(super) fn write(&self, value: Value<'_>, out: &mut String) {
        match value {
            Value::Boolean(boolean) => out.push_str(if boolean { "true" } else { "false" }),
            Value::Number(number) => {
                self.transforms.iter().fold(number, |number, (scale, offset)| number.scaled(scale, offset)).write(out);
            }
            Value::Time(time) => time.write(out),
            Value::Text(text) => out.push_str(text),
        }
    }

    /// `found` is the value as the payload has it.
    pub(super) fn explain(&self, fault: Fault, found: &str) -> String {
        let bound = |number: &Option<Decimal>, time: &Option<Time>| {
            number.as_ref().map(Decimal::to_string).or(time.as_ref().map(Time::to_string)).unwrap_or_default()
        };
        let expected = match (fault, self.coding) {
            (Fault::Miscoded(why), coding) => {
                return format!("expected {}, found {found}{}", coding.expected(), why.remark());
            }
            (Fault::Unit(meant), coding) => {
                let unit = if let Coding::Unix(_, unit) = coding { unit.name() } else { "" };
                return format!(
                    "expected {unit}, found {found}, which would be in 1970; it looks like {}",
                    meant.name()
                );
            }
            (Fault::Length(length), _) => return explain_length(&self.length, length, "character"),
            (Fault::Minimum, _) => format!("at least {}", bound(&self.numbers.minimum, &self.times.minimum)),
            (Fault::Maximum, _) => format!("at most {}", bound(&self.numbers.maximum, &self.times.maximum)),
            (Fault::Pattern, _) => {
                format!("text matching {}", excerpt(self.pattern.as_ref().map_or("", Pattern::source)))
            }
            (Fault::NotAllowed, _) => {
                let numbers = self.allowed_numbers.iter().map(Decimal::to_string);
                let allowed: Vec<_> =
                    numbers.chain(self.allowed_texts.iter().map(|text| quoted(text))).take(9).collect();
                if allowed.len() > 8 { "one of the allowed values".to_owned() } else { listed(&allowed, "or") }
            }
        };
        format!("expected {expected}, found {found}")
    }
}

impl<T: Ord> Bounds<T> {
    #[inline]
    fn check(&self, value: &T) -> Result<(), Fault> {
        match self {
            Self { minimum: Some(minimum), .. } if value < minimum => Err(Fault::Minimum),
            Self { maximum: Some(maximum), .. } if value > maximum => Err(Fault::Maximum),
            _ => Ok(()),
        }
    }
}

#[inline]
fn check_allowed<T>(allowed: &[T], compare: impl FnMut(&T) -> std::cmp::Ordering) -> Result<(), Fault> {
    if allowed.is_empty() || allowed.binary_search_by(compare).is_ok() { Ok(()) } else { Err(Fault::NotAllowed) }
}

pub(super) fn length_range(item: &Item) -> RangeInclusive<usize> {
    item.min_length.map_or(0, |length| length as usize)..=item.max_length.map_or(usize::MAX, |length| length as usize)
}

pub(super) fn explain_length(allowed: &RangeInclusive<usize>, length: usize, noun: &str) -> String {
    let (side, bound) = if length < *allowed.start() { ("least", allowed.start()) } else { ("most", allowed.end()) };
    format!("expected at {side} {}, found {length}", counted(*bound, noun))
}

impl Fault {
    pub fn rule(self) -> Rule {
        match self {
            Self::Miscoded(Miscoded::TooLong | Miscoded::Time(TimeError::FinerThanNanoseconds)) => Rule::Limit,
            Self::Miscoded(_) => Rule::Type,
            Self::Unit(_) => Rule::TimestampUnit,
            Self::Minimum => Rule::Minimum,
            Self::Maximum => Rule::Maximum,
            Self::Length(_) => Rule::Length,
            Self::Pattern => Rule::Pattern,
            Self::NotAllowed => Rule::AllowedValues,
        }
    }
}

/// The number that `sample`, spelt as in a payload, stands for, and then what each transformation of `item` makes of it.
pub fn preview(item: &Item, sample: &str) -> Result<Vec<String>, String> {
    let mut problems = Vec::new();
    let scalar = Scalar::compile(item, &Path::default(), &mut problems).ok_or("This item is not a number.")?;
    if let Some(problem) = problems.into_iter().find(|problem| problem.path.0.first() == Some(&"transforms".into())) {
        return Err(problem.message);
    }
    let sample = sample.trim().trim_matches('"');
    let tokens = [Decimal::parse(sample.as_bytes()).ok().map(Token::Number), Some(Token::Text(sample))];
    let Some(Value::Number(mut number)) = tokens.into_iter().find_map(|token| scalar.coding.read(token?).ok()) else {
        return Err(format!("The sample must be {}, such as {}.", scalar.coding.expected(), item.r#type.example()));
    };
    let mut steps = vec![number.to_string()];
    for (scale, offset) in &scalar.transforms {
        number = number.scaled(scale, offset);
        steps.push(number.to_string());
    }
    Ok(steps)
}
