//! The comments of a text, which are no part of its model, and what each is about.

use jsonc_parser::tokens::Token;

use super::tokens::{Cursor, is_comment, tokens};
use crate::path::Path;

#[derive(Debug, Clone, PartialEq)]
pub struct Comment {
    pub about: Path,
    pub text: String,
}

/// A comment is about what precedes it on its line, or else about what follows it.
pub fn comments(text: &str) -> Vec<Comment> {
    let mut comments: Vec<Comment> = Vec::new();
    let mut placed = 0;
    let mut cursor = Cursor::default();
    let mut previous: Option<(Path, usize)> = None;
    if !text.contains("//") && !text.contains("/*") {
        return comments;
    }
    for (token, span) in tokens(text) {
        if is_comment(&token) {
            let words = token.as_str().split_whitespace().filter(|word| word.chars().any(|c| c != '*' && c != '/'));
            let trailed = previous.as_ref().filter(|(_, end)| !text[*end..span.start].contains('\n'));
            let about = trailed.map_or_default(|(path, _)| path.clone());
            comments.push(Comment { about, text: words.collect::<Vec<_>>().join(" ") });
            if trailed.is_some() {
                placed = comments.len();
            }
            continue;
        }
        let before = cursor.path.clone();
        cursor.advance(&token);
        let about = if token == Token::Comma { before } else { cursor.path.clone() };
        for comment in &mut comments[placed..] {
            comment.about = about.clone();
        }
        placed = comments.len();
        previous = Some((about, span.end));
    }
    comments.retain(|comment| !comment.text.is_empty());
    comments
}
