//! SQL scripts, in and out.

use schemawright_core::model::Model;
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Suggestion, Table};
use schemawright_core::text;
use schemawright_formats::import::Source;
use schemawright_formats::sql::{self, Import, SCRIPT_LIMIT};
use schemawright_worker::{
    Call, ExportSql, ExportWarehouse, ImportSql, Migrate, Outcome, PreviewSql, SqlPreview, TablePreview,
};

pub fn export(job: &ExportSql) -> Outcome<ExportSql> {
    let project = text::read(&job.project).file.ok_or("The model has errors.")?.into_project();
    project.first_table_error().filter(|_| !job.is_of_first).map_or(Ok(()), Err)?;
    Ok(sql::export(&project.models, job.is_of_first.then_some(&[0]), job.dialect, job.script))
}

pub fn export_warehouse(job: &ExportWarehouse) -> Outcome<ExportWarehouse> {
    let project = text::read(&job.project).file.ok_or("The model has errors.")?.into_project();
    let staging = project.models.first().and_then(Model::staging).ok_or("There is no staging model.")?;
    sql::warehouse::export(staging, &project.context(None).catalog, job.engine, job.script)
}

pub fn migrate(job: &Migrate) -> Outcome<Migrate> {
    let [old, new] = job.projects.each_ref().map(|text| {
        let project = text::read(text).file.ok_or("A version has errors.")?.into_project();
        project.first_table_error().map_or(Ok(project), Err)
    });
    sql::migrate([&old?.models, &new?.models], job.dialect, job.loses_data)
}

pub async fn preview(job: &PreviewSql, call: &Call) -> Outcome<PreviewSql> {
    let (Import { dialect, tables, remarks, has_rows, .. }, is_dbml) = read(call, job.dialect).await?;
    let suggestions =
        suggestions(&tables).map(|(index, it)| format!("{}: {it}", tables[index].0.full_name())).collect();
    let summary = |(table, line): &(Table, u64)| TablePreview {
        name: table.full_name().to_string(),
        line: *line,
        fields: table.fields.len(),
        relations: table.relations.len(),
    };
    Ok(SqlPreview { dialect, tables: tables.iter().map(summary).collect(), remarks, suggestions, has_rows, is_dbml })
}

pub async fn import(job: &ImportSql, call: &Call) -> Outcome<ImportSql> {
    let mut tables = read(call, Some(job.dialect)).await?.0.tables;
    let accepted: Vec<_> =
        suggestions(&tables).enumerate().filter(|(position, _)| job.accepted.contains(position)).collect();
    for (_, (index, suggestion)) in accepted {
        tables[index].0.accept(suggestion);
    }
    Ok(tables.into_iter().map(|(table, _)| text::write(&Model::Table(table))).collect())
}

fn suggestions(tables: &[(Table, u64)]) -> impl Iterator<Item = (usize, Suggestion)> {
    tables.iter().enumerate().flat_map(|(index, (table, _))| table.suggestions().into_iter().map(move |it| (index, it)))
}

/// With whether it is DBML.
async fn read(call: &Call, dialect: Option<Dialect>) -> Result<(Import, bool), String> {
    let files = call.heads(SCRIPT_LIMIT + 1).await?;
    let is_dbml = files.iter().any(|bytes| Source::of("", &Source::head(bytes)) == Some(Source::Dbml));
    Ok((schemawright_sandbox::import(&files, is_dbml, dialect)?, is_dbml))
}
