//! The rules for one stored value: its coding, its bounds and its transformations.

mod compile;
mod pattern;

use std::borrow::Borrow;
use std::ops::RangeInclusive;

pub use self::pattern::Pattern;
use super::Item;
use super::coding::{Coding, Miscoded, Value};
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
    pub steps: Option<Box<Steps>>,
    /// The one boolean that is allowed.
    pub only: Option<bool>,
    /// Sorted.
    pub allowed_numbers: Vec<Decimal>,
    /// Sorted.
    pub allowed_texts: Vec<String>,
    /// Whether the verdict on a string depends on more than its being one.
    pub(super) inspects_text: bool,
    /// In characters.
    pub(super) length: RangeInclusive<usize>,
    pub(super) pattern: Option<Pattern>,
    pattern_means: Option<String>,
    transforms: Vec<(Decimal, Decimal)>,
}

#[derive(Debug)]
pub struct Bounds<T> {
    pub minimum: Option<T>,
    pub maximum: Option<T>,
}

/// The rules that few numbers have.
#[derive(Debug, Default)]
pub struct Steps {
    pub above: Option<Decimal>,
    pub below: Option<Decimal>,
    pub multiple_of: Option<Decimal>,
}

/// The rule that a value breaks. It is put into words only if it will be shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Miscoded(Miscoded),
    /// The count would be plausible in this coarser unit.
    Unit(TimeUnit),
    Minimum,
    Maximum,
    NotAbove,
    NotBelow,
    NoMultiple,
    Length(u32),
    Pattern,
    NotAllowed,
}

impl Scalar {
    /// Checks `token` and, given somewhere to `store` it, appends it as it is stored.
    #[inline(always)]
    pub(super) fn read(&self, token: Token<'_>, store: Option<&mut String>) -> Result<(), Fault> {
        let read = self.coding.read(
            token,
            #[inline(always)]
            |value| {
                self.check(value)?;
                if let Some(out) = store {
                    self.write(value, out);
                }
                Ok(())
            },
        );
        read.map_err(Fault::Miscoded)?
    }

    #[inline(always)]
    fn check(&self, value: Value<'_>) -> Result<(), Fault> {
        match value {
            Value::Number(number) => {
                self.numbers.check(number)?;
                self.steps.iter().try_for_each(|steps| steps.check(number))?;
                check_allowed(&self.allowed_numbers, number)
            }
            Value::Time(time) => self.times.check(&time),
            Value::UnixTime(time, count) => self.check_unit(time, count).and_then(|()| self.times.check(&time)),
            Value::Text(text) if self.inspects_text => self.check_text(text),
            Value::Boolean(boolean) if self.only == Some(!boolean) => Err(Fault::NotAllowed),
            Value::Boolean(_) | Value::Text(_) => Ok(()),
        }
    }

    #[inline(always)]
    fn check_unit(&self, time: Time, count: i64) -> Result<(), Fault> {
        let Coding::Unix(_, unit) = self.coding else { return Ok(()) };
        match unit.mix_ups().find(|(_, counts)| counts.contains(&count)) {
            Some((meant, _)) if self.times.minimum.is_none_or(|minimum| time < minimum) => Err(Fault::Unit(meant)),
            _ => Ok(()),
        }
    }

    #[inline]
    fn check_text(&self, text: &str) -> Result<(), Fault> {
        // A character has one to four bytes, so most texts need no counting.
        if text.len() > *self.length.end() || text.len() / 4 < *self.length.start() {
            let length = text.chars().count();
            if !self.length.contains(&length) {
                return Err(Fault::Length(length.try_into().unwrap_or(u32::MAX)));
            }
        }
        if self.pattern.as_ref().is_some_and(|pattern| !pattern.is_match(text)) {
            return Err(Fault::Pattern);
        }
        check_allowed(&self.allowed_texts, text)
    }

    fn write(&self, value: Value<'_>, out: &mut String) {
        match value {
            Value::Boolean(boolean) => out.push_str(if boolean { "true" } else { "false" }),
            Value::Number(number) => {
                self.transforms
                    .iter()
                    .fold(number.clone(), |number, (scale, offset)| number.scaled(scale, offset))
                    .write(out);
            }
            Value::Time(time) | Value::UnixTime(time, _) => time.write(out),
            Value::Text(text) => out.push_str(text),
        }
    }

    /// `found` is the value as the payload has it.
    pub(super) fn explain(&self, fault: Fault, found: &str) -> String {
        let bound = |number: &Option<Decimal>, time: &Option<Time>| {
            number.as_ref().map(Decimal::to_string).or(time.as_ref().map(Time::to_string)).unwrap_or_default()
        };
        let step =
            |pick: fn(&Steps) -> &Option<Decimal>| self.steps.as_ref().map_or_default(|it| bound(pick(it), &None));
        let expected = match (fault, self.coding) {
            (Fault::Miscoded(why), coding) => {
                let count = found.trim_matches('"').parse().ok().filter(|_| matches!(coding, Coding::Unix(..)));
                let meant =
                    count.and_then(TimeUnit::making_plausible).filter(|_| why == Miscoded::Time(TimeError::OutOfRange));
                let hint = meant.map_or_default(|meant| format!("; it looks like {}", meant.name()));
                return format!("expected {}, found {found}{}{hint}", coding.expected(), why.remark());
            }
            (Fault::Unit(meant), coding) => {
                let unit = if let Coding::Unix(_, unit) = coding { unit.name() } else { "" };
                return format!(
                    "expected {unit}, found {found}, which would be in 1970; it looks like {}",
                    meant.name()
                );
            }
            (Fault::Length(length), _) => return explain_length(&self.length, length as usize, "character"),
            (Fault::Minimum, _) => format!("at least {}", bound(&self.numbers.minimum, &self.times.minimum)),
            (Fault::Maximum, _) => format!("at most {}", bound(&self.numbers.maximum, &self.times.maximum)),
            (Fault::NotAbove, _) => format!("more than {}", step(|it| &it.above)),
            (Fault::NotBelow, _) => format!("less than {}", step(|it| &it.below)),
            (Fault::NoMultiple, _) => format!("a multiple of {}", step(|it| &it.multiple_of)),
            (Fault::Pattern, _) => {
                let source = excerpt(self.pattern.as_ref().map_or("", Pattern::source));
                self.pattern_means.clone().unwrap_or_else(|| format!("text matching {source}"))
            }
            (Fault::NotAllowed, _) => {
                let numbers =
                    self.allowed_numbers.iter().map(Decimal::to_string).chain(self.only.map(|it| it.to_string()));
                let allowed: Vec<_> =
                    numbers.chain(self.allowed_texts.iter().map(|text| quoted(text))).take(9).collect();
                if allowed.len() > 8 { "one of the allowed values".to_owned() } else { listed(&allowed, "or") }
            }
        };
        format!("expected {expected}, found {found}")
    }
}

impl<T: Ord> Bounds<T> {
    #[inline(always)]
    fn check(&self, value: &T) -> Result<(), Fault> {
        match self {
            Self { minimum: Some(minimum), .. } if value < minimum => Err(Fault::Minimum),
            Self { maximum: Some(maximum), .. } if value > maximum => Err(Fault::Maximum),
            _ => Ok(()),
        }
    }
}

impl Steps {
    #[inline(never)]
    fn check(&self, number: &Decimal) -> Result<(), Fault> {
        match self {
            Self { above: Some(above), .. } if number <= above => Err(Fault::NotAbove),
            Self { below: Some(below), .. } if number >= below => Err(Fault::NotBelow),
            Self { multiple_of: Some(step), .. } if number.remainder(step) != Some(0_i64.into()) => {
                Err(Fault::NoMultiple)
            }
            _ => Ok(()),
        }
    }
}

#[inline(always)]
fn check_allowed<T: Borrow<V>, V: Ord + ?Sized>(allowed: &[T], value: &V) -> Result<(), Fault> {
    let is_allowed = match allowed.len() {
        0 => true,
        1..16 => allowed.iter().any(|allowed| allowed.borrow() == value),
        _ => allowed.binary_search_by(|allowed| allowed.borrow().cmp(value)).is_ok(),
    };
    if is_allowed { Ok(()) } else { Err(Fault::NotAllowed) }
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
            Self::Minimum | Self::NotAbove => Rule::Minimum,
            Self::Maximum | Self::NotBelow => Rule::Maximum,
            Self::NoMultiple => Rule::MultipleOf,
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
    let as_number =
        Decimal::parse(sample.as_bytes()).ok().and_then(|number| scalar.coding.number(Token::Number(&number)).ok());
    let Some(mut number) = as_number.or_else(|| scalar.coding.number(Token::Text(sample)).ok()) else {
        return Err(format!("The sample must be {}, such as {}.", scalar.coding.expected(), item.r#type.example()));
    };
    let mut steps = vec![number.to_string()];
    for (scale, offset) in &scalar.transforms {
        number = number.scaled(scale, offset);
        steps.push(number.to_string());
    }
    Ok(steps)
}
