//! What sort of file holds the rows, and what a model or a user has said of how it is written.

use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantArray, VariantNames};

use super::DecimalMark;
use crate::input::is_one_value;
use crate::text::is_default;
use crate::value::DateOrder;

/// Whatever is left out is told from each file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Format {
    #[serde(skip_serializing_if = "is_default")]
    pub separator: Option<Separator>,
    #[serde(skip_serializing_if = "is_default")]
    pub header: Option<bool>,
    /// A label of the Encoding Standard, such as `windows-1252`.
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: String,
    #[serde(skip_serializing_if = "is_default")]
    pub dates: Option<DateOrder>,
    #[serde(skip_serializing_if = "is_default")]
    pub decimal: Option<DecimalMark>,
}

/// In the order in which they are least likely to stand inside a value.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantArray, VariantNames, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Separator {
    Tab = b'\t',
    Semicolon = b';',
    Pipe = b'|',
    Comma = b',',
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Medium {
    Delimited,
    /// A sheet as tab-separated UTF-8, a record for each of its rows, in which just the text cells are in quotes.
    Sheet,
    Json,
}

impl Format {
    /// With what it leaves open taken from `other`.
    pub fn or(&self, other: &Self) -> Self {
        Self {
            separator: self.separator.or(other.separator),
            header: self.header.or(other.header),
            encoding: if self.encoding.is_empty() { &other.encoding } else { &self.encoding }.clone(),
            dates: self.dates.or(other.dates),
            decimal: self.decimal.or(other.decimal),
        }
    }

    pub fn encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_label_no_replacement(self.encoding.as_bytes())
    }
}

impl Separator {
    pub fn label(self) -> &'static str {
        match self {
            Self::Tab => "tabs",
            Self::Semicolon => "semicolons",
            Self::Pipe => "vertical bars",
            Self::Comma => "commas",
        }
    }
}

impl Medium {
    /// Whether the file that starts so is a ZIP archive, as an XLSX workbook is.
    pub fn is_workbook(head: &[u8]) -> bool {
        head.starts_with(b"PK\x03\x04")
    }

    /// Whether a file is for a staging model rather than a payload schema.
    pub fn has_rows(name: &str, head: &str) -> bool {
        Self::is_workbook(head.as_bytes()) || (!head.trim().is_empty() && Self::of(name, head) != Self::Json)
    }

    /// Appends a row of a [`Self::Sheet`]. Each cell comes with whether it is text.
    pub fn write_sheet_row(cells: impl Iterator<Item = (impl AsRef<str>, bool)>, out: &mut String) {
        for (index, (cell, is_text)) in cells.enumerate() {
            out.extend((index > 0).then_some('\t'));
            match cell.as_ref() {
                text if is_text && !text.is_empty() => out.extend(["\"", &text.replace('"', "\"\""), "\""]),
                plain => out.push_str(plain),
            }
        }
        out.push('\n');
    }

    /// Of a file that is no workbook. A header such as `[id],[name]` only starts like JSON.
    pub fn of(name: &str, head: &str) -> Self {
        let name = name.to_lowercase();
        let is_named = |extensions: &[&str]| extensions.iter().any(|extension| name.ends_with(extension));
        let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
        let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let is_json = if is_named(&[".csv", ".tsv"]) {
            first.starts_with("{\"") || first.starts_with("[{")
        } else {
            is_named(&[".json", ".ndjson", ".jsonl"])
                || first.starts_with('{')
                || first.strip_prefix('[').is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
                || second.starts_with('{')
                || (is_one_value(first.as_bytes()) && (second.is_empty() || is_one_value(second.as_bytes())))
        };
        if is_json { Self::Json } else { Self::Delimited }
    }
}
