//! The values of each field type, and the one spelling that each value has.

use super::{Family, Field, FieldType};
use crate::literal::Literal;
use crate::report::Rule;
use crate::value::{Decimal, Moment, Time};
use crate::wording::{counted, listed, quoted};

/// Why a text is no value of a field.
#[derive(Debug, Clone, PartialEq)]
pub struct Misfit {
    pub rule: Rule,
    pub message: String,
}

impl FieldType {
    /// The value that `text` stands for, in its one spelling. Nothing is rounded or cut to fit.
    pub fn read(self, text: &str) -> Result<String, Misfit> {
        let misfit =
            |rule, expected: &str| Misfit { rule, message: format!("expected {expected}, found {}", quoted(text)) };
        let unlike = || misfit(Rule::Type, self.expected());
        let number = || Decimal::parse(text.trim().as_bytes()).map_err(|_| unlike());
        let within = |length: usize, noun: &str| match self.length() {
            Some(most) if length > most as usize => Err(Misfit {
                rule: Rule::Length,
                message: format!("expected at most {}, found {length}", counted(most, noun)),
            }),
            _ => Ok(()),
        };
        match self {
            Self::Boolean => boolean(text.trim()).map(|boolean| boolean.to_string()).ok_or_else(unlike),
            Self::Integer { width, is_unsigned } => {
                let (digits, range) = (number()?.to_string(), width.range(is_unsigned));
                match digits.parse::<i128>() {
                    _ if digits.contains('.') => Err(unlike()),
                    Ok(integer) if range.contains(&integer) => Ok(digits),
                    _ => Err(misfit(Rule::Type, &format!("an integer from {} to {}", range.start(), range.end()))),
                }
            }
            Self::Decimal(None) => Ok(number()?.to_string()),
            Self::Decimal(Some((digits, decimals))) => {
                padded(&number()?.to_string(), digits.saturating_sub(decimals), decimals)
                    .map_err(|room| misfit(Rule::Length, &room))
            }
            Self::Real | Self::Double => {
                let is_finite = |digits: &String| digits.parse::<f64>().is_ok_and(f64::is_finite);
                Some(number()?.to_string()).filter(is_finite).ok_or_else(unlike)
            }
            Self::Char(_) | Self::Varchar(_) => within(text.chars().count(), "character").map(|()| text.to_owned()),
            Self::Text => Ok(text.to_owned()),
            Self::Binary(_) => {
                let digits = ["0x", "0X", "\\x"].iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
                let digits = hexadecimal(digits).filter(|digits| digits.len() % 2 == 0).ok_or_else(unlike)?;
                within(digits.len() / 2, "byte").map(|()| format!("0x{digits}"))
            }
            Self::Uuid => {
                let digits = hexadecimal(&text.trim().trim_matches(['{', '}']).replace('-', ""));
                let digits = digits.filter(|digits| digits.len() == 32).ok_or_else(unlike)?;
                Ok([0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-"))
            }
            Self::Json => crate::input::is_one_value(text.as_bytes()).then(|| text.to_owned()).ok_or_else(unlike),
            Self::Date | Self::Time(_) | Self::Timestamp(_) | Self::Instant(_) => {
                self.read_time(text).map_err(|remark| Misfit { rule: Rule::Type, message: unlike().message + &remark })
            }
        }
    }

    /// Whether `text` is a value, and differs from its one spelling at most by zeros after the point and by the `T` and `Z`
    /// of a time. This is the quick way for most values; false says nothing.
    #[inline(always)]
    pub fn is_plain(self, text: &str) -> bool {
        let bytes = text.as_bytes();
        match self {
            Self::Text => true,
            Self::Char(most) | Self::Varchar(most) => bytes.len() <= most as usize,
            Self::Integer { width, is_unsigned } => plain_digits(bytes).is_some_and(|(whole, decimals)| {
                // So many digits fit, whichever they are.
                decimals == 0 && whole <= (width as usize - 1) * 3 / 10 && !(is_unsigned && bytes[0] == b'-')
            }),
            Self::Decimal(None) | Self::Real | Self::Double => bytes.len() < 39 && plain_digits(bytes).is_some(),
            Self::Decimal(Some((digits, most))) => plain_digits(bytes)
                .is_some_and(|(whole, decimals)| decimals <= most as usize && whole + most as usize <= digits as usize),
            Self::Date => bytes.len() == 10 && Time::parse_iso(bytes).is_some(),
            Self::Timestamp(most) | Self::Instant(most) => {
                text.trim_end_matches('Z').len() <= 20 + most.unwrap_or(9) as usize && Time::parse_iso(bytes).is_some()
            }
            Self::Boolean => matches!(text, "true" | "false"),
            Self::Binary(_) | Self::Time(_) | Self::Uuid | Self::Json => false,
        }
    }

    /// `text` as a file has it for a field of this type.
    pub fn literal(self, text: &str) -> Literal {
        match self.family() {
            Family::Boolean => boolean(text).map_or_else(|| Literal::typed(text), Literal::Boolean),
            family if family.is_number() => Literal::typed(text),
            _ => Literal::Text(text.to_owned()),
        }
    }

    /// What a constant such as `0x10`, given by its digits, means in a field of this type. None if it is nothing.
    pub fn of_bytes(self, digits: &str) -> Option<String> {
        match self.family() {
            Family::Binary | Family::Uuid => Some(format!("{}{digits}", if self == Self::Uuid { "" } else { "0x" })),
            family if family.is_number() || family == Family::Boolean => {
                u128::from_str_radix(digits, 16).ok().map(|it| it.to_string())
            }
            _ => String::from_utf8(hex::decode(digits).ok()?).ok(),
        }
    }

    /// What was typed for a value that may be left out.
    pub fn typed(self, text: &str) -> Option<Literal> {
        Literal::from_field(text).map(|text| self.literal(text))
    }

    /// Fails with what follows "expected ..., found ...".
    fn read_time(self, text: &str) -> Result<String, String> {
        let moment = if matches!(self, Self::Time(_)) { Moment::parse_clock(text) } else { Moment::parse(text, None) };
        let Moment { time, is_offset } = moment.map_err(|error| {
            let has_year = text.split(|it: char| !it.is_ascii_digit()).any(|digits| digits.len() >= 4);
            if has_year || text.matches(['.', '/', '-']).count() < 2 {
                error.remark()
            } else {
                ", whose year needs four digits".to_owned()
            }
        })?;
        let instant = time.to_string();
        let (date, clock) = instant.trim_end_matches('Z').split_once('T').unwrap_or_default();
        let decimals = clock.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        match (self, self.decimals()) {
            (_, Some(most)) if decimals > most as usize => {
                Err(format!(", which has more than {}", counted(most, "decimal")))
            }
            (Self::Instant(_), _) => Ok(instant.clone()),
            _ if is_offset => Err(", which has an offset from UTC".to_owned()),
            (Self::Date, _) if clock == "00:00:00" => Ok(date.to_owned()),
            (Self::Date, _) => Err(", which has a time of day".to_owned()),
            (Self::Time(_), _) => Ok(clock.to_owned()),
            _ => Ok(format!("{date} {clock}")),
        }
    }

    /// Completes "expected ...".
    pub(crate) fn expected(self) -> &'static str {
        match self {
            Self::Boolean => "true or false",
            Self::Integer { .. } => "an integer",
            Self::Decimal(_) | Self::Real | Self::Double => "a number",
            Self::Char(_) | Self::Varchar(_) | Self::Text => "text",
            Self::Binary(_) => "bytes in hexadecimal, such as 0x1f2e",
            Self::Date => "a date such as 2031-04-25",
            Self::Time(_) => "a time such as 14:30:00",
            Self::Timestamp(_) | Self::Instant(_) => "a date and time such as 2031-04-25 14:30:00",
            Self::Uuid => "a UUID",
            Self::Json => "JSON",
        }
    }
}

impl Field {
    /// The value that `text` stands for, if the field's type and its allowed values take it.
    pub fn read(&self, text: &str) -> Result<String, Misfit> {
        let value = self.field_type.read(text)?;
        let mut allowed = self.allowed_values.iter().map(Literal::as_str);
        if self.allowed_values.is_empty() || allowed.any(|allowed| self.field_type.read(allowed).as_ref() == Ok(&value))
        {
            return Ok(value);
        }
        Err(self.not_allowed(text))
    }

    pub(crate) fn not_allowed(&self, text: &str) -> Misfit {
        let allowed: Vec<String> = self.allowed_values.iter().take(9).map(|allowed| quoted(allowed.as_str())).collect();
        let allowed = if allowed.len() > 8 { "one of the allowed values".to_owned() } else { listed(&allowed, "or") };
        Misfit { rule: Rule::AllowedValues, message: format!("expected {allowed}, found {}", quoted(text)) }
    }
}

/// Those for false, and those for true, in any case.
pub const BOOLEAN_WORDS: [[&str; 5]; 2] = [["false", "f", "no", "n", "0"], ["true", "t", "yes", "y", "1"]];

pub fn boolean(text: &str) -> Option<bool> {
    BOOLEAN_WORDS.iter().position(|words| words.iter().any(|word| word.eq_ignore_ascii_case(text))).map(|it| it == 1)
}

/// How many digits a JSON number with no exponent has before its point and after it.
#[inline(always)]
fn plain_digits(text: &[u8]) -> Option<(usize, usize)> {
    let unsigned = match text {
        [b'-', b'0', ..] | [b'0', b'0'..=b'9', ..] => return None,
        [b'-', unsigned @ ..] | unsigned => unsigned,
    };
    if are_digits(unsigned) {
        return Some((unsigned.len(), 0));
    }
    let point = unsigned.iter().rposition(|&byte| byte == b'.')?;
    (are_digits(&unsigned[..point]) && are_digits(&unsigned[point + 1..])).then(|| (point, unsigned.len() - point - 1))
}

/// False for no text. Short text is covered by two blocks that may overlap, since a loop over numbers of varying length
/// is mispredicted for each.
#[inline(always)]
fn are_digits(text: &[u8]) -> bool {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let all = |block: u64| {
        let digits = block ^ (EACH * u64::from(b'0'));
        (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80) == 0
    };
    let half = |block: &[u8; 4]| u64::from(u32::from_le_bytes(*block));
    match text.first_chunk().zip(text.last_chunk()) {
        Some((first, last)) if text.len() <= 8 => all(half(first) << 32 | half(last)),
        Some(_) => text.iter().all(u8::is_ascii_digit),
        None => {
            !text.is_empty()
                && [0, text.len() / 2, text.len() - 1].iter().fold(true, |all, &at| all & text[at].is_ascii_digit())
        }
    }
}

fn hexadecimal(digits: &str) -> Option<String> {
    digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then(|| digits.to_ascii_lowercase())
}

/// `number` with all its `decimals`, or else what there is room for.
fn padded(number: &str, whole_digits: u32, decimals: u32) -> Result<String, String> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.trim_start_matches(['-', '0']).len() > whole_digits as usize {
        return Err(format!("at most {} before the point", counted(whole_digits, "digit")));
    }
    if fraction.len() > decimals as usize {
        return Err(format!("at most {}", counted(decimals, "decimal")));
    }
    let width = (decimals as usize).min(crate::value::DIGIT_LIMIT);
    Ok(if decimals == 0 { whole.to_owned() } else { format!("{whole}.{fraction:0<width$}") })
}
