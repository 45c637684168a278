//! The rules that a table must keep.

mod behaviour;
mod fields;
mod keys;
mod sync;

use super::{Catalog, Field, Table};
use crate::diagnostic::{Code, Diagnostic, Fix, Place, Problems};
use crate::literal::Literal;
use crate::path::Path;
use crate::sql::{Dialect, Expression, is_self_contained};
use crate::wording::{intended, quoted};

/// The most fields that a table may have, which is SQLite's limit.
pub const FIELD_LIMIT: usize = 2000;

impl Table {
    /// Every problem of the table, which stands at `at` in its file.
    pub fn check<'a>(&'a self, at: &Path, catalog: &Catalog<'a>) -> Vec<Diagnostic> {
        let mut checker = Checker { table: self, catalog, problems: Problems::at(at) };
        if self.name.trim().is_empty() {
            checker.problems.error(Code::Missing, "/name", "Give the table a name.", None);
        }
        checker.problems.printable(&self.name, "/name");
        checker.problems.printable(&self.schema, "/schema");
        match self.fields.len() {
            0 => checker.problems.error(Code::EmptyContainer, "/fields", "Add a field to the table.", None),
            1..=FIELD_LIMIT => {
                checker.fields();
                checker.keys();
                checker.relations();
                checker.behaviour();
                checker.sync();
            }
            _ => checker.problems.error(
                Code::Limit,
                "/fields",
                format!("A table has a limit of {FIELD_LIMIT} fields."),
                None,
            ),
        }
        checker.problems.found
    }

    /// The field that a setting names.
    pub(crate) fn check_name(&self, name: &str, place: impl Place, problems: &mut Problems<'_>) -> Option<&Field> {
        let field = self.field(name);
        if name.is_empty() {
            problems.error(Code::Missing, place, "Choose a field.", None);
        } else if field.is_none() {
            let (message, meant) = self.lacks(name);
            problems.error(Code::Dangling, place, message, meant.map(Fix::set));
        }
        field
    }

    /// The fields that a list names, which are at least one and all different.
    pub(crate) fn check_list(&self, names: &[String], at: impl Place, problems: &mut Problems<'_>) -> Vec<&Field> {
        if names.is_empty() {
            problems.error(Code::Missing, at, "Name at least one field.", None);
        }
        let mut fields: Vec<&Field> = Vec::new();
        for (index, name) in names.iter().enumerate() {
            if fields.iter().any(|field| field.name == *name) {
                problems.error(
                    Code::DuplicateName,
                    format_args!("{at}/{index}"),
                    format!("{name} is in this list twice."),
                    None,
                );
            } else {
                fields.extend(self.check_name(name, format_args!("{at}/{index}"), problems));
            }
        }
        fields
    }

    /// The sentence on a field that the table does not have, and the field that was probably meant.
    pub fn lacks(&self, name: &str) -> (String, Option<&str>) {
        let meant = intended(name, self.fields.iter().map(|field| field.name.as_str()));
        let advice = meant.map_or_default(|meant| format!(" Did you mean {}?", quoted(meant)));
        (format!("{} has no field {}.{advice}", self.name, quoted(name)), meant)
    }
}

struct Checker<'c, 'a> {
    table: &'a Table,
    catalog: &'c Catalog<'a>,
    problems: Problems<'c>,
}

impl<'a> Checker<'_, 'a> {
    fn field_of(&mut self, table: &'a Table, name: &str, place: impl Place) -> Option<&'a Field> {
        table.check_name(name, place, &mut self.problems)
    }

    fn value(&mut self, field: &Field, value: &Literal, place: impl Place) {
        if let Err(misfit) = field.read(value.as_str()) {
            self.problems.error(Code::WrongValue, place, format!("For {}, {}.", field.name, misfit.message), None);
        }
    }

    /// An expression over the fields of `over`. None if it is wrong, or in words that only the table's dialect has.
    fn expression(&mut self, text: &str, over: Option<&Table>, place: impl Place) -> Option<Expression> {
        let dialect = self.table.dialect;
        let expression = match Expression::parse(text, dialect) {
            Ok(expression) => expression,
            Err(_) if dialect != Dialect::Standard && !text.trim().is_empty() && is_self_contained(text, dialect) => {
                return None;
            }
            Err(why) => {
                self.problems.error(Code::Syntax, place, why, None);
                return None;
            }
        };
        let unknown = expression.fields().find(|name| over.is_none_or(|table| table.field_like(name).is_none()));
        match (unknown, over) {
            (None, _) => return Some(expression),
            (Some(name), Some(table)) => {
                self.problems.error(Code::Dangling, place, table.lacks(name).0 + " Text goes in single quotes.", None);
            }
            (Some(name), None) => {
                let message = format!("A default cannot use a field, such as {name}. Text goes in single quotes.");
                self.problems.error(Code::WrongValue, place, message, None);
            }
        }
        None
    }

    /// An expression that the database works out from one row alone.
    fn row_expression(&mut self, text: &str, place: impl Place) -> Option<Expression> {
        let expression = self.expression(text, Some(self.table), place)?;
        if expression.parts().any(|part| matches!(part, Expression::Parameter(_))) {
            self.problems.error(Code::WrongValue, place, "Name a field here without the colon.", None);
        }
        Some(expression)
    }
}
