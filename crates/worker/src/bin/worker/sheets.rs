//! The first rows of a trial, as many as the page can take without stalling.

use schemawright_core::payload::{Row, RowSink, Schema};
use schemawright_core::sheet::{Room, Sheet};

pub struct Sheets {
    /// Each with the name of its schema.
    pub filled: Vec<(String, Sheet)>,
    pub is_capped: bool,
    room: Room,
}

impl Sheets {
    pub fn new(schemas: &[Schema]) -> Self {
        let sheet = |schema: &Schema| (schema.name.clone(), Sheet { columns: schema.columns(), rows: Vec::new() });
        Self { filled: schemas.iter().map(sheet).collect(), is_capped: false, room: Room::default() }
    }
}

impl RowSink for Sheets {
    fn wants_rows(&self) -> bool {
        !self.is_capped
    }

    fn row(&mut self, schema: usize, row: Row<'_>) {
        self.is_capped = !self.room.take(row.cells());
        if !self.is_capped {
            self.filled[schema].1.rows.push(row.cells().map(|cell| cell.map(str::to_owned)).collect());
        }
    }
}
