//! The commands on staging models.

use std::fs::File;
use std::io::{Read, Seek, Write, stdout};

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::executor::block_on;
use schemawright_core::model::Model;
use schemawright_core::sheet::RowFormat;
use schemawright_core::staging::delivery::{Delivery, Fate, Source, Status, Stop, Target};
use schemawright_core::staging::{self, Staging, Suggestion};
use schemawright_core::tabular::{Medium, folded};
use schemawright_core::text;
use schemawright_formats::delivered_rows;
use schemawright_formats::workbook::{self, WORKBOOK_LIMIT};

use crate::disk::{Disk, Input};
use crate::models::Selection;
use crate::render::{self, printable};
use crate::{Data, Output, Verdict, data, tables};

/// A file for each source.
struct Delivered {
    sources: Vec<Source>,
    files: Disk<'static>,
}

/// The staging model that the data is for. If there is none, or the files are named after tables, the others stay selected.
pub fn model_for(selection: &mut Selection, data: &Data) -> Result<Option<Staging>> {
    let tables = || selection.models().filter_map(Model::table);
    let is_for_tables =
        data.files.iter().all(|file| tables().any(|it| tables::is_database(file) || tables::is_for(it, file)));
    let mut models: Vec<&Staging> = selection.models().filter_map(Model::staging).collect();
    let is_named = |model: &&Staging| {
        let is_for_it =
            |file| model.entities.iter().any(|entity| folded(&data::name(file)).contains(&folded(&entity.name)));
        data.files.iter().all(|file| is_for_it(file))
    };
    if models.iter().any(is_named) {
        models.retain(is_named);
    }
    match models[..] {
        [model] if !is_for_tables => Ok(Some(model.clone())),
        [_, _, ..] if !is_for_tables => bail!(selection.ask_which()),
        _ => {
            selection.chosen.retain(|&index| selection.project.models[index].staging().is_none());
            Ok(None)
        }
    }
}

pub fn validate(model: Staging, data: &Data, output: Output, entities: &[String], of: Option<&str>) -> Result<Verdict> {
    ensure!(of.is_none_or(|name| model.position(name).is_some()), "--of names no entity of {}", model.name);
    let mut delivered = Delivered::open(data)?;
    entities.iter().try_for_each(|choice| delivered.direct(choice))?;
    let delivery = block_on(Delivery::validate(model, &delivered.sources, &delivered.files))
        .map_err(|stop| delivered.explain(stop))?;
    let verdict = &delivery.verdict;
    if output == (Output::Report { json: true }) {
        write!(stdout(), "{}", text::to_json(verdict))?;
        return Ok(Verdict::of(verdict.status == Status::Refused));
    }
    for file in &verdict.files {
        let entity =
            file.entity.iter().filter(|_| verdict.files.len() > 1).map(|entity| format!("It is read as {entity}."));
        entity
            .chain(file.notes.iter().cloned())
            .for_each(|note| eprintln!("note: {}", printable(&format!("{}: {note}", file.name))));
    }
    verdict.missing.iter().for_each(|entity| eprintln!("note: Nothing was delivered for {entity}."));
    print_suggestions(&verdict.suggestions);
    let report = render::report_with(&verdict.report, &verdict.summary());
    if let Output::Report { .. } = output {
        write!(stdout(), "{report}")?;
    } else {
        print_rows(&delivery, &delivered, output, of)?;
        eprint!("{report}");
    }
    Ok(Verdict::of(verdict.status == Status::Refused))
}

fn print_rows(delivery: &Delivery, delivered: &Delivered, output: Output, of: Option<&str>) -> Result<()> {
    let (fate, format) =
        if output == Output::Rows { (Fate::Passed, RowFormat::Ndjson) } else { (Fate::Rejected, RowFormat::Csv) };
    let is_wanted = |name: &String| of.map_or(!delivery.verdict.missing.contains(name), |of| of == name);
    let entities: Vec<_> = (0..).zip(&delivery.model.entities).filter(|(_, entity)| is_wanted(&entity.name)).collect();
    ensure!(entities.len() == 1 || format == RowFormat::Ndjson, "CSV has one header; choose an entity with --of");
    for (entity, _) in entities {
        data::printing(|print| {
            block_on(delivered_rows::write(delivery, (entity, fate), format, &delivered.files, print))
                .map_err(anyhow::Error::msg)
        })?;
    }
    Ok(())
}

pub fn infer(data: &Data, name: Option<&str>) -> Result<Verdict> {
    let delivered = Delivered::open(data)?;
    let inferred =
        block_on(staging::infer(name, &delivered.sources, &delivered.files)).map_err(|stop| delivered.explain(stop))?;
    write!(stdout(), "{}", text::write(&Model::Staging(inferred.model)))?;
    inferred.notes.iter().for_each(|note| eprintln!("note: {}", printable(note)));
    print_suggestions(&inferred.suggestions);
    Ok(Verdict::Fine)
}

fn print_suggestions(suggestions: &[Suggestion]) {
    for Suggestion { entity, sentence, repairs } in suggestions {
        eprintln!("suggested: {}", printable(&format!("{entity}: {sentence}")));
        for repair in repairs {
            eprintln!("  {}", printable(&repair.label()));
        }
    }
}

impl Delivered {
    fn open(data: &Data) -> Result<Self> {
        let (mut sources, mut files) = (Vec::new(), Vec::new());
        for path in &data.files {
            let name = if data::is_standard_input(path) { String::new() } else { data::name(path) };
            let (source, file) =
                (Source { file: name, format: data.format(), ..Source::default() }, data::rereadable(path)?);
            if !Medium::is_workbook(&start(&file, 4)?) {
                sources.push(source);
                files.push(file);
                continue;
            }
            let first = files.len();
            let mut keep = |sheet: usize, text: &str| {
                files.extend((files.len() == first + sheet).then(tempfile::tempfile).transpose()?);
                files[first + sheet].write_all(text.as_bytes())
            };
            let sheets = workbook::unpack(&start(&file, u64::from(WORKBOOK_LIMIT) + 1)?, &mut |sheet, text| {
                keep(sheet, text).map_err(|it| it.to_string())
            });
            let sheets = sheets.map_err(|why| anyhow!(why)).with_context(|| data::name(path))?;
            sources.extend(sheets.into_iter().map(|sheet| Source { sheet: Some(sheet), ..source.clone() }));
        }
        let inputs = sources.iter().zip(files).map(|(source, file)| Input::of_file(source.name(), file));
        Ok(Self { files: Disk::new(inputs.collect::<Result<_, _>>()?, None), sources })
    }

    /// Follows `FILE=ENTITY`, where FILE may also be a sheet or `FILE#SHEET`, or be left out with its `=` to mean all.
    fn direct(&mut self, choice: &str) -> Result<()> {
        let (name, entity) = choice.rsplit_once('=').map_or((None, choice), |(name, entity)| (Some(name), entity));
        let is_named = |source: &&mut Source| {
            let is_file = |name: &str| std::path::Path::new(&source.file).ends_with(name);
            name.is_none_or(|name| source.name() == name || source.sheet.as_deref() == Some(name) || is_file(name))
        };
        let mut named = self.sources.iter_mut().filter(is_named).peekable();
        ensure!(named.peek().is_some(), "--entity {choice} names no file or sheet of the delivery");
        named.for_each(|source| {
            source.target = if entity.is_empty() { Target::LeftOut } else { Target::Entity(entity.to_owned()) }
        });
        Ok(())
    }

    fn explain(&self, stop: Stop) -> anyhow::Error {
        anyhow!(printable(&match stop {
            Stop::Asks(source, question) => format!("{}: {}", self.sources[source].name(), render::question(&question)),
            Stop::Nested(why) => format!("{why} Use --kind payload."),
            Stop::Failed(why) => why,
        }))
    }
}

fn start(mut file: &File, length: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(length).read_to_end(&mut bytes).map(|_| bytes)
}
