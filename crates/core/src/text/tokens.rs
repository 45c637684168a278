//! A walk over the tokens of a text that keeps track of the path, and gets as far as it can in a broken one.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use strum::VariantNames;

use super::{Edit, KIND_KEY, VERSION_KEY};
use crate::model::Kind;
use crate::path::{Path, Step};

/// The tokens of `text` with their spans, up to the first that cannot be read.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || {
        let token = scanner.scan().ok()??;
        Some((token, scanner.token_start()..scanner.token_end()))
    })
}

pub(super) fn is_comment(token: &Token<'_>) -> bool {
    matches!(token, Token::CommentLine(_) | Token::CommentBlock(_))
}

/// Where the tokens so far have led.
#[derive(Debug, Default)]
pub(super) struct Cursor {
    /// One step for each open container. In an object, it is the latest key.
    pub path: Path,
    pub expects_key: bool,
}

impl Cursor {
    pub fn advance(&mut self, token: &Token<'_>) {
        let steps = &mut self.path.0;
        match (token, steps.last_mut()) {
            (Token::OpenBrace, _) => {
                steps.push(Step::from(""));
                self.expects_key = true;
            }
            (Token::OpenBracket, _) => {
                steps.push(Step::Index(0));
                self.expects_key = false;
            }
            (Token::CloseBrace | Token::CloseBracket, _) => {
                steps.pop();
                self.expects_key = false;
            }
            (Token::Comma, Some(Step::Index(index))) => *index += 1,
            (Token::Comma, Some(Step::Key(_))) => self.expects_key = true,
            (Token::Colon, _) => self.expects_key = false,
            (Token::String(_) | Token::Word(_), Some(key)) if self.expects_key => *key = token.as_str().into(),
            _ => {}
        }
    }
}

/// The span of the text or number at a key of the outermost object.
fn top_level(text: &str, key: &str) -> Option<Range<usize>> {
    let wanted = Path::from([key]);
    let mut cursor = Cursor::default();
    for (token, span) in tokens(text) {
        cursor.advance(&token);
        match (token, &cursor.path.0[..]) {
            (Token::String(_) | Token::Number(_), _) if !cursor.expects_key && cursor.path == wanted => {
                return Some(span);
            }
            (Token::CloseBrace, []) | (Token::OpenBrace, [Step::Index(_), _]) => break,
            _ => {}
        }
    }
    None
}

/// The string at a key of the outermost object, even if the text is broken further on.
pub fn top_level_text(text: &str, key: &str) -> Option<String> {
    serde_json::from_str(&text[top_level(text, key)?]).ok()
}

/// Whether `text` is meant as one of our files, however broken, rather than as data.
pub fn is_ours(text: &str) -> bool {
    let has_kind = || top_level_text(text, KIND_KEY).is_some_and(|kind| Kind::VARIANTS.contains(&&*kind));
    top_level(text, VERSION_KEY).is_some()
        || (has_kind()
            && ["\"root\"", "\"fields\"", "\"entityType\"", "\"secureSettings\""].iter().any(|key| text.contains(key)))
}

/// Whether `text`, however broken, is meant as a project rather than as one model. The first key that tells decides.
pub fn is_project(text: &str) -> bool {
    let mut cursor = Cursor::default();
    let verdict = tokens(text).find_map(|(token, _)| {
        cursor.advance(&token);
        match (cursor.expects_key && cursor.path.0.len() == 1).then(|| token.as_str())? {
            "models" | "deviceTypes" | "syncDestination" | "entityTypes" | "endpoints" => Some(true),
            KIND_KEY | "root" | "fields" => Some(false),
            _ => None,
        }
    });
    verdict.unwrap_or(false)
}

/// Sets a key of the outermost object to a string, and leaves the rest of the text, comments and errors too, as it is.
pub fn set_top_level(text: &str, key: &str, value: &str) -> String {
    let value = serde_json::Value::from(value).to_string();
    let edit = top_level(text, key).map(|span| Edit { span, text: value.clone() }).or_else(|| {
        let (_, brace) = tokens(text).find(|(token, _)| *token == Token::OpenBrace)?;
        Some(Edit { span: brace.end..brace.end, text: format!("\n  \"{key}\": {value},") })
    });
    edit.map_or_else(|| text.to_owned(), |edit| edit.apply(text))
}
