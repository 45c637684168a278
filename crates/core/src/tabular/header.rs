//! Finds the separator and the header in the start of a file: by the names that a model has, or else by their looks.

use bumpalo::Bump;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::split::{ABOVE, Split};
use super::{Cell, Format, Medium, Reader, Records, Separator};
use crate::input::{AnyDecoder, ensure_text};

/// How many records show what the rows are like.
const TYPICAL: usize = 200;

/// Where a file's rows are, and how their cells are written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent observations")]
pub struct Layout {
    pub medium: Medium,
    pub separator: Separator,
    /// Trimmed; some may be empty. Without a header they all are.
    pub headings: Vec<String>,
    pub header_line: Option<u64>,
    /// Records that start above this line are no rows.
    pub(super) first_line: u64,
    /// Whether there is text above the header.
    pub(super) has_title: bool,
    /// Whether each of the first rows has most of its cells filled, so that a nearly empty one stands out.
    pub(super) is_dense: bool,
    /// Whether the header has a space after each separator, so that the rows' are no part of their values either.
    pub(super) is_padded: bool,
    /// Whether quotes stand where none are needed, so that `""` is no more than an empty cell.
    pub(super) quotes_freely: bool,
}

/// The start of a file.
pub struct Head {
    medium: Medium,
    text: String,
    unescaped: Bump,
    format: Format,
    /// Those of JSON's objects.
    keys: Vec<String>,
}

impl Head {
    /// How much of a file to give to [`Self::new`].
    pub const SIZE: usize = 512 << 10;

    /// Fails with a sentence.
    pub fn new(bytes: &[u8], medium: Medium, format: &Format) -> Result<Self, String> {
        let (mut text, bytes) = (String::new(), &bytes[..bytes.len().min(Self::SIZE)]);
        let mut decoder = AnyDecoder::new(medium.encoding(format));
        decoder.append(bytes, bytes.len() < Self::SIZE, &mut text);
        ensure_text(&text)?;
        let keys = if medium == Medium::Json { keys_in(&text, format)? } else { Vec::new() };
        Ok(Self { medium, text, unescaped: Bump::new(), format: format.clone(), keys })
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The separator and the header are those that give the most cells for which `is_known`. None if none gives any.
    pub fn find(&self, is_known: impl Fn(&str) -> bool) -> Option<Layout> {
        if self.medium == Medium::Json || self.format.header == Some(false) {
            return self.guess().filter(|layout| layout.headings.iter().any(|heading| is_known(heading)));
        }
        let mut best = None;
        for split in self.splits() {
            for (index, (_, cells)) in split.records.iter().enumerate().take(ABOVE) {
                let known = cells.iter().filter(|cell| is_known(cell.trimmed())).count();
                // Some value can be a field's name by chance, so a few names count only in what looks like the header.
                let is_header = || known * 2 > filled(cells) || split.header() == Some(index);
                if known > 0 && best.as_ref().is_none_or(|(rank, _)| (known, cells.len()) > *rank) && is_header() {
                    best = Some(((known, cells.len()), split.layout(Some(index))));
                }
                // What follows a row of nothing but known names is data, whatever it says.
                if known > 1 && known == filled(cells) {
                    break;
                }
            }
        }
        best.map(|(_, layout)| layout)
    }

    /// The separator is the one that splits the most records, and the most of them alike. None if there are no records.
    pub fn guess(&self) -> Option<Layout> {
        if self.medium == Medium::Json {
            return Some(Layout { headings: self.keys.clone(), ..Layout::of_json() });
        }
        let split = self.splits().rev().max_by_key(Split::score).filter(|split| !split.records.is_empty())?;
        Some(split.layout(match self.format.header {
            Some(false) => None,
            Some(true) => split.header().or(Some(split.titles())),
            None => split.header(),
        }))
    }

    fn splits(&self) -> impl DoubleEndedIterator<Item = Split<'_>> {
        let pinned = if self.medium == Medium::Sheet { Some(Separator::Tab) } else { self.format.separator };
        Separator::VARIANTS.iter().filter(move |&&it| pinned.is_none_or(|pinned| pinned == it)).map(|&separator| {
            let mut records = Records::new(&self.text, separator as u8, &self.unescaped);
            records.counts_breaks = self.medium != Medium::Sheet;
            let records =
                records.take(TYPICAL * 10).map(|(line, cells, _)| (line, cells)).filter(|(_, cells)| filled(cells) > 0);
            Split { medium: self.medium, separator, records: records.take(TYPICAL).collect() }
        })
    }
}

impl Layout {
    fn of_json() -> Self {
        Self {
            medium: Medium::Json,
            separator: Separator::Comma,
            headings: Vec::new(),
            header_line: None,
            first_line: 1,
            has_title: false,
            is_dense: false,
            is_padded: false,
            quotes_freely: false,
        }
    }

    /// Whether the columns have only their order to go by.
    pub fn is_headless(&self) -> bool {
        self.header_line.is_none() && self.medium != Medium::Json
    }
}

fn keys_in(json: &str, format: &Format) -> Result<Vec<String>, String> {
    let mut reader = Reader::new(Layout::of_json(), format);
    // A batch has a cell for each row and column, so it must stay small.
    json.as_bytes().chunks(16 << 10).try_for_each(|chunk| reader.read(chunk, false).map(drop))?;
    Ok(reader.read(&[], true)?.layout.headings.clone())
}

pub(super) fn filled(cells: &[Cell<'_>]) -> usize {
    cells.iter().filter(|cell| !cell.is_blank()).count()
}
