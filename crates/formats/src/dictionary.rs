//! A project as a data dictionary in Markdown, with its diagram in Mermaid.
//!
//! The rules are spelt out from the models' own text form, so none can be forgotten here.

use heck::ToSnakeCase;
use schemawright_core::diagram::Diagram;
use schemawright_core::model::{Kind, Model};
use schemawright_core::payload::{Item, ItemType};
use schemawright_core::project::Project;
use schemawright_core::table::Field;
use schemawright_core::uses::Uses;
use serde::Serialize;
use serde_json::Value;

use crate::mermaid;

/// What stands elsewhere on the page, is data, or is nobody's business.
const UNLISTED: [&str; 16] = [
    "kind",
    "name",
    "key",
    "type",
    "description",
    "formerly",
    "samples",
    "secret",
    "gluesync",
    "mandatory",
    "items",
    "item",
    "root",
    "fields",
    "properties",
    "entities",
];

pub(crate) fn export(project: &Project) -> String {
    let uses = Uses::new(project.models.iter().collect(), project);
    let mut page =
        Page(vec![format!("# {}", escaped(if project.name.is_empty() { "Data dictionary" } else { &project.name }))]);
    let diagram = Diagram::of(&uses);
    page.0.extend((!diagram.nodes.is_empty()).then(|| format!("```mermaid\n{}```", mermaid::write(&diagram))));
    let mut models: Vec<(Kind, &Model)> = project.models.iter().map(|model| (model.identity().kind(), model)).collect();
    models.sort_by_key(|&(kind, _)| kind);
    for of_a_kind in models.chunk_by(|one, other| one.0 == other.0) {
        page.0.push(format!("## {}", of_a_kind[0].0.title()));
        for (_, model) in of_a_kind {
            page.model(model, &uses);
        }
    }
    if !project.endpoints.is_empty() {
        page.0.push("## Endpoints".to_owned());
        let rows = project.endpoints.iter().map(|it| {
            [it.system.clone(), it.name.clone(), it.role.label().to_owned(), it.transaction_types.join(", ")]
        });
        page.table(["System", "Endpoint", "Role", "Transaction types"], rows);
    }
    page.0.join("\n\n") + "\n"
}

/// Its paragraphs.
struct Page(Vec<String>);

impl Page {
    fn model(&mut self, model: &Model, uses: &Uses<'_>) {
        self.heading("###", &model.identity().label(), model);
        match model {
            Model::Payload(schema) => {
                let mut rows = Vec::new();
                add_items(&schema.root, "", &mut rows);
                self.table(["Path", "Type", "Column", "Mandatory", "Rules", "Description"], rows.into_iter());
            }
            Model::Table(table) => self.fields(&table.fields, &table.primary_key),
            Model::Staging(staging) => {
                for entity in &staging.entities {
                    self.heading("####", &staging.table_name(entity), entity);
                    self.fields(&entity.fields, &entity.primary_key);
                }
            }
            Model::Definition(definition) => {
                let entity_type = uses.library.type_of(definition);
                let rows = definition.properties.iter().map(|it| {
                    [it.name.clone(), it.type_in(entity_type).to_string(), rules(it), it.description.clone()]
                });
                self.table(["Property", "Type", "Rules", "Description"], rows);
            }
            Model::Entity(entity) => {
                self.0.push(format!("Its documents have the type {}.", escaped(&entity.document_type)));
            }
            Model::Extension(_) => {}
        }
    }

    /// With the description and the settings of `part`.
    fn heading(&mut self, level: &str, title: &str, part: &impl Serialize) {
        let part = serde_json::to_value(part).unwrap_or_default();
        self.0.push(format!("{level} {}", escaped(title)));
        self.0.extend(part["description"].as_str().map(escaped));
        let is_listed = |key: &str, value: &Value| !UNLISTED.contains(&key) || (key == "key" && value.is_object());
        let mut lines = Vec::new();
        for (key, value) in part.as_object().into_iter().flatten().filter(|(key, value)| is_listed(key, value)) {
            let each = value
                .as_array()
                .filter(|all| all.iter().all(Value::is_object))
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            lines.extend(
                each.iter().map(|it| format!("- {}", escaped(&format!("{}: {}", words(key), spelt_at(key, it))))),
            );
        }
        self.0.extend((!lines.is_empty()).then(|| lines.join("\n")));
    }

    fn fields(&mut self, fields: &[Field], key: &[String]) {
        let row = |it: &Field| {
            [
                it.name.clone(),
                it.field_type.to_string(),
                yes(it.mandatory || key.contains(&it.name)),
                rules(it),
                it.description.clone(),
            ]
        };
        self.table(["Field", "Type", "Mandatory", "Rules", "Description"], fields.iter().map(row));
    }

    fn table<const N: usize>(&mut self, headings: [&str; N], rows: impl Iterator<Item = [String; N]>) {
        let rows = rows.map(|row| row.map(|cell| escaped(&cell)).join(" | "));
        let lines: Vec<String> = [headings.join(" | "), ["---"; N].join(" | ")]
            .into_iter()
            .chain(rows)
            .map(|it| format!("| {it} |"))
            .collect();
        self.0.extend((lines.len() > 2).then(|| lines.join("\n")));
    }
}

fn add_items(item: &Item, path: &str, rows: &mut Vec<[String; 6]>) {
    let (shown, own) =
        (if path.is_empty() { "the message" } else { path }, Item { items: Vec::new(), element: None, ..item.clone() });
    rows.push([
        shown.to_owned(),
        item.r#type.short_label().to_owned(),
        own.name.clone(),
        yes(own.mandatory),
        rules(&own),
        own.description,
    ]);
    for (index, child) in item.children().iter().enumerate() {
        let path = match (&child.key, item.r#type) {
            (Some(key), _) => format!("{path}/{key}"),
            (_, ItemType::Choice) => format!("{path} (alternative {})", index + 1),
            (_, ItemType::Tuple) => format!("{path}/{index}"),
            _ => format!("{path}/*"),
        };
        add_items(child, &path, rows);
    }
}

fn rules(part: &impl Serialize) -> String {
    let mut part = serde_json::to_value(part).unwrap_or_default();
    if let Some(keys) = part.as_object_mut() {
        keys.retain(|key, _| !UNLISTED.contains(&key.as_str()));
    }
    spelt(&part)
}

fn spelt(value: &Value) -> String {
    let setting = |(key, value): (&String, &Value)| match value {
        Value::Bool(true) if key != "default" => words(key),
        Value::Object(_) => format!("{} ({})", words(key), spelt_at(key, value)),
        _ => format!("{} {}", words(key), spelt(value)),
    };
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => values
            .iter()
            .map(|it| if it.is_object() { format!("({})", spelt(it)) } else { spelt(it) })
            .collect::<Vec<_>>()
            .join(", "),
        Value::Object(keys) => keys
            .iter()
            .filter(|(key, _)| !["secret", "gluesync"].contains(&key.as_str()))
            .map(setting)
            .collect::<Vec<_>>()
            .join("; "),
        other => other.to_string(),
    }
}

/// The keys of a mapping are the user's names, not ours.
fn spelt_at(key: &str, value: &Value) -> String {
    let Some(pairs) = value.as_object().filter(|_| key == "mapping" || key == "on") else { return spelt(value) };
    pairs.iter().map(|(from, to)| format!("{from} → {}", spelt(to))).collect::<Vec<_>>().join(", ")
}

/// `primary key` for `primaryKey`.
fn words(key: &str) -> String {
    key.to_snake_case().replace('_', " ")
}

fn yes(is_so: bool) -> String {
    if is_so { "yes" } else { "" }.to_owned()
}

/// Text stays text: no markup, no HTML, no link, and one line.
fn escaped(text: &str) -> String {
    let (text, mut out) = (text.trim(), String::new());
    let digits = text.len() - text.trim_start_matches(|it: char| it.is_ascii_digit()).len();
    for (at, character) in text.char_indices() {
        let is_in_word =
            || text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
        let is_markup = match character {
            '_' => !is_in_word(),
            '-' | '+' | '=' => at == 0,
            '.' if text[..at].ends_with("www") => true,
            '.' | ')' => at == digits && !text[at + 1..].starts_with(char::is_alphanumeric),
            ':' => text[at..].starts_with("://"),
            _ => "\\`*[]<>|#~&$@".contains(character),
        };
        out.extend(is_markup.then_some('\\'));
        out.push(if character.is_control() { ' ' } else { character });
    }
    out
}
