//! The references of a DBML file, which become relations once every table is read.

use schemawright_core::table::{Action, Key, Relation, Table};
use strum::VariantArray;

use super::read::{Name, Reader, columns};
use super::syntax::{Line, Word, path, spelling};
use crate::remark::Outcome;
use crate::sql::qualified;

/// A table and some of its columns.
type End = (Name, Vec<String>);

pub(super) struct Reference<'l, 'a> {
    at: usize,
    name: String,
    /// The end that refers comes first.
    ends: [End; 2],
    sign: String,
    settings: &'l [Line<'a>],
}

const EXPECTED: &str = "a reference such as orders.user_id > users.id";

impl<'l, 'a> Reader<'l, 'a> {
    /// `Ref name: a.x > b.y`, or the same in a block.
    pub(super) fn reference(&mut self, line: &'l Line<'a>) {
        let (name, (words, settings, block)) =
            (line.words.get(1).and_then(Word::name).unwrap_or_default(), line.parts());
        let short = words.iter().position(|it| it.is(":")).map(|colon| (&words[colon + 1..], settings, &[][..]));
        for (words, settings, _) in short.into_iter().chain(block.iter().map(Line::parts)) {
            let ends = split(words).and_then(|(left, sign, right)| Some(([end(left)?, end(right)?], sign)));
            let Some((mut ends, sign)) = ends else {
                self.unreadable(words, EXPECTED);
                continue;
            };
            // Of one to one, the second column is the foreign key.
            if sign == "<" || sign == "-" {
                ends.reverse();
            }
            self.references.push(Reference { at: self.sql.at, name: name.to_owned(), ends, sign, settings });
        }
    }

    pub(super) fn inline_reference(&mut self, table: &Table, column: &str, words: &[Word<'_>]) {
        let Some((other, sign)) = split(words).and_then(|(_, sign, other)| Some((end(other)?, sign))) else {
            return self.unreadable(words, EXPECTED);
        };
        let mut ends = [((table.schema.clone(), table.name.clone()), vec![column.to_owned()]), other];
        if sign == "<" {
            ends.reverse();
        }
        self.references.push(Reference { at: self.sql.at, name: String::new(), ends, sign, settings: &[] });
    }

    pub(super) fn relate(&mut self) {
        for Reference { at, name, ends: [(own, from), (other, to)], sign, settings } in
            std::mem::take(&mut self.references)
        {
            self.sql.at = at;
            let target = self.positions.get(&other).map(|&it| &self.tables[it].0);
            let (schema, target) = target.map_or(other, |it| (it.schema.clone(), it.name.clone()));
            let Some(table) = self.positions.get(&own).map(|&it| &mut self.tables[it].0) else {
                self.sql.remark(Outcome::Unreadable, format!("A reference from {}, which is no table here", own.1));
                continue;
            };
            let mut relation = Relation { name, from, to, ..Relation::default() };
            relation.aim(&table.schema, &schema, &target);
            for (key, value) in settings.iter().map(Line::setting) {
                match (&*key, Action::VARIANTS.iter().find(|it| it.words().eq_ignore_ascii_case(&spelling(value)))) {
                    ("delete", Some(&action)) => relation.on_delete = action,
                    ("update", Some(&action)) => relation.on_update = action,
                    ("inactive", _) => relation.enforced = false,
                    _ => self.sql.skip(format!("The {key} of a reference")),
                }
            }
            if sign == "<>" {
                relation.enforced = false;
                self.sql.approximate(
                    "Many to many is read as a relation that is not enforced; a database needs a table between them",
                );
            } else if sign == "-" && !table.multiplicity(&relation.from).0 {
                table.unique_keys.push(Key { name: String::new(), fields: relation.from.clone() });
                self.sql.approximate("One to one is kept by a unique key");
            }
            table.relations.push(relation);
        }
    }
}

/// Around the sign, which is given without the `?` of an optional end.
fn split<'w, 'a>(words: &'w [Word<'a>]) -> Option<(&'w [Word<'a>], String, &'w [Word<'a>])> {
    let is_sign = |word: &Word<'_>| ["<", ">", "-", "?"].contains(&word.source);
    let (first, last) = (words.iter().position(is_sign)?, words.iter().rposition(is_sign)?);
    let sign = spelling(&words[first..=last]).replace('?', "");
    ["<", ">", "-", "<>"].contains(&&*sign).then(|| (&words[..first], sign, &words[last + 1..]))
}

fn end(words: &[Word<'_>]) -> Option<End> {
    let (table, last) = words.split_at(words.len().checked_sub(1)?);
    let (names, rest) = path(table);
    (rest.is_empty() && !names.is_empty()).then_some((qualified(names), columns(last)?))
}
