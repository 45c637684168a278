//! Storage tables in a real SQLite. PostgreSQL has its turn in tests/postgres.spec.js.

use rusqlite::Connection;
use schemawright_core::payload::{Row, RowSink};
use schemawright_formats::Target;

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
    database.execute_batch(&Target::Sqlite.export(&schema).value).unwrap();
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
    insta::assert_snapshot!(Target::Postgres.export(&boiler).value, @r#"
    CREATE TABLE "boiler_readings" (
      "firmware"    text NOT NULL,
      "serial"      bigint NOT NULL,
      "time"        timestamptz,
      "temperature" numeric,
      "pressure"    numeric,
      "lit"         boolean,
      "load"        numeric
    );
    CREATE INDEX ON "boiler_readings" ("time");
    "#);
}
