//! A project's tables in a real SQLite, read and written by the statements that users copy.
//!
//! The database is in memory and carries the models that it was made from, so its bytes are all that has to be stored.

mod columns;
mod console;
mod decimals;
mod exact;
mod import;
mod load;
mod mirror;
mod read;
mod refusal;
mod remodel;
mod replicate;
mod session;
mod write;

use rusqlite::{Connection, MAIN_DB};
use schemawright_core::model::Identity;
use schemawright_core::project::Project;
use schemawright_core::table::sandbox::{Action, Answer, Effect, View};
use schemawright_core::table::{Destination, Table};
use schemawright_core::text;
use schemawright_formats::sql::Database;

pub use self::import::import;
pub use self::load::DataFile;
pub use self::refusal::Refusal;
use self::refusal::Result;
use self::session::Session;

/// The most bytes that a sandbox, or a file that is loaded into it, may have.
pub const SIZE_LIMIT: u32 = 256 << 20;
const PAGE_SIZE: u32 = 4096;
/// The table that holds the models, as a project file.
const MODELS: &str = "schemawright models";

pub struct Sandbox {
    connection: Connection,
    database: Database,
    destination: Option<Destination>,
    models: String,
}

impl Sandbox {
    /// With no rows. `models` is a project file.
    pub fn new(models: &str) -> Result<Self> {
        let project = read(models)?;
        project.first_table_error().map_or(Ok(()), Err)?;
        let sandbox = Self::over(connect(None)?, models, &project);
        sandbox.connection.execute_batch(&sandbox.database.create_all().value)?;
        sandbox.connection.execute(&format!("CREATE TABLE \"{MODELS}\" AS SELECT ? AS project"), [models])?;
        Ok(sandbox)
    }

    /// From what [`Self::to_bytes`] gave.
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let connection = connect(Some(bytes))?;
        let models: String =
            connection.query_one(&format!("SELECT project FROM \"{MODELS}\""), [], |row| row.get(0))?;
        Ok(Self::over(connection, &models, &read(&models)?))
    }

    fn over(connection: Connection, models: &str, project: &Project) -> Self {
        let database = Database::with_exact_decimals(project.tables().cloned().collect());
        Self { connection, database, destination: project.sync_destination, models: models.to_owned() }
    }

    pub fn to_bytes(&mut self) -> Result<Vec<u8>> {
        bytes_of(&mut self.connection)
    }

    pub fn models(&self) -> &str {
        &self.models
    }

    pub fn tables(&self) -> &[Table] {
        &self.database.models
    }

    /// Goes up whenever the rows may have changed.
    pub fn changes(&self) -> u64 {
        self.connection.total_changes()
    }

    /// Does what is asked, and reads the rows afterwards. `files` are those of [`Action::Load`].
    pub fn perform(&mut self, view: &View, action: &Action, files: &[Vec<u8>]) -> Result<Answer> {
        let consoled = if let Action::Console(sql) = action { self.console(sql) } else { Ok(Effect::None) };
        let mut session = Session::new(self, self.position(&view.table)?, view);
        let effect = match action {
            Action::Read | Action::Console(_) => consoled,
            Action::Write(writes) => session.write_all(writes),
            Action::UpdateStale(row) => session.update_stale(row),
            Action::CopyToTwin => session.copy_to_twin(),

            Action::Load(names, format) => {
                let files: Vec<_> = names.iter().zip(files).map(|(name, bytes)| DataFile { name, bytes }).collect();
                self.load(Some(session.position), &files, format).map(|it| it.map_or_else(Effect::Asks, Effect::Loaded))
            }
            Action::Empty => session.empty(),
        };
        let effect = effect.unwrap_or_else(|refusal| Effect::Refused(refusal.to_string()));
        Ok(Answer { page: session.page()?, ran: session.ran, effect })
    }

    fn position(&self, table: &Identity) -> Result<usize> {
        let position = table.table_name().and_then(|name| self.database.position(name));
        position.filter(|&it| it < self.tables().len()).ok_or_else(|| format!("{} is not saved.", table.name).into())
    }

    /// Keeps all that `work` does or, if it fails, nothing.
    fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.connection.execute_batch("SAVEPOINT work")?;
        let outcome = work().and_then(|done| Ok(self.connection.execute_batch("RELEASE work").map(|()| done)?));
        // After some errors SQLite has rolled back already.
        if outcome.is_err() && !self.connection.is_autocommit() {
            self.connection.execute_batch("ROLLBACK TO work; RELEASE work")?;
        }
        outcome
    }

    /// For rows that come in any order. The caller sees to the relations afterwards.
    fn without_relations<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.connection.pragma_update(None, "foreign_keys", false)?;
        let outcome = self.atomically(work);
        self.connection.pragma_update(None, "foreign_keys", true)?;
        outcome
    }
}

fn read(models: &str) -> Result<Project> {
    let file =
        text::read(models).file.ok_or("The sandbox's models are damaged, or from a newer Schemawright.".to_owned())?;
    Ok(file.into_project())
}

fn connect(bytes: Option<&[u8]>) -> Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    match bytes {
        Some(bytes) => connection.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), false)?,
        None => connection.pragma_update(None, "page_size", PAGE_SIZE)?,
    }
    decimals::teach(&connection)?;
    connection.set_limit(rusqlite::limits::Limit::SQLITE_LIMIT_LENGTH, SIZE_LIMIT.cast_signed())?;
    connection.pragma_update(None, "max_page_count", SIZE_LIMIT / PAGE_SIZE)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

fn bytes_of(connection: &mut Connection) -> Result<Vec<u8>> {
    Ok(connection.serialize(MAIN_DB)?.to_vec())
}
