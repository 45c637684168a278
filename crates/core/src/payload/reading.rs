//! A validator on a whole file, which other threads may share.

use serde::{Deserialize, Serialize};

use super::{RowSink, Schema, Validator};
use crate::files::{Divisible, Files, Stretch, Task, do_part, read_shared};
use crate::input::{Framing, Stream};
use crate::model::Model;
use crate::report::{Report, Violation};
use crate::sheet::RowWriter;
use crate::text;

struct Reading<'a, S, F> {
    validator: &'a mut Validator<S>,
    stream: Stream,
    framing: Option<Framing>,
    files: &'a F,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MessagesTask {
    schemas: Vec<Written>,
    framing: Option<Framing>,
    writer: Option<RowWriter>,
    is_list_full: bool,
}

/// A schema's text, with what that leaves out.
#[derive(Serialize, Deserialize)]
struct Written {
    text: String,
    pattern_meanings: Vec<Option<String>>,
}

#[derive(Serialize, Deserialize)]
struct Part {
    /// Its lines count from 0.
    report: Report,
    lines: u64,
    matched: Vec<u64>,
}

impl<S: RowSink> Validator<S> {
    /// Says how the file was framed. What a [`RowWriter`] writes goes to `files` as it comes.
    pub async fn read_file(
        &mut self,
        files: &impl Files,
        index: usize,
        framing: Option<Framing>,
    ) -> Result<Framing, String> {
        let mut reading = Reading { validator: self, stream: Stream::new(framing), framing, files };
        read_shared(&mut reading, files, index).await?;
        let framing = reading.stream.finish(reading.validator);
        self.flush(files).map(|()| framing)
    }

    fn flush(&mut self, files: &impl Files) -> Result<(), String> {
        self.sink.as_writer().map_or(Ok(()), |writer| files.write(writer.output.drain(..).as_slice()))
    }
}

impl<S: RowSink, F: Files> Divisible for Reading<'_, S, F> {
    type Part = Part;

    const FINDS_LITTLE: bool = true;

    fn feed(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.stream.feed(bytes, self.validator);
        self.validator.flush(self.files)
    }

    fn feed_to_rest(&mut self, bytes: &[u8]) -> Result<bool, String> {
        let is_at_rest = self.stream.feed_to_rest(bytes, self.validator);
        self.validator.flush(self.files).map(|()| is_at_rest)
    }

    fn task(&mut self) -> Option<Task> {
        self.stream.is_resumable().then(|| {
            let Validator { schemas, sink, report, .. } = &mut *self.validator;
            Task::Messages(MessagesTask {
                schemas: schemas.iter().map(Written::of).collect(),
                framing: self.framing,
                writer: sink.as_writer().cloned(),
                is_list_full: report.room() == 0,
            })
        })
    }

    fn absorb(&mut self, Part { mut report, lines, matched }: Part) -> Result<bool, String> {
        let validator = &mut *self.validator;
        if validator.sink.wants_rows() && validator.sink.as_writer().is_none() && report.valid > 0 {
            return Ok(false);
        }
        let first = self.stream.pass(lines);
        for Violation { file, line, .. } in &mut report.violations {
            (*file, *line) = (validator.file.clone(), first + *line);
        }
        validator.report.append(report);
        validator.matched.iter_mut().zip(matched).for_each(|(own, more)| *own += more);
        Ok(true)
    }
}

impl MessagesTask {
    pub async fn run(mut self, stretch: Stretch, files: &impl Files) -> Option<Vec<u8>> {
        match self.writer.take() {
            Some(writer) => self.run_into(writer, stretch, files).await,
            None => self.run_into((), stretch, files).await,
        }
    }

    async fn run_into(self, sink: impl RowSink, stretch: Stretch, files: &impl Files) -> Option<Vec<u8>> {
        let schemas: Vec<Schema> = self.schemas.iter().map(Written::read).collect::<Option<_>>()?;
        let (validator, framing) = (&mut Validator::new(&schemas, sink).ok()?, self.framing);
        validator.lists_violations = !self.is_list_full;
        let reading = Reading { validator, stream: Stream::resumed(framing), framing, files };
        do_part(reading, stretch, files, |Reading { validator, mut stream, .. }| {
            Some(Part {
                report: std::mem::take(&mut validator.report),
                lines: stream.pass(0),
                matched: std::mem::take(&mut validator.matched),
            })
        })
        .await
    }
}

impl Written {
    fn of(schema: &Schema) -> Self {
        let (mut schema, mut pattern_meanings) = (schema.clone(), Vec::new());
        schema.root.for_each_mut(&mut |item| pattern_meanings.push(item.pattern_means.take()));
        Self { text: text::write(&Model::Payload(schema)), pattern_meanings }
    }

    fn read(&self) -> Option<Schema> {
        let (mut schema, mut meanings) =
            (text::read(&self.text).file?.into_model()?.schema()?.clone(), self.pattern_meanings.iter());
        schema.root.for_each_mut(&mut |item| item.pattern_means = meanings.next().cloned().flatten());
        Some(schema)
    }
}
