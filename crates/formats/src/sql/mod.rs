//! SQL scripts, in and out.

mod read;
mod write;

use schemawright_core::diagnostic::{Code, Diagnostic, Noted};
use schemawright_core::model::Model;
use schemawright_core::path::Path;
use schemawright_core::payload::storage_table;
use schemawright_core::sql::Dialect;
use schemawright_core::table::Table;
use schemawright_core::wording::listed;
use serde::{Deserialize, Serialize};

pub use self::read::{
    Import, Insertion, ROW_CHANGES, SCRIPT_LIMIT, SqlValue, decode_script, detect, import, insertions,
};
pub(crate) use self::read::{Reader, qualified};
pub use self::write::{DICTIONARY_COLUMNS, Database, MIGRATED, Parameter, Purpose, Statement, Statements, warehouse};
pub(crate) use self::write::{column_type, constant};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Script {
    /// What creates the tables.
    Tables,
    /// What reads and writes their rows.
    Statements,
}

/// The script for the models at `chosen` or, without any, for all that are kept in a SQL database. A payload schema stands
/// for its storage table. The models must have no errors.
pub fn export(models: &[Model], chosen: Option<&[usize]>, dialect: Dialect, script: Script) -> Noted<String> {
    let (mut tables, mut positions, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for (index, model) in models.iter().enumerate() {
        let Some(table) = table_of(model) else { continue };
        if chosen.map_or(table.store.speaks_sql(), |chosen| chosen.contains(&index)) {
            positions.push(tables.len());
        } else if chosen.is_none() {
            let message = format!(
                "{} in {} is left out, since that store has no SQL. A twin of it is a table of its own.",
                table.full_name(),
                table.store.label()
            );
            left_out.push(Diagnostic::warning(Code::Loss, Path::default(), message));
            continue;
        } else if !is_referred_to(model, chosen.into_iter().flatten().map(|&index| &models[index])) {
            continue;
        }
        tables.push(table);
    }
    let database = Database::new(tables, dialect);
    let Noted { value, notes } = database.create(&positions);
    let statements = positions.iter().flat_map(|&position| database.statements(position).all());
    match script {
        Script::Tables => Noted { value, notes: [notes, left_out].concat() },
        Script::Statements => {
            Noted { value: statements.map(|it| it.to_string()).collect::<Vec<_>>().join("\n"), notes: left_out }
        }
    }
}

/// The script from one version of the models to another, for all that are kept in a SQL database. The steps that lose data are
/// commented out, unless they are asked for. Fails with a sentence.
pub fn migrate(versions: [&[Model]; 2], dialect: Dialect, loses_data: bool) -> Result<Noted<String>, String> {
    if !MIGRATED.contains(&dialect) {
        return Err(format!("There are migrations for {}.", listed(&MIGRATED.map(Dialect::label), "and")));
    }
    let table = |model: &Model| Some((table_of(model).filter(|table| table.store.speaks_sql())?, model.identity()));
    Ok(write::migration(versions.map(|models| models.iter().filter_map(table).collect()), dialect, loses_data))
}

/// A payload schema stands for its storage table.
pub(crate) fn table_of(model: &Model) -> Option<Table> {
    model.table().cloned().or_else(|| model.schema().map(storage_table))
}

fn is_referred_to<'a>(model: &Model, others: impl Iterator<Item = &'a Model>) -> bool {
    let mut neighbours = others.filter_map(Model::table).flat_map(|table| table.neighbours(None));
    model.table().is_some_and(|table| neighbours.any(|name| name == table.full_name()))
}
