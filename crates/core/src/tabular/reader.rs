//! From the bytes of a file, pushed in chunks of any size, to batches of rows.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use super::delimited::{Bookmark, Delimited};
use super::flat_json::FlatJson;
use super::{Cell, Conventions, Evidence, Format, Layout, Medium, Separator};
use crate::input::AnyDecoder;
use crate::report::Rule;
use crate::table::{Family, FieldType, Misfit};

/// The most bytes that one row may have.
pub const ROW_LIMIT: usize = 16 << 20;

/// The reading of one file.
pub struct Reader {
    layout: Layout,
    source: Source,
}

enum Source {
    Delimited(Delimited),
    Json(FlatJson),
}

/// The rows that a chunk has completed. Empty rows are left out.
pub struct Batch<'t> {
    /// JSON gains headings as it goes.
    pub layout: &'t Layout,
    pub rows: Vec<Row>,
    pub(super) cells: Vec<Cell<'t>>,
}

pub struct Row {
    /// The line on which it starts.
    pub line: u64,
    /// Why its cells cannot be trusted to be in their columns.
    pub flaw: Option<Box<Flaw>>,
    pub(super) cells: Range<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Flaw {
    pub rule: Rule,
    pub path: String,
    pub message: String,
}

impl Reader {
    pub fn new(layout: Layout, format: &Format) -> Self {
        let source = match layout.medium {
            Medium::Json => Source::Json(FlatJson::new(&layout.headings)),
            medium => Source::Delimited(Delimited::new(AnyDecoder::new(medium.encoding(format)))),
        };
        Self { layout, source }
    }

    /// Fails with a sentence, at a limit.
    pub fn read(&mut self, bytes: &[u8], is_last: bool) -> Result<Batch<'_>, String> {
        match &mut self.source {
            Source::Delimited(delimited) => delimited.read(bytes, is_last, &self.layout),
            Source::Json(json) => json.read(bytes, is_last, &mut self.layout),
        }
    }

    /// For the middle of a file. Its lines count from 1.
    pub(crate) fn resumed(layout: Layout, bookmark: &Bookmark) -> Self {
        Self { layout: Layout { first_line: 0, ..layout }, source: Source::Delimited(Delimited::resumed(bookmark)) }
    }

    /// None if the file cannot be taken up by another reader.
    pub(crate) fn bookmark(&self) -> Option<Bookmark> {
        let Source::Delimited(delimited) = &self.source else { return None };
        delimited.bookmark(&self.layout)
    }

    pub(crate) fn delimited(&mut self) -> Option<&mut Delimited> {
        let Source::Delimited(delimited) = &mut self.source else { return None };
        Some(delimited)
    }

    pub fn may_have_footer(&self) -> bool {
        matches!(&self.source, Source::Delimited(delimited) if delimited.footer.is_some())
    }

    /// What had to be assumed to read the file so far, a sentence each.
    pub fn assumptions(&self) -> Vec<String> {
        let (Source::Delimited(delimited), layout) = (&self.source, &self.layout) else { return Vec::new() };
        let (encoding, is_text) = (delimited.encoding(), layout.medium == Medium::Delimited);
        let is_other_separator = is_text && layout.separator != Separator::Comma && layout.headings.len() > 1;
        let header = match layout.header_line {
            None if layout.has_title => {
                Some(format!("There is no header, and the rows start on line {}.", layout.first_line))
            }
            None => Some("There is no header, so the columns are taken in their order.".to_owned()),
            Some(line) => {
                layout.has_title.then(|| format!("The header is on line {line}; what is above it is left out."))
            }
        };
        let assumed = [
            (encoding != UTF_8).then(|| format!("The encoding is {}.", encoding.name())),
            is_other_separator.then(|| format!("Cells are separated by {}.", layout.separator.label())),
            header,
            delimited.repeated_header.map(|line| format!("The header comes again, as on line {line}.")),
            delimited.footer.clone(),
        ];
        assumed.into_iter().flatten().collect()
    }
}

impl Medium {
    pub(super) fn encoding(self, format: &Format) -> Option<&'static Encoding> {
        if self == Self::Delimited { format.encoding() } else { Some(UTF_8) }
    }
}

impl<'t> Batch<'t> {
    /// There may be fewer than there are headings.
    #[inline(always)]
    pub fn cells(&self, row: &Row) -> &[Cell<'t>] {
        &self.cells[row.cells.clone()]
    }

    /// Shows `evidence` the values of these columns, which have these types.
    pub fn observe(&self, types: &[(usize, FieldType)], evidence: &mut Evidence) {
        for cells in self.rows.iter().filter(|row| row.flaw.is_none()).map(|row| self.cells(row)) {
            for &(column, of) in types {
                let cell = cells.get(column).filter(|cell| !self.layout.is_native(cell));
                cell.and_then(|cell| self.layout.text(cell, of)).inspect(|text| evidence.observe(of, text));
            }
        }
    }
}

impl Flaw {
    pub(super) fn syntax(message: String) -> Self {
        Self { rule: Rule::Syntax, path: String::new(), message }
    }
}

impl Layout {
    /// With nothing observed yet.
    pub fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::default();
        evidence.may_group_by_points = self.separator == Separator::Semicolon;
        evidence
    }

    /// The text of a cell, for a field of this type. None for null; empty text is written `""`.
    #[inline(always)]
    pub fn text<'c>(&self, cell: &Cell<'c>, of: FieldType) -> Option<&'c str> {
        match of.family() {
            Family::Text if cell.is_quoted && !self.quotes_freely => Some(cell.text),
            Family::Text => Some(if self.is_padded && !cell.is_quoted { cell.trimmed() } else { cell.text })
                .filter(|it| !it.is_empty()),
            _ => Some(cell.trimmed()).filter(|text| !matches!(text.as_bytes(), b"" | b"NULL" | b"null" | b"\\N")),
        }
    }

    /// Whether the cell was stored as a number or a date, and so follows no conventions.
    #[inline(always)]
    pub fn is_native(&self, cell: &Cell<'_>) -> bool {
        self.medium != Medium::Delimited && !cell.is_quoted
    }

    /// What a cell stands for under `conventions`, while `evidence` learns whether those are right.
    #[inline(always)]
    pub fn value<'c>(
        &self,
        cell: &Cell<'c>,
        of: FieldType,
        conventions: Conventions,
        evidence: &mut Evidence,
    ) -> Result<Option<Cow<'c, str>>, Misfit> {
        let Some(text) = self.text(cell, of) else { return Ok(None) };
        let conventions = if self.is_native(cell) {
            Conventions { has_day_numbers: self.medium == Medium::Sheet, ..Conventions::default() }
        } else {
            evidence.observe(of, text);
            conventions
        };
        conventions.read(of, text).map(Some)
    }
}
