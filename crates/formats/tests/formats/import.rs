//! SQL in: scripts as tools and people write them.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::sql::Dialect;
use schemawright_core::text;
use schemawright_formats::remark::Outcome;
use schemawright_formats::sql::{Database, Import, Script, export, import};

const AWKWARD: [&str; 3] = [
    include_str!("../../../../tests/fixtures/awkward.postgres.sql"),
    include_str!("../../../../tests/fixtures/awkward.mysql.sql"),
    include_str!("../../../../tests/fixtures/awkward.sqlserver.sql"),
];

fn read(script: &str) -> String {
    let Import { dialect, tables, remarks, .. } = import(script, None);
    let tables = tables.iter().map(|(table, _)| text::to_json(table));
    let remarks = remarks.iter().map(|it| format!("{:?}: {it}\n", it.outcome));
    [format!("{dialect:?}\n")].into_iter().chain(tables).chain(remarks).collect()
}

fn models(import: &Import) -> Vec<Model> {
    import.tables.iter().map(|(table, _)| Model::Table(table.clone())).collect()
}

fn counts(import: &Import) -> [usize; 3] {
    let tables = || import.tables.iter().map(|(table, _)| table);
    [tables().count(), tables().map(|it| it.fields.len()).sum(), tables().map(|it| it.relations.len()).sum()]
}

#[test]
fn pg_dump() {
    assert_snapshot!(read(AWKWARD[0]), @r#"
    Postgres
    {
      "name": "kiln",
      "dialect": "postgres",
      "fields": [
        { "name": "id", "type": "bigint", "mandatory": true, "counter": { "from": "internal", "start": 5 } },
        { "name": "note", "type": "text" }
      ],
      "primaryKey": ["id"]
    }
    Skipped: Settings, permissions and other commands (line 1)
    Skipped: Functions and procedures (line 2)
    Skipped: Data (line 5)
    "#);
}

#[test]
fn mysqldump() {
    assert_snapshot!(read(AWKWARD[1]), @r#"
    Mysql
    {
      "name": "hive",
      "dialect": "mysql",
      "fields": [
        { "name": "id", "type": "integer unsigned", "mandatory": true, "counter": { "from": "internal" } },
        { "name": "seen", "type": "timestamptz(0)", "nativeType": "timestamp", "stampOnUpdate": true },
        { "name": "word", "type": "varchar(20)", "default": "o'clock", "description": "say 'when'" }
      ],
      "primaryKey": ["id"],
      "indexes": [{ "name": "by_seen", "fields": ["seen"] }]
    }
    {
      "name": "frame",
      "dialect": "mysql",
      "fields": [{ "name": "id", "type": "integer", "mandatory": true }],
      "primaryKey": ["id"]
    }
    Skipped: Settings, permissions and other commands (line 1)
    Skipped: Storage options, character sets and collations (line 2)
    Skipped: Triggers (line 5)
    "#);
}

#[test]
fn sql_server() {
    assert_snapshot!(read(AWKWARD[2]), @r#"
    Sqlserver
    {
      "name": "Cargo Bay",
      "dialect": "sqlserver",
      "fields": [
        { "name": "Id", "type": "integer", "mandatory": true, "counter": { "from": "internal", "start": 10, "increment": 5 } },
        { "name": "Memo", "type": "text", "default": "GO" },
        { "name": "Outer", "type": "integer" }
      ],
      "primaryKey": ["Id"],
      "relations": [{ "from": ["Outer"], "table": "Cargo Bay", "to": ["Id"] }]
    }
    Skipped: Storage options, character sets and collations (line 1)
    "#);
}

#[test]
fn keys_keep_their_order_and_an_empty_default_is_one() {
    assert_snapshot!(read(r#"
        CREATE TABLE shelf (slot int, aisle int, above int, PRIMARY KEY (aisle, slot), FOREIGN KEY (aisle, above) REFERENCES shelf (aisle, slot));
        CREATE TABLE "order" ("group" int DEFAULT 7 NOT NULL, a text DEFAULT '', b text CHECK (b IN ('x', 'y')));"#), @r#"
    Standard
    {
      "name": "shelf",
      "fields": [
        { "name": "slot", "type": "integer", "mandatory": true },
        { "name": "aisle", "type": "integer", "mandatory": true },
        { "name": "above", "type": "integer" }
      ],
      "primaryKey": ["aisle", "slot"],
      "relations": [{ "from": ["aisle", "above"], "table": "shelf", "to": ["aisle", "slot"] }]
    }
    {
      "name": "order",
      "fields": [
        { "name": "group", "type": "integer", "mandatory": true, "default": 7 },
        { "name": "a", "type": "text", "default": "" },
        { "name": "b", "type": "text", "allowedValues": ["x", "y"] }
      ]
    }
    "#);
}

#[test]
fn what_cannot_be_read_costs_only_itself() {
    assert_snapshot!(read("CREATE TABLE a (n int DEFAULT 'open);\nCREATE TABLE b (n int, 5 +, m text DEFAULT 'x');\nfrobnicate;\nCREATE TABLE c (n int"), @r#"
    Standard
    {
      "name": "b",
      "fields": [
        { "name": "n", "type": "integer" },
        { "name": "m", "type": "text", "default": "x" }
      ]
    }
    Unreadable: CREATE TABLE a (n int DEFAULT 'open);: "'open);" is never closed. (line 1)
    Unreadable: 5 +, in b: Expected a column's name, found "5". (line 2)
    Unreadable: frobnicate: Expected a statement, found "frobnicate". (line 3)
    Unreadable: CREATE TABLE c (n int: Its ( is never closed. (line 4)
    "#);
}

#[test]
fn a_migration_leaves_its_last_state() {
    assert_snapshot!(read("
        CREATE TABLE users (id serial PRIMARY KEY, old int); CREATE TABLE posts (author int REFERENCES users); CREATE TABLE gone (n int);
        ALTER TABLE users RENAME TO people; ALTER TABLE people RENAME COLUMN id TO number;
        ALTER TABLE people DROP COLUMN old, ADD COLUMN name text NOT NULL; DROP TABLE gone;"), @r#"
    Postgres
    {
      "name": "people",
      "dialect": "postgres",
      "fields": [
        { "name": "number", "type": "integer", "mandatory": true, "counter": { "from": "internal" } },
        { "name": "name", "type": "text", "mandatory": true }
      ],
      "primaryKey": ["number"]
    }
    {
      "name": "posts",
      "dialect": "postgres",
      "fields": [{ "name": "author", "type": "integer" }],
      "relations": [{ "from": ["author"], "table": "people", "to": ["number"] }]
    }
    Skipped: The table gone, which is dropped again (line 4)
    "#);
}

#[test]
fn quoted_functions_and_changing_types() {
    assert_snapshot!(read(include_str!("../../../../tests/fixtures/migrations.postgres.sql")), @r#"
    Postgres
    {
      "name": "User",
      "dialect": "postgres",
      "fields": [
        { "name": "id", "type": "uuid", "mandatory": true, "uuid": true },
        { "name": "n", "type": "integer", "mandatory": true, "counter": { "from": "sequence", "name": "n_seq" } },
        { "name": "email", "type": "text", "default": "Aéé" },
        { "name": "role", "type": "varchar(9)", "default": "USER", "allowedValues": ["USER", "MODERATOR"] },
        { "name": "seen", "type": "timestamp", "defaultExpression": "utc_now()" },
        { "name": "share", "type": "decimal(5,2)" },
        { "name": "whole", "type": "integer", "virtual": "(\"share\")::integer" },
        { "name": "short", "type": "text", "virtual": "(\"email\")::varchar(2)" }
      ],
      "primaryKey": ["id"],
      "indexes": [{ "name": "by_email", "fields": ["email"], "unique": true, "where": "\"email\" IS NOT NULL" }]
    }
    Approximated: A stored generated column is read as a virtual field (lines 10 and 11)
    Skipped: Tables that are there already (line 14)
    Approximated: The type Role is written out in each field that has it (line 18)
    "#);
}

#[test]
fn several_databases_and_the_constants_of_mysql() {
    assert_snapshot!(read(include_str!("../../../../tests/fixtures/databases.mysql.sql")), @r#"
    Mysql
    {
      "name": "t",
      "dialect": "mysql",
      "fields": [
        { "name": "n", "type": "integer unsigned", "nativeType": "int(5) unsigned zerofill", "default": 16 },
        { "name": "flags", "type": "bigint unsigned", "nativeType": "bit(8)", "default": 5 },
        { "name": "salt", "type": "binary(8)", "default": "61626364" },
        { "name": "said", "type": "varchar(9)", "default": "it\"s" },
        { "name": "seen", "type": "timestamp(0)", "defaultExpression": "utc_now()" }
      ]
    }
    {
      "name": "u",
      "schema": "second",
      "dialect": "mysql",
      "fields": [
        { "name": "story", "type": "text" },
        { "name": "n", "type": "integer" }
      ],
      "uniqueKeys": [{ "name": "start", "fields": ["story"] }]
    }
    Skipped: Settings, permissions and other commands (line 1)
    Skipped: Storage options, character sets and collations (line 3)
    Approximated: bit(8) is read as bigint unsigned (line 5)
    Approximated: An index on the start of a column covers all of it (line 11)
    "#);
}

#[test]
fn a_long_insert_is_passed_over() {
    let script = format!(
        "CREATE TABLE a (n text); INSERT INTO a VALUES {}('');CREATE TABLE b (n int);",
        "('); create table x'),\n".repeat(50_000)
    );
    assert_eq!(counts(&import(&script, None)), [2, 2, 0]);
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn public_scripts_give_their_counts_and_survive_every_dialect() {
    for file in std::fs::read_dir(std::env::var("SCHEMAWRIGHT_CORPUS").unwrap() + "/ddl").unwrap() {
        let path = file.unwrap().path();
        let name: Vec<&str> = path.file_name().unwrap().to_str().unwrap().split('.').collect();
        let expected = match name[0] {
            "chinook" => [11, 64, 11],
            "sakila" => [16, 89, 22],
            "pagila" => [16, 94, 19],
            "adventureworks-dw" => [31, 359, 44],
            _ => continue,
        };
        let read = import(&schemawright_core::input::decode_any(&std::fs::read(&path).unwrap()).unwrap(), None);
        assert_eq!((counts(&read), read.dialect), (expected, name[1].parse().unwrap()), "{name:?}");
        assert_eq!(read.remarks.iter().find(|it| it.outcome == Outcome::Unreadable), None, "{name:?}");
        for dialect in [Dialect::Postgres, Dialect::Mysql, Dialect::Sqlite, Dialect::Sqlserver] {
            let again = import(&export(&models(&read), None, dialect, Script::Tables).value, None);
            assert_eq!(counts(&again), expected, "{name:?} as {dialect:?}");
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_script_still_gives_sound_tables(script in proptest::sample::select(&AWKWARD), cuts in proptest::collection::vec((0..700_usize, 0..12_usize, "[(),;'\"`é a1]?"), 1..4)) {
        let mut script = script.to_owned();
        for (start, length, text) in cuts {
            let [start, end] = [start, start + length].map(|at| script.floor_char_boundary(at));
            script.replace_range(start..end, &text);
        }
        let project = Project::new("p", [], models(&import(&script, None)));
        prop_assert!(!text::check(&text::write(&project)).has_errors());
        let database = rusqlite::Connection::open_in_memory().unwrap();
        prop_assert_eq!(database.execute_batch(&export(&project.models, None, Dialect::Sqlite, Script::Tables).value), Ok(()));
    }
}

#[test]
fn a_bad_clause_costs_only_itself() {
    let script = "CREATE TABLE t (a int, b int); CREATE INDEX bad ON t (x, y); CREATE INDEX good ON t (a);
                  ALTER TABLE t MODIFY a bigint AFTER nothing;";
    let (table, _) = import(script, Some(Dialect::Mysql)).tables.remove(0);
    let names = table.fields.iter().map(|it| &it.name).chain(table.indexes.iter().map(|it| &it.name));
    assert_eq!(names.collect::<Vec<_>>(), ["a", "b", "good"]);
}

#[test]
fn a_typed_constant_keeps_a_division_exact() {
    let script = "CREATE TABLE t (qty integer, rate real DEFAULT '-1'::real, CHECK (qty / '2'::numeric > 1));";
    let tables = import(script, None).tables.into_iter().map(|(table, _)| table).collect();
    assert_snapshot!(Database::new(tables, Dialect::Mysql).create_all().value, @"
    CREATE TABLE `t` (
      `qty`  integer,
      `rate` float DEFAULT -1,
      CHECK (`qty` / CAST(2 AS decimal(38,10)) > 1)
    );
    ");
}
