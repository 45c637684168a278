//! The rows of delimited text: which records are rows, and which of those are flawed.

use bumpalo::Bump;
use encoding_rs::Encoding;

use super::header::filled;
use super::{Batch, Cell, Flaw, Layout, Medium, ROW_LIMIT, Records, Row};
use crate::input::{AnyDecoder, NOT_TEXT};
use crate::wording::counted;

/// The most lines of notes beneath a table.
const NOTES: usize = 20;

pub(super) struct Delimited {
    decoder: AnyDecoder,
    text: String,
    unescaped: Bump,
    /// How much of `text` the last batch took, and the line that follows.
    taken: (usize, u64),
    /// How long `text` must be before another try. It doubles, so that a long row is read in linear time.
    wanted: usize,
    /// The line of the latest empty record.
    last_empty: u64,
    /// The lines of the first few.
    pub repeated_headers: Vec<u64>,
    /// The lines of the notes beneath the table, and their first text.
    pub notes: (Vec<u64>, String),
}

/// Where some rows start that are notes if nothing else follows them.
struct Notes {
    position: usize,
    line: u64,
    rows_before: usize,
}

impl Delimited {
    pub fn new(encoding: Option<&'static Encoding>) -> Self {
        Self {
            decoder: AnyDecoder::new(encoding),
            text: String::new(),
            unescaped: Bump::new(),
            taken: (0, 1),
            wanted: 0,
            last_empty: 0,
            repeated_headers: Vec::new(),
            notes: Default::default(),
        }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.encoding()
    }

    pub fn read<'t>(&'t mut self, bytes: &[u8], is_last: bool, layout: &'t Layout) -> Result<Batch<'t>, String> {
        let Self { decoder, text, unescaped, taken, wanted, last_empty, repeated_headers, notes: left_out } = self;
        text.drain(..std::mem::take(&mut taken.0));
        unescaped.reset();
        decoder.append(bytes, is_last, text);
        let (text, mut batch) = (text.as_str(), Batch { layout, rows: Vec::new(), cells: Vec::new() });
        if text.len() < *wanted && !is_last {
            return Ok(batch);
        }
        batch.cells.reserve(text.len().min(1 << 16) / 4);
        batch.rows.reserve(text.len().min(1 << 16) / 32);
        let mut records =
            Records::new(if is_last { text } else { whole_lines(text) }, layout.separator as u8, unescaped);
        (records.line, records.counts_breaks) = (taken.1, layout.medium != Medium::Sheet);
        let (widths, mut notes) = (layout.widths(), None::<Notes>);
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
                    *last_empty = line;
                    continue;
                }
                Ok(()) if layout.is_header(cells) => {
                    repeated_headers.extend((repeated_headers.len() < 3).then_some(line));
                    continue;
                }
                Ok(()) if decoder.has_failed && cells.iter().any(|cell| cell.text.contains(NOT_TEXT)) => {
                    (line, Some(format!("some bytes here are not {} text", decoder.encoding().name())))
                }
                Ok(()) => (line, raggedness(cells, widths)),
            };
            notes = match notes {
                Some(notes) => {
                    Some(notes).filter(|it| batch.rows.len() - it.rows_before < NOTES && layout.is_prose(cells))
                }
                None => ((layout.has_title || *last_empty + 1 == line) && layout.starts_notes(cells))
                    .then_some(Notes { position, line, rows_before: batch.rows.len() }),
            };
            batch.rows.push(Row { line, flaw: flaw.map(Flaw::syntax), cells: first..batch.cells.len() });
        }
        *taken = (records.position, records.line);
        if let Some(Notes { position, line, rows_before }) = notes {
            let rows = batch.rows.split_off(rows_before);
            if is_last {
                *left_out = (rows.iter().map(|row| row.line).collect(), batch.cells(&rows[0])[0].trimmed().to_owned());
            }
            (*taken, *last_empty) = ((position, line), line - 1);
        }
        if text.len() - taken.0 > ROW_LIMIT * 2 {
            return Err(format!("Line {} is over the limit of {} MiB for one row.", taken.1, ROW_LIMIT >> 20));
        }
        *wanted = (text.len() - taken.0) * 2;
        Ok(batch)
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
    is_ragged.then(|| format!("expected {} as in the header, found {}", counted(least, "cell"), cells.len()))
}

impl Layout {
    /// The fewest cells that a row has, and the most. A sheet keeps each cell in its column.
    fn widths(&self) -> [usize; 2] {
        let named = self.headings.iter().rposition(|heading| !heading.is_empty());
        match self.medium {
            Medium::Sheet => [0, usize::MAX],
            _ => [named.map_or(self.headings.len(), |last| last + 1), self.headings.len()],
        }
    }

    #[inline(always)]
    fn is_header(&self, cells: &[Cell<'_>]) -> bool {
        cells.len() > 1
            && self.header_line.is_some()
            && self.headings.len() > 1
            && cells.iter().zip(&self.headings).all(|(cell, heading)| cell.trimmed() == heading)
    }

    /// A remark in the first cell alone, where the rows are full.
    #[inline(always)]
    fn starts_notes(&self, cells: &[Cell<'_>]) -> bool {
        self.is_dense && cells[1..].iter().all(Cell::is_blank) && self.is_prose(cells)
    }

    fn is_prose(&self, cells: &[Cell<'_>]) -> bool {
        let is_code = |text: &str| text.contains(char::is_numeric) && !text.contains(' ');
        filled(cells) * 2 < self.headings.len() && !cells.iter().any(|cell| is_code(cell.trimmed()))
    }
}
