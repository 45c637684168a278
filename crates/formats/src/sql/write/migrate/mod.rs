//! The script that takes a database from one version of its models to another.
//!
//! It goes by way of a database in between, which is the new one with all that it would lose still in it. The second leg is
//! thus just what loses data, and can be left commented out.

mod alter;
mod between;
mod columns;
mod drops;
mod rebuild;
mod renames;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use schemawright_core::diagnostic::{Code, Diagnostic, Noted};
use schemawright_core::diff::{Alignment, Named, Pairing};
use schemawright_core::model::Identity;
use schemawright_core::path::Path;
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Field, Table};

use super::create::{Creator, create_schema, create_sequence};
use super::spelling::comment;
use super::{Database, Fitted};

/// The dialects that have migrations.
pub const MIGRATED: [Dialect; 3] = [Dialect::Postgres, Dialect::Mysql, Dialect::Sqlite];

/// One table on a leg: as it is in the database, the same under its new names, and as it is to be.
#[derive(Clone, Copy)]
struct Pair<'a> {
    actual: Creator<'a>,
    old: Creator<'a>,
    new: Creator<'a>,
}

struct Leg<'a> {
    pairs: Vec<Pair<'a>>,
    created: Vec<Creator<'a>>,
    dropped: Vec<Creator<'a>>,
    databases: [&'a Database; 2],
}

/// The dialect is one of [`MIGRATED`], and the models have no errors. The notes are on what loses data or may fail.
pub fn migration(models: [Vec<(Table, Identity)>; 2], dialect: Dialect, loses_data: bool) -> Noted<String> {
    let [(old, old_models), (new, new_models)] = models.map(|models| {
        let (tables, identities): (_, Vec<_>) = models.into_iter().unzip();
        (Database::new(tables, dialect), identities)
    });
    let [before, after] = [(&old, &old_models), (&new, &new_models)].map(|(database, models)| {
        database.tables.iter().map(move |it| Named::within(&models[it.owner], &it.table.name, &it.table.formerly))
    });
    let Alignment { tables, pairing } = Alignment::new(
        &old.tables().collect::<Vec<_>>(),
        &new.tables().collect::<Vec<_>>(),
        Pairing::of(before, after),
    );
    let name = |index: usize, table: &Table| {
        pairing.new_of[index].map_or_else(|| between::name_aside(&old, index, table), |it| new.tables[it].name.clone())
    };
    let renamed =
        |(index, table): (usize, Table)| Fitted { name: name(index, &table), ..old.tables[index].renamed(table) };
    let aligned = old.with(tables.into_iter().enumerate().map(renamed).collect());
    let (between, losses) = between::database(&aligned, &new, &pairing);

    let (first, second) = (Leg::new(&old, &aligned, &between), Leg::new(&between, &between, &new));
    let whole = |script: String| {
        if dialect == Dialect::Postgres && !script.is_empty() { format!("BEGIN;\n{script}COMMIT;\n") } else { script }
    };
    let is_one = loses_data || losses.is_empty();
    let mut script = if is_one { first.script() } else { whole(first.script()) };
    if !losses.is_empty() {
        let heading = if loses_data {
            "These steps LOSE DATA:"
        } else {
            "These steps would LOSE DATA, and so are commented out:"
        };
        script.push_str(if script.is_empty() { "" } else { "\n" });
        script.extend(
            [heading.to_owned()]
                .into_iter()
                .chain(losses.iter().map(|loss| format!("- {loss}")))
                .map(|line| comment(&line)),
        );
    }
    if is_one {
        script = whole(script + &second.script());
    } else {
        script.extend(whole(second.script()).split_inclusive(['\n', '\r']).flat_map(|line| ["-- ", line]));
    }
    let notes = losses.into_iter().map(|loss| format!("Loses data: {loss}")).chain(first.risks());
    Noted { value: script, notes: notes.map(|note| Diagnostic::warning(Code::Loss, Path::default(), note)).collect() }
}

impl Database {
    fn with(&self, tables: Vec<Fitted>) -> Self {
        let position = |(index, Fitted { table, .. }): (usize, &Fitted)| {
            ((table.store, table.schema.clone(), table.name.clone()), index)
        };
        Self {
            models: Vec::new(),
            spelling: self.spelling,
            positions: tables.iter().enumerate().rev().map(position).collect(),
            tables,
        }
    }

    fn creator(&self, position: usize) -> Creator<'_> {
        Creator { database: self, spelling: self.spelling, fitted: &self.tables[position] }
    }

    fn creators(&self) -> impl Iterator<Item = Creator<'_>> {
        (0..self.tables.len()).map(|position| self.creator(position))
    }
}

impl Fitted {
    /// `table` has the same fields under other names.
    fn renamed(&self, table: Table) -> Self {
        let follow = |names: &[String]| {
            let fields = self.table.fields.iter().zip(&table.fields);
            fields.filter(|(old, _)| names.contains(&old.name)).map(|(_, new)| new.name.clone()).collect()
        };
        Self { selected_only: follow(&self.selected_only), by_highest: follow(&self.by_highest), table, ..self.clone() }
    }
}

impl<'a> Leg<'a> {
    fn new(actual: &'a Database, old: &'a Database, new: &'a Database) -> Self {
        let mut leg = Self { pairs: Vec::new(), created: Vec::new(), dropped: Vec::new(), databases: [actual, new] };
        let [before, after] =
            [old, new].map(|it| it.tables.iter().map(|fitted| &fitted.name).zip(0..).collect::<HashMap<_, usize>>());
        for (position, fitted) in old.tables.iter().enumerate() {
            match after.get(&fitted.name) {
                Some(&later) => leg.pairs.push(Pair {
                    actual: actual.creator(position),
                    old: old.creator(position),
                    new: new.creator(later),
                }),
                None => leg.dropped.push(actual.creator(position)),
            }
        }
        leg.created.extend(new.creators().filter(|it| !before.contains_key(&it.fitted.name)));
        leg
    }

    fn script(&self) -> String {
        let spelling = self.databases[0].spelling;
        let [old_schemas, new_schemas] =
            self.databases.map(|it| it.tables.iter().map(|fitted| &*fitted.name.0).collect::<BTreeSet<_>>());
        let [old_sequences, new_sequences] = self
            .databases
            .map(|it| it.creators().flat_map(|it| it.sequences().collect::<Vec<_>>()).collect::<BTreeMap<_, _>>());
        let schemas = new_schemas
            .difference(&old_schemas)
            .filter(|it| !it.is_empty())
            .map(|schema| create_schema(spelling, schema));
        let sequences = new_sequences.iter().filter_map(|(name, counter)| match old_sequences.get(name) {
            None => Some(create_sequence(spelling, name, counter)),
            Some(old) => (old.increment() != counter.increment())
                .then(|| format!("ALTER SEQUENCE {name} INCREMENT BY {}", counter.increment())),
        });
        let unused = old_sequences
            .keys()
            .filter(|name| !new_sequences.contains_key(*name))
            .map(|name| format!("DROP SEQUENCE {name}"));
        let body =
            if spelling.dialect == Dialect::Sqlite { rebuild::statements(self) } else { alter::statements(self) };
        schemas.chain(sequences).chain(body).chain(unused).map(|statement| statement + ";\n").collect()
    }

    fn risks(&self) -> impl Iterator<Item = String> {
        self.pairs.iter().flat_map(|Pair { old, new, .. }| {
            let has_no_value = |field: &&Field| {
                let is_filled = new.fitted.default_of(field, new.spelling).is_some()
                    || field.is_virtual()
                    || new.fitted.is_identity(field);
                field.mandatory
                    && !is_filled
                    && old.fitted.table.field(&field.name).is_none_or(|before| !before.mandatory)
            };
            let name = new.fitted.table.full_name();
            new.fitted.columns().filter(has_no_value).map(move |it| {
                format!(
                    "{name}.{} is mandatory and has no default, so the script fails on a row without a value.",
                    it.name
                )
            })
        })
    }
}
