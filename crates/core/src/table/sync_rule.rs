//! The rule that says which rows are mirrored: JavaScript's operators over a table's fields, with text left unquoted.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::{Field, FieldType, Table};
use crate::value::{Decimal, Moment};
use crate::wording::quoted;

const DEPTH_LIMIT: usize = 64;

/// Each with the orderings that make it true. The longer come before those that they start with.
const COMPARISONS: [(&str, &[Ordering]); 8] = [
    ("===", &[Equal]),
    ("!==", &[Less, Greater]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

#[derive(Debug, Clone, PartialEq)]
pub enum SyncRule {
    Any(Vec<Self>),
    All(Vec<Self>),
    Not(Box<Self>),
    Compare { field: String, field_type: FieldType, holds: &'static [Ordering], value: Option<String> },
}

impl SyncRule {
    /// Fails with a sentence. No rule at all is met by every row.
    pub fn parse(text: &str, table: &Table) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::All(Vec::new()));
        }
        let mut reader = Reader { rest: text, table };
        let rule = reader.any(0)?;
        if reader.rest.trim().is_empty() { Ok(rule) } else { Err(reader.expected("&& or ||")) }
    }

    /// `row` gives a field's value as [`FieldType::read`] spells it.
    pub fn is_met<'a>(&self, row: &impl Fn(&str) -> Option<&'a str>) -> bool {
        match self {
            Self::Any(rules) => rules.iter().any(|rule| rule.is_met(row)),
            Self::All(rules) => rules.iter().all(|rule| rule.is_met(row)),
            Self::Not(rule) => !rule.is_met(row),
            Self::Compare { field, field_type, holds, value } => match (row(field), value) {
                (Some(found), Some(value)) => holds.contains(&compare(*field_type, found, value)),
                (None, None) => holds.contains(&Equal),
                _ => *holds == [Less, Greater],
            },
        }
    }
}

fn compare(field_type: FieldType, one: &str, other: &str) -> Ordering {
    let number = |text: &str| Decimal::parse(text.as_bytes()).ok();
    let time = |text: &str| Moment::parse(text, None).ok().map(|moment| moment.time);
    match field_type {
        _ if field_type.is_numeric() => number(one).cmp(&number(other)),
        FieldType::Instant(_) => time(one).cmp(&time(other)),
        _ => one.cmp(other),
    }
}

/// `rule` with a field renamed, wherever it stands before a comparison or alone.
pub(super) fn rename_field(rule: &str, old: &str, new: &str) -> String {
    let term = |term: &str| {
        let lead = term.len() - term.trim_start_matches(['(', '!', ' ']).len();
        let name = field_name(&term[lead..]);
        if name == old { [&term[..lead], new, &term[lead + name.len()..]].concat() } else { term.to_owned() }
    };
    rule.split_inclusive(['&', '|']).map(term).collect()
}

fn field_name(text: &str) -> &str {
    text[..text.find(['=', '!', '<', '>', '&', '|', '(', ')']).unwrap_or(text.len())].trim_end()
}

struct Reader<'a> {
    rest: &'a str,
    table: &'a Table,
}

impl<'a> Reader<'a> {
    fn any(&mut self, depth: usize) -> Result<SyncRule, String> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.eat("||") {
            let mut terms = Vec::new();
            while terms.is_empty() || self.eat("&&") {
                terms.push(self.term(depth)?);
            }
            alternatives.push(SyncRule::All(terms));
        }
        Ok(SyncRule::Any(alternatives))
    }

    fn term(&mut self, depth: usize) -> Result<SyncRule, String> {
        if depth > DEPTH_LIMIT {
            return Err(format!("The rule is nested past the limit of {DEPTH_LIMIT} levels."));
        }
        if self.eat("!") {
            return Ok(SyncRule::Not(self.term(depth + 1)?.into()));
        }
        if self.eat("(") {
            let rule = self.any(depth + 1)?;
            return if self.eat(")") { Ok(rule) } else { Err(self.expected(")")) };
        }
        let name =
            Some(field_name(self.rest)).filter(|name| !name.is_empty()).ok_or_else(|| self.expected("a field"))?;
        let field = self.table.field(name).ok_or_else(|| self.table.lacks(name).0)?;
        self.rest = &self.rest[name.len()..];
        let (holds, value) = match COMPARISONS.iter().find(|(symbol, _)| self.eat(symbol)) {
            Some(&(_, holds)) => (holds, self.value(field)?),
            None if field.field_type == FieldType::Boolean => (&[Equal][..], Some("true".to_owned())),
            None => return Err(self.expected("==, !=, < or >")),
        };
        Ok(SyncRule::Compare { field: field.name.clone(), field_type: field.field_type, holds, value })
    }

    /// The field's type decides what the text means, so `00000` is not `0` in a text field.
    fn value(&mut self, field: &Field) -> Result<Option<String>, String> {
        let rest: &'a str = self.rest.trim_start();
        let (text, length) = if let Some(quote @ ('"' | '\'')) = rest.chars().next() {
            let (text, _) = rest[1..].split_once(quote).ok_or_else(|| format!("{} is never closed.", quoted(rest)))?;
            (Some(text), text.len() + 2)
        } else {
            let text = rest[..rest.find(['&', '|', ')']).unwrap_or(rest.len())].trim_end();
            (Some(text).filter(|text| *text != "null"), text.len())
        };
        if length == 0 {
            return Err(self.expected("a value"));
        }
        self.rest = &rest[length..];
        let read =
            text.map(|text| field.field_type.with_length(None).read(text).or_else(|_| field.field_type.read(text)));
        read.transpose().map_err(|misfit| format!("For {}, {}.", field.name, misfit.message))
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> String {
        let found = Some(self.rest.trim()).filter(|rest| !rest.is_empty()).map_or("the end".to_owned(), quoted);
        format!("Expected {what}, found {found}.")
    }
}
