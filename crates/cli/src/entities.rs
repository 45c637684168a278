//! The commands on replication entities.

use std::io::{BufWriter, Write, stdout};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use schemawright_core::entity::{Entity, Snapshot};
use schemawright_core::model::{Kind, Model};
use schemawright_core::project::Project;
use schemawright_core::sheet::RowWriter;
use schemawright_core::table::Table;
use schemawright_core::table::sandbox::Loaded;
use schemawright_core::tabular::Format;
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_formats::gluesync;
use schemawright_sandbox::{DataFile, SIZE_LIMIT, Sandbox};

use crate::models::{self, Selection};
use crate::render::printable;
use crate::{Models, Verdict, data, render};

pub fn replicate(models: &Models, file: &Path, since: Option<&Path>, is_reverse: bool) -> Result<Verdict> {
    let Some(selection) = models::select(models, &[Kind::Entity])? else { return Ok(Verdict::HasErrors) };
    let (entity, mut out) = (the_entity(&selection)?, BufWriter::new(stdout().lock()));
    let problems: Vec<String> = if is_reverse {
        let plan = entity.plan(&selection.project.context(None).catalog).map_err(|why| anyhow!(why))?;
        let reversed = plan.reverse(&data::read_text(file, SIZE_LIMIT)?);
        for (name, sheet) in &reversed.tables {
            let mut writer = RowWriter::of_all([sheet.columns.clone()].into_iter());
            sheet.rows.iter().for_each(|row| writer.write(0, row.iter().map(Option::as_deref)));
            for row in String::from_utf8_lossy(&writer.output).lines() {
                writeln!(out, "{{\"table\":{},\"row\":{row}}}", serde_json::Value::from(&**name))?;
            }
        }
        reversed.problems
    } else {
        let earlier = since.map(|file| snapshot(entity, &selection.project, file)).transpose()?.unwrap_or_default();
        let now = snapshot(entity, &selection.project, file)?;
        now.changes_since(&earlier).try_for_each(|change| out.write_all(change.line().as_bytes()))?;
        eprintln!("{}", counted(now.documents.len(), "document"));
        earlier.problems.into_iter().chain(now.problems).collect()
    };
    out.flush()?;
    for problem in &problems {
        eprintln!("error: {}", printable(problem));
    }
    Ok(Verdict::of(!problems.is_empty()))
}

pub fn import(file: &Path, config: &str) -> Result<Verdict> {
    let project = gluesync::import(config).map_err(|why| anyhow!(why)).with_context(|| data::name(file))?;
    let (project, secrets) = text::take_secrets(&project, String::new);
    // The ids are of no use, since the command line keeps no values.
    let mut project = text::read(&project).file.context("the entities cannot be written")?.into_project();
    let settings = project.models.iter_mut().filter_map(Model::extension_mut).flat_map(|it| &mut it.secure_settings);
    settings.for_each(|setting| setting.secret.clear());
    write!(stdout(), "{}", text::write(&project))?;
    eprintln!("read a Gluesync configuration, and left out the values of {}", counted(secrets.len(), "credential"));
    Ok(Verdict::Fine)
}

/// None unless an entity is chosen.
pub fn document_schema(selection: &Selection) -> Result<Option<serde_json::Value>> {
    if selection.models().all(|model| model.entity().is_none()) {
        return Ok(None);
    }
    let entity = the_entity(selection)?;
    Ok(Some(sandbox(entity, &selection.project)?.replicate(entity)?.1))
}

fn the_entity(selection: &Selection) -> Result<&Entity> {
    match selection.models().filter_map(Model::entity).collect::<Vec<_>>()[..] {
        [entity] => Ok(entity),
        [] => bail!("no replication entity is chosen"),
        _ => bail!(selection.ask_which()),
    }
}

/// With the tables that the entity reads. They go without their relations, so that a row is taken though its parent is gone.
fn sandbox(entity: &Entity, project: &Project) -> Result<Sandbox> {
    let (catalog, mut tables) = (project.context(None).catalog, Vec::new());
    for table in entity.tables().iter().filter_map(|(schema, name)| catalog.find(schema, name)) {
        let table = Model::Table(Table { relations: Vec::new(), sync: None, scheduled_export: None, ..table.clone() });
        tables.extend((!tables.contains(&table)).then_some(table));
    }
    Ok(Sandbox::new(&text::write(&Project::new("", [], tables)))?)
}

/// A project without tables gets them from the database.
fn snapshot(entity: &Entity, project: &Project, file: &Path) -> Result<Snapshot> {
    let (name, contents) = (data::name(file), [data::read(file, SIZE_LIMIT)?]);
    let mut project = project.clone();
    if project.tables().next().is_none() {
        let import = schemawright_sandbox::import(&contents, false, None).map_err(|why| anyhow!(why))?;
        project.models.extend(import.tables.into_iter().map(|(table, _)| Model::Table(table)));
    }
    let sandbox = sandbox(entity, &project)?;
    let loaded = sandbox.load(None, &[DataFile { name: &name, bytes: &contents[0] }], &Format::default())?;
    let Loaded { report, notes } = loaded.map_err(|question| anyhow!("{question}"))?;
    for note in notes {
        eprintln!("note: {name}: {}", render::printable(&note));
    }
    let mut snapshot = sandbox.replicate(entity)?.0;
    let left_out = report
        .violations
        .iter()
        .map(|it| format!("{name}, line {}: a row is left out, for {}: {}", it.line, it.path, it.message));
    snapshot.problems.extend(left_out);
    Ok(snapshot)
}
