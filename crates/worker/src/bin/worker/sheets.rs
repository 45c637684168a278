//! The first rows of a trial, as many as the page can take without stalling.

use schemawright_core::payload::{Row, RowSink, Schema};
use schemawright_worker::Sheet;

const ROW_LIMIT: usize = 2000;
/// Counted as the bytes of each value, and a few more for its cell.
const SIZE_LIMIT: usize = 1 << 20;

pub struct Sheets {
    pub filled: Vec<Sheet>,
    pub is_capped: bool,
    rows: usize,
    size: usize,
}

impl Sheets {
    pub fn new(schemas: &[Schema]) -> Self {
        let sheet = |schema: &Schema| Sheet {
            schema: schema.name.clone(),
            matched: 0,
            columns: schema.columns(),
            rows: Vec::new(),
        };
        Self { filled: schemas.iter().map(sheet).collect(), is_capped: false, rows: 0, size: 0 }
    }
}

impl RowSink for Sheets {
    fn wants_rows(&self) -> bool {
        !self.is_capped
    }

    fn row(&mut self, schema: usize, row: Row<'_>) {
        self.is_capped = self.rows == ROW_LIMIT || self.size > SIZE_LIMIT;
        if !self.is_capped {
            self.rows += 1;
            self.size += row.cells().map(|cell| 8 + cell.map_or(0, str::len)).sum::<usize>();
            self.filled[schema].rows.push(row.cells().map(|cell| cell.map(str::to_owned)).collect());
        }
    }
}
