//! The rules for logical delete, optimistic locking and the mark of a change.

use super::Checker;
use crate::diagnostic::{Code, Fix};
use crate::table::{Family, Field, LogicalDelete};

impl<'a> Checker<'_, 'a> {
    pub(super) fn behaviour(&mut self) {
        let table = self.table;
        table.logical_delete.iter().for_each(|deleting| self.logical_delete(deleting));
        if let Some(field) = table.version.as_ref().and_then(|locking| self.managed(&locking.field, "/version/field")) {
            self.require(field.field_type.is_whole(), "/version/field", "A version field must be an integer.");
        }
        if let Some(marking) = &table.record_changed
            && let Some(field) = self.managed(&marking.field, "/recordChanged/field")
        {
            self.value(field, &marking.inserted, "/recordChanged/inserted");
            self.value(field, &marking.updated, "/recordChanged/updated");
        }
        let written = [("/version", table.version.is_some()), ("/recordChanged", table.record_changed.is_some())];
        for (place, _) in written.into_iter().filter(|&(_, is_set)| is_set && !table.is_writable()) {
            self.problems.warn(Code::ReadOnly, place, "The table is read-only, so this has no effect.", Fix::Remove);
        }
    }

    fn logical_delete(&mut self, deleting: &LogicalDelete) {
        if let Some(field) = self.managed(&deleting.field, "/logicalDelete/field") {
            let values =
                [("/logicalDelete/deleted", &deleting.deleted), ("/logicalDelete/notDeleted", &deleting.not_deleted)];
            let is_time = field.field_type.is_date_and_time();
            for (place, value) in values {
                match value {
                    Some(_) if is_time => {
                        let message = "A date and time is null until the row is deleted, so it takes no values.";
                        self.problems.error(Code::NotApplicable, place, message, Fix::Remove);
                    }
                    Some(value) => self.value(field, value, place),
                    None if is_time => {}
                    None => self.problems.error(
                        Code::Missing,
                        place,
                        "Give both the deleted and the not-deleted value.",
                        None,
                    ),
                }
            }
            let [deleted, kept] = values.map(|(_, value)| field.read(value.as_ref()?.as_str()).ok());
            self.require(deleted.is_none() || deleted != kept, values[1].0, "The two values must differ.");
            self.require(!is_time || !field.mandatory, "/logicalDelete/field", Self::MUST_BE_OPTIONAL);
        }
        let is_time: fn(&Field) -> bool = |field| field.field_type.is_date_and_time();
        let is_text: fn(&Field) -> bool = |field| field.field_type.family() == Family::Text;
        for (name, place, fits, message) in [
            (
                &deleting.time_field,
                "/logicalDelete/timeField",
                is_time,
                "The datetime delete field must be a date and time.",
            ),
            (&deleting.user_field, "/logicalDelete/userField", is_text, "The user id delete field must be text."),
        ] {
            if let Some(field) = Some(name).filter(|name| !name.is_empty()).and_then(|name| self.managed(name, place)) {
                self.require(fits(field), place, message);
                self.require(!field.mandatory, place, Self::MUST_BE_OPTIONAL);
            }
        }
    }

    const MUST_BE_OPTIONAL: &'static str = "This field is null until the row is deleted, so it cannot be mandatory.";

    /// A field that the generated statements set, and that can therefore have no other job.
    fn managed(&mut self, name: &str, place: &str) -> Option<&'a Field> {
        let (table, field) = (self.table, self.field_of(self.table, name, place)?);
        let has_job = field.is_virtual()
            || field.counter.is_some()
            || field.uuid
            || field.translation.is_some()
            || table.row_key().contains(&field.name)
            || table.behaviour_fields().filter(|other| *other == name).count() > 1;
        self.require(!has_job, place, &format!("{name} has another job already. Choose a field of its own for this."));
        Some(field)
    }

    fn require(&mut self, holds: bool, place: &str, message: &str) {
        if !holds {
            self.problems.error(Code::WrongValue, place, message, None);
        }
    }
}
