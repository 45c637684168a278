//! What is noted of a column's values, to suggest a repair by.

use crate::value::{DatePattern, Time};

/// How many different values of a sort are remembered.
pub(super) const EXAMPLES: usize = 4;

/// Counts how many of a column's first values are dates by each pattern that one of them has.
#[derive(Debug, Clone, Default)]
pub(super) struct PatternVotes {
    votes: Vec<(DatePattern, u32)>,
    seen: u32,
}

impl PatternVotes {
    /// Where the value has been `read` already, a pattern must agree with that.
    pub fn observe(&mut self, text: &str, read: Option<Time>) {
        if self.seen >= 2000 {
            return;
        }
        self.seen += 1;
        if self.votes.is_empty() && self.seen <= 5 && text.len() <= 40 && text.contains(char::is_numeric) {
            self.votes = DatePattern::fitting(text).into_iter().map(|pattern| (pattern, 0)).collect();
        }
        self.votes.iter_mut().for_each(|(pattern, votes)| {
            *votes += u32::from(pattern.read(text).is_some_and(|time| read.is_none_or(|it| it == time)));
        });
    }

    /// Those that read the most values, if that is most of them and the spelling is not ISO's.
    pub fn winners(&self) -> Vec<&DatePattern> {
        let most = self.votes.iter().map(|&(_, votes)| votes).max().filter(|most| most * 2 > self.seen);
        let winners = self
            .votes
            .iter()
            .filter(|(pattern, votes)| Some(*votes) == most && !pattern.written.starts_with("YYYY-MM-DD"));
        winners.map(|(pattern, _)| pattern).collect()
    }
}

/// How many values there are of some sort, and the first few that differ.
#[derive(Debug, Clone, Default)]
pub(super) struct Examples {
    pub count: u64,
    pub first: Vec<String>,
}

impl Examples {
    pub fn note(&mut self, text: &str) {
        self.count += 1;
        if self.first.len() < EXAMPLES && !self.first.iter().any(|example| example == text) {
            self.first.push(text.to_owned());
        }
    }

    pub fn add(&mut self, other: &Self) {
        let total = self.count + other.count;
        other.first.iter().for_each(|example| self.note(example));
        self.count = total;
    }
}
