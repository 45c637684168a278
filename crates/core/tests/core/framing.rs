//! Files as they come: framings, encodings, line ends, broken lines, and chunks of any size.

use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::input::Framing;
use schemawright_core::payload::Schema;

use crate::{run, run_in_chunks, schema};

fn simple() -> Schema {
    schema(r#"{"type": "object", "allowUnknownKeys": true, "items": [{"key": "a", "name": "a", "type": "text"}]}"#)
}

fn outcome(data: impl AsRef<[u8]>) -> String {
    let outcome = run(&simple(), data);
    [vec![format!("{:?} {:?}", outcome.framing, outcome.rows)], outcome.violations()].concat().join("\n")
}

#[test]
fn each_framing_is_recognised() {
    for (data, framing) in [
        ("{\"a\":\"1\"}\n\n{\"a\":\"2\"}", Framing::Ndjson),
        ("{\"a\":\"1\"}{\"a\":\"2\"}", Framing::Concatenated),
        ("{\"a\":\"1\"}\n{\n  \"a\": \"2\"\n}", Framing::Concatenated),
        (" [{\"a\":\"1\"},\n{\"a\":\"2\"}]\n", Framing::Array),
    ] {
        let outcome = run(&simple(), data);
        assert_eq!(
            (outcome.framing, outcome.rows.join(","), outcome.report.invalid),
            (framing, "1,2".to_owned(), 0),
            "{data}"
        );
    }
    assert_eq!(run(&simple(), "{\n\"a\": \"1\"}").framing, Framing::Single);
}

#[test]
fn an_array_is_a_message_where_the_schema_is_a_collection() {
    let list = schema(r#"{"type": "list", "item": {"type": "integer", "name": "a"}}"#);
    assert_eq!(["[1,2]", "[1]\n[2]", "[[1],[2],[3]]"].map(|data| run(&list, data).report.valid), [1, 2, 3]);
}

#[test]
fn the_framing_can_be_forced() {
    let forced =
        |data: &str, framing| run_in_chunks(&[simple()], data.as_bytes(), Some(framing), 3).violations().join("\n");
    assert_snapshot!(forced("[{\"a\":\"1\"}]", Framing::Single), @"1 type : expected an object, found an array");
    assert_snapshot!(forced("{\"a\":\"1\"}\n{\"a\":\"2\"}", Framing::Single), @r#"2 syntax : expected nothing after the one JSON value, found "{\"a\":\"2\"}"; the rest of the file was not read"#);
    assert_snapshot!(forced("{\"a\":\"1\"}{\"a\":\"2\"}\n{\"a\":\n\"3\"}", Framing::Ndjson), @r#"
    1 syntax : expected the end of the line, found "{\"a\":\"2\"}"
    2 syntax : the message is cut off before its end
    3 syntax : expected the end of the line, found "}"
    "#);
    assert_snapshot!(forced("{\"a\":\"1\"}", Framing::Array), @r#"1 syntax : expected [ to open an array of messages, found "{\"a\":\"1\"}"; the rest of the file was not read"#);
}

#[test]
fn broken_messages_are_explained_at_their_line() {
    assert_snapshot!(outcome("{\"a\":\n{\"a\":\"2\"}\nboot ok\n17,\"a\":\"x\"}\n{\"a\":\"5\"},\n{'a':1}\n{\"a\":\"7\"}\n{\"a\":\"8"), @r#"
    Ndjson ["2", "7"]
    1 syntax : the message is cut off before its end
    3 syntax : not JSON: expected value at "boot ok"
    4 syntax : expected the next message (commas go between messages only in [ ]), found ",\"a\":\"x\"}"
    5 syntax : expected the next message (commas go between messages only in [ ]), found ","
    6 syntax : not JSON: key must be a string at "'a':1}"
    8 syntax : the message is cut off before its end
    "#);
    assert_snapshot!(outcome("{\n  \"b\": [\n    {},\n    oops,\n    {}\n  ]\n}\n{\n  \"a\": 1\n}\n{\n  \"a\": \"3\"\n}"), @r#"
    Concatenated ["3"]
    4 syntax : not JSON: expected value at "oops,"
    9 type /a: expected text, found 1
    "#);
    assert_snapshot!(outcome("[{\"a\":\"1\"},\n {\"a\":\"2,\n {\"a\":\"3\"}\n {\"a\":\"4\"},\n {\"a\":\"5\"}"), @r#"
    Array ["1", "3", "4", "5"]
    2 syntax : the message is cut off before its end
    4 syntax : expected a comma or ] after a message, found "{\"a\":\"4\"},"
    5 syntax : expected ] to close the array, found the end of the file
    "#);
    assert_snapshot!(outcome(b"{\"a\":\"caf\xE9\"}\n{\"a\":\"2\"}"), @r#"
    Ndjson ["2"]
    1 syntax : this is not UTF-8 text; save the file as UTF-8
    "#);
    assert_snapshot!(outcome(format!("{{\"b\":{}\n{{\"a\":\"2\"}}", "[".repeat(100_000))), @r#"
    Ndjson ["2"]
    1 limit : the message is nested past the limit of 200 levels
    "#);
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let text = "{\"a\":\"é😀\"}\n{\"a\":1}\n";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect();
    let variants: [Vec<u8>; 5] = [
        format!("\u{FEFF}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in variants {
        assert_eq!(run_in_chunks(&[simple()], &bytes, None, 1), run(&simple(), text));
    }
}

const LINE: &str = r#"{"n":[1.5e3,{"b":null},true],"a":"é\u00e9\ud83d\ude00"}"#;

#[test]
fn a_line_torn_anywhere_costs_that_line_only() {
    for cut in 1..LINE.len() {
        for torn in [&LINE.as_bytes()[..cut], &LINE.as_bytes()[cut..]] {
            for before in 0..2 {
                let good = format!("{LINE}\n");
                let outcome =
                    run(&simple(), [good.repeat(before).as_bytes(), torn, b"\n", good.repeat(3).as_bytes()].concat());
                let lines: Vec<_> = outcome.report.violations.iter().map(|violation| violation.line).collect();
                assert_eq!(
                    (outcome.rows.len(), lines),
                    (before + 3, vec![before as u64 + 1]),
                    "{}",
                    String::from_utf8_lossy(torn)
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn the_size_of_chunks_makes_no_difference(
        pieces in prop::collection::vec((0..LINE.len() * 3, prop::sample::select(vec!["\n", "\r\n", "\n  ", "", ",\n"])), 1..40),
        is_array: bool,
        chunk in 1..200_usize,
    ) {
        // Nothing is read before a head of 1 MiB is in, so a long first message gets past that.
        let mut data = format!("{}{{\"a\":\"{}\"}}{}\n", if is_array { "[" } else { "" }, "x".repeat(1 << 20), if is_array { "," } else { "" }).into_bytes();
        data.resize(data.len() + (1 << 20) + 300, b'\n');
        for (length, separator) in pieces {
            data.extend([&LINE.as_bytes()[..length.min(LINE.len())], separator.as_bytes()].concat());
        }
        let (chunked, whole) = (run_in_chunks(&[simple()], &data, None, chunk + 30), run(&simple(), &data));
        let places = |outcome: &crate::Outcome| outcome.report.violations.iter().map(|v| (v.line, v.rule)).collect::<Vec<_>>();
        prop_assert_eq!((chunked.report.valid, places(&chunked)), (whole.report.valid, places(&whole)));
    }
}

#[test]
fn a_broken_element_of_a_one_line_array_costs_that_element_only() {
    let outcome = run(&simple(), r#"[{"a":"1"},{"a":NaN,"b":[{"c":"},"}]},{"a":"3"}]"#);
    assert_eq!((outcome.rows.join(","), outcome.report.invalid), ("1,3".to_owned(), 1));
}

#[test]
fn a_torn_first_line_that_starts_like_an_array_is_not_one() {
    let outcome = run(&simple(), "[1,2]}\n{\"a\":\"2\"}\n{\"a\":\"3\"}\n");
    assert_eq!((outcome.rows.join(","), outcome.report.invalid), ("2,3".to_owned(), 1));
}
