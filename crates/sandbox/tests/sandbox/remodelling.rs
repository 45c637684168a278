//! Rows through a change of the models.

use insta::assert_snapshot;
use schemawright_core::table::{Field, FieldType, Fielded, Store, Table};
use schemawright_core::text;
use schemawright_sandbox::Sandbox;

use crate::{EVERY_SETTING, SHOP, User};

fn shop() -> User {
    let mut user = User::new(SHOP, "order_lines");
    user.load("INSERT INTO orders (id, buyer) VALUES (1, 'Ada'), (2, 'Grace'); INSERT INTO order_lines VALUES (1, 1, 0.5), (2, 1, 0.0625);");
    user
}

/// Changes the first table, and returns the losses.
fn remodel(user: &mut User, change: impl FnOnce(&mut Table)) -> String {
    let mut project = text::read(user.sandbox.models()).file.unwrap().into_project();
    change(project.models[0].table_mut().unwrap());
    let losses;
    (user.sandbox, losses) = user.sandbox.remodel(&text::write(&project)).unwrap();
    losses.join("\n")
}

#[test]
fn rows_follow_renames_new_fields_and_wider_types_and_their_undoing() {
    let mut user = shop();
    let losses = remodel(&mut user, |table| {
        table.formerly.record("orders", "sales");
        "sales".clone_into(&mut table.name);
        table.rename_field(1, "customer");
        table.fields[1].field_type = FieldType::Text;
        table.fields.push(Field {
            mandatory: true,
            default: FieldType::INTEGER.typed("5"),
            ..Field::new("rank", FieldType::INTEGER)
        });
    });
    assert_eq!(
        (losses, user.open("sales", Store::Relational).rows("customer rank")),
        (String::new(), "Ada|5 Grace|5".to_owned())
    );
    let (sandbox, losses) = user.sandbox.remodel(SHOP).unwrap();
    user.sandbox = sandbox;
    assert_eq!(
        (losses, user.open("orders", Store::Relational).rows("buyer")),
        (vec!["sales loses rank, with its 2 values.".to_owned()], "Ada Grace".to_owned())
    );
}

#[test]
fn values_stay_with_fields_that_exchange_their_names() {
    let mut user = shop();
    remodel(&mut user, |table| {
        for (index, name) in [(1, "spare"), (2, "buyer"), (1, "state")] {
            table.rename_field(index, name);
        }
    });
    assert_eq!(user.open("orders", Store::Relational).rows("state buyer"), "Ada|A Grace|A");
    user.sandbox = user.sandbox.remodel(SHOP).unwrap().0;
    assert_eq!(user.rows("buyer"), "Ada Grace");
}

#[test]
fn a_stored_sandbox_of_the_first_release_opens_whole() {
    let mut user = User::new(SHOP, "order_lines");
    let losses;
    (user.sandbox, losses) =
        Sandbox::open(include_bytes!("../../../../tests/fixtures/format-1.sandbox")).unwrap().remodel(SHOP).unwrap();
    assert_eq!((losses, user.rows("order_id amount")), (vec![], "1|0.5000 2|0.0625".to_owned()));
}

#[test]
fn each_loss_is_named() {
    let changes: [fn(&mut Table); 3] = [
        |table| table.remove_field(1),
        |table| table.fields[1].field_type = FieldType::Varchar(3),
        |table| "others".clone_into(&mut table.name),
    ];
    assert_snapshot!(changes.map(|change| remodel(&mut shop(), change)).join("\n"), @"
    orders loses buyer, with its 2 values.
    2 rows would be deleted for no longer fitting (first of all, orders.buyer: expected at most 3 characters, found 5; order_lines.order_id: no row of orders has id 2).
    orders is gone, with its 2 rows.
    ");
}

#[test]
fn counters_and_translations_go_on_where_they_were() {
    let mut user = User::new(EVERY_SETTING, "order");
    user.insert("");
    user.sql(r#"DELETE FROM "order"; INSERT INTO port VALUES ('A', 'Cologne', 'Köln', NULL); INSERT INTO port_texts VALUES ('A', 'about', 'de', 'See')"#);
    let mut project = text::read(EVERY_SETTING).file.unwrap().into_project();
    let port = project.models[2].table_mut().unwrap();
    ["id", "title", "story"].into_iter().enumerate().for_each(|(index, name)| port.rename_field(index, name));
    "words".clone_into(&mut port.fields[2].translation.as_mut().unwrap().dictionary);
    project.models[1].table_mut().unwrap().relations.clear();
    let losses;
    (user.sandbox, losses) = user.sandbox.remodel(&text::write(&project)).unwrap();
    user.insert("");
    assert_eq!((losses, user.rows("id")), (vec![], "11".to_owned()));
    "de".clone_into(&mut user.view.language);
    assert_eq!(user.open("port", Store::Relational).rows("story title_en title"), "See|Cologne|Köln");
}
