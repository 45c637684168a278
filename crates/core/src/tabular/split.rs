//! The first records of a file by one separator, and what their looks say: whether that is the separator, and which of them
//! is the header.

use rustc_hash::FxHashMap;

use super::header::filled;
use super::{Cell, Layout, Medium, Separator, Shape};

/// How many records are searched for the header.
pub(super) const ABOVE: usize = 50;

pub(super) struct Split<'t> {
    pub medium: Medium,
    pub separator: Separator,
    /// Each with its line. None is empty.
    pub records: Vec<(u64, Vec<Cell<'t>>)>,
}

impl Split<'_> {
    /// A separator that splits nothing beats one that splits a few records, or that splits numbers at their decimal comma.
    pub fn score(&self) -> (bool, bool, usize) {
        let ((width, alike), split) = (self.width(), self.records.iter().filter(|(_, cells)| cells.len() > 1).count());
        let is_number = |(_, cells): &(u64, Vec<Cell<'_>>)| matches!(&cells[..], [cell] if Shape::of(cell.trimmed()) == Shape::Number);
        let is_one_column_of_numbers = self.records.split_first().is_some_and(|((_, heading), rows)| {
            heading.len() == 1 && !heading[0].text.contains([',', ';', '|', '\t']) && rows.iter().all(is_number)
        });
        (is_one_column_of_numbers, width > 1, alike + if width > 1 { split } else { 0 })
    }

    /// The commonest number of cells, or the first among equals, and how many records have it.
    fn width(&self) -> (usize, usize) {
        let mut counts = FxHashMap::<usize, usize>::default();
        let widths = self.records.iter().map(|(_, cells)| cells.len());
        let is_split = widths.clone().filter(|&width| width > 1).count() * 2 >= self.records.len();
        let widths = widths.filter(|&width| width > 1 || !is_split);
        widths.clone().for_each(|width| *counts.entry(width).or_default() += 1);
        widths.rev().map(|width| (width, counts[&width])).max_by_key(|&(_, count)| count).unwrap_or_default()
    }

    /// Where the columns hold numbers or dates, it is the fullest record above the first rows that has none there. In a
    /// table of nothing but words it is the first that is wide enough.
    pub fn header(&self) -> Option<usize> {
        let (typed, (width, _), cells) = (self.typed_columns(), self.width(), |index: usize| &self.records[index].1);
        let top = 0..self.records.len().min(ABOVE);
        let is_set_apart =
            |index: usize| self.records.get(index + 1).is_some_and(|(next, _)| *next > self.records[index].0 + 1);
        let most_filled = top.clone().map(|index| filled(cells(index))).max().unwrap_or(0).min(width);
        if typed.is_empty() {
            let mut wide = top.filter(|&index| cells(index).len() >= width && filled(cells(index)) * 2 > most_filled);
            let first = wide.next().unwrap_or(0);
            return Some(
                wide.next()
                    .filter(|&next| is_set_apart(first) && filled(cells(next)) > filled(cells(first)))
                    .unwrap_or(first),
            );
        }
        let is_data = |index: usize| {
            let values =
                typed.iter().filter_map(|&(column, are_years)| Some((cells(index).get(column)?.trimmed(), are_years)));
            // Columns of figures are often headed by their year.
            let is_labelled = !is_value(cells(index)[0].trimmed());
            values.into_iter().any(|(text, are_years)| is_value(text) && (are_years || !is_labelled || !is_year(text)))
        };
        let is_row =
            |index: usize| index >= self.records.len() || (is_data(index) && filled(cells(index)) * 2 > most_filled);
        let rows_start = top.clone().find(|&index| is_row(index) && is_row(index + 1)).unwrap_or(top.end);
        let follows_no_row = |index: usize| {
            index == 0
                || is_set_apart(index - 1)
                || !is_data(index - 1)
                || filled(cells(index - 1)) < filled(cells(index))
        };
        let names = (0..rows_start)
            .filter(|&index| !is_data(index) && filled(cells(index)) * 2 >= most_filled && follows_no_row(index));
        names.rev().max_by_key(|&index| filled(cells(index)))
    }

    /// Those in which the later records have mostly values, each with whether those are years.
    fn typed_columns(&self) -> Vec<(usize, bool)> {
        let later = &self.records[self.records.len() / 2..];
        let judge = |column: usize| {
            let texts = later
                .iter()
                .filter_map(|(_, cells)| Some(cells.get(column)?.trimmed()))
                .filter(|text| !text.is_empty());
            let texts: Vec<&str> = texts.take(20).collect();
            let is_mostly = |is: fn(&str) -> bool| texts.iter().filter(|text| is(text)).count() * 2 > texts.len();
            is_mostly(is_value).then(|| (column, is_mostly(is_year)))
        };
        (0..self.width().0).filter_map(judge).collect()
    }

    /// How many records at the top are words that do not reach across the table.
    pub fn titles(&self) -> usize {
        let width = if self.medium == Medium::Sheet { self.width().0.min(2) } else { self.width().0 };
        let is_word = |cell: &Cell<'_>| !is_value(cell.trimmed()) && !cell.text.starts_with('"');
        self.records
            .iter()
            .take(self.records.len() - 1)
            .take_while(|(_, cells)| cells.len() < width && cells.iter().all(is_word))
            .count()
    }

    pub fn layout(&self, header: Option<usize>) -> Layout {
        let index = header.unwrap_or_else(|| self.titles());
        let ((line, cells), rows) = (&self.records[index], &self.records[index + 1..]);
        let mut headings: Vec<String> =
            header.iter().flat_map(|_| cells).map(|cell| cell.trimmed().to_owned()).collect();
        // A row of a sheet ends with its last value, so only the widest shows how many columns there are.
        match self.medium {
            Medium::Sheet => {
                headings.resize(rows.iter().map(|(_, row)| row.len()).fold(cells.len(), usize::max), String::new());
            }
            _ if header.is_none() => headings.resize(self.width().0, String::new()),
            _ => {}
        }
        let is_full = |(_, row): &&(u64, Vec<Cell<'_>>)| filled(row) * 2 > filled(cells);
        Layout {
            medium: self.medium,
            separator: self.separator,
            headings,
            header_line: header.map(|_| *line),
            first_line: line + u64::from(header.is_some()),
            has_title: index > 0,
            is_dense: rows.iter().rev().skip_while(|row| !is_full(row)).all(|row| is_full(&row)),
            is_padded: cells.len() > 1 && cells[1..].iter().all(|cell| cell.text.starts_with(' ')),
            quotes_freely: cells.iter().all(|cell| cell.is_quoted || cell.is_blank()),
        }
    }
}

/// A date with a short year has no shape, but is no heading either.
fn is_value(text: &str) -> bool {
    Shape::of(text) != Shape::Text
        || (text.split(['/', '.', '-']).filter(|part| part.parse::<u8>().is_ok()).count() == 3)
}

fn is_year(text: &str) -> bool {
    text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}
