//! Reads a large file on several threads, with the result that one would have.
//!
//! The file is cut into parts, and the thread that leads takes its turn with the helpers. A helper wagers that the first line end
//! in its part lies between two records. The leader gets there in order, and so knows. If the wager is lost, as it is within a
//! quoted cell, the leader reads the part itself.

use std::collections::VecDeque;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::errand::{Done, Errand};
use super::{Files, Task, WHOLE};

/// The reading of one file, which another thread can take up between two records.
pub(crate) trait Divisible {
    /// What such a thread has found.
    type Part: Serialize + DeserializeOwned;

    fn feed(&mut self, bytes: &[u8]) -> Result<(), String>;

    /// Feeds bytes that end a line, and says whether that is between two records, with all before it dealt with.
    fn feed_to_rest(&mut self, bytes: &[u8]) -> Result<bool, String>;

    /// Says how much of the file has been read.
    fn foresee(&mut self, _read: u64, _size: u64) {}

    /// What a helper must know to read on as this would. None if it cannot.
    fn task(&mut self) -> Option<Task>;

    /// When at rest, goes on as if it had read the part itself. False, with nothing changed, if it would have read it otherwise.
    fn absorb(&mut self, part: Self::Part) -> Result<bool, String>;
}

/// How a file can be shared out.
#[derive(Debug, Clone, Copy)]
pub struct Team {
    pub size: u64,
    /// With the leader.
    pub threads: usize,
    /// The most bytes of a part.
    pub part: u64,
}

impl Team {
    /// More would wait for the leader, which takes in all that they find.
    const THREADS: usize = 4;
    /// Enough to be worth an errand, and little enough for its memory to be used again.
    const PART: u64 = 8 << 20;

    pub fn new(size: u64, cores: usize) -> Self {
        Self { size, threads: cores.clamp(1, Self::THREADS), part: Self::PART }
    }

    /// The leader alone reads the start, which shows how the file is written, and the end, which may hold notes.
    fn parts(self) -> Vec<Range<u64>> {
        let (start, end) = (self.part / 4, self.size - self.part / 64);
        let count = (end - start).div_ceil(self.part).next_multiple_of(self.threads as u64);
        let cut = |number: u64| start + (end - start) * number / count;
        (0..count).map(|number| cut(number)..cut(number + 1)).collect()
    }
}

pub(crate) async fn read_shared<R: Divisible>(reading: &mut R, files: &impl Files, index: usize) -> Result<(), String> {
    let Some(team) = files.team(index).filter(|team| team.size > team.part) else {
        return files.read_all(index, WHOLE, |bytes| reading.feed(bytes)).await;
    };
    let parts = team.parts();
    files.read_all(index, 0..parts[0].start, |bytes| reading.feed(bytes)).await?;
    let send = |reading: &mut R, number: usize| {
        let helper = Some(number % team.threads).filter(|&helper| helper > 0)?;
        let errand = Errand { range: parts.get(number)?.clone(), task: reading.task()? };
        Some(files.delegate(helper, index, serde_json::to_string(&errand).ok()?))
    };
    let mut errands: VecDeque<_> = (0..team.threads).map(|number| send(reading, number)).collect();
    for (number, mut range) in parts.iter().cloned().enumerate() {
        reading.foresee(range.start, team.size);
        let answer = match errands.pop_front().flatten() {
            Some(errand) => errand.await,
            None => None,
        };
        errands.push_back(send(reading, number + team.threads));
        if let Some(Done { lead, part, tail }) = answer.and_then(|bytes| rmp_serde::from_slice(&bytes).ok()) {
            if reading.feed_to_rest(&lead)? && reading.absorb(part)? {
                reading.feed(&tail)?;
                continue;
            }
            range.start += lead.len() as u64;
        }
        files.read_all(index, range, |bytes| reading.feed(bytes)).await?;
    }
    files.read_all(index, parts[parts.len() - 1].end..WHOLE.end, |bytes| reading.feed(bytes)).await
}
