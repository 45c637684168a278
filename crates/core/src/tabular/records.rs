//! Splits delimited text into records. The `csv` crate lets a quote that was left open swallow the lines after it without
//! a word, so this is ours.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3};

#[derive(Debug, Clone, PartialEq)]
pub struct Record<'t> {
    /// The line on which it starts.
    pub line: u64,
    pub cells: Vec<Cell<'t>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cell<'t> {
    pub text: Cow<'t, str>,
    pub is_quoted: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Malformed {
    pub line: u64,
    pub message: String,
}

#[derive(Clone)]
pub struct Records<'t> {
    rest: &'t str,
    separator: u8,
    line: u64,
}

impl Cell<'_> {
    pub fn is_blank(&self) -> bool {
        !self.is_quoted && self.text.trim().is_empty()
    }
}

impl<'t> Records<'t> {
    pub fn new(text: &'t str, separator: u8) -> Self {
        Self { rest: text, separator, line: 1 }
    }

    pub fn separator(&self) -> u8 {
        self.separator
    }

    /// Takes a cell, up to the separator or line end after it. None, with nothing taken, if its quote is malformed.
    fn cell(&mut self) -> Option<Cell<'t>> {
        let Some(inside) = self.rest.trim_start_matches(' ').strip_prefix('"') else {
            let end = memchr3(self.separator, b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
            let text;
            (text, self.rest) = self.rest.split_at(end);
            return Some(Cell { text: text.into(), is_quoted: false });
        };
        let mut end = memchr(b'"', inside.as_bytes())?;
        while inside[end + 1..].starts_with('"') {
            end += 2 + memchr(b'"', &inside.as_bytes()[end + 2..])?;
        }
        let (text, rest) = (&inside[..end], inside[end + 1..].trim_start_matches(' '));
        rest.bytes().next().is_none_or(|next| [self.separator, b'\n', b'\r'].contains(&next)).then_some(())?;
        self.rest = rest;
        self.line += (text.matches(['\n', '\r']).count() - text.matches("\r\n").count()) as u64;
        let text = if text.contains('"') { text.replace("\"\"", "\"").into() } else { text.into() };
        Some(Cell { text, is_quoted: true })
    }

    fn finish_line(&mut self) {
        let end = memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let rest = &self.rest[end..];
        self.rest = rest.strip_prefix("\r\n").or_else(|| rest.get(1..)).unwrap_or_default();
        self.line += 1;
    }
}

/// A malformed quote costs the rest of the line that it starts on, and no more.
impl<'t> Iterator for Records<'t> {
    type Item = Result<Record<'t>, Malformed>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, mut cells) = (self.line, Vec::new());
        let record = loop {
            let Some(cell) = self.cell() else {
                let message =
                    format!("a malformed quote starts in cell {}: close it, and double those inside", cells.len() + 1);
                break Err(Malformed { line: self.line, message });
            };
            cells.push(cell);
            match self.rest.strip_prefix(char::from(self.separator)) {
                Some(rest) => self.rest = rest,
                None => break Ok(Record { line, cells }),
            }
        };
        self.finish_line();
        Some(record)
    }
}
