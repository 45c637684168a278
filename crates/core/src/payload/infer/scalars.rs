//! Which type the booleans, numbers and strings seen at one place suggest. Only types whose coding read them all compete.

use heck::ToSnakeCase;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::input::parser::Token;
use crate::payload::coding::{self, Coding, Spelling};
use crate::payload::{Item, ItemType};
use crate::value::TimeUnit;
use crate::wording::quoted;

/// Words in a key that make a number of the right size a time.
const TIME_WORDS: &[&str] = &[
    "at",
    "created",
    "date",
    "datetime",
    "dt",
    "end",
    "epoch",
    "expires",
    "modified",
    "received",
    "seen",
    "sent",
    "start",
    "sunrise",
    "sunset",
    "t",
    "time",
    "timestamp",
    "tm",
    "ts",
    "tst",
    "unix",
    "updated",
    "utc",
    "when",
];
/// Last words of a key whose digits name something rather than measure it.
const LABEL_WORDS: &[&str] = &[
    "addr", "address", "code", "eui", "firmware", "fw", "iccid", "id", "ids", "imei", "imsi", "key", "mac", "name",
    "number", "phone", "rev", "serial", "sn", "uid", "ver", "version", "zip",
];
/// The years 2015 to 2040 in seconds: so narrow that a count within them is a time, whatever its key.
const PRESENT: std::ops::Range<i64> = 1_420_070_400..2_208_988_800;

/// After so many values that do not suit it, a type is tested no more.
const MANY: u16 = 1000;
/// Values look like slips if there are so many others for each.
const RARITY: u64 = 10;

/// In the order of preference.
const CANDIDATES: [(ItemType, Coding); 9] = [
    (ItemType::Boolean, Coding::Boolean),
    (ItemType::Integer, Coding::Integer(Spelling::Number)),
    (ItemType::Decimal, Coding::Decimal(Spelling::Number)),
    (ItemType::TimestampRfc3339, Coding::Rfc3339),
    (ItemType::BooleanText, Coding::BooleanAs(Spelling::Text)),
    (ItemType::IntegerText, Coding::Integer(Spelling::Text)),
    (ItemType::DecimalText, Coding::Decimal(Spelling::Text)),
    (ItemType::IntegerHex, Coding::Hex(None)),
    (ItemType::Text, Coding::Text),
];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Scalars {
    /// Whether there were booleans, numbers and strings.
    kinds: [bool; 3],
    count: u64,
    /// For each of [`CANDIDATES`], how many values it has not suited, up to [`MANY`].
    misses: [u16; CANDIDATES.len()],
    /// The first text that each has not suited.
    first_misses: [Option<Box<str>>; CANDIDATES.len()],
    has_hex_prefix: bool,
    /// The least and the greatest integer.
    extremes: (i64, i64),
}

impl Default for Scalars {
    fn default() -> Self {
        Self {
            kinds: [false; 3],
            count: 0,
            misses: [0; CANDIDATES.len()],
            first_misses: Default::default(),
            has_hex_prefix: false,
            extremes: (i64::MAX, i64::MIN),
        }
    }
}

impl Scalars {
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        ["booleans", "numbers", "text"].into_iter().zip(self.kinds).filter_map(|(kind, seen)| seen.then_some(kind))
    }

    /// Whether what a text says can still matter.
    #[inline(always)]
    pub fn inspects_text(&self) -> bool {
        self.misses[..CANDIDATES.len() - 1] != [MANY; CANDIDATES.len() - 1]
    }

    #[inline(always)]
    pub fn observe(&mut self, token: Token<'_>) {
        self.count += 1;
        match token {
            Token::Boolean(_) => self.kinds[0] = true,
            Token::Number(_) | Token::LongNumber => self.kinds[1] = true,
            Token::Text(text) => {
                self.kinds[2] = true;
                self.has_hex_prefix |= text.starts_with("0x") || text.starts_with("0X");
            }
        }
        // Naming each has it compiled for its coding.
        macro_rules! test_each {
            ($($candidate:literal)*) => {
                const _: [usize; CANDIDATES.len()] = [$($candidate),*];
                $(self.test($candidate, token);)*
            };
        }
        test_each!(0 1 2 3 4 5 6 7 8);
    }

    #[inline(always)]
    fn test(&mut self, candidate: usize, token: Token<'_>) {
        let (_, coding) = CANDIDATES[candidate];
        if self.misses[candidate] == MANY {
            return;
        }
        if !is_natural(coding, token) || coding.read(token, |_| ()).is_err() {
            self.miss(candidate, if let Token::Text(text) = token { Some(text) } else { None });
        } else if let Coding::Integer(spelling) = coding
            && let Ok(integer) = coding::integer(spelling, token)
        {
            self.extremes = (self.extremes.0.min(integer), self.extremes.1.max(integer));
        }
    }

    #[cold]
    fn miss(&mut self, candidate: usize, text: Option<&str>) {
        self.misses[candidate] += 1;
        if self.first_misses[candidate].is_none() {
            self.first_misses[candidate] = text.map(|text| quoted(text).into());
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.kinds.iter_mut().zip(other.kinds).for_each(|(seen, theirs)| *seen |= theirs);
        self.misses.iter_mut().zip(other.misses).for_each(|(own, theirs)| *own = MANY.min(*own + theirs));
        self.first_misses.iter_mut().zip(other.first_misses).for_each(|(own, theirs)| *own = own.take().or(theirs));
        self.has_hex_prefix |= other.has_hex_prefix;
        self.extremes = (self.extremes.0.min(other.extremes.0), self.extremes.1.max(other.extremes.1));
    }

    /// An item for these values, which stand under `key`. None if no type holds them all.
    pub fn item(&self, key: &str) -> Option<Item> {
        self.item_among(key, |misses| misses == 0, self.extremes).map(|(_, item)| item)
    }

    /// Where a few values have spoilt a narrower type, that type and what says so of them.
    pub fn spoilt(&self, key: &str) -> Option<(ItemType, String)> {
        let (chosen, (least, greatest)) = (self.item(key)?.r#type, self.extremes);
        if chosen == ItemType::Text {
            let are_few = |misses: u16| misses < MANY && u64::from(misses) * RARITY <= self.count;
            let (candidate, item) = self.item_among(key, are_few, self.extremes)?;
            let (misses, first) = (self.misses[candidate], self.first_misses[candidate].as_deref()?);
            return Some((item.r#type, format!("{misses} of {} values, first {first}", self.count)));
        }
        let as_time = |(time, odd): (i64, i64)| {
            let (_, item) = self.item_among(key, |misses| misses == 0, (time, time))?;
            (item.r#type != chosen && key.to_snake_case().rsplit('_').next().is_some_and(is_named_as_time))
                .then(|| (item.r#type, format!("values such as {odd}")))
        };
        [(greatest, least), (least, greatest)].into_iter().find_map(as_time)
    }

    /// With its position among the candidates.
    fn item_among(&self, key: &str, will_do: impl Fn(u16) -> bool, extremes: (i64, i64)) -> Option<(usize, Item)> {
        let key = key.to_snake_case();
        let is_label = key.rsplit('_').next().is_some_and(|word| LABEL_WORDS.contains(&word));
        let mut suited = (0..CANDIDATES.len()).filter(|&it| will_do(self.misses[it])).map(|it| (it, CANDIDATES[it].0));
        let (candidate, r#type) = suited.find(|(_, r#type)| match r#type {
            ItemType::IntegerText | ItemType::DecimalText => !is_label,
            ItemType::IntegerHex => self.has_hex_prefix && !is_label,
            _ => true,
        })?;
        let as_time = match r#type {
            ItemType::Integer if !is_label => Some(ItemType::TimestampInteger),
            ItemType::IntegerText => Some(ItemType::TimestampText),
            _ => None,
        };
        let item = match as_time.zip(time_unit(&key, extremes)) {
            Some((r#type, unit)) => {
                Item { unit: Some(unit).filter(|&unit| unit != TimeUnit::default()), ..Item::new(r#type) }
            }
            None => Item::new(r#type),
        };
        Some((candidate, item))
    }
}

fn is_named_as_time(key: &str) -> bool {
    key.split('_').any(|word| TIME_WORDS.contains(&word))
}

fn time_unit(key: &str, extremes: (i64, i64)) -> Option<TimeUnit> {
    let (is_named_so, extremes) = (is_named_as_time(key), <[i64; 2]>::from(extremes));
    TimeUnit::VARIANTS.iter().copied().find(|unit| {
        let is_now = |count: i64| PRESENT.contains(&(count / 10_i64.pow(unit.decimals().into())));
        extremes.into_iter().all(|count| unit.plausible().contains(&count) && (is_named_so || is_now(count)))
    })
}

/// Whether reading `token` in `coding` would lose nothing that its spelling says: `12.0` is a measurement that happens
/// to be whole, and the zeros of `"0042"` or the sign of `"+4420"` belong to a code.
#[inline(always)]
fn is_natural(coding: Coding, token: Token<'_>) -> bool {
    match (coding, token) {
        (Coding::Integer(_), Token::Number(number)) => number.as_plain_integer().is_some(),
        (Coding::Integer(_) | Coding::Decimal(_), Token::Text(text)) => {
            let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
            let is_plain = digits.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
            is_plain && !matches!(digits, [b'0', b'0'..=b'9', ..] | [b'.', ..] | [.., b'.'])
        }
        _ => true,
    }
}
