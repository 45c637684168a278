//! Small files that would grow without end. Each is refused at a limit that it names.

use schemawright_core::sql::Dialect;
use schemawright_formats::sql::{self, Script};

use crate::{account, project, sentences, with_root};

#[track_caller]
fn assert_limit(said: &str) {
    assert!(said.contains("limit of"), "{said:.600}");
}

#[test]
fn tables_that_copy_each_other_twice() {
    let copies = (1..40).map(|at| format!("CREATE TABLE t{at} (LIKE t{0}, LIKE t{0});", at - 1));
    let script = ["CREATE TABLE t0 (a int);".to_owned()].into_iter().chain(copies).collect::<String>();
    assert!(sql::import(&script, None).remarks.iter().any(|it| it.what.contains("limit of 500000 copied fields")));
}

#[test]
fn conditions_that_sql_server_spells_twice() {
    let check = format!("{}a{}", "(".repeat(40), " IS NULL)".repeat(40));
    let table = format!(
        r#"{{"schemawright": 1, "kind": "table", "name": "t", "fields": [{{"name": "a", "type": "integer"}}],
            "checks": [{{"expression": "{check}"}}]}}"#
    );
    assert_limit(&sentences(&sql::export(&project(&table).models, None, Dialect::Sqlserver, Script::Tables).notes));
}

#[test]
fn nullable_parts_that_double_the_alternatives() {
    let parts = [r#"{"nullable": true, "allOf": []}"#; 16].join(",");
    assert_limit(&account(&format!(r#"{{"$schema": "http://json-schema.org/schema#", "allOf": [{parts}]}}"#)));
}

#[test]
fn examples_of_lists_that_cannot_be_filled() {
    let list =
        |item: String| format!(r#"{{"type": "list", "nullable": true, "minLength": 4000000000, "item": {item}}}"#);
    let lists = list(list(list(r#"{"name": "n", "type": "integer"}"#.to_owned())));
    assert_limit(&with_root(&lists).examples(1, 0).unwrap_err());
}

#[test]
fn a_dump_that_replaces_letters_with_texts() {
    let text = format!("'{}'", "a".repeat(1000));
    let dump = format!("INSERT INTO t VALUES (replace(replace(replace({text},'a',{text}),'a',{text}),'a',{text}))");
    let refused = sql::insertions(&dump, |row| row.values.map(drop));
    assert!(refused.unwrap_err().ends_with("is not a constant"));
}
