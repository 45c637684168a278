//! Users' SQL, rewritten so that decimals, which SQLite holds as text, stay numbers in it.

use std::collections::HashSet;
use std::ops::Range;

use schemawright_core::sql::{Dialect, Lexer, Token, TokenKind};
use schemawright_core::table::{Family, Table};

use crate::Sandbox;

/// How many digits survive being read as a float.
pub(crate) const FLOAT_DIGITS: usize = 15;
/// What goes around a decimal that is worked out, so that its text compares and sorts as a number.
pub(crate) const AS_DECIMAL: [&str; 2] = ["(CAST (", " AS TEXT) COLLATE decimal)"];
/// The functions that give one of their arguments.
const PICKS: [&str; 6] = ["max", "min", "coalesce", "ifnull", "nullif", "iif"];
const COMPARISONS: [&str; 9] = ["<", "<=", ">", ">=", "=", "==", "<>", "!=", "BETWEEN"];
/// How many calls around a decimal are looked through.
const DEPTH: usize = 8;

impl Sandbox {
    pub(crate) fn made_exact(&self, sql: &str) -> String {
        let columns =
            self.tables().iter().flat_map(Table::columns).filter(|it| it.field_type.family() == Family::Decimal);
        made_exact(sql, &columns.map(|column| column.name.to_lowercase()).collect())
    }
}

/// Also puts quotes around each number that would lose digits as a float. `decimals` are columns, in lower case.
pub(crate) fn made_exact(sql: &str, decimals: &HashSet<String>) -> String {
    let is_long = |digits: &str| {
        digits.parse::<i64>().is_err() && digits.bytes().filter(u8::is_ascii_digit).count() > FLOAT_DIGITS
    };
    let tokens: Vec<_> = Lexer::new(sql, Dialect::Sqlite).collect();
    let (mut texts, mut opened): (Vec<_>, _) = (tokens.iter().map(|token| token.text.to_owned()).collect(), Vec::new());
    let is_any =
        |index: Option<usize>, words: &[&str]| index.and_then(|it| tokens.get(it)).is_some_and(|it| it.is_any(words));
    let has_decimal_after = |words: &[&str], mut range: Range<usize>| {
        range.any(|index| tokens[index].is_any(words) && is_decimal(&tokens[index + 1..], decimals, DEPTH))
    };
    for (index, token) in tokens.iter().enumerate() {
        if token.is_any(&["(", "CASE"]) {
            opened.push(index);
        } else if let Some(open) = opened.pop_if(|open| token.is(if tokens[*open].is("(") { ")" } else { "END" })) {
            let (before, after) = (open.checked_sub(1), Some(index + 1));
            let start = match before {
                _ if token.is("END") => has_decimal_after(&["THEN", "ELSE"], open..index).then_some(open),
                _ if is_any(Some(open + 1), &["SELECT"]) => {
                    let is_compared = is_any(before, &COMPARISONS) || is_any(after, &COMPARISONS);
                    (is_compared && is_decimal(&tokens[open + 2..], decimals, DEPTH)).then_some(open)
                }
                _ if is_any(after, &["OVER", "FILTER"]) => None,
                _ if is_any(before, &PICKS) => before.filter(|_| {
                    is_decimal(&tokens[open + 1..], decimals, DEPTH) || has_decimal_after(&[","], open..index)
                }),
                _ => before.filter(|&name| is_decimal(&tokens[name..], decimals, 0)),
            };
            if let Some(start) = start {
                texts[start].insert_str(0, AS_DECIMAL[0]);
                texts[index].push_str(AS_DECIMAL[1]);
            }
        } else if token.kind == TokenKind::Number && is_long(token.text) {
            let is_negative = is_any(index.checked_sub(1), &["-"])
                && [&COMPARISONS[..], &["(", ","]].iter().any(|it| is_any(index.checked_sub(2), it));
            let sign = if is_negative { std::mem::take(&mut texts[index - 1]) } else { String::new() };
            texts[index] = format!("'{sign}{}'", token.text);
        }
    }
    let (mut exact, mut copied) = (String::new(), 0);
    for (token, text) in tokens.iter().zip(&texts) {
        exact.extend([&sql[copied..token.start], text]);
        copied = token.end();
    }
    exact + &sql[copied..]
}

/// Whether `tokens` start with a decimal column, a decimal function, or a pick of one of those.
fn is_decimal(tokens: &[Token<'_>], decimals: &HashSet<String>, depth: usize) -> bool {
    match tokens {
        [name, open, rest @ ..] if open.is("(") && name.is_any(&PICKS) => {
            depth > 0 && is_decimal(rest, decimals, depth - 1)
        }
        [name, open, ..] if open.is("(") => name.text.to_ascii_lowercase().starts_with("decimal_"),
        [_, dot, rest @ ..] if dot.is(".") => depth > 0 && is_decimal(rest, decimals, depth - 1),
        [name, next, ..] => {
            name.is_name()
                && next.is_any(&[",", ")", "FROM", "WHEN", "ELSE", "END"])
                && decimals.contains(&name.value().to_lowercase())
        }
        _ => false,
    }
}
