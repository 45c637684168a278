//! Inference on a whole file, which other threads may share.

use serde::{Deserialize, Serialize};

use super::Inference;
use crate::files::{Divisible, Files, Stretch, Task, do_part, read_shared};
use crate::input::{Framing, Stream, Unreadable};

struct Reading<'a> {
    inference: &'a mut Inference,
    stream: Stream,
    framing: Option<Framing>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SamplesTask(Option<Framing>);

impl Inference {
    /// Says how the file was framed.
    pub async fn read_file(
        &mut self,
        files: &impl Files,
        index: usize,
        framing: Option<Framing>,
    ) -> Result<Framing, String> {
        let mut reading = Reading { inference: self, stream: Stream::new(framing), framing };
        read_shared(&mut reading, files, index).await?;
        Ok(reading.stream.finish(reading.inference))
    }
}

impl Divisible for Reading<'_> {
    /// With the number of its lines.
    type Part = (Inference, u64);

    const FINDS_LITTLE: bool = true;

    fn feed(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.stream.feed(bytes, self.inference);
        Ok(())
    }

    fn feed_to_rest(&mut self, bytes: &[u8]) -> Result<bool, String> {
        Ok(self.stream.feed_to_rest(bytes, self.inference))
    }

    fn task(&mut self) -> Option<Task> {
        self.stream.is_resumable().then_some(Task::Samples(SamplesTask(self.framing)))
    }

    fn absorb(&mut self, (later, lines): Self::Part) -> Result<bool, String> {
        let (own, first) = (&mut *self.inference, self.stream.pass(lines));
        own.evidence.merge(later.evidence);
        own.messages += later.messages;
        own.unreadable += later.unreadable;
        let unreadable = later.first_unreadable.map(|it| Unreadable { line: first + it.line, ..it });
        own.first_unreadable = own.first_unreadable.take().or(unreadable);
        Ok(true)
    }
}

impl SamplesTask {
    pub async fn run(self, stretch: Stretch, files: &impl Files) -> Option<Vec<u8>> {
        let reading =
            Reading { inference: &mut Inference::default(), stream: Stream::resumed(self.0), framing: self.0 };
        do_part(reading, stretch, files, |Reading { inference, mut stream, .. }| {
            inference.evidence.is_complete().then(|| (std::mem::take(inference), stream.pass(0)))
        })
        .await
    }
}
