//! Raw SQL. It can read and write rows, with none of the model's behaviour; the tables themselves are the models' alone.

use std::sync::Arc;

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
use crate::{MODELS, Sandbox};

/// How many digits survive being read as a float.
const FLOAT_DIGITS: usize = 15;

impl Sandbox {
    /// Runs the statements as one transaction, and gives the rows of the last that has any.
    pub(crate) fn console(&mut self, sql: &str) -> Result<Effect> {
        self.connection.authorizer(Some(authorize))?;
        let effect = self.atomically(|| self.run_batch(&with_long_decimals_quoted(sql)));
        self.connection.authorizer(None::<fn(AuthContext<'_>) -> Authorization>)?;
        effect
    }

    fn run_batch(&self, sql: &str) -> Result<Effect> {
        let (mut batch, mut queried, mut changed) = (Batch::new(&self.connection, sql), None, 0);
        while let Some(mut statement) = batch.next().map_err(explain)? {
            let columns: Vec<_> = statement.column_names().map(|name| Column::new(name, FieldType::Text)).collect();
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

/// SQLite would read such a number as a float, and lose its last digits before any column saw it.
fn with_long_decimals_quoted(sql: &str) -> String {
    let is_long = |digits: &str| {
        digits.parse::<i64>().is_err() && digits.bytes().filter(u8::is_ascii_digit).count() > FLOAT_DIGITS
    };
    let (mut quoted, mut copied) = (String::new(), 0);
    for token in Lexer::new(sql, Dialect::Sqlite).filter(|token| token.kind == TokenKind::Number && is_long(token.text))
    {
        let before = &sql[copied..token.start];
        let sign = before.strip_suffix('-').filter(|rest| rest.trim_end().ends_with(['(', ',', '=', '<', '>']));
        quoted.extend([sign.unwrap_or(before), "'", sign.map_or("", |_| "-"), token.text, "'"]);
        copied = token.end();
    }
    quoted + &sql[copied..]
}
