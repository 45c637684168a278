//! A validator on a whole file, which other threads may share.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{RowSink, Schema, Validator};
use crate::files::{Divisible, Files, Task, do_part, raw, read_shared};
use crate::input::{Framing, Stream};
use crate::model::Model;
use crate::report::{Report, Violation};
use crate::sheet::RowWriter;
use crate::text;

/// Empties a sink often enough for memory to stay flat.
pub type Drain<'a, S> = &'a mut dyn FnMut(&mut S) -> Result<(), String>;

struct Reading<'a, S> {
    validator: &'a mut Validator<S>,
    stream: Stream,
    framing: Option<Framing>,
    drain: Drain<'a, S>,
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
    #[serde(with = "raw")]
    rows: Vec<u8>,
}

impl<S: RowSink> Validator<S> {
    /// Says how the file was framed.
    pub async fn read_file(
        &mut self,
        files: &impl Files,
        index: usize,
        framing: Option<Framing>,
        drain: Drain<'_, S>,
    ) -> Result<Framing, String> {
        let mut reading = Reading { validator: self, stream: Stream::new(framing), framing, drain };
        read_shared(&mut reading, files, index).await?;
        let framing = reading.stream.finish(reading.validator);
        (reading.drain)(&mut reading.validator.sink).map(|()| framing)
    }
}

impl<S: RowSink> Divisible for Reading<'_, S> {
    type Part = Part;

    fn feed(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.stream.feed(bytes, self.validator);
        (self.drain)(&mut self.validator.sink)
    }

    fn feed_to_rest(&mut self, bytes: &[u8]) -> Result<bool, String> {
        Ok(self.stream.feed_to_rest(bytes, self.validator))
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

    fn absorb(&mut self, Part { mut report, lines, matched, rows }: Part) -> Result<bool, String> {
        let (wants_rows, validator) = (self.validator.sink.wants_rows(), &mut *self.validator);
        match validator.sink.as_writer() {
            Some(writer) => writer.output.extend_from_slice(&rows),
            None if wants_rows && report.valid > 0 => return Ok(false),
            None => {}
        }
        let first = self.stream.pass(lines);
        for Violation { file, line, .. } in &mut report.violations {
            (*file, *line) = (validator.file.clone(), first + *line);
        }
        validator.report.append(report);
        validator.matched.iter_mut().zip(matched).for_each(|(own, more)| *own += more);
        (self.drain)(&mut validator.sink).map(|()| true)
    }
}

impl MessagesTask {
    pub async fn run(mut self, range: Range<u64>, files: &impl Files) -> Option<Vec<u8>> {
        match self.writer.take() {
            Some(writer) => self.run_into(writer, range, files).await,
            None => self.run_into((), range, files).await,
        }
    }

    async fn run_into(self, sink: impl RowSink, range: Range<u64>, files: &impl Files) -> Option<Vec<u8>> {
        let schemas: Vec<Schema> = self.schemas.iter().map(Written::read).collect::<Option<_>>()?;
        let (validator, framing) = (&mut Validator::new(&schemas, sink).ok()?, self.framing);
        validator.lists_violations = !self.is_list_full;
        let reading = Reading { validator, stream: Stream::resumed(framing), framing, drain: &mut |_| Ok(()) };
        do_part(reading, range, files, |Reading { validator, mut stream, .. }| {
            Some(Part {
                report: std::mem::take(&mut validator.report),
                lines: stream.pass(0),
                matched: std::mem::take(&mut validator.matched),
                rows: validator.sink.as_writer().map_or_default(|writer| std::mem::take(&mut writer.output)),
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
