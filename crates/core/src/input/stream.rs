//! Reads a file chunk by chunk, and holds no more of it than a chunk and the message that straddles its end.

use jiter::JiterError;

use super::decode::Decoder;
use super::framing::HEAD;
use super::splitter::Splitter;
use super::{Expectation, Framing, Lines, Unreadable};
use crate::report::Rule;

/// The most bytes that one message may have.
pub const MESSAGE_LIMIT: usize = 256 << 20;

/// What is done with the messages of a [`Stream`].
pub trait Consumer {
    fn expectation(&self) -> Expectation;

    /// Reads the value that `text` starts with, and returns its length. The value may yet turn out to be incomplete or
    /// part of a broken line, so this must have no lasting effect.
    fn read(&mut self, text: &str) -> Result<usize, JiterError>;

    /// The value last read, `text`, is a message.
    fn accept(&mut self, text: &str, lines: &mut Lines<'_>);

    /// `explain` is to be called only if the reason will be shown.
    fn reject(&mut self, rule: Rule, explain: &mut dyn FnMut() -> Unreadable);
}

/// The reading of one file.
pub struct Stream {
    decoder: Decoder,
    text: String,
    /// The line on which `text` starts.
    line: u64,
    /// How long `text` must be before another try. It doubles, so that a long message is read in linear time.
    wanted: usize,
    splitter: Splitter,
}

impl Stream {
    /// Without a `framing`, one is assumed.
    pub fn new(framing: Option<Framing>) -> Self {
        Self { decoder: Decoder::new(), text: String::new(), line: 1, wanted: HEAD, splitter: Splitter::new(framing) }
    }

    pub fn feed(&mut self, bytes: &[u8], consumer: &mut impl Consumer) {
        self.decoder.append(bytes, false, &mut self.text);
        if self.text.len() >= self.wanted {
            self.split(false, consumer);
        }
    }

    /// Reads what is left, and says how the file was framed.
    pub fn finish(mut self, consumer: &mut impl Consumer) -> Framing {
        self.decoder.append(&[], true, &mut self.text);
        self.split(true, consumer);
        self.splitter.framing()
    }

    fn split(&mut self, is_last: bool, consumer: &mut impl Consumer) {
        let mut lines = Lines::new(self.text.as_bytes(), self.line);
        let used = self.splitter.split(&self.text, is_last, &mut lines, consumer);
        self.line = lines.at(used);
        self.text.drain(..used);
        self.wanted = (self.text.len() * 2).min(MESSAGE_LIMIT + 1);
    }
}

/// A file with a message a line can be taken up after any of them.
impl Stream {
    pub(crate) fn resumed(framing: Option<Framing>) -> Self {
        Self {
            decoder: Decoder::resumed(),
            text: String::new(),
            line: 0,
            wanted: 0,
            splitter: Splitter::resumed(framing),
        }
    }

    pub(crate) fn is_resumable(&self) -> bool {
        self.decoder.is_utf8() && self.splitter.has_lines()
    }

    /// Says whether nothing is left to read, or to skip.
    pub(crate) fn feed_to_rest(&mut self, bytes: &[u8], consumer: &mut impl Consumer) -> bool {
        self.wanted = 0;
        self.feed(bytes, consumer);
        self.text.is_empty() && !self.splitter.is_skipping()
    }

    /// Moves past lines that were read elsewhere, and returns the first of them.
    pub(crate) fn pass(&mut self, lines: u64) -> u64 {
        self.line += lines;
        self.line - lines
    }
}
