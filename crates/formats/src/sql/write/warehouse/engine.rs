//! Where the warehouse engines differ. No value makes anything here abort a statement.

use std::fmt::{Display, Write};

use schemawright_core::sql::Dialect;
use schemawright_core::table::{FieldType, Width};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray, VariantNames};

use self::Engine::{Duckdb, Postgres, Spark};
use super::super::spelling::Spelling;

/// How many digits a decimal has in `DuckDB` and Spark, and how many of them formulas have after the point.
pub(super) const DIGITS: u32 = 38;
pub(super) const DECIMALS: u32 = 12;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray, VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Engine {
    Postgres,
    Duckdb,
    Spark,
}

impl Engine {
    pub fn label(self) -> &'static str {
        self.pick("PostgreSQL", "DuckDB", "Spark SQL")
    }

    pub(super) fn pick<T>(self, postgres: T, duckdb: T, spark: T) -> T {
        match self {
            Postgres => postgres,
            Duckdb => duckdb,
            Spark => spark,
        }
    }

    fn spelling(self) -> Spelling {
        Spelling { dialect: if self == Postgres { Dialect::Postgres } else { Dialect::Standard }, has_decimals: false }
    }

    /// Spark would fill in a `${variable}` even within a name.
    pub(super) fn column(self, name: &str) -> String {
        if self == Spark {
            format!("`{}`", name.replace('`', "``").replace("${", "$ {"))
        } else {
            self.spelling().identifier(name)
        }
    }

    /// A schema or a table. Spark's have only letters, digits and underscores.
    pub(super) fn object(self, name: &str) -> String {
        if self == Spark {
            self.column(&name.replace(|it: char| !it.is_ascii_alphanumeric(), "_"))
        } else {
            self.column(name)
        }
    }

    /// On one line, and with no semicolon for a client to split at.
    pub(super) fn text(self, text: &str) -> String {
        let is_special = |it: char| it == ';' || it.is_control() || (it.is_whitespace() && it != ' ');
        if self == Spark {
            let escape = |mut out: String, it: char| {
                match it {
                    '\\' | '\'' => out.extend(['\\', it]),
                    '{' if out.ends_with('$') => out.push_str("\\u007B"),
                    _ if is_special(it) => write!(out, "\\u{:04X}", u32::from(it)).unwrap_or_default(),
                    _ => out.push(it),
                }
                out
            };
            return text.chars().fold("'".to_owned(), escape) + "'";
        }
        let mut parts = Vec::new();
        for part in text.replace('\0', "\u{FFFD}").split_inclusive(is_special) {
            let special = part.chars().next_back().filter(|&it| is_special(it));
            let plain = &part[..part.len() - special.map_or(0, char::len_utf8)];
            parts.extend((!plain.is_empty()).then(|| self.spelling().text(plain)));
            parts.extend(special.map(|it| format!("chr({})", u32::from(it))));
        }
        match &parts[..] {
            [] => "''".to_owned(),
            [only] => only.clone(),
            _ => format!("({})", parts.join(" || ")),
        }
    }

    /// What holds a value in the facts. Text has no limit, since a value that is too long may be let through.
    pub(super) fn stored_type(self, field_type: FieldType) -> String {
        match field_type {
            FieldType::Boolean => "boolean",
            FieldType::UNSIGNED_BIGINT => "decimal(20,0)",
            FieldType::Integer { width, is_unsigned }
                if width == Width::Big || (width == Width::Regular && is_unsigned) =>
            {
                "bigint"
            }
            FieldType::Integer { .. } => "integer",
            FieldType::Decimal(Some((digits, decimals))) if self == Postgres || digits <= DIGITS => {
                return format!("decimal({digits},{decimals})");
            }
            FieldType::Decimal(_) => return self.number_type(DECIMALS),
            FieldType::Real | FieldType::Double => self.pick("double precision", "double", "double"),
            FieldType::Date => "date",
            FieldType::Timestamp(_) | FieldType::Instant(_) => self.timestamp_type(),
            _ => self.pick("text", "text", "string"),
        }
        .to_owned()
    }

    /// In no zone. An instant is in UTC.
    pub(super) fn timestamp_type(self) -> &'static str {
        self.pick("timestamp", "timestamp", "timestamp_ntz")
    }

    /// The widest exact type with these decimals.
    pub(super) fn number_type(self, decimals: u32) -> String {
        if self == Postgres { "numeric".to_owned() } else { format!("decimal({DIGITS},{decimals})") }
    }

    /// NULL for what does not fit, except in PostgreSQL, where the caller sees to it that everything does.
    pub(super) fn cast(self, value: impl Display, to: &str) -> String {
        format!("{}({value} AS {to})", if self == Postgres { "CAST" } else { "TRY_CAST" })
    }

    pub(super) fn as_text(self, value: impl Display) -> String {
        self.cast(value, &self.stored_type(FieldType::Text))
    }

    /// The patterns keep to what the three kinds of regular expression share.
    pub(super) fn matches(self, text: &str, pattern: &str) -> String {
        let pattern = self.text(pattern);
        self.pick(
            format!("{text} ~ {pattern}"),
            format!("regexp_matches({text}, {pattern})"),
            format!("{text} RLIKE {pattern}"),
        )
    }

    /// NULL if it is empty.
    pub(super) fn group(self, text: &str, pattern: &str, number: usize) -> String {
        let pattern = self.text(pattern);
        if self == Postgres {
            format!("NULLIF((regexp_match({text}, {pattern}))[{number}], '')")
        } else {
            format!("NULLIF(regexp_extract({text}, {pattern}, {number}), '')")
        }
    }

    pub(super) fn replace_all(self, text: &str, pattern: &str, with: &str) -> String {
        format!("regexp_replace({text}, {}, '{with}'{})", self.text(pattern), self.pick(", 'g'", ", 'g'", ""))
    }

    pub(super) fn plus_days(self, date: &str, days: &str) -> String {
        if self == Spark { format!("date_add({date}, {days})") } else { format!("({date} + ({days}))") }
    }

    pub(super) fn days_between(self, start: &str, end: &str) -> String {
        let [start, end] = [start, end].map(|it| format!("CAST({it} AS date)"));
        if self == Spark { format!("datediff({end}, {start})") } else { format!("({end} - {start})") }
    }

    /// `count` is an integer, of microseconds or else of whole days.
    pub(super) fn plus(self, moment: &str, count: &str, is_of_days: bool) -> String {
        let unit = if is_of_days { "INTERVAL '1' DAY" } else { "INTERVAL '0.000001' SECOND" };
        let span = if self == Duckdb {
            format!("to_{}({count})", if is_of_days { "days" } else { "microseconds" })
        } else {
            format!("({count}) * {unit}")
        };
        format!("(CAST({moment} AS {}) + {span})", self.timestamp_type())
    }

    pub(super) fn timestamp(self, written: &str) -> String {
        format!("{} '{written}'", self.timestamp_type().to_uppercase())
    }

    /// In UTC, whatever the zone of the session.
    pub(super) fn now(self) -> String {
        match self {
            Postgres => "timezone('utc', now())".to_owned(),
            Duckdb => "make_timestamp(epoch_us(now()))".to_owned(),
            Spark => self.plus("DATE '1970-01-01'", "unix_micros(now())", false),
        }
    }

    /// Aborts the statement with a message. PostgreSQL has no function for that, but quotes a text that is no number.
    pub(super) fn raise(self, message: &str) -> String {
        self.pick(format!("CAST({message} AS integer)"), format!("error({message})"), format!("raise_error({message})"))
    }

    /// A query for a text that tells the rows of a table from others, in whatever order they are.
    pub(super) fn fingerprint(self, table: &str) -> String {
        let hash = self.pick(
            "hashtextextended(CAST(ROW(t.*) AS text), 0)",
            "hash(*COLUMNS(*))",
            "CAST(xxhash64(to_json(struct(*))) AS decimal(38,0))",
        );
        format!("SELECT {} FROM {table} t", self.as_text(format!("COALESCE(sum({hash}), 0)")))
    }

    /// 128 bits of SHA-256.
    pub(super) fn digest(self, text: &str) -> String {
        let whole = self.pick(
            format!("encode(sha256(convert_to({text}, 'UTF8')), 'hex')"),
            format!("sha256({text})"),
            format!("sha2({text}, 256)"),
        );
        format!("substr({whole}, 1, 32)")
    }

    /// Rises in the order in which a table was loaded.
    pub(super) fn row_number(self) -> &'static str {
        self.pick("row_number() OVER (ORDER BY ctid)", "row_number() OVER ()", "monotonically_increasing_id() + 1")
    }
}
