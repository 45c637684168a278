//! Splits delimited text into records. The `csv` crate lets a quote that was left open swallow the lines after it without
//! a word, so this is ours.

use bumpalo::Bump;
use memchr::memchr2;
use wide::u8x16;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Cell<'t> {
    pub text: &'t str,
    pub is_quoted: bool,
}

pub(super) struct MalformedQuote {
    pub line: u64,
    /// Whether more text could yet close it.
    pub is_open: bool,
}

#[derive(Clone)]
pub(super) struct Records<'t> {
    text: &'t str,
    /// Holds the cells that had doubled quotes.
    unescaped: &'t Bump,
    separator: u8,
    pub position: usize,
    /// The line on which the next record starts.
    pub line: u64,
    /// Whether a line break inside a cell starts a line. In a sheet it does not.
    pub counts_breaks: bool,
}

impl<'t> Cell<'t> {
    #[inline]
    pub fn is_blank(&self) -> bool {
        self.trimmed().is_empty()
    }

    #[inline(always)]
    pub fn trimmed(&self) -> &'t str {
        match self.text.as_bytes() {
            [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] | [] => self.text,
            _ => self.text.trim(),
        }
    }
}

impl<'t> Records<'t> {
    pub fn new(text: &'t str, separator: u8, unescaped: &'t Bump) -> Self {
        Self { text, unescaped, separator, position: 0, line: 1, counts_breaks: true }
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.text.len()
    }

    /// Appends the cells of the next record. A malformed quote costs the rest of the line that it starts on, and no more;
    /// that rest is the last cell.
    #[inline(always)]
    pub fn read(&mut self, cells: &mut Vec<Cell<'t>>) -> Result<(), MalformedQuote> {
        let bytes = self.text.as_bytes();
        loop {
            let (start, mut end) = (self.position, self.next_mark(self.position));
            if bytes.get(end) == Some(&b'"') && bytes[start..end].iter().all(|&byte| byte == b' ') {
                end = self.quoted(end + 1, cells).inspect_err(|_| self.give_up(cells))?;
            } else {
                while bytes.get(end) == Some(&b'"') {
                    end = self.next_mark(end + 1);
                }
                cells.push(Cell { text: &self.text[start..end], is_quoted: false });
            }
            if bytes.get(end) != Some(&self.separator) {
                self.finish_line(end);
                return Ok(());
            }
            self.position = end + 1;
        }
    }

    /// The first separator, quote or line end from `at` on. Most cells are shorter than a call of `memchr` takes to start.
    #[inline(always)]
    fn next_mark(&self, mut at: usize) -> usize {
        let (bytes, marks) = (self.text.as_bytes(), [self.separator, b'"', b'\n', b'\r']);
        while let Some(&block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
            let is = |mark: usize| u8x16::from_array(block).simd_eq(u8x16::splat(marks[mark]));
            let found = (is(0) | is(1) | is(2) | is(3)).to_bitmask();
            if found != 0 {
                return at + found.trailing_zeros() as usize;
            }
            at += 16;
        }
        bytes[at..].iter().position(|byte| marks.contains(byte)).map_or(bytes.len(), |offset| at + offset)
    }

    /// Takes the cell whose text starts at `start`, and returns where the separator or line end after it is.
    #[inline(always)]
    fn quoted(&mut self, start: usize, cells: &mut Vec<Cell<'t>>) -> Result<usize, MalformedQuote> {
        let (bytes, mut end, mut breaks, mut has_quotes) = (self.text.as_bytes(), start, 0, false);
        loop {
            end = self.next_mark(end);
            match bytes[end..] {
                [b'"', b'"', ..] => (end, has_quotes) = (end + 2, true),
                [b'"', ..] => break,
                [b'\r', b'\n', ..] => end += 1,
                [b'\r' | b'\n', ..] => (end, breaks) = (end + 1, breaks + 1),
                [_, ..] => end += 1,
                [] => return Err(MalformedQuote { line: self.line, is_open: true }),
            }
        }
        let after = end + 1 + bytes[end + 1..].iter().take_while(|&&byte| byte == b' ').count();
        if bytes.get(after).is_some_and(|next| ![self.separator, b'\n', b'\r'].contains(next)) {
            return Err(MalformedQuote { line: self.line, is_open: false });
        }
        let text = &self.text[start..end];
        cells.push(Cell {
            text: if has_quotes { self.unescaped.alloc_str(&text.replace("\"\"", "\"")) } else { text },
            is_quoted: true,
        });
        self.line += breaks * u64::from(self.counts_breaks);
        Ok(after)
    }

    #[cold]
    fn give_up(&mut self, cells: &mut Vec<Cell<'t>>) {
        let rest = &self.text[self.position..];
        let length = memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        cells.push(Cell { text: &rest[..length], is_quoted: false });
        self.finish_line(self.position + length);
    }

    #[inline(always)]
    fn finish_line(&mut self, end: usize) {
        let is_pair = self.text.as_bytes()[end..].starts_with(b"\r\n");
        (self.position, self.line) = ((end + 1 + usize::from(is_pair)).min(self.text.len()), self.line + 1);
    }
}

/// Each record with its line, and whether its quotes are well formed.
impl<'t> Iterator for Records<'t> {
    type Item = (u64, Vec<Cell<'t>>, bool);

    fn next(&mut self) -> Option<Self::Item> {
        let (line, mut cells) = (self.line, Vec::new());
        let is_well_formed = (!self.is_at_end()).then(|| self.read(&mut cells).is_ok())?;
        Some((line, cells, is_well_formed))
    }
}
