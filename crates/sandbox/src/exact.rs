//! Users' SQL, rewritten so that decimals, which SQLite holds as text, stay numbers in it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use schemawright_core::sql::{Dialect, Lexer, Token, TokenKind};
use schemawright_core::table::{Family, Table};

use crate::Sandbox;

/// How many digits survive being read as a float.
pub(crate) const FLOAT_DIGITS: usize = 15;
/// What goes around a decimal that is worked out, so that its text compares and sorts as a number.
pub(crate) const AS_DECIMAL: [&str; 2] = ["(CAST (", " AS TEXT) COLLATE decimal)"];
/// The functions that give one of their arguments.
const PICKS: [&str; 11] =
    ["max", "min", "coalesce", "ifnull", "nullif", "iif", "lag", "lead", "first_value", "last_value", "nth_value"];
const COMPARISONS: [&str; 9] = ["<", "<=", ">", ">=", "=", "==", "<>", "!=", "BETWEEN"];
/// How many calls around a decimal, and how many aliases of it, are looked through.
const DEPTH: usize = 8;

impl Sandbox {
    pub(crate) fn made_exact(&self, sql: &str) -> String {
        let columns =
            self.tables().iter().flat_map(Table::columns).filter(|it| it.field_type.family() == Family::Decimal);
        made_exact(sql, &columns.map(|column| column.name.to_lowercase()).collect())
    }
}

/// Also makes a decimal of each number that would lose digits as a float. `decimals` are columns, in lower case.
pub(crate) fn made_exact(sql: &str, decimals: &HashSet<String>) -> String {
    let is_long = |digits: &str| {
        digits.parse::<i64>().is_err() && digits.bytes().filter(u8::is_ascii_digit).count() > FLOAT_DIGITS
    };
    let (tokens, mut decimals): (Vec<_>, _) = (Lexer::new(sql, Dialect::Sqlite).collect(), decimals.clone());
    for _ in 0..DEPTH {
        decimals.extend(aliases(&tokens, &decimals));
    }
    let mut texts: Vec<_> = tokens.iter().map(|token| token.text.to_owned()).collect();
    for (index, token) in tokens.iter().enumerate().filter(|(_, it)| it.kind == TokenKind::Number && is_long(it.text)) {
        let is_negative = is_any(&tokens, index.checked_sub(1), &["-"])
            && [&COMPARISONS[..], &["(", ","]].iter().any(|it| is_any(&tokens, index.checked_sub(2), it));
        let sign = if is_negative { std::mem::take(&mut texts[index - 1]) } else { String::new() };
        texts[index] = format!("{}'{sign}{}'{}", AS_DECIMAL[0], token.text, AS_DECIMAL[1]);
    }
    for [first, last] in worked_out(&tokens, &decimals) {
        texts[first].insert_str(0, AS_DECIMAL[0]);
        texts[last].push_str(AS_DECIMAL[1]);
    }
    let (mut exact, mut copied) = (String::new(), 0);
    for (token, text) in tokens.iter().zip(&texts) {
        exact.extend([&sql[copied..token.start], text]);
        copied = token.end();
    }
    exact + &sql[copied..]
}

fn is_any(tokens: &[Token<'_>], index: Option<usize>, words: &[&str]) -> bool {
    index.and_then(|it| tokens.get(it)).is_some_and(|it| it.is_any(words))
}

/// The first and the last token of each call, CASE or subquery that gives a decimal.
fn worked_out(tokens: &[Token<'_>], decimals: &HashSet<String>) -> Vec<[usize; 2]> {
    let is_any = |index: Option<usize>, words: &[&str]| is_any(tokens, index, words);
    let has_decimal_after = |words: &[&str], mut range: Range<usize>| {
        range.any(|index| tokens[index].is_any(words) && is_decimal(&tokens[index + 1..], decimals, DEPTH))
    };
    let (mut opened, mut closing) = (Vec::<usize>::new(), BTreeMap::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.is_any(&["(", "CASE"]) {
            opened.push(index);
        } else if let Some(open) = opened.pop_if(|open| token.is(if tokens[*open].is("(") { ")" } else { "END" })) {
            closing.insert(open, index);
        }
    }
    let span = |(&open, &close): (&usize, &usize)| {
        let before = open.checked_sub(1);
        let first = match before {
            _ if tokens[close].is("END") => has_decimal_after(&["THEN", "ELSE"], open..close).then_some(open),
            _ if is_any(Some(open + 1), &["SELECT"]) => {
                let is_value = is_any(before, &COMPARISONS)
                    || is_any(Some(close + 1), &COMPARISONS)
                    || is_any(before, &["SELECT"]);
                (is_value && is_decimal(&tokens[open + 2..], decimals, DEPTH)).then_some(open)
            }
            _ if is_any(before, &PICKS) => before
                .filter(|_| is_decimal(&tokens[open + 1..], decimals, DEPTH) || has_decimal_after(&[","], open..close)),
            _ => before.filter(|&name| is_decimal(&tokens[name..], decimals, 0)),
        };
        // A window is in brackets, or has a name.
        let clause = |last: usize, word| {
            let has_it = is_any(Some(last + 1), &[word]) && last + 2 < tokens.len();
            if has_it { closing.get(&(last + 2)).copied().unwrap_or(last + 2) } else { last }
        };
        Some([first?, ["FILTER", "OVER"].into_iter().fold(close, clause)])
    };
    closing.iter().filter_map(span).collect()
}

/// The names that results which are just a decimal are given, in lower case.
fn aliases(tokens: &[Token<'_>], decimals: &HashSet<String>) -> Vec<String> {
    let columns =
        tokens.iter().enumerate().filter(|(_, it)| it.is_name() && decimals.contains(&it.value().to_lowercase()));
    let qualified =
        |index: usize| if is_any(tokens, index.checked_sub(1), &["."]) { index.saturating_sub(2) } else { index };
    let alias = |[first, last]: [usize; 2]| {
        let name = last + 1 + usize::from(is_any(tokens, Some(last + 1), &["AS"]));
        let is_result = is_any(tokens, first.checked_sub(1), &["SELECT", "DISTINCT", ","])
            && is_any(tokens, Some(name + 1), &[",", "FROM", ")"]);
        tokens.get(name).filter(|it| is_result && it.is_name()).map(|it| it.value().to_lowercase())
    };
    columns.map(|(index, _)| [qualified(index), index]).chain(worked_out(tokens, decimals)).filter_map(alias).collect()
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
