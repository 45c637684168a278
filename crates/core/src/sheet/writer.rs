//! Stored rows as CSV or NDJSON.

use serde::{Deserialize, Serialize};
use wide::u8x16;

use crate::payload::{Row, RowSink, Schema};
use crate::sheet::Column;
use crate::table::Family;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowFormat {
    Csv,
    Ndjson,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RowWriter {
    /// What has been written. The owner drains it as it goes.
    #[serde(skip)]
    pub output: Vec<u8>,
    format: RowFormat,
    /// Present for each schema whose rows are written.
    layouts: Vec<Option<Layout>>,
}

/// For each column, the bytes that precede its value, and how that is written.
type Layout = Vec<(Vec<u8>, Manner)>;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Manner {
    /// A number or a boolean.
    Bare,
    /// Text that needs no care in CSV, such as a date.
    Word,
    /// A number in a spelling of the user's, which a spreadsheet may take for one.
    Numeral,
    Text,
}

impl RowWriter {
    /// Writes the rows of every model as NDJSON, in which each row names its own columns.
    pub fn of_all(models: impl Iterator<Item = Vec<Column>>) -> Self {
        let layouts = models.map(|columns| Some(layout(RowFormat::Ndjson, &columns)));
        Self { output: Vec::new(), format: RowFormat::Ndjson, layouts: layouts.collect() }
    }

    /// Writes the rows of the schema at `chosen` alone.
    pub fn of_one(schemas: &[Schema], chosen: usize, format: RowFormat) -> Self {
        Self::of_columns(&schemas.get(chosen).map_or_default(Schema::columns), chosen, schemas.len(), format)
    }

    pub fn of_columns(columns: &[Column], chosen: usize, models: usize, format: RowFormat) -> Self {
        let mut output = Vec::new();
        if format == RowFormat::Csv {
            for (index, column) in columns.iter().enumerate() {
                output.extend((index > 0).then_some(b','));
                write_csv_text(&column.name, Manner::Text, &mut output);
            }
            output.push(b'\n');
        }
        let layouts = (0..models).map(|index| (index == chosen).then(|| layout(format, columns)));
        Self { output, format, layouts: layouts.collect() }
    }
}

fn layout(format: RowFormat, columns: &[Column]) -> Layout {
    let columns = columns.iter().enumerate().map(|(index, column)| {
        let mut lead = Vec::from_iter((index > 0).then_some(b','));
        if format == RowFormat::Ndjson {
            write_json_text(&column.name, &mut lead);
            lead.push(b':');
        }
        let manner = match column.field_type.family() {
            Family::Text | Family::Json => Manner::Text,
            Family::Time | Family::Uuid | Family::Binary => Manner::Word,
            Family::Boolean | Family::Integer | Family::Decimal | Family::Float => Manner::Bare,
        };
        (lead, manner)
    });
    columns.collect()
}

impl RowSink for RowWriter {
    fn wants_rows(&self) -> bool {
        true
    }

    fn row(&mut self, schema: usize, row: Row<'_>) {
        self.write(schema, row.cells());
    }

    fn as_writer(&mut self) -> Option<&mut RowWriter> {
        Some(self)
    }
}

impl RowWriter {
    pub fn write<'a>(&mut self, model: usize, cells: impl Iterator<Item = Option<&'a str>>) {
        self.write_as(model, cells.map(|cell| cell.map(|text| (text, None))));
    }

    /// A cell may be written in another manner than its column.
    pub fn write_as(&mut self, model: usize, cells: impl Iterator<Item = Option<(impl AsRef<str>, Option<Manner>)>>) {
        let Some(layout) = &self.layouts[model] else { return };
        let (out, is_json) = (&mut self.output, self.format == RowFormat::Ndjson);
        out.extend(is_json.then_some(b'{'));
        for ((lead, usual), cell) in layout.iter().zip(cells) {
            out.extend_from_slice(lead);
            match (cell.as_ref().map(|(text, manner)| (text.as_ref(), manner.unwrap_or(*usual))), is_json) {
                (None, true) => out.extend_from_slice(b"null"),
                (None, false) => {}
                (Some((plain, Manner::Bare)), _) | (Some((plain, Manner::Word)), false) => {
                    out.extend_from_slice(plain.as_bytes());
                }
                (Some((text, _)), true) => write_json_text(text, out),
                (Some((text, manner)), false) => write_csv_text(text, manner, out),
            }
        }
        out.extend_from_slice(if is_json { b"}\n" } else { b"\n" });
    }
}

fn write_json_text(text: &str, out: &mut Vec<u8>) {
    // Writing to memory cannot fail.
    let _ = serde_json::to_writer(out, text);
}

/// Empty text is quoted, which tells it from null. Text that a spreadsheet would run as a formula gets an apostrophe.
fn write_csv_text(text: &str, manner: Manner, out: &mut Vec<u8>) {
    let is_formula =
        manner == Manner::Text && text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']);
    // Some spreadsheets split at semicolons and tabs, where a formula could start too.
    let is_special = |byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t');
    let needs_quotes = text.is_empty() || text.bytes().fold(false, |found, byte| found | is_special(byte));
    out.extend(needs_quotes.then_some(b'"'));
    out.extend(is_formula.then_some(b'\''));
    if needs_quotes {
        double_quotes(text.as_bytes(), out);
        out.push(b'"');
    } else {
        out.extend_from_slice(text.as_bytes());
    }
}

fn double_quotes(mut text: &[u8], out: &mut Vec<u8>) {
    // To copy a whole block and take some back is quicker than to copy a few bytes.
    while let Some(block) = text.first_chunk::<16>() {
        let quotes = u8x16::from_array(*block).simd_eq(u8x16::splat(b'"')).to_bitmask();
        let taken = (quotes | 1 << 15).trailing_zeros() as usize + 1;
        let length = out.len() + taken;
        out.extend_from_slice(block);
        out.truncate(length);
        out.push(b'"');
        out.truncate(length + usize::from(quotes != 0));
        text = &text[taken..];
    }
    for &byte in text {
        out.push(byte);
        out.extend((byte == b'"').then_some(byte));
    }
}
