//! The layout of our JSON: what is small stays on one line, and comments are kept.

use std::ops::Range;

use jsonc_parser::tokens::Token;

use super::syntax::Tree;
use super::tokens::{is_comment, tokens};

/// The most bytes, not counting spaces, that a container on one line may have.
const WIDTH: usize = 120;

/// `text` laid out afresh, unless its syntax is broken.
pub fn format(text: &str) -> Option<String> {
    let (tree, slips) = Tree::parse(text);
    (tree.is_some() && slips.is_empty()).then(|| lay_out(text))
}

pub(super) fn lay_out(text: &str) -> String {
    let tokens = without_trailing_commas(tokens(text).collect());
    let spread = spread_containers(&tokens);
    let mut out = String::with_capacity(text.len() * 3 / 2);
    let mut open: Vec<bool> = Vec::new();
    let mut gap = Gap::None;
    let mut previous: Option<&Spanned<'_>> = None;

    for (current @ (token, span), &spreads) in tokens.iter().zip(&spread) {
        let after_opening = previous.is_some_and(|(token, _)| matches!(token, Token::OpenBrace | Token::OpenBracket));
        match token {
            Token::CloseBrace | Token::CloseBracket => {
                let was_spread = open.pop().unwrap_or_default();
                gap = if after_opening { Gap::None } else { Gap::inside(was_spread, *token == Token::CloseBrace) };
            }
            _ if is_comment(token) => {
                let trails = previous.is_some_and(|(_, before)| !text[before.end..span.start].contains('\n'));
                gap = if trails { Gap::Space } else { Gap::Line };
            }
            _ => {}
        }
        match gap {
            Gap::Line if previous.is_some() => {
                out.push('\n');
                out.extend(std::iter::repeat_n("  ", open.len()));
            }
            Gap::Space => out.push(' '),
            _ => {}
        }
        out.push_str(text[span.clone()].trim_end());
        gap = match token {
            Token::OpenBrace | Token::OpenBracket => {
                open.push(spreads);
                Gap::inside(spreads, *token == Token::OpenBrace)
            }
            Token::Comma => Gap::inside(open.last() == Some(&true), true),
            Token::Colon => Gap::Space,
            _ if is_comment(token) => Gap::Line,
            _ => Gap::None,
        };
        previous = Some(current);
    }
    out + "\n"
}

type Spanned<'t> = (Token<'t>, Range<usize>);

#[derive(Clone, Copy)]
enum Gap {
    None,
    Space,
    Line,
}

impl Gap {
    fn inside(spread: bool, padded: bool) -> Self {
        match (spread, padded) {
            (true, _) => Self::Line,
            (false, true) => Self::Space,
            (false, false) => Self::None,
        }
    }
}

fn without_trailing_commas(tokens: Vec<Spanned<'_>>) -> Vec<Spanned<'_>> {
    let mut kept: Vec<Spanned<'_>> = Vec::with_capacity(tokens.len());
    for spanned in tokens {
        if matches!(spanned.0, Token::CloseBrace | Token::CloseBracket)
            && let Some(last) = kept.iter().rposition(|(token, _)| !is_comment(token))
            && kept[last].0 == Token::Comma
        {
            kept.remove(last);
        }
        kept.push(spanned);
    }
    kept
}

/// For each token, whether it opens a container that takes several lines: the outermost, a long one, a list of several
/// objects, and any that holds a comment or another such container.
fn spread_containers(tokens: &[Spanned<'_>]) -> Vec<bool> {
    struct Open {
        index: usize,
        width_before: usize,
        objects: usize,
    }
    let mut spread = vec![false; tokens.len()];
    let mut open: Vec<Open> = Vec::new();
    let mut width = 0;
    for (index, (token, span)) in tokens.iter().enumerate() {
        width += span.len();
        let mut spreads_parent = is_comment(token);
        match token {
            Token::OpenBrace | Token::OpenBracket => open.push(Open { index, width_before: width, objects: 0 }),
            Token::CloseBrace | Token::CloseBracket => {
                let Some(closed) = open.pop() else { continue };
                let is_object_list = *token == Token::CloseBracket && closed.objects > 1;
                spread[closed.index] |= open.is_empty() || is_object_list || width - closed.width_before > WIDTH;
                spreads_parent = spread[closed.index];
            }
            _ => {}
        }
        if let Some(parent) = open.last_mut() {
            parent.objects += usize::from(*token == Token::CloseBrace);
            spread[parent.index] |= spreads_parent;
        }
    }
    spread
}
