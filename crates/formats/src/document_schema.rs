//! The JSON Schema of a replication entity's documents.

use schemawright_core::entity::{Member, Plan, Shape, TYPE_KEY};
use schemawright_core::table::Family;
use serde_json::{Map, Value, json};

pub fn export(plan: &Plan<'_>) -> Value {
    let mut properties = Map::from_iter([(TYPE_KEY.to_owned(), json!({ "const": plan.document_type }))]);
    add_properties(&plan.root, true, &mut properties);
    let mut schema = object(&properties, &json!("object"));
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    schema
}

fn object(properties: &Map<String, Value>, types: &Value) -> Value {
    let required: Vec<_> = properties.keys().collect();
    json!({ "type": types, "properties": properties, "required": required, "additionalProperties": false })
}

/// The fields of a flattened member are null where it has no row, so none of them is certain.
fn add_properties(member: &Member<'_>, has_row: bool, properties: &mut Map<String, Value>) {
    for (column, key) in &member.fields {
        let column = &member.columns[*column];
        let name = match column.field_type.family() {
            Family::Boolean => "boolean",
            Family::Integer => "integer",
            family if family.is_number() => "number",
            _ => "string",
        };
        let types =
            if has_row && member.table.is_mandatory(&column.name) { json!(name) } else { json!([name, "null"]) };
        properties.insert(key.clone(), json!({ "type": types }));
    }
    for embed in &member.embeds {
        let mut own = Map::new();
        add_properties(embed, embed.shape != Shape::Flat, &mut own);
        properties.extend(match embed.shape {
            Shape::Flat => own.into_iter().collect(),
            Shape::Object => vec![(embed.name.clone(), object(&own, &json!(["object", "null"])))],
            Shape::Array => {
                vec![(embed.name.clone(), json!({ "type": "array", "items": object(&own, &json!("object")) }))]
            }
        });
    }
}
