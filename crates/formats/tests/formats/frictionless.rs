//! Frictionless Table Schemas in and out. `tests/formats.spec.js` puts the export to the makers' own validator.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;
use schemawright_core::model::Model;
use schemawright_core::staging::{Parent, Staging, StagingEntity};
use schemawright_core::table::{Check, Field, FieldType, Key};
use schemawright_formats::frictionless;
use schemawright_formats::import::Source;

use crate::{account, import_files, project, seeded, sentences};

#[test]
fn a_package_becomes_one_staging_model() {
    assert_snapshot!(account(r#"{"name": "sales", "resources": [
        {"name": "shops", "path": "shops.csv", "dialect": {"delimiter": ";"}, "encoding": "windows-1252", "schema": {
            "fields": [{"name": "code", "constraints": {"required": true, "minLength": 2, "maxLength": 4, "pattern": "[A-Z]+"}},
                       {"name": "open", "type": "boolean", "trueValues": ["ja"], "falseValues": ["nee"]}],
            "primaryKey": "code"}},
        {"name": "sales", "path": "sales.csv", "schema": {
            "fields": [{"name": "shop"}, {"name": "unit price", "type": "number", "decimalChar": ",", "constraints": {"minimum": 0.1, "unique": true}},
                       {"name": "day", "type": "date", "format": "%d.%m.%Y", "constraints": {"maximum": "01.02.2031"}},
                       {"name": "old", "type": "date", "format": "%y%m%d"}, {"name": "at", "type": "geopoint"}],
            "missingValues": ["", "n/a"],
            "foreignKeys": [{"fields": "shop", "reference": {"resource": "shops", "fields": "code"}},
                            {"fields": "shop", "reference": {"resource": "elsewhere", "fields": "id"}}]}},
        {"name": "logo", "path": "logo.png"}]}"#), @r#"
    {
      "kind": "staging",
      "name": "sales",
      "format": { "separator": "semicolon", "encoding": "windows-1252", "dates": "day-first", "decimal": "comma" },
      "entities": [
        {
          "name": "shops",
          "fields": [
            { "name": "code", "type": "varchar(4)", "mandatory": true },
            { "name": "open", "type": "text", "allowedValues": ["ja", "nee"] }
          ],
          "primaryKey": ["code"],
          "checks": [{ "name": "code_minLength", "expression": "length(code) >= 2" }]
        },
        {
          "name": "sales",
          "fields": [
            { "name": "shop", "type": "text" },
            { "name": "unit price", "type": "decimal" },
            { "name": "day", "type": "date" },
            { "name": "old", "type": "text" },
            { "name": "at", "type": "text" }
          ],
          "uniqueKeys": [{ "fields": ["unit price"] }],
          "checks": [
            { "name": "unit price_minimum", "expression": "\"unit price\" >= 0.1" },
            { "name": "day_maximum", "expression": "day <= '2031-02-01'" }
          ],
          "parents": [{ "from": ["shop"], "entity": "shops", "to": ["code"] }],
          "emptyValues": ["n/a"],
          "emptyValuesInText": true
        }
      ]
    }
    Skipped: The constraint pattern [A-Z]+ is not checked (code)
    Approximated: A boolean with words of its own is read as text that has those words (open)
    Approximated: Dates, times and booleans pass in every usual spelling, not only in the schema's (day)
    Approximated: %y%m%d is read as text; a computed field with to_date can convert it (old)
    Approximated: geopoint is read as text (at)
    Skipped: A resource whose table schema is not among the files (logo)
    Skipped: The foreign key to elsewhere, which is not among the files or has no such key (sales)
    "#);
}

#[test]
fn an_export_names_what_table_schema_lacks() {
    let project = project(include_str!("../../../../tests/fixtures/format-1.staging.json"));
    assert_snapshot!(sentences(&frictionless::export(project.models[0].staging().unwrap(), None).notes), @"
    orders (clean): A key with a computed field is left out.
    orders: Table Schema has no actions or thresholds.
    orders (clean): Table Schema has no computed fields.
    orders: Table Schema has no filters, so every row is checked.
    orders: Table Schema has no timelines.
    orders (from and to): Table Schema takes dates with times in ISO 8601 only.
    lines: Table Schema cannot demand that a parent has a child.
    ");
}

fn entity(name: &'static str) -> impl Strategy<Value = StagingEntity> {
    let fields = prop::collection::vec((select(FieldType::EXAMPLES), any::<bool>(), "[a\"é]{0,2}", 0..4), 1..6);
    (fields, any::<[bool; 2]>()).prop_map(move |(fields, [has_parent, has_placeholder])| {
        let id = || vec!["id".to_owned()];
        let mut entity = StagingEntity {
            fields: vec![Field::new("id", FieldType::BIGINT)],
            primary_key: id(),
            ..StagingEntity::new(name)
        };
        for (index, (type_name, mandatory, description, extra)) in fields.into_iter().enumerate() {
            let mut field =
                Field { mandatory, description, ..Field::new(&format!("f{index}"), type_name.parse().unwrap()) };
            let check =
                |constraint: &str, expression: String| Check { name: format!("f{index}_{constraint}"), expression };
            match (extra, type_name) {
                (0, "text" | "integer") => {
                    field.allowed_values = ["7", "1"].map(|it| field.field_type.literal(it)).into();
                }
                (1, "smallint" | "double") => entity.checks.push(check("minimum", format!("f{index} >= -5"))),
                (1, "date") => entity.checks.push(check("exclusiveMaximum", format!("f{index} < '2031-01-01'"))),
                (1, "varchar(255)") => entity.checks.push(check("minLength", format!("length(f{index}) >= 2"))),
                (2, _) => entity.unique_keys.push(Key { name: String::new(), fields: vec![field.name.clone()] }),
                _ => {}
            }
            entity.fields.push(field);
        }
        entity.parents.extend(has_parent.then(|| Parent {
            from: id(),
            entity: "first".to_owned(),
            to: id(),
            ..Parent::default()
        }));
        entity.empty_values.extend(has_placeholder.then(|| "n/a".to_owned()));
        entity
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_export_comes_back_equal(first in entity("first"), second in prop::option::of(entity("second"))) {
        let staging = Staging { entities: [first].into_iter().chain(second).collect(), ..Staging::new("first") };
        let written = frictionless::export(&staging, None).value.to_string();
        prop_assert_eq!(Source::of("", &written), Some(Source::Frictionless));
        prop_assert_eq!(import_files(Source::Frictionless, &[("", &written)]).unwrap().models, [Model::Staging(staging)]);
    }
}

#[test]
fn entities_whose_names_are_cleaned_alike_stay_apart() {
    let entity = |name: &str| StagingEntity { name: name.to_owned(), ..StagingEntity::default() };
    let staging = Staging { entities: vec![entity("a b"), entity("a/b")], ..Staging::default() };
    let package = frictionless::export(&staging, None).value;
    assert_eq!([0, 1].map(|index| package["resources"][index]["path"].clone()), ["a_b.csv", "a_b_2.csv"]);
}
