//! Public files that others wrote, from the folder named by `SCHEMAWRIGHT_CORPUS`.

use std::path::Path;

use schemawright_core::report::Rule;
use schemawright_core::staging::delivery::Status;

use crate::deliveries::{self, Memory};
use crate::{infer, run, schema, staging};

fn files(folder: &str) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(&std::env::var("SCHEMAWRIGHT_CORPUS").unwrap()).join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths
        .filter(|path| path.is_file())
        .map(|path| (path.display().to_string(), std::fs::read(path).unwrap()))
        .collect();
    assert!(!files.is_empty(), "{} has no files", folder.display());
    files
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn inferred_schemas_accept_their_files() {
    for (name, bytes) in [files("payloads"), files("json-parsing")].concat() {
        let outcome = run(&infer(&bytes).value, &bytes);
        assert!(outcome.report.valid > 0 && outcome.report.invalid == 0, "{name}: {:?}", outcome.violations());
    }
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn valid_json_is_never_a_syntax_violation() {
    let roots = [
        r#"{"type": "ignore"}"#,
        r#"{"type": "decimal", "name": "a"}"#,
        r#"{"type": "list", "item": {"type": "text", "name": "a"}}"#,
        r#"{"type": "object", "items": [{"key": "a", "type": "integer", "name": "a"}]}"#,
    ];
    for (name, bytes) in files("json-parsing") {
        for root in roots {
            assert_eq!(run(&schema(root), &bytes).report.counts.get(&Rule::Syntax), None, "{name} as {root}");
        }
    }
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn delimited_files_give_their_records() {
    let counted = [("hotels", 638), ("vat-rates", 241), ("cabinet", 379), ("mtr", 4), ("water", 7)];
    let all = files("csv");
    for (stem, records) in counted {
        let files =
            Memory(all.iter().filter(|(name, _)| name.contains(&format!("csv/{stem}"))).cloned().collect(), 4096);
        let verdict = files.deliver(&staging::infer(&files).unwrap().model).unwrap().verdict;
        assert_eq!((verdict.status, verdict.report.records), (Status::Accepted, records), "{stem}");
    }
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn the_spectrum_reads_as_its_json() {
    for (name, bytes) in files("csv/spectrum").into_iter().filter(|(name, _)| name.contains(".csv")) {
        let rows: Vec<serde_json::Map<_, _>> =
            serde_json::from_slice(&std::fs::read(name.replace(".csv", ".json")).unwrap()).unwrap();
        let fields = rows[0].keys().map(|key| format!("{key} text")).collect::<Vec<_>>().join(";");
        let expected =
            rows.iter().map(|row| row.values().filter_map(|it| it.as_str()).collect::<Vec<_>>().join("|") + "\n");
        let outcome = deliveries::run(&deliveries::model(&fields, ""), bytes);
        assert_eq!(outcome.split_once("Accepted").unwrap().0, expected.collect::<String>(), "{name}");
    }
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn the_defects_of_files_are_named() {
    for (name, bytes) in files("csv/frictionless") {
        let is_defective = ["blank-headers", "invalid", "defective", "duplicate"].iter().any(|it| name.contains(it));
        let notes = staging::infer(&Memory::of(&[("file.csv", bytes)])).unwrap().notes;
        assert_eq!(
            notes.iter().any(|note| note.contains("heading") || note.contains("cannot be read")),
            is_defective,
            "{name}"
        );
    }
}
