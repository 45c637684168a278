//! Rows of exact values, as a grid shows them and a download has them.

mod writer;

use serde::{Deserialize, Serialize};

pub use self::writer::{Manner, RowFormat, RowWriter};
use crate::table::FieldType;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Option<String>>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub field_type: FieldType,
    pub unit_of_measure: String,
    pub is_payload_timestamp: bool,
}

impl Column {
    pub fn new(name: &str, field_type: FieldType) -> Self {
        Self { name: name.to_owned(), field_type, ..Self::default() }
    }
}

/// Counts rows off against what a page can take without stalling.
#[derive(Debug, Default)]
pub struct Room {
    rows: usize,
    bytes: usize,
}

impl Room {
    pub const ROWS: usize = 2000;
    const BYTES: usize = 1 << 20;

    /// Whether there is room for a row, which is then counted.
    pub fn take<'a>(&mut self, cells: impl Iterator<Item = Option<&'a str>>) -> bool {
        let has_room = self.rows < Self::ROWS && self.bytes <= Self::BYTES;
        self.rows += 1;
        self.bytes += cells.map(|cell| 8 + cell.map_or(0, str::len)).sum::<usize>();
        has_room
    }
}
