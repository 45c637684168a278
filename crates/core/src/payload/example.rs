//! Example messages, written along a schema's plan. Each value is put to its own rules before it is used.

use std::fmt::Write;
use std::ops::RangeInclusive;

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

use super::plan::{List, Node, Object, Plan, Shape};
use super::{Coding, Scalar, Schema, Spelling, Steps};
use crate::chance::{below, pick};
use crate::diagnostic::Diagnostic;
use crate::input::parser::Token;
use crate::path::Path;
use crate::value::{Decimal, Time, TimeUnit};

/// The most examples at a time.
const EXAMPLES_LIMIT: u32 = 100_000;
/// In bytes.
const TOTAL_LIMIT: usize = 256 << 20;
/// In bytes. Past a hundredth of it, a message gets nothing that it can do without.
const MESSAGE_LIMIT: usize = 1 << 20;
const ATTEMPTS: u32 = 200;
/// 2026-01-01, in seconds since 1970.
const FIRST_TIME: i128 = 1_767_225_600;

impl Schema {
    /// As NDJSON, and the same for the same `seed`. The first has every item. Fails with a sentence.
    pub fn examples(&self, count: u32, seed: u64) -> Result<String, String> {
        if let Some(error) = super::check(self, &Path::default()).into_iter().find(Diagnostic::is_error) {
            return Err(format!("{} has an error: {}", self.name, error.message));
        }
        if count > EXAMPLES_LIMIT {
            return Err(format!("There is a limit of {EXAMPLES_LIMIT} examples at a time."));
        }
        let (plan, mut rng) = (Plan::new(self), Rng::with_seed(seed));
        let mut all = String::new();
        for number in 0..count {
            let mut writer = Writer { rng: rng.fork(), out: String::new(), discarded: 0, number };
            writer.value(&plan.root, "text", 0).map_err(|Stuck(at)| {
                format!("No value was found that keeps the rules of {at}, within the limit of 1 MiB for an example.")
            })?;
            all.extend([&writer.out, "\n"]);
            if all.len() > TOTAL_LIMIT {
                return Err(format!("The examples go past the limit of {} MiB.", TOTAL_LIMIT >> 20));
            }
        }
        Ok(all)
    }
}

struct Writer {
    rng: Rng,
    out: String,
    /// How many bytes were written and taken back.
    discarded: usize,
    /// Of the message.
    number: u32,
}

/// The item for which there is no value.
struct Stuck<'a>(&'a str);

type Written<'a> = Result<(), Stuck<'a>>;

impl Writer {
    /// Writes nothing if it fails. `word` is what free text is made of, and `lists` how many are around it.
    fn value<'a>(&mut self, node: &'a Node, word: &str, lists: usize) -> Written<'a> {
        let start = self.out.len();
        let written =
            if node.nullable && self.leaves_out() { Err(Stuck(&node.item)) } else { self.shape(node, word, lists) };
        if written.is_err() {
            self.discarded += self.out.len() - start;
            self.out.truncate(start);
            if node.nullable && self.has_room() {
                self.out.push_str("null");
                return Ok(());
            }
        }
        written
    }

    fn has_room(&self) -> bool {
        self.out.len() <= MESSAGE_LIMIT && self.discarded <= 8 * MESSAGE_LIMIT
    }

    fn shape<'a>(&mut self, node: &'a Node, word: &str, lists: usize) -> Written<'a> {
        let stuck = Stuck(&node.item);
        match &node.shape {
            _ if !self.has_room() => return Err(stuck),
            Shape::Ignore => self.out.push_str("null"),
            Shape::Leaf(leaf) => {
                let value = self.scalar(&leaf.scalar, word).ok_or(stuck)?;
                self.out.push_str(&value);
            }
            Shape::Object(object) => self.object(object, lists)?,
            Shape::List(list) => self.repeated(node, None, list, word, lists)?,
            Shape::Map(key, values) => self.repeated(node, Some(&key.scalar), values, word, lists)?,
            Shape::Tuple(tuple) => {
                self.out.push('[');
                for (index, element) in tuple.elements.iter().enumerate() {
                    if !self.part("", element, word, lists, index < tuple.mandatory)? {
                        break;
                    }
                }
                self.close(']');
            }
            Shape::Choice(alternatives) => {
                let (before, after) = alternatives.split_at(self.number as usize % alternatives.len().max(1));
                after.iter().chain(before).find(|it| self.value(it, word, lists).is_ok()).ok_or(stuck)?;
            }
        }
        Ok(())
    }

    fn object<'a>(&mut self, object: &'a Object, lists: usize) -> Written<'a> {
        self.out.push('{');
        for member in &object.members {
            if member.mandatory || !self.leaves_out() {
                let key = format!("{}:", Value::from(&*member.key));
                self.part(&key, &member.node, &member.key, lists, member.mandatory)?;
            }
        }
        self.close('}');
        Ok(())
    }

    fn repeated<'a>(
        &mut self,
        node: &'a Node,
        key: Option<&Scalar>,
        list: &'a List,
        word: &str,
        lists: usize,
    ) -> Written<'a> {
        let (least, most) = (*list.length.start(), *list.length.end());
        let wish = if lists > 2 || self.is_large() { 1 } else { 1 + below(&mut self.rng, 3) };
        let mut keys = rustc_hash::FxHashSet::default();
        self.out.push(if key.is_some() { '{' } else { '[' });
        for index in 0..wish.clamp(least, most) {
            let lead = match key {
                Some(key) => (0..ATTEMPTS)
                    .map_while(|_| self.scalar(key, "key"))
                    .find(|it| keys.insert(it.clone()))
                    .map(|it| it + ":"),
                None => Some(String::new()),
            };
            match lead {
                Some(lead) if self.part(&lead, &list.element, word, lists + 1, index < least)? => {}
                None if index < least => return Err(Stuck(&node.item)),
                _ => break,
            }
        }
        self.close(if key.is_some() { '}' } else { ']' });
        Ok(())
    }

    /// A value in a container, after `lead` and before a comma. Says whether there was one to write.
    fn part<'a>(
        &mut self,
        lead: &str,
        node: &'a Node,
        word: &str,
        lists: usize,
        is_needed: bool,
    ) -> Result<bool, Stuck<'a>> {
        let start = self.out.len();
        self.out.push_str(lead);
        let written = self.value(node, word, lists);
        if written.is_ok() {
            self.out.push(',');
        } else {
            self.out.truncate(start);
        }
        if is_needed { written.map(|()| true) } else { Ok(written.is_ok()) }
    }

    fn close(&mut self, bracket: char) {
        self.out.truncate(self.out.strip_suffix(',').map_or(self.out.len(), str::len));
        self.out.push(bracket);
    }

    fn is_large(&self) -> bool {
        self.out.len() > MESSAGE_LIMIT / 100
    }

    fn leaves_out(&mut self) -> bool {
        self.is_large() || (self.number > 0 && self.rng.u8(..6) == 0)
    }

    /// As JSON.
    fn scalar(&mut self, scalar: &Scalar, word: &str) -> Option<String> {
        (0..ATTEMPTS).find_map(|attempt| {
            let (written, spelling) = match scalar.coding {
                Coding::Boolean => {
                    let boolean = self.rng.bool();
                    return scalar.read(Token::Boolean(boolean), None).ok().map(|()| boolean.to_string());
                }
                Coding::BooleanAs(Spelling::Number) => (self.rng.u8(..2).to_string(), Spelling::Number),
                Coding::BooleanAs(Spelling::Text) => (self.rng.bool().to_string(), Spelling::Text),
                Coding::Text => (self.text(scalar, word, attempt)?, Spelling::Text),
                Coding::Integer(spelling) => (self.number(scalar, attempt, 0).to_string(), spelling),
                Coding::Decimal(spelling) => (self.number(scalar, attempt, 1 + attempt / 4).to_string(), spelling),
                Coding::Hex(bits) => {
                    let number: i128 = self.number(scalar, attempt, 0).to_string().parse().ok()?;
                    (format!("0x{:02X}", number.rem_euclid(1 << bits.unwrap_or(64))), Spelling::Text)
                }
                Coding::Unix(spelling, unit) => (self.time(scalar, unit)?.to_string(), spelling),
                Coding::Rfc3339 | Coding::Utc => {
                    let unit = if attempt == 0 { TimeUnit::Seconds } else { TimeUnit::Nanoseconds };
                    (Time::from_unix(self.time(scalar, unit)?, unit).ok()?.to_string(), Spelling::Text)
                }
            };
            match spelling {
                Spelling::Text => {
                    scalar.read(Token::Text(&written), None).ok().map(|()| Value::from(written).to_string())
                }
                Spelling::Number => {
                    scalar.read(Token::Number(&Decimal::parse(written.as_bytes()).ok()?), None).ok().map(|()| written)
                }
            }
        })
    }

    /// A count of `unit`: a minute later in each message, or else the nearest that the bounds allow.
    fn time(&mut self, scalar: &Scalar, unit: TimeUnit) -> Option<i64> {
        let seconds = FIRST_TIME + 60 * i128::from(self.number) + self.rng.i128(0..60);
        let count = seconds * 10_i128.pow(unit.decimals().into());
        let count = scalar.times.minimum.map_or(count, |least| count.max(least.to_unix(unit).0));
        scalar.times.maximum.map_or(count, |most| count.min(most.to_unix(unit).1)).try_into().ok()
    }

    /// From 0 to 100 at first, and then from between the bounds.
    fn number(&mut self, scalar: &Scalar, attempt: u32, decimals: u32) -> Decimal {
        if let Some(allowed) = pick(&mut self.rng, &scalar.allowed_numbers) {
            return allowed.clone();
        }
        let (whole, none) = (|number: i64| Decimal::from(number), Steps::default());
        let plus = |one: &Decimal, times: &Decimal, other: &Decimal| other.scaled(times, one);
        let steps = scalar.steps.as_deref().unwrap_or(&none);
        let unit = steps.multiple_of.clone().unwrap_or(whole(1)).max(whole(1));
        let low = [&scalar.numbers.minimum, &steps.above].into_iter().flatten().max().filter(|_| attempt > 2);
        let high = [&scalar.numbers.maximum, &steps.below].into_iter().flatten().min().filter(|_| attempt > 2);
        let low = low.cloned().unwrap_or_else(|| high.map_or(whole(0), |high| plus(high, &whole(-100), &unit)));
        let high = high.cloned().unwrap_or_else(|| plus(&low, &whole(100), &unit));
        let share = whole(self.rng.i64(0..=1000)).divided_by(&whole(1000)).unwrap_or(whole(0));
        let number = plus(&low, &share, &plus(&high, &whole(-1), &low));
        match steps.multiple_of.as_ref().and_then(|step| Some((step, number.remainder(step)?))) {
            Some((step, rest)) => plus(&plus(&number, &whole(-1), &rest), &whole(self.rng.i64(-1..=1)), step),
            None => number.rounded(decimals.try_into().unwrap_or(i16::MAX)),
        }
    }

    fn text(&mut self, scalar: &Scalar, word: &str, attempt: u32) -> Option<String> {
        if let Some(allowed) = pick(&mut self.rng, &scalar.allowed_texts) {
            return Some(allowed.clone());
        }
        let (least, most) = (Some(*scalar.length.start()).filter(|&it| it < MESSAGE_LIMIT)?, *scalar.length.end());
        let mut text = String::new();
        if let Some(pattern) = &scalar.pattern {
            // Where the length is hard to hit, the repetitions range ever more widely around it.
            let spread = u32::try_from(least).unwrap_or(0).saturating_add(1 + attempt / 8);
            let repeats = if attempt < 2 {
                2..=5
            } else if attempt.is_multiple_of(2) {
                0..=spread
            } else {
                spread / 2..=spread
            };
            self.matching(&pattern.parts()?, &repeats, &mut text);
        } else {
            write!(text, "{word} {}", self.rng.u32(1..1000)).ok()?;
            text = text.chars().take(most).collect();
        }
        let lacking = least.saturating_sub(text.chars().count());
        Some(text + &"x".repeat(lacking))
    }

    fn matching(&mut self, part: &Hir, repeats: &RangeInclusive<u32>, text: &mut String) {
        match part.kind() {
            _ if text.len() > MESSAGE_LIMIT => {}
            HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
            HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
            HirKind::Class(Class::Unicode(class)) => {
                let has = |it: &char| class.iter().any(|range| (range.start()..=range.end()).contains(it));
                let plain: Vec<char> = ('0'..='z').filter(char::is_ascii_alphanumeric).filter(has).collect();
                let other =
                    || ('!'..='~').find(has).or(class.iter().next().map(regex_syntax::hir::ClassUnicodeRange::start));
                text.extend(pick(&mut self.rng, plain).or_else(other));
            }
            HirKind::Repetition(repetition) => {
                let times = self.rng.u32(repeats.clone()).clamp(repetition.min, repetition.max.unwrap_or(u32::MAX));
                for _ in 0..times {
                    let before = text.len();
                    self.matching(&repetition.sub, repeats, text);
                    if text.len() == before {
                        break;
                    }
                }
            }
            HirKind::Capture(capture) => self.matching(&capture.sub, repeats, text),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.matching(part, repeats, text)),
            HirKind::Alternation(parts) => {
                if let Some(part) = pick(&mut self.rng, parts) {
                    self.matching(part, repeats, text);
                }
            }
        }
    }
}
