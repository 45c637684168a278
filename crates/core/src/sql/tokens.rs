//! A cursor over tokens, with the small steps that every reader of SQL takes.

use super::{Dialect, Token, TokenKind};
use crate::wording::quoted;

#[derive(Clone, Copy)]
pub struct Tokens<'a, 't> {
    pub rest: &'a [Token<'t>],
    pub dialect: Dialect,
}

impl<'a, 't> Tokens<'a, 't> {
    pub fn new(tokens: &'a [Token<'t>], dialect: Dialect) -> Self {
        Self { rest: tokens, dialect }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn peek(&self) -> Option<&'a Token<'t>> {
        self.rest.first()
    }

    pub fn take(&mut self) -> Option<&'a Token<'t>> {
        self.rest.split_off_first()
    }

    pub fn take_if(&mut self, is_wanted: impl FnOnce(&Token<'t>) -> bool) -> Option<&'a Token<'t>> {
        self.peek().filter(|token| is_wanted(token)).and_then(|_| self.take())
    }

    /// Takes the keywords and symbols of `phrase`, which are set apart by spaces, if they all come next.
    #[inline]
    pub fn eat(&mut self, phrase: &str) -> bool {
        let (mut tokens, mut phrase) = (self.rest.iter(), phrase.as_bytes());
        while let Some((word, tail)) = tokens.next().and_then(|token| {
            phrase
                .split_at_checked(token.text.len())
                .map(|(word, tail)| (word.eq_ignore_ascii_case(token.text.as_bytes()), tail))
        }) {
            match (word, tail) {
                (true, []) => {
                    self.rest = tokens.as_slice();
                    return true;
                }
                (true, [b' ', more @ ..]) => phrase = more,
                _ => break,
            }
        }
        false
    }

    pub fn eat_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.eat(phrase))
    }

    pub fn starts_with(&self, phrase: &str) -> bool {
        { *self }.eat(phrase)
    }

    pub fn starts_with_any(&self, phrases: &[&str]) -> bool {
        { *self }.eat_any(phrases)
    }

    /// What follows the first `phrase` outside parentheses.
    pub fn after(mut self, phrase: &str) -> Option<Self> {
        while !self.eat(phrase) {
            self.skip()?;
        }
        Some(self)
    }

    /// Passes over one token, or over a whole group in parentheses. One that is never closed runs to the end.
    pub fn skip(&mut self) -> Option<()> {
        if self.group().is_none() && self.take()?.is("(") {
            self.rest = &[];
        }
        Some(())
    }

    /// Takes a group in parentheses, and returns what is inside.
    pub fn group(&mut self) -> Option<Self> {
        self.peek().filter(|token| token.text == "(")?;
        let mut depth = 0;
        let closing = self.rest.iter().position(|token| {
            depth += nesting(token);
            depth == 0
        })?;
        let inside = Self { rest: &self.rest[1..closing], ..*self };
        self.rest = &self.rest[closing + 1..];
        Some(inside)
    }

    /// Takes tokens and groups until `is_end` says so of what is left.
    pub fn until(&mut self, is_end: impl Fn(&Self) -> bool) -> Self {
        let start = *self;
        while !is_end(self) && self.skip().is_some() {}
        self.since(start)
    }

    /// What has been taken since the cursor was `start`.
    pub fn since(&self, start: Self) -> Self {
        Self { rest: &start.rest[..start.rest.len() - self.rest.len()], ..start }
    }

    /// The parts between commas.
    pub fn list(self) -> impl Iterator<Item = Self> {
        let mut depth = 0;
        let parts = self.rest.split(move |token| {
            depth += nesting(token);
            depth == 0 && token.text == ","
        });
        parts.filter(|part| !part.is_empty()).map(move |rest| Self { rest, ..self })
    }

    /// Takes a name. PostgreSQL folds one without quotes to lower case.
    pub fn name(&mut self) -> Option<String> {
        // SQLite takes any string for a name, and MySQL can be set to take one in double quotes.
        let takes_any_text = self.dialect == Dialect::Sqlite;
        let token =
            self.take_if(|it| it.is_name() || (it.is_text() && (takes_any_text || it.text.starts_with('"'))))?;
        let folds = token.kind == TokenKind::Word && self.dialect == Dialect::Postgres;
        Some(if folds { token.text.to_ascii_lowercase() } else { token.value().into_owned() })
    }

    /// Takes names joined by points.
    pub fn path(&mut self) -> Option<Vec<String>> {
        let mut names = vec![self.name()?];
        while self.eat(".") {
            names.extend(self.name());
        }
        Some(names)
    }

    pub fn integer(&mut self) -> Option<i64> {
        let mut ahead = *self;
        let sign = if ahead.eat("-") { "-" } else { "" };
        let integer = format!("{sign}{}", ahead.take()?.text).parse().ok()?;
        *self = ahead;
        Some(integer)
    }

    /// Takes a string, with the character set that MySQL puts before it.
    pub fn text(&mut self) -> Option<String> {
        if matches!(self.rest, [set, text, ..] if set.text.starts_with('_') && text.is_text()) {
            self.take();
        }
        self.take_if(Token::is_text).map(|token| token.value().into_owned())
    }

    /// The tokens as they were written, on one line and without comments.
    pub fn spelling(&self) -> String {
        let (mut spelling, mut end) = (String::new(), None);
        for token in self.rest {
            if end.is_some_and(|end| end < token.start) {
                spelling.push(' ');
            }
            spelling.push_str(token.text);
            end = Some(token.end());
        }
        spelling
    }

    /// A sentence that says `what` should come next.
    pub fn expected(&self, what: &str) -> String {
        match self.peek() {
            Some(token) if token.kind == TokenKind::Broken => format!("{} is never closed.", quoted(token.text)),
            Some(token) => format!("Expected {what}, found {}.", quoted(token.text)),
            None => format!("Expected {what}, found the end."),
        }
    }
}

#[inline]
fn nesting(token: &Token<'_>) -> i32 {
    match token.text.as_bytes() {
        b"(" | b"[" => 1,
        b")" | b"]" => -1,
        _ => 0,
    }
}
