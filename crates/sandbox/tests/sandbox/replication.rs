//! Rows to documents, and back.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use schemawright_core::entity::{Change, Entity, Reversed, Snapshot};
use schemawright_core::model::Model;
use schemawright_core::table::Catalog;
use schemawright_core::text;
use serde_json::Value;

use crate::loading::imported;
use crate::{SHOP, User};

fn entity(name: &str) -> Entity {
    let project =
        text::read(include_str!("../../../../tests/fixtures/format-1.entities.json")).file.unwrap().into_project();
    project.models.iter().filter_map(Model::entity).find(|it| it.name == name).unwrap().clone()
}

fn shop() -> User {
    let mut user = User::new(SHOP, "orders");
    user.sql(
        "INSERT INTO orders VALUES (9007199254740993, 'Ada \"A\"', 'A', 1), (2, 'Gone', 'D', 2), (3, NULL, 'A', 1);
         INSERT INTO order_lines VALUES (9007199254740993, 1, '10.10'), (9007199254740993, 2, 2), (2, 1, 50)",
    );
    user
}

/// Each document is also held against the entity's JSON Schema.
fn snapshot(user: &User, entity: &Entity) -> Snapshot {
    let (snapshot, schema) = user.sandbox.replicate(entity).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    for document in snapshot.documents.values() {
        assert!(validator.is_valid(&document.parse().unwrap()), "{document} {schema}");
    }
    assert!(!validator.is_valid(&serde_json::json!({ "type": entity.document_type })));
    snapshot
}

fn lines(snapshot: &Snapshot) -> String {
    snapshot.changes_since(&Snapshot::default()).map(|it| it.line()).chain(snapshot.problems.iter().cloned()).collect()
}

fn reverse(user: &User, entity: &Entity, documents: &str) -> Reversed {
    entity.plan(&Catalog::new(user.sandbox.tables(), None)).unwrap().reverse(documents)
}

#[test]
fn each_kind_is_exact_and_leaves_deleted_rows_out() {
    let user = shop();
    assert_snapshot!(["Orders", "Buyers", "Large", "Nested", "Lines"].map(|name| lines(&snapshot(&user, &entity(name)))).concat(), @r#"
    {"key":"Orders::3","document":{"type":"order","id":3,"buyer":null,"state":"A","revision":1}}
    {"key":"Orders::9007199254740993","document":{"type":"order","id":9007199254740993,"buyer":"Ada \"A\"","state":"A","revision":1}}
    {"key":"B-3","document":{"type":"buyer","name":null}}
    {"key":"B-9007199254740993","document":{"type":"buyer","name":"Ada \"A\""}}
    {"key":"Large::9007199254740993::1","document":{"type":"large","order_id":9007199254740993,"position":1,"amount":10.1000,"buyer":"ADA \"A\""}}
    {"key":"Nested::3","document":{"type":"nested","id":3,"buyer":null,"state":"A","revision":1,"lines":[]}}
    {"key":"Nested::9007199254740993","document":{"type":"nested","id":9007199254740993,"buyer":"Ada \"A\"","state":"A","revision":1,"lines":[{"no":1,"amount":10.1000},{"no":2,"amount":2.0000}]}}
    {"key":"Lines::2::1","document":{"type":"line","order_id":2,"position":1,"amount":50.0000,"buyer":null,"order":null}}
    {"key":"Lines::9007199254740993::1","document":{"type":"line","order_id":9007199254740993,"position":1,"amount":10.1000,"buyer":"Ada \"A\"","order":{"state":"A"}}}
    {"key":"Lines::9007199254740993::2","document":{"type":"line","order_id":9007199254740993,"position":2,"amount":2.0000,"buyer":"Ada \"A\"","order":{"state":"A"}}}
    "#);
}

#[test]
fn keys_that_collide_or_are_null_are_reported() {
    let keyed = |field: &str| {
        let mut entity = entity("Buyers");
        entity.key.fields = vec![field.to_owned()];
        lines(&snapshot(&shop(), &entity))
    };
    assert_snapshot!(["state", "buyer"].map(keyed).join("\n"), @r#"
    {"key":"B-A","document":{"type":"buyer","name":null}}
    Row 2 has no document, since an earlier row has its key, "B-A".
    {"key":"B-Ada \"A\"","document":{"type":"buyer","name":"Ada \"A\""}}
    Row 1 has no document, since part of its key is null.
    "#);
}

#[test]
fn a_query_has_the_key_of_its_outermost_table_and_numbers_join_by_value() {
    let query = Some("SELECT (SELECT count(*) FROM order_lines) AS n, id FROM orders WHERE id = 3".to_owned());
    assert_eq!(
        snapshot(&shop(), &Entity { query, ..entity("Large") }).documents["Large::3"],
        r#"{"type":"large","n":3,"id":3}"#
    );
    let (mut user, mut nested) = (shop(), entity("Nested"));
    user.sql("UPDATE order_lines SET amount = 3 WHERE position = 2");
    nested.data_modeling.as_mut().unwrap().embeds[0].on = [("amount".to_owned(), "id".to_owned())].into();
    assert!(snapshot(&user, &nested).documents["Nested::3"].ends_with(r#"[{"no":2,"amount":3.0000}]}"#));
}

#[test]
fn decimals_stay_numbers_through_windows_and_aliases() {
    let mut user = shop();
    for value in [
        "max(amount) OVER (PARTITION BY order_id, position)",
        "first_value(l.amount) OVER own",
        "max(amount) FILTER (WHERE position > 0) OVER own",
        "l.amount",
    ] {
        let inner = format!(
            "SELECT position, {value} AS it FROM order_lines l WINDOW own AS (PARTITION BY order_id, position)"
        );
        for condition in ["it > 9", "coalesce(it, 0) > 9"] {
            assert_eq!(
                user.sql(&format!("SELECT position FROM ({inner}) WHERE {condition}")),
                "1 1",
                "{value}, {condition}"
            );
        }
    }
}

#[test]
fn decimals_stay_numbers_through_functions_and_subqueries() {
    let mut user = shop();
    for condition in [
        "coalesce(NULL, amount) > 9",
        "iif(position > 0, amount, 0) > 9",
        "CASE WHEN position > 0 THEN l.amount END > 9",
        "(SELECT max(amount) FROM order_lines m WHERE m.position = l.position) > 9",
    ] {
        let query = format!("SELECT order_id, position, max(amount, 1) AS most FROM order_lines l WHERE {condition}");
        assert_eq!(user.sql(&format!("SELECT position FROM ({query}) ORDER BY most")), "1 1");
        let documents = snapshot(&user, &Entity { query: Some(query), ..entity("Large") }).documents;
        assert_eq!((documents.len(), documents[1].ends_with(r#""most":10.1}"#)), (2, true));
    }
    let mut user = User::new(&SHOP.replace("decimal(11,4)", "decimal(30,4)"), "orders");
    user.sql(
        "INSERT INTO orders VALUES (1, '', 'A', 1); INSERT INTO order_lines VALUES (1, 1, 12345678901234567890.1234)",
    );
    assert!(snapshot(&user, &entity("Large")).documents[0].contains(":12345678901234567890.1234,"));
}

#[test]
fn queries_that_cannot_run() {
    let user = shop();
    let refusal = |query: &str| {
        user.sandbox.replicate(&Entity { query: Some(query.to_owned()), ..entity("Large") }).unwrap_err().to_string()
    };
    let queries = [
        "SELECT TOP 5 id FROM orders",
        "WITH n AS (SELECT 1) DELETE FROM order_lines RETURNING 1",
        "SELECT id, state AS type FROM orders",
        "SELECT buyer FROM orders",
        "SELECT * FROM vans",
    ];
    assert_snapshot!(queries.map(refusal).join("\n"), @r#"
    SQLite cannot run this query (near "5": syntax error). If it is written in another dialect, it may be right for its own engine, but it cannot be tried here.
    A query only reads.
    The query.type would overwrite the document's type under "type". Rename it, or leave it out.
    The query has no key. Choose the fields that tell its documents apart.
    The project has no one table "vans", so the entity cannot run here.
    "#);
}

#[test]
fn bad_documents_are_left_out_with_their_place() {
    let documents = r#"{"id": 1, "lines": [{"no": "x"}]} {"id": 2, "colour": 1} {"type": "other"} {"id": 3, "buyer": "a"} {"id": 3, "buyer": "b"} {"#;
    assert_snapshot!(reverse(&shop(), &entity("Nested"), documents).problems.join("\n"), @r#"
    Document 1 is left out: at /lines/0/no, expected an integer, found "x".
    Document 2 is left out: no column is for /colour.
    Document 3 is left out: its type is not "nested".
    Document 5 has another buyer for a row of orders than an earlier one, which counts.
    Document 6 is left out: it is not JSON (EOF while parsing an object at line 1 column 124), so nothing after it is read.
    "#);
    let keyed = reverse(&shop(), &entity("Buyers"), r#"[{"key": "B-7", "document": {"name": "Ada"}}]"#);
    assert_eq!(keyed.tables[0].1.rows, [["7", "Ada"].map(|it| Some(it.to_owned()))]);
}

proptest! {
    #![proptest_config(Config { cases: 30, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_feed_keeps_a_copy_whole_and_the_copy_gives_the_rows_back(writes in prop::collection::vec((0..6, 1..5, 1..4, "[a-c\"é]{0,3}"), 1..25)) {
        let (mut user, nested) = (User::new(SHOP, "orders"), entity("Nested"));
        let mut copy = Snapshot::default();
        for (kind, id, position, buyer) in writes {
            user.sql(&match kind {
                0 | 1 => format!("INSERT INTO orders VALUES ({id}, '{buyer}', 'A', 1)"),
                2 | 3 => format!("INSERT OR REPLACE INTO order_lines VALUES ({id}, {position}, {})", buyer.len()),
                4 => format!("DELETE FROM order_lines WHERE order_id = {id}"),
                _ => format!("UPDATE orders SET state = iif(state = 'A', 'D', 'A') WHERE id = {id}"),
            });
            let fresh = snapshot(&user, &nested);
            let changes: Vec<_> = fresh.changes_since(&copy).collect();
            let key = format!("Nested::{id}");
            prop_assert!(changes.iter().all(|it| it.key == key));
            for Change { key, document } in changes {
                match document {
                    Some(document) => copy.documents.insert(key, document),
                    None => copy.documents.shift_remove(&key),
                };
            }
            prop_assert_eq!(&copy, &fresh);
        }
        copy.documents.sort_keys();
        let back = reverse(&user, &nested, &lines(&copy));
        let cells: Vec<String> = back.tables.into_iter().flat_map(|(_, sheet)| sheet.rows.concat()).flatten().collect();
        let live = ["SELECT * FROM orders WHERE state = 'A' ORDER BY 1", "SELECT l.* FROM order_lines l JOIN orders ON id = order_id WHERE state = 'A' ORDER BY 1, 2"];
        let live = live.map(|query| user.sql(query)).join(" ");
        prop_assert_eq!((&*cells.join(" "), back.problems), (live.trim(), vec![]));
    }
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn chinook_s_invoices_equal_those_of_a_json_query() {
    let script =
        std::fs::read(format!("{}/ddl/chinook.sqlite.sql", std::env::var("SCHEMAWRIGHT_CORPUS").unwrap())).unwrap();
    let mut user = User::new(&imported(&script), "Invoice");
    user.load(script.clone());
    let invoices = r#"{"schemawright": 1, "kind": "entity", "name": "I", "type": "invoice", "dataModeling": {
        "table": "Invoice", "mapping": {"InvoiceDate": "date", "Total": "total"}, "embeds": [
        {"table": "Customer", "name": "customer", "on": {"CustomerId": "CustomerId"}, "mapping": {"LastName": "name", "Company": "company"}},
        {"table": "InvoiceLine", "as": "array", "name": "lines", "on": {"InvoiceId": "InvoiceId"}, "mapping": {"Quantity": "quantity"},
         "embeds": [{"table": "Track", "as": "flat", "on": {"TrackId": "TrackId"}, "mapping": {"Name": "track"}}]}]}}"#;
    let ours = snapshot(&user, text::read(invoices).file.unwrap().into_model().unwrap().entity().unwrap());

    let original = rusqlite::Connection::open_in_memory().unwrap();
    original.execute_batch(&String::from_utf8_lossy(&script)).unwrap();
    let query = "SELECT json_group_object('I::' || InvoiceId, json_object('type', 'invoice', 'date', InvoiceDate, 'total', json(printf('%.2f', Total)),
        'customer', json_object('name', LastName, 'company', Company),
        'lines', json((SELECT json_group_array(json_object('quantity', Quantity, 'track', Name) ORDER BY InvoiceLineId)
                  FROM InvoiceLine l JOIN Track USING (TrackId) WHERE l.InvoiceId = i.InvoiceId))))
        FROM Invoice i JOIN Customer USING (CustomerId)";
    let theirs: Value = original.query_one(query, [], |row| row.get::<_, String>(0)).unwrap().parse().unwrap();
    assert_eq!(ours.documents.len(), 412);
    assert_eq!(
        ours.documents.into_iter().map(|(key, document)| (key, document.parse::<Value>().unwrap())).collect::<Value>(),
        theirs
    );
}
