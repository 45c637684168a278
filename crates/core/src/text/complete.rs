//! The keys and words that may stand at a place in a text.

use jsonc_parser::tokens::Token;
use serde::{Deserialize, Serialize};

use super::syntax::Tree;
use super::tokens::{Cursor, tokens};
use crate::model::Kind;
use crate::path::{Path, Step};
use crate::payload::{ItemType, Setting};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completions {
    /// How many characters before the cursor a completion replaces. They are ASCII.
    pub typed: usize,
    pub options: Vec<Completion>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    /// The key or value as it is written, with any quotes.
    pub text: String,
    pub detail: String,
    pub is_key: bool,
}

/// What may follow `before`, the text up to the cursor.
pub fn complete(before: &str) -> Completions {
    let stem = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let stem = stem.strip_suffix('"').unwrap_or(stem);
    let Some(Place { cursor, siblings }) = Place::at_end_of(stem) else { return Completions::default() };

    let written = |key: &str| siblings.iter().find(|(sibling, _)| sibling == key).map(|(_, value)| value.as_str());
    let kind =
        super::top_level_text(before, super::KIND_KEY).and_then(|kind| kind.parse().ok()).unwrap_or(Kind::Payload);
    let as_item_type = |name: &str| name.parse::<ItemType>().ok().filter(|_| kind == Kind::Payload);
    let item_type = written("type").and_then(as_item_type);
    let applies = |key: &str| item_type.zip(key.parse::<Setting>().ok()).is_none_or(|(of, setting)| of.takes(setting));
    let is_key = cursor.expects_key;
    let path = if is_key { cursor.path.parent().join("") } else { cursor.path };
    let options = choices(kind, &path).iter().filter(|word| !is_key || (written(word).is_none() && applies(word)));
    let options = options.map(|&word| Completion {
        text: if word.parse::<bool>().is_ok() { word.to_owned() } else { format!("\"{word}\"") },
        detail: as_item_type(word).filter(|_| !is_key).map_or("", ItemType::label).to_owned(),
        is_key,
    });
    Completions { typed: before.len() - stem.len(), options: options.collect() }
}

struct Place {
    cursor: Cursor,
    /// The keys of the innermost open object so far, each with its value if that is text.
    siblings: Vec<(String, String)>,
}

impl Place {
    /// None where no key or value can start.
    fn at_end_of(text: &str) -> Option<Self> {
        let mut cursor = Cursor::default();
        let mut objects: Vec<Vec<(String, String)>> = Vec::new();
        let mut opens_at = None;
        for (token, span) in tokens(text) {
            cursor.advance(&token);
            match (&token, objects.last_mut()) {
                (Token::OpenBrace, _) => objects.push(Vec::new()),
                (Token::CloseBrace, _) => drop(objects.pop()),
                (Token::String(key), Some(keys)) if cursor.expects_key => keys.push((key.to_string(), String::new())),
                (Token::String(text), Some(keys)) => keys.last_mut()?.1 = text.to_string(),
                _ => {}
            }
            opens_at = match token {
                Token::OpenBrace | Token::OpenBracket | Token::Comma | Token::Colon => Some(span.end),
                Token::CommentLine(_) | Token::CommentBlock(_) => {
                    opens_at.and(Some(span.end)).filter(|&end| end < text.len())
                }
                _ => None,
            };
        }
        text[opens_at?..].trim().is_empty().then(|| Self { cursor, siblings: objects.pop().unwrap_or_default() })
    }
}

/// Nothing is read past this many levels.
const DEEPEST: usize = 512;

/// Asks the reader: writes a file with nothing but a `null` at `path`, and sees what it would have taken there.
fn choices(kind: Kind, path: &Path) -> &'static [&'static str] {
    if path.0.len() > DEEPEST {
        return &[];
    }
    let probe = path.0.iter().enumerate().rev().fold("null".to_owned(), |inner, (depth, step)| match step {
        Step::Key(key) if depth == 0 && key != super::KIND_KEY => {
            format!("{{\"kind\":{},{}:{inner}}}", serde_json::json!(kind), serde_json::json!(key))
        }
        Step::Key(key) => format!("{{{}:{inner}}}", serde_json::json!(key)),
        Step::Index(_) => format!("[{inner}]"),
    });
    let Some(tree) = Tree::parse(&probe).0 else { return &[] };
    let (_, misreadings) = super::read_file(&tree);
    let is_at_path = |steps: &[Step]| steps.len() == path.0.len() && steps.last() == path.0.last();
    let found = misreadings.0.iter().find(|misreading| is_at_path(&misreading.diagnostic.path.0));
    found.map_or(&[], |misreading| misreading.choices)
}
