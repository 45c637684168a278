//! From an item as it is written to its rules, with a diagnostic for each bound that makes no sense.

use std::fmt::Display;

use super::pattern::Pattern;
use super::{Bounds, Scalar, Steps, length_range};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::input::parser::Token;
use crate::literal::{Literal, Number};
use crate::path::Path;
use crate::payload::coding::{Coding, Miscoded, Spelling};
use crate::payload::{Family, Item, Setting};
use crate::value::{Decimal, Time};
use crate::wording::quoted;

/// The most transformations that an item may have, since each can lengthen every value.
const TRANSFORM_LIMIT: usize = 32;

const TEXT_RULES: [Setting; 4] = [Setting::MinLength, Setting::MaxLength, Setting::Pattern, Setting::AllowedValues];

impl Scalar {
    /// The rules of `item`, which stands at `at`, less those that are wrong. None if the item is not stored.
    pub fn compile(item: &Item, at: &Path, problems: &mut Vec<Diagnostic>) -> Option<Self> {
        let coding = Coding::of(item)?;
        let mut compiler = Compiler { item, coding, at, problems };
        let mut scalar = Self {
            coding,
            numbers: Bounds { minimum: None, maximum: None },
            times: Bounds { minimum: None, maximum: None },
            steps: None,
            only: None,
            allowed_numbers: Vec::new(),
            allowed_texts: Vec::new(),
            inspects_text: coding != Coding::Text || TEXT_RULES.into_iter().any(|rule| item.has(rule)),
            length: length_range(item),
            pattern: None,
            pattern_means: item.pattern_means.clone(),
            transforms: Vec::new(),
        };
        match item.r#type.family() {
            Family::Number => {
                scalar.numbers = compiler.bounds(Compiler::number);
                scalar.allowed_numbers = compiler.allowed(Compiler::number);
                scalar.steps = compiler.steps();
                scalar.transforms = compiler.transforms();
            }
            Family::Time => scalar.times = compiler.bounds(Compiler::time),
            Family::Text => {
                scalar.allowed_texts = compiler.allowed(Compiler::text);
                scalar.pattern = compiler.pattern();
            }
            Family::Boolean => {
                scalar.only = <[bool; 1]>::try_from(compiler.allowed(Compiler::boolean)).ok().map(|[only]| only);
            }
            Family::Container | Family::Ignore => {}
        }
        Some(scalar)
    }
}

struct Compiler<'a> {
    item: &'a Item,
    coding: Coding,
    at: &'a Path,
    problems: &'a mut Vec<Diagnostic>,
}

type Read<'a, T> = fn(&mut Compiler<'a>, &Literal, Path) -> Option<T>;

impl<'a> Compiler<'a> {
    fn bounds<T: Ord + Display>(&mut self, read: Read<'a, T>) -> Bounds<T> {
        let (item, at) = (self.item, self.at);
        let minimum = item.minimum.as_ref().and_then(|bound| read(self, bound, at.join(Setting::Minimum.key())));
        let maximum = item.maximum.as_ref().and_then(|bound| read(self, bound, at.join(Setting::Maximum.key())));
        if let Some((minimum, maximum)) = minimum.as_ref().zip(maximum.as_ref()).filter(|(low, high)| low > high) {
            let message = format!("The maximum, {maximum}, is below the minimum, {minimum}. Change one of them.");
            self.problems.push(Diagnostic::error(Code::Bounds, at.join(Setting::Maximum.key()), message));
        }
        Bounds { minimum, maximum }
    }

    fn steps(&mut self) -> Option<Box<Steps>> {
        let (item, at) = (self.item, self.at);
        let written = [
            (Setting::ExclusiveMinimum, &item.exclusive_minimum),
            (Setting::ExclusiveMaximum, &item.exclusive_maximum),
            (Setting::MultipleOf, &item.multiple_of),
        ];
        written.iter().find(|(_, bound)| bound.is_some())?;
        let [above, below, mut multiple_of] =
            written.map(|(setting, it)| self.number(it.as_ref()?, at.join(setting.key())));
        if multiple_of.take_if(|step| *step <= 0_i64.into()).is_some() {
            let message = "Values can only be multiples of a number above zero.";
            self.problems.push(Diagnostic::error(Code::Bounds, at.join(Setting::MultipleOf.key()), message));
        }
        Some(Box::new(Steps { above, below, multiple_of }))
    }

    fn boolean(&mut self, literal: &Literal, at: Path) -> Option<bool> {
        if let Literal::Boolean(boolean) = literal {
            Some(*boolean)
        } else {
            self.wrong(at, "true or false", literal, Miscoded::Unlike)
        }
    }

    fn allowed<T: Ord>(&mut self, read: Read<'a, T>) -> Vec<T> {
        let (values, at) = (self.item.allowed_values.iter().enumerate(), self.at);
        let path = |index| at.join(Setting::AllowedValues.key()).join(index);
        let mut allowed: Vec<T> = values.filter_map(|(index, value)| read(self, value, path(index))).collect();
        allowed.sort_unstable();
        allowed.dedup();
        allowed
    }

    /// A number, or text spelt as in the payload.
    fn number(&mut self, literal: &Literal, at: Path) -> Option<Decimal> {
        let read = match literal {
            Literal::Number(number) => return self.decimal(number, at),
            // Without its prefix, hexadecimal text could be taken for base 10.
            Literal::Text(text) if matches!(self.coding, Coding::Hex(_)) && !text.to_lowercase().starts_with("0x") => {
                return self.wrong(at, "a number, or hexadecimal text that starts with 0x", literal, Miscoded::Unlike);
            }
            Literal::Text(text) => self.coding.number(Token::Text(text)),
            Literal::Boolean(_) => Err(Miscoded::Unlike),
        };
        read.map_or_else(|why| self.wrong(at, "a number", literal, why), Some)
    }

    fn decimal(&mut self, number: &Number, at: Path) -> Option<Decimal> {
        Decimal::parse(number.as_str().as_bytes())
            .map_or_else(|why| self.wrong(at, "a number", &Literal::Number(number.clone()), why.into()), Some)
    }

    /// RFC 3339 text or, for a Unix timestamp, a count of its unit.
    fn time(&mut self, literal: &Literal, at: Path) -> Option<Time> {
        let read = match (literal, self.coding) {
            (Literal::Number(count), Coding::Unix(_, unit)) => {
                Coding::Unix(Spelling::Number, unit).time(Token::Number(&self.decimal(count, at.clone())?))
            }
            _ => Coding::Rfc3339.time(Token::Text(literal.as_str())),
        };
        let expected = match self.coding {
            Coding::Unix(_, unit) => format!("a count of {} or {}", unit.name(), Coding::Rfc3339.expected()),
            coding => coding.expected().to_owned(),
        };
        read.map_or_else(|why| self.wrong(at, &expected, literal, why), Some)
    }

    fn text(&mut self, literal: &Literal, at: Path) -> Option<String> {
        if let Literal::Text(text) = literal {
            return Some(text.clone());
        }
        let problem = Diagnostic::error(Code::Bounds, at, "The allowed values of text go in quotes.");
        self.problems.push(problem.with_fix(Fix::set(literal.as_str())));
        None
    }

    fn pattern(&mut self) -> Option<Pattern> {
        let compiled = self.item.has(Setting::Pattern).then(|| Pattern::new(&self.item.pattern))?;
        let problem = |why| Diagnostic::error(Code::Bounds, self.at.join(Setting::Pattern.key()), why);
        compiled.map_err(|why| self.problems.push(problem(why))).ok()
    }

    fn transforms(&mut self) -> Vec<(Decimal, Decimal)> {
        let (transforms, at) = (&self.item.transforms, self.at);
        let at = || at.join(Setting::Transforms.key());
        if transforms.len() > TRANSFORM_LIMIT {
            let message = format!("An item has a limit of {TRANSFORM_LIMIT} transformations. Combine some.");
            self.problems.push(Diagnostic::error(Code::Limit, at(), message));
            return Vec::new();
        }
        let compiled = transforms.iter().enumerate().filter_map(|(index, transform)| {
            let scale = self.decimal(&transform.scale, at().join(index).join("scale"));
            scale.zip(self.decimal(&transform.offset, at().join(index).join("offset")))
        });
        compiled.collect()
    }

    fn wrong<T>(&mut self, at: Path, expected: &str, found: &Literal, why: Miscoded) -> Option<T> {
        let message = format!("Expected {expected}, found {}{}.", quoted(found.as_str()), why.remark());
        self.problems.push(Diagnostic::error(Code::Bounds, at, message));
        None
    }
}
