//! A leg in SQLite, which alters little in place: a table that differs is made anew, and its rows are copied.
//!
//! Foreign keys are off meanwhile, or dropping the old table would cascade. The shell goes on after an error, so the script
//! counts the copies that were whole, and ends by rolling all back unless each was.

use schemawright_core::table::Field;

use super::{Leg, Pair, drops, renames};
use crate::sql::write::create::Creator;

const SPARE: &str = "migration_copy";
const TALLY: &str = "temp.migration_tally";

pub(super) fn statements(leg: &Leg<'_>) -> Vec<String> {
    let mut statements: Vec<String> = leg
        .pairs
        .iter()
        .filter(|pair| pair.has_other_trigger())
        .filter_map(|pair| drops::trigger(pair.actual))
        .collect();
    for Pair { actual, old, new } in &leg.pairs {
        let stale = old.fitted.table.indexes.iter().filter(|it| !indexes(*new).contains(&old.create_index(it)));
        statements.extend(stale.map(|index| format!("DROP INDEX {}", actual.spelling.identifier(&index.name))));
    }
    statements.extend(leg.dropped.iter().map(|table| format!("DROP TABLE {}", table.name())));
    statements.extend(renames::tables(leg));
    statements.extend(leg.pairs.iter().flat_map(|&pair| renames::columns(pair, |_| false)));
    let mut copies = 0;
    for &pair @ Pair { old, new, .. } in &leg.pairs {
        if let Some(added) = added_columns(pair) {
            let add = |field: &Field| {
                format!(
                    "ALTER TABLE {} ADD COLUMN {} {}",
                    new.name(),
                    new.spelling.identifier(&field.name),
                    new.column(field)
                )
            };
            statements.extend(
                added.into_iter().map(add).chain(indexes(new).into_iter().filter(|it| !indexes(old).contains(it))),
            );
            statements.extend(new.version_trigger().into_iter().filter(|_| pair.has_other_trigger()));
        } else {
            statements.extend(copy(pair).into_iter().chain(indexes(new)).chain(new.version_trigger()));
            copies += 1;
        }
    }
    statements.extend(leg.created.iter().flat_map(Creator::statements).chain(renames::translations(leg)));
    if statements.is_empty() {
        return statements;
    }
    let opening = ["PRAGMA foreign_keys = OFF", "BEGIN"].map(str::to_owned).into_iter();
    let guard = (copies > 0).then(|| {
        let condition = format!(
            "(SELECT count(*) FROM {TALLY}) = {copies}\n  AND NOT (SELECT foreign_keys FROM pragma_foreign_keys) AND NOT EXISTS (SELECT 1 FROM pragma_foreign_key_check)"
        );
        let create = format!("CREATE TABLE {TALLY} (ok CONSTRAINT \"all rows are copied, and have their parents\" CHECK (ok))");
        (create, [format!("INSERT OR ROLLBACK INTO {TALLY} SELECT {condition}"), format!("DROP TABLE {TALLY}")])
    });
    let (create, check) = guard.unzip();
    let closing = ["COMMIT", "PRAGMA foreign_keys = ON"].map(str::to_owned);
    opening.chain(create).chain(statements).chain(check.into_iter().flatten()).chain(closing).collect()
}

fn indexes(table: Creator<'_>) -> Vec<String> {
    table.fitted.table.indexes.iter().map(|index| table.create_index(index)).collect()
}

/// None unless the table only gains columns, at its end, of the sort that SQLite can add in place.
fn added_columns(Pair { old, new, .. }: Pair<'_>) -> Option<Vec<&Field>> {
    let mut columns = new.fitted.columns();
    let are_kept = old
        .fitted
        .columns()
        .all(|before| columns.next().is_some_and(|it| it.name == before.name && new.column(it) == old.column(before)));
    let added: Vec<_> = columns.collect();
    let is_simple =
        |it: &&Field| it.default.is_some() || !(it.mandatory || it.uuid || it.has_default() || it.counter.is_some());
    (are_kept && old.constraints() == new.constraints() && added.iter().all(is_simple)).then_some(added)
}

fn copy(Pair { old, new, .. }: Pair<'_>) -> Vec<String> {
    let (spelling, name, spare) = (new.spelling, new.name(), new.spelling.identifier(SPARE));
    let source = |field: &Field| {
        let (before, column) =
            (old.fitted.columns().find(|it| it.name == field.name)?, spelling.identifier(&field.name));
        let default = new.fitted.default_of(field, spelling).filter(|_| field.mandatory && !before.mandatory);
        // SQLite takes a bare name in quotes for a text, if there is no such column.
        let value = format!("{name}.{column}");
        Some((column, default.map_or(value.clone(), |default| format!("COALESCE({value}, {default})"))))
    };
    let (mut targets, mut sources): (Vec<_>, Vec<_>) =
        new.fitted.columns().filter(|it| !it.is_virtual()).filter_map(source).unzip();
    if targets.is_empty() {
        (targets, sources) = (vec![new.fitted.row_id().to_owned()], vec![old.fitted.row_id().to_owned()]);
    }
    let mut statements = vec![
        new.create_table(&spare),
        format!("INSERT INTO {spare} ({})\nSELECT {} FROM {name}", targets.join(", "), sources.join(", ")),
        format!("INSERT INTO {TALLY} SELECT 1 WHERE (SELECT count(*) FROM {spare}) = (SELECT count(*) FROM {name})"),
    ];
    // The counter goes on from where it was, and not from the highest row that is left.
    if old.identity().and(new.identity()).is_some() {
        let [own, copy] = [new.fitted.name.1.as_str(), SPARE].map(|it| spelling.text(it));
        statements.push(format!("DELETE FROM sqlite_sequence WHERE name = {copy}"));
        statements.push(format!("UPDATE sqlite_sequence SET name = {copy} WHERE name = {own}"));
    }
    statements.extend([format!("DROP TABLE {name}"), format!("ALTER TABLE {spare} RENAME TO {name}")]);
    statements
}
