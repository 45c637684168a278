//! Tables: what is said of them, how they are edited, and the values that they take.

use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::project::Project;
use schemawright_core::sql::{Dialect, Expression, is_script};
use schemawright_core::table::{FieldColumn, FieldType, Fielded, SyncRule, Table};
use schemawright_core::tabular::copied_cells;
use schemawright_core::text;
use strum::VariantArray;

use crate::check::problems;
use crate::seeded;

fn file(body: &str) -> String {
    format!(r#"{{"schemawright": 1, "kind": "table", "name": "t", {body}}}"#)
}

fn table(body: &str) -> Table {
    text::read(&file(body)).file.unwrap().into_model().unwrap().table().unwrap().clone()
}

#[test]
fn the_shop_is_clean() {
    assert_eq!(problems(include_str!("../../../../examples/shop.json")), "");
}

#[test]
fn fields_and_keys() {
    assert_snapshot!(problems(&file(r#""fields": [
        {"name": "id", "type": "text", "counter": {}}, {"name": "ID", "type": "varchr(8)"},
        {"name": "a", "type": "decimal(2,1)", "default": 0.25}, {"name": "b", "type": "text", "virtual": "a || c"},
        {"name": "c", "type": "text", "virtual": "uper(id)"}, {"name": "d", "type": "char(8)", "uuid": true}],
      "primaryKey": ["idd"], "checks": [{"expression": "a > 0); DROP TABLE t; --"}],
      "relations": [{"from": ["a"], "table": "other", "to": ["id"]}, {"from": ["a"], "table": "t", "to": ["d"]}]"#)), @r#"
    not-applicable «"counter"» A counter is an integer, or a decimal with no decimals. [Remove "counter"]
    wrong-value «"varchr(8)"» "varchr(8)" is not a type. Did you mean "varchar(8)"? [Change to "varchar(8)"]
    wrong-value «0.25» For a, expected at most 1 decimal, found "0.25".
    wrong-value «"a || c"» A virtual field can use only the virtual fields above it, and c is not.
    syntax «"uper(id)"» There is no function uper. Did you mean upper?
    not-applicable «"uuid"» A UUID needs the type uuid, or text of at least 36 characters. [Remove "uuid"]
    dangling «"idd"» t has no field "idd". Did you mean "id"? [Change to "id"]
    syntax «"a > 0); DROP TABLE » Expected an operator, found ")".
    dangling «"other"» The project has no table other, so this relation is left out of SQL.
    unenforceable «"to"» a is decimal(2,1), but t.d is char(8). Give them one type.
    "#);
}

#[test]
fn behaviour() {
    assert_snapshot!(problems(&file(r#""fields": [{"name": "id", "type": "int"}, {"name": "gone", "type": "boolean"},
        {"name": "day", "type": "date"}, {"name": "by", "type": "int"}, {"name": "v", "type": "text"}],
      "primaryKey": ["id"], "version": {"field": "v"}, "recordChanged": {"field": "id", "inserted": 1, "updated": 1},
      "logicalDelete": {"field": "gone", "deleted": true, "notDeleted": "yes", "timeField": "day", "userField": "by"}"#)), @r#"
    wrong-value «"v"» A version field must be an integer.
    wrong-value «"id"» id has another job already. Choose a field of its own for this.
    wrong-value «"yes"» The two values must differ.
    wrong-value «"day"» The datetime delete field must be a date and time.
    wrong-value «"by"» The user id delete field must be text.
    "#);
}

#[test]
fn twins() {
    let source = r#"{"kind": "table", "name": "t", "store": "datastore", "primaryKey": ["id"], "sync": {},
        "fields": [{"name": "id", "type": "int"}, {"name": "a", "type": "text"}]}"#;
    let twin = r#"{"kind": "table", "name": "t", "store": "bigquery", "fields": [{"name": "id", "type": "text"}, {"name": "b", "type": "text"}]}"#;
    let (none, sync_destination) = (Project::default(), Some(schemawright_core::table::Destination::Bigquery));
    let destination = &Project { sync_destination, ..Project::default() };
    let projects =
        [text::join([source], &none), text::join([source], destination), text::join([source, twin], destination)];
    assert_snapshot!(projects.map(|project| problems(&project)).join("\n"), @r#"
    twin «"sync"» The project names no destination for Datastore data. Choose one.
    twin «"sync"» t has no twin in BigQuery.
    twin «"sync"» The twin in BigQuery has id as text rather than integer, lacks a and has an extra b.
    "#);
}

#[test]
fn a_sync_rule_reads_its_values_by_the_type_of_the_field() {
    let table = table(
        r#""fields": [{"name": "companyId", "type": "varchar(5)"}, {"name": "n", "type": "int"}, {"name": "on", "type": "boolean"}]"#,
    );
    let meets = |rule, company| {
        let row =
            |name: &str| if name == "companyId" { company } else { Some(if name == "n" { "10" } else { "true" }) };
        SyncRule::parse(rule, &table).unwrap().is_met(&row)
    };
    assert_eq!(
        [Some("00000"), Some("0"), None].map(|company| meets("companyId==00000", company)),
        [true, false, false]
    );
    assert!(meets("n>9 && !(companyId == a b || n!=010) && on", Some("x")));
    assert!(meets("n<9 && on || companyId==null", None));
    assert_snapshot!(["n==x", "m==1", "n=1", "(on"].map(|rule| SyncRule::parse(rule, &table).unwrap_err()).join("\n"), @r#"
    For n, expected an integer, found "x".
    t has no field "m".
    Expected ==, !=, < or >, found "=1".
    Expected ), found the end.
    "#);
}

#[test]
fn a_rename_follows_every_reference_and_a_removal_takes_its_keys_along() {
    let body = r#""fields": [{"name": "a", "type": "int"}, {"name": "b", "type": "text", "virtual": "'a' || A"}], "primaryKey": ["a"],
        "checks": [{"expression": "a > 0"}], "relations": [{"from": ["a"], "table": "t", "to": ["a"]}]"#;
    let mut table = table(body);
    table.rename_field(0, "the end");
    assert_snapshot!(text::to_json(&table), @r#"
    {
      "name": "t",
      "fields": [
        { "name": "the end", "formerly": "a", "type": "integer" },
        { "name": "b", "type": "text", "virtual": "'a' || \"the end\"" }
      ],
      "primaryKey": ["the end"],
      "checks": [{ "expression": "\"the end\" > 0" }],
      "relations": [{ "from": ["the end"], "table": "t", "to": ["the end"] }]
    }
    "#);
    table.remove_field(0);
    assert!(table.primary_key.is_empty() && table.checks.is_empty() && table.relations.is_empty());
}

#[test]
fn a_field_named_like_a_keyword_is_not_that_keyword() {
    let mut table = table(
        r#""fields": [{"name": "end", "type": "integer"}, {"name": "n", "type": "integer"}], "checks": [
           {"expression": "CASE WHEN \"end\" > 0 THEN end > 1 ELSE n < end END"}, {"expression": "CASE WHEN n > 0 THEN true END"}]"#,
    );
    table.rename_field(0, "until");
    let checks: Vec<_> = table.checks.iter().map(|check| check.expression.as_str()).collect();
    assert_eq!(checks, ["CASE WHEN until > 0 THEN until > 1 ELSE n < until END", "CASE WHEN n > 0 THEN true END"]);
}

#[test]
fn pasted_rows_become_fields() {
    let mut table = Table::new("t");
    <dyn Fielded>::enter(
        &mut table,
        0,
        &FieldColumn::VARIANTS[0..],
        &copied_cells("id\tbigint\t\t\t\tx\r\nfee\tdecimal\t11\t4\tyes\t\t0\r\n\r\n"),
    )
    .unwrap();
    <dyn Fielded>::enter(
        &mut table,
        2,
        &FieldColumn::VARIANTS[0..],
        &copied_cells("Comment\tData type\tField\n\"two\nlines\"\tVARCHAR(8)\tcode\n"),
    )
    .unwrap();
    assert_snapshot!(text::to_json(&table), @r#"
    {
      "name": "t",
      "fields": [
        { "name": "id", "type": "bigint", "mandatory": true },
        { "name": "fee", "type": "decimal(11,4)", "mandatory": true, "default": 0 },
        { "name": "code", "type": "varchar(8)", "description": "two\nlines" }
      ],
      "primaryKey": ["id"]
    }
    "#);
    assert_snapshot!(<dyn Fielded>::enter(&mut table, 0, &FieldColumn::VARIANTS[1..], &copied_cells("intger")).unwrap_err(), @r#"id: "intger" is not a type. Did you mean "integer"?"#);
}

#[test]
fn each_value_has_one_spelling_and_nothing_is_cut_to_fit() {
    let values = [
        ("decimal(11,4)", ".0625"),
        ("decimal(4,1)", "1.25"),
        ("bigint", "9007199254740993"),
        ("tinyint", "128"),
        ("varchar(2)", "äöü"),
        ("boolean", "Y"),
        ("date", "25.4.2031"),
        ("date", "03/04/2031"),
        ("date", "2031-04-31"),
        ("timestamptz", "2031-04-25 2:30 pm +02"),
        ("timestamp(0)", "2031-04-25T14:30:00.5"),
        ("binary", "\\x1F"),
        ("json", "{"),
    ];
    let read = |(of, text): (&str, &str)| {
        format!("{of} {text} → {}", of.parse::<FieldType>().unwrap().read(text).unwrap_or_else(|it| it.message))
    };
    assert_snapshot!(values.map(read).join("\n"), @r#"
    decimal(11,4) .0625 → 0.0625
    decimal(4,1) 1.25 → expected at most 1 decimal, found "1.25"
    bigint 9007199254740993 → 9007199254740993
    tinyint 128 → expected an integer from -128 to 127, found "128"
    varchar(2) äöü → expected at most 2 characters, found 3
    boolean Y → true
    date 25.4.2031 → 2031-04-25
    date 03/04/2031 → expected a date such as 2031-04-25, found "03/04/2031"
    date 2031-04-31 → expected a date such as 2031-04-25, found "2031-04-31", which is not on the calendar or the clock
    timestamptz 2031-04-25 2:30 pm +02 → 2031-04-25T12:30:00Z
    timestamp(0) 2031-04-25T14:30:00.5 → expected a date and time such as 2031-04-25 14:30:00, found "2031-04-25T14:30:00.5", which has more than 0 decimals
    binary \x1F → 0x1f
    json { → expected JSON, found "{"
    "#);
}

#[test]
fn completion_knows_the_kind() {
    let options = |before: &str| text::complete(before).options.into_iter().map(|it| it.text).collect::<Vec<_>>();
    assert!(options(r#"{"kind": "table", "#).contains(&"\"primaryKey\"".to_owned()));
    assert!(options(r#"{"kind": "table", "fields": [{"type": "#).contains(&"\"timestamptz\"".to_owned()));
}

#[test]
fn sql_is_told_from_data() {
    let scripts = [
        "create table t (a int)",
        "-- Dump\n\nSET x = 1;\nCREATE TABLE t (a int);",
        "My schema:\n\nCREATE\n  TEMP TABLE t (a int)",
        "CREATE  UNLOGGED TABLE t (a int)",
    ];
    let data = [
        "id,sql\n1,\"a\ncreate table t (a int)\"",
        r#"{"sql": "create table t (a int)"}"#,
        "create,table\n1,2",
        "set;insert into\n1;2",
    ];
    assert_eq!([scripts, data].map(|texts| texts.map(|text| is_script("", text))), [[true; 4], [false; 4]]);
    assert!(
        is_script("", "DELETE FROM t; INSERT INTO t VALUES (1)") && is_script("a.sql", "x; INSERT INTO t VALUES (1)")
    );
    assert!(!is_script("", "id,name\n1,Robert'); DROP TABLE Students;--") && !is_script("a.CSV", "sql\ndrop table t"));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_value_that_was_read_reads_as_itself(of in proptest::sample::select(FieldType::EXAMPLES), text in "-?[0-9]{1,4}([-.:][0-9]{1,2}){0,2}( 1?[0-9]:[0-5]0)?") {
        let field_type: FieldType = of.parse().unwrap();
        prop_assert_eq!(field_type.to_string(), of);
        if let Ok(value) = field_type.read(&text) {
            prop_assert_eq!(field_type.read(&value), Ok(value));
        }
    }

    #[test]
    fn an_expression_is_read_or_explained(text in r#"( |a|1|'|"|\(|\)|,|::|-|\|\||case |when |not |in |cast|é|\[|\$)*"#, dialect in proptest::sample::select(&Dialect::ENGINES)) {
        prop_assert!(Expression::parse(&text, dialect).err().is_none_or(|why| why.ends_with(['.', '?'])));
    }
}
