//! The SQL that models hold: type names and expressions, in the words of any dialect.
//!
//! Whole scripts are read and written in `schemawright-formats`, on these tokens.

mod escapes;
mod expression;
mod lexer;
mod parser;
mod tokens;
mod types;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantArray, VariantNames};

pub use self::escapes::mysql_bytes;
pub(crate) use self::expression::KEYWORDS;
pub use self::expression::{Expression, Function, Operator, is_self_contained, mentions, replace_names};
pub use self::lexer::{Lexer, Token, TokenKind};
pub use self::tokens::Tokens;
pub use self::types::{Declared, Fidelity};

/// What a SQLite file starts with.
pub const DATABASE_HEADER: &str = "SQLite format 3\0";

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    VariantArray,
    VariantNames,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Dialect {
    /// What the others have in common. Everything in it can be written in each of them.
    #[default]
    Standard,
    Postgres,
    Mysql,
    Sqlite,
    Sqlserver,
    Bigquery,
    Spanner,
}

impl Dialect {
    pub const ENGINES: [Self; 6] =
        [Self::Postgres, Self::Mysql, Self::Sqlite, Self::Sqlserver, Self::Bigquery, Self::Spanner];

    pub fn label(self) -> &'static str {
        match self {
            Self::Standard => "Standard SQL",
            Self::Postgres => "PostgreSQL",
            Self::Mysql => "MySQL",
            Self::Sqlite => "SQLite",
            Self::Sqlserver => "SQL Server",
            Self::Bigquery => "BigQuery",
            Self::Spanner => "Spanner",
        }
    }

    pub fn is_google(self) -> bool {
        matches!(self, Self::Bigquery | Self::Spanner)
    }

    /// Whether a backslash in a string starts an escape.
    pub fn has_backslash_escapes(self) -> bool {
        self == Self::Mysql || self.is_google()
    }

    /// Whether `/` between integers drops the remainder.
    pub fn truncates_division(self) -> bool {
        self != Self::Mysql && !self.is_google()
    }
}

/// Whether the file that starts with `head` is SQL rather than data. Where its name does not tell, it is SQL if a
/// statement about a table starts a line or follows another statement, outside any quotes.
pub fn is_script(name: &str, head: &str) -> bool {
    const LEADS: &str = ") /* begin create delete drop go lock pragma select set start truncate update use with";
    match name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).as_deref() {
        Some("sql") => return true,
        Some("csv" | "tsv") => return false,
        _ => {}
    }
    let head = head[..head.floor_char_boundary(256 << 10)].trim_start();
    let (mut is_quoted, mut offset, mut may_start) = (false, 0, true);
    let mut starts = head.split_inclusive(['\n', '\r', ';']).filter_map(|part| {
        let (start, text) = ((may_start && !is_quoted).then_some(offset), part.trim_start());
        let is_lead = |lead: &str| text.get(..lead.len()).is_some_and(|it| it.eq_ignore_ascii_case(lead));
        is_quoted ^= !text.starts_with(['-', '/', '*', '#']) && part.matches('"').count() % 2 == 1;
        may_start = !part.ends_with(';') || (may_start && (text == ";" || LEADS.split(' ').any(is_lead)));
        offset += part.len();
        start.filter(|_| text.starts_with(['c', 'C', 'a', 'A', 'i', 'I', 'd', 'D']))
    });
    let is_statement = |start: usize| {
        let words: Vec<_> =
            Lexer::new(&head[start..head.floor_char_boundary(start + 200)], Dialect::Standard).take(8).collect();
        let mut words = Tokens::new(&words, Dialect::Standard);
        let is_defining = words.eat_any(&["create", "alter", "drop"]);
        while is_defining && words.eat_any(&["or replace", "global", "temp", "temporary", "unlogged"]) {}
        let is_about_table =
            if is_defining { words.eat("table") } else { words.eat("insert into") || words.eat("insert") };
        let has_name = is_about_table && words.path().is_some();
        has_name && (is_defining || words.starts_with_any(&["(", "values"]))
    };
    !head.starts_with(['{', '[']) && starts.any(is_statement)
}
