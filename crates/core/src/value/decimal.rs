//! Exact decimal numbers: machine integers while they fit, `BigDecimal` beyond.

use std::cmp::Ordering;
use std::fmt;

use bigdecimal::{BigDecimal, ToPrimitive};

/// The most digits that a number may have on either side of the point. Every `f64` fits, written out in full.
pub const DIGIT_LIMIT: usize = 1100;

#[derive(Debug, Clone)]
pub struct Decimal(Form);

#[derive(Debug, Clone)]
enum Form {
    /// `digits` × 10<sup>−scale</sup>.
    Small {
        digits: i128,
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

impl Decimal {
    /// Reads an optional sign, digits with an optional point, and an optional exponent.
    #[inline]
    pub fn parse(text: &[u8]) -> Result<Self, DecimalError> {
        let unsigned = without_sign(text);
        // Nineteen digits always fit a `u64`.
        if unsigned.len() > 19 {
            return Self::parse_big(text);
        }
        let (mut digits, mut point) = (0_u64, None);
        for (index, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
                b'.' if point.is_none() => point = Some(index),
                _ => return Self::parse_big(text),
            }
        }
        if unsigned.len() == usize::from(point.is_some()) {
            return Err(DecimalError::Malformed);
        }
        let scale = point.and_then(|point| u32::try_from(unsigned.len() - point - 1).ok()).unwrap_or(0);
        let digits = if text[0] == b'-' { -i128::from(digits) } else { i128::from(digits) };
        Ok(Self(Form::Small { digits, scale }))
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

    /// The value, if it is whole and fits. `12.0` and `1.2e1` are both 12.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Form::Small { digits, scale: 0 } => digits.try_into().ok(),
            _ => self.is_whole().then(|| self.big().to_i64()).flatten(),
        }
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

    /// Appends the shortest plain notation: no exponent, and no zeros after the last decimal.
    pub fn write(&self, out: &mut String) {
        let (digits, scale) = match &self.0 {
            Form::Small { digits, scale } => (*digits, *scale as usize),
            Form::Big(number) => return out.push_str(&number.normalized().to_plain_string()),
        };
        let mut buffer = itoa::Buffer::new();
        // 64-bit division is much the quicker, above all in WebAssembly.
        let magnitude = match u64::try_from(digits.unsigned_abs()) {
            Ok(magnitude) => buffer.format(magnitude),
            Err(_) => buffer.format(digits.unsigned_abs()),
        };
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
    fn small(&self) -> Option<(i128, u32)> {
        match self.0 {
            Form::Small { digits, scale } => Some((digits, scale)),
            Form::Big(_) => None,
        }
    }

    fn big(&self) -> BigDecimal {
        match &self.0 {
            Form::Small { digits, scale } => BigDecimal::new((*digits).into(), (*scale).into()),
            Form::Big(number) => (**number).clone(),
        }
    }
}

/// The digits of two numbers at the finer of their scales, and that scale.
#[inline]
fn aligned((a, a_scale): (i128, u32), (b, b_scale): (i128, u32)) -> Option<(i128, i128, u32)> {
    let shift = |digits: i128, places| {
        let factor = 10_i64.checked_pow(places)?;
        // The product of two 64-bit numbers needs no check, which is slow at 128 bits.
        i64::try_from(digits)
            .map_or_else(|_| digits.checked_mul(factor.into()), |d| Some(i128::from(d) * i128::from(factor)))
    };
    match a_scale.cmp(&b_scale) {
        Ordering::Equal => Some((a, b, a_scale)),
        Ordering::Less => Some((shift(a, b_scale - a_scale)?, b, b_scale)),
        Ordering::Greater => Some((a, shift(b, a_scale - b_scale)?, a_scale)),
    }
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

impl From<i128> for Decimal {
    #[inline]
    fn from(digits: i128) -> Self {
        Self(Form::Small { digits, scale: 0 })
    }
}

impl Ord for Decimal {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.small().zip(other.small()).and_then(|(a, b)| aligned(a, b)) {
            Some((a, b, _)) => a.cmp(&b),
            None => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Decimal {
    #[inline]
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
