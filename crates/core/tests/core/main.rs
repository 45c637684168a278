//! Tests of the core through its public interface. Fixtures are text, as users write it.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

mod check;
mod corpus;
mod definitions;
mod deliveries;
mod diff;
mod edit;
mod entities;
mod formulas;
mod framing;
mod infer;
mod secrets;
mod sharing;
mod staging;
mod tables;
mod tabular;
mod text;
mod validate;
mod values;

use proptest::test_runner::{Config, RngSeed};
use schemawright_core::diagnostic::Noted;
use schemawright_core::input::{Framing, Stream};
use schemawright_core::payload::{Inference, Row, RowSink, Schema, Validator};
use schemawright_core::report::Report;
use schemawright_core::text as form;

const BOILER: &str = include_str!("../../../../examples/boiler.json");

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() }
}

fn with_root(root: &str) -> String {
    format!(r#"{{"schemawright": 1, "kind": "payload", "name": "s", "root": {root}}}"#)
}

fn read(text: &str) -> Schema {
    let reading = form::read(text);
    reading.file.unwrap_or_else(|| panic!("{:#?}", reading.problems)).into_model().unwrap().schema().unwrap().clone()
}

fn schema(root: &str) -> Schema {
    read(&with_root(root))
}

/// Each row as its values between bars, with a dash for null.
#[derive(Default)]
struct Rows(Vec<String>);

impl RowSink for Rows {
    fn wants_rows(&self) -> bool {
        true
    }

    fn row(&mut self, _: usize, row: Row<'_>) {
        self.0.push(row.cells().map(|cell| cell.unwrap_or("-")).collect::<Vec<_>>().join("|"));
    }
}

#[derive(Debug, PartialEq)]
struct Outcome {
    report: Report,
    rows: Vec<String>,
    framing: Framing,
}

impl Outcome {
    fn violations(&self) -> Vec<String> {
        self.report
            .violations
            .iter()
            .map(|v| format!("{} {} {}: {}", v.line, v.rule.name(), v.path, v.message))
            .collect()
    }
}

fn run_in_chunks(schemas: &[Schema], data: &[u8], framing: Option<Framing>, chunk: usize) -> Outcome {
    let (mut validator, mut stream) = (Validator::new(schemas, Rows::default()).unwrap(), Stream::new(framing));
    for bytes in data.chunks(chunk) {
        stream.feed(bytes, &mut validator);
    }
    let framing = stream.finish(&mut validator);
    Outcome { report: validator.report, rows: validator.sink.0, framing }
}

fn run(schema: &Schema, data: impl AsRef<[u8]>) -> Outcome {
    run_in_chunks(std::slice::from_ref(schema), data.as_ref(), None, usize::MAX)
}

fn infer(data: impl AsRef<[u8]>) -> Noted<Schema> {
    let (mut inference, mut stream) = (Inference::default(), Stream::new(None));
    stream.feed(data.as_ref(), &mut inference);
    stream.finish(&mut inference);
    inference.finish("s").unwrap()
}
