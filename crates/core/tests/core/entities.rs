//! The rules of replication entities, and the tables that queries read.

use insta::assert_snapshot;
use schemawright_core::entity::references;

use crate::check::problems;

#[test]
fn what_an_entity_gets_wrong() {
    assert_snapshot!(problems(r#"{"schemawright": 1, "models": [
        {"kind": "table", "name": "cars", "fields": [{"name": "id", "type": "integer"}, {"name": "type", "type": "text"}], "primaryKey": ["id"]},
        {"kind": "entity", "name": "All", "table": "CARS", "type": "car"},
        {"kind": "entity", "name": "Swapped", "table": "cars", "mapping": {"carId": "id"}, "type": "car", "key": {"fields": ["idd"]}},
        {"kind": "entity", "name": "Elsewhere", "table": "vans", "schema": "fleet", "type": ""},
        {"kind": "entity", "name": "Harm", "table": "cars", "query": "SELECT 1; DELETE FROM cars", "type": "car"},
        {"kind": "entity", "name": "Twice", "type": "car", "dataModeling": {"table": "cars", "mapping": {"id": "id"},
            "embeds": [{"table": "cars", "as": "flat", "mapping": {"id": "id"}}]}}]}"#), @r#"
    duplicate-name «"CARS"» cars.type would overwrite the document's type under "type". Rename it, or leave it out.
    dangling «"mapping"» Only the names on the right are columns of cars. Swap the sides: the column comes first. [Change to {"id":"carId"}]
    dangling «"idd"» cars has no column "idd". [Change to "id"]
    dangling «"vans"» The project has no one table "fleet.vans", so the entity cannot run here.
    missing «""» Give the entity a type for its documents.
    not-applicable «"table"» "table" does not apply to the kind Query, which names its own tables. [Remove "table"]
    wrong-value «"SELECT 1; DELETE FR» A query is one SELECT.
    missing «{"table": "cars", "a» Say which columns join cars to cars.
    duplicate-name «"id"» cars.id would overwrite another value under "id". Rename it, or leave it out.
    "#);
}

#[test]
fn the_tables_of_a_query() {
    let tables =
        |query| references(query).iter().map(|it| format!("{}.{}", it.schema, it.table)).collect::<Vec<_>>().join(" ");
    for (query, expected) in [
        (
            "SELECT TOP 5 * FROM [db].[dbo].[Order Lines] l WITH (NOLOCK), b WHERE x IN (SELECT y FROM c)",
            "dbo.Order Lines .b .c",
        ),
        (
            "WITH RECURSIVE n(i) AS (SELECT 1 FROM a), m AS (SELECT 2) SELECT * FROM n, m JOIN `b` ON 1 ORDER BY i, j",
            ".a .b",
        ),
        (
            "SELECT extract(year FROM d), 'FROM x', a IS DISTINCT FROM b FROM (t LEFT JOIN u USING (k, l)), json_each(v)",
            ".t .u",
        ),
        ("SELECT * FROM (WITH t AS (SELECT 1) SELECT * FROM t) x, t", ".t"),
        ("SELECT * FROM (SELECT a, b FROM t) s, u UNION SELECT c, d FROM v", ".t .u .v"),
    ] {
        assert_eq!(tables(query), expected);
    }
}
