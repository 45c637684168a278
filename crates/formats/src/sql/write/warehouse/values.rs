//! From text to typed values and back, as `FieldType::read` and the conventions of a file have it.

use schemawright_core::formula::Kind;
use schemawright_core::table::{BOOLEAN_WORDS, Family, FieldType};
use schemawright_core::tabular::{DecimalMark, Format};

use super::Engine;
use super::engine::{DECIMALS, DIGITS};
use super::steps::Steps;

const BLANKS: &str = " \t\n\r\u{A0}\u{2009}\u{202F}\u{3000}";
/// What sets thousands apart under either decimal mark.
const THOUSANDS: &str = " \u{A0}\u{202F}\u{2009}'’";

/// Some SQL for a value, and for the rule that getting it breaks: `'type'`, `'length'` or NULL.
#[derive(Clone)]
pub(super) struct Outcome {
    pub value: String,
    pub fault: Option<String>,
}

impl Outcome {
    pub fn sure(value: impl Into<String>) -> Self {
        Self { value: value.into(), fault: None }
    }

    /// With `earlier` faults in front of its own.
    pub fn after(self, earlier: impl IntoIterator<Item = String>) -> Self {
        let faults: Vec<String> = earlier.into_iter().chain(self.fault).collect();
        Self {
            fault: if faults.len() > 1 {
                Some(format!("COALESCE({})", faults.join(", ")))
            } else {
                faults.into_iter().next()
            },
            ..self
        }
    }
}

impl Steps {
    /// The delivered value of a field. An empty cell or a placeholder is NULL.
    pub fn delivered(&mut self, cell: &str, of: FieldType, format: &Format, placeholders: &[String]) -> Outcome {
        let (engine, trimmed, is_text) = (self.engine, self.trimmed(cell), of.family() == Family::Text);
        let usual = ["", "NULL", "null", "\\N"].into_iter().filter(|_| !is_text);
        let empty: Vec<String> =
            usual.chain(placeholders.iter().map(String::as_str)).map(|it| engine.text(it)).collect();
        let text = if is_text { format!("NULLIF({cell}, '')") } else { trimmed.clone() };
        let text = if empty.is_empty() {
            text
        } else {
            format!("CASE WHEN {trimmed} NOT IN ({}) THEN {text} END", empty.join(", "))
        };
        self.read(&text, of, Some(format))
    }

    pub fn trimmed(&mut self, text: &str) -> String {
        self.name("trimmed", format!("trim(BOTH {} FROM {text})", self.engine.text(BLANKS)))
    }

    /// Without a `format`, only plain spellings are read. A value that is only too long is there, beside its fault.
    pub fn read(&mut self, text: &str, of: FieldType, format: Option<&Format>) -> Outcome {
        let (engine, text) = (self.engine, self.name("text", text));
        let longer = |value: &str, length: u64| Some(format!("length({value}) > {length}"));
        let (value, is_too_long) = match of {
            FieldType::Text => return Outcome::sure(text),
            FieldType::Char(length) | FieldType::Varchar(length) => {
                return Outcome {
                    fault: longer(&text, length.into()).map(|it| format!("CASE WHEN {it} THEN 'length' END")),
                    value: text,
                };
            }
            FieldType::Boolean => {
                let [no, yes] = BOOLEAN_WORDS.map(|words| format!("lower({text}) IN ('{}')", words.join("', '")));
                (format!("CASE WHEN {yes} THEN TRUE WHEN {no} THEN FALSE END"), None)
            }
            FieldType::Integer { .. } | FieldType::Decimal(_) | FieldType::Real | FieldType::Double => {
                self.number(&text, of, format)
            }
            FieldType::Date | FieldType::Timestamp(_) | FieldType::Instant(_) => {
                (self.moment(&text, of, format.and_then(|it| it.dates)), None)
            }
            FieldType::Time(_) => (self.time_of_day(&text, of), None),
            FieldType::Uuid => {
                let digits = self.name("digits", format!("lower(replace(trim(BOTH '{{}}' FROM {text}), '-', ''))"));
                let groups = [(1, 8), (9, 4), (13, 4), (17, 4), (21, 12)]
                    .map(|(start, length)| format!("substr({digits}, {start}, {length})"));
                (
                    format!(
                        "CASE WHEN {} THEN {} END",
                        engine.matches(&digits, "^[0-9a-f]{32}$"),
                        groups.join(" || '-' || ")
                    ),
                    None,
                )
            }
            FieldType::Binary(length) => {
                let digits = self.name("digits", format!("lower({})", engine.replace_all(&text, r"^(0[xX]|\\x)", "")));
                let is_even = format!("{} AND length({digits}) % 2 = 0", engine.matches(&digits, "^[0-9a-f]*$"));
                (
                    format!("CASE WHEN {is_even} THEN '0x' || {digits} END"),
                    length.and_then(|it| longer(&digits, 2 * u64::from(it))).map(|it| format!("{is_even} AND {it}")),
                )
            }
            FieldType::Json => {
                let is_json = engine.pick(
                    format!("{text} IS JSON"),
                    format!("json_valid({text})"),
                    format!("try_parse_json({text}) IS NOT NULL"),
                );
                (format!("CASE WHEN {is_json} THEN {text} END"), None)
            }
        };
        let value = self.name("value", value);
        let length = is_too_long.map_or_default(|it| format!("WHEN {it} THEN 'length' "));
        Outcome {
            fault: Some(format!("CASE {length}WHEN {value} IS NULL AND {text} IS NOT NULL THEN 'type' END")),
            value,
        }
    }

    /// The value, and whether it has too many digits. Those are counted in the text, so that nothing is rounded unseen.
    fn number(&mut self, text: &str, of: FieldType, format: Option<&Format>) -> (String, Option<String>) {
        let engine = self.engine;
        let has_exponent = of.has_fractions() || format.is_none();
        let exponent = if has_exponent { "([eE][-+]?[0-9]{1,3})?" } else { "" };
        let (pattern, respelt) = match format.map(|format| format.decimal) {
            None => (format!("^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+){exponent}$"), text.to_owned()),
            Some(pinned) => {
                let (mark, other) = if pinned == Some(DecimalMark::Comma) { (',', '.') } else { ('.', ',') };
                let grouped = format!("[1-9][0-9]{{0,2}}([{other}{THOUSANDS}][0-9]{{3}})+");
                let respelt =
                    format!("translate({text}, {}, '-.')", engine.text(&format!("−{mark}{other}{THOUSANDS}")));
                (format!("^[-+−]?(({grouped}|[0-9]+)([{mark}][0-9]*)?|[{mark}][0-9]+){exponent}$"), respelt)
            }
        };
        // Unless the model pins the mark, 1,234 has two readings.
        let doubt = format
            .filter(|it| it.decimal.is_none())
            .map(|_| format!(" AND NOT {}", engine.matches(text, "^[^,.]*,[0-9]{3}$")));
        let is_number =
            format!("length({text}) <= 1000 AND {}{}", engine.matches(text, &pattern), doubt.unwrap_or_default());
        let plain = self.name("plain", format!("CASE WHEN {is_number} THEN lower({respelt}) END"));
        if matches!(of, FieldType::Real | FieldType::Double) {
            let (double, exact) =
                (engine.cast(&plain, &engine.stored_type(of)), format!("abs({})", engine.cast(&plain, "numeric")));
            let postgres =
                format!("CASE WHEN {exact} < 1e-323 THEN 0 WHEN {exact} <= 1.7976931348623157e308 THEN {double} END");
            return (
                if engine == Engine::Postgres {
                    postgres
                } else {
                    format!("CASE WHEN abs({double}) <= 1.7976931348623157e308 THEN {double} END")
                },
                None,
            );
        }

        let mantissa = self.name("mantissa", format!("split_part({plain}, 'e', 1)"));
        let unsigned = format!("trim(LEADING '+-' FROM {mantissa})");
        let digits = self.name("digits", format!("replace({unsigned}, '.', '')"));
        let shift = format!("COALESCE(CAST(NULLIF(split_part({plain}, 'e', 2), '') AS integer), 0)");
        let point = self.name("point", format!("length(split_part({unsigned}, '.', 1)) + {shift}"));
        let exceeds = |whole: u32, decimals: u32| {
            let [lead, tail] = ["LEADING", "TRAILING"].map(|side| format!("length(trim({side} '0' FROM {digits}))"));
            format!("({lead} > 0 AND ({point} - length({digits}) + {lead} > {whole} OR {tail} - {point} > {decimals}))")
        };
        let room = working_decimals(of);
        let value = engine.cast(&plain, &engine.number_type(room));
        let value = if engine == Engine::Postgres { format!("trim_scale({value})") } else { value };
        match of {
            FieldType::Integer { width, is_unsigned } => {
                let (range, whole) = (
                    width.range(is_unsigned),
                    self.name("whole", format!("CASE WHEN NOT {} THEN {value} END", exceeds(20, 0))),
                );
                (format!("CASE WHEN {whole} BETWEEN {} AND {} THEN {whole} END", range.start(), range.end()), None)
            }
            FieldType::Decimal(Some((all, decimals))) if engine == Engine::Postgres || all <= DIGITS => {
                (value, Some(exceeds(all.saturating_sub(decimals), decimals)))
            }
            _ => (value, (engine != Engine::Postgres).then(|| exceeds(DIGITS - room, room))),
        }
    }

    /// A value as text, as a formula spells it.
    pub fn spelt(&mut self, value: &str, kind: Kind) -> String {
        let engine = self.engine;
        match kind {
            Kind::Null | Kind::Text => engine.as_text(value),
            Kind::Boolean => {
                format!("CASE {} WHEN TRUE THEN 'true' WHEN FALSE THEN 'false' END", engine.cast(value, "boolean"))
            }
            Kind::Date if engine == Engine::Postgres => format!("to_char(CAST({value} AS timestamp), 'YYYY-MM-DD')"),
            Kind::Timestamp if engine == Engine::Postgres => {
                format!("rtrim(rtrim(to_char(CAST({value} AS timestamp), 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.')")
            }
            Kind::Date => engine.as_text(format!("CAST({value} AS date)")),
            Kind::Timestamp => engine.as_text(format!("CAST({value} AS {})", engine.timestamp_type())),
            Kind::Integer | Kind::Decimal(_) => {
                let digits = self.name("digits", engine.as_text(value));
                let (whole, fraction) = (
                    format!("split_part({digits}, '.', 1)"),
                    format!("trim(TRAILING '0' FROM split_part({digits}, '.', 2))"),
                );
                match kind.decimals() {
                    Some(decimals @ 1..) => {
                        format!("({whole} || '.' || {fraction} || repeat('0', {decimals} - length({fraction})))")
                    }
                    _ => format!("({whole} || COALESCE('.' || NULLIF({fraction}, ''), ''))"),
                }
            }
        }
    }
}

/// The decimals that a field's value has while its rules are checked, which leave room for a value that has too many.
pub(super) fn working_decimals(of: FieldType) -> u32 {
    match of {
        FieldType::Decimal(Some((digits, decimals))) if digits <= DIGITS => {
            DECIMALS.clamp(decimals, DIGITS - digits.saturating_sub(decimals))
        }
        _ => DECIMALS,
    }
}
