//! Each export, read back by a program that we did not write.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

mod biotz;
mod dbml;
mod documents;
mod frictionless;
mod generate;
mod gluesync;
mod import;
mod json_schema;
mod json_schema_in;
mod limits;
mod rows;
mod sql;
mod workbook;

use proptest::test_runner::{Config, RngSeed};
use schemawright_core::input::{Framing, Stream};
use schemawright_core::payload::{RowSink, Schema, Validator};
use schemawright_core::project::Project;
use schemawright_core::text;
use schemawright_formats::import::{Imported, Source, SourceFile};

const EVERY_SETTING: &str = include_str!("../../../../tests/fixtures/format-1.json");

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() }
}

fn corpus(path: &str) -> std::path::PathBuf {
    std::path::Path::new(&std::env::var("SCHEMAWRIGHT_CORPUS").unwrap()).join(path)
}

fn project(file: &str) -> Project {
    text::read(file).file.unwrap().into_project()
}

fn import_files(source: Source, files: &[(&str, &str)]) -> Result<Imported, String> {
    source.import(
        &files
            .iter()
            .map(|&(name, text)| SourceFile { name: name.to_owned(), text: text.to_owned() })
            .collect::<Vec<_>>(),
    )
}

/// The models of a text, in whichever format that is recognised to be, and the remarks on them.
fn account(text: &str) -> String {
    import_files(Source::of("", text).unwrap(), &[("", text)]).map_or_else(|why| why, |imported| spelt(&imported))
}

fn spelt(Imported { models, remarks }: &Imported) -> String {
    models.iter().map(text::to_json).chain(remarks.iter().map(|it| format!("{:?}: {it}\n", it.outcome))).collect()
}

fn sentences(notes: &[schemawright_core::diagnostic::Diagnostic]) -> String {
    notes.iter().map(|note| note.message.as_str()).collect::<Vec<_>>().join("\n")
}

fn first_schema(file: &str) -> Schema {
    project(file).models[0].schema().unwrap().clone()
}

fn with_root(root: &str) -> Schema {
    first_schema(&format!(r#"{{"schemawright": 1, "kind": "payload", "name": "s", "root": {root}}}"#))
}

fn run<S: RowSink>(schema: &Schema, messages: &str, sink: S) -> Validator<S> {
    let mut validator = Validator::new(std::slice::from_ref(schema), sink).unwrap();
    let mut stream = Stream::new(Some(Framing::Ndjson));
    stream.feed(messages.as_bytes(), &mut validator);
    stream.finish(&mut validator);
    validator
}
