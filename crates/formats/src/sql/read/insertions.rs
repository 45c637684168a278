//! The rows of a dump: those of its `INSERT` statements, and of PostgreSQL's `COPY`.

use schemawright_core::input::Lines;
use schemawright_core::sql::{Dialect, Expression, Function, Lexer, Operator, Token, TokenKind, Tokens};
use schemawright_core::table::{Family, FieldType};
use schemawright_core::wording::excerpt;

use super::column::hexadecimal_of;
use super::script::{Data, Script};
use super::{detect, name};

/// One row.
pub struct Insertion<'a> {
    pub schema: &'a str,
    pub table: &'a str,
    /// None are named where the row has all of them.
    pub columns: &'a [String],
    /// Or why they cannot be read.
    pub values: Result<Vec<SqlValue>, String>,
    pub line: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SqlValue {
    Null,
    /// The column is left to its default.
    Default,
    Text(String),
    /// In hexadecimal.
    Bytes(String),
    Now,
}

/// Gives each row of the script to `take`, until that fails.
pub fn insertions<E>(text: &str, mut take: impl FnMut(Insertion<'_>) -> Result<(), E>) -> Result<(), E> {
    let dialect = detect(text);
    let (mut script, mut lines) = (Script::new(text, dialect), Lines::new(text.as_bytes(), 1));
    while let Some(statement) = script.next_statement() {
        let Some(data) = statement.data else { continue };
        let mut head = Tokens::new(&statement.tokens[1..], dialect);
        while head.eat_any(&["into", "ignore", "or replace", "or ignore", "low_priority", "delayed", "only"]) {}
        let (schema, table) = name(&mut head).unwrap_or_default();
        let columns: Vec<String> =
            head.group().into_iter().flat_map(Tokens::list).filter_map(|mut it| it.name()).collect();
        let mut row = |values, offset| {
            take(Insertion { schema: &schema, table: &table, columns: &columns, values, line: lines.of(offset) })
        };
        match data {
            Data::Values("", _) => row(Err("only rows after VALUES can be loaded".to_owned()), statement.start)?,
            Data::Values(rows, start) => each_row(rows, dialect, |values, offset| row(values, start + offset))?,
            Data::Lines(copied, mut offset) => {
                for (index, line) in copied.split('\n').enumerate() {
                    if index > 0 {
                        row(Ok(line.trim_end_matches('\r').split('\t').map(copied_value).collect()), offset)?;
                    }
                    offset += line.len() + 1;
                }
            }
        }
    }
    Ok(())
}

fn each_row<E>(
    rows: &str,
    dialect: Dialect,
    mut take: impl FnMut(Result<Vec<SqlValue>, String>, usize) -> Result<(), E>,
) -> Result<(), E> {
    let (mut row, mut depth) = (Vec::new(), 0);
    for token in Lexer::new(rows, dialect) {
        match depth {
            0 if token.is_any(&[",", "row"]) => continue,
            // Such as ON CONFLICT.
            0 if token.is_any(&["on", "returning", "as"]) => return Ok(()),
            0 if !token.is("(") => {
                return take(Err(format!("expected a row, found {}", excerpt(token.text))), token.start);
            }
            _ => depth += i32::from(token.is("(")) - i32::from(token.is(")")),
        }
        row.push(token);
        if depth == 0 {
            take(Tokens::new(&row[1..row.len() - 1], dialect).list().map(value).collect(), row[0].start)?;
            row.clear();
        }
    }
    row.first().map_or(Ok(()), |first| take(Err("the row is never closed".to_owned()), first.start))
}

fn value(tokens: Tokens<'_, '_>) -> Result<SqlValue, String> {
    let unreadable = || format!("{} is not a constant", excerpt(&tokens.spelling()));
    Ok(match tokens.rest {
        [only] if only.is("default") => SqlValue::Default,
        [only] if only.kind == TokenKind::Number || only.is_text() || only.text.starts_with('"') => {
            SqlValue::Text(only.value().into_owned())
        }
        [bytes @ Token { kind: TokenKind::Bytes, .. }] | [_, bytes @ Token { kind: TokenKind::Bytes, .. }] => {
            SqlValue::Bytes(bytes.value().into_owned())
        }
        _ => match evaluate(tokens) {
            Some(text) => SqlValue::Text(text),
            None => match Expression::read(tokens).map_err(|_| unreadable())? {
                Expression::Null => SqlValue::Null,
                Expression::Call(Function::Now | Function::UtcNow, _) => SqlValue::Now,
                expression => SqlValue::Text(constant(&expression).ok_or_else(unreadable)?),
            },
        },
    })
}

fn constant(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Cast(inner, _) => constant(inner),
        Expression::Binary(Operator::Join, sides) => Some(constant(&sides[0])? + &constant(&sides[1])?),
        _ => expression.constant().map(str::to_owned),
    }
}

/// The two ways in which SQLite's shell writes text that has line breaks.
fn evaluate(mut tokens: Tokens<'_, '_>) -> Option<String> {
    if let Some(text) = tokens.text() {
        return tokens.is_empty().then_some(text);
    }
    let function = tokens.take()?;
    let arguments: Vec<Tokens<'_, '_>> =
        tokens.group().filter(|_| tokens.is_empty() && tokens.dialect != Dialect::Mysql)?.list().collect();
    match arguments.as_slice() {
        [code] if function.is("char") => char::from_u32({ *code }.integer()?.try_into().ok()?).map(String::from),
        // The shell goes two calls deep, and the text never grows.
        [text, old, new] if function.is("replace") && text.rest.len() < 32 && new.rest.len() < 8 => {
            let (old, new) = ({ *old }.text()?, evaluate(*new)?);
            (new.chars().count() <= old.chars().count()).then_some(())?;
            Some(evaluate(*text)?.replace(&old, &new))
        }
        [text] if function.is("unistr") => {
            serde_json::from_str(&format!("\"{}\"", { *text }.text()?.replace('"', "\\\"").replace('\t', "\\t"))).ok()
        }
        _ => None,
    }
}

fn copied_value(written: &str) -> SqlValue {
    if written == "\\N" {
        return SqlValue::Null;
    }
    let (mut text, mut characters) = (String::with_capacity(written.len()), written.chars());
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some('b') => '\x08',
            Some('f') => '\x0C',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0B',
            Some(other) => other,
        });
    }
    SqlValue::Text(text)
}

impl SqlValue {
    /// As text for a field of this type. `now` is the time, as a timestamp is spelt.
    pub fn spelt(self, field_type: FieldType, now: &str) -> Result<Option<String>, String> {
        Ok(Some(match self {
            Self::Null | Self::Default => return Ok(None),
            Self::Now => {
                if field_type == FieldType::Date { now.split(' ').next().unwrap_or(now) } else { now }.to_owned()
            }
            Self::Bytes(digits) => field_type
                .of_bytes(&digits)
                .ok_or_else(|| format!("the bytes {} are no {field_type}", excerpt(&digits)))?,
            Self::Text(text) if field_type.family() != Family::Binary => text,
            Self::Text(text) if text.is_ascii() => hexadecimal_of(&text),
            Self::Text(_) => {
                return Err("bytes are written as text, which decoding has changed; dump with --hex-blob".to_owned());
            }
        }))
    }
}
