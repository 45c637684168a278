//! Edits that reach from one model to another.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::table::{Destination, Fielded, Store, Table};
use schemawright_core::text;
use schemawright_workspace::versions::{Head, MOST, thinned};
use schemawright_workspace::{Edit, Incoming, ModelId, OnClash, Version, Workspace};

fn import(workspace: &mut Workspace, text: &str, on_clash: OnClash) -> Vec<ModelId> {
    let mut settings = text::read(text).file.unwrap().into_project();
    let models =
        settings.models.drain(..).map(|model| Incoming { version: Version::of(model), is_sound: true }).collect();
    workspace.apply(Edit::Import { name: None, settings, folders: Vec::new(), models, on_clash })
}

fn open(text: &str) -> (Workspace, Vec<ModelId>) {
    let mut workspace = Workspace::default();
    let ids = import(&mut workspace, text, OnClash::KeepBoth);
    (workspace, ids)
}

/// With the ids of the orders and of their lines.
fn shop() -> (Workspace, ModelId, ModelId) {
    let (workspace, ids) = open(include_str!("../../../examples/shop.json"));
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
    workspace.apply(Edit::Configure {
        settings: Project { sync_destination: Some(Destination::Spanner), ..Project::default() },
        burst: None,
    });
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

const DEFINITIONS: &str = include_str!("../../../tests/fixtures/format-1.definitions.json");

#[test]
fn lists_and_endpoints_follow_renames_until_undone() {
    let (mut workspace, ids) = open(DEFINITIONS);
    let before = workspace.project(false);
    for (index, old, new) in [(1, r#""name": "Reading""#, r#""name": "Tally""#), (3, "Host", "Server")] {
        let model =
            text::read(&text::write(&before.models[index]).replace(old, new)).file.unwrap().into_model().unwrap();
        workspace.apply(Edit::Save { id: ids[index].clone(), model });
    }
    let after = workspace.project(false);
    assert_eq!((after.check(), &*after.endpoints[1].extension), (vec![], "Server"));
    assert_eq!(after.models[0].definition().unwrap().lists[0].definition, "Tally");
    workspace.undo();
    workspace.undo();
    assert_eq!(workspace.project(false), before);
}

#[test]
fn imported_models_stay_with_each_other_and_leave_saved_types_alone() {
    let theirs = DEFINITIONS
        .replace("On a wall", "Theirs")
        .replace("ReaderId", "ClerkId")
        .replace(r#""subType": "Gas""#, r#""subType": "Water""#);
    for (on_clash, item) in [(OnClash::KeepBoth, "Reading_2"), (OnClash::Replace, "Reading")] {
        let (mut workspace, _) = open(DEFINITIONS);
        let ids = import(&mut workspace, &theirs, on_clash);
        let meter = workspace.saved(&ids[0]).unwrap().model.as_ref().unwrap().definition().unwrap();
        assert_eq!((&*meter.name, &*meter.lists[0].definition), ("Meter_2", item));
    }
}

#[test]
fn entities_follow_their_tables() {
    let (mut workspace, ids) = open(include_str!("../../../tests/fixtures/format-1.entities.json"));
    save(&mut workspace, &ids[0], |table| {
        table.name = "purchases".to_owned();
        table.rename_field(0, "number");
        table.rename_field(1, "client");
    });
    let problems: Vec<_> = workspace.project(false).check().iter().map(|it| it.path.to_string()).collect();
    assert_eq!(problems, ["/models/4/query"]);
}

#[test]
fn a_restored_version_is_one_undo_step_and_leaves_drafts() {
    let (mut workspace, orders, lines) = shop();
    let (first, (manifest, _)) = (workspace.snapshot(), workspace.manifest());
    save(&mut workspace, &orders, |it| it.description = "Saved later".to_owned());
    workspace.apply(Edit::Delete(lines));
    assert_eq!(workspace.manifest().0.summary(&manifest), "Saved orders · Deleted order_lines");
    let draft = Table { description: "Unsaved".to_owned(), ..table(&workspace, &orders) };
    workspace.apply(Edit::Draft { id: orders.clone(), version: Version::of(Model::Table(draft.clone())), burst: None });
    let second = workspace.snapshot();
    workspace.apply(Edit::Restore(first.clone()));
    assert_eq!((workspace.snapshot(), table(&workspace, &orders)), (first, draft));
    workspace.undo();
    assert_eq!(workspace.snapshot(), second);
}

#[test]
fn thinning_keeps_the_first_the_named_and_the_recent_versions_within_its_bound() {
    let mut heads = Vec::new();
    for number in 0..2000 {
        let name = if number == 77 { "Release" } else { "" }.to_owned();
        heads.push(Head { id: number.to_string(), time: f64::from(number), name, ..Head::default() });
        let gone: Vec<String> = thinned(&heads).into_iter().map(str::to_owned).collect();
        heads.retain(|it| !gone.contains(&it.id));
        assert!(heads.len() <= MOST + 1);
    }
    assert!([0, 77].into_iter().chain(1950..2000).all(|number| heads.iter().any(|it| it.id == number.to_string())));
    assert!(
        heads.windows(2).all(|pair| pair[1].time - pair[0].time <= (2000.0 - pair[0].time) / 3.0 + 1.0),
        "{heads:?}"
    );
}
