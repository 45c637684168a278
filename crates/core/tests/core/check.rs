//! The sentences that users read about their schemas, and the fixes that come with them.

use insta::assert_snapshot;
use schemawright_core::text;

use crate::with_root;

pub fn problems(text: &str) -> String {
    let line = |problem: &text::Problem| {
        let fix = problem.repair.as_ref().map_or_default(|repair| format!(" [{}]", repair.title));
        let underlined: String = text[problem.span.clone()].chars().take(20).collect();
        format!("{} «{underlined}» {}{fix}", <&str>::from(problem.diagnostic.code), problem.diagnostic.message)
    };
    text::check(text).problems.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn of_items(items: &str) -> String {
    problems(&with_root(&format!(r#"{{"type": "object", "items": [{items}]}}"#)))
}

const SLIPS: &str = r#"{ "kind": "payload", name: 's', "root": { "type": "object", "items": [
    { "key": "a", "name": "a", "type": "interger" }
    { "key": "b", "name": "a2", "type": "text", "nulable": true, "mandatory": "false" },
    { "key": "c", "name": "A2", "type": "text", "transforms": [{ "scale": 2 }] },
    { "key": "d", "type": "decimal", },
] } }"#;

#[test]
fn every_problem_is_found_at_once() {
    assert_snapshot!(problems(SLIPS), @r#"
    format-version «{ "kind": "payload",» A Schemawright file has "schemawright": 1. [Add "schemawright": 1]
    syntax «name» Keys and text go in double quotes. [Use double quotes]
    syntax «'s'» Keys and text go in double quotes. [Use double quotes]
    wrong-value «"interger"» Expected a word such as "integer", found "interger". [Change to "integer"]
    syntax «}» A comma is missing after this. [Add a comma]
    unknown-key «"nulable"» "nulable" is not a key here. Did you mean "nullable"? [Change to "nullable"]
    wrong-value «"false"» Expected true or false, found "false". [Change to false]
    duplicate-name «"A2"» Another item is named "A2". Each is a column, so choose another. [Change to "A2_2"]
    not-applicable «"transforms"» "transforms" does not apply to the type "text". Remove it, or change the type. [Remove "transforms"]
    missing «{ "key": "d", "type"» Give this item a name: the column that it is stored in. [Add "name": "d"]
    "#);
}

#[test]
fn applying_the_fixes_leaves_a_sound_schema() {
    let mut text = SLIPS.to_owned();
    for _ in 0..12 {
        if let Some(problem) = text::check(&text).problems.first() {
            text = problem.repair.as_ref().unwrap().edit.apply(&text);
        }
    }
    assert_eq!(problems(&text), "");
    assert_eq!(crate::read(&text).root.stored().count(), 4);
}

#[test]
fn the_file_itself() {
    let files = [
        "",
        r#"{"schemawright": 2, "kind": "hologram"}"#,
        r#"{"schemawright": 1, "kind": "paylod", "x": 1}"#,
        r#"{"schemawright": 1, "kind": "payload"}"#,
        r#"{"schemawright": 1, "name": "é" : }"#,
        &format!("{{\"a\":{}", "[".repeat(10_000)),
    ];
    assert_snapshot!(files.map(problems).join("\n"), @r#"
    syntax «» A model is a JSON object. Start with {.
    format-version «2» This is format 2, from a newer Schemawright; this one reads format 1. Update to open it.
    wrong-value «"paylod"» Expected "payload", "table", "definition", "entity", "staging" or "extension", found "paylod". [Change to "payload"]
    missing «{"schemawright": 1, » "name" is missing here. Add it.
    missing «{"schemawright": 1, » "root" is missing here. Add it.
    syntax «:» Unexpected token in object.
    limit «[» The text is nested past the limit of 512 levels.
    "#);
}

#[test]
fn keys_and_containers() {
    assert_snapshot!(of_items(r#"{"name": "a", "type": "text"}, {"key": "b", "type": "list"}, {"key": "b", "type": "object"}, {"key": "c"},
        {"key": "d", "type": "tuple", "items": [{"type": "ignore", "mandatory": false}, {"key": "k", "type": "ignore"}]}"#), @r#"
    missing «{"name": "a", "type"» Give this item the key that it has in the payload. [Add "key": "a"]
    empty-container «{"key": "b", "type":» Add the item that this collection repeats.
    empty-container «{"key": "b", "type":» Add an item to this object, or let it allow unknown keys.
    duplicate-key «"b"» Another item of this object has the key "b". Change one of them.
    missing «{"key": "c"}» "type" is missing here. Add it.
    tuple-order «false» Items go by position here, so only the last ones can be optional. [Remove "mandatory"]
    not-applicable «"key"» Only the items of an object have a key. [Remove "key"]
    "#);
}

#[test]
fn bounds() {
    assert_snapshot!(of_items(r#"{"key": "a", "name": "a", "type": "integer-hex", "signedBits": 12, "minimum": 5, "maximum": 4, "allowedValues": ["10"]},
        {"key": "b", "name": "b", "type": "text", "pattern": "(?=a)", "minLength": 2, "maxLength": 1, "allowedValues": [1]},
        {"key": "c", "name": "c", "type": "timestamp-text", "minimum": "today"}"#), @r#"
    wrong-value «12» Two's complement has 8, 16, 32 or 64 bits. For unsigned, leave this out. [Remove "signedBits"]
    bounds «4» The maximum, 4, is below the minimum, 5. Change one of them.
    bounds «"10"» Expected a number, or hexadecimal text that starts with 0x, found "10".
    bounds «"(?=a)"» This pattern cannot be used: look-around, including look-ahead and look-behind, is not supported.
    bounds «1» The maximum length, 1, is below the minimum, 2. Change one of them.
    bounds «1» The allowed values of text go in quotes. [Change to "1"]
    bounds «"today"» Expected a count of milliseconds or an RFC 3339 timestamp such as 2023-11-14T22:13:20Z, found "today".
    "#);
}

#[test]
fn a_row_has_one_payload_timestamp() {
    let time = |name: &str, more: &str| {
        format!(r#""name": "{name}", "type": "timestamp-integer", "payloadTimestamp": true{more}"#)
    };
    let list = |name: &str| format!(r#"{{"key": "{name}", "type": "list", "item": {{{}}}}}"#, time(name, ""));
    assert_eq!(of_items(&format!("{}, {}", list("a"), list("b"))), "");
    assert_snapshot!(of_items(&format!(r#"{}, {{"key": "t", {}}}"#, list("a"), time("t", r#", "mandatory": false, "nullable": true"#))), @r#"
    payload-timestamp «true» A row has one payload timestamp, and "t" is that of these rows. [Remove "payloadTimestamp"]
    payload-timestamp «false» The payload timestamp is mandatory. [Remove "mandatory"]
    payload-timestamp «true» The payload timestamp cannot be null. [Remove "nullable"]
    "#);
}

#[test]
fn two_models_cannot_share_an_identity() {
    let model = r#"{"kind": "payload", "name": "s", "root": {"type": "ignore"}}"#;
    assert_snapshot!(problems(&format!(r#"{{"schemawright": 1, "name": "p", "models": [{model}, {model}]}}"#)), @r#"duplicate-name «"s"» Device › Messages has another model named "s". Choose another name."#);
}
