//! Models from other formats, and to them.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use schemawright_core::model::{Kind, Model};
use schemawright_core::project::Project;
use schemawright_core::sql::Dialect;
use schemawright_core::wording::counted;
use schemawright_core::{input, text};
use schemawright_formats::export::{Options, Target};
use schemawright_formats::import::{Imported, Source, SourceFile};
use schemawright_formats::sql::SCRIPT_LIMIT;
use schemawright_formats::sql::warehouse::{self, Engine, Script};

use crate::{Format, Models, Verdict, data, entities, models, render, tables};

pub fn import(files: &[PathBuf], from: Option<Format>, takes_suggestions: bool) -> Result<Verdict> {
    let contents = files.iter().map(|file| data::read(file, SCRIPT_LIMIT)).collect::<Result<Vec<_>>>()?;
    let heads: Vec<String> = contents.iter().map(|bytes| Source::head(bytes)).collect();
    let found = files.iter().zip(&heads).find_map(|(file, head)| Source::of(&data::name(file), head));
    let (source, dialect) = match from {
        Some(Format::Other(source)) => (source, None),
        Some(Format::Sql(dialect)) => (found.filter(|&it| it == Source::Dbml).unwrap_or(Source::Sql), Some(dialect)),
        None => (found.map_or_else(|| unrecognised(&heads[0]), Ok)?, None),
    };
    let name = if data::is_standard_input(&files[0]) { String::new() } else { tables::stem(&files[0]) };
    if source.kind() == Kind::Table {
        return tables::import(&name, &contents, source, dialect, takes_suggestions);
    }
    let read = |(file, bytes): (&PathBuf, &Vec<u8>)| {
        let text = input::decode(bytes).map_err(anyhow::Error::msg).with_context(|| data::cannot_read(file))?;
        Ok(SourceFile { name: if data::is_standard_input(file) { String::new() } else { data::name(file) }, text })
    };
    let texts = files.iter().zip(&contents).map(read).collect::<Result<Vec<_>>>()?;
    if source == Source::Gluesync {
        ensure!(texts.len() == 1, "give one Gluesync configuration at a time");
        return entities::import(&files[0], &texts[0].text);
    }
    match source.import(&texts) {
        Ok(Imported { models, remarks }) => {
            render::print_remarks(&remarks);
            eprintln!("read {} from {} (--from changes this)", counted(models.len(), "model"), source.label());
            write!(stdout(), "{}", text::write(&Project::new(&name, [], models)))?;
            Ok(Verdict::Fine)
        }
        Err(why) => {
            eprintln!("error: {}", render::printable(&why));
            Ok(Verdict::HasErrors)
        }
    }
}

/// The user has said that this describes data, so less evidence will do than in the page.
fn unrecognised(head: &str) -> Result<Source> {
    ensure!(!text::is_ours(head), "this is a Schemawright file already");
    match head.trim() {
        "true" | "false" => Ok(Source::JsonSchema),
        _ if schemawright_formats::json_schema::has_only_keywords(head) => Ok(Source::JsonSchema),
        json if json.starts_with(['{', '[']) => {
            bail!("this looks like data: use infer, or name its format with --from")
        }
        _ => Ok(Source::Sql),
    }
}

pub fn export(models: &Models, target: Target, options: &Options) -> Result<Verdict> {
    ensure!(
        target != Target::Asyncapi || models.model.is_none(),
        "AsyncAPI describes a whole project; leave out --model"
    );
    let Some(selection) = models::select(models, target.kinds())? else { return Ok(Verdict::HasErrors) };
    if target == Target::JsonSchema
        && let Some(schema) = entities::document_schema(&selection)?
    {
        write!(stdout(), "{}", text::to_json(&schema))?;
        return Ok(Verdict::Fine);
    }
    let fits = selection.models().all(|model| target.kinds().contains(&model.identity().kind()));
    ensure!(fits, target.lack());
    ensure!(!target.is_of_one() || selection.chosen.len() == 1, selection.ask_which());
    if target.kinds().contains(&Kind::Definition) && target.is_of_one() {
        selection.schemas()?;
    }
    let export = target.export(&selection.project, &selection.chosen, options).map_err(|why| anyhow!(why))?;
    write!(stdout(), "{}", export.value)?;
    render::print_notes(&export.notes);
    Ok(Verdict::Fine)
}

/// Tables in a dialect or, for a staging model, the warehouse on an engine.
pub fn export_sql(
    models: &Models,
    (dialect, engine): (Option<Dialect>, Option<Engine>),
    is_delivery: bool,
    wants_statements: bool,
) -> Result<Verdict> {
    let dialect = dialect.filter(|_| !is_delivery);
    let likely = if dialect.is_some() { &[Kind::Table, Kind::Payload][..] } else { &[Kind::Staging] };
    let Some(selection) = models::select(models, likely)? else { return Ok(Verdict::HasErrors) };
    let stagings: Vec<_> = selection.models().filter_map(Model::staging).collect();
    let (staging, engine) = match (&stagings[..], engine, dialect) {
        ([staging], Some(engine), _) => (staging, engine),
        ([_, ..], Some(_), _) => bail!(selection.ask_which()),
        (.., Some(dialect)) => return tables::export(selection, dialect, wants_statements),
        _ => bail!("a warehouse is made of a staging model, for postgres, duckdb or spark"),
    };
    let chosen = [(is_delivery, Script::Delivery), (wants_statements, Script::Statements)]
        .into_iter()
        .find(|&(is_chosen, _)| is_chosen);
    let (script, catalog) =
        (chosen.map_or(Script::SetUp, |(_, script)| script), selection.project.context(None).catalog);
    let export = warehouse::export(staging, &catalog, engine, script).map_err(|why| anyhow!(why))?;
    write!(stdout(), "{}", export.value)?;
    render::print_notes(&export.notes);
    Ok(Verdict::Fine)
}

pub fn own_schema() -> Result<Verdict> {
    write!(stdout(), "{}", text::to_json(&text::json_schema()))?;
    Ok(Verdict::Fine)
}
