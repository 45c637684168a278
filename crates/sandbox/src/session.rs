//! One request's work on one table, with a log of the statements that it runs.

use std::collections::HashMap;

use rusqlite::params_from_iter;
use rusqlite::types::Value;
use schemawright_core::table::sandbox::{Ran, View};
use schemawright_core::table::{FieldType, Table};
use schemawright_core::wording::{excerpt, quoted};
use schemawright_formats::sql::{Parameter, Statement, Statements};

use crate::Sandbox;
use crate::columns::spelt;
use crate::refusal::{Refusal, Result};

/// The most statements that are logged for one request.
const LOG_LIMIT: usize = 50;

/// Values as SQLite holds them, by the names of their columns.
pub(crate) type Stored = HashMap<String, Value>;

pub(crate) struct Session<'a> {
    pub sandbox: &'a Sandbox,
    pub position: usize,
    pub model: &'a Table,
    pub view: &'a View,
    pub ran: Vec<Ran>,
}

impl<'a> Session<'a> {
    pub fn new(sandbox: &'a Sandbox, position: usize, view: &'a View) -> Self {
        Self { sandbox, position, model: &sandbox.tables()[position], view, ran: Vec::new() }
    }

    pub fn statements(&self) -> Statements<'a> {
        self.sandbox.database.statements(self.position)
    }

    /// Runs a generated statement, and returns how many rows it changed.
    pub fn run(&mut self, statement: &Statement, value_of: impl Fn(&Parameter) -> Option<Value>) -> Result<usize> {
        let arguments = statement.parameters.iter().map(|parameter| {
            let value = match parameter {
                Parameter::User => Some(self.view.user.clone().into()),
                Parameter::Language => Some(self.view.language.clone().into()),
                other => value_of(other),
            };
            (parameter.name(&statement.parameters), value.unwrap_or(Value::Null))
        });
        self.run_sql(statement.purpose.label(), &statement.sql, &arguments.collect::<Vec<_>>())
    }

    pub fn run_sql(&mut self, purpose: &str, sql: &str, arguments: &[(String, Value)]) -> Result<usize> {
        let connection = &self.sandbox.connection;
        let outcome = connection.prepare(sql).and_then(|mut statement| {
            let mut returned = statement.query(params_from_iter(arguments.iter().map(|(_, value)| value)))?;
            while returned.next()?.is_some() {}
            Ok(usize::try_from(connection.changes()).unwrap_or(usize::MAX))
        });
        let outcome = outcome.map_err(Refusal::from);
        if self.ran.len() < LOG_LIMIT {
            let parameters = arguments.iter().map(|(name, value)| format!("{name} = {}", shown(value))).collect();
            let outcome = outcome.clone().map_err(|refusal| refusal.message);
            self.ran.push(Ran { purpose: purpose.to_owned(), sql: sql.to_owned(), parameters, outcome });
        }
        outcome
    }

    /// The rows that `from`, a table or a query, has for `key`.
    pub fn find(&self, from: &str, key: &[(String, Value)]) -> Result<Option<Stored>> {
        let sql = format!("SELECT * FROM {from} WHERE {}", self.equal(key, " AND "));
        let mut statement = self.sandbox.connection.prepare(&sql)?;
        // A query's one parameter is its language, which is left null for the first.
        let unbound = vec![&Value::Null; statement.parameter_count() - key.len()];
        let mut rows =
            statement.query(params_from_iter(unbound.into_iter().chain(key.iter().map(|(_, value)| value))))?;
        rows.next()?.map(stored).transpose()
    }

    /// `"a" = ?` for each of `values`.
    pub fn equal(&self, values: &[(String, Value)], separator: &str) -> String {
        let each = values.iter().map(|(name, _)| format!("{} = ?", self.sandbox.database.identifier(name)));
        each.collect::<Vec<_>>().join(separator)
    }

    pub fn key_of(&self, row: &Stored) -> Vec<(String, Value)> {
        let value = |name: &String| row.get(name).cloned().unwrap_or(Value::Null);
        self.statements().key().into_iter().map(|name| (name.clone(), value(&name))).collect()
    }
}

pub(crate) fn stored(row: &rusqlite::Row<'_>) -> Result<Stored> {
    let names = row.as_ref().column_names().enumerate();
    names.map(|(index, name)| Ok((name.to_owned(), row.get(index)?))).collect()
}

pub(crate) fn shown(value: &Value) -> String {
    match value {
        Value::Text(text) => quoted(text),
        other => spelt(other.into(), FieldType::Text).map_or("null".to_owned(), |text| excerpt(&text).into_owned()),
    }
}
