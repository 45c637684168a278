//! The changes between two versions, for each kind of model.

use schemawright_core::diff::compare;
use schemawright_core::project::Project;
use schemawright_core::text;

fn project(text: &str) -> Project {
    text::read(text).file.unwrap().into_project()
}

/// From a file to the same with some replacements.
fn changes(file: &str, replacements: &[(&str, &str)]) -> String {
    let old = std::fs::read_to_string(format!("../../{file}")).unwrap();
    let new = replacements.iter().fold(old.clone(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replacen(from, to, 1)
    });
    assert_eq!(compare(&project(&old), &project(&old)), []);
    described(&project(&old), &project(&new))
}

fn described(old: &Project, new: &Project) -> String {
    let models = compare(old, new);
    let lines = models.iter().flat_map(|model| {
        model
            .changes
            .iter()
            .map(|it| format!("{} {}: {}. {}", if it.breaking { "!" } else { "+" }, model.name, it.what, it.reason))
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_rename_is_one_change_however_many_places_follow_it() {
    let renames = [
        (r#""name": "orders""#, r#""name": "sales", "formerly": ["orders"]"#),
        (r#""table": "orders", "to": ["id"]"#, r#""table": "sales", "to": ["number"]"#),
        (r#""name": "id""#, r#""name": "number", "formerly": ["id"]"#),
        (r#""primaryKey": ["id"]"#, r#""primaryKey": ["number"]"#),
    ];
    insta::assert_snapshot!(changes("examples/shop.json", &renames), @"
    + sales: Renamed from orders. The data is kept and the project follows; so must any SQL outside it.
    + sales: number is renamed from id. The data is kept and the project follows; so must any SQL outside it.
    ");
}

#[test]
fn narrower_is_breaking_and_wider_is_safe() {
    let edits = [
        ("varchar(80)", "varchar(40)"),
        (
            "decimal(11,4)\" }",
            r#"decimal(14,4)" }, { "name": "sku", "type": "text", "mandatory": true }, { "name": "note", "type": "text" }"#,
        ),
        (r#""char(1)", "mandatory": true"#, r#""char(1)""#),
    ];
    insta::assert_snapshot!(changes("examples/shop.json", &edits), @"
    ! orders: buyer: type changes from varchar(80) to varchar(40). The new type does not hold every value of the old.
    + orders: state: mandatory is no longer true. All that passed still does.
    + order_lines: amount: type changes from decimal(11,4) to decimal(14,4). All that passed still does.
    ! order_lines: sku is added, as text. It is mandatory, and today's rows have no value for it.
    + order_lines: note is added, as text. All that passed still does.
    ");
    insta::assert_snapshot!(changes("examples/prices.json", &[(r#""qty", "type": "integer""#, r#""qty", "type": "integer", "mandatory": true"#)]), @"! supplier_prices: prices.qty: mandatory is now true. Rows without a value are refused.");
}

#[test]
fn a_removed_transaction_type_breaks_its_subscribers() {
    let file = "tests/fixtures/format-1.definitions.json";
    insta::assert_snapshot!(changes(file, &[(r#"["SaveMeter", "DeleteMeter"]"#, r#"["MoveMeter"]"#)]), @"
    ! Meter: The transaction type SaveMeter is removed. Its messages no longer reach Billing › In.
    + Meter: The transaction type DeleteMeter is removed. It has no subscribers.
    + Meter: transactionTypes gains MoveMeter. All that passed still does.
    ");
}

#[test]
fn kept_samples_are_replayed_against_both_versions() {
    let schema = |items: &str| {
        let root = format!(r#"{{"type": "object", "items": [{items}]}}"#);
        project(&format!(
            r#"{{"schemawright": 1, "kind": "payload", "name": "s", "root": {root}, "samples": "{{\"t\": 4}}"}}"#
        ))
    };
    let plain = r#"{"key": "t", "name": "t", "type": "integer"}"#;
    let scaled = r#"{"key": "t", "name": "t", "type": "integer", "transforms": [{"scale": 0.5, "offset": 0}]}"#;
    let more = |mandatory| format!(r#"{plain}, {{"key": "u", "name": "u", "type": "text", "mandatory": {mandatory}}}"#);
    let outcomes = [scaled.to_owned(), more(true), more(false)].map(|items| described(&schema(plain), &schema(&items)));
    insta::assert_snapshot!(outcomes.join("\n\n"), @"
    ! s: /t: transforms is now (scale 0.5; offset 0). A changed fx alters the values that are stored.
    ! s: Of 1 kept sample replayed, 1 passed before and 1 now. t was 4 and is now 2.

    ! s: /u is added, as text. It is mandatory, so today's messages are refused.
    ! s: Of 1 kept sample replayed, 1 passed before and 0 now. Line 1 /u: expected text, found nothing.

    + s: /u is added, as text. All that passed still does.
    + s: Of 1 kept sample replayed, 1 passed before and 1 now. None of them is newly refused.
    ");
}

#[test]
fn what_refuses_todays_messages_or_empties_todays_values_is_breaking() {
    let verdict = |from, to| changes("examples/plant.json", &[(from, to)]).remove(0);
    let verdicts = [
        verdict(r#""label": "City","#, r#""label": "City", "required": true,"#),
        verdict(r#"["silver", "gold"]"#, r#"["silver"]"#),
        verdict(r#"["silver", "gold"]"#, r#"["silver", "gold", "tin"]"#),
        verdict(r#""name": "prices","#, r#""name": "prices", "emptyValues": ["0"],"#),
        verdict(r#""name": "prices","#, r#""name": "prices", "emptyValues": ["n/a"],"#),
    ];
    assert_eq!(String::from_iter(verdicts), "!!+!+");
}

#[test]
fn a_renamed_field_breaks_the_documents_that_do_not_map_it() {
    let renamed = [(r#""name": "revision""#, r#""name": "edition", "formerly": "revision""#)];
    let changes = changes("tests/fixtures/format-1.entities.json", &renamed);
    let losers = changes.lines().filter_map(|line| line.split_once(": Its documents lose revision."));
    assert_eq!(losers.map(|(model, _)| model).collect::<Vec<_>>(), ["! Orders", "! Nested"]);
}

#[test]
fn stating_six_decimals_of_a_second_may_lose_some() {
    let table = |of: &str| {
        project(&format!(
            r#"{{"schemawright": 1, "kind": "table", "name": "t", "fields": [{{"name": "at", "type": "{of}"}}]}}"#
        ))
    };
    let is_breaking = |old, new| described(&table(old), &table(new)).starts_with('!');
    assert!(is_breaking("timestamp", "timestamp(6)") && !is_breaking("timestamp(6)", "timestamp"));
}
