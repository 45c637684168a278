//! Reads the tables of a SQL script as dump tools and people write it.
//!
//! The reader knows what a model can hold and passes over the rest, clause by clause, so no statement can fail an import.

mod alter;
mod column;
mod constraint;
mod create;
mod decode;
mod descriptions;
mod detect;
mod finish;
mod insertions;
mod outside;
mod script;
mod types;

use std::collections::{HashMap, HashSet};

use schemawright_core::input::Lines;
use schemawright_core::sql::{Dialect, Tokens};
use schemawright_core::table::{Counter, Field, Table};
use schemawright_core::wording::excerpt;

pub use self::decode::decode_script;
pub use self::detect::detect;
pub use self::insertions::{Insertion, SqlValue, insertions};
use self::script::Script;
use crate::remark::{Outcome, Place, Remark};

/// The most bytes that a script may have, its data included.
pub const SCRIPT_LIMIT: u32 = 512 << 20;

/// The schemas that an engine puts a table in when it is given none.
const DEFAULT_SCHEMAS: [&str; 3] = ["public", "dbo", "main"];
pub const ROW_CHANGES: &str = "Statements that change or delete rows";
const DATA: &str = "Data";

pub struct Import {
    pub dialect: Dialect,
    /// None has errors. Each comes with the line that creates it.
    pub tables: Vec<(Table, u64)>,
    /// In the order of their first lines.
    pub remarks: Vec<Remark>,
    pub has_rows: bool,
    /// The name of each partition, with that of the table that it is folded into.
    pub partitions: HashMap<String, String>,
}

/// Without a `dialect`, it is told from the text.
pub fn import(text: &str, dialect: Option<Dialect>) -> Import {
    let mut reader = Reader { dialect: dialect.unwrap_or_else(|| detect(text)), ..Reader::default() };
    let mut script = Script::new(text, reader.dialect);
    while let Some(statement) = script.next_statement() {
        reader.at = statement.start;
        match statement.data {
            Some(_) => reader.skip(DATA),
            None => reader.statement(Tokens::new(statement.tokens, reader.dialect)),
        }
    }
    reader.finish(text)
}

/// A schema and a name.
type Name = (String, String);

#[derive(Default)]
pub(crate) struct Reader {
    copied_fields: usize,
    dialect: Dialect,
    /// Each with the offset of its statement. A table that was dropped or folded into another leaves a gap.
    tables: Vec<Option<(Table, usize)>>,
    /// By [`key`].
    positions: HashMap<Name, usize>,
    /// Domains and enumerations, each as a field that has its rules, with any checks of it.
    types: HashMap<Name, (Field, Vec<String>)>,
    /// The values of each enumeration, which may grow after fields have taken it.
    enumerations: Vec<Vec<String>>,
    partitions: HashMap<String, String>,
    /// Each table's name with that of its primary key, in lower case.
    primary_keys: HashSet<Name>,
    /// The database that MySQL's `USE` has chosen. The tables of the first get no schema.
    database: String,
    first_database: Option<String>,
    /// With whether a column owns the sequence.
    sequences: HashMap<Name, (Counter, bool)>,
    /// The tables and columns that are declared as SQLite's `INTEGER`, which counts by itself if it is the key.
    row_ids: HashSet<Name>,
    /// Each with the offsets that it is about.
    remarks: HashMap<(Outcome, String), Vec<usize>>,
    /// The offset of what is being read.
    pub at: usize,
}

/// Fails with a sentence on what could not be read.
type Read<T = ()> = Result<T, String>;

impl Reader {
    fn statement(&mut self, mut tokens: Tokens<'_, '_>) {
        let whole = tokens;
        let read = if tokens.eat("create") {
            self.create(tokens)
        } else if tokens.eat("alter") {
            self.alter(tokens)
        } else if tokens.eat("drop table") {
            self.drop_tables(tokens)
        } else if tokens.eat("drop index") {
            self.drop_index(tokens)
        } else if self.dialect == Dialect::Mysql && tokens.eat("use") {
            name(&mut tokens).map(|(_, database)| self.database = database)
        } else if tokens.eat("rename table") {
            self.rename_tables(tokens)
        } else if tokens.eat("comment on") {
            self.comment(tokens)
        } else if tokens.after("sp_addextendedproperty").is_some() {
            self.extended_property(tokens)
        } else {
            self.pass_over(tokens)
        };
        if let Err(why) = read {
            self.remark(Outcome::Unreadable, format!("{}: {why}", opening(whole)));
        }
    }

    fn pass_over(&mut self, tokens: Tokens<'_, '_>) -> Read {
        const ROUTINE: &str = "\
            analyze backup begin bulk call checkpoint cluster commit copy dbcc declare delete deny disable do \
            drop else enable end exec execute flush goto grant if load lock merge pragma print raiserror refresh \
            reset return revoke rollback savepoint select set show source start throw truncate unlock update use \
            vacuum while with \\ :";
        if !ROUTINE.split_whitespace().any(|word| tokens.starts_with(word)) {
            return Err(tokens.expected("a statement"));
        }
        let changes_rows = tokens.starts_with_any(&["update", "delete", "merge", "truncate"]);
        let is_own = tokens.rest.iter().take(3).any(|token| token.value().starts_with("sqlite_"));
        self.skip(if changes_rows && !is_own { ROW_CHANGES } else { "Settings, permissions and other commands" });
        Ok(())
    }

    pub(crate) fn remark(&mut self, outcome: Outcome, what: impl Into<String>) {
        self.remarks.entry((outcome, what.into())).or_default().push(self.at);
    }

    pub(crate) fn skip(&mut self, what: impl Into<String>) {
        self.remark(Outcome::Skipped, what);
    }

    pub(crate) fn approximate(&mut self, what: impl Into<String>) {
        self.remark(Outcome::Approximated, what);
    }

    /// The name with the schema that it has where it stands.
    fn resolved(&self, (schema, name): &Name) -> Name {
        let is_elsewhere =
            schema.is_empty() && self.first_database.as_ref().is_some_and(|first| *first != self.database);
        (if is_elsewhere { &self.database } else { schema }.clone(), name.clone())
    }

    fn position(&self, name: &Name) -> Option<usize> {
        self.positions.get(&key(&self.resolved(name))).copied().filter(|&position| self.tables[position].is_some())
    }

    /// Runs `change` on a table that the script has created. It is out of the list meanwhile, so the reader stays free.
    fn with_table(&mut self, name: &Name, change: impl FnOnce(&mut Self, &mut Table) -> Read) -> Read {
        let Some((position, (mut table, at))) = self.position(name).and_then(|it| Some((it, self.tables[it].take()?)))
        else {
            self.skip("Changes to views, partitions and tables that are not created here");
            return Ok(());
        };
        let changed = change(self, &mut table);
        self.positions.remove(&key(&self.resolved(name)));
        self.positions.insert(key(&(table.schema.clone(), table.name.clone())), position);
        self.tables[position] = Some((table, at));
        changed
    }

    fn remove(&mut self, name: &Name) -> Option<Table> {
        let position = self.positions.remove(&key(&self.resolved(name)))?;
        self.tables[position].take().map(|(table, _)| table)
    }

    pub(crate) fn finish(mut self, text: &str) -> Import {
        let tables = self.settle();
        let mut offsets: Vec<usize> =
            self.remarks.values().flatten().chain(tables.iter().map(|(_, at)| at)).copied().collect();
        offsets.sort_unstable();
        let mut lines = Lines::new(text.as_bytes(), 1);
        let lines: HashMap<usize, u64> = offsets.into_iter().map(|offset| (offset, lines.of(offset))).collect();
        let remark = |((outcome, what), offsets): ((Outcome, String), Vec<usize>)| {
            let mut places: Vec<Place> = offsets.iter().map(|offset| Place::Line(lines[offset])).collect();
            places.dedup();
            Remark { outcome, what, places }
        };
        let mut remarks: Vec<Remark> = self.remarks.into_iter().map(remark).collect();
        remarks.sort_by(|one, other| (&one.places[0], &one.what).cmp(&(&other.places[0], &other.what)));
        Import {
            dialect: self.dialect,
            partitions: self.partitions,
            has_rows: remarks.iter().any(|remark| remark.what == DATA),
            tables: tables.into_iter().map(|(table, at)| (table, lines[&at])).collect(),
            remarks,
        }
    }
}

/// Most engines find a table whatever the case.
fn key((schema, name): &Name) -> Name {
    (schema.to_lowercase(), name.to_lowercase())
}

fn name(tokens: &mut Tokens<'_, '_>) -> Read<Name> {
    tokens.path().map(qualified).ok_or_else(|| tokens.expected("a name"))
}

pub(crate) fn qualified(mut path: Vec<String>) -> Name {
    let name = path.pop().unwrap_or_default();
    let schema =
        path.pop().filter(|schema| !DEFAULT_SCHEMAS.iter().any(|default| default.eq_ignore_ascii_case(schema)));
    (schema.unwrap_or_default(), name)
}

/// The start of a statement or clause, to know it by.
fn opening(tokens: Tokens<'_, '_>) -> String {
    excerpt(&Tokens::new(&tokens.rest[..tokens.rest.len().min(12)], tokens.dialect).spelling()).into_owned()
}
