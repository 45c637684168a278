//! The JSON Schema of our own files, for other editors. It follows from the same derives as the reader.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{FORMAT_VERSION, KIND_KEY, SCHEMA_KEY, VERSION_KEY};
use crate::formerly::Formerly;
use crate::literal::{Literal, Number};
use crate::model::Model;
use crate::project::Project;
use crate::table::FieldType;

/// In draft 7, which editors know best. It holds a file's keys and words; `check` holds its rules.
pub fn json_schema() -> Value {
    let mut generator = SchemaSettings::draft07().for_deserialize().into_generator();
    let (model, project) = (generator.subschema_for::<Model>(), generator.subschema_for::<Project>());
    let mut schema = json_schema!({
        SCHEMA_KEY: "http://json-schema.org/draft-07/schema#",
        "title": "A Schemawright model or project",
        "type": "object",
        "required": [VERSION_KEY],
        "if": { "required": [KIND_KEY] },
        "then": model,
        "else": project,
        "definitions": generator.take_definitions(true),
    });
    schemars::transform::Transform::transform(&mut RecursiveTransform(close), &mut schema);
    let mut schema = schema.to_value();
    add_header(&mut schema["definitions"]["Project"]);
    schema["definitions"]["Model"]["oneOf"].as_array_mut().into_iter().flatten().for_each(add_header);
    schema
}

/// An unknown key is an error.
fn close(schema: &mut Schema) {
    if schema.get("properties").is_some() {
        schema.insert("additionalProperties".to_owned(), false.into());
    }
}

fn add_header(object: &mut Value) {
    object["properties"][VERSION_KEY] = json!({ "const": FORMAT_VERSION });
    object["properties"][SCHEMA_KEY] = json!({ "type": "string" });
}

/// For the types that read and write themselves.
macro_rules! written_as {
    ($($type:ident => $schema:tt)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

written_as! {
    Number => { "type": "number" }
    Literal => { "type": ["number", "string", "boolean"] }
    Formerly => { "description": "The earlier names, oldest first.", "type": ["string", "array"], "items": { "type": "string" } }
    FieldType => { "type": "string", "examples": FieldType::EXAMPLES }
}
