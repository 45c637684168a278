//! What is written about whole projects: the dictionary, links, and the JSON Schema of our own files.

use insta::assert_snapshot;
use pulldown_cmark::{Event, Options, Parser, Tag};
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::table::{Field, FieldType, Table};
use schemawright_core::text;
use schemawright_formats::export::{self, Target};
use schemawright_formats::link;
use serde_json::{Value, json};

use crate::project;

const PLANT: &str = include_str!("../../../../examples/plant.json");

fn dictionary(project: &Project) -> String {
    Target::Dictionary
        .export(project, &(0..project.models.len()).collect::<Vec<_>>(), &export::Options::default())
        .unwrap()
        .value
}

#[test]
fn a_dictionary_has_every_field_and_rule() {
    assert_snapshot!(dictionary(&project(include_str!("../../../../examples/prices.json"))), @r#"
    # Data dictionary

    ```mermaid
    erDiagram
      n0["acme.prices (staging)"] {
        bigint id PK
        varchar(12) sku
        text name
        integer qty
        decimal(12-2) price
        date valid_from
        date valid_to
      }
    ```

    ## Staging models

    ### supplier_prices

    - schema: acme

    #### acme.prices

    - primary key: id
    - timeline: key sku; from valid_from; to valid_to

    | Field | Type | Mandatory | Rules | Description |
    | --- | --- | --- | --- | --- |
    | id | bigint | yes |  |  |
    | sku | varchar(12) | yes |  |  |
    | name | text |  |  |  |
    | qty | integer |  |  |  |
    | price | decimal(12,2) |  |  |  |
    | valid_from | date | yes |  |  |
    | valid_to | date |  |  |  |
    "#);
    let (plant, written) = (project(PLANT), dictionary(&project(PLANT)));
    assert!(plant.models.iter().flat_map(Model::fields).all(|(name, _)| written.contains(&format!("| {name} |"))));
}

#[test]
fn text_in_a_dictionary_stays_text() {
    for text in
        ["<b>a</b> | [b](c) ![d](e)", "# `f` *g* _h_ ~i~ &amp; \\", "1. j", "- k", "```", "===", "a__b__ https://x.y"]
    {
        let table =
            Table { description: text.to_owned(), fields: vec![Field::new(text, FieldType::Text)], ..Table::new(text) };
        let written = dictionary(&Project::new(text, [], vec![Model::Table(table)]));
        let mut seen = String::new();
        for event in Parser::new_ext(&written, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
            match event {
                Event::Text(part) => seen.push_str(&part),
                Event::Start(
                    Tag::Heading { .. }
                    | Tag::Paragraph
                    | Tag::CodeBlock(_)
                    | Tag::Table(_)
                    | Tag::TableHead
                    | Tag::TableRow
                    | Tag::TableCell,
                )
                | Event::End(_) => {}
                markup => panic!("{markup:?} in {written}"),
            }
        }
        assert!(seen.matches(text).count() >= 4, "{written}");
    }
}

#[test]
fn a_link_has_what_the_model_depends_on_and_no_data() {
    let plant = project(PLANT);
    let lines = (0..plant.models.len()).map(|subject| {
        let opened = link::unpack(&link::pack(&link::shared(&plant, subject)).unwrap()).unwrap();
        assert!(
            !opened.contains("\"samples\"") && !opened.contains("\"secret\"") && !text::check(&opened).has_errors()
        );
        project(&opened).models.iter().map(|it| it.identity().name).collect::<Vec<_>>().join(" ")
    });
    assert_snapshot!(lines.collect::<Vec<_>>().join("\n"), @"
    boiler_readings
    boiler_heartbeat
    boiler_fault
    outdoor_weather
    sites
    work_orders sites parts
    parts
    Customer
    OrderLine
    SalesOrder Customer OrderLine
    Sites sites work_orders parts
    spare_parts parts
    ErpConnector
    ");
}

#[test]
fn a_link_that_is_cut_short_or_unpacks_without_end_is_refused() {
    use base64::Engine;

    let packed = link::pack(&link::shared(&project(PLANT), 0)).unwrap();
    assert!((0..packed.len()).all(|length| link::unpack(&packed[..length]).is_err()));
    let mut bomb = Vec::new();
    std::io::copy(
        &mut flate2::read::ZlibEncoder::new(&vec![b' '; 5 << 20][..], flate2::Compression::fast()),
        &mut bomb,
    )
    .unwrap();
    assert!(
        link::unpack(&base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bomb)).unwrap_err().contains("limit")
    );
}

#[test]
fn the_shipped_schema_is_that_of_the_types() {
    let shipped = include_str!("../../../../public/schemawright.schema.json");
    assert!(
        shipped == text::to_json(&text::json_schema()),
        "run: schemawright schema > public/schemawright.schema.json"
    );
}

#[test]
fn our_schema_takes_our_files_and_no_misspelling() {
    let validator = jsonschema::validator_for(&text::json_schema()).unwrap();
    let paths = ["../../examples", "../../tests/fixtures"].into_iter().flat_map(|it| std::fs::read_dir(it).unwrap());
    let files = paths
        .filter_map(|it| std::fs::read_to_string(it.unwrap().path()).ok())
        .filter(|it| text::read(it).file.is_some());
    let files: Vec<Value> = files.map(|it| text::loose_value(&it).unwrap()).collect();
    assert!(files.len() > 10);
    for mut file in files {
        file["$schema"] = json!("schemawright.schema.json");
        assert_eq!(validator.iter_errors(&file).next().map(|it| it.to_string()), None);
        assert!(text::read(&file.to_string()).file.is_some());
        for (right, wrong) in
            [("\"name\":", "\"nmae\":"), ("\"mandatory\":", "\"required\":"), ("\"kind\":\"", "\"kind\":\"x")]
        {
            let written = file.to_string();
            assert!(!written.contains(right) || !validator.is_valid(&written.replace(right, wrong).parse().unwrap()));
        }
    }
}
