//! What each command does.

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::payload::{Inference, RowSink, Schema, Validator};
use schemawright_core::report::Report;
use schemawright_core::{model::Model, text};
use schemawright_formats::Target;
use schemawright_formats::rows::RowWriter;

use crate::models::{self, Source};
use crate::{Data, Models, Verdict, data, render};

pub fn check(file: &Path, json: bool) -> Result<Verdict> {
    let source = Source::read(file)?;
    let reading = text::check(&source.text);
    let output =
        if json { render::problems_as_json(&reading.problems) } else { render::problems(&source, &reading.problems) };
    write!(anstream::stdout(), "{output}")?;
    if reading.problems.is_empty() {
        eprintln!("{}: no problems", source.name);
    }
    Ok(Verdict::of(reading.has_errors()))
}

pub fn infer(data: &Data, name: Option<String>) -> Result<Verdict> {
    let mut inference = Inference::default();
    for file in &data.files {
        data::stream(file, data.framing, &mut inference, |_| Ok(()))?;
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

pub fn validate(models: &Models, data: &Data, json: bool) -> Result<Verdict> {
    let Some(schemas) = message_type(models)? else { return Ok(Verdict::HasErrors) };
    let report = run(&schemas, data, (), |()| Ok(()))?;
    write!(stdout(), "{}", if json { text::to_json(&report) } else { render::report(&report) })?;
    Ok(Verdict::of(report.invalid > 0))
}

pub fn rows(models: &Models, data: &Data) -> Result<Verdict> {
    let Some(schemas) = message_type(models)? else { return Ok(Verdict::HasErrors) };
    let report = run(&schemas, data, RowWriter::of_all(&schemas), |writer| {
        Ok(stdout().write_all(writer.output.drain(..).as_slice())?)
    })?;
    eprint!("{}", render::report(&report));
    Ok(Verdict::of(report.invalid > 0))
}

pub fn export(models: &Models, target: Target) -> Result<Verdict> {
    let Some(schemas) = models::select(models)? else { return Ok(Verdict::HasErrors) };
    // A script can create many tables, but a JSON Schema is one document.
    ensure!(schemas.len() == 1 || target != Target::JsonSchema, models::ask_which(&schemas));
    for (index, schema) in schemas.iter().enumerate() {
        let is_first_of_name = schemas[..index].iter().all(|other| !other.name.eq_ignore_ascii_case(&schema.name));
        ensure!(is_first_of_name, "two tables would be named {}; {}", schema.name, models::ask_which(&schemas));
    }
    let exports: Vec<_> = schemas.iter().map(|schema| target.export(schema)).collect();
    write!(stdout(), "{}", exports.iter().map(|export| export.value.as_str()).collect::<Vec<_>>().join("\n"))?;
    for export in &exports {
        render::print_notes(&export.notes);
    }
    Ok(Verdict::Fine)
}

/// The selected schemas, which can be tried together only if they are of one message type.
fn message_type(models: &Models) -> Result<Option<Vec<Schema>>> {
    let schemas = models::select(models)?;
    if let Some(schemas @ [first, ..]) = schemas.as_deref() {
        let is_alone_or_named = schemas.len() == 1 || models.model.is_some();
        let is_beside_first = |schema: &Schema| schema.folder() == first.folder();
        ensure!(is_alone_or_named && schemas.iter().all(is_beside_first), models::ask_which(schemas));
    }
    Ok(schemas)
}

fn run<S: RowSink>(schemas: &[Schema], data: &Data, sink: S, drain: impl Fn(&mut S) -> Result<()>) -> Result<Report> {
    let mut validator = Validator::new(schemas, sink).map_err(|why| anyhow!(why))?;
    for file in &data.files {
        validator.file = (data.files.len() > 1).then(|| data::name(file));
        data::stream(file, data.framing, &mut validator, |validator| drain(&mut validator.sink))?;
    }
    Ok(validator.report)
}
