//! JSON Schema in: what schemas become, and their verdicts against those of others.

use std::cell::Cell;
use std::fs::{read_dir, read_to_string};

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use schemawright_formats::import::{Imported, Source};
use serde_json::{Value, json};

use crate::{account, corpus, import_files, run, seeded, spelt};

fn accepts(imported: &Imported, message: &Value) -> bool {
    imported.models.iter().any(|model| run(model.schema().unwrap(), &message.to_string(), ()).report.valid == 1)
}

fn import(schema: &Value) -> Result<Imported, String> {
    import_files(Source::JsonSchema, &[("", &schema.to_string())])
}

#[test]
fn references_unions_maps_and_tuples() {
    assert_snapshot!(account(r##"{
        "$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Meter reading",
        "allOf": [{"$ref": "#/$defs/base"}, {"required": ["at"], "properties": {"id": {"maxLength": 8}}}],
        "properties": {
            "level": {"anyOf": [{"type": "number", "exclusiveMinimum": 0.10000000000000000001}, {"type": "null"}]},
            "mode": {"description": "How it runs.", "oneOf": [{"const": "eco", "title": "Eco"}, {"const": "boost"}]},
            "tags": {"type": "object", "additionalProperties": {"type": ["string", "boolean"]}},
            "place": {"type": "array", "prefixItems": [{"type": "number"}, {"type": "number"}], "minItems": 2, "items": false},
            "parts": {"type": "array", "uniqueItems": true, "items": {"$ref": "#"}},
            "count": {"type": "integer", "minimun": 0},
            "mail": {"type": "string", "format": "email", "pattern": "^(?!x)"}, // as people leave it
        },
        "$defs": {"base": {"type": "object", "properties": {"id": {"type": "string"}, "at": {"type": "string", "format": "date-time"}}}}
    }"##), @r#"
    {
      "kind": "payload",
      "name": "meter_reading",
      "deviceType": "Device",
      "messageType": "Meter reading",
      "root": {
        "type": "object",
        "allowUnknownKeys": true,
        "items": [
          {
            "key": "level",
            "name": "level",
            "type": "decimal",
            "mandatory": false,
            "nullable": true,
            "exclusiveMinimum": 0.10000000000000000001
          },
          { "key": "mode", "name": "mode", "type": "text", "mandatory": false, "allowedValues": ["eco", "boost"], "description": "How it runs." },
          {
            "key": "tags",
            "name": "tags_key",
            "type": "map",
            "mandatory": false,
            "item": {
              "type": "choice",
              "items": [
                { "name": "tags_text", "type": "text" },
                { "name": "tags_boolean", "type": "boolean" }
              ]
            }
          },
          {
            "key": "place",
            "type": "tuple",
            "mandatory": false,
            "items": [
              { "name": "place_1", "type": "decimal" },
              { "name": "place_2", "type": "decimal" }
            ]
          },
          { "key": "parts", "type": "list", "mandatory": false, "item": { "type": "ignore" } },
          { "key": "count", "name": "count", "type": "integer", "mandatory": false },
          { "key": "mail", "name": "mail", "type": "text", "mandatory": false },
          { "key": "id", "name": "id", "type": "text", "mandatory": false, "maxLength": 8 },
          { "key": "at", "name": "at", "type": "timestamp-rfc3339" }
        ]
      }
    }
    Skipped: The rule "uniqueItems" is not checked (/parts)
    Skipped: A schema that holds itself is checked once, and not again within (/parts/*)
    Skipped: "minimun" is no keyword of JSON Schema; is it "minimum"? (/count)
    Approximated: An integer must fit 64 bits (/count)
    Skipped: The format "email" is not checked (/mail)
    Skipped: ^(?!x): This pattern cannot be used: look-around, including look-ahead and look-behind, is not supported (/mail)
    Approximated: The format date-time is checked, within the years 1 to 9999 and to 9 decimals (/at)
    "#);
}

#[test]
fn draft_4_has_its_own_spellings() {
    assert_snapshot!(account(r##"{
        "$schema": "http://json-schema.org/draft-04/schema#", "type": "array", "additionalItems": false,
        "items": [{"type": "number", "minimum": 1, "exclusiveMinimum": true}, {"$ref": "#flag", "type": "string"}],
        "definitions": {"flag": {"id": "#flag", "type": "boolean"}}
    }"##), @r#"
    {
      "kind": "payload",
      "name": "messages",
      "deviceType": "Device",
      "messageType": "Messages",
      "root": {
        "type": "tuple",
        "items": [
          { "name": "value_1", "type": "decimal", "mandatory": false, "exclusiveMinimum": 1 },
          { "name": "value_2", "type": "boolean", "mandatory": false }
        ]
      }
    }
    Skipped: Keywords beside $ref, which this draft says to pass over (/1)
    "#);
}

#[test]
fn alternatives_at_the_root_are_schemas_of_one_message_type() {
    let event = |kind: &str| json!({"type": "object", "required": ["kind"], "properties": {"kind": {"const": kind}}});
    assert_snapshot!(account(&json!({"title": "Events", "oneOf": [event("boot"), event("alarm")]}).to_string()), @r#"
    {
      "kind": "payload",
      "name": "boot",
      "deviceType": "Device",
      "messageType": "Events",
      "root": { "type": "object", "allowUnknownKeys": true, "items": [{ "key": "kind", "name": "kind", "type": "text", "allowedValues": ["boot"] }] }
    }
    {
      "kind": "payload",
      "name": "alarm",
      "deviceType": "Device",
      "messageType": "Events",
      "root": { "type": "object", "allowUnknownKeys": true, "items": [{ "key": "kind", "name": "kind", "type": "text", "allowedValues": ["alarm"] }] }
    }
    "#);
}

#[test]
fn outside_references_come_from_the_files_alone() {
    let main = (
        "a/main.json",
        r#"{"type": "array", "items": {"$ref": "https://example.com/defs/unit%20types.json#/$defs/on"}}"#,
    );
    let used = ("unit types.json", r#"{"$defs": {"on": {"type": "boolean"}}}"#);
    assert_snapshot!(spelt(&import_files(Source::JsonSchema, &[main]).unwrap()), @r#"
    {
      "kind": "payload",
      "name": "main",
      "deviceType": "Device",
      "messageType": "main",
      "root": { "type": "list", "item": { "type": "ignore" } }
    }
    Skipped: https://example.com/defs/unit%20types.json is not among the files, or is there twice, so its rules are not checked (/*)
    "#);
    assert_snapshot!(spelt(&import_files(Source::JsonSchema, &[used, main]).unwrap()), @r#"
    {
      "kind": "payload",
      "name": "main",
      "deviceType": "Device",
      "messageType": "main",
      "root": { "type": "list", "item": { "name": "value", "type": "boolean" } }
    }
    "#);
}

#[test]
fn a_reference_finds_the_file_with_its_whole_path() {
    let main = r#"{"type": "object", "properties": {"examples": {"anyOf": [{"$ref": "a/id.json"}]}, "y": {"nullable": true, "allOf": [{"$ref": "b/id.json"}]}}}"#;
    let files =
        [("in/main.json", main), ("in/a/id.json", r#"{"type": "string"}"#), ("in/b/id.json", r#"{"type": "number"}"#)];
    let imported = import_files(Source::JsonSchema, &files).unwrap();
    assert_eq!((imported.models.len(), imported.remarks.len()), (1, 0));
    let verdicts = [json!({"examples": "a", "y": 1}), json!({"y": null}), json!({"examples": 1}), json!({"y": "a"})]
        .map(|it| accepts(&imported, &it));
    assert_eq!(verdicts, [true, true, false, false]);
}

#[test]
fn files_that_refer_to_each_other_are_not_lost() {
    let files =
        [("a", r#"{"items": {"$ref": "b"}}"#), ("b", r#"{"items": {"$ref": "a"}}"#), ("c", r#"{"type": "string"}"#)];
    let names: Vec<String> =
        import_files(Source::JsonSchema, &files).unwrap().models.iter().map(|it| it.identity().name).collect();
    assert_eq!(names, ["c", "a"]);
}

#[test]
fn references_that_multiply_are_refused_at_a_limit() {
    for keyword in ["prefixItems", "allOf"] {
        let level = |depth: usize| {
            (depth.to_string(), json!({keyword: vec![json!({"$ref": format!("#/$defs/{}", depth + 1)}); 2]}))
        };
        let schema = json!({"$ref": "#/$defs/0", "$defs": (0..40).map(level).collect::<Value>()});
        assert!(import(&schema).err().unwrap().contains("limit"));
    }
}

#[test]
fn deep_nesting_is_cut_and_named() {
    let schema =
        (0..100).fold(json!({"type": "string"}), |inner, _| json!({"type": ["array", "boolean"], "items": inner}));
    assert!(import(&schema).unwrap().remarks[0].what.contains("limit of 64"));
}

#[test]
fn messages_are_not_taken_for_schemas() {
    for message in [
        r#"{"type": "Feature", "properties": {"a": 1}, "geometry": null}"#,
        r#"{"items": [1], "title": "cart"}"#,
        r#"{"type": "string", "value": "a"}"#,
        r#"{"measurement": "t", "fields": {"name": 1}}"#,
        r#"{"id": 1, "type": {"name": "bug"}, "title": "Crash"}"#,
        r#"{"id": "7", "type": ["a"], "items": [{"sku": 1}]}"#,
        r#"{"properties": {"temp": 21}}"#,
        r#"{"fields": [{"name": "a", "value": 1}]}"#,
        "{\"type\": \"object\", \"properties\": {}}\n{\"type\": \"object\"}",
        "[[1, 2]]",
        "table,chair\n1,{2}",
    ] {
        assert_eq!(Source::of("", message), None, "{message}");
    }
}

#[rustfmt::skip]
fn schemas() -> impl Strategy<Value = Value> {
    let rules = select(vec![
        json!({"type": "object"}), json!({"type": "array"}), json!({"type": ["string", "null"]}), json!({"type": "number"}),
        json!({"type": ["integer", "boolean", "object"]}), json!({"enum": [1, 2.5, "a", true, null]}), json!({"const": {"a": [1]}}),
        json!({"const": 1.0}), json!({"minimum": 2}), json!({"exclusiveMaximum": 2.5}), json!({"multipleOf": 2}), json!({"minLength": 2}),
        json!({"pattern": "^a"}), json!({"minItems": 2}), json!({"maxItems": 1}), json!({"required": ["a"]}), json!({"maxProperties": 1}),
        json!({"additionalProperties": false}), json!({"items": false}), json!({"propertyNames": {"pattern": "a"}}),
    ]);
    let merged = |parts: Vec<Value>| parts.into_iter().filter_map(|it| it.as_object().cloned()).flatten().collect::<Value>();
    prop::collection::vec(rules, 0..3).prop_map(merged).prop_recursive(3, 10, 3, move |inner| {
        let keyword = (0..8, inner.clone(), inner.clone()).prop_map(|(which, one, other)| match which {
            0 => json!({"properties": {"a": one, "b": other}}),
            1 => json!({"additionalProperties": one}),
            2 => json!({"patternProperties": {"^a": one}}),
            3 => json!({"items": one}),
            4 => json!({"prefixItems": [one, other]}),
            5 => json!({"allOf": [one, other]}),
            6 => json!({"anyOf": [one, other]}),
            _ => json!({"oneOf": [one, other]}),
        });
        prop::collection::vec(prop_oneof![2 => keyword, 1 => inner], 1..3).prop_map(merged)
    })
}

fn values() -> impl Strategy<Value = Value> {
    select(json!([null, true, false, 1, 2, 2.5, 3, "a", "ab", "ba", {"a": [1]}]).as_array().unwrap().clone())
        .prop_recursive(2, 6, 3, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::btree_map("a|b|ac|c", inner, 0..3).prop_map(Value::from_iter),
            ]
        })
}

/// No value here is near 64 bits, so that remark excuses nothing. Any other may only let more pass.
#[test]
fn random_schemas_get_an_independent_validators_verdicts() {
    let exact = Cell::new(0);
    let outcome =
        TestRunner::new(seeded(2500)).run(&(schemas(), prop::collection::vec(values(), 24)), |(schema, messages)| {
            let (theirs, imported) = (jsonschema::validator_for(&schema).unwrap(), import(&schema));
            let is_exact = imported.iter().flat_map(|it| &it.remarks).all(|remark| remark.what.contains("64 bits"));
            exact.update(|count| count + u32::from(is_exact));
            for message in messages {
                let (ours, theirs) =
                    (imported.as_ref().is_ok_and(|it| accepts(it, &message)), theirs.is_valid(&message));
                prop_assert!(
                    ours == theirs || (ours && !is_exact),
                    "{} under {}: {:?}",
                    message,
                    schema,
                    imported.as_ref().map(spelt)
                );
            }
            Ok(())
        });
    outcome.unwrap();
    assert!(exact.get() > 1500, "most imports must be exact: {exact:?}");
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn the_official_suite_agrees_or_a_loss_is_named() {
    let (mut folders, mut agreed, mut declared) = (vec![corpus("json-schema-suite")], 0, Vec::new());
    while let Some(path) = folders.pop() {
        if path.is_dir() {
            folders.extend(read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        for group in read_to_string(&path).unwrap().parse::<Value>().unwrap().as_array().unwrap() {
            let imported = import(&group["schema"]);
            for case in group["tests"].as_array().unwrap() {
                if case["valid"] == imported.as_ref().is_ok_and(|it| accepts(it, &case["data"])) {
                    agreed += 1;
                } else {
                    assert!(imported.as_ref().is_ok_and(|it| !it.remarks.is_empty()), "{}: {case}", group["schema"]);
                    declared.push(format!("{}: {}", group["description"], case["description"]));
                }
            }
        }
    }
    let documented = format!("{agreed} of its {} cases", agreed + declared.len());
    assert!(include_str!("../../../../docs/formats.md").contains(&documented), "{documented} agree; not {declared:#?}");
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn public_schemas_accept_their_examples_and_ours() {
    let in_folder = |folder: &str| {
        let files = read_dir(corpus(folder)).unwrap().map(|entry| entry.unwrap().path());
        files.filter_map(|path| Some((path.to_str()?.to_owned(), read_to_string(path).ok()?))).collect::<Vec<_>>()
    };
    let (all, used) = (in_folder("json-schemas"), in_folder("json-schemas/refs"));
    for main in all.iter().filter(|(name, _)| name.ends_with(".schema.json")) {
        assert_eq!(Source::of("", &main.1), Some(Source::JsonSchema));
        let files: Vec<(&str, &str)> = used.iter().chain([main]).map(|(name, text)| (&**name, &**text)).collect();
        let imported = import_files(Source::JsonSchema, &files).unwrap();
        let [model] = &imported.models[..] else { panic!("{} gives several schemas", main.0) };
        assert!(accepts(&imported, &read_to_string(main.0.replace(".schema.", ".example.")).unwrap().parse().unwrap()));
        assert!(!accepts(&imported, &json!({})));
        let schema = model.schema().unwrap();
        assert_eq!(run(schema, &schema.examples(50, 0).unwrap(), ()).report.valid, 50);
    }
}
