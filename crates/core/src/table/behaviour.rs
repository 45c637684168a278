//! How a table is written: logical delete, optimistic locking, and the mark of a change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Family, Field, Table};
use crate::literal::Literal;
use crate::text::is_default;

/// A field that is a date and time needs no values: it is null until the row is deleted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogicalDelete {
    pub field: String,
    #[serde(skip_serializing_if = "is_default")]
    pub deleted: Option<Literal>,
    #[serde(skip_serializing_if = "is_default")]
    pub not_deleted: Option<Literal>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub time_field: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub user_field: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Locking {
    pub field: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub increment: Increment,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Increment {
    /// By the generated statements.
    #[default]
    Automatic,
    Trigger,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecordChanged {
    pub field: String,
    pub inserted: Literal,
    pub updated: Literal,
}

/// A behaviour that the names of a table's fields point to.
#[derive(Debug, Clone, PartialEq)]
pub enum Suggestion {
    LogicalDelete(LogicalDelete),
    Version(Locking),
}

impl std::fmt::Display for Suggestion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::LogicalDelete(deleting) => write!(f, "logical delete on {}", deleting.field),
            Self::Version(locking) => write!(f, "optimistic locking on {}", locking.field),
        }
    }
}

impl LogicalDelete {
    /// With the values that are usual for a field of this name and type.
    pub fn on(field: &Field) -> Self {
        let text = |text: &str| Literal::Text(text.to_owned());
        let [yes, no] = match field.field_type.family() {
            Family::Time => return Self { field: field.name.clone(), ..Self::default() },
            Family::Boolean => [true, false].map(Literal::Boolean),
            Family::Text => ["Y", "N"].map(text),
            _ => [1, 0].map(|number| Literal::Number(number.into())),
        };
        let marks_the_living = is_named(field, &["active", "isactive", "enabled", "isenabled"]);
        let (deleted, not_deleted) = if marks_the_living { (no, yes) } else { (yes, no) };
        Self { field: field.name.clone(), deleted: Some(deleted), not_deleted: Some(not_deleted), ..Self::default() }
    }
}

impl Table {
    /// The fields that logical delete, locking and the mark of a change set.
    pub fn behaviour_fields(&self) -> impl Iterator<Item = &str> {
        let deleting = self.logical_delete.iter().flat_map(|it| [&it.field, &it.time_field, &it.user_field]);
        let others = self.version.iter().map(|it| &it.field).chain(self.record_changed.iter().map(|it| &it.field));
        deleting.chain(others).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn suggestions(&self) -> Vec<Suggestion> {
        let deleting = self.suggested_logical_delete().map(Suggestion::LogicalDelete);
        deleting.into_iter().chain(self.suggested_version().map(Suggestion::Version)).collect()
    }

    pub fn accept(&mut self, suggestion: Suggestion) {
        match suggestion {
            Suggestion::LogicalDelete(deleting) => self.logical_delete = Some(deleting),
            Suggestion::Version(locking) => self.version = Some(locking),
        }
    }

    /// Its default gives the rows that are there a version too.
    pub fn add_version_field(&mut self) {
        let name = crate::project::unused_name("version", |name| self.field_like(name).is_some());
        let default = Some(Literal::Number(1.into()));
        self.fields.push(Field { mandatory: true, default, ..Field::new(&name, super::FieldType::INTEGER) });
        self.version.get_or_insert_default().field = name;
    }

    /// It is empty in the rows that are there, which so stay alive.
    pub fn add_delete_field(&mut self) {
        let name = crate::project::unused_name("deleted_at", |name| self.field_like(name).is_some());
        let field = Field::new(&name, super::FieldType::Timestamp(None));
        let deleting = self.logical_delete.get_or_insert_default();
        (deleting.field, deleting.deleted, deleting.not_deleted) = (name, None, None);
        self.fields.push(field);
    }

    fn suggested_logical_delete(&self) -> Option<LogicalDelete> {
        let is_flag = |field: &Field| {
            matches!(field.field_type.family(), Family::Boolean | Family::Integer)
                || field.field_type.length() == Some(1)
        };
        let is_time = |field: &Field| field.field_type.is_date_and_time() && !field.mandatory;
        let flag =
            self.find_free(&["deleted", "isdeleted", "deletedflag", "deleteflag", "delflag", "isremoved"], is_flag);
        let time = self
            .find_free(&["deletedat", "deletedon", "deleteddate", "datedeleted", "deletetime", "deletedtime"], is_time);
        let user = self.find_free(&["deletedby", "deleteduser", "userdeleted"], |field| {
            field.field_type.family() == Family::Text && !field.mandatory
        });
        let name = |field: Option<&Field>| field.map_or_default(|field| field.name.clone());
        let living = || self.find_free(&["active", "isactive"], is_flag);
        let on = LogicalDelete::on(flag.or(time).or_else(living).filter(|_| self.logical_delete.is_none())?);
        Some(LogicalDelete { time_field: name(flag.and(time)), user_field: name(user), ..on })
    }

    fn suggested_version(&self) -> Option<Locking> {
        let names = ["version", "rowversion", "lockversion", "revision", "versionnumber", "versionno", "optlock"];
        let field = self.find_free(&names, |field| field.field_type.is_whole()).filter(|_| self.version.is_none())?;
        Some(Locking { field: field.name.clone(), increment: Increment::Automatic })
    }

    /// A field of one of these names that has no other job, in a table that can be written.
    fn find_free(&self, names: &[&str], fits: impl Fn(&Field) -> bool) -> Option<&Field> {
        let is_free = |field: &Field| {
            !field.is_virtual()
                && field.counter.is_none()
                && field.allowed_values.is_empty()
                && !self.keys().flatten().any(|name| *name == field.name)
                && !self.behaviour_fields().any(|name| name == field.name)
        };
        self.fields
            .iter()
            .find(|field| fits(field) && is_named(field, names) && is_free(field))
            .filter(|_| self.is_writable())
    }
}

/// Whatever the case, and however words are set apart.
fn is_named(field: &Field, names: &[&str]) -> bool {
    let letters = || field.name.bytes().filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase());
    names.iter().any(|name| letters().eq(name.bytes()))
}
