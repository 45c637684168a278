//! The names and types under which an entity's fields go into the warehouse.
//!
//! A mapping adds no rule: its types hold every staged value, so the studio's verdict is the warehouse's too.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Staging, StagingEntity};
use crate::diagnostic::{Code, Diagnostic, Fix, Problems};
use crate::path::Path;
use crate::table::{Catalog, Field, FieldType, Table};
use crate::text::is_default;
use crate::wording::{intended, quoted};

/// With nothing in it, one to one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mapping {
    /// A table of the project, which gives the names and the types. A field that it has no namesake for is left out.
    #[serde(skip_serializing_if = "is_default")]
    pub table: String,
    #[serde(skip_serializing_if = "is_default")]
    pub schema: String,
    /// Those that do not keep their name and their type.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<FieldMapping>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FieldMapping {
    pub from: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub field_type: Option<FieldType>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leave_out: bool,
}

/// An entity as the warehouse has it.
#[derive(Debug, Clone, PartialEq)]
pub struct Business {
    pub fields: Vec<BusinessField>,
    /// Of the entity's fields, those that say what a row is about, and those that say from and to when.
    pub key: Vec<usize>,
    pub period: Option<[usize; 2]>,
    /// Without one of its own, the whole row is its key.
    pub has_key: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct BusinessField {
    /// Its position among the entity's fields.
    pub source: usize,
    pub name: String,
    pub field_type: FieldType,
}

impl Business {
    pub fn key_fields(&self) -> impl Iterator<Item = &BusinessField> + Clone {
        self.fields.iter().filter(|field| self.key.contains(&field.source))
    }

    /// What is neither key nor period.
    pub fn attributes(&self) -> impl Iterator<Item = &BusinessField> + Clone {
        self.fields
            .iter()
            .filter(|it| !self.key.contains(&it.source) && !self.period.is_some_and(|ends| ends.contains(&it.source)))
    }
}

static UNCHANGED: FieldMapping =
    FieldMapping { from: String::new(), name: String::new(), field_type: None, leave_out: false };

impl Mapping {
    pub fn of(&self, field: &str) -> &FieldMapping {
        self.fields.iter().find(|it| it.from == field).unwrap_or(&UNCHANGED)
    }

    /// Those of other fields that change nothing are dropped.
    pub fn of_mut(&mut self, field: &str) -> &mut FieldMapping {
        self.fields.retain(|it| it.from == field || FieldMapping { from: String::new(), ..it.clone() } != UNCHANGED);
        let position = self.fields.iter().position(|it| it.from == field).unwrap_or_else(|| {
            self.fields.push(FieldMapping { from: field.to_owned(), ..FieldMapping::default() });
            self.fields.len() - 1
        });
        &mut self.fields[position]
    }

    pub fn target<'a>(&self, catalog: &Catalog<'a>) -> Option<&'a Table> {
        catalog.find(&self.schema, &self.table).filter(|_| !self.table.is_empty())
    }
}

impl StagingEntity {
    /// As far as the mapping makes sense.
    pub fn business(&self, catalog: &Catalog<'_>) -> Business {
        let table = self.mapping.target(catalog);
        let mapped = |(source, field): (usize, &Field)| {
            let own = self.mapping.of(&field.name);
            let name = if own.name.is_empty() { &field.name } else { &own.name };
            let (name, field_type) = match table {
                Some(table) => table.field_like(name).map(|it| (&it.name, it.field_type))?,
                None => (name, own.field_type.unwrap_or(field.field_type)),
            };
            (!own.leave_out).then(|| BusinessField { source, name: name.clone(), field_type })
        };
        let fields: Vec<BusinessField> = self.fields.iter().enumerate().filter_map(mapped).collect();
        let shape = self.shape();
        let is_sure = |key: &&[String]| !key.is_empty() && key.iter().all(|name| shape.is_mandatory(name));
        let key = self.timeline.as_ref().map(|it| &it.key[..]).or(Some(shape.row_key()).filter(is_sure));
        Business {
            key: match key {
                Some(names) => names.iter().filter_map(|name| self.position(name)).collect(),
                None => fields.iter().map(|field| field.source).collect(),
            },
            period: self.timeline.as_ref().and_then(|it| Some([self.position(&it.from)?, self.position(&it.to)?])),
            has_key: key.is_some(),
            fields,
        }
    }

    fn check_mapping(&self, catalog: &Catalog<'_>, problems: &mut Problems<'_>) {
        let (mapping, business, table) = (&self.mapping, self.business(catalog), self.mapping.target(catalog));
        if table.is_none() && !mapping.table.is_empty() {
            return problems.warn(
                Code::Dangling,
                "/mapping/table",
                format!("The project has no table {}.", quoted(&mapping.table)),
                None,
            );
        }
        for (index, own) in mapping.fields.iter().enumerate() {
            let at = |key: &str| format!("/mapping/fields/{index}/{key}");
            if self.position(&own.from).is_none() {
                let meant = intended(&own.from, self.fields.iter().map(|it| it.name.as_str())).map(Fix::set);
                problems.warn(Code::Dangling, &at("from"), "Choose one of the entity's fields.", meant);
            } else if mapping.fields[..index].iter().any(|other| other.from == own.from) {
                problems.warn(Code::DuplicateName, &at("from"), format!("{} is mapped twice.", own.from), None);
            } else if let Some(table) = table.filter(|it| !own.name.is_empty() && it.field_like(&own.name).is_none()) {
                problems.warn(
                    Code::Dangling,
                    &at("name"),
                    format!("{} has no field {}.", table.name, quoted(&own.name)),
                    None,
                );
            } else if table.is_some() && own.field_type.is_some() {
                problems.warn(Code::NotApplicable, &at("type"), "The table gives the type.", Fix::Remove);
            }
            problems.printable(&own.name, &at("name"));
        }
        for (index, BusinessField { source, name, field_type }) in business.fields.iter().enumerate() {
            let staged = &self.fields[*source];
            if !field_type.holds_all_where(6, staged.field_type) {
                let message = format!(
                    "{name} is {field_type} in the warehouse, which does not hold every {}. Stage it as that, or map a computed field.",
                    staged.field_type
                );
                problems.warn(Code::WrongValue, "/mapping", message, None);
            }
            if business.fields[..index].iter().any(|other| other.name.eq_ignore_ascii_case(name)) {
                problems.warn(Code::DuplicateName, "/mapping", format!("Two fields are mapped to {name}."), None);
            }
        }
        for needed in business.key.iter().chain(business.period.iter().flatten()) {
            if business.fields.iter().all(|field| field.source != *needed) {
                let message = format!(
                    "{} tells the rows of the warehouse apart, so it must be mapped.",
                    self.fields[*needed].name
                );
                problems.warn(Code::Missing, "/mapping", message, None);
            }
        }
        if business.fields.is_empty() {
            problems.warn(Code::Missing, "/mapping", "Map at least one field.", None);
        }
    }
}

impl Staging {
    /// They are warnings, since deliveries are validated all the same. There is no warehouse SQL while there is one.
    pub fn check_mappings(&self, at: &Path, catalog: &Catalog<'_>) -> Vec<Diagnostic> {
        let mapped = self.entities.iter().enumerate().filter(|(_, entity)| !is_default(&entity.mapping));
        let check = |(index, entity): (usize, &StagingEntity)| {
            let at = at.join("entities").join(index);
            let mut problems = Problems::at(&at);
            entity.check_mapping(catalog, &mut problems);
            problems.found
        };
        mapped.flat_map(check).collect()
    }

    /// This model after a table has changed from `before` to `after`, or None if that does not touch it.
    pub fn following(&self, before: &Table, after: &Table) -> Option<Self> {
        let (mut followed, catalog) = (self.clone(), Catalog::new([before], None));
        for entity in followed.entities.iter_mut().filter(|entity| entity.mapping.target(&catalog).is_some()) {
            for BusinessField { source, name, .. } in entity.business(&catalog).fields {
                let renamed =
                    before.field(&name).and_then(|old| after.successor(old, before)).filter(|new| new.name != name);
                let (Some(new), from) = (renamed, &entity.fields[source].name) else { continue };
                entity.mapping.of_mut(from).name.clone_from(&new.name);
            }
            if before.full_name() != after.full_name() {
                (entity.mapping.schema, entity.mapping.table) = (after.schema.clone(), after.name.clone());
            }
        }
        (followed != *self).then_some(followed)
    }
}
