//! Between the values that users read and write, and those that SQLite holds.

use rusqlite::types::{Value, ValueRef};
use schemawright_core::table::{Family, Field, FieldType};

use crate::Sandbox;
use crate::refusal::{Refusal, Result};

/// SQLite checks neither types nor lengths, so every value goes in through one of these.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    /// As the model has it, if it does.
    pub field: &'a Field,
    /// As it was created.
    pub created: &'a Field,
}

impl Sandbox {
    /// The columns that hold values, as virtual ones do not.
    pub(crate) fn columns(&self, position: usize) -> impl Iterator<Item = Column<'_>> {
        let model = self.tables().get(position);
        let stored = self.database.table(position).fields.iter().filter(|field| !field.is_virtual());
        stored.map(move |created| Column {
            field: model.and_then(|it| it.field(&created.name)).unwrap_or(created),
            created,
        })
    }
}

impl<'a> Column<'a> {
    pub fn name(self) -> &'a str {
        &self.created.name
    }

    pub fn store(self, text: Option<&str>) -> Result<Value> {
        let Some(text) = text else { return Ok(Value::Null) };
        let (stored_as, refuse) = (self.created.field_type, |misfit| Refusal::misfit(self.name(), misfit));
        let mut value = self.field.read(text).map_err(refuse)?;
        if stored_as != self.field.field_type {
            value = stored_as.read(&value).map_err(refuse)?;
        }
        let typed = match stored_as.family() {
            Family::Boolean => Some(Value::from(value == "true")),
            Family::Integer => value.parse().ok().map(Value::Integer),
            Family::Float => value.parse().ok().map(Value::Real),
            Family::Binary => hex::decode(&value[2..]).ok().map(Value::Blob),
            _ => None,
        };
        Ok(typed.unwrap_or(Value::Text(value)))
    }

    pub fn spelt(self, value: ValueRef<'_>) -> Option<String> {
        spelt(value, self.field.field_type)
    }
}

pub(crate) fn spelt(value: ValueRef<'_>, field_type: FieldType) -> Option<String> {
    Some(match (value, field_type) {
        (ValueRef::Null, _) => return None,
        (ValueRef::Integer(bit @ (0 | 1)), FieldType::Boolean) => (bit == 1).to_string(),
        (ValueRef::Integer(integer), _) => integer.to_string(),
        // Another program's "decimal" column holds floats, in which a sum leaves noise after the 15th digit.
        (ValueRef::Real(real), FieldType::Decimal(_))
            if real.abs() < 1e9 && field_type.read(&real.to_string()).is_err() =>
        {
            format!("{real:.14e}").parse().unwrap_or(real).to_string()
        }
        (ValueRef::Real(real), _) => real.to_string(),
        (ValueRef::Text(text), _) => String::from_utf8_lossy(text).into_owned(),
        (ValueRef::Blob(bytes), FieldType::Uuid) => hex::encode(bytes),
        (ValueRef::Blob(bytes), _) => format!("0x{}", hex::encode(bytes)),
    })
}
