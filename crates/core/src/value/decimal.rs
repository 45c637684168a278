//! Exact decimal numbers: machine integers while they fit, `BigDecimal` beyond.

use std::cmp::Ordering;
use std::fmt;

use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive, Zero};

/// The most digits that a number may have on either side of the point. Every `f64` fits, written out in full.
pub const DIGIT_LIMIT: usize = 1100;

#[derive(Debug, Clone)]
pub struct Decimal(Form);

#[derive(Debug, Clone)]
enum Form {
    /// `digits` × 10<sup>−scale</sup>.
    Small {
        digits: i64,
        scale: u32,
    },
    Big(Box<BigDecimal>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalError {
    Malformed,
    /// Past [`DIGIT_LIMIT`].
    TooLong,
}

/// Every power of ten that fits an `i64`.
const POWERS_OF_TEN: [i64; 19] = {
    let (mut powers, mut exponent) = ([1; 19], 1);
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

impl Decimal {
    /// Reads an optional sign, digits with an optional point, and an optional exponent.
    #[inline]
    pub fn parse(text: &[u8]) -> Result<Self, DecimalError> {
        match Self::scan(text) {
            Some((number, length)) if length == text.len() => Ok(number),
            _ => Self::parse_big(text),
        }
    }

    /// The JSON number that `text` starts with, and its length, if it is of the usual sort: it fits 64 bits without its
    /// point, and has no exponent.
    #[inline(always)]
    pub(crate) fn scan(text: &[u8]) -> Option<(Self, usize)> {
        let sign = usize::from(text.first() == Some(&b'-'));
        let (mut magnitude, point) = digit_run(text, sign, 0);
        if point == sign || (text[sign] == b'0' && point > sign + 1) {
            return None;
        }
        let (mut end, mut scale) = (point, 0);
        if text.get(point) == Some(&b'.') {
            (magnitude, end) = digit_run(text, point + 1, magnitude);
            scale = Some(end - point - 1).filter(|&scale| scale > 0)?;
        }
        // Nineteen digits cannot have wrapped around.
        if point - sign + scale > 19 || matches!(text.get(end), Some(b'e' | b'E')) {
            return None;
        }
        let digits = if sign == 1 { 0_i64.checked_sub_unsigned(magnitude)? } else { magnitude.try_into().ok()? };
        Some((Self(Form::Small { digits, scale: scale.try_into().ok()? }), end))
    }

    #[cold]
    fn parse_big(text: &[u8]) -> Result<Self, DecimalError> {
        let all_digits = |part: &[u8]| part.iter().all(u8::is_ascii_digit);
        let (mantissa, exponent) = split_at_first(without_sign(text), b"eE");
        let (whole, fraction) = split_at_first(mantissa, b".");
        let (fraction, exponent) = (fraction.unwrap_or_default(), exponent.map(without_sign));
        let well_formed = whole.len() + fraction.len() > 0
            && all_digits(whole)
            && all_digits(fraction)
            && exponent.is_none_or(|exponent| !exponent.is_empty() && all_digits(exponent));
        if !well_formed {
            return Err(DecimalError::Malformed);
        }
        let number = (text.len() <= 2 * DIGIT_LIMIT + 16).then(|| BigDecimal::parse_bytes(text, 10)).flatten();
        let number = number.ok_or(DecimalError::TooLong)?.normalized();
        let (scale, digits) = (i128::from(number.fractional_digit_count()), i128::from(number.digits()));
        if scale.max(digits - scale) > DIGIT_LIMIT as i128 {
            return Err(DecimalError::TooLong);
        }
        Ok(Self(Form::Big(Box::new(number))))
    }

    /// The value, if it was written as plain digits that fit.
    #[inline(always)]
    pub fn as_plain_integer(&self) -> Option<i64> {
        self.small().filter(|&(_, scale)| scale == 0).map(|(digits, _)| digits)
    }

    /// The value, if it is whole and fits. `12.0` and `1.2e1` are both 12.
    #[inline(always)]
    pub fn to_i64(&self) -> Option<i64> {
        self.as_plain_integer().or_else(|| self.whole_value())
    }

    #[inline(never)]
    fn whole_value(&self) -> Option<i64> {
        self.is_whole().then(|| self.big().to_i64())?
    }

    pub fn is_whole(&self) -> bool {
        self.big().is_integer()
    }

    /// `self × scale + offset`.
    pub fn scaled(&self, scale: &Self, offset: &Self) -> Self {
        let small = || {
            let ((a, a_scale), (b, b_scale)) = (self.small()?, scale.small()?);
            let (product, offset, scale) = aligned((a.checked_mul(b)?, a_scale + b_scale), offset.small()?)?;
            Some(Form::Small { digits: product.checked_add(offset)?, scale })
        };
        Self(small().unwrap_or_else(|| Form::Big(Box::new(self.big() * scale.big() + offset.big()))))
    }

    /// Whether it has grown past the product of two numbers that can be read.
    pub fn is_overgrown(&self) -> bool {
        matches!(&self.0, Form::Big(it) if it.digits().max(it.fractional_digit_count().unsigned_abs()) > 4 * DIGIT_LIMIT as u64)
    }

    /// None for a division by zero, as in the next.
    pub fn divided_by(&self, divisor: &Self) -> Option<Self> {
        quotient(self.big(), divisor.big()).map(|it| Self(Form::Big(it.into())))
    }

    /// It has the sign of `self`.
    pub fn remainder(&self, divisor: &Self) -> Option<Self> {
        let small = || {
            let (a, b, scale) = aligned(self.small()?, divisor.small()?)?;
            Some(Form::Small { digits: a.checked_rem(b)?, scale })
        };
        small()
            .or_else(|| (*divisor != Self::from(0_i64)).then(|| Form::Big((self.big() % divisor.big()).into())))
            .map(Self)
    }

    /// A half goes away from zero.
    pub fn rounded(&self, decimals: i16) -> Self {
        match self.small() {
            Some((_, scale)) if i64::from(scale) <= decimals.into() => self.clone(),
            _ => Self(Form::Big(self.big().with_scale_round(decimals.into(), RoundingMode::HalfUp).into())),
        }
    }

    /// Appends the shortest plain notation: no exponent, and no zeros after the last decimal.
    pub fn write(&self, out: &mut String) {
        let (digits, scale) = match &self.0 {
            Form::Small { digits, scale } => (*digits, *scale as usize),
            Form::Big(number) => return out.push_str(&number.normalized().to_plain_string()),
        };
        let mut buffer = itoa::Buffer::new();
        let magnitude = buffer.format(digits.unsigned_abs());
        let (whole, fraction) = magnitude.split_at(magnitude.len().saturating_sub(scale));
        if digits < 0 {
            out.push('-');
        }
        out.push_str(if whole.is_empty() { "0" } else { whole });
        let significant = fraction.trim_end_matches('0');
        if !significant.is_empty() {
            out.push('.');
            out.extend(std::iter::repeat_n('0', scale - fraction.len()));
            out.push_str(significant);
        }
    }

    #[inline]
    fn small(&self) -> Option<(i64, u32)> {
        match self.0 {
            Form::Small { digits, scale } => Some((digits, scale)),
            Form::Big(_) => None,
        }
    }

    #[inline(never)]
    fn cmp_big(&self, other: &Self) -> Ordering {
        self.big().cmp(&other.big())
    }

    fn big(&self) -> BigDecimal {
        match &self.0 {
            Form::Small { digits, scale } => BigDecimal::new((*digits).into(), (*scale).into()),
            Form::Big(number) => (**number).clone(),
        }
    }
}

/// To 30 decimals. None for a division by zero.
pub fn quotient(dividend: BigDecimal, divisor: BigDecimal) -> Option<BigDecimal> {
    (!divisor.is_zero()).then(|| (dividend / divisor).with_scale_round(30, RoundingMode::HalfUp))
}

/// Appends the digits of `text` from `at` on to `value`, and returns that with where they end. Eight are taken at a
/// time without a branch, since a loop over numbers of varying length is mispredicted for each.
#[inline(always)]
fn digit_run(text: &[u8], mut at: usize, mut value: u64) -> (u64, usize) {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    while let Some(&block) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let digits = u64::from_le_bytes(block) ^ (EACH * u64::from(b'0'));
        let above_nine = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
        let count = above_nine.trailing_zeros() / 8;
        // Drop what is no digit, then add up neighbours: pairs, fours, and all eight.
        let digits = digits.unbounded_shl(64 - 8 * count);
        let pairs = (digits.wrapping_mul((10 << 8) + 1) >> 8) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs.wrapping_mul((100 << 16) + 1) >> 16) & 0x0000_FFFF_0000_FFFF;
        let sum = fours.wrapping_mul((10_000 << 32) + 1) >> 32;
        value = value.wrapping_mul(POWERS_OF_TEN[count as usize].cast_unsigned()).wrapping_add(sum);
        at += count as usize;
        if count < 8 {
            return (value, at);
        }
    }
    while let Some(digit @ b'0'..=b'9') = text.get(at) {
        (value, at) = (value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), at + 1);
    }
    (value, at)
}

/// The digits of two numbers at the finer of their scales, and that scale.
#[inline(always)]
fn aligned((a, a_scale): (i64, u32), (b, b_scale): (i64, u32)) -> Option<(i64, i64, u32)> {
    let scale = a_scale.max(b_scale);
    // A checked multiplication is a library call in WebAssembly.
    let shift = |digits: i64, places: u32| {
        let room = POWERS_OF_TEN.get(18_usize.checked_sub(places as usize)?)?.cast_unsigned();
        (places == 0 || digits.unsigned_abs() < room * 9).then(|| digits * POWERS_OF_TEN[places as usize])
    };
    Some((shift(a, scale - a_scale)?, shift(b, scale - b_scale)?, scale))
}

#[inline]
fn without_sign(text: &[u8]) -> &[u8] {
    match text {
        [b'-' | b'+', rest @ ..] => rest,
        _ => text,
    }
}

fn split_at_first<'a>(text: &'a [u8], marks: &[u8]) -> (&'a [u8], Option<&'a [u8]>) {
    let at = text.iter().position(|byte| marks.contains(byte));
    at.map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

impl From<i64> for Decimal {
    #[inline]
    fn from(digits: i64) -> Self {
        Self(Form::Small { digits, scale: 0 })
    }
}

impl From<i128> for Decimal {
    #[inline]
    fn from(value: i128) -> Self {
        i64::try_from(value).map_or_else(|_| Self(Form::Big(Box::new(value.into()))), Self::from)
    }
}

impl Ord for Decimal {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.small().zip(other.small()).and_then(|(a, b)| aligned(a, b)) {
            Some((a, b, _)) => a.cmp(&b),
            None => self.cmp_big(other),
        }
    }
}

impl PartialOrd for Decimal {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        f.write_str(&text)
    }
}
