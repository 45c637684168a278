//! Each export, read back by a program that we did not write.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

mod generate;
mod gluesync;
mod import;
mod json_schema;
mod rows;
mod sql;
mod workbook;

use schemawright_core::input::{Framing, Stream};
use schemawright_core::payload::{RowSink, Schema, Validator};
use schemawright_core::text;

const EVERY_SETTING: &str = include_str!("../../../../tests/fixtures/format-1.json");

fn first_schema(file: &str) -> Schema {
    text::read(file).file.unwrap().into_project().models[0].schema().unwrap().clone()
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
