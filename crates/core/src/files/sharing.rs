//! Reads a large file on several threads, with the result that one would have.
//!
//! The file is cut into parts, and the thread that leads takes its turn with the helpers. A helper wagers that the first line end
//! in its part lies between two records. The leader gets there in order, and so knows. If the wager is lost, as it is within a
//! quoted cell, the leader reads the part itself.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::errand::{Done, Errand};
use super::{Files, Stretch, Task, WHOLE};

/// The reading of one file, which another thread can take up between two records.
pub(crate) trait Divisible {
    /// What such a thread has found.
    type Part: Serialize + DeserializeOwned;

    /// Whether a part's findings are small whatever its length.
    const FINDS_LITTLE: bool;

    fn feed(&mut self, bytes: &[u8]) -> Result<(), String>;

    /// Feeds bytes that end a line, and says whether that is between two records, with all before it dealt with.
    fn feed_to_rest(&mut self, bytes: &[u8]) -> Result<bool, String>;

    /// Says how much of the file has been read.
    fn foresee(&mut self, _read: u64, _size: u64) {}

    /// What a helper must know to read on as this would. None if it cannot.
    fn task(&mut self) -> Option<Task>;

    /// When at rest, goes on as if it had read the part itself. False, with nothing changed, if it would have read it otherwise.
    /// What the helper has written follows all that this has.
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
    /// The same where little is found.
    pub long_part: u64,
}

impl Team {
    /// More would wait for the leader, which takes in all that they find.
    const THREADS: usize = 4;
    /// Enough to be worth an errand, and little enough for its memory to be used again.
    pub const PART: u64 = 8 << 20;

    pub fn new(size: u64, cores: usize) -> Self {
        Self { size, threads: cores.clamp(1, Self::THREADS), part: Self::PART, long_part: Self::PART }
    }

    /// The leader alone reads so much of the start, which shows how the file is written.
    fn opening(self) -> u64 {
        self.part / 6
    }

    /// The first part has the opening too. The leader reads the end of the last, which may hold notes.
    fn parts(self, length: u64) -> Vec<Stretch> {
        let (start, rest) = (self.opening(), self.size - self.opening());
        let count = rest.div_ceil(length).next_multiple_of(self.threads as u64);
        let cut = |number: u64| if number == 0 { 0 } else { start + rest * number / count };
        let part = |number| Stretch {
            range: cut(number)..cut(number + 1),
            reserved: if number + 1 == count { self.part / 64 } else { 0 },
        };
        (0..count).map(part).collect()
    }
}

pub(crate) async fn read_shared<R: Divisible>(reading: &mut R, files: &impl Files, index: usize) -> Result<(), String> {
    let Some(team) = files.team(index).filter(|team| team.size > team.part) else {
        return files.read_all(index, WHOLE, |bytes| reading.feed(bytes)).await;
    };
    let parts = team.parts(if R::FINDS_LITTLE { team.long_part } else { team.part });
    let mut errands: Vec<_> = parts.iter().map(|_| None).collect();
    // Each helper gets its next part as soon as the reading can say how to go on.
    let send_after = |current: usize, reading: &mut R, errands: &mut [Option<_>]| {
        for (number, errand) in errands.iter_mut().enumerate().skip(current + 1).take(team.threads) {
            if let (helper @ 1.., None) = (number % team.threads, &errand) {
                let task = reading.task().map(|task| Errand { stretch: parts[number].clone(), task });
                *errand = task.and_then(|it| Some(files.delegate(helper, index, serde_json::to_string(&it).ok()?)));
            }
        }
    };
    for (number, mut range) in parts.iter().map(|part| part.range.clone()).enumerate() {
        if let Some(errand) = errands[number].take() {
            let answer = errand.await;
            send_after(number, reading, &mut errands);
            let done = answer.and_then(|(bytes, written)| Some((rmp_serde::from_slice(&bytes).ok()?, written)));
            if let Some((Done { lead, part, tail }, written)) = done {
                if reading.feed_to_rest(&lead)? && reading.absorb(part)? {
                    files.append(written)?;
                    reading.feed(&tail)?;
                    continue;
                }
                range.start += lead.len() as u64;
            }
        }
        let (mut read, mut has_foreseen) = (range.start, false);
        let take = |bytes: &[u8]| {
            reading.feed(bytes)?;
            read += bytes.len() as u64;
            if read >= team.opening() {
                send_after(number, reading, &mut errands);
                if !std::mem::replace(&mut has_foreseen, true) {
                    reading.foresee(read, team.size);
                }
            }
            Ok(())
        };
        files.read_all(index, range, take).await?;
    }
    Ok(())
}
