//! The rules for getting Datastore data to its twin.

use super::Checker;
use crate::diagnostic::{Code, Fix};
use crate::table::{Destination, Store, SyncRule, Table};
use crate::wording::listed;

impl Checker<'_, '_> {
    pub(super) fn sync(&mut self) {
        let table = self.table;
        let place = match (&table.sync, &table.scheduled_export) {
            (None, None) => return,
            (Some(_), None) => "/sync",
            (None, Some(_)) => "/scheduledExport",
            (Some(_), Some(_)) => {
                let message = "A scheduled export is the alternative to syncing. Keep one of them.";
                return self.problems.error(Code::NotApplicable, "/scheduledExport", message, Fix::Remove);
            }
        };
        if table.store != Store::Datastore {
            return self.problems.error(
                Code::NotApplicable,
                place,
                "Only Datastore data is sent to another database.",
                Fix::Remove,
            );
        }
        if let Some(sync) = &table.sync {
            SyncRule::parse(&sync.rule, table)
                .map_err(|why| self.problems.error(Code::Syntax, "/sync/rule", why, None))
                .ok();
            if table.row_key().is_empty() {
                self.problems.error(
                    Code::ReadOnly,
                    place,
                    "A row is found in the twin by its key, so give the table one.",
                    None,
                );
            }
        }
        if table.scheduled_export.as_ref().is_some_and(|export| !is_cron(&export.schedule)) {
            let message =
                "A schedule is minute, hour, day, month and weekday, as cron has them: 0 3 * * * is daily at 03:00.";
            self.problems.error(Code::Syntax, "/scheduledExport/schedule", message, None);
        }
        match (self.catalog.destination, self.catalog.twin_of(table)) {
            (None, _) => {
                self.problems.warn(
                    Code::Twin,
                    place,
                    "The project names no destination for Datastore data. Choose one.",
                    None,
                );
            }
            (Some(Destination::CloudSql), _) if table.scheduled_export.is_some() => {
                let message =
                    "A scheduled export goes to Spanner or BigQuery, but the project's destination is Cloud SQL.";
                self.problems.warn(Code::NotApplicable, place, message, Fix::Remove);
            }
            (Some(destination), None) => {
                self.problems.warn(
                    Code::Twin,
                    place,
                    format!("{} has no twin in {}.", table.name, destination.label()),
                    Fix::Twin,
                );
            }
            (Some(destination), Some(twin)) => {
                if let differences @ [_, ..] = differences(table, twin).as_slice() {
                    let message = format!("The twin in {} {}.", destination.label(), listed(differences, "and"));
                    self.problems.warn(Code::Twin, place, message, Fix::Twin);
                }
            }
        }
    }
}

/// Each completes "The twin ...".
fn differences(table: &Table, twin: &Table) -> Vec<String> {
    let differing = table.fields.iter().filter_map(|field| match twin.field(&field.name) {
        None => Some(format!("lacks {}", field.name)),
        Some(other) => (other.field_type != field.field_type)
            .then(|| format!("has {} as {} rather than {}", field.name, other.field_type, field.field_type)),
    });
    let extra = twin.fields.iter().filter(|field| table.field(&field.name).is_none());
    differing.chain(extra.map(|field| format!("has an extra {}", field.name))).collect()
}

fn is_cron(schedule: &str) -> bool {
    const RANGES: [(u8, u8, &str); 5] = [
        (0, 59, ""),
        (0, 23, ""),
        (1, 31, ""),
        (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
        (0, 7, "sun mon tue wed thu fri sat"),
    ];
    let fits = |(field, (least, most, names)): (&str, (u8, u8, &str))| {
        let is_value = |value: &str| {
            value.parse().is_ok_and(|value| (least..=most).contains(&value))
                || names.split_whitespace().any(|name| name.eq_ignore_ascii_case(value))
        };
        field.split(',').all(|part| {
            let (span, step) = part.split_once('/').unwrap_or((part, "1"));
            step.parse::<u8>().is_ok_and(|step| step > 0) && (span == "*" || span.splitn(2, '-').all(is_value))
        })
    };
    schedule.split_whitespace().count() == RANGES.len() && schedule.split_whitespace().zip(RANGES).all(fits)
}
