//! The periods of each key: where they overlap, and where they leave gaps.

use super::keys::{NO_ROW, grouped};
use super::ledger::Ledger;
use super::plan::{Plan, TimelinePlan};
use crate::value::{TICKS_PER_DAY, TICKS_PER_SECOND, Time};

pub(super) const NO_PERIOD: [i64; 2] = [i64::MIN; 2];

/// How periods follow each other.
#[derive(Default)]
pub(super) struct Joints {
    seamless: u64,
    /// The next starts on the day after the end, as it does if ends are inclusive.
    next_day: u64,
}

impl Joints {
    pub fn suggests_inclusive_ends(&self) -> bool {
        self.next_day > self.seamless
    }

    fn observe(&mut self, end: i64, start: i64) {
        let gap = start.saturating_sub(end);
        self.seamless += u64::from(gap == 0);
        let is_a_step = gap == TICKS_PER_DAY || (1..=60 * TICKS_PER_SECOND).contains(&gap);
        self.next_day += u64::from(is_a_step && start % TICKS_PER_DAY == 0);
    }
}

/// In order of their start, each period is held against the one before it that ends last.
pub(super) fn compare(ledger: &mut Ledger, plan: &Plan, timeline: &TimelinePlan) {
    let (periods, mut firsts) = (std::mem::take(&mut ledger.periods), ledger.keys[timeline.key].firsts());
    firsts.iter_mut().zip(&periods).filter(|(_, [start, end])| end <= start).for_each(|(first, _)| *first = NO_ROW);
    let ((rows, ends), mut group) = (grouped(&firsts), Vec::new());
    drop(firsts);
    let starts = std::iter::once(&0).chain(&ends);
    for (&from, &to) in starts.zip(&ends).filter(|&(from, to)| to - from > 1) {
        group.clear();
        group.extend(rows[from as usize..to as usize].iter().map(|&row| (periods[row as usize], row)));
        group.sort_unstable_by_key(|&([start, _], row)| (start, row));
        let ([_, mut reach], mut longest) = group[0];
        for &([start, end], row) in &group[1..] {
            ledger.joints.observe(reach, start);
            match timeline.gap {
                _ if start < reach => ledger.find(plan, row, timeline.overlap, longest),
                Some(gap) if start > reach => ledger.find(plan, row, gap, longest),
                _ => {}
            }
            if end > reach {
                (reach, longest) = (end, row);
            }
        }
    }
    ledger.periods = periods;
}

pub(super) fn shown(ticks: i64) -> String {
    Time::from_ticks(ticks).map_or("open".to_owned(), |time| time.in_sql(time == time.midnight()))
}

pub(super) fn shown_period([start, end]: [i64; 2]) -> String {
    if end == i64::MAX { format!("from {} on", shown(start)) } else { format!("{} to {}", shown(start), shown(end)) }
}
