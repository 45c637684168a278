//! The commands on tables.

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::report::Report;
use schemawright_core::sheet::RowWriter;
use schemawright_core::sql::Dialect;
use schemawright_core::table::Table;
use schemawright_core::tabular::folded;
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_formats::import::Source;
use schemawright_formats::sql::{self, Import, Purpose, Script};
use schemawright_sandbox::{DataFile, SIZE_LIMIT, Sandbox};

use crate::models::Selection;
use crate::render::printable;
use crate::{Data, Output, Verdict, data, render};

const DELIMITED: [&str; 2] = ["csv", "tsv"];

/// `source` is SQL or DBML.
pub fn import(
    name: &str,
    contents: &[Vec<u8>],
    source: Source,
    dialect: Option<Dialect>,
    takes_suggestions: bool,
) -> Result<Verdict> {
    let Import { dialect, mut tables, remarks, .. } =
        schemawright_sandbox::import(contents, source == Source::Dbml, dialect).map_err(|why| anyhow!(why))?;
    render::print_remarks(&remarks);
    for (table, _) in &mut tables {
        for suggestion in table.suggestions() {
            if takes_suggestions {
                table.accept(suggestion);
            } else {
                eprintln!("suggested: {}: {suggestion} (--suggested takes this)", table.full_name());
            }
        }
    }
    let read_as =
        if source == Source::Dbml { format!("DBML, in {}", dialect.label()) } else { dialect.label().to_owned() };
    eprintln!("read {} as {read_as} (--from changes this)", counted(tables.len(), "table"));
    let project = Project::new(name, [], tables.into_iter().map(|(table, _)| Model::Table(table)).collect());
    write!(stdout(), "{}", text::write(&project))?;
    Ok(Verdict::of(project.models.is_empty()))
}

pub fn export(
    Selection { project, chosen, is_named }: Selection,
    dialect: Dialect,
    wants_statements: bool,
) -> Result<Verdict> {
    let chosen = (is_named || project.models.len() == 1).then_some(&chosen[..]);
    let export = sql::export(
        &project.models,
        chosen,
        dialect,
        if wants_statements { Script::Statements } else { Script::Tables },
    );
    ensure!(
        !export.value.is_empty(),
        "this SQL is for tables and payload schemas, and none is chosen; a staging model takes postgres, duckdb or spark"
    );
    write!(stdout(), "{}", export.value)?;
    render::print_notes(&export.notes);
    Ok(Verdict::Fine)
}

/// Whether the file's name says that it is for tables.
pub fn has_rows(file: &Path) -> bool {
    has_extension(file, &DELIMITED) || has_extension(file, &["xlsx"]) || is_database(file)
}

/// Relations are checked only among the tables that the data is for.
pub fn validate(selection: &Selection, data: &Data, output: Output) -> Result<Report> {
    let mut tables: Vec<&Table> = selection.models().filter_map(Model::table).collect();
    if data.files.iter().all(|file| tables.iter().any(|table| is_for(table, file))) {
        tables.retain(|table| data.files.iter().any(|file| is_for(table, file)));
    }
    let project = Project::new("", [], tables.iter().map(|&table| Model::Table(table.clone())).collect());
    let sandbox = Sandbox::new(&text::write(&project))?;

    let contents = data
        .files
        .iter()
        .map(|file| Ok((data::name(file), data::read(file, SIZE_LIMIT)?)))
        .collect::<Result<Vec<_>>>()?;
    let files: Vec<_> = contents.iter().map(|(name, bytes)| DataFile { name, bytes }).collect();
    let loaded = sandbox
        .load((tables.len() == 1).then_some(0), &files, &data.format())?
        .map_err(|question| anyhow!(render::question(&question)))?;
    for note in &loaded.notes {
        eprintln!("note: {}", printable(note));
    }
    if output == Output::Rows {
        let mut writer = RowWriter::of_all(sandbox.tables().iter().map(Table::columns));
        for position in 0..tables.len() {
            sandbox.each_row(position, Purpose::SelectWithDeleted, |cells| {
                writer.write(position, cells.iter().map(Option::as_deref));
            })?;
        }
        stdout().write_all(&writer.output)?;
    }
    Ok(loaded.report)
}

pub fn is_for(table: &Table, file: &Path) -> bool {
    has_extension(file, &DELIMITED) && folded(&stem(file)) == folded(&table.name)
}

pub fn is_database(file: &Path) -> bool {
    has_extension(file, &["sql", "db", "sqlite", "sqlite3"])
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
