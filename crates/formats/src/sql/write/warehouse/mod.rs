//! A staging model as a warehouse of four layers, for PostgreSQL, `DuckDB` and Spark.
//!
//! The rules are those of the plan that the browser runs. Every script only inserts, so one serves all three engines, and a
//! delivery counts once its last statement has marked it as accepted, so none needs a transaction to be safe.

mod changes;
mod engine;
mod facts;
mod formulas;
mod layouts;
mod links;
mod moments;
mod register;
mod rows;
mod rules;
mod steps;
mod values;

use std::collections::HashSet;

use schemawright_core::diagnostic::{Diagnostic, Noted};
use schemawright_core::path::Path;
use schemawright_core::report::Rule;
use schemawright_core::staging::delivery::plan::{self, Link, Plan};
use schemawright_core::staging::warehouse::{Layer, OWN_COLUMNS, Object};
use schemawright_core::staging::{Business, Staging, StagingEntity};
use schemawright_core::table::{Catalog, Family, Field, FieldType};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::engine::Engine;
use self::engine::{DECIMALS, DIGITS};
use self::rows::Judged;
use super::spelling::comment;
use crate::losses::Losses;

/// The most columns of a table in PostgreSQL.
const POSTGRES_COLUMNS: usize = 1600;
/// What follows an entity's name in those of the view that judges its rows, and of the table that keeps that for a delivery.
const JUDGED: &str = "_judged";
const CHECKED: &str = "_checked";
/// The same, of the table that has the keys of each delta.
const IN_DELTAS: &str = "_in_deltas";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum Script {
    SetUp,
    /// Processes what has been loaded.
    Delivery,
    /// For the ETL, and the query as of a date. Each is run by itself.
    Statements,
}

/// Fails with a sentence.
pub fn export(
    staging: &Staging,
    catalog: &Catalog<'_>,
    engine: Engine,
    script: Script,
) -> Result<Noted<String>, String> {
    let errors = staging.check(&Path::default()).into_iter().filter(Diagnostic::is_error);
    if let Some(problem) = errors.chain(staging.check_mappings(&Path::default(), catalog)).next() {
        return Err(format!("There is no warehouse for {} yet. {}", staging.name, problem.message));
    }
    let (plans, links) = plan::compile(staging)?;
    let mut warehouse = Warehouse { engine, staging, entities: Vec::new(), links };
    for (model, plan) in staging.entities.iter().zip(plans) {
        let (business, table) = (model.business(catalog), warehouse.name(Layer::Staging, &model.name));
        let judged = rows::judge(engine, &plan, &business, &staging.format, &table)
            .map_err(|why| format!("In {}: {why}", model.name))?;
        warehouse.entities.push(Entity { model, plan, business, judged });
    }
    warehouse.ensure_room()?;
    let mut sql = Sql::default();
    match script {
        Script::SetUp => warehouse.set_up(&mut sql),
        Script::Delivery => warehouse.deliver(&mut sql),
        Script::Statements => {
            warehouse.etl_statements(&mut sql);
            warehouse.entities.iter().for_each(|entity| warehouse.as_of(entity, &mut sql));
        }
    }
    Ok(Noted { value: sql.0.trim_start().to_owned(), notes: warehouse.notes() })
}

struct Warehouse<'a> {
    engine: Engine,
    staging: &'a Staging,
    entities: Vec<Entity<'a>>,
    links: Vec<Link>,
}

struct Entity<'a> {
    model: &'a StagingEntity,
    plan: Plan,
    business: Business,
    judged: Judged,
}

/// Statements, each of which ends its last line with the only semicolon that it has outside names.
#[derive(Default)]
struct Sql(String);

impl Sql {
    /// Some clients split a script at semicolons, and look for quotes even in comments.
    fn heading(&mut self, text: &str) {
        self.0.extend(["\n", &comment(&text.replace([';', '\'', '"', '`', '$'], " "))]);
    }

    fn add(&mut self, statement: impl AsRef<str>) {
        self.0.extend([statement.as_ref(), ";\n"]);
    }
}

impl Warehouse<'_> {
    fn name(&self, layer: Layer, name: &str) -> String {
        format!("{}.{}", self.engine.object(&self.staging.schema_of(layer)), self.engine.object(name))
    }

    fn own(&self, entity: &Entity<'_>, layer: Layer, suffix: &str) -> String {
        self.name(layer, &format!("{}{suffix}", entity.model.name))
    }

    fn object(&self, entity: &Entity<'_>, object: Object) -> String {
        self.own(entity, object.layer(), object.suffix())
    }

    fn column_list(&self, entity: &Entity<'_>, object: Object) -> String {
        object
            .columns(entity.model, &entity.business)
            .iter()
            .map(|it| self.engine.column(&it.name))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn create_table(&self, name: &str, columns: &[Field]) -> String {
        let column = |field: &Field| {
            format!("  {} {}", self.engine.column(&field.name), self.engine.stored_type(field.field_type))
        };
        format!(
            "CREATE TABLE IF NOT EXISTS {name} (\n{}\n)",
            columns.iter().map(column).collect::<Vec<_>>().join(",\n")
        )
    }

    fn create(&self, entity: &Entity<'_>, object: Object) -> String {
        self.create_table(&self.object(entity, object), &object.columns(entity.model, &entity.business))
    }

    fn set_up(&self, sql: &mut Sql) {
        sql.heading(&format!("The warehouse of {}.", self.staging.name));
        sql.heading("Run this first. Then, for each delivery, load the staging tables and run the delivery script.");
        for &layer in Layer::VARIANTS {
            sql.add(format!("CREATE SCHEMA IF NOT EXISTS {}", self.engine.object(&self.staging.schema_of(layer))));
        }
        self.create_register(sql);
        self.record_layouts(sql);
        for entity in &self.entities {
            sql.heading(&format!(
                "Technical staging of {}: as delivered, then judged row by row, then filtered and computed.",
                entity.model.name
            ));
            sql.add(self.create(entity, Object::Delivered));
            let (judged, filtered) = (self.own(entity, Layer::Staging, JUDGED), self.object(entity, Object::Filtered));
            for view in [&filtered, &judged] {
                sql.add(format!("DROP VIEW IF EXISTS {view}"));
            }
            sql.add(format!("CREATE VIEW {judged} AS\n{}", entity.judged.query));
            let column = |(position, field): (usize, &Field)| {
                format!(
                    "{} AS {}",
                    entity.typed(self.engine, position, field.field_type),
                    self.engine.column(&field.name)
                )
            };
            let columns: Vec<String> = entity.model.fields.iter().enumerate().map(column).collect();
            sql.add(format!(
                "CREATE VIEW {filtered} AS\nSELECT\n  {}\nFROM {judged}\nWHERE NOT {}",
                columns.join(",\n  "),
                rows::CANNOT_PASS
            ));
        }
        self.create_validation(sql);
        self.entities.iter().for_each(|entity| self.create_facts(entity, sql));
    }

    fn deliver(&self, sql: &mut Sql) {
        let transaction = |sql: &mut Sql, word: &str| (self.engine != Engine::Spark).then(|| sql.add(word));
        sql.heading(&format!("Processes the delivery that is loaded for {}.", self.staging.name));
        transaction(sql, "BEGIN");
        self.ensure_layouts(sql);
        self.begin_delivery(sql);
        self.validate(sql);
        self.entities.iter().for_each(|entity| self.load_facts(entity, sql));
        self.accept(sql);
        transaction(sql, "COMMIT");
        sql.add(self.latest_delivery());
    }

    /// No two things may share a name, and PostgreSQL has a limit of columns.
    fn ensure_room(&self) -> Result<(), String> {
        let shared = register::NAMES
            .into_iter()
            .chain([layouts::NAME])
            .map(|it| (Layer::Staging, it))
            .chain(rules::NAMES.map(|it| (Layer::Validation, it)));
        let mut names: HashSet<String> = shared.map(|(layer, name)| self.name(layer, name).to_lowercase()).collect();
        for entity in &self.entities {
            let objects = Object::VARIANTS.iter().map(|it| (it.layer(), it.suffix()));
            for (layer, suffix) in
                objects.chain([(Layer::Staging, JUDGED), (Layer::Validation, CHECKED), (Layer::Validation, IN_DELTAS)])
            {
                let name = self.own(entity, layer, suffix);
                if !names.insert(name.to_lowercase()) {
                    return Err(format!(
                        "The warehouse would have {name} twice. Rename the entity {}.",
                        entity.model.name
                    ));
                }
            }
            let is_own = |name: &str| OWN_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name));
            if let Some(field) = entity.business.fields.iter().find(|field| is_own(&field.name)) {
                return Err(format!(
                    "The warehouse has a column {} of its own. Map that field of {} to another name.",
                    field.name, entity.model.name
                ));
            }
            if self.engine == Engine::Postgres && entity.judged.width > POSTGRES_COLUMNS {
                return Err(format!(
                    "Checking {} takes {} columns, past PostgreSQL's limit of {POSTGRES_COLUMNS}. Stage some of its fields as text.",
                    entity.model.name, entity.judged.width
                ));
            }
        }
        Ok(())
    }

    fn notes(&self) -> Vec<Diagnostic> {
        let (mut losses, Staging { name, format, entities, .. }) = (Losses::default(), self.staging);
        let delivers = |test: fn(FieldType) -> bool| {
            entities.iter().flat_map(|it| &it.fields).any(|it| !it.is_virtual() && test(it.field_type))
        };
        losses.add_those(
            "",
            [
                (
                    format.dates.is_none() && delivers(FieldType::has_date),
                    "Pin the order of dates, under Mapping or in \"format\", or 03/04/2031 is a violation here.",
                ),
                (
                    format.decimal.is_none() && delivers(FieldType::has_fractions),
                    "Pin the decimal mark, under Mapping or in \"format\", or 1,5 and 1,234 are violations here.",
                ),
            ],
        );
        losses.notes(name).into_iter().chain(self.entities.iter().flat_map(|it| self.notes_on(it))).collect()
    }

    fn notes_on(&self, entity: &Entity<'_>) -> Vec<Diagnostic> {
        let (mut losses, is_bounded) = (Losses::default(), self.engine != Engine::Postgres);
        let digits = format!(
            "{} holds {} digits and {DECIMALS} decimals here, so a longer value is a violation. Give the type its digits.",
            self.engine.label(),
            DIGITS - DECIMALS
        );
        for Field { name, field_type, .. } in &entity.model.fields {
            losses.add_those(name, [
                (is_bounded && matches!(field_type, FieldType::Decimal(size) if size.is_none_or(|(all, _)| all > DIGITS)), &digits),
                (field_type.family() == Family::Time && field_type.decimals() > Some(6), "Decimals of a second after the sixth are dropped."),
            ]);
        }
        losses.add_those(
            "",
            [(
                !entity.business.has_key,
                "It has no key, so equal rows count as one, and a change is a deletion and an insert.",
            )],
        );
        losses.notes(&entity.model.name)
    }
}

impl Entity<'_> {
    /// A field of the judged rows in the type `to`. A number with too many digits is not rounded to fit, but NULL.
    fn typed(&self, engine: Engine, field: usize, to: FieldType) -> String {
        let (value, too_long) = (
            format!("CAST({} AS {})", rows::value(field), engine.stored_type(to)),
            Plan::field_test(field, Rule::Length),
        );
        if to.is_numeric() && self.judged.tests.contains(&too_long) {
            format!("CASE WHEN NOT {} THEN {value} END", rows::fails(too_long))
        } else {
            value
        }
    }
}
