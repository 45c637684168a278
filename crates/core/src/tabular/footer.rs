//! The lines beneath a table that are no rows: a total, or some notes. In doubt a line is a row, and so a violation at worst.

use strum::VariantArray;

use super::header::filled;
use super::{Batch, Cell, Layout, Row, Separator, folded};
use crate::wording::{listed, quoted};

/// The most lines that one has.
const LINES: usize = 20;
const TOTALS: [&str; 11] =
    ["total", "totals", "grandtotal", "sum", "summe", "gesamt", "gesamtsumme", "totaal", "totale", "somme", "suma"];

/// Where some rows start that may be a footer, if nothing else follows them.
pub(super) struct Footer {
    pub position: usize,
    pub line: u64,
    /// How many rows of the batch come before it.
    pub rows_before: usize,
    pub follows_empty_row: bool,
}

impl Footer {
    /// Its first line has a total's label, or else nothing but a first cell.
    #[inline(always)]
    pub fn may_start(cells: &[Cell<'_>], layout: &Layout) -> bool {
        let has_gap =
            cells.len() < 2 || cells.iter().any(|cell| cell.text.is_empty()) || cells.len() < layout.headings.len();
        has_gap && layout.is_dense && (total(cells).is_some() || (filled(&cells[1..]) == 0 && is_prose(cells, layout)))
    }

    pub fn goes_on(&self, cells: &[Cell<'_>], batch: &Batch<'_>) -> bool {
        // What follows a total that stays a row may be a footer of its own.
        let stays = matches!(total(batch.cells(&batch.rows[self.rows_before])), Some(1..));
        !stays && batch.rows.len() - self.rows_before < LINES && is_prose(cells, batch.layout)
    }

    /// At the end of the file: takes its rows out of the batch if it is one, and says so, or says why it is in doubt.
    pub fn take_from(&self, batch: &mut Batch<'_>) -> Option<String> {
        let (rows, first) = (&batch.rows[self.rows_before..], batch.cells(&batch.rows[self.rows_before]));
        let (label, total) = (first[0].trimmed(), total(first));
        if let Some(column @ 1..) = total {
            let (line, label) = (self.line, quoted(first[column].trimmed()));
            return Some(format!(
                "Line {line} has {label} after an empty first cell, and is read as a row. If it is a total, delete it."
            ));
        }
        let is_scattered = batch.layout.has_title && rows.iter().any(|row| batch.cells(row)[0].is_blank());
        (total.is_some() || is_scattered || (self.follows_empty_row && label.contains(' '))).then_some(())?;
        let lines: Vec<String> = rows.iter().map(|Row { line, .. }| line.to_string()).collect();
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        let sentence = format!(
            "Left out, as a total or notes beneath the table: {noun} {}, starting {}.",
            listed(&lines, "and"),
            quoted(label)
        );
        batch.rows.truncate(self.rows_before);
        Some(sentence)
    }
}

/// The position of the first filled cell, if that is a total's label.
#[inline(always)]
fn total(cells: &[Cell<'_>]) -> Option<usize> {
    let column = cells.iter().position(|cell| !cell.is_blank())?;
    let label = cells[column].trimmed();
    let is_total = label.len() <= 14
        && label.starts_with(['T', 't', 'S', 's', 'G', 'g'])
        && !label.contains(char::is_numeric)
        && TOTALS.contains(&folded(label).as_str());
    is_total.then_some(column)
}

/// A few cells of words, which are not a row with another separator or an open quote.
fn is_prose(cells: &[Cell<'_>], layout: &Layout) -> bool {
    let width = layout.headings.len();
    let is_row = |text: &str| Separator::VARIANTS.iter().any(|&it| text.split(char::from(it as u8)).count() == width);
    let is_data =
        |text: &str| (text.contains(char::is_numeric) && !text.contains(' ')) || text.starts_with('"') || is_row(text);
    filled(cells) * 2 < width && !cells.iter().any(|cell| is_data(cell.trimmed()))
}
