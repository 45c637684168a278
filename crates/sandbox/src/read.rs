//! A table's rows, as its generated select gives them.

use rusqlite::params_from_iter;
use schemawright_core::sheet::{Column, Room, Sheet};
use schemawright_core::table::sandbox::Page;
use schemawright_core::table::{CounterSource, Field, FieldType};
use schemawright_formats::sql::Purpose;

use crate::Sandbox;
use crate::columns::spelt;
use crate::refusal::Result;
use crate::session::Session;

impl Sandbox {
    /// Gives `take` each row that the table's select for `purpose` gives.
    pub fn each_row(&self, position: usize, purpose: Purpose, mut take: impl FnMut(Vec<Option<String>>)) -> Result<()> {
        let (select, columns) = (self.database.statements(position).select(purpose), self.tables()[position].columns());
        let mut statement = self.connection.prepare(&select.sql)?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            take(cells(row, &columns)?);
        }
        Ok(())
    }
}

impl Session<'_> {
    pub fn page(&self) -> Result<Page> {
        let purpose = if self.view.shows_deleted { Purpose::SelectWithDeleted } else { Purpose::Select };
        let (select, connection) = (self.statements().select(purpose), &self.sandbox.connection);
        let language = || params_from_iter(select.parameters.iter().map(|_| &self.view.language));
        let total: u32 =
            connection.query_one(&format!("SELECT count(*) FROM ({})", select.sql), language(), |row| row.get(0))?;
        let total = total as usize;
        let offset = if self.view.offset < total { self.view.offset } else { total.saturating_sub(Room::ROWS) };

        let mut statement = connection.prepare(&format!("{} LIMIT {} OFFSET {offset}", select.sql, Room::ROWS))?;
        let (sheet, _) = sheet(statement.query(language())?, self.model.columns())?;
        let sources = sheet.columns.iter().map(|column| self.source(&column.name).map(str::to_owned)).collect();
        Ok(Page {
            is_deleted: self.deletion_marks(&sheet),
            table: self.table_name(),
            key: self.statements().key(),
            sheet,
            sources,
            offset,
            total,
        })
    }

    fn source(&self, column: &str) -> Option<&'static str> {
        let field = self.model.field(column)?;
        match field {
            _ if self.statements().is_supplied(field) => None,
            _ if field.is_virtual() => Some("virtual"),
            _ if field.counts_from(CounterSource::Sequence).is_some() => Some("sequence"),
            Field { counter: Some(_), .. } => Some("counter"),
            Field { uuid: true, .. } => Some("UUID"),
            _ => Some("automatic"),
        }
    }

    fn deletion_marks(&self, sheet: &Sheet) -> Vec<bool> {
        let mark = self.model.logical_delete.as_ref().and_then(|deleting| {
            let index = sheet.columns.iter().position(|column| column.name == deleting.field)?;
            Some((
                index,
                deleting.deleted.as_ref().and_then(|it| sheet.columns[index].field_type.read(it.as_str()).ok()),
            ))
        });
        let is_deleted = |row: &Vec<Option<String>>| match &mark {
            Some((index, deleted)) => row[*index].is_some() && (deleted.is_none() || row[*index] == *deleted),
            None => false,
        };
        sheet.rows.iter().map(is_deleted).collect()
    }
}

/// As many of `rows` as a page has room for, and whether there are more.
pub(crate) fn sheet(mut rows: rusqlite::Rows<'_>, columns: Vec<Column>) -> Result<(Sheet, bool)> {
    let (mut sheet, mut room) = (Sheet { columns, rows: Vec::new() }, Room::default());
    while let Some(row) = rows.next()? {
        let cells = cells(row, &sheet.columns)?;
        if !room.take(cells.iter().map(Option::as_deref)) {
            return Ok((sheet, true));
        }
        sheet.rows.push(cells);
    }
    Ok((sheet, false))
}

fn cells(row: &rusqlite::Row<'_>, columns: &[Column]) -> Result<Vec<Option<String>>> {
    let cell = |(index, field_type): (usize, FieldType)| Ok(spelt(row.get_ref(index)?, field_type));
    columns.iter().map(|column| column.field_type).enumerate().map(cell).collect()
}
