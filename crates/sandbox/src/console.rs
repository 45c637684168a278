//! Raw SQL. It can read and write rows, with none of the model's behaviour; the tables themselves are the models' alone.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Batch, ErrorCode};
use schemawright_core::sheet::Column;
use schemawright_core::table::FieldType;
use schemawright_core::table::sandbox::Effect;
use schemawright_core::wording::counted;

use crate::exact::AS_DECIMAL;
use crate::read::sheet;
use crate::refusal::{Refusal, Result};
use crate::session::stored;
use crate::{MODELS, Sandbox};

impl Sandbox {
    /// Runs the statements as one transaction, and gives the rows of the last that has any.
    pub(crate) fn console(&mut self, sql: &str) -> Result<Effect> {
        let (written, heard) = mpsc::channel();
        let hear = move |_, _: &str, table: &str, row| written.send((table.to_owned(), row)).unwrap_or_default();
        self.connection.update_hook(Some(hear))?;
        // The savepoint around the statements is ours alone to set and release.
        let is_ours = Arc::new(AtomicBool::new(true));
        let may_do_all = Arc::clone(&is_ours);
        self.connection.authorizer(Some(move |context: AuthContext<'_>| {
            if may_do_all.load(Ordering::Relaxed) { Authorization::Allow } else { authorize(context) }
        }))?;
        let effect = self.atomically(|| {
            is_ours.store(false, Ordering::Relaxed);
            let effect = self.run_batch(&self.made_exact(sql));
            is_ours.store(true, Ordering::Relaxed);
            let effect = effect?;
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
        let row_id = self.database.row_id(position);
        let mut select = self.connection.prepare_cached(&format!("SELECT * FROM {table} WHERE {row_id} = ?"))?;
        let Some(values) = select.query([row])?.next()?.map(stored).transpose()? else { return Ok(()) };
        for (column, value) in self.columns(position).filter_map(|column| Some((column, values.get(column.name())?))) {
            let respelt = column.store(column.spelt(value.into()).as_deref())?;
            if respelt != *value {
                let update =
                    format!("UPDATE {table} SET {} = ? WHERE {row_id} = ?", self.database.identifier(column.name()));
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
