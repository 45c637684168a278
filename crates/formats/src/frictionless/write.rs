//! A staging entity as a table schema, and several as a package.

use std::collections::HashMap;

use schemawright_core::diagnostic::Noted;
use schemawright_core::payload::Names;
use schemawright_core::sql::{Dialect, Expression, Function, Operator};
use schemawright_core::staging::{Staging, StagingEntity};
use schemawright_core::table::{Family, Field, FieldType};
use schemawright_core::tabular::DecimalMark;
use serde_json::{Map, Value, json};

use super::{BOUNDS, OWN_TYPE, type_name, widest};
use crate::losses::Losses;

/// The table schema of `only` or of the model's one entity, or else a package. The model must have no errors.
pub fn export(staging: &Staging, only: Option<&StagingEntity>) -> Noted<Value> {
    let mut notes = Vec::new();
    let mut taken = Names::default();
    let names: Resources<'_> =
        staging.entities.iter().map(|it| (&*it.name, taken.take(&resource_name(&it.name)))).collect();
    let mut schema = |entity: &StagingEntity| {
        let mut writer = Writer { staging, entity, names: &names, losses: Losses::default() };
        let schema = writer.schema();
        notes.extend(writer.losses.notes(&entity.name));
        schema
    };
    let value = match (only, &staging.entities[..]) {
        (Some(entity), _) | (None, [entity]) => schema(entity),
        (None, entities) => {
            let format = &staging.format;
            let dialect = filled(
                json!({ "delimiter": format.separator.map(|it| char::from(it as u8)), "header": format.header }),
            );
            let resource = |entity: &StagingEntity| {
                let (name, path) = (&names[&*entity.name], format!("{}.csv", names[&*entity.name]));
                filled(
                    json!({ "name": name, "path": path, "encoding": format.encoding, "dialect": dialect, "schema": schema(entity) }),
                )
            };
            let resources: Value = entities.iter().map(resource).collect();
            filled(
                json!({ "$schema": profile("datapackage"), "name": resource_name(&staging.name), "description": staging.description, "resources": resources }),
            )
        }
    };
    Noted { value, notes }
}

/// The name of each entity's resource.
type Resources<'a> = HashMap<&'a str, String>;

struct Writer<'a> {
    staging: &'a Staging,
    entity: &'a StagingEntity,
    names: &'a Resources<'a>,
    losses: Losses,
}

impl Writer<'_> {
    fn schema(&mut self) -> Value {
        let (entity, delivered) = (self.entity, self.entity.fields.iter().filter(|it| !it.is_virtual()));
        let mut fields: Vec<Value> = delivered.map(|field| self.field(field)).collect();
        for check in &entity.checks {
            let bounds = Expression::parse(&check.expression, Dialect::Standard).ok().and_then(|it| bounds(&it));
            let is_said = bounds.is_some_and(|bounds| bounds.iter().all(|bound| constrain(&mut fields, bound)));
            self.losses.add_those(&check.expression, [(!is_said, "Table Schema has no checks other than bounds.")]);
        }
        let mut unique_keys = Vec::new();
        for key in entity.unique_keys.iter().filter(|key| self.are_delivered(entity, &key.fields)).collect::<Vec<_>>() {
            match fields.iter_mut().find(|it| key.fields == [it["name"].as_str().unwrap_or_default()]) {
                Some(field) => field["constraints"]["unique"] = true.into(),
                None => unique_keys.push(&key.fields),
            }
        }
        let mut foreign_keys = Vec::new();
        for parent in entity.parents.iter().filter(|it| it.parent_exists) {
            let Some(target) = self.staging.position(&parent.entity).map(|it| &self.staging.entities[it]) else {
                continue;
            };
            if self.are_delivered(entity, &parent.from) && self.are_delivered(target, parent.target_fields(target)) {
                let resource = if target.name == entity.name { "" } else { &self.names[&*target.name] };
                foreign_keys.push(json!({ "fields": parent.from, "reference": { "resource": resource, "fields": parent.target_fields(target) } }));
            }
        }
        for field in entity.fields.iter().filter(|it| it.is_virtual()) {
            self.losses.add(&field.name, "Table Schema has no computed fields.");
        }
        self.losses.add_those(
            "",
            [
                (entity.timeline.is_some(), "Table Schema has no timelines."),
                (!entity.filters.is_empty(), "Table Schema has no filters, so every row is checked."),
                (!entity.on_violation.is_empty(), "Table Schema has no actions or thresholds."),
                (
                    entity.parents.iter().any(|it| it.child_exists),
                    "Table Schema cannot demand that a parent has a child.",
                ),
            ],
        );
        let missing_values =
            (!entity.empty_values.is_empty()).then(|| [&[String::new()][..], &entity.empty_values].concat());
        filled(json!({
            "$schema": profile("tableschema"),
            "name": self.names[&*entity.name],
            "description": entity.description,
            "fields": fields.into_iter().map(filled).collect::<Value>(),
            "missingValues": missing_values,
            "primaryKey": self.are_delivered(entity, &entity.primary_key).then_some(&entity.primary_key),
            "uniqueKeys": unique_keys,
            "foreignKeys": foreign_keys,
        }))
    }

    fn field(&mut self, field: &Field) -> Value {
        let (field_type, format) = (field.field_type, &self.staging.format);
        let (name, type_format) = type_name(field_type);
        let mut constraints =
            bounds_of(field_type).into_iter().map(|(key, bound)| (key.to_owned(), bound)).collect::<Map<_, _>>();
        let is_start = self.entity.timeline.as_ref().is_some_and(|it| it.from == field.name);
        constraints.extend((field.mandatory || is_start).then(|| ("required".to_owned(), true.into())));
        constraints
            .extend((!field.allowed_values.is_empty()).then(|| ("enum".to_owned(), json!(field.allowed_values))));
        let date_format = format.dates.filter(|_| field_type == FieldType::Date).map(|order| match order {
            schemawright_core::value::DateOrder::DayFirst => "%d/%m/%Y",
            schemawright_core::value::DateOrder::MonthFirst => "%m/%d/%Y",
        });
        self.losses.add_those(
            &field.name,
            [
                (matches!(field_type, FieldType::Decimal(Some(_))), "Table Schema does not count digits."),
                (matches!(field_type, FieldType::Json | FieldType::Binary(_)), "Table Schema takes any text here."),
                (date_format.is_some(), "Table Schema takes dates in one spelling, which is given with slashes."),
                (
                    format.dates.is_some() && field_type.is_date_and_time(),
                    "Table Schema takes dates with times in ISO 8601 only.",
                ),
            ],
        );
        let follows = widest(name, type_format.unwrap_or_default())
            .map(|it| it.with_length(field_type.length().filter(|_| name == "string")));
        json!({
            "name": field.name,
            "type": name,
            "format": type_format.or(date_format),
            OWN_TYPE: (follows != Some(field_type)).then_some(field_type),
            "description": field.description,
            "decimalChar": (format.decimal == Some(DecimalMark::Comma) && name == "number").then_some(","),
            "missingValues": (field_type.family() == Family::Text && !self.entity.empty_values.is_empty() && !self.entity.empty_values_in_text).then_some([""]),
            "constraints": constraints,
        })
    }

    fn are_delivered(&mut self, entity: &StagingEntity, key: &[String]) -> bool {
        let are_delivered = entity.fields.iter().all(|it| !it.is_virtual() || !key.contains(&it.name));
        self.losses.add_those(&key.join(" + "), [(!are_delivered, "A key with a computed field is left out.")]);
        are_delivered
    }
}

/// The constraints that say what the type does.
pub(super) fn bounds_of(field_type: FieldType) -> Vec<(&'static str, Value)> {
    match field_type {
        FieldType::Integer { width, is_unsigned } if field_type != FieldType::BIGINT => {
            let range = width.range(is_unsigned);
            vec![("minimum", json!(range.start())), ("maximum", json!(range.end()))]
        }
        FieldType::Char(length) | FieldType::Varchar(length) => vec![("maxLength", length.into())],
        _ => Vec::new(),
    }
}

/// A field, a constraint and its value.
type Bound = (String, &'static str, Value);

/// None unless the condition is nothing but bounds.
fn bounds(condition: &Expression) -> Option<Vec<Bound>> {
    let bound = |subject: &Expression, operator: Operator, value: &Expression| {
        let (field, is_of_length) = match subject {
            Expression::Call(Function::Length, arguments) => (arguments.first()?, true),
            field => (field, false),
        };
        let (constraint, ..) = BOUNDS.iter().find(|it| (it.1, it.2) == (is_of_length, operator))?;
        let value = match value {
            Expression::Number(_) | Expression::Cast(..) => value.constant()?.parse().ok()?,
            Expression::Negative(number) => format!("-{}", number.constant()?).parse().ok()?,
            other => Value::from(other.constant()?),
        };
        if let Expression::Field(name) = field { Some((name.clone(), *constraint, value)) } else { None }
    };
    match condition {
        Expression::Binary(Operator::And, sides) => Some([bounds(&sides[0])?, bounds(&sides[1])?].concat()),
        Expression::Binary(operator, sides) => Some(vec![bound(&sides[0], *operator, &sides[1])?]),
        Expression::Between(parts) => Some(vec![
            bound(&parts[0], Operator::GreaterOrEqual, &parts[1])?,
            bound(&parts[0], Operator::LessOrEqual, &parts[2])?,
        ]),
        _ => None,
    }
}

/// False if the field cannot take the constraint, or has one of that name from another check.
fn constrain(fields: &mut [Value], (name, constraint, value): &Bound) -> bool {
    let field = fields.iter_mut().find(|it| it["name"].as_str().is_some_and(|own| own.eq_ignore_ascii_case(name)));
    let Some(field) = field.filter(|it| {
        (it["type"] == "string") == constraint.ends_with("Length") && it.get("format").is_none_or(Value::is_null)
    }) else {
        return false;
    };
    let implied = field[OWN_TYPE].as_str().and_then(|it| it.parse().ok()).map_or_default(bounds_of);
    let (is_whole, slot) = (field["type"] != "integer" || value.is_i64(), &mut field["constraints"][*constraint]);
    let is_free = is_whole && (slot.is_null() || implied.iter().any(|(own, bound)| own == constraint && bound == slot));
    if is_free {
        slot.clone_from(value);
    }
    is_free
}

/// Exclusive bounds and unique keys need version 2.
fn profile(name: &str) -> String {
    format!("https://datapackage.org/profiles/2.0/{name}.json")
}

/// A resource's name has only lower case, digits and `-._`.
fn resource_name(name: &str) -> String {
    name.to_lowercase().replace(|it: char| !it.is_ascii_alphanumeric() && !"-._".contains(it), "_")
}

/// Without the properties that have nothing to say.
fn filled(mut object: Value) -> Value {
    if let Some(properties) = object.as_object_mut() {
        properties.retain(|_, it| ![json!(null), json!(""), json!([]), json!({})].contains(it));
    }
    object
}
