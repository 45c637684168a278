//! Table schemas as the entities of one staging model.

use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::model::Model;
use schemawright_core::path::{Path, Step};
use schemawright_core::payload::Names;
use schemawright_core::staging::{Parent, Staging, StagingEntity};
use schemawright_core::table::Key;
use schemawright_core::tabular::{Format, Separator};
use serde_json::{Value, json};
use strum::VariantArray;

use crate::import::{Imported, SourceFile};
use crate::remark::Remarks;

#[derive(Default)]
pub(super) struct Reader {
    pub format: Format,
    pub remarks: Remarks,
}

/// A file that a resource names as its schema is read there. Fails with a sentence.
pub(crate) fn import(files: &[SourceFile]) -> Result<Imported, String> {
    let values: Vec<Value> = files.iter().map(SourceFile::json).collect::<Result<_, _>>()?;
    let named = |path: &str| SourceFile::find(files, path).map(|it| &values[it]);
    let resources = files.iter().zip(&values).flat_map(|(file, value)| {
        let resources = value["resources"].as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        resources.iter().map(|it| (it["name"].as_str().unwrap_or(file.stem().trim_end_matches(".schema")), it))
    });
    let resources: Vec<(&str, &Value)> = resources.collect();
    let is_used = |value: &Value| {
        resources.iter().filter_map(|(_, it)| named(it["schema"].as_str()?)).any(|it| std::ptr::eq(it, value))
    };

    let (mut reader, mut entities, mut taken) = (Reader::default(), Vec::new(), Names::default());
    for &(name, resource) in resources.iter().filter(|(_, it)| !is_used(it)) {
        let name = taken.take(if name.is_empty() { "rows" } else { name });
        let schema = resource["schema"].as_str().and_then(named).or(resource.get("schema")).unwrap_or(resource);
        if schema["fields"].is_array() {
            reader.dialect(&name, resource);
            let description = [resource, schema].into_iter().find_map(description).unwrap_or_default();
            entities.push(StagingEntity { description, ..reader.entity(&name, schema) });
        } else {
            reader.remarks.skip("A resource whose table schema is not among the files", &name);
        }
    }
    let package = values.iter().find(|it| it["resources"].is_array());
    let first = entities.first().ok_or("There is no table schema: an object with \"fields\".")?;
    let name = package.and_then(|it| it["name"].as_str()).unwrap_or(&first.name).to_owned();
    let description = package.and_then(description).unwrap_or_default();
    let mut staging = Staging { name, description, format: reader.format, entities, ..Staging::default() };
    give_up_errors(&mut staging, &mut reader.remarks);
    Ok(Imported { models: vec![Model::Staging(staging)], remarks: reader.remarks.finish() })
}

impl Reader {
    fn entity(&mut self, name: &str, schema: &Value) -> StagingEntity {
        let mut entity = StagingEntity { primary_key: names(&schema["primaryKey"]), ..StagingEntity::new(name) };
        entity.empty_values = missing_values(schema).unwrap_or_default();
        for field in elements(&schema["fields"]) {
            self.field(&mut entity, field, schema);
        }
        entity
            .unique_keys
            .extend(elements(&schema["uniqueKeys"]).iter().map(|it| Key { name: String::new(), fields: names(it) }));
        let parent = |key: &Value| Parent {
            from: names(&key["fields"]),
            entity: key["reference"]["resource"]
                .as_str()
                .filter(|it| !["", "self"].contains(it))
                .unwrap_or(name)
                .to_owned(),
            to: names(&key["reference"]["fields"]),
            ..Parent::default()
        };
        entity.parents = elements(&schema["foreignKeys"]).iter().map(parent).collect();
        if schema["missingValues"].is_array() && !labelled(&schema["missingValues"]).contains(&String::new()) {
            self.remarks.approximate("An empty cell is a missing value, though the schema does not list it", name);
        }
        if schema.get("fieldsMatch").is_some() {
            self.remarks
                .skip("fieldsMatch: columns are found by their names, and absent or unknown ones are named", name);
        }
        entity
    }

    fn dialect(&mut self, name: &str, resource: &Value) {
        let dialect = resource["dialect"].get("csv").unwrap_or(&resource["dialect"]);
        let usual = json!({ "quoteChar": "\"", "doubleQuote": true, "headerRows": [1], "skipInitialSpace": false });
        let is_unread = |(key, value): &(&String, &Value)| {
            !["delimiter", "header", "lineTerminator", "$schema"].contains(&key.as_str()) && usual[key] != **value
        };
        for (key, value) in dialect.as_object().into_iter().flatten().filter(is_unread) {
            self.remarks.skip(format!("The dialect's {key} {value}"), name);
        }
        let delimiter = dialect["delimiter"].as_str();
        let separator =
            Separator::VARIANTS.iter().copied().find(|&it| delimiter.map(str::as_bytes) == Some(&[it as u8]));
        if separator.is_none() && delimiter.is_some() {
            self.remarks.skip(format!("The delimiter {}", dialect["delimiter"]), name);
        }
        let encoding =
            Format { encoding: resource["encoding"].as_str().unwrap_or_default().to_owned(), ..Format::default() };
        let encoding = if encoding.encoding().is_some() { encoding.encoding } else { String::new() };
        self.pin(
            &Format { separator, header: resource["dialect"]["header"].as_bool(), encoding, ..Format::default() },
            name,
        );
    }

    /// A model has one format for all its files.
    pub fn pin(&mut self, format: &Format, place: &str) {
        if self.format.or(format) != format.or(&self.format) {
            self.remarks.skip(
                "A separator, an encoding, an order of dates or a decimal mark that differs from an earlier one",
                place,
            );
        }
        self.format = self.format.or(format);
    }
}

/// Removes each rule that the model cannot have, and names it.
fn give_up_errors(staging: &mut Staging, remarks: &mut Remarks) {
    let mut removed = Path::default();
    for error in staging.check(&Path::default()).into_iter().filter(Diagnostic::is_error).rev() {
        let [_, Step::Index(entity), Step::Key(list), Step::Index(index), ..] = &error.path.0[..] else { continue };
        let (entity, part) = (&mut staging.entities[*entity], Path(error.path.0[..4].to_vec()));
        let what = match list.as_str() {
            _ if part == removed => continue,
            "checks" => format!("The constraint {}", entity.checks.remove(*index).expression),
            "parents" => format!(
                "The foreign key to {}, which is not among the files or has no such key",
                entity.parents.remove(*index).entity
            ),
            _ => continue,
        };
        remarks.skip(what, &entity.name);
        removed = part;
    }
}

pub(super) fn description(object: &Value) -> Option<String> {
    object["description"].as_str().or(object["title"].as_str()).map(str::to_owned)
}

/// Those other than the empty cell. None if the object does not say.
pub(super) fn missing_values(object: &Value) -> Option<Vec<String>> {
    Some(labelled(object.get("missingValues")?).into_iter().filter(|it| !it.is_empty()).collect())
}

/// The texts of a list whose elements may also be `{"value": …, "label": …}`.
pub(super) fn labelled(list: &Value) -> Vec<String> {
    elements(list).iter().map(|it| plain(it.get("value").unwrap_or(it))).collect()
}

pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// One name, or a list of them.
fn names(value: &Value) -> Vec<String> {
    value.as_str().map_or_else(|| labelled(value), |name| vec![name.to_owned()])
}

fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
