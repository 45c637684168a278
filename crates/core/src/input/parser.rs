//! A pull parser for the JSON that devices send, built to confirm what its caller expects.
//!
//! It reads the common forms itself: a key is one comparison, a string is scanned sixteen bytes at a time, and a number
//! is converted while it is checked. The rest is left to jiter: `\u` escapes, rare numbers, deep nesting, and saying what is
//! wrong with a broken value.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType};

use super::strings::{next_special, past_common_escapes, unescape, unescaped};
use crate::value::Decimal;

/// How deep a value is skipped without jiter.
const COMMON_DEPTH: u8 = 32;

/// The text is not JSON. [`Parser::error`] says why.
#[derive(Debug)]
pub struct Broken;

pub type Parsed<T> = Result<T, Broken>;

/// A JSON value that is neither null nor a container.
#[derive(Debug, Clone, Copy)]
pub enum Token<'a> {
    Boolean(bool),
    Number(&'a Decimal),
    /// A number past the limit of digits.
    LongNumber,
    Text(&'a str),
}

/// A key as it is most likely spelt, with its quotes and colon, ready to be compared at once.
#[derive(Debug)]
pub struct ExpectedKey {
    head: u128,
    mask: u128,
    spelling: Box<[u8]>,
}

pub struct Parser<'a> {
    text: &'a str,
    position: usize,
}

/// Where the text of a string with escapes is put.
#[derive(Default)]
pub struct Scratch {
    text: String,
    tape: Vec<u8>,
}

impl ExpectedKey {
    pub fn new(key: &str) -> Self {
        let spelling = format!("{}:", serde_json::Value::from(key)).into_bytes();
        let packed = |bytes: &mut dyn Iterator<Item = u8>| {
            bytes.take(16).enumerate().map(|(at, byte)| u128::from(byte) << (8 * at)).sum()
        };
        let (head, mask) = (packed(&mut spelling.iter().copied()), packed(&mut spelling.iter().map(|_| 0xFF)));
        Self { head, mask, spelling: spelling.into() }
    }
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.position
    }

    /// Goes to where it has been before.
    pub fn return_to(&mut self, position: usize) {
        self.position = position;
    }

    /// What has been read since `start`.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.position]
    }

    /// Moves past white space and returns the next byte, or zero at the end.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.text.as_bytes().get(self.position) {
                Some(&byte) if byte > b' ' => return byte,
                Some(b' ' | b'\n' | b'\t' | b'\r') => self.position += 1,
                _ => return 0,
            }
        }
    }

    /// Enters the container at hand, which ends with `close`, and says whether it holds anything.
    #[inline(always)]
    pub fn open(&mut self, close: u8) -> bool {
        self.position += 1;
        let is_empty = self.peek() == close;
        self.position += usize::from(is_empty);
        !is_empty
    }

    /// After a value in a container, says whether another follows.
    #[inline(always)]
    pub fn has_more(&mut self, close: u8) -> Parsed<bool> {
        let byte = self.peek();
        self.position += 1;
        if byte == b',' || byte == close { Ok(byte == b',') } else { Err(Broken) }
    }

    /// Reads the next key and its colon if they are spelt as `expected`.
    #[inline(always)]
    pub fn accept_key(&mut self, expected: &ExpectedKey) -> bool {
        self.peek();
        let (rest, length) = (self.rest(), expected.spelling.len());
        let is_it = rest.first_chunk().is_some_and(|&head| u128::from_le_bytes(head) & expected.mask == expected.head)
            && (length <= 16 || rest.starts_with(&expected.spelling));
        if is_it {
            self.position += length;
        }
        is_it
    }

    /// Reads a key and its colon.
    #[inline(always)]
    pub fn key<'s>(&mut self, scratch: &'s mut Scratch) -> Parsed<&'s str>
    where
        'a: 's,
    {
        self.key_with(Some(scratch))
    }

    #[inline(always)]
    fn key_with<'s>(&mut self, scratch: Option<&'s mut Scratch>) -> Parsed<&'s str>
    where
        'a: 's,
    {
        let key = if self.peek() == b'"' { self.string(scratch)? } else { return Err(Broken) };
        self.peek();
        self.word(b":").map(|()| key)
    }

    #[inline(always)]
    pub fn null(&mut self) -> Parsed<()> {
        self.word(b"null")
    }

    /// Reads the scalar that starts with `first`. Without `scratch`, escapes stay as they are.
    ///
    /// The token is handed on rather than returned, so that `take` is compiled once for each kind of token and no enum
    /// is ever built in memory.
    #[inline(always)]
    pub fn token<T>(
        &mut self,
        first: u8,
        scratch: Option<&mut Scratch>,
        take: impl FnOnce(Token<'_>) -> T,
    ) -> Parsed<T> {
        Ok(match first {
            b'"' => take(Token::Text(self.string(scratch)?)),
            b't' | b'f' => take(Token::Boolean(self.boolean()?)),
            _ => match Decimal::scan(self.rest()) {
                Some((number, length)) => {
                    self.position += length;
                    take(Token::Number(&number))
                }
                None => self.rare_number(take)?,
            },
        })
    }

    pub fn skip(&mut self) -> Parsed<()> {
        let start = self.position;
        self.skip_common(COMMON_DEPTH).or_else(|Broken| {
            self.position = start;
            self.skip_rare()
        })
    }

    fn skip_common(&mut self, depth: u8) -> Parsed<()> {
        let close = match self.peek() {
            b'{' => b'}',
            b'[' => b']',
            b'n' => return self.null(),
            first => return self.token(first, None, |_| ()),
        };
        let (depth, mut has_more) = (depth.checked_sub(1).ok_or(Broken)?, self.open(close));
        while has_more {
            if close == b'}' {
                self.key_with(None)?;
            }
            self.skip_common(depth)?;
            has_more = self.has_more(close)?;
        }
        Ok(())
    }

    #[cold]
    fn skip_rare(&mut self) -> Parsed<()> {
        let mut json = Jiter::new(self.rest());
        json.next_skip().map_err(|_| Broken)?;
        self.position += json.current_index();
        Ok(())
    }

    /// What is wrong with the value that the text starts with.
    #[cold]
    pub fn error(&self) -> JiterError {
        let unexplained = JiterErrorType::JsonError(JsonErrorType::ExpectedSomeValue);
        Jiter::new(self.text.as_bytes())
            .next_skip()
            .err()
            .unwrap_or(JiterError { error_type: unexplained, index: self.position })
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.position..).unwrap_or_default()
    }

    #[inline(always)]
    fn word<const N: usize>(&mut self, word: &[u8; N]) -> Parsed<()> {
        let is_there = self.rest().first_chunk() == Some(word);
        self.position += N;
        if is_there { Ok(()) } else { Err(Broken) }
    }

    #[inline(always)]
    fn boolean(&mut self) -> Parsed<bool> {
        let is_true = self.rest().starts_with(b"true");
        let is_either = is_true | self.rest().starts_with(b"false");
        self.position += 5 - usize::from(is_true);
        if is_either { Ok(is_true) } else { Err(Broken) }
    }

    #[inline(never)]
    fn rare_number<T>(&mut self, take: impl FnOnce(Token<'_>) -> T) -> Parsed<T> {
        let mut json = Jiter::new(self.rest());
        let number = Decimal::parse(json.next_number_bytes().map_err(|_| Broken)?);
        self.position += json.current_index();
        Ok(take(number.as_ref().map_or(Token::LongNumber, Token::Number)))
    }

    #[inline(always)]
    fn string<'s>(&mut self, scratch: Option<&'s mut Scratch>) -> Parsed<&'s str>
    where
        'a: 's,
    {
        let start = self.position + 1;
        let end = next_special(self.text.as_bytes(), start);
        if self.text.as_bytes().get(end) != Some(&b'"') {
            return self.escaped_string(end, scratch);
        }
        self.position = end + 1;
        self.text.get(start..end).ok_or(Broken)
    }

    #[inline(never)]
    fn escaped_string<'s>(&mut self, mut at: usize, scratch: Option<&'s mut Scratch>) -> Parsed<&'s str>
    where
        'a: 's,
    {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        if let Some(scratch) = scratch {
            let Scratch { text, tape } = scratch;
            if let Some(end) = unescape(bytes, start + 1, tape) {
                self.position = end + 1;
                return simdutf8::basic::from_utf8(tape).map_err(|_| Broken);
            }
            let mut json = Jiter::with_tape(self.rest(), std::mem::take(tape));
            json.known_str().map_err(|_| Broken)?.clone_into(text);
            self.position += json.current_index();
            *tape = json.into_tape();
            return Ok(text);
        }
        loop {
            at = past_common_escapes(bytes, at);
            match bytes[at..] {
                [b'"', ..] => break self.position = at + 1,
                [b'\\', letter, ..] if unescaped(letter).is_some() => at += 2,
                _ => break self.skip_rare()?,
            }
        }
        Ok(&self.text[start + 1..self.position - 1])
    }
}

impl Parser<'_> {
    /// The length of the value that `text` starts with.
    pub fn length_of_value(text: &str) -> Result<usize, jiter::JiterError> {
        let mut json = Parser::new(text);
        json.skip().map(|()| json.position()).map_err(|_| json.error())
    }
}
