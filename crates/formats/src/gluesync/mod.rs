//! The configuration of Gluesync 1.x, in and out. What means nothing here is kept, and written again; credentials are not.

mod credentials;
mod levels;

use schemawright_core::entity::{Entity, KeyRule, Mapping};
use schemawright_core::extension::Extension;
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::text;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

const ENTITIES: &str = "sourceEntities";
const KEYS: &str = "entitiesKeyMapping";
const NAME: &str = "Gluesync";

/// Whether `text` is a whole configuration, or entities alone.
pub fn is_config(text: &str) -> bool {
    let is_setting = |key: &str| key == KEYS || key.starts_with("source") || key.starts_with("target");
    let are_entities =
        |all: Object| all.values().any(is_entity) && all.iter().all(|(key, value)| is_entity(value) || is_setting(key));
    text.contains(&format!("\"{ENTITIES}\""))
        || (text.len() < 1 << 20 && text::loose_object(text).is_ok_and(are_entities))
}

fn is_entity(value: &Value) -> bool {
    value["type"].is_string() && ["table", "query", "dataModeling"].iter().any(|key| value.get(key).is_some())
}

/// The text of a project, with any credentials as the values of an extension's secure settings. It must go through
/// [`text::take_secrets`] before anything else sees it. Fails with a sentence.
pub fn import(text: &str) -> Result<String, String> {
    let (mut rest, mut reader) = (text::loose_object(text)?, Reader::default());
    let mut keys: Object = take(&mut rest, KEYS)?;
    if !rest.contains_key(ENTITIES) {
        let (entities, settings): (Object, Object) = rest.into_iter().partition(|(_, value)| is_entity(value));
        rest = settings.into_iter().chain([(ENTITIES.to_owned(), entities.into())]).collect();
    }
    let entity = |(name, value): (String, Value)| {
        let mut rule: Object = take(&mut keys, &name)?;
        let key = KeyRule {
            prefix: take(&mut rule, "prefix")?,
            separator: take(&mut rule, "separator")?,
            fields: take(&mut rule, "fields")?,
        };
        keys.extend((!rule.is_empty()).then(|| (name.clone(), rule.into())));
        reader.entity(&name, value, key).map(Model::Entity).map_err(|why| format!("In the entity {name}: {why}"))
    };
    let mut models =
        take::<Object>(&mut rest, ENTITIES)?.into_iter().map(entity).collect::<Result<Vec<_>, String>>()?;
    let mut rest = reader.keep(rest, "");
    // An entity's name says nothing of its rule, though it be Tokens.
    let without_credentials = |(name, rule): (String, Value)| match rule {
        Value::Object(rule) => Object::from_iter([(name.clone(), reader.keep(rule, &name).into())]),
        other => reader.keep(Object::from_iter([(name, other)]), KEYS),
    };
    let keys: Object = keys.into_iter().flat_map(without_credentials).collect();
    rest.extend((!keys.is_empty()).then(|| (KEYS.to_owned(), keys.into())));
    let gluesync = written(rest);
    models.extend(
        (!reader.credentials.is_empty())
            .then(|| Model::Extension(Extension { name: NAME.to_owned(), ..Extension::default() })),
    );
    let mut project = json!(Project { gluesync, ..Project::new(NAME, [], models) });
    if let Some(extension) =
        project["models"].as_array_mut().and_then(|it| it.last_mut()).filter(|_| !reader.credentials.is_empty())
    {
        extension["secureSettings"] = reader.credentials.into();
    }
    Ok(text::write(&project))
}

pub fn export(project: &Project) -> Value {
    let (mut config, mut entities) = (kept(&project.gluesync), Object::new());
    let mut keys: Object = take(&mut config, KEYS).unwrap_or_default();
    for entity in project.models.iter().filter_map(Model::entity) {
        let known = json!({
            "table": entity.table, "schema": entity.schema, "mapping": entity.mapping, "query": entity.query,
            "dataModeling": entity.data_modeling.as_deref().map(levels::write), "type": entity.document_type, "scope": entity.scope,
        });
        entities.insert(entity.name.clone(), overlaid(kept(&entity.gluesync), known));
        let mut rule: Object = take(&mut keys, &entity.name).unwrap_or_default();
        rule.extend(json!(entity.key).as_object().cloned().unwrap_or_default());
        keys.extend((!rule.is_empty()).then(|| (entity.name.clone(), rule.into())));
    }
    overlaid(config, json!({ ENTITIES: entities, KEYS: Some(keys).filter(|keys| !keys.is_empty()) }))
}

#[derive(Default)]
struct Reader {
    credentials: Vec<Value>,
}

impl Reader {
    fn entity(&mut self, name: &str, value: Value, key: KeyRule) -> Result<Entity, String> {
        let Value::Object(mut rest) = value else { return Err("it is not an object.".to_owned()) };
        let levels: Option<Vec<Object>> = take(&mut rest, "dataModeling")?;
        let (mapping, query): (Option<Mapping>, Option<String>) =
            (take(&mut rest, "mapping")?, take(&mut rest, "query")?);
        // Beside a query or levels, a table and a schema mean nothing, and are only kept.
        let mut source =
            |key| if query.is_some() || levels.is_some() { Ok(String::new()) } else { take(&mut rest, key) };
        Ok(Entity {
            table: source("table")?,
            schema: source("schema")?,
            document_type: take(&mut rest, "type")?,
            scope: take(&mut rest, "scope")?,
            data_modeling: levels.map(|levels| levels::read(levels, name, self).map(Box::new)).transpose()?,
            gluesync: written(self.keep(rest, name)),
            mapping,
            query,
            key,
            ..Entity::new(name)
        })
    }

    /// `rest`, less its credentials.
    fn keep(&mut self, mut rest: Object, place: &str) -> Object {
        credentials::take_from(&mut rest, place, false, &mut self.credentials);
        rest
    }
}

/// The message names no value, which may be a secret.
fn take<T: DeserializeOwned + Default>(object: &mut Object, key: &str) -> Result<T, String> {
    let value = object.shift_remove(key).filter(|value| !value.is_null());
    value.map_or_else(
        || Ok(T::default()),
        |value| serde_json::from_value(value).map_err(|_| format!("\"{key}\" has a value of the wrong kind.")),
    )
}

/// As a model keeps it.
fn written(rest: Object) -> String {
    if rest.is_empty() { String::new() } else { Value::Object(rest).to_string() }
}

fn kept(text: &str) -> Object {
    serde_json::from_str(text).unwrap_or_default()
}

/// With those of the `known` keys that have something to say.
fn overlaid(mut object: Object, known: Value) -> Value {
    if let Value::Object(known) = known {
        object.extend(known.into_iter().filter(|(_, value)| !value.is_null() && value != ""));
    }
    object.into()
}
