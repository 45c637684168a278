//! A helper's side of a [shared](super::sharing) file. It may have no memory in common with the leader, so they exchange bytes.

use std::ops::Range;

use memchr::{memchr, memrchr};
use serde::{Deserialize, Serialize};

use super::{Divisible, Files, raw};
use crate::payload::{MessagesTask, SamplesTask};
use crate::staging::delivery::RowsTask;

/// How much of the end of a part is searched for its last line end.
const TAIL: u64 = 256 << 10;

#[derive(Serialize, Deserialize)]
pub(super) struct Errand {
    pub stretch: Stretch,
    pub task: Task,
}

/// A helper's part of the file.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stretch {
    pub range: Range<u64>,
    /// How many bytes at its end the leader must read, at the least.
    pub reserved: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    Messages(MessagesTask),
    Samples(SamplesTask),
    Rows(RowsTask),
}

/// What was found in the whole lines of a range, with the bytes before and after them.
#[derive(Serialize, Deserialize)]
pub(super) struct Done<P> {
    #[serde(with = "raw")]
    pub lead: Vec<u8>,
    pub part: P,
    #[serde(with = "raw")]
    pub tail: Vec<u8>,
}

/// None if the leader has to read the part, and so to report whatever is wrong with it.
pub async fn run_errand(errand: &str, files: &impl Files) -> Option<Vec<u8>> {
    let Errand { stretch, task } = serde_json::from_str(errand).ok()?;
    match task {
        Task::Messages(task) => task.run(stretch, files).await,
        Task::Samples(task) => task.run(stretch, files).await,
        Task::Rows(task) => task.run(stretch, files).await,
    }
}

/// Gives `reading` the whole lines of the range. `finish` says what it has found.
pub(crate) async fn do_part<R: Divisible>(
    mut reading: R,
    Stretch { range, reserved }: Stretch,
    files: &impl Files,
    finish: impl FnOnce(R) -> Option<R::Part>,
) -> Option<Vec<u8>> {
    let (mut lead, mut tail, mut left) = (Vec::new(), Vec::new(), range.end - range.start);
    let take = |mut chunk: &[u8]| {
        left = left.saturating_sub(chunk.len() as u64);
        if !lead.ends_with(b"\n") {
            let before;
            (before, chunk) = chunk.split_at(memchr(b'\n', chunk).map_or(chunk.len(), |end| end + 1));
            lead.extend_from_slice(before);
        }
        if left < TAIL + reserved {
            tail.extend_from_slice(chunk);
            return Ok(());
        }
        reading.feed(chunk)
    };
    files.read_all(0, range, take).await.ok()?;
    let unreserved = tail.len().checked_sub(reserved.try_into().ok()?)?;
    let (lines, tail) = tail.split_at(memrchr(b'\n', &tail[..unreserved])? + 1);
    let is_at_rest = left == 0 && reading.feed_to_rest(lines).ok()?;
    rmp_serde::to_vec_named(&Done { lead, part: finish(reading).filter(|_| is_at_rest)?, tail: tail.to_vec() }).ok()
}
