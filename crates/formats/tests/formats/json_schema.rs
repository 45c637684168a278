//! Our verdict against that of the `jsonschema` crate on our export.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use schemawright_core::model::Model;
use schemawright_core::payload::Schema;
use schemawright_core::text;
use schemawright_formats::import::Source;
use schemawright_formats::json_schema;

use crate::{EVERY_SETTING, account, first_schema, generate, import_files, run, seeded, with_root};

#[test]
fn verdicts_equal_an_independent_validator() {
    let cases = generate::case().prop_flat_map(|case| (Just(case.schema()), prop::collection::vec(case.values, 20)));
    let verdicts = [Cell::new(0), Cell::new(0)];
    let outcome = TestRunner::new(seeded(600)).run(&cases, |(schema, messages)| {
        let exported = json_schema::export(&schema).value;
        prop_assert!(jsonschema::meta::is_valid(&exported));
        let theirs = jsonschema::options().should_validate_formats(true).build(&exported).unwrap();
        for message in messages {
            let is_valid = run(&schema, &message.to_string(), ()).report.valid == 1;
            prop_assert_eq!(is_valid, theirs.is_valid(&message), "{} under {}", message, exported);
            verdicts[usize::from(is_valid)].update(|count| count + 1);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(verdicts.iter().all(|count| count.get() > 2000), "both verdicts must be common: {verdicts:?}");
}

#[test]
fn rules_that_cannot_be_expressed_are_named() {
    let notes = json_schema::export(&first_schema(EVERY_SETTING)).notes.into_iter().map(|note| note.message);
    insta::assert_snapshot!(notes.collect::<Vec<_>>().join("\n"), @"
    boot: JSON Schema cannot check the range and unit of a time in text.
    serial: JSON Schema cannot check the 64-bit range or allowed values in text.
    ");
}

fn there_and_back(schema: &Schema) -> (Vec<Model>, usize) {
    let imported =
        import_files(Source::JsonSchema, &[("", &text::to_json(&json_schema::export(schema).value))]).unwrap();
    (imported.models, imported.remarks.len())
}

#[test]
fn every_setting_comes_back() {
    for file in [
        EVERY_SETTING,
        include_str!("../../../../examples/boiler.json"),
        include_str!("../../../../tests/fixtures/format-1.items.json"),
    ] {
        let schema = Schema { samples: String::new(), ..first_schema(file) };
        assert_eq!(there_and_back(&schema), (vec![Model::Payload(schema)], 0));
    }
}

#[test]
fn an_edited_export_is_read_by_its_keywords() {
    let schema = with_root(
        r#"{"type": "list", "item": {"name": "t", "type": "decimal", "maximum": 9, "transforms": [{"scale": 2}]}}"#,
    );
    insta::assert_snapshot!(account(&json_schema::export(&schema).value.to_string().replace(r#","maximum":9}"#, r#","maximum":5}"#)), @r#"
    {
      "kind": "payload",
      "name": "s",
      "deviceType": "Device",
      "messageType": "Messages",
      "root": { "type": "list", "item": { "name": "t", "type": "decimal", "maximum": 5 } }
    }
    Skipped: The type and the fx in $comment, since the keywords beside it have been changed (/*)
    "#);
}

#[test]
fn a_damaged_comment_is_named_as_a_loss() {
    let schema =
        with_root(r#"{"type": "list", "item": {"name": "t", "type": "decimal", "transforms": [{"scale": 2}]}}"#);
    let export = json_schema::export(&schema).value.to_string();
    let loss = "Skipped: The settings and the fx in $comment, which cannot be read";
    assert!(!account(&export).contains(loss));
    assert!(account(&export.replace("scale", "scal")).contains(&format!("{loss} (/*)")));
    assert!(account(&export.replace("deviceType", "device")).contains(loss));
}

#[test]
fn examples_fail_where_no_value_fits() {
    let impossible = r#"{"key": "a", "name": "a", "type": "text", "pattern": "^ab$", "minLength": 3"#;
    let examples =
        |more: &str| with_root(&format!(r#"{{"type": "object", "items": [{impossible}{more}}}]}}"#)).examples(1, 0);
    assert_eq!(examples(r#", "mandatory": false"#).unwrap(), "{}\n");
    insta::assert_snapshot!(examples("").unwrap_err(), @"No value was found that keeps the rules of /root/items/0, within the limit of 1 MiB for an example.");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn an_export_comes_back_equal(case in generate::case()) {
        let schema = case.schema();
        prop_assert_eq!(there_and_back(&schema), (vec![Model::Payload(schema)], 0));
    }

    #[test]
    fn examples_pass_both_validators(case in generate::case(), seed: u64) {
        let schema = case.schema();
        let examples = schema.examples(8, seed).unwrap();
        let theirs = jsonschema::options().should_validate_formats(true).build(&json_schema::export(&schema).value).unwrap();
        prop_assert_eq!(run(&schema, &examples, ()).report.valid, 8);
        prop_assert!(examples.lines().all(|line| theirs.is_valid(&line.parse().unwrap())), "{}", examples);
    }
}
