//! The command as a pipeline sees it.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

use insta::assert_snapshot;
use serde_json::Value;

struct Ran {
    code: i32,
    out: String,
    err: String,
}

fn run(arguments: &str, input: &str) -> Ran {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("schemawright");
    let output = command.current_dir("../../examples").args(arguments.split(' ')).write_stdin(input).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), out, err }
}

#[test]
fn the_boiler_gives_its_expected_rows() {
    let ran = run("validate boiler.json boiler.ndjson --rows", "");
    assert_eq!((ran.code, &*ran.out), (1, include_str!("../../../examples/boiler.rows.ndjson")));
    assert_snapshot!(ran.err, @"
    boiler.ndjson: read as NDJSON, one message a line (--framing changes this)
    line 3  /data/0/t  expected hexadecimal text, found 17 [type]
    3 records: 2 valid, 1 invalid (1 type)
    ");
}

#[test]
fn the_report_as_json() {
    assert_snapshot!(run("validate boiler.json boiler.ndjson --json", "").out, @r#"
    {
      "records": 3,
      "valid": 2,
      "invalid": 1,
      "counts": { "type": 1 },
      "violations": [
        {
          "rule": "type",
          "line": 3,
          "path": "/data/0/t",
          "message": "expected hexadecimal text, found 17",
          "item": "/root/items/3/item/items/1"
        }
      ]
    }
    "#);
}

#[test]
fn violations_name_their_file_when_there_are_several() {
    let ran = run("validate boiler.json boiler.ndjson - --json", "\n{");
    let report: Value = ran.out.parse().unwrap();
    assert_eq!((&report["records"], &report["violations"][1]["file"]), (&4.into(), &"standard input".into()));
}

#[test]
fn check_shows_an_excerpt_or_json() {
    let broken = include_str!("../../../examples/boiler.json").replace("nullable", "nulable");
    let ran = run("check -", &broken);
    assert_eq!((ran.code, run("check plant.json", "").code), (1, 0));
    assert_snapshot!(ran.out, @r#"
    error[unknown-key]: "nulable" is not a key here. Did you mean "nullable"?
      --> standard input:21:91
       |
    21 |             { "key": "p", "name": "pressure", "type": "decimal-text", "mandatory": false, "nulable": true },
       |                                                                                           ^^^^^^^^^ Change to "nullable"
    "#);
    assert_snapshot!(run("check - --json", &broken).out, @r#"
    {
      "diagnostics": [
        {
          "code": "unknown-key",
          "severity": "error",
          "line": 21,
          "column": 91,
          "path": "/root/items/3/item/items/2/nulable",
          "message": "\"nulable\" is not a key here. Did you mean \"nullable\"?",
          "fix": "Change to \"nullable\""
        }
      ]
    }
    "#);
}

#[test]
fn an_inferred_schema_validates_and_exports() {
    let schema = run("infer boiler.ndjson", "");
    assert!(schema.err.contains("/data/*/t has mixed types"), "{}", schema.err);
    assert_eq!(run("validate - boiler.ndjson", &schema.out).out, "3 records: 3 valid, 0 invalid\n");
    assert!(run("export - --to sqlite", &schema.out).out.starts_with("CREATE TABLE \"boiler\""));
}

#[test]
fn a_project_needs_a_model_named() {
    let fault = r#"{"at":"2023-11-14T23:20:05Z","serial":7,"code":"E07","level":"warning"}"#;
    let unnamed = run("validate plant.json -", fault);
    assert!(unnamed.code == 2 && unnamed.err.contains("--model"), "{}", unnamed.err);
    let codes = ["boiler_fault", "Boiler/Status", "Status/boiler_heartbeat", "nobody"]
        .map(|name| run(&format!("validate plant.json - --model {name}"), fault).code);
    assert_eq!(codes, [0, 0, 1, 2]);
}

#[test]
fn what_cannot_run_exits_2_and_what_has_errors_1() {
    let codes = [
        "check nowhere.json",
        "validate boiler.json nowhere.json",
        "export boiler.json --to cobol",
        "export - --to sqlite",
        "infer -",
    ];
    assert_eq!(codes.map(|arguments| run(arguments, "{").code), [2, 2, 2, 1, 1]);
}

#[test]
fn a_script_is_imported_and_exported_in_another_dialect() {
    let project = run(
        "import -",
        "CREATE TABLE `t` (id int AUTO_INCREMENT PRIMARY KEY, version int);\nCREATE VIEW v AS SELECT 1;",
    );
    assert_snapshot!(project.err, @"
    skipped: Views (line 2)
    suggested: t: optimistic locking on version (--suggested takes this)
    read 1 table as MySQL (--from changes this)
    ");
    assert_snapshot!(run("export - --to sqlserver", &project.out).out, @"
    CREATE TABLE [t] (
      [id]      int IDENTITY(1,1) NOT NULL,
      [version] int NULL,
      PRIMARY KEY ([id])
    );
    GO
    ");
    assert_eq!((project.code, run("import -", "SELECT 1").code), (0, 1));
}

#[test]
fn a_table_validates_delimited_text() {
    let ran = run("validate shop.json - --model order_lines --rows", "order_id;position;amount\n1;1;0,0625\n1;1;2\n");
    assert_snapshot!(format!("{}\n{}{}", ran.code, ran.out, ran.err), @r#"
    1
    {"order_id":1,"position":1,"amount":0.0625}
    note: Cells are separated by semicolons.
    line 3  order_id + position  another row has this key [primary-key]
    2 records: 1 valid, 1 invalid (1 primary-key)
    "#);
    let open =
        |flags| run(&format!("validate shop.json - --model order_lines{flags}"), "order_id;position;amount\n1;1;1,234");
    assert!(open("").err.contains("--decimal comma") && [open("").code, open(" --decimal comma").code] == [2, 0]);
}

#[test]
fn an_incomplete_definition_fails_the_check() {
    let incomplete = r#"{"schemawright": 1, "kind": "definition", "name": "Site", "entityType": "Location"}"#;
    let ran = run("check -", incomplete);
    assert_eq!((ran.code, ran.out.contains("Incomplete"), run("check customer.json", "").code), (1, true, 0));
}

#[test]
fn messages_against_a_definition() {
    let ran = run("validate plant.json - --model SalesOrder", r#"{"Number": "1", "Lines": [{"Quantity": "two"}]}"#);
    assert_eq!(ran.code, 1);
    assert_snapshot!(ran.out, @r#"
    line 1  /Lines/0/Quantity  expected a number, found "two" [type]
    1 records: 0 valid, 1 invalid (1 type)
    "#);
}

#[test]
fn the_errors_of_a_list_s_items_stop_their_holder() {
    let broken = include_str!("../../../examples/plant.json").replace(r#""name": "Quantity""#, r#""name": "Quantty""#);
    let codes =
        ["SalesOrder", "Customer"].map(|name| run(&format!("export - --to json-schema --model {name}"), &broken).code);
    assert_eq!(codes, [1, 0]);
}

#[test]
fn a_secret_is_in_no_excerpt() {
    let extension = r#"{"schemawright": 1, "kind": "extension", "name": "", "secureSettings": [{"name": "Key", "value": "hunter2"}]}"#;
    let ran = run("check -", extension);
    assert!(ran.out.contains("Give the extension a name") && !(ran.out + &ran.err).contains("hunter2"));
}

#[test]
fn an_entity_alone_takes_its_tables_from_the_database() {
    let script =
        "CREATE TABLE orders (id bigint PRIMARY KEY, buyer text); INSERT INTO orders VALUES (9007199254740993, 'Ada');";
    let ran = run("replicate buyers.json -", script);
    assert_eq!(ran.code, 0);
    assert_snapshot!(ran.out, @r#"{"key":"Buyers::9007199254740993","document":{"type":"buyers","orderId":9007199254740993,"name":"Ada"}}"#);
    assert_snapshot!(run("replicate ../tests/fixtures/format-1.entities.json - --model Nested --reverse", r#"{"id": 1, "lines": [{"no": 2}]}"#).out, @r#"
    {"table":"orders","row":{"id":1}}
    {"table":"order_lines","row":{"order_id":1,"position":2}}
    "#);
}

#[test]
fn gluesync_credentials_are_never_printed() {
    let imported = run("import ../tests/fixtures/gluesync.json", "");
    let exported = run("export - --to gluesync", &imported.out);
    assert!(imported.out.contains("sourcePassword") && exported.out.contains("DRIVERS"));
    assert!(![imported.out, imported.err, exported.out, exported.err].concat().contains("hunter2"));
}

#[test]
fn a_delivery_gets_its_verdict_and_its_rows() {
    let report = run("validate prices.json prices.csv --json", "");
    let json: Value = report.out.parse().unwrap();
    assert_eq!(
        (report.code, &json["status"], &json["records"], &json["invalid"]),
        (1, &"refused".into(), &6.into(), &4.into())
    );
    assert_snapshot!(run("validate prices.json prices.csv --rows", "").out, @r#"
    {"id":1,"sku":"0042","name":"Bolt, steel","qty":10,"price":1.50,"valid_from":"2026-01-01","valid_to":"2026-02-01"}
    {"id":2,"sku":"0042","name":"Bolt, steel","qty":12,"price":1.55,"valid_from":"2026-02-01","valid_to":"2026-03-01"}
    "#);
    let rejected = run(
        "validate prices.json - --rejected",
        "id;sku;price;valid_from\n=1+1;-a;-1,5;2031-01-01\n2;b;1;2031-01-01;x\n",
    );
    assert_snapshot!(rejected.out + &rejected.err, @r#"
    id,sku,name,qty,price,valid_from,valid_to,file,line,reasons
    '=1+1,'-a,,,"-1,5",2031-01-01,,The input,2,"id: expected an integer, found ""=1+1"" [type]"
    2,b,,,1,2031-01-01,,The input,3,"expected 4 cells as in the header, found 5 [syntax]; surplus: x"
    note: The input: Cells are separated by semicolons.
    note: The input: Numbers have a decimal comma.
    note: The input: There is no column for name, qty or valid_to.
    line 2  id  expected an integer, found "=1+1" [type]
    line 3  expected 4 cells as in the header, found 5 [syntax]
    Refused. 2 records: 0 valid, 2 invalid (1 syntax, 1 type)
    "#);
}

#[test]
fn an_ambiguous_file_names_the_flag_that_answers() {
    let data = "id,sku,valid_from\n1,a,03/04/2031\n";
    for command in ["validate prices.json -", "infer -"] {
        let (asked, told) = (run(command, data), run(&format!("{command} --dates day-first"), data));
        assert_eq!((asked.code, asked.err.contains("--dates day-first"), told.code), (2, true, 0), "{}", told.err);
    }
    assert!(run("infer - --dates day-first", data).out.contains(r#""format": { "dates": "day-first" }"#));
}

#[test]
fn a_file_can_be_given_its_entity_and_nested_data_is_sent_elsewhere() {
    assert!(
        run("validate plant.json - --model spare_parts --entity parts --rows", "0042,Nozzle,piece\n")
            .out
            .contains("Nozzle")
    );
    assert_snapshot!(run("infer boiler.ndjson --kind staging", "").err, @"error: boiler.ndjson, line 1 /data: expected a flat row, found a list; a payload schema describes such data. Use --kind payload.");
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn a_workbook_with_notes_around_its_tables() {
    let workbook = std::env::var("SCHEMAWRIGHT_CORPUS").unwrap() + "/csv/deaths.xlsx";
    let ran = run(&format!("validate - {workbook} --rows --entity other="), &run(&format!("infer {workbook}"), "").out);
    let rows: Vec<Value> = ran.out.lines().flat_map(str::parse).collect();
    assert_eq!((ran.code, rows.len(), &rows[0]["Date of birth"]), (0, 10, &"1947-01-08".into()));
}

#[test]
fn diff_exits_1_on_a_breaking_change_and_2_on_a_broken_file() {
    let shop = include_str!("../../../examples/shop.json");
    let exits = ["varchar(80)", "varchar(99)", "varchar(40)", "varchr"]
        .map(|it| run("diff shop.json -", &shop.replace("varchar(80)", it)).code);
    assert_eq!(exits, [0, 0, 1, 2]);
    let fewer = shop.replace(r#"{ "name": "buyer", "type": "varchar(80)" }"#, r#"{ "name": "note", "type": "text" }"#);
    let (changes, script) = (run("diff shop.json -", &fewer), run("diff shop.json - --to postgres", &fewer));
    assert_snapshot!([changes.out, script.out, script.err].join("\n"), @r#"
    table orders
      safe      note is added, as text. All that passed still does.
      breaking  buyer is removed. Its values are lost to whatever reads them.
    2 changes, 1 breaking

    BEGIN;
    ALTER TABLE "orders" ADD COLUMN "note" text;
    COMMIT;

    -- These steps would LOSE DATA, and so are commented out:
    -- - The column orders.buyer is dropped.
    -- BEGIN;
    -- ALTER TABLE "orders" DROP COLUMN "buyer";
    -- COMMIT;

    warning: Loses data: The column orders.buyer is dropped.
    2 changes, 1 breaking (--lose-data includes any steps that do)
    "#);
}

#[test]
fn each_export_is_recognised_as_its_kind() {
    for (file, format, kind) in
        [("boiler", "json-schema", "payload"), ("shop", "dbml", "table"), ("prices", "frictionless", "staging")]
    {
        let imported = run("import -", &run(&format!("export {file}.json --to {format}"), "").out);
        let project: Value = serde_json::from_str(&imported.out).unwrap();
        assert_eq!((imported.code, project["models"][0]["kind"].as_str()), (0, Some(kind)));
    }
}

#[test]
fn only_a_staging_model_has_a_warehouse() {
    assert!(run("export prices.json --to postgres", "").out.contains(r#"CREATE SCHEMA IF NOT EXISTS "acme_facts""#));
    assert_eq!(
        ["export boiler.json --to spark", "export prices.json --to mysql --delivery"].map(|it| run(it, "").code),
        [2, 2]
    );
}
