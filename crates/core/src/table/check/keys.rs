//! The rules for keys, indexes, checks and relations.

use super::{Checker, Place};
use crate::diagnostic::{Code, Fix};
use crate::table::{Action, Family, Field, Relation, Table};
use crate::wording::{counted, listed};

impl<'a> Checker<'_, 'a> {
    pub(super) fn keys(&mut self) {
        let table = self.table;
        if !table.primary_key.is_empty()
            && self.field_list(table, &table.primary_key, "/primaryKey").any(Field::is_virtual)
        {
            self.problems.error(Code::WrongValue, "/primaryKey", "A virtual field cannot be in the primary key.", None);
        }
        for (index, key) in table.unique_keys.iter().enumerate() {
            self.problems.printable(&key.name, format_args!("/uniqueKeys/{index}/name"));
            self.field_list(table, &key.fields, format_args!("/uniqueKeys/{index}/fields"));
        }
        for (position, index) in table.indexes.iter().enumerate() {
            let at = format_args!("/indexes/{position}");
            self.problems.printable(&index.name, format_args!("{at}/name"));
            self.field_list(table, &index.fields, format_args!("{at}/fields"));
            if let Some(stray) = index.descending.iter().find(|name| !index.fields.contains(name)) {
                self.problems.error(
                    Code::Dangling,
                    format_args!("{at}/descending"),
                    format!("{stray} is not in this index."),
                    Fix::Remove,
                );
            }
            if !index.condition.is_empty() {
                self.row_expression(&index.condition, format_args!("{at}/where"));
            }
        }
        for (index, check) in table.checks.iter().enumerate() {
            self.problems.printable(&check.name, format_args!("/checks/{index}/name"));
            self.row_expression(&check.expression, format_args!("/checks/{index}/expression"));
        }
    }

    pub(super) fn relations(&mut self) {
        for (index, relation) in self.table.relations.iter().enumerate() {
            let at = format_args!("/relations/{index}");
            self.problems.printable(&relation.name, format_args!("{at}/name"));
            let from: Vec<&Field> = self.field_list(self.table, &relation.from, format_args!("{at}/from")).collect();
            self.actions(relation, &from, at);
            let name = relation.target(self.table);
            if relation.table.is_empty() {
                self.problems.error(
                    Code::Missing,
                    format_args!("{at}/table"),
                    "Choose the table that the relation leads to.",
                    None,
                );
            } else if relation.from.len() != relation.to.len() {
                let message = format!(
                    "The relation goes from {}, so it must go to as many.",
                    counted(relation.from.len(), "field")
                );
                self.problems.error(Code::WrongValue, format_args!("{at}/to"), message, None);
            } else if let Some(target) = self.catalog.get(name) {
                self.target(relation, &from, target, at);
            } else {
                let message = format!("The project has no table {name}, so this relation is left out of SQL.");
                self.problems.warn(Code::Dangling, format_args!("{at}/table"), message, None);
            }
        }
    }

    fn target(&mut self, relation: &Relation, from: &[&Field], target: &'a Table, at: impl Place) {
        let at_to = format_args!("{at}/to");
        let to: Vec<&Field> = self.field_list(target, &relation.to, at_to).collect();
        if from.len() != relation.from.len() || to.len() != from.len() || !relation.enforced {
            return;
        }
        let kind = |field: &Field| {
            Some(field.field_type.family()).filter(|&it| it != Family::Decimal).unwrap_or(Family::Integer)
        };
        let message = if let Some((from, to)) = from.iter().zip(&to).find(|(from, to)| kind(from) != kind(to)) {
            format!(
                "{} is {}, but {}.{} is {}. Give them one type.",
                from.name, from.field_type, target.name, to.name, to.field_type
            )
        } else if target.key_of(&relation.to).is_none() {
            format!("A foreign key leads to a key, and {} is none of {}.", listed(&relation.to, "with"), target.name)
        } else {
            return;
        };
        self.problems.warn(Code::Unenforceable, at_to, message, None);
    }

    fn actions(&mut self, relation: &Relation, from: &[&Field], at: impl Place) {
        for (key, action) in [("onDelete", relation.on_delete), ("onUpdate", relation.on_update)] {
            let mandatory = from.iter().find(|field| self.table.is_mandatory(&field.name));
            if let Some(field) = mandatory.filter(|_| action == Action::SetNull) {
                let message = format!("{} is mandatory, so it cannot be set to null.", field.name);
                self.problems.error(Code::WrongValue, format_args!("{at}/{key}"), message, Fix::Remove);
            }
        }
    }

    /// Those of an ordered list of fields that `table` has.
    fn field_list(&mut self, table: &'a Table, names: &[String], at: impl Place) -> std::vec::IntoIter<&'a Field> {
        table.check_list(names, at, &mut self.problems).into_iter()
    }
}
