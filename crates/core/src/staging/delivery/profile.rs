//! What each column of a delivery holds.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Reviewed;
use super::keys::comparable;
use crate::table::FieldType;
use crate::value::Decimal;
use crate::wording::excerpt;

/// How many different values are told apart, in all columns together.
const DISTINCT: usize = 200_000;

/// Over the rows that no filter has left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub filled: u64,
    pub empty: u64,
    /// The cells with a violation.
    pub bad: u64,
    pub distinct: usize,
    /// Whether there are more different values than were counted.
    pub has_more: bool,
    pub least: Option<String>,
    pub greatest: Option<String>,
    /// In characters.
    pub longest: usize,
    /// The commonest values that repeat, where all were counted.
    pub commonest: Vec<(String, u64)>,
}

pub(super) struct Profiler {
    profile: Profile,
    field: usize,
    of: FieldType,
    counts: FxHashMap<String, u64>,
    room: usize,
    /// The least and the greatest, in a column of numbers.
    range: Option<[Decimal; 2]>,
}

impl Profiler {
    pub fn new(name: &str, field: usize, of: FieldType, columns: usize) -> Self {
        let profile = Profile { name: name.to_owned(), ..Profile::default() };
        Self { profile, field, of, counts: FxHashMap::default(), room: (DISTINCT / columns).min(10_000), range: None }
    }

    pub fn observe(&mut self, row: &Reviewed<'_>) {
        let profile = &mut self.profile;
        profile.bad += u64::from(row.violations().any(|(_, fields, _)| fields.contains(&self.field)));
        let Some(plain) = row.checked.values[self.field].as_deref() else {
            return profile.empty += u64::from(!row.checked.unreadable.contains(&self.field));
        };
        profile.filled += 1;
        if plain.len() > profile.longest {
            profile.longest = profile.longest.max(plain.chars().count());
        }
        let value = comparable(self.of, plain);
        let value = &value[..value.floor_char_boundary(500)];
        if let Some(number) = self.of.is_numeric().then(|| Decimal::parse(value.as_bytes()).ok()).flatten() {
            match &mut self.range {
                Some([least, _]) if number < *least => *least = number,
                Some([_, greatest]) if number > *greatest => *greatest = number,
                Some(_) => {}
                None => self.range = Some([number.clone(), number]),
            }
        } else {
            for (bound, beyond) in [(&mut profile.least, Ordering::Less), (&mut profile.greatest, Ordering::Greater)] {
                if bound.as_deref().is_none_or(|bound| value.cmp(bound) == beyond) {
                    value.clone_into(bound.get_or_insert_default());
                }
            }
        }
        if profile.has_more {
            return;
        }
        let has_room = self.counts.len() < self.room;
        match self.counts.get_mut(value) {
            Some(count) => *count += 1,
            None if has_room => drop(self.counts.insert(value.to_owned(), 1)),
            None => profile.has_more = true,
        }
    }

    pub fn finish(self) -> Profile {
        let (Self { profile, counts, range, .. }, short) = (self, |value: String| excerpt(&value).into_owned());
        let [least, greatest] =
            range.map_or([profile.least, profile.greatest], |range| range.map(|it| Some(it.to_string())));
        let distinct = counts.len();
        let mut commonest: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1 && !profile.has_more).collect();
        commonest.sort_unstable_by(|(one, ones), (other, others)| (others, one).cmp(&(ones, other)));
        let commonest = commonest.into_iter().take(3).map(|(value, count)| (short(value), count)).collect();
        Profile { distinct, least: least.map(short), greatest: greatest.map(short), commonest, ..profile }
    }
}
