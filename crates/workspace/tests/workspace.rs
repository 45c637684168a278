//! Tabs acting as users, over a map that stands for the database.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

use schemawright_core::model::Model;
use schemawright_core::payload::{Item, ItemType, Schema};
use schemawright_core::project::{Folder, Project};
use schemawright_workspace::{Decision, Edit, Incoming, ModelId, OnClash, Records, Tab, Version, Workspace};

fn open(tab: &str, database: &Records) -> Workspace {
    Workspace::open(Tab { id: tab.to_owned(), earlier: Vec::new() }, database)
}

fn reload(tab: &str, database: &Records) -> Workspace {
    Workspace::open(Tab { id: format!("{tab}-again"), earlier: vec![tab.to_owned()] }, database)
}

fn flush(workspace: &mut Workspace, database: &mut Records) {
    while workspace.has_unstored() {
        let (writes, mut next) = (workspace.take_writes(), database.clone());
        let is_stored = writes.iter().all(|write| {
            let decision = write.decide(database.get(&write.record).map(|text| &**text));
            match decision {
                Decision::Put(text) => drop(next.insert(write.record.clone(), text.into())),
                Decision::Delete => drop(next.remove(&write.record)),
                Decision::Leave | Decision::Conflict => {}
            }
            decision != Decision::Conflict
        });
        workspace.settle(writes, is_stored);
        if is_stored { *database = next } else { workspace.merge(database) }
    }
}

fn model(name: &str, description: &str) -> Model {
    Model::Payload(Schema {
        description: description.to_owned(),
        root: Item::new(ItemType::Ignore),
        ..Schema::new(name)
    })
}

fn add(workspace: &mut Workspace, name: &str) -> ModelId {
    let id = workspace.new_id();
    workspace.apply(Edit::Save { id: id.clone(), model: model(name, "") });
    id
}

fn draft(workspace: &mut Workspace, id: &ModelId, description: &str) {
    workspace.apply(Edit::Draft { id: id.clone(), version: Version::of(model("m", description)), burst: None });
}

fn description(workspace: &Workspace, id: &ModelId) -> String {
    workspace.current(id).unwrap().schema().unwrap().description.clone()
}

fn names(workspace: &Workspace) -> Vec<String> {
    workspace.entries().into_iter().map(|entry| entry.identity.name).collect()
}

/// A database with one model, and two tabs on it.
fn two_tabs() -> (Records, ModelId, Workspace, Workspace) {
    let (mut database, mut first) = (Records::new(), open("a", &Records::new()));
    let id = add(&mut first, "m");
    flush(&mut first, &mut database);
    let second = open("b", &database);
    (database, id, first, second)
}

#[test]
fn what_two_tabs_add_both_survives() {
    let (mut database, _, mut first, mut second) = two_tabs();
    for (tab, name) in [(&mut first, "x"), (&mut second, "y")] {
        add(tab, name);
        tab.apply(Edit::AddFolder(Folder::device_type(name)));
        flush(tab, &mut database);
    }
    let reopened = open("c", &database);
    assert_eq!(names(&reopened), ["m", "x", "y"]);
    assert_eq!(reopened.project(false).device_types.len(), 2);
}

#[test]
fn the_later_save_of_one_model_becomes_a_stale_draft() {
    let (mut database, id, mut first, mut second) = two_tabs();
    for (tab, text) in [(&mut first, "first"), (&mut second, "second")] {
        tab.apply(Edit::Save { id: id.clone(), model: model("m", text) });
        flush(tab, &mut database);
    }
    for later in [second, reload("b", &database)] {
        assert!(later.is_stale(&id));
        assert_eq!(description(&later, &id), "second");
        assert_eq!(later.saved(&id).unwrap().model, Some(model("m", "first")));
    }
}

#[test]
fn a_deletion_gives_way_to_another_tabs_save() {
    let (mut database, id, mut first, mut second) = two_tabs();
    first.apply(Edit::Save { id: id.clone(), model: model("m", "kept") });
    flush(&mut first, &mut database);
    second.apply(Edit::Delete(id.clone()));
    flush(&mut second, &mut database);
    assert_eq!(description(&open("c", &database), &id), "kept");
}

#[test]
fn a_stale_tab_writes_nothing_and_cannot_undo_over_another() {
    let (mut database, id, mut first, mut second) = two_tabs();
    second.apply(Edit::Save { id: id.clone(), model: model("m", "newer") });
    flush(&mut second, &mut database);
    first.merge(&database);
    assert!(!first.has_unstored() && !first.can_undo());
    assert_eq!(description(&first, &id), "newer");
}

#[test]
fn each_tab_gets_its_own_draft_back() {
    let (mut database, id, mut first, mut second) = two_tabs();
    for (tab, text) in [(&mut first, "first"), (&mut second, "second")] {
        draft(tab, &id, text);
        flush(tab, &mut database);
    }
    assert_eq!(["a", "b"].map(|tab| description(&reload(tab, &database), &id)), ["first", "second"]);
}

#[test]
fn a_draft_that_another_tab_discards_is_kept_for_the_tab_that_has_it_open() {
    let (mut database, id, mut first, _) = two_tabs();
    draft(&mut first, &id, "open");
    flush(&mut first, &mut database);
    let mut third = open("c", &database);
    third.apply(Edit::Discard(id.clone()));
    flush(&mut third, &mut database);
    first.merge(&database);
    flush(&mut first, &mut database);
    assert_eq!(description(&reload("a", &database), &id), "open");
}

#[test]
fn a_reloaded_tab_keeps_its_draft_when_another_discards_it() {
    let (mut database, id, mut first, _) = two_tabs();
    draft(&mut first, &id, "open");
    flush(&mut first, &mut database);
    let (mut reloaded, mut third) = (reload("a", &database), open("c", &database));
    third.apply(Edit::Discard(id.clone()));
    flush(&mut third, &mut database);
    reloaded.merge(&database);
    flush(&mut reloaded, &mut database);
    assert_eq!(description(&open("d", &database), &id), "open");
}

#[test]
fn after_a_swap_another_tabs_draft_cannot_land_on_the_other_model() {
    let (mut database, id, mut first, mut second) = two_tabs();
    draft(&mut second, &id, "draft");
    let other = add(&mut first, "n");
    first.apply(Edit::Swap(id.clone(), other));
    flush(&mut first, &mut database);
    assert_eq!(names(&first), ["n", "m"]);
    second.merge(&database);
    assert!(second.is_stale(&id) && second.saved(&id).is_none());
}

#[test]
fn unreadable_records_are_listed_and_never_written_over() {
    let (mut database, id, mut first, _) = two_tabs();
    let damaged = [(format!("model/{id}"), "{\"schemawright\": 9}"), ("project".to_owned(), "{oops")];
    database.extend(damaged.clone().map(|(record, text)| (record, text.into())));
    first.apply(Edit::Save { id: id.clone(), model: model("m", "mine") });
    first.apply(Edit::RenameProject("other".to_owned()));
    flush(&mut first, &mut database);
    assert!(damaged.iter().all(|(record, text)| *database[record] == **text));
    assert_eq!((first.unreadable().count(), description(&first, &id)), (2, "mine".to_owned()));
}

#[test]
fn one_undo_takes_back_an_import() {
    for (on_clash, expected) in [(OnClash::KeepBoth, "m m_2 n"), (OnClash::Replace, "m n"), (OnClash::Skip, "m n")] {
        let (mut database, id, mut first, _) = two_tabs();
        let before = database.clone();
        let models =
            Vec::from(["m", "n"].map(|name| Incoming { version: Version::of(model(name, "new")), is_sound: true }));
        assert_eq!(first.clashes(&models).len(), 1);
        first.apply(Edit::Import {
            name: None,
            settings: Project::default(),
            folders: vec![Folder::device_type("Pump")],
            models,
            on_clash,
        });
        flush(&mut first, &mut database);
        assert_eq!(names(&first).join(" "), expected);
        assert_eq!(description(&first, &id) == "new", on_clash == OnClash::Replace);
        first.undo();
        flush(&mut first, &mut database);
        assert_eq!(database, before);
    }
}

#[test]
fn renaming_a_folder_follows_models_and_broken_drafts() {
    let (_, id, mut first, _) = two_tabs();
    let version = Version::read("{\"deviceType\": \"Device\", oops", Some(&model("m", "").identity()));
    first.apply(Edit::Draft { id: id.clone(), version, burst: None });
    first.apply(Edit::RenameFolder { from: Folder::device_type("Device"), to: Folder::device_type("Kiln") });
    assert_eq!(
        Vec::from_iter(first.folders()),
        [Folder::device_type("Kiln"), Folder::message_type("Kiln", "Messages")]
    );
    assert_eq!(&**first.current(&id).unwrap().text(), "{\"deviceType\": \"Kiln\", oops");
    assert!(!first.is_stale(&id));
}

#[test]
fn a_burst_of_typing_is_one_step() {
    let (_, id, mut first, _) = two_tabs();
    for text in ["a", "ab", "abc"] {
        first.apply(Edit::Draft {
            id: id.clone(),
            version: Version::of(model("m", text)),
            burst: Some("word".to_owned()),
        });
    }
    assert_eq!(first.undo(), Some(id.clone()));
    assert!(!first.has_draft(&id));
    first.redo();
    assert_eq!(description(&first, &id), "abc");
}

/// These records are as format 1 stored them, and must open in every later release.
#[test]
fn stored_records_of_format_1_open() {
    let records: Records = serde_json::from_str(include_str!("../../../tests/fixtures/format-1.records.json")).unwrap();
    let workspace = open("z", &records);
    assert_eq!((workspace.name(), workspace.unreadable().count(), workspace.folders().len()), ("Plant", 0, 3));
    assert_eq!(names(&workspace), ["m", "new"]);
    assert_eq!(&**workspace.current(&workspace.entries()[1].id).unwrap().text(), "{ oops");
}

#[test]
fn what_two_tabs_do_to_the_settings_both_survives() {
    let configure = |tab: &mut Workspace, database: &mut Records, systems: &[&str], places: &str| {
        let endpoints = systems.iter().map(|it| format!(r#"{{"system": "{it}", "name": "In", "role": "subscriber"}}"#));
        let endpoints = endpoints.collect::<Vec<_>>().join(",");
        let file =
            format!(r#"{{"schemawright": 1, "endpoints": [{endpoints}], "diagram": {{{places}}}, "models": []}}"#);
        let settings = schemawright_core::text::read(&file).file.unwrap().into_project();
        tab.apply(Edit::Configure { settings, burst: None });
        flush(tab, database);
    };
    let (mut database, _, mut first, _) = two_tabs();
    configure(&mut first, &mut database, &["old", "kept"], "");
    let mut second = open("b", &database);
    configure(&mut first, &mut database, &["old", "kept", "ERP"], r#""a": {"x": 1, "y": 1}"#);
    configure(&mut second, &mut database, &["kept", "CRM"], r#""b": {"x": 2, "y": 2}"#);
    let settings = open("c", &database).settings();
    assert_eq!(settings.endpoints.iter().map(|it| &it.system).collect::<Vec<_>>(), ["kept", "ERP", "CRM"]);
    assert_eq!(["a", "b"].map(|key| settings.diagram.get(key)), [Some([1, 1]), Some([2, 2])]);
}
