//! The files that have rows for many tables: dumps and SQLite databases.

use rusqlite::Connection;
use rusqlite::types::ValueRef;
use schemawright_core::sql::{DATABASE_HEADER, Dialect};
use schemawright_core::table::{Family, FieldType, Store, TableName};
use schemawright_formats::sql::{self, Import, Insertion, SqlValue};

use super::Loading;
use crate::columns::{Column, spelt};
use crate::connect;
use crate::refusal::Result;

pub(crate) fn is_database(bytes: &[u8]) -> bool {
    bytes.starts_with(DATABASE_HEADER.as_bytes())
}

pub(crate) fn open(database: &[u8]) -> Result<Connection> {
    // SQLite opens no database in memory whose header says that it keeps a write-ahead log.
    let mut bytes = database.to_vec();
    bytes.get_mut(18..20).into_iter().for_each(|versions| versions.fill(1));
    connect(Some(&bytes))
}

impl<'a> Loading<'a> {
    pub(super) fn database(&mut self, bytes: &[u8]) -> Result<()> {
        const TABLES: &str = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY 1";
        let source = open(bytes)?;
        for name in source.prepare(TABLES)?.query_map([], |row| row.get::<_, String>(0))? {
            let name = name?;
            let Some(position) = self.table("", &name) else { continue };
            let mut select = source.prepare(&format!("SELECT * FROM {}", self.sandbox.database.identifier(&name)))?;
            let headings: Vec<String> = select.column_names().map(str::to_owned).collect();
            let columns = self.begin(position, &headings, Some(name))?;
            let (mut rows, mut line) = (select.raw_query(), 0);
            while let Some(row) = rows.next()? {
                line += 1;
                let value =
                    |(index, column): (usize, &Option<Column<'_>>)| column.map(|it| Ok(it.spelt(row.get_ref(index)?)));
                let values = columns.iter().enumerate().filter_map(value).collect::<Result<Vec<_>>>()?;
                self.loader.row(line, values.iter().map(Option::as_deref))?;
            }
        }
        Ok(())
    }

    pub(super) fn dump(&mut self, text: &str) -> Result<()> {
        let now: String = self.sandbox.connection.query_one("SELECT datetime()", [], |row| row.get(0))?;
        let declared = sql::import(text, None);
        let changes = declared.remarks.iter().filter(|remark| remark.what == sql::ROW_CHANGES);
        self.notes.extend(changes.map(|remark| format!("Only INSERT and COPY are run. Left out: {remark}.")));
        let (mut current, mut columns) = (None, None);
        sql::insertions(text, |insertion| {
            let Insertion { schema, table, columns: named, .. } = insertion;
            if current
                .as_ref()
                .is_none_or(|it: &(String, String, Vec<String>)| (&*it.0, &*it.1, &*it.2) != (schema, table, named))
            {
                current = Some((schema.to_owned(), table.to_owned(), named.to_vec()));
                columns = self.begin_dumped(&declared, &insertion)?;
            }
            let Some(columns) = &columns else { return Ok(()) };
            match insertion.values.and_then(|values| texts(values, columns, &now, declared.dialect)) {
                Ok(texts) => {
                    self.loader.row_with_gaps(insertion.line, texts.iter().map(|it| it.as_ref().map(Option::as_deref)))
                }
                Err(why) => self.unreadable(insertion.line, why),
            }
        })
    }

    /// None if there is no table for such rows.
    fn begin_dumped(
        &mut self,
        declared: &Import,
        insertion: &Insertion<'_>,
    ) -> Result<Option<Vec<Option<Column<'a>>>>> {
        let table = declared.partitions.get(insertion.table).map_or(insertion.table, String::as_str);
        // MySQL qualifies a table by its database, which a model need not have.
        let Some(position) = self.table(if declared.dialect == Dialect::Mysql { "" } else { insertion.schema }, table)
        else {
            return Ok(None);
        };
        // Values with no names are in the order of the dump's own table, which the model may have left.
        let mut own = declared.tables.iter().map(|(own, _)| own);
        let own = own.find(|own| own.name.eq_ignore_ascii_case(table) && own.schema == insertion.schema);
        let fields =
            own.unwrap_or(self.sandbox.database.table(position)).fields.iter().filter(|field| !field.is_virtual());
        let headings = if insertion.columns.is_empty() {
            fields.map(|it| it.name.clone()).collect()
        } else {
            insertion.columns.to_vec()
        };
        self.begin(position, &headings, self.file.clone()).map(Some)
    }

    fn table(&mut self, schema: &str, name: &str) -> Option<usize> {
        let is_in_schema = |&position: &usize| {
            schema.is_empty() || self.sandbox.database.table(position).schema.eq_ignore_ascii_case(schema)
        };
        let position = self.sandbox.table_like(schema, name).filter(is_in_schema);
        if position.is_none() && !name.starts_with("sqlite_") {
            let name = TableName { store: Store::Relational, schema, name };
            self.notes.insert(format!("There is no table {name}, so its rows are left out."));
        }
        position
    }
}

/// For each value that has a column, its text or null; or nothing, where it is left to its default.
#[expect(clippy::option_option, reason = "a value is given or not, and then null or not")]
fn texts(
    values: Vec<SqlValue>,
    columns: &[Option<Column<'_>>],
    now: &str,
    dialect: Dialect,
) -> std::result::Result<Vec<Option<Option<String>>>, String> {
    if values.len() != columns.len() {
        return Err(format!("expected {} values, found {}", columns.len(), values.len()));
    }
    let text = |(value, field_type): (SqlValue, FieldType)| match value {
        SqlValue::Default => Ok(None),
        // SQLite's shell writes a float with 20 digits, which is more than it has.
        SqlValue::Text(text)
            if dialect == Dialect::Sqlite && field_type.family() == Family::Decimal && text.len() > 19 =>
        {
            let real = text.parse().ok().filter(|real: &f64| real.abs() < 1e9 && field_type.read(&text).is_err());
            Ok(Some(real.map_or(Some(text), |real| spelt(ValueRef::Real(real), field_type))))
        }
        value => value.spelt(field_type, now).map(Some),
    };
    values
        .into_iter()
        .zip(columns)
        .filter_map(|(value, column)| Some((value, (*column)?.field.field_type)))
        .map(text)
        .collect()
}
