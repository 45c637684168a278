//! Our verdict against that of the `jsonschema` crate on our export.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use schemawright_formats::json_schema;

use crate::{EVERY_SETTING, first_schema, generate, run, with_root};

#[test]
fn verdicts_equal_an_independent_validator() {
    let cases = generate::case().prop_flat_map(|case| (Just(case.item), prop::collection::vec(case.values, 20)));
    let config = Config { cases: 600, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() };
    let verdicts = [Cell::new(0), Cell::new(0)];
    let outcome = TestRunner::new(config).run(&cases, |(root, messages)| {
        let (mut schema, mut columns) = (with_root(&root.to_string()), 0..);
        schema.root.for_each_mut(&mut |item| {
            item.name.extend(item.r#type.is_stored().then(|| format!("c{}", columns.next().unwrap())));
        });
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
