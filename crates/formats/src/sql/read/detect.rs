//! Tells a script's dialect from the words that only some dialects have.

use std::collections::BTreeSet;

use schemawright_core::sql::Dialect::{self, Bigquery, Mysql, Postgres, Spanner, Sqlite, Sqlserver, Standard};
use schemawright_core::sql::{Lexer, Token, TokenKind, Tokens};

/// How many tokens are looked at.
const HEAD: usize = 10_000;

/// Each sign counts once, so a column that happens to bear such a name cannot outvote the rest.
const SIGNS: [(Dialect, &[&str]); 6] = [
    (
        Postgres,
        &[
            "::",
            "\\",
            "$",
            "public .",
            "pg_catalog",
            "serial primary",
            "serial not",
            "bigserial",
            "timestamptz",
            "jsonb",
            "bytea",
            "owner to",
            "character varying",
            "time zone",
            "nextval (",
            "as identity",
            "comment on",
            "create extension",
            "as enum",
            "table only",
            "gen_random_uuid",
            "[ ]",
            "from stdin",
        ],
    ),
    (
        Mysql,
        &[
            "engine =",
            "auto_increment",
            "int unsigned",
            "bigint unsigned",
            ") unsigned",
            "delimiter",
            "charset",
            "longtext",
            "mediumtext",
            "tinyint (",
            "int (",
            "enum (",
            "on update current_timestamp",
            "unique key",
            "lock tables",
        ],
    ),
    (
        Sqlserver,
        &[
            "go create",
            "go alter",
            "dbo",
            "clustered",
            "nonclustered",
            "uniqueidentifier",
            "datetime2",
            "getdate",
            "( max )",
            "int identity",
            "set ansi_nulls",
        ],
    ),
    (
        Sqlite,
        &["autoincrement", "pragma", "without rowid", "sqlite_sequence", "decimal_text", ") strict", "new . rowid"],
    ),
    (Bigquery, &["int64", "float64", "bignumeric", "not enforced", "cluster by"]),
    (Spanner, &["int64", "float64", "string ( max )", "interleave in", "get_next_sequence_value"]),
];

pub fn detect(text: &str) -> Dialect {
    let tokens: Vec<Token<'_>> = Lexer::new(text, Standard).take(HEAD).collect();
    let mut by_initial: [Vec<(usize, &str)>; 128] = std::array::from_fn(|_| Vec::new());
    for (index, (_, signs)) in SIGNS.iter().enumerate() {
        signs.iter().for_each(|sign| by_initial[usize::from(sign.as_bytes()[0])].push((index, sign)));
    }
    let mut found = BTreeSet::<&(usize, &str)>::new();
    for (at, token) in tokens.iter().enumerate() {
        let signs = by_initial.get(usize::from(token.text.as_bytes()[0].to_ascii_lowercase())).into_iter().flatten();
        found.extend(signs.filter(|(_, sign)| Tokens::new(&tokens[at..], Standard).starts_with(sign)));
    }
    let is_quoted_by =
        |quote: char| tokens.iter().any(|token| token.kind == TokenKind::Name && token.text.starts_with(quote));
    let head = &text[..text.floor_char_boundary(4096)];
    let score = |index: usize| {
        let hints = match SIGNS[index].0 {
            Mysql => usize::from(is_quoted_by('`')) + 4 * usize::from(head.contains("/*!")),
            Sqlserver => 4 * usize::from(tokens.iter().any(|token| token.text == "[dbo]")),
            Sqlite => usize::from(is_quoted_by('[')),
            _ => 0,
        };
        2 * found.iter().filter(|&&&(of, _)| of == index).count() + hints
    };
    (0..SIGNS.len())
        .rev()
        .filter(|&index| score(index) > 0)
        .max_by_key(|&index| score(index))
        .map_or(Standard, |index| SIGNS[index].0)
}
