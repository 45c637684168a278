//! The documents that an entity makes of the rows.

use std::collections::HashSet;

use rusqlite::types::{Value, ValueRef};
use schemawright_core::entity::{Entity, Rows, Snapshot, references};
use schemawright_core::table::{Catalog, Family, Field, FieldType, Table, Width};
use schemawright_core::wording::quoted;
use schemawright_formats::document_schema;
use schemawright_formats::sql::Purpose;

use crate::Sandbox;
use crate::columns::spelt;
use crate::exact::{FLOAT_DIGITS, made_exact};
use crate::refusal::Result;

/// The most values that a query may give.
const VALUE_LIMIT: usize = 20_000_000;

impl Sandbox {
    /// With the JSON Schema of the documents.
    pub fn replicate(&self, entity: &Entity) -> Result<(Snapshot, serde_json::Value)> {
        let catalog = Catalog::new(self.tables(), None);
        let Some(query) = &entity.query else {
            let plan = entity.plan(&catalog)?;
            return Ok((plan.snapshot(|table| Ok(self.live_rows(table)?))?, document_schema::export(&plan)));
        };
        let (result, mut rows) = self.query(query, &catalog)?;
        let entity = entity.over(&result);
        let plan = entity.plan(&Catalog::new([&result], None))?;
        Ok((plan.snapshot(|_| Ok(std::mem::take(&mut rows)))?, document_schema::export(&plan)))
    }

    fn live_rows(&self, table: &Table) -> Result<Rows> {
        let mut rows = Vec::new();
        self.each_row(self.position(&table.full_name().into())?, Purpose::Select, |row| rows.push(row))?;
        Ok(rows)
    }

    /// The result as a table, whose key is that of the query's first table if the result shows it.
    fn query(&self, query: &str, catalog: &Catalog<'_>) -> Result<(Table, Rows)> {
        let (sql, first) = self.over_live_rows(query, catalog, |_, select| Ok(select))?;
        let statement = self.connection.prepare(&sql).map_err(|error| {
            let why = if let rusqlite::Error::SqlInputError { msg, .. } = error { msg } else { error.to_string() };
            format!("SQLite cannot run this query ({why}). If it is written in another dialect, it may be right for its own engine, but it cannot be tried here.")
        })?;
        if !statement.readonly() {
            return Err("A query only reads.".to_owned().into());
        }
        let origins: Vec<(String, Option<(&Table, &Field)>)> = statement
            .columns_with_metadata()
            .map(|column| {
                let position =
                    (0..self.tables().len()).find(|&it| Some(self.database.plain_name(it)) == column.table_name());
                let origin = position
                    .map(|it| &self.tables()[it])
                    .and_then(|table| Some((table, table.field(column.origin_name()?)?)));
                (column.name().to_owned(), origin)
            })
            .collect();

        // SQLite tells a column's origin only if nothing is cast, so the query that runs is a second one.
        let mut long = HashSet::new();
        let (sql, _) =
            self.over_live_rows(query, catalog, |table, select| self.with_numbers(table, &select, &mut long))?;
        let mut statement = self.connection.prepare(&made_exact(&sql, &long))?;
        let (mut values, mut rows) = (Vec::<Vec<Value>>::new(), statement.raw_query());
        while let Some(row) = rows.next()? {
            if values.len() * origins.len() > VALUE_LIMIT {
                return Err(format!("The query goes past the limit of {VALUE_LIMIT} values.").into());
            }
            values.push((0..origins.len()).map(|index| row.get(index)).collect::<rusqlite::Result<_>>()?);
        }

        let mut result = Table::new("The query");
        for (index, (name, origin)) in origins.iter().enumerate() {
            let field_type =
                origin.map_or_else(|| type_of(values.iter().map(|row| &row[index])), |(_, field)| field.field_type);
            result.fields.push(Field::new(name, field_type));
        }
        let shown = |key: &String| {
            let is_key = |(table, field): &(&Table, &Field)| {
                first.is_some_and(|it| it.full_name() == table.full_name()) && field.name == *key
            };
            let mut names =
                origins.iter().filter(|(_, origin)| origin.as_ref().is_some_and(is_key)).map(|(name, _)| name.clone());
            names.next().filter(|_| names.next().is_none())
        };
        result.primary_key = first.and_then(|table| table.row_key().iter().map(shown).collect()).unwrap_or_default();
        let cells = |row: Vec<Value>| {
            row.iter().zip(&result.fields).map(|(value, field)| cell(value, field.field_type)).collect()
        };
        let rows = values.into_iter().map(cells).collect();
        Ok((result, rows))
    }

    /// Puts each table's own select in its place, which leaves deleted rows out. Returns the first of the outermost tables too.
    fn over_live_rows<'a>(
        &self,
        query: &str,
        catalog: &Catalog<'a>,
        mut adapt: impl FnMut(&Table, String) -> Result<String>,
    ) -> Result<(String, Option<&'a Table>)> {
        let (mut sql, mut copied, mut tables) = (String::new(), 0, Vec::new());
        for reference in references(query) {
            let table = catalog.find(&reference.schema, &reference.table);
            let table = table.ok_or_else(|| {
                format!("The project has no one table {}, so the entity cannot run here.", quoted(&reference.table))
            })?;
            let select = self.database.statements(self.position(&table.full_name().into())?).select(Purpose::Select);
            let alias = if reference.has_alias { String::new() } else { self.database.identifier(&reference.table) };
            sql.extend([&query[copied..reference.span.start], "(", &adapt(table, select.sql)?, ") ", &alias]);
            copied = reference.span.end;
            tables.push((reference.depth, table));
        }
        Ok((sql + &query[copied..], tables.into_iter().min_by_key(|(depth, _)| *depth).map(|(_, table)| table)))
    }

    /// `select` with each decimal column as a number, so that any expression takes it for one. Those with values that a
    /// float cannot hold stay text, and are added to `long`.
    fn with_numbers(&self, table: &Table, select: &str, long: &mut HashSet<String>) -> Result<String> {
        let mut columns = Vec::new();
        for column in table.columns() {
            let (name, is_decimal) =
                (self.database.identifier(&column.name), column.field_type.family() == Family::Decimal);
            let longest =
                format!("SELECT 1 FROM ({select}) WHERE length(trim(replace({name}, '.', ''), '-0')) > {FLOAT_DIGITS}");
            let is_long = is_decimal && self.connection.prepare(&longest)?.raw_query().next()?.is_some();
            long.extend(is_long.then(|| column.name.to_lowercase()));
            columns.push(if is_decimal && !is_long { format!("CAST({name} AS REAL) AS {name}") } else { name });
        }
        Ok(format!("SELECT {} FROM ({select})", columns.join(", ")))
    }
}

/// A decimal that has been a float gets its own spelling back.
fn cell(value: &Value, field_type: FieldType) -> Option<String> {
    let text = spelt(ValueRef::from(value), field_type)?;
    Some(if field_type.family() == Family::Decimal { field_type.read(&text).unwrap_or(text) } else { text })
}

/// Of a column that the query works out.
fn type_of<'a>(values: impl Iterator<Item = &'a Value>) -> FieldType {
    let rank = |value: &Value| match value {
        Value::Null => 0,
        Value::Integer(_) => 1,
        Value::Real(_) => 2,
        Value::Text(_) | Value::Blob(_) => 3,
    };
    match values.map(rank).max() {
        Some(1) => FieldType::Integer { width: Width::Big, is_unsigned: false },
        Some(2) => FieldType::Double,
        _ => FieldType::Text,
    }
}
