//! The commands on any model, and on those that have messages.

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use schemawright_core::diagnostic::{Code, Diagnostic};
use schemawright_core::model::{Kind, Model};
use schemawright_core::payload::{Inference, RowSink, Schema, Validator};
use schemawright_core::report::Report;
use schemawright_core::sheet::RowWriter;
use schemawright_core::text;

use crate::disk::Print;
use crate::models::{self, Selection, Source};
use crate::{Data, Models, Output, Verdict, data, deliveries, render, tables};

const WITH_MESSAGES: [Kind; 2] = [Kind::Payload, Kind::Definition];

pub fn check(file: &Path, json: bool) -> Result<Verdict> {
    let source = Source::read(file)?;
    let reading = text::check(&source.text);
    let output =
        if json { render::problems_as_json(&reading.problems) } else { render::problems(&source, &reading.problems) };
    write!(anstream::stdout(), "{output}")?;
    if reading.problems.is_empty() {
        eprintln!("{}: no problems", source.name);
    }
    let is_incomplete = reading.problems.iter().any(|problem| problem.diagnostic.code == Code::Incomplete);
    Ok(Verdict::of(reading.has_errors() || is_incomplete))
}

pub fn infer(data: &Data, name: Option<String>, kind: Option<Kind>) -> Result<Verdict> {
    if kind.map_or_else(|| data::has_rows(&data.files[0]), |kind| Ok(kind == Kind::Staging))? {
        return deliveries::infer(data, name.as_deref());
    }
    let mut inference = Inference::default();
    for file in &data.files {
        data::messages(file, data.framing, None, async |disk| inference.read_file(disk, 0, data.framing).await)?;
    }
    let stem = data.files.first().filter(|file| !data::is_standard_input(file)).and_then(|file| file.file_stem());
    let name = name.unwrap_or_else(|| Inference::name_for(&stem.unwrap_or_default().to_string_lossy()));
    let inferred = match inference.finish(&name) {
        Ok(inferred) => inferred,
        Err(why) => {
            eprintln!("error: {why}");
            return Ok(Verdict::HasErrors);
        }
    };
    write!(stdout(), "{}", text::write(&Model::Payload(inferred.value)))?;
    render::print_notes(&inferred.notes);
    Ok(Verdict::of(inferred.notes.iter().any(Diagnostic::is_error)))
}

pub fn validate(
    models: &Models,
    data: &Data,
    output: Output,
    entities: &[String],
    of: Option<&str>,
) -> Result<Verdict> {
    let has_rows = data.files.iter().all(|file| tables::has_rows(file));
    let likely = if has_rows { &[Kind::Table, Kind::Staging][..] } else { &WITH_MESSAGES };
    let Some(mut selection) = models::select(models, likely)? else { return Ok(Verdict::HasErrors) };
    if let Some(staging) = deliveries::model_for(&mut selection, data)? {
        return deliveries::validate(staging, data, output, entities, of);
    }
    ensure!(
        output != Output::Rejected && entities.is_empty() && of.is_none(),
        "--rejected, --entity and --of are for staging models"
    );
    let report = match (selection.models().all(|model| model.table().is_some()), output) {
        (true, _) => tables::validate(&selection, data, output)?,
        (false, Output::Report { .. }) => run(&message_type(&selection)?, data, (), &mut |_| Ok(()))?,
        (false, _) => {
            let schemas = message_type(&selection)?;
            let writer = RowWriter::of_all(schemas.iter().map(Schema::columns));
            data::printing(|print| run(&schemas, data, writer, print))?
        }
    };
    match output {
        Output::Report { json } => {
            write!(stdout(), "{}", if json { text::to_json(&report) } else { render::report(&report) })?;
        }
        Output::Rows | Output::Rejected => eprint!("{}", render::report(&report)),
    }
    Ok(Verdict::of(report.invalid > 0))
}

/// The selected schemas, which can be tried together only if they are of one message type.
fn message_type(selection: &Selection) -> Result<Vec<Schema>> {
    let folders: Vec<_> = selection.models().map(|model| model.identity().folder()).collect();
    let is_one_folder = folders.iter().all(|folder| folder.is_some() && *folder == folders[0]);
    ensure!(folders.len() == 1 || (is_one_folder && selection.is_named), selection.ask_which());
    selection.schemas()
}

fn run<S: RowSink>(schemas: &[Schema], data: &Data, sink: S, print: Print<'_>) -> Result<Report> {
    let mut validator = Validator::new(schemas, sink).map_err(|why| anyhow!(why))?;
    for file in &data.files {
        validator.file = (data.files.len() > 1).then(|| data::name(file));
        data::messages(file, data.framing, Some(print), async |disk| validator.read_file(disk, 0, data.framing).await)?;
    }
    Ok(validator.report)
}
