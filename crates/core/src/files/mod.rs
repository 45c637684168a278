//! Where the bytes of users' files come from, and where their rows go. The command line and the worker each supply them, and threads to read them on.

mod errand;
pub(crate) mod raw;
mod sharing;

use std::ops::{ControlFlow, Range};

pub use self::errand::run_errand;
pub(crate) use self::errand::{Stretch, Task, do_part};
pub use self::sharing::Team;
pub(crate) use self::sharing::{Divisible, read_shared};

/// Takes a chunk, and says whether it wants another.
pub type Taker<'a> = &'a mut dyn FnMut(&[u8]) -> Flow;
pub type Flow = Result<ControlFlow<()>, String>;

/// The range of a file of any size.
pub const WHOLE: Range<u64> = 0..u64::MAX;

/// Each method fails with a sentence.
#[expect(async_fn_in_trait, reason = "each thread has its own")]
pub trait Files {
    /// All that a helper has [written](Self::write). It need not pass through the leader's memory.
    type Written;

    /// Gives `take` a range of the file at `index`, chunk by chunk, until it has had enough.
    async fn read(&self, index: usize, range: Range<u64>, take: Taker<'_>) -> Result<(), String>;

    /// At least the first `length` bytes, if there are so many.
    async fn head(&self, index: usize, length: usize) -> Result<Vec<u8>, String> {
        let mut head = Vec::new();
        self.read_all(index, 0..length as u64, |chunk| {
            head.extend_from_slice(chunk);
            Ok(())
        })
        .await?;
        Ok(head)
    }

    async fn read_all(
        &self,
        index: usize,
        range: Range<u64>,
        mut take: impl FnMut(&[u8]) -> Result<(), String>,
    ) -> Result<(), String> {
        self.read(index, range, &mut |chunk| take(chunk).map(ControlFlow::Continue)).await
    }

    /// Says that all rows have been read.
    fn loaded(&self) {}

    /// Adds to the output of this thread.
    fn write(&self, bytes: &[u8]) -> Result<(), String>;

    fn append(&self, written: Self::Written) -> Result<(), String>;

    /// None for a file that can be read only once.
    fn team(&self, index: usize) -> Option<Team>;

    /// Has the thread numbered `helper` start on [`run_errand`] at once, with this file as its only one.
    fn delegate(
        &self,
        helper: usize,
        index: usize,
        errand: String,
    ) -> impl Future<Output = Option<(Vec<u8>, Self::Written)>>;
}
