//! Why something was not done, in the user's words rather than SQLite's.

use std::fmt;

use rusqlite::ffi;
use schemawright_core::report::Rule;
use schemawright_core::table::{Misfit, Relation};
use schemawright_core::wording::listed;

use crate::SIZE_LIMIT;

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    /// Given where a row breaks a rule of its table. Any other refusal stops the whole job.
    pub(crate) rule: Option<Rule>,
    pub(crate) field: String,
    pub(crate) message: String,
}

impl Refusal {
    pub(crate) fn of(rule: Rule, field: &str, message: impl Into<String>) -> Self {
        Self { rule: Some(rule), field: field.to_owned(), message: message.into() }
    }

    /// The refusal of a row whose `values` for a relation find no row.
    pub(crate) fn orphan(relation: &Relation, values: impl Iterator<Item = String>) -> Self {
        let wanted: Vec<String> =
            relation.to.iter().zip(values).map(|(name, value)| format!("{name} {value}")).collect();
        Self::of(
            Rule::Relation,
            &relation.from.join(" + "),
            format!("no row of {} has {}", relation.table, listed(&wanted, "and")),
        )
    }

    pub(crate) fn misfit(field: &str, Misfit { rule, message }: Misfit) -> Self {
        Self::of(rule, field, message)
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { rule: None, field: String::new(), message }
    }
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        refusal.to_string()
    }
}

impl From<rusqlite::Error> for Refusal {
    fn from(error: rusqlite::Error) -> Self {
        let (code, said) = match error {
            rusqlite::Error::SqliteFailure(code, Some(said))
            | rusqlite::Error::SqlInputError { error: code, msg: said, .. } => (code.extended_code.get(), said),
            other => (other.sqlite_extended_error_code().unwrap_or(0), other.to_string()),
        };
        // As in "UNIQUE constraint failed: orders.year, orders.number".
        let subject = said.split_once(": ").map_or("", |(_, subject)| subject);
        let fields = || {
            subject
                .split(", ")
                .map(|it| it.split_once('.').map_or(it, |(_, field)| field))
                .collect::<Vec<_>>()
                .join(" + ")
        };
        match code {
            ffi::SQLITE_CONSTRAINT_PRIMARYKEY | ffi::SQLITE_CONSTRAINT_ROWID => {
                Self::of(Rule::PrimaryKey, &fields(), "another row has this key")
            }
            ffi::SQLITE_CONSTRAINT_UNIQUE => {
                Self::of(Rule::UniqueKey, &fields(), "another row has this value, which must be unique")
            }
            ffi::SQLITE_CONSTRAINT_NOTNULL => Self::of(Rule::Mandatory, &fields(), "expected a value, found none"),
            ffi::SQLITE_CONSTRAINT_CHECK => Self::of(Rule::Check, "", format!("the row fails the check {subject}")),
            ffi::SQLITE_CONSTRAINT_FOREIGNKEY | ffi::SQLITE_CONSTRAINT_TRIGGER => {
                Self::of(Rule::Relation, "", "a row would refer to one that is not there")
            }
            ffi::SQLITE_FULL => format!("The sandbox has a limit of {} MiB.", SIZE_LIMIT >> 20).into(),
            _ => format!("SQLite says: {said}.").into(),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { rule: None, message, .. } => f.write_str(message),
            Self { field, message, .. } if field.is_empty() => write!(f, "Refused: {message}."),
            Self { field, message, .. } => write!(f, "Refused for {field}: {message}."),
        }
    }
}

impl std::error::Error for Refusal {}
