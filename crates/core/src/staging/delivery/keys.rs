//! One key of every row, packed end to end, and which rows have the same.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::row::Checked;
use crate::table::FieldType;
use crate::value::Time;

/// No text has these bytes.
const BETWEEN: u8 = 0xFF;
const NULL: u8 = 0xFE;
/// Stands for the key of a row that takes no part.
const ABSENT: u8 = 0xFD;
/// What sets the parts of a key apart for a reader.
const SHOWN_BETWEEN: &str = " · ";

pub(super) const NO_ROW: u32 = u32::MAX;

#[derive(PartialEq)]
pub(super) struct KeyPlan {
    pub fields: Vec<(usize, FieldType)>,
    /// They do as in SQL's PARTITION BY, and do not as in its keys.
    pub nulls_match: bool,
}

pub(super) struct Keys {
    bytes: Vec<u8>,
    /// Where each starts, and where the last ends.
    edges: Vec<u32>,
}

/// The first row of each key.
pub(super) struct Index<'k> {
    keys: &'k Keys,
    table: HashTable<u32>,
    /// For each row, the first that has its key, or [`NO_ROW`].
    pub firsts: Vec<u32>,
}

/// The spelling of a plain value that all equal values have.
#[inline(always)]
pub(super) fn comparable(field_type: FieldType, plain: &str) -> Cow<'_, str> {
    if field_type.has_fractions() && plain.contains('.') {
        plain.trim_end_matches('0').trim_end_matches('.').into()
    } else if field_type.is_date_and_time() {
        Time::parse_iso(plain.as_bytes()).map_or(plain.into(), |time| time.in_sql(false).into())
    } else {
        plain.into()
    }
}

impl Keys {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), edges: vec![0] }
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    #[inline(always)]
    pub fn push(&mut self, key: &KeyPlan, row: &Checked<'_>) {
        let (start, mut is_absent) = (self.bytes.len(), !row.is_whole);
        for (part, &(field, field_type)) in key.fields.iter().enumerate() {
            if part > 0 {
                self.bytes.push(BETWEEN);
            }
            if let Some(value) = &row.values[field] {
                self.bytes.extend_from_slice(comparable(field_type, value).as_bytes());
            } else {
                is_absent |= !key.nulls_match || row.unreadable.contains(&field);
                self.bytes.push(NULL);
            }
        }
        if is_absent {
            self.bytes.truncate(start);
            self.bytes.push(ABSENT);
        }
        self.edges.push(self.bytes.len().try_into().unwrap_or(u32::MAX));
    }

    #[inline(always)]
    fn get(&self, row: u32) -> &[u8] {
        &self.bytes[self.edges[row as usize] as usize..self.edges[row as usize + 1] as usize]
    }

    /// Each key with its row. None where the row takes no part.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Option<&[u8]>)> {
        let keys = self.edges.windows(2).map(|edges| &self.bytes[edges[0] as usize..edges[1] as usize]);
        (0..).zip(keys.map(|key| Some(key).filter(|key| !matches!(key, [ABSENT]))))
    }

    pub fn shown(&self, row: u32) -> String {
        let part = |part: &[u8]| str::from_utf8(part).unwrap_or("NULL").to_owned();
        self.get(row).split(|&byte| byte == BETWEEN).map(part).collect::<Vec<_>>().join(SHOWN_BETWEEN)
    }

    /// The rows whose key is shown so.
    pub fn rows_shown_as<'a>(&'a self, shown: &'a str) -> impl Iterator<Item = u32> {
        let may_be =
            move |key: &[u8]| shown.as_bytes().starts_with(key.split(|&byte| byte >= NULL).next().unwrap_or_default());
        self.iter().filter(move |&(row, key)| key.is_some_and(may_be) && self.shown(row) == shown).map(|(row, _)| row)
    }

    /// Each row whose key an earlier one has, with the first of those.
    pub fn repeats(&self) -> Vec<[u32; 2]> {
        // Keys that count up cannot repeat, and in many files nearly all do: only the others need a table.
        let (mut greatest, mut others) = (&[][..], Vec::new());
        for (row, key) in self.iter().filter_map(|(row, key)| Some((row, key?))) {
            if (key.len(), key) > (greatest.len(), greatest) { greatest = key } else { others.push(row) }
        }
        let hash = |row: &u32| FxBuildHasher.hash_one(self.get(*row));
        let (mut suspects, mut repeats) = (HashTable::with_capacity(others.len()), Vec::new());
        if others.is_empty() {
            return repeats;
        }
        for row in others {
            suspects.entry(hash(&row), |&other| self.get(other) == self.get(row), hash).or_insert(row);
        }
        for (row, key) in self.iter().filter_map(|(row, key)| Some((row, key?))) {
            match suspects.find_mut(hash(&row), |&other| self.get(other) == key) {
                Some(first) if *first < row => repeats.push([row, *first]),
                Some(first) => *first = row,
                None => {}
            }
        }
        repeats
    }

    pub fn index(&self) -> Index<'_> {
        let (mut table, mut firsts) = (HashTable::new(), Vec::with_capacity(self.edges.len()));
        let mut latest = (None, NO_ROW);
        for (row, key) in self.iter() {
            if key != latest.0 {
                let find = |key: &[u8]| {
                    let entry = table.entry(
                        FxBuildHasher.hash_one(key),
                        |&other| self.get(other) == key,
                        |&other| FxBuildHasher.hash_one(self.get(other)),
                    );
                    *entry.or_insert(row).get()
                };
                latest = (key, key.map_or(NO_ROW, find));
            }
            firsts.push(latest.1);
        }
        Index { keys: self, table, firsts }
    }
}

impl Index<'_> {
    pub fn first_with(&self, key: &[u8]) -> Option<u32> {
        self.table.find(FxBuildHasher.hash_one(key), |&row| self.keys.get(row) == key).copied()
    }
}

/// A counting sort of the rows by the first row of their key, with where the rows of each possible first end.
pub(super) fn grouped(firsts: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let members =
        || (0..).zip(firsts).filter(|&(_, &first)| first != NO_ROW).map(|(row, &first)| (row, first as usize));
    let (mut ends, mut total) = (vec![0_u32; members().map(|(_, first)| first + 1).max().unwrap_or(0)], 0);
    members().for_each(|(_, first)| ends[first] += 1);
    ends.iter_mut().for_each(|count| total += std::mem::replace(count, total));
    let mut rows = vec![0; total as usize];
    for (row, first) in members() {
        rows[ends[first] as usize] = row;
        ends[first] += 1;
    }
    (rows, ends)
}
