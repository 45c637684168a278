//! XLSX workbooks. Each sheet is turned into text, which the one reader of rows takes from there.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Style, Xlsx};
use schemawright_core::tabular::{Medium, ROW_LIMIT};
use schemawright_core::value::Decimal;

/// The most bytes that a workbook may have.
pub const WORKBOOK_LIMIT: u32 = 512 << 20;
/// The most that it may unpack to, and the most text that its sheets may become.
const UNPACKED_LIMIT: u64 = 2 << 30;
/// The most that the parts beside its sheets may unpack to. They are held in memory.
const SHARED_LIMIT: u64 = 512 << 20;
const LAST_ROW: u32 = 1 << 20;
const LAST_COLUMN: u32 = 1 << 14;
const CHUNK: usize = 1 << 20;

/// Gives `take` each visible sheet as a [`Medium::Sheet`], in at least one piece, with its position among the names that
/// are returned. Fails with a sentence.
pub fn unpack(bytes: &[u8], take: &mut dyn FnMut(usize, &str) -> Result<(), String>) -> Result<Vec<String>, String> {
    ensure_within_limits(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = workbook.sheets_metadata().iter();
    let shown = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    let (mut text, mut written) = (String::new(), 0);
    let mut give = |position, text: &mut String| {
        written += text.len() as u64;
        (written <= UNPACKED_LIMIT).then_some(()).ok_or_else(|| too_large("Its sheets unpack", UNPACKED_LIMIT))?;
        take(position, text.drain(..).as_str())
    };
    for (position, name) in names.iter().enumerate() {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
        let (mut line, mut row, mut length) = (0, Vec::new(), 0);
        let widths: Vec<usize> = cells.styles().iter().map(padded_width).collect();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let Some(spelt) = spelt(cell.get_value(), widths.get(style).copied().unwrap_or(0)) else { continue };
            let (number, column) = cell.get_position();
            if number < line || number >= LAST_ROW || column >= LAST_COLUMN {
                return Err(unreadable(format!("row {} of {name} is out of place", u64::from(number) + 1)));
            }
            // Many cells can share one long text.
            length = spelt.0.len() + if number == line { length } else { 0 };
            if length > ROW_LIMIT {
                return Err(format!("Row {} of {name} is over the limit of {} MiB.", number + 1, ROW_LIMIT >> 20));
            }
            for _ in std::mem::replace(&mut line, number)..number {
                Medium::write_sheet_row(row.drain(..), &mut text);
            }
            row.resize(row.len().max(column as usize + 1), (String::new(), false));
            row[column as usize] = spelt;
            if text.len() >= CHUNK {
                give(position, &mut text)?;
            }
        }
        Medium::write_sheet_row(row.into_iter(), &mut text);
        give(position, &mut text)?;
    }
    Ok(names)
}

/// The sizes that an archive states need not be true, so its parts are unpacked to be measured.
fn ensure_within_limits(bytes: &[u8]) -> Result<(), String> {
    if bytes.len() > WORKBOOK_LIMIT as usize {
        return Err(too_large("It comes", WORKBOOK_LIMIT.into()));
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut rooms = [("What is beside its sheets unpacks", SHARED_LIMIT, 0), ("Its sheets unpack", UNPACKED_LIMIT, 0)];
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let (what, limit, used) = &mut rooms[usize::from(part.name_raw().starts_with(b"xl/worksheets/"))];
        let (stated, room) = (part.size(), *limit - *used);
        *used += if stated > room {
            stated
        } else {
            io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(unreadable)?
        }
        .min(room + 1);
        if used > limit {
            return Err(too_large(what, *limit));
        }
    }
    Ok(())
}

/// A format such as `00000` gives codes the leading zeros that their cells have lost.
fn padded_width(style: &Style) -> usize {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    if code.bytes().all(|byte| byte == b'0') { code.len().min(255) } else { 0 }
}

/// With whether it is text. None if the cell is empty.
fn spelt(value: &DataRef<'_>, width: usize) -> Option<(String, bool)> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(integer) => (integer.to_string(), false),
        DataRef::Float(float) if width > 1 && float.fract() == 0.0 && (0.0..1e15).contains(float) => {
            (format!("{float:0width$}"), true)
        }
        DataRef::Float(float) => number(*float),
        DataRef::Bool(truth) => (truth.to_string(), false),
        DataRef::DateTime(time) => (moment(time), false),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => (text.clone(), true),
        DataRef::SharedString(text) => ((*text).to_owned(), true),
        DataRef::Error(error) => (error.to_string(), true),
    })
}

/// To the 15 digits that a spreadsheet shows, which drops the noise of its arithmetic. A whole number keeps a 16th; one
/// that has lost digits is marked, and so is no number.
fn number(float: f64) -> (String, bool) {
    let shown = format!("{float:.14e}");
    let is_large = float.abs() >= 2_f64.powi(53);
    if float.fract() == 0.0 && !is_large {
        (format!("{}", float + 0.0), false)
    } else if is_large && shown.parse() != Ok(float) {
        (format!("≈{float}"), true)
    } else {
        (Decimal::parse(shown.as_bytes()).map_or(shown, |number| number.to_string()), false)
    }
}

fn moment(time: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let fraction = if milli == 0 { String::new() } else { format!(".{milli:03}") };
    let (date, days) = (format!("{year:04}-{month:02}-{day:02}"), time.as_f64());
    if days < 0.0 {
        number(days).0
    } else if time.is_duration() || days < 1.0 {
        format!("{:02}:{minute:02}:{second:02}{fraction}", (days * 24.0 + 1e-7).floor())
    } else if (hour, minute, second, milli) == (0, 0, 0, 0) {
        date
    } else {
        format!("{date} {hour:02}:{minute:02}:{second:02}{fraction}")
    }
}

fn unreadable(why: impl std::fmt::Display) -> String {
    format!("It is no XLSX workbook that can be read: {why}.")
}

fn too_large(what: &str, limit: u64) -> String {
    format!("{what} to more than the limit of {} MiB. Save the sheets as CSV.", limit >> 20)
}
