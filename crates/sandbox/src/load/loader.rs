//! Puts rows from anywhere into the tables, and reports those that do not fit.

use std::collections::HashMap;

use rusqlite::types::Value;
use schemawright_core::report::{Report, Violation};
use schemawright_formats::sql::Parameter;

use crate::Sandbox;
use crate::columns::Column;
use crate::refusal::{Refusal, Result};
use crate::session::shown;

/// A row that goes for want of its parent can take its own children along, for this many generations.
const GENERATION_LIMIT: usize = 100;

/// Works only in [`Sandbox::without_relations`].
pub(crate) struct Loader<'a> {
    pub sandbox: &'a Sandbox,
    report: Report,
    /// The name that violations get, for each run of rows.
    sources: Vec<Option<String>>,
    position: usize,
    columns: Vec<Column<'a>>,
    /// By the table and the columns that a row gives.
    inserts: HashMap<(usize, Vec<&'a str>), Vec<Prepared<'a>>>,
    /// The source and the line of each row that was taken, by its table and row id.
    origins: HashMap<(usize, i64), (usize, u64)>,
}

/// A statement, and for each parameter its place among the given values.
type Prepared<'a> = (rusqlite::Statement<'a>, Vec<Option<usize>>);

impl<'a> Loader<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Self {
        let (inserts, origins) = (HashMap::new(), HashMap::new());
        Self {
            sandbox,
            report: Report::default(),
            sources: Vec::new(),
            position: 0,
            columns: Vec::new(),
            inserts,
            origins,
        }
    }

    /// The rows that follow have the columns `names` of the table at `position`.
    pub fn begin(&mut self, source: Option<String>, position: usize, names: &[&str]) {
        if self.sources.last() != Some(&source) {
            self.sources.push(source);
        }
        let all: HashMap<&str, Column<'a>> =
            self.sandbox.columns(position).map(|column| (column.name(), column)).collect();
        (self.position, self.columns) = (position, names.iter().filter_map(|name| all.get(name).copied()).collect());
    }

    pub fn row<'v>(&mut self, line: u64, values: impl Iterator<Item = Option<&'v str>>) -> Result<()> {
        self.row_with_gaps(line, values.map(Some))
    }

    /// A gap is filled in as if the column were absent.
    pub fn row_with_gaps<'v>(
        &mut self,
        line: u64,
        values: impl Iterator<Item = Option<Option<&'v str>>>,
    ) -> Result<()> {
        let (mut names, mut given, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for (column, text) in self.columns.iter().zip(values).filter_map(|(column, text)| Some((column, text?))) {
            match column.store(text) {
                // What a row must have and lacks is filled in, if the model says how.
                Ok(Value::Null) if column.created.mandatory => {}
                Ok(value) => {
                    names.push(column.name());
                    given.push(value);
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
        if refusals.is_empty() {
            refusals.extend(self.insert(line, names, &given).err());
        }
        self.count(line, refusals)
    }

    /// Counts a record, which is valid if nothing refused it.
    pub fn count(&mut self, line: u64, refusals: Vec<Refusal>) -> Result<()> {
        self.report.records += 1;
        self.report.valid += 1;
        self.refuse((self.sources.len() - 1, line), refusals)
    }

    fn refuse(&mut self, (source, line): (usize, u64), refusals: Vec<Refusal>) -> Result<()> {
        self.report.valid -= u64::from(!refusals.is_empty());
        self.report.invalid += u64::from(!refusals.is_empty());
        for Refusal { rule, field, message } in refusals {
            let (rule, file) = (rule.ok_or_else(|| message.clone())?, self.sources[source].clone());
            self.report.add(Violation { rule, file, line, path: field, message, model: None, item: None });
        }
        Ok(())
    }

    fn insert(&mut self, line: u64, names: Vec<&'a str>, values: &[Value]) -> Result<()> {
        let key = (self.position, names);
        if !self.inserts.contains_key(&key) {
            self.inserts.insert(key.clone(), self.prepare(&key.1)?);
        }
        for (statement, places) in self.inserts.get_mut(&key).into_iter().flatten() {
            statement
                .execute(rusqlite::params_from_iter(places.iter().map(|place| place.map(|place| &values[place]))))?;
        }
        self.origins
            .insert((self.position, self.sandbox.connection.last_insert_rowid()), (self.sources.len() - 1, line));
        Ok(())
    }

    fn prepare(&self, names: &[&str]) -> Result<Vec<Prepared<'a>>> {
        let Sandbox { connection, database, .. } = self.sandbox;
        if self.position >= database.models.len() {
            return Ok(vec![(
                connection.prepare(&database.plain_insert(self.position, names))?,
                (0..names.len()).map(Some).collect(),
            )]);
        }
        let place = |parameter: &Parameter| {
            names.iter().position(|name| matches!(parameter, Parameter::New(new) if new == name))
        };
        let statements = database.statements(self.position).insert(Some(names));
        statements
            .iter()
            .map(|it| Ok((connection.prepare(&it.sql)?, it.parameters.iter().map(place).collect())))
            .collect()
    }

    /// Takes out again the rows that refer to no row.
    pub fn finish(mut self) -> Result<Report> {
        for _ in 0..GENERATION_LIMIT {
            let orphans = self.orphans()?;
            if orphans.is_empty() {
                self.report
                    .violations
                    .sort_by_cached_key(|it| (self.sources.iter().position(|source| *source == it.file), it.line));
                return Ok(self.report);
            }
            for (position, row, key) in orphans {
                let Some(origin) = self.origins.remove(&(position, row)) else { continue };
                let refusal = self.remove_orphan(position, row, key)?;
                self.refuse(origin, vec![refusal])?;
            }
        }
        Err(format!("Rows that refer to a missing row go on past the limit of {GENERATION_LIMIT} generations.").into())
    }

    /// Each as its table, its row id and the number of its foreign key.
    fn orphans(&self) -> Result<Vec<(usize, i64, u32)>> {
        let database = &self.sandbox.database;
        let positions: HashMap<&str, usize> =
            database.tables().enumerate().map(|(at, _)| (database.plain_name(at), at)).collect();
        let mut check = self.sandbox.connection.prepare("PRAGMA foreign_key_check")?;
        let orphans = check
            .query_map([], |row| Ok((positions.get(row.get_ref(0)?.as_str()?).copied(), row.get(1)?, row.get(3)?)))?;
        let orphans = orphans.collect::<rusqlite::Result<Vec<_>>>()?.into_iter();
        let orphans = orphans.filter_map(|(position, row, key)| Some((position?, row, key)));
        Ok(orphans.filter(|&(position, row, _)| self.origins.contains_key(&(position, row))).collect())
    }

    fn remove_orphan(&self, position: usize, row: i64, key: u32) -> Result<Refusal> {
        let Sandbox { connection, database, .. } = self.sandbox;
        // SQLite numbers a table's foreign keys from the last.
        let relation = database.table(position).relations.iter().rev().nth(key as usize).ok_or(String::new())?;
        let columns: Vec<String> = relation.from.iter().map(|name| database.identifier(name)).collect();
        let (table, row_id) = (database.name(position), database.row_id(position));
        let sql = format!("DELETE FROM {table} WHERE {row_id} = ? RETURNING {}", columns.join(", "));
        let values: Vec<Value> =
            connection.query_one(&sql, [row], |row| (0..columns.len()).map(|index| row.get(index)).collect())?;
        Ok(Refusal::orphan(relation, values.iter().map(shown)))
    }
}
