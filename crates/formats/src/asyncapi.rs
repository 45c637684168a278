//! A project's transaction types and endpoints as AsyncAPI 3: a channel for each type, and an operation for each endpoint
//! that uses it.

use schemawright_core::definition::Role;
use schemawright_core::project::{Project, unused_name};
use serde_json::{Map, Value, json};

use crate::json_schema;

/// Fails with a sentence.
pub fn export(project: &Project) -> Result<Value, String> {
    let library = project.context(None).library;
    let (mut messages, mut channels, mut operations) = (Map::new(), Map::new(), Map::new());
    let mut carried = Vec::new();
    for &definition in library.definitions.iter().filter(|definition| definition.is_complete()) {
        let mut payload = json_schema::export(&definition.message_schema(&library)?).value;
        // What is left means the same in draft 7, on which AsyncAPI builds.
        if let Some(keywords) = payload.as_object_mut() {
            keywords.retain(|keyword, _| !keyword.starts_with('$'));
        }
        carried.push((
            definition,
            add(&mut messages, &definition.name, json!({ "name": definition.name, "payload": payload })),
        ));
    }
    for name in library.transaction_types() {
        let own = carried.iter().filter(|(definition, _)| definition.transaction_types.iter().any(|own| own == name));
        let own: Map<_, _> =
            own.map(|(_, id)| (id.clone(), json!({ "$ref": format!("#/components/messages/{id}") }))).collect();
        // In an address, braces would be parameters, and a query or a fragment is not allowed.
        let address = name.replace(['{', '}', '?', '#'], "_");
        let channel = add(&mut channels, name, json!({ "address": address, "title": name, "messages": own }));
        for (role, action) in [(Role::Publisher, "send"), (Role::Subscriber, "receive")] {
            for endpoint in library.endpoints_of(name, role) {
                let mut operation = json!({
                    "action": action,
                    "title": endpoint.name,
                    "tags": [{ "name": endpoint.system }],
                    "channel": { "$ref": format!("#/channels/{channel}") },
                });
                if !endpoint.extension.is_empty() {
                    operation["x-host-type-extension"] = endpoint.extension.as_str().into();
                }
                add(&mut operations, &format!("{}.{}.{name}", endpoint.system, endpoint.name), operation);
            }
        }
    }
    let title = if project.name.is_empty() { "Schema definitions" } else { &project.name };
    Ok(json!({
        "asyncapi": "3.0.0",
        "info": { "title": title, "version": "1" },
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
        "components": { "messages": messages },
    }))
}

/// Under an id that is as near to `name` as AsyncAPI allows, which it returns.
fn add(entries: &mut Map<String, Value>, name: &str, entry: Value) -> String {
    let allowed = name.replace(|it: char| !it.is_ascii_alphanumeric() && !".-_".contains(it), "_");
    let id = unused_name(&allowed, |id| entries.contains_key(id));
    entries.insert(id.clone(), entry);
    id
}
