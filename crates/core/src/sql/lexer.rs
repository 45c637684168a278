//! SQL text as tokens. It never fails: what it cannot make out is a broken token, and it carries on.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memmem};

use super::Dialect;
use super::escapes::{as_in_c, as_in_mysql, unescape};

/// Each quote that is never closed costs a search of all the rest, so after this many the rest is given up.
const BROKEN_LIMIT: u32 = 100;
const LONG_SYMBOLS: [&str; 16] =
    ["->>", "!~~", "~~*", "<=>", "::", "<=", ">=", "<>", "!=", "==", "||", "&&", "~~", "->", "~*", "!~"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword, or a name without quotes.
    Word,
    /// A name in quotes or brackets.
    Name,
    Text,
    /// Text in which a backslash starts an escape.
    EscapedText,
    /// `0x1F` or `x'1F'`.
    Bytes,
    /// `b'101'`.
    Bits,
    Number,
    Symbol,
    /// A quote or a comment that is never closed, to the end of its line.
    Broken,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    pub start: usize,
}

impl<'t> Token<'t> {
    /// Whether this is the keyword or symbol `word`, in any case.
    #[inline]
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Name)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, TokenKind::Text | TokenKind::EscapedText)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// What the token stands for, without its prefix, quotes and escapes.
    pub fn value(&self) -> Cow<'t, str> {
        let text = self.text;
        let quoted = || {
            let opening = text.find(['\'', '"', '`', '[']).unwrap_or(0);
            (&text[opening + 1..text.len() - 1], char::from(text.as_bytes()[text.len() - 1]))
        };
        match self.kind {
            TokenKind::Text if text.starts_with('$') => {
                let tag = text[1..].find('$').map_or(0, |length| length + 2);
                text[tag..text.len() - tag].into()
            }
            TokenKind::Bytes if text.starts_with('0') => text[2..].into(),
            TokenKind::Name | TokenKind::Text | TokenKind::Bytes | TokenKind::Bits => unescape(quoted(), None),
            TokenKind::EscapedText => {
                unescape(quoted(), Some(if text.starts_with(['E', 'e']) { as_in_c } else { as_in_mysql }))
            }
            _ => text.into(),
        }
    }
}

#[derive(Clone)]
pub struct Lexer<'t> {
    text: &'t str,
    /// Where the next token is looked for. A caller moves it to pass over what is not SQL.
    pub at: usize,
    dialect: Dialect,
    /// Inside MySQL's `/*!50001 ... */`, which holds code.
    in_conditional: bool,
    broken: u32,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, dialect: Dialect) -> Self {
        Self { text, at: 0, dialect, in_conditional: false, broken: 0 }
    }

    /// Passes over the rest of the line, and returns it.
    pub fn rest_of_line(&mut self) -> &'t str {
        let start = self.at;
        self.at += line_length(&self.text.as_bytes()[start..]);
        &self.text[start..self.at]
    }

    /// The length of the white space or comment that `rest` starts with; zero if it starts a token.
    #[inline]
    fn gap(&mut self, rest: &[u8]) -> usize {
        match rest {
            [b' ' | b'\t'..=b'\r', ..] => 1,
            [b'-', b'-', ..] => line_length(rest),
            [b'#', ..] if self.dialect.has_backslash_escapes() => line_length(rest),
            [b'/', b'*', b'!', version @ ..] if self.dialect == Dialect::Mysql => {
                self.in_conditional = true;
                3 + run(version, |byte| byte.is_ascii_digit())
            }
            [b'*', b'/', ..] if std::mem::take(&mut self.in_conditional) => 2,
            [b'/', b'*', ..] => self.block_comment(rest).unwrap_or(0),
            // A byte-order mark where files were joined, and the no-break space of text copied from a web page.
            [0xEF, 0xBB, 0xBF, ..] => 3,
            [0xC2, 0xA0, ..] => 2,
            _ => 0,
        }
    }

    fn block_comment(&self, rest: &[u8]) -> Option<usize> {
        let nests = matches!(self.dialect, Dialect::Postgres | Dialect::Sqlserver);
        let (mut at, mut depth) = (2, 1);
        while depth > 0 {
            at += memchr2(b'*', b'/', &rest[at..])?;
            match rest[at..] {
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                [b'/', b'*', ..] if nests => (at, depth) = (at + 2, depth + 1),
                _ => at += 1,
            }
        }
        Some(at)
    }

    /// The kind and length of the token that `rest` starts with. None if it is never closed.
    #[inline]
    fn measure(&self, rest: &[u8]) -> Option<(TokenKind, usize)> {
        let has_brackets = matches!(self.dialect, Dialect::Standard | Dialect::Sqlite | Dialect::Sqlserver);
        let text = |prefix: usize, has_backslashes: bool| {
            let kind = if has_backslashes { TokenKind::EscapedText } else { TokenKind::Text };
            Some((kind, prefix + quoted(&rest[prefix..], rest[prefix], has_backslashes)?))
        };
        let name = |closing| {
            let length = quoted(rest, closing, false).filter(|&length| !rest[..length].contains(&b'\n'));
            Some((TokenKind::Name, length?))
        };
        match rest {
            [b'\'', ..] => text(0, self.dialect.has_backslash_escapes()),
            [b'"', ..] if self.dialect.has_backslash_escapes() => text(0, true),
            [b'N' | b'n', b'\'', ..] => text(1, self.dialect.has_backslash_escapes()),
            [b'E' | b'e', b'\'', ..] => text(1, true),
            [b'X' | b'x', b'\'', ..] => Some((TokenKind::Bytes, text(1, false)?.1)),
            [b'B' | b'b', b'\'', ..] => Some((TokenKind::Bits, text(1, false)?.1)),
            [quote @ (b'"' | b'`'), ..] => name(*quote),
            [b'[', next, ..] if has_brackets && *next != b']' => name(b']'),
            [b'0', b'x', digits @ ..] => Some((TokenKind::Bytes, 2 + run(digits, |byte| byte.is_ascii_hexdigit()))),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Some(number(rest)),
            [b'$', tag @ ..] if self.dialect == Dialect::Postgres => {
                let length = run(tag, |byte| is_in_word(byte) && byte != b'$');
                if tag.get(length) != Some(&b'$') {
                    return Some((TokenKind::Symbol, 1));
                }
                let (tag, body) = rest.split_at(length + 2);
                Some((TokenKind::Text, memmem::find(body, tag)? + 2 * tag.len()))
            }
            [b'/', b'*', ..] => None,
            [b'@' | b'#', tail @ ..] => Some((TokenKind::Word, 1 + run(tail, is_in_word))),
            [first, ..] if is_in_word(*first) && *first != b'$' => Some((TokenKind::Word, word_length(rest))),
            [b'(' | b')' | b',' | b';' | b'.', ..] => Some((TokenKind::Symbol, 1)),
            _ => {
                let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.as_bytes()));
                Some((TokenKind::Symbol, long.map_or(1, |symbol| symbol.len())))
            }
        }
    }
}

impl<'t> Iterator for Lexer<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let bytes = self.text.as_bytes();
        while let gap @ 1.. = self.gap(&bytes[self.at..]) {
            self.at += gap;
        }
        let (start, rest) = (self.at, Some(&bytes[self.at..]).filter(|rest| !rest.is_empty())?);
        let (kind, length) = self.measure(rest).unwrap_or_else(|| {
            self.broken += 1;
            (TokenKind::Broken, if self.broken < BROKEN_LIMIT { line_length(rest) } else { rest.len() })
        });
        self.at += length;
        Some(Token { kind, text: &self.text[start..self.at], start })
    }
}

#[inline]
fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

#[inline]
fn run(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !belongs(byte)).unwrap_or(bytes.len())
}

#[inline]
fn word_length(rest: &[u8]) -> usize {
    let ends = |at: usize| !is_in_word(rest[at]) || rest[at..].starts_with(&[0xC2, 0xA0]);
    (1..rest.len()).find(|&at| ends(at)).unwrap_or(rest.len())
}

fn line_length(rest: &[u8]) -> usize {
    memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
}

/// The length up to and with the closing quote. A doubled one does not close.
pub(super) fn quoted(rest: &[u8], closing: u8, has_backslashes: bool) -> Option<usize> {
    let mut at = 1;
    loop {
        let tail = rest.get(at..)?;
        at += if has_backslashes { memchr2(closing, b'\\', tail) } else { memchr(closing, tail) }?;
        if rest[at] == closing && rest.get(at + 1) != Some(&closing) {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// In MySQL a name may start with digits, as `2fa` does.
fn number(rest: &[u8]) -> (TokenKind, usize) {
    let digits = |from: usize| from + run(&rest[from..], |byte| byte.is_ascii_digit());
    let whole = digits(0);
    let mut end = if rest.get(whole) == Some(&b'.') { digits(whole + 1) } else { whole };
    match rest[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end = digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = digits(end + 2),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] if end == whole => return (TokenKind::Word, word_length(rest)),
        _ => {}
    }
    (TokenKind::Number, end)
}
