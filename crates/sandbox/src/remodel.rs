//! Carries the rows over to other models, or to a database that any SQLite can open.

use rusqlite::{Connection, params_from_iter};
use schemawright_core::report::Report;
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Field, Table};
use schemawright_core::wording::counted;
use schemawright_formats::sql::{DICTIONARY_COLUMNS, Database};

use crate::columns::Column;
use crate::load::Loader;
use crate::refusal::Result;
use crate::{Sandbox, bytes_of};

impl Sandbox {
    /// A sandbox of `models` with the rows of this one, which stays as it is, and a sentence on each loss.
    pub fn remodel(&self, models: &str) -> Result<(Self, Vec<String>)> {
        let (new, mut losses) = (Self::new(models)?, Vec::new());
        let successors: Vec<Option<usize>> =
            (0..self.database.tables().count()).map(|old| self.successor(old, &new)).collect();
        let report = new.without_relations(|| {
            let mut loader = Loader::new(&new);
            for (old, &successor) in successors.iter().enumerate() {
                match (self.count(old, "*")?, successor) {
                    (0, _) => {}
                    (rows, None) => {
                        losses.push(format!("{} is gone, with its {}.", self.label(old), counted(rows, "row")));
                    }
                    (_, Some(position)) => self.carry_over(old, &mut loader, position, &mut losses)?,
                }
                if let Some(position) = successor {
                    self.carry_count(old, &new.connection, new.database.plain_name(position))?;
                }
            }
            loader.finish()
        })?;
        losses.extend(refused_rows(&report));
        Ok((new, losses))
    }

    /// The tables as the SQLite export creates them, with the rows.
    pub fn to_portable_bytes(&self) -> Result<Vec<u8>> {
        let (plain, mut copy) = (Database::new(self.tables().to_vec(), Dialect::Sqlite), Connection::open_in_memory()?);
        copy.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON; BEGIN")?;
        copy.execute_batch(&plain.create_all().value)?;
        for position in 0..plain.tables().count() {
            let names: Vec<&str> = self.columns(position).map(Column::name).collect();
            let mut insert = copy.prepare(&plain.plain_insert(position, &names))?;
            self.each_stored(position, &names, |row| {
                let values = (0..names.len()).map(|index| row.get_ref(index));
                Ok(insert.execute(params_from_iter(values.collect::<rusqlite::Result<Vec<_>>>()?)).map(drop)?)
            })?;
            self.carry_count(position, &copy, plain.plain_name(position))?;
        }
        copy.execute_batch("COMMIT")?;
        bytes_of(&mut copy)
    }

    /// Where the table at `old` is in `new`: under its name, a later or an earlier one, or in another schema or store.
    fn successor(&self, old: usize, new: &Self) -> Option<usize> {
        let table = self.database.table(old);
        let is_new = |other: &Table| self.database.position(other.full_name()).is_none();
        let is_akin = |other: &Table| {
            other.name == table.name || other.formerly.contains(&table.name) || table.formerly.contains(&other.name)
        };
        let moved = || new.database.tables().position(|other| is_new(other) && is_akin(other));
        let in_same_role = || {
            let owner = self.database.owner(old);
            let role = self.implied_by(owner).position(|implied| implied == old)?;
            new.implied_by(self.successor(owner, new)?).nth(role).filter(|&other| is_new(new.database.table(other)))
        };
        new.database.position(table.full_name()).or_else(moved).or_else(in_same_role)
    }

    /// The positions of a model's dictionaries and counter tables.
    fn implied_by(&self, model: usize) -> impl Iterator<Item = usize> {
        (self.tables().len()..self.database.tables().count())
            .filter(move |&position| self.database.owner(position) == model)
    }

    fn carry_over(&self, old: usize, loader: &mut Loader<'_>, position: usize, losses: &mut Vec<String>) -> Result<()> {
        let new = loader.sandbox;
        let (before, after) = (self.database.table(old), new.database.table(position));
        let mut kept: Vec<(Column<'_>, &Field)> = Vec::new();
        for column in self.columns(old) {
            match after.successor(column.created, before).filter(|field| !field.is_virtual()) {
                Some(field) => kept.push((column, field)),
                None => match self.count(old, &self.database.identifier(column.name()))? {
                    0 => {}
                    values => losses.push(format!(
                        "{} loses {}, with its {}.",
                        self.label(old),
                        column.name(),
                        counted(values, "value")
                    )),
                },
            }
        }
        let (old_names, new_names): (Vec<&str>, Vec<&str>) =
            kept.iter().map(|(old, new)| (old.name(), &*new.name)).unzip();
        loader.begin(self.label(old).into(), position, &new_names);
        // A dictionary names the fields that it translates.
        let (owner, new_owner) =
            (&self.tables()[self.database.owner(old)], &new.tables()[new.database.owner(position)]);
        let followed = |column: Column<'_>, value: String| {
            let field =
                owner.field(&value).filter(|_| column.name() == DICTIONARY_COLUMNS[0] && old >= self.tables().len());
            field.and_then(|field| new_owner.successor(field, owner)).map_or(value, |field| field.name.clone())
        };
        let mut line = 0;
        self.each_stored(old, &old_names, |row| {
            line += 1;
            let values = kept.iter().enumerate().map(|(index, (column, _))| {
                Ok(column.spelt(row.get_ref(index)?).map(|value| followed(*column, value)))
            });
            loader.row(line, values.collect::<Result<Vec<_>>>()?.iter().map(Option::as_deref))
        })
    }

    /// An internal counter never gives a value twice, even after its row is gone.
    fn carry_count(&self, old: usize, to: &Connection, name: &str) -> Result<()> {
        const LATEST: &str = "SELECT seq FROM sqlite_sequence WHERE name = ?";
        let latest = self.connection.query_one(LATEST, [self.database.plain_name(old)], |row| row.get::<_, i64>(0));
        if let (Ok(latest), Ok(_)) = (latest, to.prepare(LATEST)) {
            to.execute(
                "INSERT INTO sqlite_sequence SELECT ?1, 0 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)",
                [name],
            )?;
            to.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", (latest, name))?;
        }
        Ok(())
    }

    fn each_stored(
        &self,
        position: usize,
        names: &[&str],
        mut take: impl FnMut(&rusqlite::Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let columns: Vec<String> =
            names.iter().map(|name| self.database.identifier(name)).chain(["1".to_owned()]).collect();
        let mut select =
            self.connection.prepare(&format!("SELECT {} FROM {}", columns.join(", "), self.database.name(position)))?;
        let mut rows = select.raw_query();
        while let Some(row) = rows.next()? {
            take(row)?;
        }
        Ok(())
    }

    fn count(&self, position: usize, what: &str) -> Result<u32> {
        Ok(self.connection.query_one(
            &format!("SELECT count({what}) FROM {}", self.database.name(position)),
            [],
            |row| row.get(0),
        )?)
    }

    pub(crate) fn label(&self, position: usize) -> String {
        self.database.table(position).full_name().to_string()
    }
}

/// The count, and the first reason in each table.
fn refused_rows(report: &Report) -> Vec<String> {
    let mut firsts: Vec<_> = report.violations.iter().collect();
    firsts.dedup_by_key(|violation| &violation.file);
    let reasons = firsts.into_iter().map(|it| {
        let place = [it.file.as_deref().unwrap_or_default(), &it.path].join(if it.path.is_empty() { "" } else { "." });
        format!("{place}: {}", it.message)
    });
    let reasons = reasons.collect::<Vec<_>>().join("; ");
    Vec::from_iter((report.invalid > 0).then(|| {
        format!("{} would be deleted for no longer fitting (first of all, {reasons}).", counted(report.invalid, "row"))
    }))
}
