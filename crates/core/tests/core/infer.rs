//! Inference.

use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::text::to_json;

use crate::{infer, run};

fn inferred(samples: &str) -> String {
    let inferred = infer(samples);
    let notes = inferred.notes.iter().map(|note| note.message.clone());
    [to_json(&inferred.value.root).trim_end().to_owned()].into_iter().chain(notes).collect::<Vec<_>>().join("\n")
}

#[test]
fn optional_differs_from_nullable_and_wide_numbers_are_held() {
    assert_snapshot!(inferred(r#"{"volts":12.0,"tag":null,"rpm":4,"over":9223372036854775808} {"volts":0.0,"tag":"a","over":1}"#), @r#"
    {
      "type": "object",
      "items": [
        { "key": "volts", "name": "volts", "type": "decimal" },
        { "key": "tag", "name": "tag", "type": "text", "nullable": true },
        { "key": "rpm", "name": "rpm", "type": "integer", "mandatory": false },
        { "key": "over", "name": "over", "type": "decimal" }
      ]
    }
    "#);
}

#[test]
fn text_is_taken_for_a_number_only_where_nothing_is_lost() {
    assert_snapshot!(inferred(r#"{"sku":"0042","level":"-7","fw":"2.10","p":"1.5","reg":"0x1A","on":"True","word":"face"}"#), @r#"
    {
      "type": "object",
      "items": [
        { "key": "sku", "name": "sku", "type": "text" },
        { "key": "level", "name": "level", "type": "integer-text" },
        { "key": "fw", "name": "fw", "type": "text" },
        { "key": "p", "name": "p", "type": "decimal-text" },
        { "key": "reg", "name": "reg", "type": "integer-hex" },
        { "key": "on", "name": "on", "type": "boolean-text" },
        { "key": "word", "name": "word", "type": "text" }
      ]
    }
    "#);
}

#[test]
fn timestamps_get_their_unit_and_one_is_marked() {
    let sample = r#"{"sent":"2023-11-14T22:13:20Z","id":1700000000,"frequency":2400000000,
        "data":[{"boot":"1700000000000000","ts":1000000000}],"series":[[1700000000000,21.5]]}"#;
    assert_snapshot!(inferred(sample), @r#"
    {
      "type": "object",
      "items": [
        { "key": "sent", "name": "sent", "type": "timestamp-rfc3339" },
        { "key": "id", "name": "id", "type": "integer" },
        { "key": "frequency", "name": "frequency", "type": "integer" },
        {
          "key": "data",
          "type": "list",
          "item": {
            "type": "object",
            "items": [
              { "key": "boot", "name": "boot", "type": "timestamp-text", "unit": "us" },
              { "key": "ts", "name": "ts", "type": "timestamp-integer", "unit": "s", "payloadTimestamp": true }
            ]
          }
        },
        {
          "key": "series",
          "type": "list",
          "item": {
            "type": "tuple",
            "items": [
              { "name": "series_1", "type": "timestamp-integer", "payloadTimestamp": true },
              { "name": "series_2", "type": "decimal" }
            ]
          }
        }
      ]
    }
    Each element of data and series makes a row of its own. To leave a list's rows out, make its type Ignore.
    "#);
}

#[test]
fn names_are_unique() {
    let schema = infer(r#"{"id":1,"a":{"id":1,"Id":2},"b":{"c":{"id":3}},"":4,"2x":5,"pos":[1,"x"],"größe":1}"#).value;
    assert_snapshot!(schema.root.stored().map(|item| item.name.as_str()).collect::<Vec<_>>().join(" "), @"id a_id a_id_2 c_id value _2x pos_1 pos_2 größe");
}

#[test]
fn it_says_where_it_gave_up() {
    assert_snapshot!(inferred("{\"mixed\":1,\"none\":null,\"empty\":[],\"twice\":1,\"twice\":2}\n{\"torn\n{\"mixed\":\"a\",\"none\":null,\"empty\":[]}"), @r#"
    {
      "type": "object",
      "items": [
        { "key": "mixed", "type": "ignore" },
        { "key": "none", "name": "none", "type": "text", "nullable": true },
        { "key": "empty", "type": "list", "item": { "type": "ignore" } },
        { "key": "twice", "type": "ignore", "mandatory": false }
      ]
    }
    Left out 1 record that could not be read, first on line 2: the message is cut off before its end.
    /mixed has mixed types (numbers and text), so it is ignored and not stored.
    /none is only ever null, so its type is a guess: text.
    /empty/* never has a value, so it is ignored and not stored.
    /twice appears twice in one object, so it is ignored and not stored.
    "#);
    let deep = format!("{}1{}", "[".repeat(150), "]".repeat(150));
    let schema =
        crate::read(&schemawright_core::text::write(&schemawright_core::model::Model::Payload(infer(&deep).value)));
    assert_eq!(run(&schema, &deep).report.valid, 1);
}

fn json() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        "null|true|false|-?(0|[1-9][0-9]{0,20})(\\.[0-9]{1,2})?|17[0-9]{8}(000)?",
        "\"(|true|0x1f|[0-9]{1,3}|1\\.5|17[0-9]{8}|2023-0[1-3]-[23][019]T10:00:00Z|[a-f]{1,2})\"",
    ];
    leaf.prop_recursive(4, 40, 4, |inner| {
        let member = ("(ts|id|a|A|a_2|)", inner.clone()).prop_map(|(key, value)| format!("\"{key}\":{value}"));
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(|elements| format!("[{}]", elements.join(","))),
            prop::collection::vec(member, 0..4).prop_map(|members| format!("{{{}}}", members.join(","))),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn a_schema_accepts_its_own_samples(samples in prop::collection::vec(json(), 1..4)) {
        let samples = samples.join("\n");
        let outcome = run(&infer(&samples).value, &samples);
        prop_assert!(outcome.report.valid > 0 && outcome.report.invalid == 0, "{:?}", outcome.violations());
    }
}

#[test]
fn a_list_of_side_notes_does_not_take_the_payload_timestamp() {
    let sample = r#"{"time":"2023-11-14T22:13:20Z","t":21.5,"rh":40,"gateways":[{"time":"2023-11-14T22:13:21Z"}]}"#;
    assert!(infer(sample).value.root.items[0].payload_timestamp);
}

#[test]
fn inferring_again_keeps_names_and_fx_and_the_outer_time_is_the_messages() {
    let earlier = crate::schema(
        r#"{"type": "object", "items": [{"key": "f", "name": "snr", "type": "integer", "transforms": [{"scale": 0.5}]}]}"#,
    );
    let time = "2031-04-25T14:30:00Z";
    let message =
        format!(r#"{{"f": 1.5, "snr": 2, "received_at": "{time}", "up": {{"radio": {{"time": "{time}"}}}}}}"#);
    let mut root = infer(message).value.root;
    schemawright_core::payload::keep_edits(&mut root, &earlier.root);
    let items: Vec<_> = root.stored().map(|it| (&*it.name, it.transforms.len(), it.payload_timestamp)).collect();
    assert_eq!(items, [("snr", 1, false), ("snr_2", 0, false), ("received_at", 0, true), ("time", 0, false)]);
}

#[test]
fn a_few_values_that_spoil_a_type_are_named() {
    let good = r#"{"at":"2023-11-14T22:13:20Z","level":"7","ts":1700000000,"id":"7","word":"a"}"#.repeat(20);
    let notes = infer(good + r#"{"at":"n/a","level":"7 cm","ts":0,"id":"x","word":"1"}"#).notes;
    assert_snapshot!(notes.iter().map(|note| &*note.message).collect::<Vec<_>>().join("\n"), @r#"
    /at would be of the type RFC 3339 timestamp but for 1 of 21 values, first "n/a". If those are faults, give it that type.
    /level would be of the type Integer as text but for 1 of 21 values, first "7 cm". If those are faults, give it that type.
    /ts would be of the type Unix timestamp (integer) but for values such as 0. If those are faults, give it that type.
    "#);
}
