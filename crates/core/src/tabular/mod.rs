//! The one reader of delimited text, as people really save it: with any separator, a title above the header, empty rows,
//! and their own way to write dates and numbers.

mod conventions;
mod records;

use std::borrow::Cow;

pub use self::conventions::{Conventions, DecimalMark, Question};
pub use self::records::{Cell, Malformed, Record, Records};
use crate::table::{Family, FieldType};
use crate::wording::counted;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many records are searched for the header.
const HEAD: usize = 50;

/// A text from its header on.
#[derive(Clone)]
pub struct Tabular<'t> {
    pub header: Vec<String>,
    pub header_line: u64,
    records: Records<'t>,
    /// Whether the header has a space after each separator, so that the rows' are no part of their values either.
    is_padded: bool,
    /// Whether every cell is in quotes, so that `""` is no more than an empty cell.
    quotes_all: bool,
}

impl<'t> Tabular<'t> {
    /// The separator and the header are those that give the most cells for which `is_known`. None if none gives any.
    pub fn find(text: &'t str, is_known: impl Fn(&str) -> bool) -> Option<Self> {
        let mut best: Option<(usize, Self)> = None;
        for separator in SEPARATORS {
            let mut records = Records::new(text, separator);
            for _ in 0..HEAD {
                let Some(Ok(Record { cells, line })) = records.next() else { continue };
                let known = cells.iter().filter(|cell| is_known(&cell.text)).count();
                if known > best.as_ref().map_or(0, |(most, _)| *most) {
                    let is_padded = cells.len() > 1 && cells[1..].iter().all(|cell| cell.text.starts_with(' '));
                    let first_rows = records.clone().take(HEAD).flatten().flat_map(|record| record.cells);
                    let quotes_all = cells.iter().cloned().chain(first_rows).all(|cell| cell.is_quoted);
                    let mut header: Vec<String> = cells.iter().map(|cell| cell.text.trim().to_owned()).collect();
                    while header.pop_if(|name| name.is_empty()).is_some() {}
                    best = Some((
                        known,
                        Self { header, header_line: line, records: records.clone(), is_padded, quotes_all },
                    ));
                }
                // What follows a row of nothing but known names is data, whatever it says.
                if known > 1 && known == cells.iter().filter(|cell| !cell.is_blank()).count() {
                    break;
                }
            }
        }
        best.map(|(_, tabular)| tabular)
    }

    /// The records below the header that are not empty, each with a cell for every column.
    pub fn rows(&self) -> impl Iterator<Item = Result<Record<'t>, Malformed>> + use<'t> {
        let width = self.header.len();
        let is_empty = |record: &Record<'_>| record.cells.iter().all(Cell::is_blank);
        self.records.clone().filter(move |record| !record.as_ref().is_ok_and(is_empty)).map(move |record| {
            let Record { line, mut cells } = record?;
            while cells.len() > width && cells.pop_if(|cell| cell.is_blank()).is_some() {}
            if cells.len() != width {
                let message = format!("expected {} as in the header, found {}", counted(width, "cell"), cells.len());
                return Err(Malformed { line, message });
            }
            Ok(Record { line, cells })
        })
    }

    /// Completes what is `given` from the values of the columns, which have these types. Where those fit more than one
    /// reading, the user must be asked.
    pub fn conventions(&self, types: &[Option<FieldType>], given: Conventions) -> Result<Conventions, Question> {
        let mut evidence = conventions::Evidence::new(self.records.separator());
        for Record { cells, .. } in self.rows().flatten() {
            for (cell, field_type) in cells.iter().zip(types) {
                field_type.inspect(|&field_type| evidence.observe(field_type, cell.text.trim()));
            }
        }
        evidence.settle(given)
    }

    /// What a cell stands for, spelt so that [`FieldType::read`] takes it. Empty text is written `""`.
    pub fn value<'c>(&self, cell: &'c Cell<'_>, of: FieldType, conventions: Conventions) -> Option<Cow<'c, str>> {
        let text = cell.text.trim();
        match of.family() {
            Family::Text if cell.is_quoted && !self.quotes_all => Some(Cow::Borrowed(&cell.text)),
            Family::Text => {
                Some(if self.is_padded { text } else { &cell.text }).filter(|it| !it.is_empty()).map(Cow::from)
            }
            _ if matches!(text, "" | "NULL" | "\\N") => None,
            _ => Some(conventions.respell(of, text)),
        }
    }
}

/// A name as headers are matched: whatever the case, and however its words are set apart.
pub fn folded(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The cells that a spreadsheet has put on the clipboard. Text with stray quotes is taken as it stands.
pub fn copied_cells(text: &str) -> Vec<Vec<String>> {
    let cells = |record: Record<'_>| record.cells.into_iter().map(|cell| cell.text.into_owned()).collect();
    let quoted: Result<_, _> = Records::new(text, b'\t').map(|record| record.map(cells)).collect();
    quoted.unwrap_or_else(|_| text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect())
}
