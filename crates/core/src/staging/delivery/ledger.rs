//! What is kept of an entity's rows: a line, some keys and a period each, and what is wrong with them.

use serde::{Deserialize, Serialize};
use serde_repr::{Deserialize_repr, Serialize_repr};

use super::keys::Keys;
use super::plan::Plan;
use super::row::{Checked, Fault};
use super::timeline::{self, Joints, NO_PERIOD};
use crate::files::raw;
use crate::report::LISTED_VIOLATIONS;
use crate::staging::Action;

const ROWS_LIMIT: usize = 1_000_000_000;
const KEYS_LIMIT: usize = 3 << 30;

/// Rows that a filter leaves out are only counted.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub standings: Vec<Standing>,
    #[serde(with = "raw")]
    lines: Vec<u32>,
    /// The first row of each source, with the source.
    sources: Vec<(u32, usize)>,
    pub keys: Vec<Keys>,
    #[serde(with = "raw")]
    pub periods: Vec<[i64; 2]>,
    #[serde(skip)]
    pub joints: Joints,
    pub filtered: u64,
    /// For each test.
    pub counts: Vec<u64>,
    /// The first that rows have on their own.
    pub faults: Vec<(u32, Fault)>,
    /// All that are between rows.
    #[serde(skip)]
    pub findings: Vec<Finding>,
}

/// From better to worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize_repr, Deserialize_repr)]
#[repr(u8)]
pub(super) enum Standing {
    Valid,
    /// Invalid, but let through.
    Kept,
    Skipped,
}

#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub row: u32,
    pub test: u32,
    /// The row that it is at odds with, if there is one.
    pub other: u32,
}

impl Ledger {
    pub fn new(plan: &Plan) -> Self {
        let keys = plan.keys.iter().map(|_| Keys::default()).collect();
        Self { keys, counts: vec![0; plan.tests.len()], ..Self::default() }
    }

    pub fn records(&self) -> u64 {
        self.standings.len() as u64 + self.filtered
    }

    fn next_row(&self) -> u32 {
        self.standings.len().try_into().unwrap_or(u32::MAX)
    }

    /// Returns the number of records before the source.
    pub fn begin(&mut self, source: usize) -> u64 {
        self.sources.push((self.next_row(), source));
        self.records()
    }

    /// Its source and its line.
    pub fn place(&self, row: u32) -> (usize, u64) {
        let source = self.sources.partition_point(|&(first, _)| first <= row) - 1;
        (self.sources[source].1, self.lines[row as usize].into())
    }

    #[inline(always)]
    pub fn enter(&mut self, plan: &Plan, line: u64, checked: &mut Checked<'_>) {
        if checked.filter.is_some() {
            return self.filtered += 1;
        }
        let row = self.next_row();
        self.standings.push(if checked.cannot_pass { Standing::Skipped } else { Standing::Valid });
        self.lines.push(line.try_into().unwrap_or(u32::MAX));
        for (keys, key) in self.keys.iter_mut().zip(&plan.keys) {
            keys.push(key, checked);
        }
        if plan.timeline.is_some() {
            self.periods.push(checked.period.unwrap_or(NO_PERIOD));
        }
        if !checked.faults.is_empty() {
            for fault in checked.faults.drain(..) {
                self.count(plan, row, fault.test);
                self.faults.extend((self.faults.len() < LISTED_VIOLATIONS).then_some((row, fault)));
            }
        }
    }

    /// Makes room for the rest of the latest source, of whose `size` so much has been `read`.
    pub fn foresee(&mut self, read: u64, size: u64) {
        let (before, now) = (self.sources.last().map_or(0, |&(first, _)| first), self.next_row());
        let expected = u128::from(before) + u128::from(now - before) * u128::from(size) / u128::from(read.max(1));
        let rows = usize::try_from(expected).unwrap_or(usize::MAX).min(ROWS_LIMIT);
        make_room(&mut self.standings, rows);
        make_room(&mut self.lines, rows);
        make_room(&mut self.periods, rows);
        self.keys.iter_mut().for_each(|keys| keys.make_room(rows));
    }

    /// Enters the rows of `later`, whose source has `lines` lines before those that it counts.
    pub fn append(&mut self, later: Self, lines: u64) {
        let (first, lines) = (self.next_row(), u32::try_from(lines).unwrap_or(u32::MAX));
        self.standings.extend(later.standings);
        self.lines.extend(later.lines.iter().map(|line| line.saturating_add(lines)));
        self.keys.iter_mut().zip(later.keys).for_each(|(own, more)| own.append(more));
        self.periods.extend(later.periods);
        self.filtered += later.filtered;
        self.counts.iter_mut().zip(later.counts).for_each(|(own, more)| *own += more);
        let room = LISTED_VIOLATIONS - self.faults.len();
        self.faults.extend(later.faults.into_iter().take(room).map(|(row, fault)| (first + row, fault)));
    }

    pub fn ensure_room(&self) -> Result<(), String> {
        let has_room = self.standings.len() <= ROWS_LIMIT && self.keys.iter().all(|keys| keys.size() <= KEYS_LIMIT);
        has_room.then_some(()).ok_or_else(|| {
            format!("An entity has a limit of {ROWS_LIMIT} rows, and of {} GiB for a key.", KEYS_LIMIT >> 30)
        })
    }

    /// Runs the rules between the entity's own rows.
    pub fn compare_rows(&mut self, plan: &Plan) {
        for unique in &plan.unique {
            let firsts = (0..).zip(self.keys[unique.key].firsts());
            for (row, first) in firsts.filter(|&(row, first)| first < row) {
                self.find(plan, row, unique.test, first);
            }
        }
        if let Some(timeline) = &plan.timeline {
            timeline::compare(self, plan, timeline);
        }
    }

    /// Once they are sorted.
    pub fn findings_of(&self, row: u32) -> &[Finding] {
        let from_here = &self.findings[self.findings.partition_point(|finding| finding.row < row)..];
        &from_here[..from_here.iter().take_while(|finding| finding.row == row).count()]
    }

    pub fn find(&mut self, plan: &Plan, row: u32, test: usize, other: u32) {
        self.count(plan, row, test);
        self.findings.push(Finding { row, test: test.try_into().unwrap_or(0), other });
    }

    fn count(&mut self, plan: &Plan, row: u32, test: usize) {
        self.counts[test] += 1;
        let standing = match &plan.tests[test] {
            test if test.threshold.is_none() => Standing::Valid,
            test if test.action == Action::SkipRow => Standing::Skipped,
            _ => Standing::Kept,
        };
        self.standings[row as usize] = standing.max(self.standings[row as usize]);
    }
}

/// For a list that is in use. WebAssembly never gives memory back, so doubling would take three times what is needed.
pub(super) fn make_room<T>(list: &mut Vec<T>, length: usize) {
    if !list.is_empty() && length > list.capacity() {
        // It is only an estimate, so going without is no error.
        list.try_reserve_exact(length + length / 16 - list.len()).unwrap_or_default();
    }
}
