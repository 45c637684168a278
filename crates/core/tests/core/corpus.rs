//! Public files that others wrote, from the folder named by `SCHEMAWRIGHT_CORPUS`.

use std::path::Path;

use schemawright_core::report::Rule;

use crate::{infer, run, schema};

fn files(folder: &str) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(&std::env::var("SCHEMAWRIGHT_CORPUS").unwrap()).join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.map(|path| (path.display().to_string(), std::fs::read(path).unwrap())).collect();
    assert!(!files.is_empty());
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
