//! The periods of one key, laid out on a time axis.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::Delivery;
use super::timeline::{NO_PERIOD, shown, shown_period};
use crate::report::Rule;
use crate::value::TICKS_PER_DAY;

const KEYS_OFFERED: usize = 200;
const PERIODS_DRAWN: usize = 200;

/// The periods of one key, by their start.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Periods {
    /// Some to choose from, those with violations first.
    pub keys: Vec<String>,
    pub key: String,
    /// Of many, those around the first violation.
    pub periods: Vec<Period>,
    pub total: usize,
    /// The first and the last time on the axis.
    pub axis: [String; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Period {
    pub line: u64,
    pub text: String,
    pub is_open: bool,
    /// In thousandths of the axis, as are the marks.
    pub span: [u16; 2],
    /// Each violation with the stretch that it is about.
    pub marks: Vec<(Rule, [u16; 2])>,
}

impl Delivery {
    /// Those of `key`, or else of the first key that is offered. None if the entity has no timeline.
    pub fn periods(&self, entity: usize, key: Option<String>) -> Option<Periods> {
        let (plan, ledger) = (self.plans.get(entity)?, &self.ledgers[entity]);
        let (timeline, period) = (plan.timeline.as_ref()?, |row: u32| ledger.periods[row as usize]);
        let keys = &ledger.keys[timeline.key];
        let found = |test: Option<usize>| ledger.findings.iter().filter(move |it| Some(it.test as usize) == test);
        let all = || keys.rows().filter(|&row| period(row) != NO_PERIOD);
        let reversed = all().filter(|&row| period(row)[1] <= period(row)[0]);
        let flagged =
            found(Some(timeline.overlap)).map(|it| it.row).chain(reversed).chain(found(timeline.gap).map(|it| it.row));
        let offered: IndexSet<String> =
            flagged.chain(all()).take(KEYS_OFFERED * 20).map(|row| keys.shown(row)).collect();
        let key = key.or_else(|| offered.first().cloned()).unwrap_or_default();

        let mut rows = keys.rows_shown_as(&key);
        rows.retain(|&row| period(row) != NO_PERIOD);
        rows.sort_unstable_by_key(|&row| (period(row)[0], row));
        let marks = |row: u32| {
            let [start, end] = period(row);
            let between = ledger.findings_of(row).iter().filter_map(move |finding| {
                match plan.tests[finding.test as usize].rule {
                    rule @ Rule::TimelineOverlap => Some((rule, [start, end.min(period(finding.other)[1])])),
                    rule @ Rule::TimelineGap => Some((rule, [period(finding.other)[1], start])),
                    _ => None,
                }
            });
            between.chain((end <= start).then_some((Rule::TimelineOrder, [end, start])))
        };
        let first = rows.iter().position(|&row| marks(row).next().is_some()).unwrap_or(0);
        let drawn = &rows[first.saturating_sub(10).min(rows.len().saturating_sub(PERIODS_DRAWN))..];
        let drawn = &drawn[..drawn.len().min(PERIODS_DRAWN)];
        let axis = Axis::over(drawn.iter().flat_map(|&row| period(row)));
        let draw = |&row: &u32| Period {
            line: ledger.place(row).1,
            text: shown_period(period(row)),
            is_open: period(row)[1] > axis.last,
            span: period(row).map(|ticks| axis.place(ticks)),
            marks: marks(row).map(|(rule, span)| (rule, span.map(|ticks| axis.place(ticks)))).collect(),
        };
        Some(Periods {
            keys: offered.into_iter().take(KEYS_OFFERED).collect(),
            periods: drawn.iter().map(draw).collect(),
            total: rows.len(),
            axis: [axis.first, axis.last].map(shown),
            key,
        })
    }
}

struct Axis {
    first: i64,
    last: i64,
}

impl Axis {
    /// Where the last time is. Open periods run on past it.
    const LAST: i128 = 900;

    /// An end in the year 9999 is drawn as an open one.
    fn over(times: impl Iterator<Item = i64> + Clone) -> Self {
        let (first, far) = (times.clone().min().unwrap_or(0), 2_932_000 * TICKS_PER_DAY);
        Self { first, last: times.filter(|&ticks| ticks < far).max().unwrap_or(first) }
    }

    fn place(&self, ticks: i64) -> u16 {
        let along =
            (i128::from(ticks) - i128::from(self.first)) * Self::LAST / i128::from(self.last - self.first).max(1);
        if ticks > self.last { 1000 } else { along.try_into().unwrap_or(0) }
    }
}
