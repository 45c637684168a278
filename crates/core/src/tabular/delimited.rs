//! The rows of delimited text: which records are rows, and which of those are flawed.

use bumpalo::Bump;
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::footer::Footer;
use super::header::filled;
use super::{Batch, Cell, Flaw, Layout, Medium, ROW_LIMIT, Records, Row};
use crate::input::{AnyDecoder, NOT_TEXT};
use crate::wording::counted;

pub(crate) struct Delimited {
    decoder: AnyDecoder,
    text: String,
    unescaped: Bump,
    /// How much of `text` the last batch took.
    taken: usize,
    /// The line that follows that.
    line: u64,
    /// How long `text` must be before another try. It doubles, so that a long row is read in linear time.
    wanted: usize,
    /// The line of the latest empty record.
    last_empty: u64,
    /// The line of the first.
    pub repeated_header: Option<u64>,
    /// The sentence on one that was left out, or is in doubt.
    pub footer: Option<String>,
}

impl Delimited {
    pub fn new(decoder: AnyDecoder) -> Self {
        Self {
            decoder,
            text: String::new(),
            unescaped: Bump::new(),
            taken: 0,
            line: 1,
            wanted: 0,
            last_empty: 0,
            repeated_header: None,
            footer: None,
        }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.encoding()
    }

    pub fn read<'t>(&'t mut self, bytes: &[u8], is_last: bool, layout: &'t Layout) -> Result<Batch<'t>, String> {
        self.decoder.failed_at = self.decoder.failed_at.map(|at| at.saturating_sub(self.taken));
        self.text.drain(..std::mem::take(&mut self.taken));
        self.unescaped.reset();
        self.decoder.append(bytes, is_last, &mut self.text);
        let (text, mut batch) = (self.text.as_str(), Batch { layout, rows: Vec::new(), cells: Vec::new() });
        if text.len() < self.wanted && !is_last {
            return Ok(batch);
        }
        batch.cells.reserve(text.len().min(1 << 16) / 4);
        batch.rows.reserve(text.len().min(1 << 16) / 32);
        let mut records =
            Records::new(if is_last { text } else { whole_lines(text) }, layout.separator as u8, &self.unescaped);
        (records.line, records.counts_breaks) = (self.line, layout.medium != Medium::Sheet);
        let (widths, mut footer) = (layout.widths(), None::<Footer>);
        while !records.is_at_end() {
            let (position, line, first) = (records.position, records.line, batch.cells.len());
            let outcome = records.read(&mut batch.cells);
            let cells = &batch.cells[first..];
            let (line, flaw) = match outcome {
                Err(quote) if quote.is_open && !is_last && text.len() - position <= ROW_LIMIT => {
                    (records.position, records.line) = (position, line);
                    break;
                }
                _ if line < layout.first_line => continue,
                Err(quote) => (
                    quote.line,
                    Some(format!(
                        "a malformed quote starts in cell {}: close it, and double those inside",
                        cells.len()
                    )),
                ),
                Ok(()) if cells.iter().all(Cell::is_blank) => {
                    self.last_empty = line;
                    continue;
                }
                Ok(()) if layout.is_header(cells) => {
                    self.repeated_header.get_or_insert(line);
                    continue;
                }
                Ok(())
                    if self.decoder.failed_at.is_some_and(|at| at < records.position)
                        && cells.iter().any(|cell| cell.text.contains(NOT_TEXT)) =>
                {
                    (line, Some(format!("some bytes here are not {} text", self.decoder.encoding().name())))
                }
                Ok(()) => (line, raggedness(cells, widths)),
            };
            if footer.as_ref().is_none_or(|footer| !footer.goes_on(cells, &batch)) {
                let follows_empty_row = self.last_empty + 1 == line;
                footer = Footer::may_start(cells, layout).then_some(Footer {
                    position,
                    line,
                    rows_before: batch.rows.len(),
                    follows_empty_row,
                });
            }
            batch.rows.push(Row {
                line,
                flaw: flaw.map(|message| Flaw::syntax(message).into()),
                cells: first..batch.cells.len(),
            });
        }
        (self.taken, self.line) = (records.position, records.line);
        match footer {
            Some(footer) if is_last => self.footer = footer.take_from(&mut batch),
            Some(Footer { position, line, rows_before, follows_empty_row }) => {
                batch.rows.truncate(rows_before);
                (self.taken, self.line, self.last_empty) =
                    (position, line, if follows_empty_row { line - 1 } else { 0 });
            }
            None => {}
        }
        self.wanted = (text.len() - self.taken) * 2;
        if self.wanted > ROW_LIMIT * 4 {
            return Err(format!("Line {} is over the limit of {} MiB for one row.", self.line, ROW_LIMIT >> 20));
        }
        Ok(batch)
    }
}

/// How far a reader has come in a file that can be taken up between two rows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bookmark {
    /// None while all is ASCII.
    pub encoding: Option<String>,
    line: u64,
    repeated_header: Option<u64>,
}

impl Delimited {
    /// Its lines count from 1.
    pub fn resumed(bookmark: &Bookmark) -> Self {
        Self::new(AnyDecoder::resumed(bookmark.encoding.as_ref().and_then(|name| Encoding::for_label(name.as_bytes()))))
    }

    pub fn bookmark(&self, layout: &Layout) -> Option<Bookmark> {
        (self.decoder.is_resumable() && self.line >= layout.first_line).then(|| Bookmark {
            encoding: self.decoder.choice().map(|encoding| encoding.name().to_owned()),
            line: self.line,
            repeated_header: self.repeated_header,
        })
    }

    /// Has the next bytes read at once, however few they are.
    pub fn hurry(&mut self) {
        self.wanted = 0;
    }

    /// An empty row bears on what follows it, which may be a footer.
    pub fn is_at_rest(&self) -> bool {
        self.taken == self.text.len() && self.last_empty + 1 != self.line && self.decoder.is_resumable()
    }

    /// Moves past the lines that a resumed reader has read, and returns how many came before them.
    pub fn pass(&mut self, end: &Bookmark) -> u64 {
        let before = self.line - 1;
        self.line = before + end.line;
        self.repeated_header = self.repeated_header.or(end.repeated_header.map(|line| before + line));
        before
    }
}

/// Up to the last line end that is sure to be complete.
fn whole_lines(text: &str) -> &str {
    let text = text.strip_suffix('\r').unwrap_or(text);
    &text[..memchr::memrchr2(b'\n', b'\r', text.as_bytes()).map_or(0, |end| end + 1)]
}

/// Empty cells past the last column do no harm.
#[inline(always)]
fn raggedness(cells: &[Cell<'_>], [least, most]: [usize; 2]) -> Option<String> {
    let is_ragged = cells.len() < least || (cells.len() > most && filled(&cells[most..]) > 0);
    is_ragged.then(|| {
        format!(
            "expected {} as in the header, found {}",
            counted(if cells.len() < least { least } else { most }, "cell"),
            cells.len()
        )
    })
}

impl Layout {
    /// The fewest cells that a row has, and the most. A sheet keeps each cell in its column.
    fn widths(&self) -> [usize; 2] {
        let named = self.headings.iter().rposition(|heading| !heading.is_empty());
        match self.medium {
            Medium::Sheet => [0, self.headings.len()],
            _ => [named.map_or(self.headings.len(), |last| last + 1), self.headings.len()],
        }
    }

    #[inline(always)]
    fn is_header(&self, cells: &[Cell<'_>]) -> bool {
        cells.len() > 1
            && self.header_line.is_some()
            && self.headings.len() > 1
            && cells.iter().zip(&self.headings).all(|(cell, heading)| {
                // Where files have been joined, each header comes with its byte-order mark.
                cell.text.len() >= heading.len()
                    && cell.trimmed().trim_start_matches('\u{FEFF}').eq_ignore_ascii_case(heading)
            })
    }
}
