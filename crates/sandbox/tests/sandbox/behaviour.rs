//! Writes through the model, and past it.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use schemawright_core::table::Store;
use schemawright_core::table::sandbox::{Action, Write};

use crate::{EVERY_SETTING, SHOP, User, row};

#[test]
fn an_insert_fills_in_all_that_the_model_says() {
    let mut user = User::new(EVERY_SETTING, "order");
    user.insert("fee=.0625");
    assert_eq!(
        user.rows("id group note fee twice label paid state revision changed"),
        "10|7||0.0625|0.1250|o'clock-|false|A|1|I"
    );
    assert_eq!(user.row(0)["token"].as_ref().unwrap().len(), 36);
    assert_snapshot!(["fee=-1", "fee=0.00001", "kind=c", "last_trip=1"].map(|values| user.insert(values)).join("\n"), @r#"
    Refused: the row fails the check no_refunds.
    Refused for fee: expected at most 4 decimals, found "0.00001".
    Refused for kind: expected "a" or "b", found "c".
    Refused for last_trip: no row of trip has id 1.
    "#);
}

#[test]
fn a_delete_marks_the_row_and_can_be_undone() {
    let mut user = User::new(EVERY_SETTING, "order");
    user.insert("");
    let read = user.row(0);
    user.write(Write::Delete(read));
    assert_eq!(user.rows("id"), "");
    user.view.shows_deleted = true;
    assert_eq!(
        (user.rows("state deleted_by revision"), user.answer(&Action::Read).page.is_deleted),
        ("D|ada|2".to_owned(), vec![true])
    );
    let deleted = user.row(0);
    assert!(deleted["deleted_at"].is_some() && user.update(0, "group=1").starts_with("Refused"));
    user.write(Write::Restore(deleted));
    assert_eq!(user.rows("state deleted_by deleted_at revision changed"), "A|-|-|3|U");
}

#[test]
fn a_stale_update_is_refused_whoever_raises_the_version() {
    for (table, values) in [("order", ""), ("trip", "year=2031 ticket=1")] {
        let mut user = User::new(EVERY_SETTING, table);
        user.insert(values);
        let read = user.row(0);
        assert_eq!(
            user.act(&Action::UpdateStale(read)),
            "Refused as stale: the row was read at version 1, and is now at 2."
        );
        assert_eq!(user.update(0, ""), "Updated 1 row.");
    }
}

#[test]
fn raw_sql_has_none_of_the_behaviour_and_cannot_change_the_tables() {
    let mut user = User::new(EVERY_SETTING, "order");
    user.insert("fee=9.5");
    user.insert("fee=10.1");
    assert_eq!(user.sql(r#"UPDATE "order" SET "group" = 1 WHERE fee > 10"#), "Changed 1 row.");
    assert_eq!(user.rows("group revision changed"), "7|1|I 1|1|I");
    assert_eq!(user.sql(r#"SELECT decimal_sum(fee), max(fee) FROM "order""#), "19.6000 10.1000");
    for sql in [
        r#"DELETE FROM "order"; DROP TABLE shelf"#,
        r#"DELETE FROM "schemawright models""#,
        "PRAGMA foreign_keys = 0",
        "COMMIT",
    ] {
        assert!(user.sql(sql).starts_with("The console reads and writes rows"), "{sql}");
    }
    assert_eq!(user.sql(r#"SELECT id FROM "order" GROUP BY id HAVING decimal_sum(fee) > 9 ORDER BY decimal_sum(decimal_mul(fee, 1)) DESC"#), "11 10");
    assert_eq!(user.sql(r#"UPDATE "order" SET fee = fee / 7"#).get(..16), Some("Refused for fee:"));
    user.sql(r#"UPDATE "order" SET fee = 1.5, placed = '25.4.2031 14:30'"#);
    assert_eq!(user.rows("fee placed"), "1.5000|2031-04-25 14:30:00 1.5000|2031-04-25 14:30:00");
    user.sql("INSERT INTO types (d) VALUES (-12345678901234567890.0625)");
    assert_eq!(user.open("types", Store::Relational).rows("d"), "-12345678901234567890.0625");
}

#[test]
fn counters_of_each_kind() {
    let mut user = User::new(EVERY_SETTING, "trip");
    assert_snapshot!(user.insert("year=2031"), @"Refused for ticket: on a server Tickets gives the value, so type it in here.");
    for values in ["year=2031 ticket=9007199254740993", "year=2031 ticket=2", "year=2032 ticket=3"] {
        user.insert(values);
    }
    assert_eq!(user.rows("id number ticket"), "100|5|9007199254740993 110|10|2 120|5|3");
}

#[test]
fn translations_fall_back_on_the_first_language() {
    let mut user = User::new(EVERY_SETTING, "port");
    user.insert("code=CGN name_en=Cologne name_de=Köln about=river");
    user.insert("code=HAM name=Hamburg about=sea");
    "de".clone_into(&mut user.view.language);
    user.update(0, "about=Fluss");
    user.update(0, "code=KOE");
    assert_eq!(user.rows("name about"), "Hamburg|sea Köln|Fluss");
    "en".clone_into(&mut user.view.language);
    assert_eq!(user.rows("name about"), "Hamburg|sea Cologne|river");
}

#[test]
fn pasted_rows_go_in_together_or_not_at_all() {
    let mut user = User::new(SHOP, "orders");
    assert_snapshot!(user.act(&Action::Write(["id=1", "id=1"].map(|it| Write::Insert(row(it))).into())), @"Row 2 of those pasted. Refused for id: another row has this key.");
    assert_eq!(user.rows("id"), "");
}

#[test]
fn the_twin_has_the_rows_that_meet_the_rule_and_never_fails_a_write() {
    let mut user = User::new(EVERY_SETTING, "Item");
    let twin =
        |user: &mut User| (user.open("Item", Store::Spanner).rows("id stock"), user.open("Item", Store::Datastore)).0;
    for values in ["id=1 companyId=00000 stock=1", "id=2 companyId=0 stock=1", "id=3 companyId=00000 stock=3"] {
        user.insert(values);
    }
    assert_eq!(twin(&mut user), "1|1 3|3");
    user.update(0, "stock=-1");
    user.update(1, "companyId=00000");
    user.update(2, "id=4");
    assert_eq!(twin(&mut user), "2|1 4|3");
    assert_snapshot!(user.update(1, "stock=5000"), @"Updated 1 row. The write stands, but the mirror failed. Refused: the row fails the check stock < 1000.");
    assert_eq!((user.rows("stock"), twin(&mut user)), ("-1 5000 3".to_owned(), "2|1 4|3".to_owned()));
    let read = user.row(1);
    user.write(Write::Delete(read));
    assert_eq!(twin(&mut user), "4|3");
}

#[test]
fn a_scheduled_export_fills_the_twin_only_when_it_runs() {
    let mut user = User::new(EVERY_SETTING, "Unit");
    user.insert("code=kg");
    assert_eq!(user.open("Unit", Store::Spanner).rows("code"), "");
    assert_eq!(user.open("Unit", Store::Datastore).act(&Action::CopyToTwin), "Copied 1 row to the twin.");
    assert_eq!(user.open("Unit", Store::Spanner).rows("code"), "kg");
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn numbers_read_back_exactly(id: i64, amount in "-?[1-9][0-9]{0,6}\\.[0-9]{4}") {
        let mut user = User::new(SHOP, "orders");
        user.insert(&format!("id={id}"));
        user.open("order_lines", Store::Relational).insert(&format!("order_id={id} position=1 amount={amount}"));
        user.sandbox = schemawright_sandbox::Sandbox::open(&user.sandbox.to_bytes().unwrap()).unwrap();
        prop_assert_eq!(user.rows("order_id amount"), format!("{id}|{amount}"));
    }
}

#[test]
fn the_console_stays_in_its_transaction_and_compares_long_numbers_as_numbers() {
    let mut user = User::new(SHOP, "orders");
    assert!(user.sql("INSERT INTO orders VALUES (1, 'a', 'A', 'x'); RELEASE work").contains("one transaction"));
    assert_eq!(user.rows("id"), "");
    assert_eq!(
        user.sql("SELECT 4 < 3.141592653589793, abs(-3) < 3.141592653589793, 10 > 9.000000000000000001"),
        "0 1 1"
    );
}

#[test]
fn a_field_may_take_the_name_of_sqlites_row_number() {
    let fields =
        r#"[{"name": "_rowid_", "type": "integer"}, {"name": "price", "type": "decimal(5,2)", "mandatory": true}]"#;
    let mut user = User::new(
        &format!(r#"{{"schemawright": 1, "kind": "table", "name": "t", "primaryKey": ["price"], "fields": {fields}}}"#),
        "t",
    );
    assert_eq!(user.insert("_rowid_=2 price=1"), "Inserted 1 row.");
    user.sql("INSERT INTO t VALUES (7, 2.5)");
    assert!(user.sql("INSERT INTO t VALUES (9, 0.125)").starts_with("Refused for price"));
    assert_eq!(user.rows("_rowid_ price"), "2|1.00 7|2.50");
}
