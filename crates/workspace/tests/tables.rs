//! Edits that reach from one table to another.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

use schemawright_core::model::Model;
use schemawright_core::table::{Destination, Store, Table};
use schemawright_core::text;
use schemawright_workspace::{Edit, Incoming, ModelId, OnClash, Version, Workspace};

/// With the ids of the orders and of their lines.
fn shop() -> (Workspace, ModelId, ModelId) {
    let models = text::read(include_str!("../../../examples/shop.json")).file.unwrap().into_project().models;
    let models = models.into_iter().map(|model| Incoming { version: Version::of(model), is_sound: true }).collect();
    let mut workspace = Workspace::default();
    let ids = workspace.apply(Edit::Import {
        name: None,
        destination: None,
        folders: Vec::new(),
        models,
        on_clash: OnClash::KeepBoth,
    });
    (workspace, ids[0].clone(), ids[1].clone())
}

fn table(workspace: &Workspace, id: &ModelId) -> Table {
    workspace.current(id).unwrap().table().unwrap().clone()
}

fn save(workspace: &mut Workspace, id: &ModelId, change: impl FnOnce(&mut Table)) {
    let mut table = table(workspace, id);
    change(&mut table);
    workspace.apply(Edit::Save { id: id.clone(), model: Model::Table(table) });
}

#[test]
fn a_rename_is_followed_by_other_tables_and_their_drafts() {
    let (mut workspace, orders, lines) = shop();
    let draft = Table { description: "unsaved".to_owned(), ..table(&workspace, &lines) };
    workspace.apply(Edit::Draft { id: lines.clone(), version: Version::of(Model::Table(draft)), burst: None });
    save(&mut workspace, &orders, |table| {
        (table.schema, table.name) = ("sales".to_owned(), "purchases".to_owned());
        table.rename_field(0, "number");
    });
    assert!(workspace.has_draft(&lines) && !workspace.is_stale(&lines));
    assert_eq!([true, false].map(|with_drafts| workspace.project(with_drafts).check()), [[], []]);
    assert_eq!(table(&workspace, &lines).relations[0].to, ["number"]);
}

#[test]
fn undo_brings_back_a_related_field_and_its_relation() {
    let (mut workspace, orders, lines) = shop();
    let (before, mut without) = (workspace.project(false), table(&workspace, &orders));
    without.remove_field(0);
    assert_eq!(workspace.foresee(&orders, &Model::Table(without)).1, ["order_lines loses its relation from order_id."]);
    for id in [&orders, &lines] {
        save(&mut workspace, id, |table| table.remove_field(0));
        assert_eq!(table(&workspace, &lines).relations, []);
        workspace.undo();
        assert_eq!(workspace.project(false), before);
    }
}

#[test]
fn duplicating_makes_the_twin_and_then_keeps_it_up_to_date() {
    let (mut workspace, _, lines) = shop();
    workspace.apply(Edit::SetDestination(Some(Destination::Spanner)));
    let changes: [fn(&mut Table); 2] = [
        |table| {
            (table.store, table.sync, table.relations) =
                (Store::Datastore, Some(schemawright_core::table::Mirroring::default()), Vec::new());
        },
        |table| table.rename_field(2, "price"),
    ];
    for change in changes {
        save(&mut workspace, &lines, change);
        assert_eq!(workspace.project(false).check().len(), 1);
        workspace.apply(Edit::Twins(vec![lines.clone()]));
        assert_eq!((workspace.project(false).check(), workspace.entries().len()), (vec![], 3));
    }
}
