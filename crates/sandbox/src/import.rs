//! Table models from scripts, DBML and SQLite databases.

use schemawright_core::sql::Dialect;
use schemawright_formats::dbml;
use schemawright_formats::sql::{self, Import, SCRIPT_LIMIT};

use crate::load::{is_database, open};
use crate::refusal::Result;

/// The tables of some scripts and SQLite databases, read as one script.
pub fn import(files: &[Vec<u8>], is_dbml: bool, mut dialect: Option<Dialect>) -> std::result::Result<Import, String> {
    const SCRIPT: &str = "SELECT coalesce(group_concat(sql || char(10) || ';', char(10)), '') FROM sqlite_schema";
    if files.iter().map(Vec::len).sum::<usize>() > SCRIPT_LIMIT as usize {
        return Err(format!("The script is over the limit of {} MiB.", SCRIPT_LIMIT >> 20));
    }
    let script_of = |bytes| -> Result<String> { Ok(open(bytes)?.query_one(SCRIPT, [], |row| row.get(0))?) };
    let texts = files
        .iter()
        .map(|bytes| if is_database(bytes) { Ok(script_of(bytes)?.into()) } else { sql::decode_script(bytes) });
    let has_database = files.iter().any(|bytes| is_database(bytes));
    dialect = dialect.or(has_database.then_some(Dialect::Sqlite));
    let import = match texts.collect::<std::result::Result<Vec<_>, _>>()?.as_slice() {
        texts if is_dbml => dbml::import(&texts.join("\n"), dialect),
        [only] => sql::import(only, dialect),
        several => sql::import(&several.join("\n;"), dialect),
    };
    Ok(Import { has_rows: import.has_rows || has_database, ..import })
}
