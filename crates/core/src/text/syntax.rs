//! The syntax tree of a text: its errors, and the spans that model paths stand for.

use std::ops::Range;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::tokens::{is_comment, tokens};
use super::{Problem, Repair, SIZE_LIMIT};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::path::{Path, Step};
use crate::wording::excerpt;

pub(super) struct Tree<'t> {
    pub text: &'t str,
    root: Value<'t>,
}

/// A value, with its key if it has one.
#[derive(Clone, Copy)]
struct Node<'a, 't> {
    property: Option<&'a ObjectProp<'t>>,
    value: &'a Value<'t>,
}

impl<'t> Tree<'t> {
    /// The parser lets the common slips through, so that all of them are reported at once, and beside other errors.
    pub fn parse(text: &'t str) -> (Option<Self>, Vec<Problem>) {
        let fatal = |code, span, message: String| (None, vec![problem(code, span, message, None)]);
        if text.len() > SIZE_LIMIT as usize {
            return fatal(Code::Limit, 0..0, format!("The text is over the limit of {} MiB.", SIZE_LIMIT >> 20));
        }
        let options = ParseOptions {
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            ..ParseOptions::default()
        };
        match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map(|parsed| parsed.value) {
            Ok(Some(root @ Value::Object(_))) => (Some(Self { text, root }), slips(text)),
            Ok(_) => fatal(Code::Syntax, 0..0, "A model is a JSON object. Start with {.".to_owned()),
            Err(error) if *error.kind() == ParseErrorKind::NestingDepthExceeded => {
                fatal(Code::Limit, span(&error.range()), "The text is nested past the limit of 512 levels.".to_owned())
            }
            Err(error) => fatal(Code::Syntax, first_line(text, span(&error.range())), format!("{}.", error.kind())),
        }
    }

    pub fn root(&self) -> &Value<'t> {
        &self.root
    }

    pub fn value_at(&self, path: &Path) -> Option<&Value<'t>> {
        let (node, rest) = self.descend(path);
        rest.is_empty().then_some(node.value)
    }

    pub fn locate(&self, diagnostic: Diagnostic) -> Problem {
        let (node, rest) = self.descend(&diagnostic.path);
        let about_key = matches!(diagnostic.code, Code::UnknownKey | Code::NotApplicable);
        let is_container = matches!(node.value, Value::Object(_) | Value::Array(_));
        let place = match node.property {
            Some(property) if about_key || is_container => span(&property.name),
            _ => first_line(self.text, span(node.value)),
        };
        let repair = diagnostic.fix.as_ref().and_then(|fix| self.repair(fix, node, rest));
        Problem::new(diagnostic, place, repair)
    }

    /// Follows `path` as far as the text has it, and returns the steps that are left.
    fn descend<'p>(&self, path: &'p Path) -> (Node<'_, 't>, &'p [Step]) {
        let mut node = Node { property: None, value: &self.root };
        for (depth, step) in path.0.iter().enumerate() {
            let child = match (node.value, step) {
                (Value::Object(object), Step::Key(key)) => {
                    let property = object.properties.iter().rfind(|property| property.name.as_str() == key);
                    property.map(|property| Node { property: Some(property), value: &property.value })
                }
                (Value::Array(array), &Step::Index(index)) => {
                    array.elements.get(index).map(|value| Node { property: None, value })
                }
                _ => None,
            };
            let Some(child) = child else { return (node, &path.0[depth..]) };
            node = child;
        }
        (node, &[])
    }

    fn repair(&self, fix: &Fix, node: Node<'_, 't>, missing: &[Step]) -> Option<Repair> {
        match (fix, missing) {
            (Fix::Set(json), []) => Some(Repair::new(format!("Change to {}", excerpt(json)), span(node.value), json)),
            (Fix::Set(json), [Step::Key(key)]) => {
                let object = node.value.as_object()?;
                let entry = format!("\"{key}\": {json}");
                let comma = if object.properties.is_empty() { " " } else { "," };
                let inside = object.range.start + 1;
                Some(Repair::new(format!("Add {entry}"), inside..inside, format!(" {entry}{comma}")))
            }
            (Fix::RenameKey(key), []) => {
                Some(Repair::new(format!("Change to \"{key}\""), span(&node.property?.name), format!("\"{key}\"")))
            }
            (Fix::Remove, []) => {
                let property = node.property?;
                let (start, end) = (property.name.start(), property.value.end());
                let next = tokens(&self.text[end..]).find(|(token, _)| !is_comment(token));
                let comma = next.filter(|(token, _)| *token == Token::Comma).map_or(0, |(_, comma)| comma.end);
                let blank = self.text.len() - self.text[end + comma..].trim_start().len();
                Some(Repair::new(format!("Remove \"{}\"", excerpt(property.name.as_str())), start..blank, ""))
            }
            _ => None,
        }
    }
}

/// Missing commas, single quotes and bare keys.
fn slips(text: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut value_end = None;
    for (token, span) in tokens(text).filter(|(token, _)| !is_comment(token)) {
        let closes = matches!(token, Token::CloseBrace | Token::CloseBracket);
        let separates = matches!(token, Token::Comma | Token::Colon);
        if let Some(end) = value_end.filter(|_| !closes && !separates) {
            let repair = Repair::new("Add a comma", end..end, ",");
            problems.push(problem(
                Code::Syntax,
                end - 1..end,
                "A comma is missing after this.".to_owned(),
                Some(repair),
            ));
        }
        if matches!(token, Token::Word(_)) || text[span.clone()].starts_with('\'') {
            let repair = Repair::new("Use double quotes", span.clone(), serde_json::json!(token.as_str()).to_string());
            let message = "Keys and text go in double quotes.".to_owned();
            problems.push(problem(Code::Syntax, span.clone(), message, Some(repair)));
        }
        value_end = (!separates && !matches!(token, Token::OpenBrace | Token::OpenBracket)).then_some(span.end);
    }
    problems
}

fn problem(code: Code, span: Range<usize>, message: String, repair: Option<Repair>) -> Problem {
    Problem::new(Diagnostic::error(code, Path::default(), message), span, repair)
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn first_line(text: &str, span: Range<usize>) -> Range<usize> {
    let newline = text.as_bytes().get(span.clone()).and_then(|bytes| memchr::memchr(b'\n', bytes));
    span.start..newline.map_or(span.end, |length| span.start + length)
}

/// A number that JSON does not have, such as `0x10`, stays text.
pub(super) fn exactly(value: Value<'_>) -> serde_json::Value {
    match value {
        Value::StringLit(text) => text.value.into(),
        Value::NumberLit(number) => number.value.parse().unwrap_or_else(|_| number.value.into()),
        Value::BooleanLit(boolean) => boolean.value.into(),
        Value::Object(object) => {
            object.properties.into_iter().map(|it| (it.name.into_string(), exactly(it.value))).collect()
        }
        Value::Array(array) => array.elements.into_iter().map(exactly).collect(),
        Value::NullKeyword(_) => serde_json::Value::Null,
    }
}
