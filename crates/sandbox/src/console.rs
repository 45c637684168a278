//! Raw SQL. It can read and write rows, with none of the model's behaviour; the tables themselves are the models' alone.

use std::collections::BTreeSet;
use std::sync::{Arc, mpsc};

use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Batch, ErrorCode};
use schemawright_core::sheet::Column;
use schemawright_core::sql::{Dialect, Lexer, TokenKind};
use schemawright_core::table::FieldType;
use schemawright_core::table::sandbox::Effect;
use schemawright_core::wording::counted;

use crate::read::sheet;
use crate::refusal::{Refusal, Result};
use crate::session::stored;
use crate::{MODELS, Sandbox};

/// How many digits survive being read as a float.
const FLOAT_DIGITS: usize = 15;
/// What goes around a call of a decimal function, so that its text compares and sorts as a number.
const AS_DECIMAL: [&str; 2] = ["(CAST (", " AS TEXT) COLLATE decimal)"];

impl Sandbox {
    /// Runs the statements as one transaction, and gives the rows of the last that has any.
    pub(crate) fn console(&mut self, sql: &str) -> Result<Effect> {
        let (written, heard) = mpsc::channel();
        let hear = move |_, _: &str, table: &str, row| written.send((table.to_owned(), row)).unwrap_or_default();
        self.connection.update_hook(Some(hear))?;
        self.connection.authorizer(Some(authorize))?;
        let effect = self.atomically(|| {
            let effect = self.run_batch(&made_exact(sql))?;
            heard
                .try_iter()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .try_for_each(|(table, row)| self.respell(&table, row))?;
            Ok(effect)
        });
        self.connection.authorizer(None::<fn(AuthContext<'_>) -> Authorization>)?;
        self.connection.update_hook(None::<fn(rusqlite::hooks::Action, &str, &str, i64)>)?;
        effect
    }

    /// SQLite takes any value for any column. This refuses a row that an engine would, and gives each value its one spelling.
    fn respell(&self, table: &str, row: i64) -> Result<()> {
        let position =
            (0..self.database.tables().count()).find(|&position| self.database.plain_name(position) == table);
        let Some((position, table)) = position.map(|position| (position, self.database.name(position))) else {
            return Ok(());
        };
        let mut select = self.connection.prepare_cached(&format!("SELECT * FROM {table} WHERE _rowid_ = ?"))?;
        let Some(values) = select.query([row])?.next()?.map(stored).transpose()? else { return Ok(()) };
        for (column, value) in self.columns(position).filter_map(|column| Some((column, values.get(column.name())?))) {
            let respelt = column.store(column.spelt(value.into()).as_deref())?;
            if respelt != *value {
                let update =
                    format!("UPDATE {table} SET {} = ? WHERE _rowid_ = ?", self.database.identifier(column.name()));
                self.connection.prepare_cached(&update)?.execute((respelt, row))?;
            }
        }
        Ok(())
    }

    fn run_batch(&self, sql: &str) -> Result<Effect> {
        let (mut batch, mut queried, mut changed) = (Batch::new(&self.connection, sql), None, 0);
        while let Some(mut statement) = batch.next().map_err(explain)? {
            let columns: Vec<_> = statement
                .column_names()
                .map(|name| {
                    Column::new(
                        &AS_DECIMAL.iter().fold(name.to_owned(), |it, part| it.replace(part, "")),
                        FieldType::Text,
                    )
                })
                .collect();
            let is_query = !columns.is_empty();
            let (sheet, is_capped) = sheet(statement.raw_query(), columns)?;
            queried = is_query.then(|| Effect::Queried(Arc::new(sheet), is_capped)).or(queried);
            changed += if statement.readonly() { 0 } else { self.connection.changes() };
        }
        Ok(queried.unwrap_or_else(|| Effect::Done(format!("Changed {}.", counted(changed, "row")))))
    }
}

fn authorize(context: AuthContext<'_>) -> Authorization {
    let is_allowed = match context.action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Function { .. } | AuthAction::Recursive => true,
        AuthAction::Insert { table_name }
        | AuthAction::Update { table_name, .. }
        | AuthAction::Delete { table_name } => table_name != MODELS,
        AuthAction::Pragma { pragma_name, .. } => {
            ["table_", "index_", "foreign_key_"].iter().any(|it| pragma_name.starts_with(it))
        }
        AuthAction::Savepoint { savepoint_name, .. } => savepoint_name == "work",
        _ => false,
    };
    if is_allowed { Authorization::Allow } else { Authorization::Deny }
}

fn explain(error: rusqlite::Error) -> Refusal {
    let code = if let rusqlite::Error::SqlInputError { error, .. } = &error {
        Some(error.code)
    } else {
        error.sqlite_error_code()
    };
    if code != Some(ErrorCode::AuthorizationForStatementDenied) {
        return error.into();
    }
    "The console reads and writes rows, and each run is one transaction. To change a table, edit its model."
        .to_owned()
        .into()
}

/// `sql` with its decimal functions made to compare as numbers, and with quotes around each number that would lose digits
/// as a float.
pub(crate) fn made_exact(sql: &str) -> String {
    let is_long = |digits: &str| {
        digits.parse::<i64>().is_err() && digits.bytes().filter(u8::is_ascii_digit).count() > FLOAT_DIGITS
    };
    let (mut exact, mut copied, mut calls) = (String::new(), 0, Vec::new());
    let mut tokens = Lexer::new(sql, Dialect::Sqlite).peekable();
    while let Some(token) = tokens.next() {
        let before = &sql[copied..token.start];
        let is_call =
            token.text.to_ascii_lowercase().starts_with("decimal_") && tokens.next_if(|next| next.is("(")).is_some();
        calls.extend((is_call || token.is("(")).then_some(is_call));
        if is_call {
            exact.extend([before, AS_DECIMAL[0]]);
            copied = token.start;
        } else if token.is(")") && calls.pop() == Some(true) {
            exact.extend([before, ")", AS_DECIMAL[1]]);
            copied = token.end();
        } else if token.kind == TokenKind::Number && is_long(token.text) {
            let sign = before.strip_suffix('-').filter(|rest| rest.trim_end().ends_with(['(', ',', '=', '<', '>']));
            exact.extend([sign.unwrap_or(before), "'", sign.map_or("", |_| "-"), token.text, "'"]);
            copied = token.end();
        }
    }
    exact + &sql[copied..]
}
