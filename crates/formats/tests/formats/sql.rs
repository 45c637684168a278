//! SQL out. The other engines and parsers have their turn in tests/engines.spec.js.

use rusqlite::Connection;
use schemawright_core::model::Model;
use schemawright_core::payload::{Row, RowSink};
use schemawright_core::sql::Dialect;
use schemawright_core::text;
use schemawright_formats::sql::{Script, export};

use crate::{EVERY_SETTING, first_schema, run};

struct Inserter<'a>(&'a Connection);

impl RowSink for Inserter<'_> {
    fn wants_rows(&self) -> bool {
        true
    }

    fn row(&mut self, _: usize, row: Row<'_>) {
        let insert = format!(r#"INSERT INTO "meter ""A""" VALUES ({})"#, vec!["?"; row.cells().count()].join(", "));
        self.0.execute(&insert, rusqlite::params_from_iter(row.cells())).unwrap();
    }
}

#[test]
fn sqlite_creates_the_table_and_gives_the_rows_back_exactly() {
    let (schema, database) = (first_schema(EVERY_SETTING), Connection::open_in_memory().unwrap());
    database
        .execute_batch(&export(&[Model::Payload(schema.clone())], None, Dialect::Sqlite, Script::Tables).value)
        .unwrap();
    assert_eq!(run(&schema, &schema.samples, Inserter(&database)).report.valid, 1);

    let query = |sql: &str| database.query_one(sql, [], |row| row.get::<_, String>(0)).unwrap();
    let values = r#"SELECT concat_ws(' ', time, raw, energy, serial, typeof(serial), volts, count(*) OVER ()) FROM "meter ""A""" LIMIT 1"#;
    assert_eq!(
        query(values),
        "2023-11-14T22:13:20.000001Z 18446744073709551615 12345678901234567890.0625 9007199254740993 integer 229.9 2"
    );
    assert_eq!(
        query(r#"SELECT group_concat(name) FROM pragma_table_info('meter "A"') WHERE NOT "notnull""#),
        "seen,volts"
    );
}

#[test]
fn the_boiler_in_postgres() {
    let boiler = first_schema(include_str!("../../../../examples/boiler.json"));
    insta::assert_snapshot!(export(&[Model::Payload(boiler)], None, Dialect::Postgres, Script::Tables).value, @r#"
    CREATE TABLE "boiler_readings" (
      "firmware"    text NOT NULL,
      "serial"      bigint NOT NULL,
      "time"        timestamptz(3),
      "temperature" numeric,
      "pressure"    numeric,
      "lit"         boolean,
      "load"        numeric
    );
    CREATE INDEX ON "boiler_readings" ("time");
    "#);
}

fn models(project: &str) -> Vec<Model> {
    text::read(project).file.unwrap().into_project().models
}

#[test]
fn the_statements_of_the_shop() {
    let shop = models(include_str!("../../../../examples/shop.json"));
    insta::assert_snapshot!(export(&shop, Some(&[0]), Dialect::Postgres, Script::Statements).value, @r#"
    -- Select
    SELECT "id", "buyer", "state", "revision"
    FROM "orders"
    WHERE "state" <> 'D'
    ORDER BY "id";

    -- Select with deleted rows
    SELECT "id", "buyer", "state", "revision"
    FROM "orders"
    ORDER BY "id";

    -- Select one (id)
    SELECT "id", "buyer", "state", "revision"
    FROM "orders"
    WHERE "id" = $1 AND "state" <> 'D';

    -- Insert (id, buyer)
    INSERT INTO "orders" ("id", "buyer", "state", "revision")
    VALUES ($1, $2, 'A', 1);

    -- Update (buyer, id, revision)
    UPDATE "orders"
    SET "buyer" = $1, "revision" = "revision" + 1
    WHERE "id" = $2 AND "revision" = $3 AND "state" <> 'D';

    -- Change the key (id, old_id, revision)
    UPDATE "orders"
    SET "id" = $1, "revision" = "revision" + 1
    WHERE "id" = $2 AND "revision" = $3 AND "state" <> 'D';

    -- Delete (id, revision)
    UPDATE "orders"
    SET "state" = 'D', "revision" = "revision" + 1
    WHERE "id" = $1 AND "revision" = $2 AND "state" <> 'D';

    -- Restore (id, revision)
    UPDATE "orders"
    SET "state" = 'A', "revision" = "revision" + 1
    WHERE "id" = $1 AND "revision" = $2 AND "state" = 'D';
    "#);
}

#[test]
fn what_a_dialect_cannot_say_is_listed() {
    let every = models(include_str!("../../../../tests/fixtures/format-1.tables.json"));
    let notes = export(&every, Some(&[0]), Dialect::Bigquery, Script::Tables).notes;
    insta::assert_snapshot!(notes.into_iter().map(|note| note.message).collect::<Vec<_>>().join("\n"), @r#"
    order (group, revision and last_trip): BigQuery allows 64 bits in any integer.
    order (id): BigQuery cannot count here, so the generated insert goes on from the highest value.
    order (kind): BigQuery cannot enforce the allowed values.
    order (twice and label): BigQuery cannot have this as a column, so the generated select works it out.
    order (fee >= 0): BigQuery cannot have this check. It has no checks.
    order: BigQuery does not enforce keys or relations.
    order (last_trip → trip): BigQuery has no "on delete set null", and takes no action.
    order (token, group + placed and photo): BigQuery has no indexes or unique keys.
    order (token): BigQuery stores uuid as text, and does not check it.
    order (seen): Only the generated statements stamp the time of an update.
    "#);
}

#[test]
fn names_that_a_dialect_cleans_alike_stay_apart() {
    let project = crate::project(
        r#"{"schemawright": 1, "name": "p", "models": [
        {"kind": "table", "name": "t 1", "fields": [{"name": "a b", "type": "bigint"}, {"name": "a_b", "type": "bigint"}],
         "primaryKey": ["a b"], "checks": [{"expression": "\"a b\" < a_b"}]},
        {"kind": "table", "name": "t_1", "fields": [{"name": "id", "type": "bigint"}], "primaryKey": ["id"],
         "relations": [{"from": ["id"], "table": "t 1", "to": ["a b"]}]}]}"#,
    );
    let tables = project.models.iter().filter_map(|model| model.table()).cloned().collect();
    let script =
        schemawright_formats::sql::Database::new(tables, schemawright_core::sql::Dialect::Spanner).create_all();
    insta::assert_snapshot!(script.value + &crate::sentences(&script.notes), @"
    CREATE TABLE `t_1` (
      `a_b_2` INT64 NOT NULL,
      `a_b`   INT64,
      CHECK (`a_b_2` < `a_b`)
    ) PRIMARY KEY (`a_b_2`);

    CREATE TABLE `t_1_2` (
      `id` INT64 NOT NULL
    ) PRIMARY KEY (`id`);

    ALTER TABLE `t_1_2` ADD FOREIGN KEY (`id`) REFERENCES `t_1` (`a_b_2`);
    t 1 (a b): Its name is written as a_b_2.
    t 1: Its name is written as t_1.
    t_1: Its name is written as t_1_2.
    ");
}
