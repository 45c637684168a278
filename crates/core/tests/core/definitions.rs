//! Schema definitions: their rules, their form, their messages and where those go.

use std::collections::BTreeMap;

use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::definition::{CommonModel, Definition, FormField, FormGroup, publish};
use schemawright_core::project::Project;
use schemawright_core::table::FieldType;
use schemawright_core::text;

use crate::check::problems;
use crate::{run, seeded};

fn every_setting() -> Project {
    text::read(include_str!("../../../../tests/fixtures/format-1.definitions.json")).file.unwrap().into_project()
}

fn meter(project: &Project) -> &Definition {
    project.models[0].definition().unwrap()
}

fn violations(message: &str) -> Vec<String> {
    let project = every_setting();
    run(&meter(&project).message_schema(&project.context(None).library).unwrap(), message).violations()
}

#[test]
fn the_customer_is_clean_and_has_each_mapping_type() {
    assert_eq!(problems(include_str!("../../../../examples/customer.json")), "");
    let project = every_setting();
    let (library, meter) = (project.context(None).library, meter(&project));
    let mappings: Vec<_> = meter.properties.iter().map(|it| it.mapping_type(library.type_of(meter))).collect();
    assert_eq!(mappings[..3], ["Property", "ForeignKey", "CustomData"]);
}

#[test]
fn the_common_model() {
    let common = CommonModel::with(&[]);
    assert_snapshot!(common.names().collect::<Vec<_>>().join(", "), @"Address, Asset, BOM Line, BOM Revision, Company, Expense Entry, File, Financial Account, Financial Transaction, Inventory Transaction, Invoice, Invoice Line, Journal Line, Lead, Location, Opportunity, Order Line, Organizational Unit, Package, Person, Price, Product, Production Planning Schedule, Project, Purchase Order, Sales Order, Schedule Line, Shipment, Shipment Line, Time Entry, Vendor Bill, Work Order");
    for entity_type in common.names().map(|name| common.get(name).unwrap()) {
        let mut names: Vec<_> = entity_type
            .properties
            .iter()
            .map(|it| &it.name)
            .chain(entity_type.lists.iter().map(|it| &it.name))
            .collect();
        names.sort();
        assert!(names.len() >= 7 && names.windows(2).all(|pair| pair[0] != pair[1]), "{}", entity_type.name);
    }
}

#[test]
fn what_a_definition_gets_wrong() {
    assert_snapshot!(problems(r#"{"schemawright": 1, "models": [
        {"kind": "definition", "name": "Vendor", "entityType": "Company", "subType": "Vendor", "transactionTypes": ["SaveVendor"]},
        {"kind": "definition", "name": "My Supplier", "entityType": "Company", "subType": "vendors",
         "properties": [{"name": "Nmae"}, {"name": "ShoeSize"}, {"name": "CreditLimit", "type": "text", "form": {"control": "date"}},
            {"name": "loyalty-tier", "custom": true, "form": {"control": "select"}},
            {"name": "Age", "custom": true, "type": "integer", "form": {"default": "old"}}],
         "foreignKeys": [{"name": "Age", "entityType": "Persn"}, {"name": "SiteId", "entityType": "Asset", "subType": "Big"}]},
        {"kind": "definition", "name": "Order", "entityType": "SalesOrder", "transactionTypes": ["SaveOrder"],
         "lists": [{"name": "Lines", "definition": "Vendor"}, {"name": "Things", "definition": "Vendor"}]}],
      "endpoints": [{"system": "CRM", "name": "Out", "role": "publisher", "transactionTypes": ["SaveVendor", "SaveOrdr"], "extension": "Gone"}]
    }"#), @r#"
    unrouted «"SaveVendor"» SaveVendor has a publisher, but no subscriber.
    incomplete «{"kind": "definition» Incomplete: give My Supplier a transaction type. Until then it can be saved, but no endpoint can use it. [Add "transactionTypes": ["SaveMySupplier"]]
    wrong-value «"My Supplier"» A name takes no spaces, and "My Supplier" has some. [Change to "MySupplier"]
    near-miss «"vendors"» Sub-types are exact, so "vendors" would be a second one beside "Vendor". [Change to "Vendor"]
    dangling «"Nmae"» Company has no central property "Nmae". Choose one, or switch on Custom. [Change to "Name"]
    dangling «{"name": "ShoeSize"}» Company has no central property "ShoeSize". Choose one, or switch on Custom. [Add "custom": true]
    not-applicable «"type"» The central property CreditLimit is decimal. Only a custom one has a type of its own. [Remove "type"]
    wrong-value «"date"» This control cannot give a value of the type decimal. [Change to "number"]
    naming «"loyalty-tier"» loyalty-tier is not in PascalCase, as the other names are. [Change to "LoyaltyTier"]
    missing «"form"» List what the drop-down offers.
    wrong-value «"old"» For this property, expected an integer, found "old".
    duplicate-name «"Age"» There is another property named "Age".
    dangling «"Persn"» There is no entity type "Persn". Choose another, or add it to the project's own. [Change to "Person"]
    not-applicable «"subType"» Asset takes no sub-type. [Remove "subType"]
    wrong-value «"Vendor"» Lines holds Order Line, but Vendor is of Company.
    dangling «"Things"» Sales Order has no list "Things". It has Lines.
    dangling «"SaveOrdr"» No definition has the transaction type "SaveOrdr", so CRM › Out cannot use it. [Change to "SaveOrder"]
    dangling «"Gone"» There is no extension "Gone".
    "#);
}

#[test]
fn lists_that_hold_each_other_are_refused() {
    assert_snapshot!(problems(r#"{"schemawright": 1, "entityTypes": [{"name": "Node", "lists": [{"name": "Nodes", "entityType": "Node"}]}],
        "models": [{"kind": "definition", "name": "Node", "entityType": "Node", "lists": [{"name": "Nodes", "definition": "Node"}], "transactionTypes": ["Save"]}]}"#), @r#"limit «"lists"» The lists hold each other, or go past the limit of 16 levels or 20000 properties."#);
}

#[test]
fn the_type_and_sub_type_stay_as_saved() {
    let saved = meter(&every_setting()).clone();
    let changes =
        |changed: Definition| changed.check_against(&saved).iter().map(|it| it.path.to_string()).collect::<Vec<_>>();
    assert_eq!(
        changes(Definition { entity_type: "Asset".into(), sub_type: "gas".into(), ..saved.clone() }),
        ["/entityType", "/subType"]
    );
    assert_eq!(changes(Definition { name: "Other".into(), ..saved.clone() }), [""; 0]);
}

#[test]
fn the_form_is_grouped_in_sequence_and_makes_a_valid_message() {
    let project = every_setting();
    let form = meter(&project).form(&project.context(None).library, &[]);
    let layout: Vec<_> =
        form.iter().map(|it| (&*it.name, it.fields.iter().map(FormField::label).collect::<Vec<_>>())).collect();
    assert_eq!(layout, [("Fitting", vec!["Fitted", "Size"]), ("Plate", vec!["Serial number"]), ("", vec!["Sealed"])]);

    let fill = |entries: [(&str, &str); 2]| {
        FormGroup::message(&form, &BTreeMap::from(entries.map(|(key, text)| (key.into(), text.into()))))
    };
    assert_snapshot!(format!("{:?}", fill([("Serial", " "), ("Size", "G5")]).unwrap_err()), @r#"{"Serial": "Serial number is required.", "Size": "For Size, expected \"G4\" or \"G6\", found \"G5\"."}"#);
    let message = fill([("Serial", "9007199254740993"), ("FittedAt", "2031-04-25T10:30")]).unwrap();
    assert_snapshot!(message, @r#"
    {
      "FittedAt": "2031-04-25T10:30:00Z",
      "Size": "G4",
      "Serial": 9007199254740993,
      "Sealed": true
    }
    "#);
    assert_eq!(violations(&message), [""; 0]);
}

#[test]
fn messages_are_checked_down_into_their_lists() {
    assert_snapshot!(violations(r#"{"Size": "G5", "Colour": 1, "Readings": [{"Day": "2032-02-29"}, {"Day": "2031-02-29", "ReaderId": 7}]}"#).join("\n"), @r#"
    1 mandatory /Serial: expected an integer, found nothing
    1 allowed-values /Size: expected "G4" or "G6", found "G5"
    1 unknown-key /Colour: expected only the schema's keys, found "Colour"
    1 pattern /Readings/1/Day: expected a date such as 2031-04-25, found "2031-02-29"
    1 type /Readings/1/ReaderId: expected text, found 7
    "#);
}

#[test]
fn a_message_goes_to_its_subscribers_with_the_related_data_alone() {
    let project = every_setting();
    let send =
        |transaction_type, message| publish(meter(&project), &project.context(None).library, transaction_type, message);
    let message = r#"{"Serial": 9007199254740993, "OwnerId": "nobody", "Readings": [{"ReaderId": "70001"}]}"#;
    let delivery = send("SaveMeter", message).unwrap();
    assert_eq!(delivery.receivers, project.endpoints[1..]);
    assert_snapshot!(delivery.envelope + &delivery.notes.join("\n"), @r#"
    {
      "transactionType": "SaveMeter",
      "definition": "Meter",
      "data": { "Serial": 9007199254740993, "OwnerId": "nobody", "Readings": [{ "ReaderId": "70001" }] },
      "relatedData": { "/Readings/0/ReaderId": { "Name": "Readers Ltd", "Region": null } }
    }
    /OwnerId: no valid, saved sample of Company has the key "nobody".
    "#);
    assert_eq!([send("DeleteMeter", message), send("SaveMeter", "{}")].map(|it| it.unwrap().receivers), [[], []]);
    assert_eq!(send("SaveVendor", message).unwrap_err(), r#"Meter has no transaction type "SaveVendor"."#);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_date_in_a_message_is_one_of_the_calendar(year in prop_oneof![1600..2400, (16..24).prop_map(|it| it * 100)], month in prop_oneof![Just(2), 0..14], day in prop_oneof![0..33, 28..32]) {
        let date = format!("{year}-{month:02}-{day:02}");
        let is_valid = violations(&format!(r#"{{"Serial": 1, "Readings": [{{"Day": "{date}"}}]}}"#)).is_empty();
        prop_assert_eq!(is_valid, FieldType::Date.read(&date).is_ok());
    }
}
