//! Staging models themselves: their checks, their edits, and their inference.

use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::staging::delivery::{Status, Stop};
use schemawright_core::staging::{self, Inferred};
use schemawright_core::table::Fielded;
use schemawright_core::text;

use crate::deliveries::{Memory, entity, now, sound, written};
use crate::seeded;

pub fn infer(files: &Memory) -> Result<Inferred, Stop> {
    now(staging::infer(None, &files.sources(), files))
}

fn inferred(files: &[(&str, &str)]) -> String {
    let Inferred { model, notes, suggestions, .. } = infer(&Memory::of(files)).unwrap();
    let entities = model.entities.iter().map(|entity| {
        let fields = entity
            .fields
            .iter()
            .map(|it| format!("{} {}{}", it.name, it.field_type, if it.mandatory { "!" } else { "" }));
        let rest = serde_json::json!([entity.primary_key, entity.timeline, entity.parents]);
        format!("{}: {} {rest}", entity.name, fields.collect::<Vec<_>>().join("; "))
    });
    let offers = suggestions.iter().map(|it| format!("{} → {}", it.sentence, it.repairs[0].label()));
    entities.chain(notes).chain(offers).collect::<Vec<_>>().join("\n")
}

#[test]
fn types_follow_the_shape_of_all_values() {
    let data = "code,flag,big,rate,on,at,qty,when,uuid\n\
        0042,0,9223372036854775808,1.50,true,2031-04-25 14:30,1,14:30,123e4567-e89b-12d3-a456-426614174000\n\
        1300,1,1,2,FALSE,2031-04-26,-,9:05,\n1300,1,2,,true,2031-04-31,3,,\n";
    assert_snapshot!(inferred(&[("Sales 2031.csv", data)]), @"
    sales: code text!; flag integer!; big decimal(38,0)!; rate decimal(18,2); on boolean!; at timestamp!; qty text!; when time; uuid uuid [[],null,[]]
    qty is integer, but for 1 value such as - → Read it as integer, with - for empty
    code is a key, but for 1 row. → Add the key
    ");
}

#[test]
fn an_impossible_date_stays_a_violation() {
    let files = Memory::of(&[("r.csv", "from;to;rate\n03/04/2031;25/04/2031;1,5\n25/04/2031;31/04/2031;2,25\n")]);
    assert_snapshot!(files.outcome(&infer(&files).unwrap().model), @r#"
    2031-04-03|2031-04-25|1.50
    3 type to: expected a date such as 2031-04-25, found "31/04/2031", which is not on the calendar or the clock
    Refused. 2 records: 1 valid, 1 invalid
    "#);
    assert!(matches!(infer(&Memory::of(&[("r.csv", "from,n\n03/04/2031,1\n")])), Err(Stop::Asks(0, _))));
}

#[test]
fn a_placeholder_is_read_as_empty_once_its_fix_is_taken() {
    let files = Memory::of(&[("r.csv", "id;price\n1;1.234,5\n2; -\n3;0,25\n")]);
    let Inferred { mut model, suggestions, .. } = infer(&files).unwrap();
    model.repair("r", &suggestions[0].repairs[0]).unwrap();
    assert_snapshot!(format!("{}\n{}", suggestions[0].sentence, files.outcome(&model)), @"
    price is decimal, but for 1 value such as -
    1|1234.50
    2|-
    3|0.25
    Accepted. 3 records: 3 valid, 0 invalid
    ");
}

#[test]
fn keys_timelines_and_parents_are_taken_where_they_hold() {
    let prices = "region,part_id,valid_from,valid_to\nn,1,2031-01-01,2031-02-01\nn,1,2031-02-01,\ns,1,2031-01-01,\nn,2,2031-01-01,\n";
    let files = [
        ("parts.csv", "id,name\n1,bolt\n"),
        ("parts (2).csv", "name,id\nnut,2\n"),
        ("prices.csv", prices),
        ("x.csv", "1,bolt\n2,nut\n"),
    ];
    assert_snapshot!(inferred(&files), @r#"
    parts: id integer!; name text! [["id"],null,[]]
    prices: region text!; part_id integer!; valid_from date!; valid_to date [["region","part_id","valid_from"],{"key":["region","part_id"],"from":"valid_from","to":"valid_to"},[{"from":["part_id"],"entity":"parts","to":["id"]}]]
    x: column_1 integer!; column_2 text! [["column_1"],null,[]]
    x.csv: There is no header, so the columns are taken in their order.
    "#);
    assert_snapshot!(inferred(&[("prices.csv", include_str!("../../../../examples/prices.csv"))]), @"
    prices: id integer!; sku text!; name text!; qty text!; price decimal(18,2)!; valid_from date!; valid_to date [[],null,[]]
    qty is integer, but for 1 value such as many → Read it as integer, with many for empty
    id is a key, but for 1 row. → Add the key
    valid_from to valid_to is a timeline for each sku, but for 2 rows. → Add the timeline
    ");
}

#[test]
fn the_problems_of_a_model() {
    let rest = r#""timeline": {"key": ["ky"], "from": "day", "to": "at"}, "filters": ["key"], "primaryKey": ["key"],
        "parents": [{"from": ["at"], "entity": "rows"}, {"from": ["key"], "entity": "row"}],
        "onViolation": [{"of": "key", "action": "empty-column"}, {"rule": "nested"}, {"of": "nothing"}]"#;
    let text = written(&[
        entity("rows", "key text; day text; at timestamp(9); n date = length(key)", rest),
        entity("Rows", "a text", ""),
    ]);
    let problems = text::check(&text.replace(r#""name":"a""#, r#""name":"a","default":"x""#)).problems;
    let lines: Vec<_> =
        problems.iter().map(|it| format!("{}: {}", it.diagnostic.path, it.diagnostic.message)).collect();
    assert_snapshot!(lines.join("\n"), @r#"
    /entities/0/fields/3/virtual: This is an integer, which cannot become date. Change the type or the expression.
    /entities/0/timeline/key/0: rows has no field "ky". Did you mean "key"?
    /entities/0/timeline/from: day is text. Make it a date, or use a computed field such as to_date(day, 'DD/MM/YYYY').
    /entities/0/timeline/to: A timeline has a limit of 7 decimals of a second.
    /entities/0/filters/0: This must be a condition, and is text. Compare it with something.
    /entities/0/parents/0/to: at is timestamp(9) and key is text, so they never match. Give them one type.
    /entities/0/parents/1/entity: Choose one of the model's entities as the parent.
    /entities/0/onViolation/0/action: key is mandatory, so the row is skipped instead.
    /entities/0/onViolation/1/rule: No action or threshold can be set for nested.
    /entities/0/onViolation/2/of: rows has no field "nothing".
    /entities/1/name: Another entity is named "Rows". Choose another name.
    /entities/1/fields/0/default: Delivered values are never changed or filled in. Remove this, and add a computed field.
    "#);
}

#[test]
fn renames_are_followed_and_recorded() {
    let saved = text::read(include_str!("../../../../tests/fixtures/format-1.staging.json"))
        .file
        .unwrap()
        .into_project()
        .models
        .remove(0);
    let mut model = saved.staging().unwrap().clone();
    for (index, name) in [(0, "i"), (0, "the id"), (1, "kode"), (2, "status"), (3, "start"), (5, "tidy")] {
        model.change_entity(0, |entity| entity.rename_field(index, name));
    }
    model.rename_entity(0, "sales");
    model.record_renames(saved.staging().unwrap());
    let model = sound(&text::write(&Model::Staging(model)));
    let ([sales, lines], names) =
        (&model.entities[..], |it: &schemawright_core::formerly::Formerly| it.names().collect::<Vec<_>>().join(" "))
    else {
        panic!()
    };
    assert_eq!([names(&sales.formerly), names(&sales.fields[0].formerly)], ["heads orders", "no id"]);
    assert_eq!((&*lines.parents[0].to[0], &*sales.checks[0].expression), ("the id", "\"the id\" > 0"));
}

const SUPPLY: &str = include_str!("../../../../tests/fixtures/format-1.warehouse.json");

#[test]
fn a_mapping_loses_nothing_that_was_staged() {
    let mistakes = [
        (r#""table": "catalogue""#, r#""table": "gone""#),
        (r#""name": "code" }"#, r#""name": "kode" }"#),
        ("varchar(20)", "varchar(8)"),
        (r#""from": "gross""#, r#""from": "valid_to""#),
        (r#""from": "price""#, r#""from": "prise""#),
        (r#""name": "product" }"#, r#""name": "Price" }"#),
    ];
    let problems =
        |(old, new)| text::check(&SUPPLY.replace(old, new)).problems.into_iter().map(|it| it.diagnostic.message);
    assert_snapshot!(mistakes.into_iter().flat_map(problems).collect::<Vec<_>>().join("\n"), @r#"
    The project has no table "gone".
    sku tells the rows of the warehouse apart, so it must be mapped.
    catalogue has no field "kode".
    code is varchar(8) in the warehouse, which does not hold every varchar(12). Stage it as that, or map a computed field.
    valid_to tells the rows of the warehouse apart, so it must be mapped.
    Choose one of the entity's fields.
    Two fields are mapped to price.
    "#);
}

#[test]
fn a_mapping_follows_its_table() {
    let models = |text: &str| text::read(text).file.unwrap().into_project().models;
    let renamed = SUPPLY
        .replace(r#""name": "catalogue""#, r#""name": "goods""#)
        .replace(r#""title", "type": "text" }"#, r#""label", "formerly": "title", "type": "text" }"#);
    let (before, after) = (models(SUPPLY), models(&renamed));
    let followed =
        before[0].staging().unwrap().following(before[1].table().unwrap(), after[1].table().unwrap()).unwrap();
    assert_snapshot!(serde_json::json!(followed.entities[0].mapping), @r#"{"table":"goods","fields":[{"from":"sku","name":"code"},{"from":"title","name":"label"}]}"#);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_inferred_model_accepts_its_file(rows in proptest::collection::vec(["-?[0-9]{1,22}|0[0-9]|", "[0-9]{1,4}[.,][0-9]{1,3}|-|1e-7", "2031-0[1-9]-1[0-9]( 10:00)?|1[0-9]/0[1-9]/2031|NULL|a"], 1..6)) {
        let lines = rows.iter().map(|row| row.join(";") + "\n").collect::<String>();
        let files = Memory::of(&[("r.csv", format!("id;rate;valid\n{lines}"))]);
        match infer(&files) {
            Ok(inferred) => {
                let model = sound(&text::write(&Model::Staging(inferred.model)));
                prop_assert_eq!(files.deliver(&model).map(|it| it.verdict.status), Ok(Status::Accepted));
            }
            Err(stop) => prop_assert!(matches!(stop, Stop::Asks(..)), "{:?}", stop),
        }
    }
}

#[test]
fn a_timeline_is_offered_though_a_row_lacks_its_key() {
    let periods = (0..15).map(|part| format!("p{part},2031-01-01,2031-02-01\np{part},2031-02-01,\n"));
    let data = format!("part,from,to\n{}p1,2031-01-15,2031-01-20\n,2031-01-01,\n", String::from_iter(periods));
    let said = inferred(&[("prices.csv", &data)]);
    assert!(said.contains("from to to is a timeline for each part, but for"), "{said}");
}
