//! Writing, formatting, comments and completion.

use insta::assert_snapshot;
use schemawright_core::model::Model;
use schemawright_core::text;

use crate::{BOILER, read, with_root};

#[test]
fn the_examples_are_written_as_they_stand() {
    assert_eq!(text::write(&Model::Payload(read(BOILER))), BOILER);
    for example in [
        include_str!("../../../../examples/plant.json"),
        include_str!("../../../../tests/fixtures/format-1.json"),
        include_str!("../../../../tests/fixtures/format-1.tables.json"),
        include_str!("../../../../tests/fixtures/format-1.definitions.json"),
        include_str!("../../../../tests/fixtures/format-1.entities.json"),
        include_str!("../../../../tests/fixtures/format-1.staging.json"),
        include_str!("../../data/common-model.json"),
    ] {
        let reading = text::check(example);
        assert_eq!(reading.problems, []);
        assert_eq!(text::write(&reading.file.unwrap().into_project()), example);
    }
}

const COMMENTED: &str = r#"// The boiler
{"schemawright":1,"kind":"payload","name":"s","root":{"type":"object","items":[
  /* Sent at boot */
  {"key":"a","name":"a","type":"text",}, // and hourly
  {"key":"b", // In steps
   "name":"b","type":"decimal","maximum":0.10000000000000000001,"description":"Flow."},]}}"#;

#[test]
fn formatting_keeps_comments_and_digits() {
    let formatted = text::format(COMMENTED).unwrap();
    assert_eq!(text::format(&formatted).as_ref(), Some(&formatted));
    assert_snapshot!(formatted, @r#"
    // The boiler
    {
      "schemawright": 1,
      "kind": "payload",
      "name": "s",
      "root": {
        "type": "object",
        "items": [
          /* Sent at boot */
          { "key": "a", "name": "a", "type": "text" }, // and hourly
          {
            "key": "b", // In steps
            "name": "b",
            "type": "decimal",
            "maximum": 0.10000000000000000001,
            "description": "Flow."
          }
        ]
      }
    }
    "#);
    assert_eq!(text::format("{\"a\": 1 \"b\": 2}"), None);
}

#[test]
fn comments_become_descriptions() {
    let mut model = Model::Payload(read(COMMENTED));
    for comment in text::comments(COMMENTED) {
        model.describe(&comment.about, &comment.text);
    }
    let Model::Payload(schema) = model else { panic!() };
    let descriptions = [&schema.description, &schema.root.items[0].description, &schema.root.items[1].description];
    assert_eq!(descriptions, ["The boiler", "Sent at boot and hourly", "Flow. In steps"]);
}

#[test]
fn a_top_level_key_is_set_in_broken_text() {
    let text =
        text::set_top_level("{ \"root\": {\"name\": \"x\"}, // why\n \"name\": \"old\", oops", "name", "a \"b\"");
    assert_eq!(text, "{ \"root\": {\"name\": \"x\"}, // why\n \"name\": \"a \\\"b\\\"\", oops");
}

#[test]
fn completion_follows_the_place_and_the_type() {
    let complete = |root: &str| {
        let completions = text::complete(with_root(root).strip_suffix('}').unwrap());
        let options: Vec<_> = completions.options.into_iter().map(|option| option.text).collect();
        format!("{}: {}", completions.typed, options.join(" "))
    };
    let places = [
        r#"{"type": "object", "items": [{}, {"key": "a", "type": "boolean", "nu"#,
        r#"{"type": "list", "item": {"type": "timestamp-text", "unit": "#,
        r#"{"mandatory": f"#,
        r#"{"transforms": [{"scale": 1, ""#,
        r#"{"description": "a ty"#,
        r#"{"description": "a""#,
        r"{ // ty",
    ];
    assert_snapshot!(places.map(complete).join("\n"), @r#"
    3: "name" "formerly" "mandatory" "nullable" "allowOtherTypes" "allowedValues" "description"
    0: "s" "ms" "us" "µs" "ns"
    1: true false
    1: "offset"
    0: 
    0: 
    0:
    "#);
    assert!(complete(r#"{"type": "int"#).contains(r#""integer-hex""#));
}
