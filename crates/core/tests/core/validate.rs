//! What each type accepts and stores, and how messages become rows.

use bigdecimal::BigDecimal;
use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::input::{Framing, Stream};
use schemawright_core::payload::Pattern;
use schemawright_core::payload::{Schema, Validator};
use schemawright_core::report::{LISTED_VIOLATIONS, Rule};
use schemawright_core::sheet::{RowFormat, RowWriter};

use crate::{run, run_in_chunks, schema};

/// For each message, its rows or its violations.
fn outcomes(root: &str, messages: &[&str]) -> String {
    let line = |message: &&str| {
        let outcome = run(&schema(root), message);
        let violations =
            outcome.report.violations.iter().map(|v| format!("{} {} {}", v.rule.name(), v.path, v.message));
        format!("{message} → {}", outcome.rows.iter().cloned().chain(violations).collect::<Vec<_>>().join("; "))
    };
    messages.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn values(settings: &str, messages: &[&str]) -> String {
    outcomes(&format!(r#"{{"name": "a", {settings}}}"#), messages)
}

#[test]
fn integers() {
    assert_snapshot!(values(r#""type": "integer""#, &["9007199254740993", "-9223372036854775808", "9223372036854775808", "12.0", "1e2", "1.5", "\"1\"", "null"]), @r#"
    9007199254740993 → 9007199254740993
    -9223372036854775808 → -9223372036854775808
    9223372036854775808 → type  expected an integer, found 9223372036854775808, which does not fit 64 bits
    12.0 → 12
    1e2 → 100
    1.5 → type  expected an integer, found 1.5
    "1" → type  expected an integer, found "1"
    null → null  expected an integer, found null
    "#);
    assert_snapshot!(values(r#""type": "integer-text""#, &[r#""0042""#, r#""+7""#, r#""1.0""#, r#"" 1""#, r#""""#]), @r#"
    "0042" → 42
    "+7" → 7
    "1.0" → type  expected an integer as text, found "1.0"
    " 1" → type  expected an integer as text, found " 1"
    "" → type  expected an integer as text, found ""
    "#);
}

#[test]
fn hexadecimal_text() {
    assert_snapshot!(values(r#""type": "integer-hex""#, &[r#""0x1A""#, r#""0XfF""#, r#""ffffffffffffffff""#, r#""1ffffffffffffffff""#, r#""0x""#, r#""+1""#, r#""-1""#]), @r#"
    "0x1A" → 26
    "0XfF" → 255
    "ffffffffffffffff" → 18446744073709551615
    "1ffffffffffffffff" → type  expected hexadecimal text, found "1ffffffffffffffff", which does not fit 64 bits
    "0x" → type  expected hexadecimal text, found "0x"
    "+1" → type  expected hexadecimal text, found "+1"
    "-1" → type  expected hexadecimal text, found "-1"
    "#);
    assert_snapshot!(values(r#""type": "integer-hex", "signedBits": 8"#, &[r#""7f""#, r#""80""#, r#""00ff""#, r#""100""#]), @r#"
    "7f" → 127
    "80" → -128
    "00ff" → -1
    "100" → type  expected hexadecimal text, found "100", which does not fit 8 bits
    "#);
    assert_snapshot!(values(r#""type": "integer-hex", "signedBits": 64"#, &[r#""ffffffffffffffff""#, r#""8000000000000000""#]), @r#"
    "ffffffffffffffff" → -1
    "8000000000000000" → -9223372036854775808
    "#);
}

#[test]
fn decimals_and_transformations_are_exact() {
    assert_snapshot!(values(r#""type": "decimal", "transforms": [{"scale": 0.1}]"#, &["3", "-0.0", "1e-30", "123456789012345678901234567890123456789012.5", "1e2000"]), @"
    3 → 0.3
    -0.0 → 0
    1e-30 → 0.0000000000000000000000000000001
    123456789012345678901234567890123456789012.5 → 12345678901234567890123456789012345678901.25
    1e2000 → limit  expected a number, found 1e2000, which is past the limit of 1100 digits either side of the point
    ");
    assert_snapshot!(values(r#""type": "decimal-text", "transforms": [{"offset": 1}, {"scale": 2}]"#, &[r#""1.50""#, r#"".5""#, r#""1,5""#]), @r#"
    "1.50" → 5
    ".5" → 3
    "1,5" → type  expected a number as text, found "1,5"
    "#);
}

#[test]
fn booleans() {
    assert_snapshot!(values(r#""type": "boolean-text""#, &[r#""TRUE""#, r#""false""#, r#""yes""#, "true"]), @r#"
    "TRUE" → true
    "false" → false
    "yes" → type  expected "true" or "false", found "yes"
    true → type  expected "true" or "false", found true
    "#);
    assert_snapshot!(values(r#""type": "boolean-integer""#, &["0", "1", "2"]), @"
    0 → false
    1 → true
    2 → type  expected 0 or 1, found 2
    ");
}

#[test]
fn a_count_in_a_coarser_unit_does_not_pass_as_1970() {
    assert_snapshot!(values(r#""type": "timestamp-integer""#, &["1700000000000", "1700000000", "0", "-1", "1700000000000000"]), @"
    1700000000000 → 2023-11-14T22:13:20Z
    1700000000 → timestamp-unit  expected milliseconds, found 1700000000, which would be in 1970; it looks like seconds
    0 → 1970-01-01T00:00:00Z
    -1 → 1969-12-31T23:59:59.999Z
    1700000000000000 → type  expected a Unix timestamp as an integer, found 1700000000000000, which is outside the years 1 to 9999; it looks like microseconds
    ");
    assert_snapshot!(values(r#""type": "timestamp-text", "unit": "ns""#, &[r#""1700000000""#, r#""1700000000000""#, r#""1700000000000000001""#]), @r#"
    "1700000000" → timestamp-unit  expected nanoseconds, found "1700000000", which would be in 1970; it looks like seconds
    "1700000000000" → timestamp-unit  expected nanoseconds, found "1700000000000", which would be in 1970; it looks like milliseconds
    "1700000000000000001" → 2023-11-14T22:13:20.000000001Z
    "#);
    assert_snapshot!(values(r#""type": "timestamp-integer", "unit": "µs", "minimum": 0"#, &["1700000000", "-1"]), @"
    1700000000 → 1970-01-01T00:28:20Z
    -1 → minimum  expected at least 1970-01-01T00:00:00Z, found -1
    ");
    assert_snapshot!(values(r#""type": "timestamp-integer", "minimum": "2020-01-01T00:00:00Z""#, &["1700000000"]), @"1700000000 → timestamp-unit  expected milliseconds, found 1700000000, which would be in 1970; it looks like seconds");
}

#[test]
fn rfc_3339() {
    let times = [
        r#""2023-11-15T03:43:20.50+05:30""#,
        r#""9999-12-31t23:59:59z""#,
        r#""2016-12-31T23:59:60Z""#,
        r#""2031-04-31T00:00:00Z""#,
        r#""2023-11-14T22:13:20""#,
        r#""2023-11-14T22:13:20.0000000001Z""#,
    ];
    assert_snapshot!(values(r#""type": "timestamp-rfc3339""#, &times), @r#"
    "2023-11-15T03:43:20.50+05:30" → 2023-11-14T22:13:20.5Z
    "9999-12-31t23:59:59z" → 9999-12-31T23:59:59Z
    "2016-12-31T23:59:60Z" → 2016-12-31T23:59:60Z
    "2031-04-31T00:00:00Z" → type  expected an RFC 3339 timestamp such as 2023-11-14T22:13:20Z, found "2031-04-31T00:00:00Z", which is not on the calendar or the clock
    "2023-11-14T22:13:20" → type  expected an RFC 3339 timestamp such as 2023-11-14T22:13:20Z, found "2023-11-14T22:13:20"
    "2023-11-14T22:13:20.0000000001Z" → limit  expected an RFC 3339 timestamp such as 2023-11-14T22:13:20Z, found "2023-11-14T22:13:20.0000000001Z", which is past the limit of 9 decimals
    "#);
}

#[test]
fn bounds() {
    assert_snapshot!(values(r#""type": "integer-hex", "minimum": 1, "maximum": "0x10", "transforms": [{"scale": 100}]"#, &[r#""0""#, r#""10""#, r#""11""#]), @r#"
    "0" → minimum  expected at least 1, found "0"
    "10" → 1600
    "11" → maximum  expected at most 16, found "11"
    "#);
    assert_snapshot!(values(r#""type": "decimal", "allowedValues": [0.5, 2]"#, &["0.50", "1"]), @"
    0.50 → 0.5
    1 → allowed-values  expected 0.5 or 2, found 1
    ");
    assert_snapshot!(values(r#""type": "text", "minLength": 2, "maxLength": 3, "pattern": "^\\D""#, &[r#""😀😀😀""#, r#""😀""#, r#""abcd""#, r#""1a""#, r#""٣a""#]), @r#"
    "😀😀😀" → 😀😀😀
    "😀" → length  expected at least 2 characters, found 1
    "abcd" → length  expected at most 3 characters, found 4
    "1a" → pattern  expected text matching ^\D, found "1a"
    "٣a" → ٣a
    "#);
}

#[test]
fn objects_and_tuples() {
    let object = r#"{"type": "object", "items": [
        {"key": "a/b", "name": "a", "type": "integer"},
        {"key": "temp", "name": "b", "type": "integer", "mandatory": false, "nullable": true}]}"#;
    assert_snapshot!(outcomes(object, &[r#"{"temp":null,"a\/b":1}"#, "{}", r#"{"a/b":1,"a/b":2}"#, r#"{"a/b":[1],"tmep":{}}"#, "7"]), @r#"
    {"temp":null,"a\/b":1} → 1|-
    {} → mandatory /a~1b expected an integer, found nothing
    {"a/b":1,"a/b":2} → duplicate-key /a~1b expected the key "a/b" once, found it again
    {"a/b":[1],"tmep":{}} → type /a~1b expected an integer, found an array; unknown-key /tmep expected only the schema's keys, found "tmep"; is it "temp"?
    7 → type  expected an object, found 7
    "#);
    let tuple = r#"{"type": "tuple", "items": [{"name": "a", "type": "integer"}, {"name": "b", "type": "text", "mandatory": false}]}"#;
    assert_snapshot!(outcomes(tuple, &["[1]", r#"[1,"x"]"#, "[]", r#"[1,"x",3]"#]), @r#"
    [1] → 1|-
    [1,"x"] → 1|x
    [] → mandatory /0 expected an integer, found nothing
    [1,"x",3] → length  expected 2 elements, found 3
    "#);
}

#[test]
fn lists_give_rows_and_never_a_cross_product() {
    let root = r#"{"type": "object", "items": [
        {"key": "id", "name": "id", "type": "integer"},
        {"key": "skip", "type": "list", "mandatory": false, "item": {"type": "ignore"}},
        {"key": "a", "type": "list", "item": {"name": "a", "type": "integer"}},
        {"key": "b", "type": "list", "item": {"type": "tuple", "items": [
            {"type": "list", "item": {"name": "c", "type": "integer"}}, {"name": "b", "type": "text"}]}}]}"#;
    let messages = [
        r#"{"id":1,"a":[],"b":[],"skip":[1,2]}"#,
        r#"{"id":1,"a":[2,3],"b":[[[4,5],"x"],[[],"y"]]}"#,
        r#"{"b":[[[4,5],"x"],[[],"y"]],"a":[2,3],"id":1}"#,
        r#"{"a":[2,3],"b":[],"id":"late"}"#,
    ];
    assert_snapshot!(outcomes(root, &messages), @r#"
    {"id":1,"a":[],"b":[],"skip":[1,2]} → 1|-|-|-
    {"id":1,"a":[2,3],"b":[[[4,5],"x"],[[],"y"]]} → 1|2|-|-; 1|3|-|-; 1|-|4|x; 1|-|5|x; 1|-|-|y
    {"b":[[[4,5],"x"],[[],"y"]],"a":[2,3],"id":1} → 1|2|-|-; 1|3|-|-; 1|-|4|x; 1|-|5|x; 1|-|-|y
    {"a":[2,3],"b":[],"id":"late"} → type /id expected an integer, found "late"
    "#);
}

#[test]
fn a_message_type_uses_its_first_match_and_explains_its_closest() {
    let named = |name: &str, items: &str| Schema {
        name: name.to_owned(),
        ..schema(&format!(r#"{{"type": "object", "items": [{items}]}}"#))
    };
    let schemas = [
        Schema { name: "list".to_owned(), ..schema(r#"{"type": "list", "item": {"type": "text", "name": "a"}}"#) },
        named("doubled", r#"{"key": "a", "name": "a", "type": "integer", "transforms": [{"scale": 2}]}"#),
        named("plain", r#"{"key": "a", "name": "a", "type": "decimal"}"#),
        named("pair", r#"{"key": "x", "name": "x", "type": "text"}, {"key": "y", "name": "y", "type": "text"}"#),
    ];
    let outcome = run_in_chunks(&schemas, b"{\"a\":2}\n{\"a\":2.5}\n{\"x\":1,\"y\":2}", None, 7);
    assert_eq!(outcome.rows, ["4", "2.5"]);
    let closest: Vec<_> = outcome.report.violations.iter().map(|v| (v.model.as_deref(), v.item.as_deref())).collect();
    assert_eq!(closest, [(Some("pair"), Some("/root/items/0")), (Some("pair"), Some("/root/items/1"))]);
}

proptest! {
    #![proptest_config(crate::seeded(4000))]

    /// One slip in a message, against `serde_json`: the same verdict on its syntax, and the same values.
    #[test]
    fn the_parser_agrees_with_serde_json(at: prop::sample::Index, removed in 0..3_usize, added in r#"[-+.eE0-9"\\ ,:\[\]{}tfnu\t\x01é]{0,2}"#) {
        let schema = schema(r#"{"type": "object", "items": [
            {"key": "a rather long key, é", "name": "a", "type": "text"},
            {"key": "n", "type": "tuple", "items": [{"name": "n", "type": "decimal"}, {"name": "m", "type": "decimal"}]},
            {"key": "b", "type": "list", "item": {"type": "boolean", "name": "b", "nullable": true}}]}"#);
        let mut message: Vec<char> = r#"{"a rather long key, é": "some \"long\" text \u00e9\n", "n":[-120.5,1234567890123456789],"b":[true,false,null]}"#.chars().collect();
        let at = 1 + at.index(message.len() - 3);
        message.splice(at..at + removed, added.chars());
        let message = String::from_iter(message);

        let outcome = run_in_chunks(std::slice::from_ref(&schema), message.as_bytes(), Some(Framing::Ndjson), 99);
        let theirs = message.parse::<serde_json::Value>();
        prop_assert_eq!(outcome.report.counts.contains_key(&Rule::Syntax), theirs.is_err(), "{}", message);
        // Without rows, strings are checked but not unescaped.
        let mut checker = Validator::new(&[schema], ()).unwrap();
        let mut stream = Stream::new(Some(Framing::Ndjson));
        stream.feed(message.as_bytes(), &mut checker);
        stream.finish(&mut checker);
        prop_assert_eq!(&checker.report, &outcome.report);
        if let (Ok(theirs), Some(row)) = (theirs, outcome.rows.first()) {
            let number = |index: usize| theirs["n"][index].to_string().parse::<BigDecimal>().unwrap().normalized().to_plain_string();
            let expected = format!("{}|{}|{}|", theirs["a rather long key, é"].as_str().unwrap(), number(0), number(1));
            prop_assert!(row.starts_with(&expected), "{row} from {message}");
        }
    }
}

#[test]
fn counts_stay_exact_when_the_list_is_capped() {
    let report =
        run(&schema(r#"{"type": "list", "item": {"type": "text", "name": "a"}}"#), "[1,2,3]\n".repeat(2000)).report;
    assert_eq!((report.invalid, report.counts[&Rule::Type], report.violations.len()), (2000, 6000, LISTED_VIOLATIONS));
}

#[test]
fn maps_and_alternatives() {
    let rooms: serde_json::Value = include_str!("../../../../tests/fixtures/format-1.items.json").parse().unwrap();
    let mut root = rooms["root"]["items"][5].clone();
    root.as_object_mut().unwrap().remove("key");
    let messages =
        [r#"{"hall": 21.5, "attic": "off", "loft": null}"#, "{}", r#"{"Hall/1" : 21.4, "a": 0, "b": "on", "c": true}"#];
    assert_snapshot!(outcomes(&root.to_string(), &messages), @r#"
    {"hall": 21.5, "attic": "off", "loft": null} → hall|21.5|-; attic|-|off; loft|-|-
    {} → -|-|-
    {"Hall/1" : 21.4, "a": 0, "b": "on", "c": true} → pattern /Hall~11 expected text matching ^[a-z]+$, found the key "Hall/1"; multiple-of /Hall~11 expected a multiple of 0.5, found 21.4; minimum /a expected more than 0, found 0; allowed-values /b expected "away" or "off", found "on"; type /c expected a number or text, found true
    "#);
}

#[test]
fn an_alternative_that_fails_leaves_nothing_in_the_row() {
    let object = |kind: &str, value: &str| {
        format!(
            r#"{{"type": "object", "items": [{{"key": "v", "type": "list", "item": {{"name": "{kind}", "type": "{value}"}}}},
                {{"key": "kind", "name": "is_{kind}", "type": "text", "allowedValues": ["{kind}"]}}]}}"#
        )
    };
    let root =
        format!(r#"{{"type": "choice", "items": [{}, {}]}}"#, object("count", "integer"), object("level", "decimal"));
    assert_snapshot!(outcomes(&root, &[r#"{"v": [1, 2], "kind": "level"}"#, r#"{"v": [1], "kind": "count"}"#, r#"{"v": [1.5], "kind": "lvl"}"#]), @r#"
    {"v": [1, 2], "kind": "level"} → -|-|1|level; -|-|2|level
    {"v": [1], "kind": "count"} → 1|count|-|-
    {"v": [1.5], "kind": "lvl"} → allowed-values /kind expected "level", found "lvl"
    "#);
}

#[test]
fn nested_alternatives_do_not_multiply_the_work() {
    let wrap = |inner: String, _| {
        format!(
            r#"{{"type": "choice", "items": [{{"type": "list", "minLength": 2, "item": {{"type": "tuple", "items": [{{"type": "ignore"}}]}}, "maxLength": 2}}, {{"type": "list", "item": {inner}}}]}}"#
        )
    };
    let root = (0..30).fold(r#"{"name": "a", "type": "integer"}"#.to_owned(), wrap);
    let message = format!("{}true{}", "[".repeat(30), "]".repeat(30));
    assert_eq!(run_in_chunks(&[schema(&root)], message.as_bytes(), Some(Framing::Ndjson), 99).report.invalid, 1);
}

#[test]
fn two_dashes_in_a_class_are_a_range() {
    let matches = |pattern| ["+", ",", "-", ".", "a"].map(|text| Pattern::new(pattern).unwrap().is_match(text));
    assert_eq!(["[+--]", "[--.]"].map(matches), [[true, true, true, false, false], [false, false, true, true, false]]);
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    /// Long texts are read in blocks, and escapes fall across their edges.
    #[test]
    fn long_texts_are_read_skipped_and_written_as_others_do(
        text in r#"(a{1,70}|é|\\\\|\\\\\\\\|\\"|\\n|\\t|\\/|n){0,30}(|||\\u00e9|\\|"|\\x|\t)(a{1,70}|\\\\|\\"){0,6}"#,
    ) {
        let message = format!(r#"{{"a": "{text}", "after": "{}"}}"#, " ".repeat(64));
        let theirs = message.parse::<serde_json::Value>();
        let with = |item: &str| [schema(&format!(r#"{{"type": "object", "allowUnknownKeys": true, "items": [{item}]}}"#))];
        let (stored, ignored) = (with(r#"{"key": "a", "name": "a", "type": "text"}"#), with(r#"{"key": "a", "type": "ignore"}"#));
        let read = |schemas: &[Schema]| {
            let mut validator = Validator::new(schemas, RowWriter::of_one(schemas, 0, RowFormat::Csv)).unwrap();
            let mut stream = Stream::new(Some(Framing::Ndjson));
            stream.feed(message.as_bytes(), &mut validator);
            stream.finish(&mut validator);
            (validator.report.valid == 1).then_some(validator.sink.output)
        };
        prop_assert_eq!(read(&ignored).is_some(), theirs.is_ok());
        let cell = |csv: Vec<u8>| csv::Reader::from_reader(&csv[..]).records().next().unwrap().unwrap()[0].to_owned();
        let unguarded = read(&stored).map(|csv| cell(csv).trim_start_matches('\'').to_owned());
        prop_assert_eq!(unguarded.as_deref(), theirs.as_ref().ok().and_then(|it| it["a"].as_str()));
    }
}
