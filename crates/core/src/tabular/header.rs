//! Finds the separator and the header in the start of a file: by the names that a model has, or else by their looks.

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use strum::VariantArray;

use super::{Cell, Format, Medium, Reader, Records, Separator, Shape};
use crate::input::{AnyDecoder, ensure_text};

/// How many records are searched for the header.
const ABOVE: usize = 50;
/// How many records show what the rows are like.
const TYPICAL: usize = 200;

/// Where a file's rows are, and how their cells are written.
#[derive(Debug, Clone, PartialEq)]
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
}

/// The first records that are not empty, by one separator.
struct Split<'t> {
    medium: Medium,
    separator: Separator,
    records: Vec<(u64, Vec<Cell<'t>>)>,
}

impl Head {
    /// How much of a file to give to [`Self::new`].
    pub const SIZE: usize = 512 << 10;

    /// Fails with a sentence.
    pub fn new(bytes: &[u8], medium: Medium, format: &Format) -> Result<Self, String> {
        let (mut text, bytes) = (String::new(), &bytes[..bytes.len().min(Self::SIZE)]);
        let mut decoder = AnyDecoder::new(medium.encoding(format));
        decoder.append(bytes, bytes.len() < Self::SIZE, &mut text);
        ensure_text(&text).map(|()| Self { medium, text, unescaped: Bump::new(), format: format.clone() })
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
                if (known > 1 || is_names(cells)) && known > best.as_ref().map_or(0, |&(most, _)| most) {
                    best = Some((known, split.layout(index, true)));
                }
                // What follows a row of nothing but known names is data, whatever it says.
                if known > 1 && known == filled(cells) {
                    break;
                }
            }
        }
        // One name in one cell shows no separator, and a file of one column has none.
        best.map(|(known, layout)| match self.guess() {
            Some(guessed)
                if known == 1
                    && guessed.header_line == layout.header_line
                    && guessed.headings.iter().any(|it| is_known(it)) =>
            {
                guessed
            }
            _ => layout,
        })
    }

    /// The separator is the one that splits the most records, and the most of them alike. None if there are no records.
    pub fn guess(&self) -> Option<Layout> {
        if self.medium == Medium::Json {
            let mut reader = Reader::new(Layout::of_json(), &self.format);
            let headings = reader.read(self.text.as_bytes(), true).ok()?.layout.headings.clone();
            return Some(Layout { headings, ..Layout::of_json() });
        }
        let split = self.splits().rev().max_by_key(Split::score)?;
        let width = split.records.iter().map(|(_, cells)| filled(cells)).max()?.min(split.width().0);
        let is_full = |cells: &[Cell<'_>]| filled(cells) * 2 > width || filled(cells) > 2;
        let rows = || split.records.iter().map(|(_, cells)| &cells[..]).enumerate();
        let first_data = rows().find(|(_, cells)| is_full(cells) && !is_names(cells)).map(|(index, _)| index);
        let first_full = rows().find(|(_, cells)| is_full(cells)).map_or(0, |(index, _)| index);
        let above = rows()
            .take(first_data.unwrap_or(0).min(ABOVE))
            .filter(|(_, cells)| is_names(cells) && filled(cells) * 2 >= width);
        let fullest = above.rev().max_by_key(|(_, cells)| filled(cells)).map(|(index, _)| index);
        Some(match (self.format.header, fullest) {
            (Some(false), _) => split.layout(first_full, false),
            (_, Some(header)) => split.layout(header, true),
            (pinned, None) => split.layout(first_full, pinned.unwrap_or(first_data != Some(first_full))),
        })
    }

    fn splits(&self) -> impl DoubleEndedIterator<Item = Split<'_>> {
        let pinned = if self.medium == Medium::Sheet { Some(Separator::Tab) } else { self.format.separator };
        Separator::VARIANTS.iter().filter(move |&&it| pinned.is_none_or(|pinned| pinned == it)).map(|&separator| {
            let mut records = Records::new(&self.text, separator as u8, &self.unescaped);
            records.counts_breaks = self.medium != Medium::Sheet;
            let records =
                records.take(TYPICAL * 10).filter_map(|(line, cells)| Some((line, cells.filter(|it| filled(it) > 0)?)));
            Split { medium: self.medium, separator, records: records.take(TYPICAL).collect() }
        })
    }
}

impl Split<'_> {
    /// The commonest number of cells, or the first among equals, and how many records have it.
    fn width(&self) -> (usize, usize) {
        let mut counts = FxHashMap::<usize, usize>::default();
        let widths = self.records.iter().map(|(_, cells)| cells.len());
        let is_split = widths.clone().filter(|&width| width > 1).count() * 2 >= self.records.len();
        let widths = widths.filter(|&width| width > 1 || !is_split);
        widths.clone().for_each(|width| *counts.entry(width).or_default() += 1);
        widths.rev().map(|width| (width, counts[&width])).max_by_key(|&(_, count)| count).unwrap_or_default()
    }

    /// A separator that splits nothing beats one that splits a few records.
    fn score(&self) -> (bool, usize) {
        let ((width, alike), split) = (self.width(), self.records.iter().filter(|(_, cells)| cells.len() > 1).count());
        (width > 1, alike + if width > 1 { split } else { 0 })
    }

    fn layout(&self, index: usize, is_header: bool) -> Layout {
        let (line, cells) = &self.records[index];
        let heading = |cell: &Cell<'_>| if is_header { cell.trimmed().to_owned() } else { String::new() };
        let (mut headings, rows): (Vec<_>, _) = (cells.iter().map(heading).collect(), &self.records[index + 1..]);
        if !is_header {
            headings
                .resize(self.width().0.max(if self.medium == Medium::Sheet { cells.len() } else { 0 }), String::new());
        }
        let is_full = |(_, row): &&(u64, Vec<Cell<'_>>)| filled(row) * 2 > filled(cells);
        Layout {
            medium: self.medium,
            separator: self.separator,
            headings,
            header_line: is_header.then_some(*line),
            first_line: line + u64::from(is_header),
            has_title: index > 0,
            is_dense: rows.iter().rev().skip_while(|row| !is_full(row)).all(|row| is_full(&row)),
            is_padded: cells.len() > 1 && cells[1..].iter().all(|cell| cell.text.starts_with(' ')),
            quotes_freely: cells.iter().all(|cell| cell.is_quoted || cell.is_blank()),
        }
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

pub(super) fn filled(cells: &[Cell<'_>]) -> usize {
    cells.iter().filter(|cell| !cell.is_blank()).count()
}

/// Whether the cells could all be headings. A run of years can.
fn is_names(cells: &[Cell<'_>]) -> bool {
    let is_value = |text: &&str| {
        Shape::of(text) != Shape::Text || text.starts_with(char::is_numeric) && !text.contains(char::is_alphabetic)
    };
    let years: Option<Vec<u16>> =
        cells.iter().map(Cell::trimmed).filter(is_value).map(|text| text.parse().ok()).collect();
    years.is_some_and(|years| {
        years.len() != 1 && years.windows(2).all(|pair| (1900..2100).contains(&pair[0]) && pair[1] == pair[0] + 1)
    })
}
