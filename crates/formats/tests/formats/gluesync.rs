//! Gluesync configurations, in and out.

use insta::assert_snapshot;
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::text;
use schemawright_formats::gluesync::{export, import, is_config};
use serde_json::{Value, json};

const CONFIG: &str = include_str!("../../../../tests/fixtures/gluesync.json");

fn project(config: &str) -> (Project, Vec<String>) {
    assert!(is_config(config));
    let (text, secrets) = text::take_secrets(&import(config).unwrap(), String::new);
    assert!(!text.contains("hunter2") && !text::check(&text).has_errors(), "{text}");
    (text::read(&text).file.unwrap().into_project(), secrets.into_iter().map(|it| it.value).collect())
}

#[test]
fn a_configuration_comes_back_without_its_credentials() {
    let (project, secrets) = project(CONFIG);
    assert_eq!(secrets, ["hunter2-source", "hunter2-target", "http://ada:hunter2@proxy.example.com"]);
    let mut expected: Value = CONFIG.parse().unwrap();
    expected.as_object_mut().unwrap().retain(|key, _| !key.ends_with("Password"));
    expected["proxy"] = json!({ "port": 8080 });
    assert_eq!(export(&project), expected);
    let root = project.models[3].entity().unwrap().data_modeling.clone().unwrap();
    let outline: Vec<_> =
        root.all()[1..].iter().map(|it| format!("{}, {} {}", it.describe(), it.shape.label(), it.name)).collect();
    assert_snapshot!(outline.join("\n"), @"
    One Buyers on id = buyerId, an object buyer
    Many Lines on orderId = id, an array lines
    One Items on id = itemId, flattened in
    ");
}

#[test]
fn entities_made_here_come_back_with_their_meaning() {
    let ours =
        text::read(include_str!("../../../../tests/fixtures/format-1.entities.json")).file.unwrap().into_project();
    let meaning = |project: &Project| -> Vec<String> {
        let entities = project.models.iter().filter_map(Model::entity);
        let sources = |root: &schemawright_core::entity::Source| {
            root.all()
                .iter()
                .map(|it| format!("{:?}", (it.describe(), it.shape, &it.name, &it.mapping)))
                .collect::<Vec<_>>()
        };
        entities
            .map(|it| format!("{:?}", (&it.name, &it.query, &it.key, &it.scope, it.root().map(|root| sources(&root)))))
            .collect()
    };
    assert_eq!(meaning(&project(&export(&ours).to_string()).0), meaning(&ours));
}

#[test]
fn a_fragment_is_read_as_a_bare_map_is() {
    let fragment = r#""Drivers": { "mapping": {"ID": "id"}, "table": "DRIVERS", "schema": "FLEET", "type": "drivers", "scope": "north" },"#;
    assert_eq!(project(fragment), project(&format!("// ours\n{{{fragment}}}")));
    assert!(!is_config(r#"{"reading": {"type": "heat", "value": 3}}"#));
    assert_snapshot!(import(&CONFIG.replace("o.id = l.orderId", "o.id >= l.orderId")).unwrap_err(), @r#"In the entity Orders: dbo.Lines is joined on "o.id >= l.orderId", but only "a.column = l.column" can be read."#);
}

#[test]
fn credentials_go_by_their_own_key_or_their_shape() {
    let (project, secrets) = project(
        r#""sourcePassword": "hunter2", "entitiesKeyMapping": {"Tokens": {"prefix": "T", "suffix": "z"}, "Gone": {"password": "hunter2"}},
        "Tokens": {"table": "T", "type": "t", "batch": 5, "url": "jdbc:oracle:thin:ada/hunter2@db", "dsn": "Uid=hunter2;Db=x",
            "accountKey": "hunter2", "headers": [{"name": "Authorization", "value": "hunter2"}]},"#,
    );
    let config = export(&project);
    assert_eq!((secrets.len(), &config["sourceEntities"]["Tokens"]["batch"]), (6, &json!(5)));
    assert_eq!(config["entitiesKeyMapping"]["Tokens"], json!({ "prefix": "T", "suffix": "z" }));
}
