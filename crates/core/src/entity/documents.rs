//! Rows to documents. Each table is read once and joined by hashing, so time grows with the output.

use std::collections::hash_map::Entry;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Member, Plan, Shape, TYPE_KEY};
use crate::table::{Family, Table, TableName};
use crate::wording::quoted;

/// The most bytes that an entity's documents may have in all.
const SIZE_LIMIT: usize = 512 << 20;
pub(super) const PROBLEM_LIMIT: usize = 100;

/// Values in their one spelling, in the order of a table's columns.
pub type Rows = Vec<Vec<Option<String>>>;
type Row<'r> = &'r [Option<String>];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    /// The JSON of each, by its key.
    pub documents: IndexMap<String, String>,
    /// Sentences on the first rows that could not be replicated as they are.
    pub problems: IndexSet<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub key: String,
    /// None if it is deleted.
    pub document: Option<String>,
}

impl Snapshot {
    /// What makes this of `earlier`: the upserts, and then the deletes.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = Change> {
        let upserts = self.documents.iter().filter(|(key, document)| earlier.documents.get(*key) != Some(document));
        let deletes = earlier.documents.keys().filter(|key| !self.documents.contains_key(*key));
        let upserts = upserts.map(|(key, document)| Change { key: key.clone(), document: Some(document.clone()) });
        upserts.chain(deletes.map(|key| Change { key: key.clone(), document: None }))
    }

    fn complain(&mut self, sentence: impl FnOnce() -> String) {
        if self.problems.len() < PROBLEM_LIMIT {
            self.problems.insert(sentence());
        }
    }
}

impl Change {
    /// A line of NDJSON, with its end.
    pub fn line(&self) -> String {
        format!("{{\"key\":{},\"document\":{}}}\n", Value::from(&*self.key), self.document.as_deref().unwrap_or("null"))
    }
}

impl Plan<'_> {
    /// `read` gives a table's rows, less the deleted ones. Fails with a sentence.
    pub fn snapshot(&self, mut read: impl FnMut(&Table) -> Result<Rows, String>) -> Result<Snapshot, String> {
        let (mut rows, mut pending) = (FxHashMap::default(), vec![&self.root]);
        while let Some(member) = pending.pop() {
            if let Entry::Vacant(unread) = rows.entry(member.table.full_name()) {
                unread.insert(read(member.table)?);
            }
            pending.extend(&member.embeds);
        }
        let (root, mut writer) = (
            Joined::new(&self.root, &rows),
            Writer { snapshot: Snapshot::default(), text: Vec::new(), room: SIZE_LIMIT },
        );
        let start = format!("{{\"{TYPE_KEY}\":{},", Value::from(self.document_type));
        for (number, row) in (1..).zip(&rows[&self.root.table.full_name()]) {
            match self.key_of(row) {
                None => {
                    writer
                        .snapshot
                        .complain(|| format!("Row {number} has no document, since part of its key is null."));
                }
                Some(key) if writer.snapshot.documents.contains_key(&key) => {
                    writer.snapshot.complain(|| {
                        format!("Row {number} has no document, since an earlier row has its key, {}.", quoted(&key))
                    });
                }
                Some(key) => {
                    writer.text.extend(start.as_bytes());
                    writer.fields(&root, Some(row))?;
                    writer.close(b'}');
                    writer.room = writer.room.saturating_sub(writer.text.len());
                    writer.snapshot.documents.insert(key, String::from_utf8_lossy(&writer.text).into_owned());
                    writer.text.clear();
                }
            }
        }
        Ok(writer.snapshot)
    }

    fn key_of(&self, row: Row<'_>) -> Option<String> {
        let prefix = Some(self.prefix).filter(|prefix| !prefix.is_empty()).map(Some);
        let parts: Option<Vec<&str>> =
            prefix.into_iter().chain(self.key.iter().map(|&column| row[column].as_deref())).collect();
        Some(parts?.join(self.separator))
    }
}

/// A member with its rows, by the values that join them to the outer table's.
struct Joined<'r> {
    member: &'r Member<'r>,
    /// Of each field: what comes before its value, and its column.
    leads: Vec<(String, usize)>,
    rows: FxHashMap<Vec<&'r str>, Vec<Row<'r>>>,
    embeds: Vec<Self>,
}

impl<'r> Joined<'r> {
    fn new(member: &'r Member<'r>, tables: &'r FxHashMap<TableName<'r>, Rows>) -> Self {
        let mut rows = FxHashMap::<_, Vec<Row<'r>>>::default();
        for row in tables[&member.table.full_name()].iter().filter(|_| !member.on.is_empty()) {
            if let Some(values) =
                member.on.iter().map(|&(own, _)| row[own].as_deref().map(|it| comparable(it, member, own))).collect()
            {
                rows.entry(values).or_default().push(row);
            }
        }
        let leads = member.fields.iter().map(|(column, key)| (format!("{}:", Value::from(&**key)), *column)).collect();
        Self { member, leads, rows, embeds: member.embeds.iter().map(|embed| Self::new(embed, tables)).collect() }
    }

    fn rows_for(&self, outer: Option<Row<'r>>) -> &[Row<'r>] {
        let values: Option<Vec<&str>> = self
            .member
            .on
            .iter()
            .map(|&(own, column)| Some(comparable(outer?[column].as_deref()?, self.member, own)))
            .collect();
        values.and_then(|values| self.rows.get(&values)).map_or(&[], Vec::as_slice)
    }
}

/// `2.50` joins `2.5`, where the member's column is a number.
fn comparable<'r>(value: &'r str, member: &Member<'_>, column: usize) -> &'r str {
    let has_decimals = member.columns[column].field_type.family().is_number() && value.contains('.');
    if has_decimals { value.trim_end_matches('0').trim_end_matches('.') } else { value }
}

/// Every value is written with a comma after it, which closing its container takes back.
struct Writer {
    snapshot: Snapshot,
    text: Vec<u8>,
    room: usize,
}

impl Writer {
    /// Without a row, as for a flattened parent that is not there, each is null.
    fn fields<'r>(&mut self, joined: &Joined<'r>, row: Option<Row<'r>>) -> Result<(), String> {
        if self.text.len() > self.room {
            return Err(format!("The documents go past the limit of {} MiB.", SIZE_LIMIT >> 20));
        }
        for (lead, column) in &joined.leads {
            self.text.extend(lead.as_bytes());
            self.value(row.and_then(|row| row[*column].as_deref()), joined.member.columns[*column].field_type.family());
            self.text.push(b',');
        }
        for embed in &joined.embeds {
            let (Member { shape, name, table, .. }, rows) = (embed.member, embed.rows_for(row));
            if *shape != Shape::Array && rows.len() > 1 {
                self.snapshot.complain(|| {
                    format!(
                        "Several rows of {} match where one is embedded, and only the first is. Embed an array.",
                        table.name
                    )
                });
            }
            if *shape == Shape::Flat {
                self.fields(embed, rows.first().copied())?;
                continue;
            }
            self.value(Some(name), Family::Text);
            match (shape, rows.first()) {
                (Shape::Array, _) => {
                    self.text.extend(b":[");
                    rows.iter().try_for_each(|row| self.object(embed, row))?;
                    self.close(b']');
                    self.text.push(b',');
                }
                (_, Some(row)) => {
                    self.text.push(b':');
                    self.object(embed, row)?;
                }
                (_, None) => self.text.extend(b":null,"),
            }
        }
        Ok(())
    }

    fn object<'r>(&mut self, joined: &Joined<'r>, row: Row<'r>) -> Result<(), String> {
        self.text.push(b'{');
        self.fields(joined, Some(row))?;
        self.close(b'}');
        self.text.push(b',');
        Ok(())
    }

    fn close(&mut self, bracket: u8) {
        self.text.pop_if(|last| *last == b',');
        self.text.push(bracket);
    }

    /// A query may give text where a number was expected, which then stays text.
    fn value(&mut self, value: Option<&str>, family: Family) {
        match value {
            None => self.text.extend(b"null"),
            Some(bare @ ("true" | "false")) if family == Family::Boolean => self.text.extend(bare.as_bytes()),
            Some(bare) if family.is_number() && bare.parse::<serde_json::Number>().is_ok() => {
                self.text.extend(bare.as_bytes());
            }
            Some(text) => serde_json::to_writer(&mut self.text, text).unwrap_or_default(),
        }
    }
}
