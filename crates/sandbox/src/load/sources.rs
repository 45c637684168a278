//! The files that have rows for many tables: dumps and SQLite databases.

use rusqlite::Connection;
use rusqlite::types::ValueRef;
use schemawright_core::input::decode_any;
use schemawright_core::sql::{DATABASE_HEADER, Dialect};
use schemawright_core::table::{Family, FieldType};
use schemawright_formats::sql::{self, Import, Insertion, SCRIPT_LIMIT, SqlValue};

use super::Loading;
use crate::columns::{Column, spelt};
use crate::connect;
use crate::refusal::Result;

pub(super) fn is_database(bytes: &[u8]) -> bool {
    bytes.starts_with(DATABASE_HEADER.as_bytes())
}

/// The tables of some scripts and SQLite databases, read as one script.
pub fn import(files: &[Vec<u8>], mut dialect: Option<Dialect>) -> std::result::Result<Import, String> {
    const SCRIPT: &str = "SELECT coalesce(group_concat(sql || char(10) || ';', char(10)), '') FROM sqlite_schema";
    if files.iter().map(Vec::len).sum::<usize>() > SCRIPT_LIMIT as usize {
        return Err(format!("The script is over the limit of {} MiB.", SCRIPT_LIMIT >> 20));
    }
    let script_of = |bytes| -> Result<String> { Ok(open(bytes)?.query_one(SCRIPT, [], |row| row.get(0))?) };
    let texts =
        files.iter().map(|bytes| if is_database(bytes) { Ok(script_of(bytes)?.into()) } else { decode_any(bytes) });
    let has_database = files.iter().any(|bytes| is_database(bytes));
    dialect = dialect.or(has_database.then_some(Dialect::Sqlite));
    let import = match texts.collect::<std::result::Result<Vec<_>, _>>()?.as_slice() {
        [only] => sql::import(only, dialect),
        several => sql::import(&several.join("\n;"), dialect),
    };
    Ok(Import { has_rows: import.has_rows || has_database, ..import })
}

fn open(database: &[u8]) -> Result<Connection> {
    // SQLite opens no database in memory whose header says that it keeps a write-ahead log.
    let mut bytes = database.to_vec();
    bytes.get_mut(18..20).into_iter().for_each(|versions| versions.fill(1));
    connect(Some(&bytes))
}

impl Loading<'_> {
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
        let Import { tables: declared, dialect, .. } = sql::import(text, None);
        let (mut current, mut columns) = (None, None);
        sql::insertions(text, |Insertion { schema, table, columns: named, values, line }| {
            if current
                .as_ref()
                .is_none_or(|it: &(String, String, Vec<String>)| (&*it.0, &*it.1, &*it.2) != (schema, table, named))
            {
                current = Some((schema.to_owned(), table.to_owned(), named.to_vec()));
                // Values with no names are in the order of the dump's own table, which the model may have left.
                let own = declared
                    .iter()
                    .map(|(it, _)| it)
                    .find(|it| it.name.eq_ignore_ascii_case(table) && it.schema == schema);
                columns = self
                    .table(schema, table)
                    .map(|position| {
                        let fields = own
                            .unwrap_or(self.sandbox.database.table(position))
                            .fields
                            .iter()
                            .filter(|it| !it.is_virtual());
                        let headings = if named.is_empty() {
                            fields.map(|field| field.name.clone()).collect()
                        } else {
                            named.to_vec()
                        };
                        self.begin(position, &headings, self.file.clone())
                    })
                    .transpose()?;
            }
            match (&columns, values) {
                (None, _) => Ok(()),
                (_, Err(why)) => self.unreadable(line, why),
                (Some(columns), Ok(values)) if values.len() != columns.len() => {
                    self.unreadable(line, format!("expected {} values, found {}", columns.len(), values.len()))
                }
                (Some(columns), Ok(values)) => {
                    let text = |(value, column): (_, &Option<_>)| {
                        Some(text_of(value, (*column)?, &now, dialect == Dialect::Sqlite))
                    };
                    let texts: Vec<_> = values.into_iter().zip(columns).filter_map(text).collect();
                    self.loader.row(line, texts.iter().map(Option::as_deref))
                }
            }
        })
    }

    fn table(&mut self, schema: &str, name: &str) -> Option<usize> {
        let position = self.sandbox.table_like(schema, name);
        let is_missed = position.is_none() && !name.starts_with("sqlite_");
        self.notes.extend(is_missed.then(|| format!("There is no table {name}, so its rows are left out.")));
        position
    }
}

fn text_of(value: SqlValue, column: Column<'_>, now: &str, is_sqlite: bool) -> Option<String> {
    let field_type = column.field.field_type;
    match (value, field_type.family()) {
        (SqlValue::Null, _) => None,
        (SqlValue::Default, _) => column.field.default.as_ref().map(|default| default.as_str().to_owned()),
        (SqlValue::Now, _) => Some(if field_type == FieldType::Date { &now[..10] } else { now }.to_owned()),
        (SqlValue::Bytes(digits), Family::Text) => String::from_utf8(hex::decode(&digits).ok()?).ok().or(Some(digits)),
        (SqlValue::Text(text), Family::Binary) if text.is_ascii() && !text.starts_with("\\x") => {
            spelt(ValueRef::Blob(text.as_bytes()), field_type)
        }
        // SQLite's shell writes a float with 20 digits, which is more than it has.
        (SqlValue::Text(text), Family::Decimal) if is_sqlite && text.len() > 19 && field_type.read(&text).is_err() => {
            text.parse()
                .ok()
                .filter(|real: &f64| real.abs() < 1e9)
                .map_or(Some(text), |real| spelt(ValueRef::Real(real), field_type))
        }
        (SqlValue::Text(text) | SqlValue::Bytes(text), _) => Some(text),
    }
}
