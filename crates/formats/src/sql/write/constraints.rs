//! A fitted table's keys, checks and foreign keys, each as SQL and with what it is on.

use schemawright_core::sql::Dialect::{Bigquery, Mysql, Spanner, Sqlite};
use schemawright_core::sql::mentions;
use schemawright_core::table::{Action, Relation};

use super::create::Creator;
use super::expression::Writer;

#[derive(Clone, PartialEq)]
pub(super) struct Constraint {
    pub class: Class,
    /// Empty where the engine chooses one.
    pub name: String,
    pub columns: Vec<String>,
    pub sql: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    PrimaryKey,
    Unique,
    /// The index that MySQL wants on a counter from the start.
    CounterKey,
    Index,
    Check,
    ForeignKey,
}

impl Creator<'_> {
    /// Those that stand within CREATE TABLE.
    pub fn constraints(&self) -> Vec<Constraint> {
        let (spelling, table, mut all) = (self.spelling, &self.fitted.table, Vec::new());
        let on = |class, name: &str, words: &str, columns: &[String], rest: &str| {
            self.constraint(class, name, columns, &format!("{words} ({}){rest}", spelling.identifiers(columns)))
        };
        let has_key_elsewhere =
            spelling.dialect == Spanner || (spelling.dialect == Sqlite && self.identity().is_some());
        if !table.primary_key.is_empty() && !has_key_elsewhere {
            all.push(on(Class::PrimaryKey, "", "PRIMARY KEY", &table.primary_key, self.enforcement()));
        }
        all.extend(table.unique_keys.iter().map(|key| on(Class::Unique, &key.name, "UNIQUE", &key.fields, "")));
        let is_keyed = |name: &String| {
            table
                .unique_keys
                .iter()
                .map(|key| &key.fields)
                .chain([&table.primary_key])
                .any(|key| key.first() == Some(name))
        };
        let counted = self
            .fitted
            .columns()
            .filter(|it| spelling.dialect == Mysql && self.fitted.is_identity(it) && !is_keyed(&it.name));
        all.extend(counted.map(|field| on(Class::CounterKey, "", "KEY", std::slice::from_ref(&field.name), "")));
        for field in self.fitted.columns().filter(|field| !field.allowed_values.is_empty()) {
            let values: Vec<String> =
                field.allowed_values.iter().map(|it| spelling.value(field.field_type, it.as_str())).collect();
            let sql = format!("CHECK ({} IN ({}))", spelling.identifier(&field.name), values.join(", "));
            all.push(self.constraint(Class::Check, "", std::slice::from_ref(&field.name), &sql));
        }
        for check in &table.checks {
            // The sandbox reports a broken check by its name, which should say more than the SQL that it became.
            let name = if spelling.has_decimals && check.name.is_empty() { &check.expression } else { &check.name };
            let condition = Writer::new(spelling, table).condition(&check.expression).unwrap_or_default();
            all.push(self.constraint(
                Class::Check,
                name,
                &self.mentioned(&check.expression),
                &format!("CHECK ({condition})"),
            ));
        }
        all.extend(self.foreign_keys().filter(|_| spelling.dialect == Sqlite));
        all
    }

    pub fn foreign_keys(&self) -> impl Iterator<Item = Constraint> {
        self.fitted.table.relations.iter().filter_map(|relation| self.foreign_key(relation))
    }

    /// The fields that an expression uses.
    pub fn mentioned(&self, text: &str) -> Vec<String> {
        let table = &self.fitted.table;
        table
            .fields
            .iter()
            .filter(|field| mentions(text, table.dialect, &field.name))
            .map(|field| field.name.clone())
            .collect()
    }

    pub fn foreign_key(&self, relation: &Relation) -> Option<Constraint> {
        let target = self.spelling.table(self.database.find(relation.target(&self.fitted.table))?);
        let [from, to] = [&relation.from, &relation.to].map(|names| self.spelling.identifiers(names));
        let actions =
            [("DELETE", relation.on_delete), ("UPDATE", relation.on_update)].map(|(event, action)| match action {
                Action::NoAction => String::new(),
                action => format!(" ON {event} {}", action.words().to_uppercase()),
            });
        let sql = format!("FOREIGN KEY ({from}) REFERENCES {target} ({to}){}{}", actions.concat(), self.enforcement());
        Some(self.constraint(Class::ForeignKey, &relation.name, &relation.from, &sql))
    }

    fn constraint(&self, class: Class, name: &str, columns: &[String], sql: &str) -> Constraint {
        let sql = if name.is_empty() {
            sql.to_owned()
        } else {
            format!("CONSTRAINT {} {sql}", self.spelling.identifier(name))
        };
        Constraint { class, name: name.to_owned(), columns: columns.to_vec(), sql }
    }

    fn enforcement(&self) -> &'static str {
        if self.spelling.dialect == Bigquery { " NOT ENFORCED" } else { "" }
    }
}
