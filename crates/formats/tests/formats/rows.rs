//! Rows as files.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use schemawright_core::sheet::{RowFormat, RowWriter};
use serde_json::{Value, json};

use crate::{run, with_root};

fn written(values: &[Value], format: RowFormat) -> String {
    let schema = with_root(
        r#"{"type": "tuple", "items": [{"name": "@a,b", "type": "text", "nullable": true}, {"name": "n", "type": "decimal"}]}"#,
    );
    let messages: Vec<String> = values.iter().map(|value| json!([value, -1.5]).to_string()).collect();
    let writer = RowWriter::of_one(std::slice::from_ref(&schema), 0, format);
    String::from_utf8(run(&schema, &messages.join("\n"), writer).sink.output).unwrap()
}

#[test]
fn text_stays_text_in_a_spreadsheet_and_null_differs_from_empty() {
    let csv = written(&[json!("=1+1"), json!("-2"), json!(""), json!(null)], RowFormat::Csv);
    assert_eq!(csv, "\"'@a,b\",n\n'=1+1,-1.5\n'-2,-1.5\n\"\",-1.5\n,-1.5\n");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() })]

    #[test]
    fn text_reads_back(text in "[a\",\n][a\",;\r\n\t =é\\\\]{0,8}") {
        let csv = written(&[json!(text)], RowFormat::Csv);
        let record = csv::Reader::from_reader(csv.as_bytes()).into_records().next().unwrap().unwrap();
        prop_assert_eq!(record, vec![&text, "-1.5"]);
        prop_assert_eq!(written(&[json!(text)], RowFormat::Ndjson).parse::<Value>().unwrap(), json!({"@a,b": text, "n": -1.5}));
    }
}
