//! Finds the messages in a text, and the broken stretches between them.

use super::framing::{HEAD, is_array_of_messages};
use super::resume::{Nesting, Resume, spans_lines};
use super::unreadable::Cause;
use super::{Consumer, Framing, Lines, MESSAGE_LIMIT};

/// A parser that stops this near the end of the bytes at hand may only have run out of them: the length of an escaped
/// surrogate pair.
const LONGEST_TOKEN: usize = 12;

/// How many messages tell NDJSON from the rest. Looking at all would cost a pass over the file.
const TELLING: u64 = 100;

pub(super) struct Splitter {
    framing: Option<Framing>,
    is_array: Option<bool>,
    expects: Expects,
    skipping: Option<Resume>,
    /// The white space at the start of the current line.
    indent: usize,
    line_has_message: bool,
    messages: u64,
    one_a_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Expects {
    Message,
    OpeningBracket,
    MessageOrClosingBracket,
    CommaOrClosingBracket,
    Nothing,
}

impl Splitter {
    pub fn new(framing: Option<Framing>) -> Self {
        Self {
            framing,
            is_array: None,
            expects: Expects::Message,
            skipping: None,
            indent: 0,
            line_has_message: false,
            messages: 0,
            one_a_line: true,
        }
    }

    /// For the middle of a file that [has lines](Self::has_lines).
    pub fn resumed(framing: Option<Framing>) -> Self {
        Self { is_array: Some(false), messages: TELLING, ..Self::new(framing) }
    }

    /// Whether the file has shown itself to have a message a line.
    pub fn has_lines(&self) -> bool {
        self.messages >= TELLING && self.one_a_line && self.expects == Expects::Message
    }

    pub fn is_skipping(&self) -> bool {
        self.skipping.is_some()
    }

    pub fn framing(&self) -> Framing {
        self.framing.unwrap_or(match self.messages {
            _ if self.is_array == Some(true) => Framing::Array,
            0 | 1 => Framing::Single,
            _ if self.one_a_line => Framing::Ndjson,
            _ => Framing::Concatenated,
        })
    }

    /// Hands the whole messages in `text` to `consumer`, and returns how many bytes are done with.
    pub fn split(&mut self, whole: &str, is_last: bool, lines: &mut Lines<'_>, consumer: &mut impl Consumer) -> usize {
        let text = whole.as_bytes();
        if self.is_array.is_none() {
            let assumed = || is_array_of_messages(text, consumer.expectation());
            let is_array = self.framing.map_or_else(assumed, |framing| framing == Framing::Array);
            self.is_array = Some(is_array);
            self.expects = if is_array { Expects::OpeningBracket } else { Expects::Message };
        }
        let mut at = 0;
        loop {
            if let Some(resume) = &mut self.skipping {
                let (length, found) = resume.find(&text[at..]);
                at += length;
                if !found {
                    return at;
                }
                self.skipping = None;
            }
            at += self.white_space(&text[at..]);
            lines.origin = at;
            let rest = &text[at..];
            let outcome = match (self.expects, rest.first()) {
                (_, None) if !is_last || !self.is_in_array() => return at,
                (Expects::OpeningBracket, Some(b'[')) => {
                    // A first message beside the bracket lines up with indented ones beneath it.
                    self.indent += 1;
                    Ok(self.punctuation(Expects::MessageOrClosingBracket))
                }
                (Expects::CommaOrClosingBracket, Some(b',')) => Ok(self.punctuation(Expects::MessageOrClosingBracket)),
                (Expects::MessageOrClosingBracket | Expects::CommaOrClosingBracket, Some(b']')) => {
                    Ok(self.punctuation(Expects::OpeningBracket))
                }
                (Expects::Message | Expects::MessageOrClosingBracket, Some(_)) => {
                    let Some(outcome) = self.message(&whole[at..], is_last, lines, consumer) else { return at };
                    outcome
                }
                (Expects::OpeningBracket, _) => Err(Cause::Expected("[ to open an array of messages", 0)),
                (Expects::Nothing, _) => Err(Cause::Expected("nothing after the one JSON value", 0)),
                (_, None) => Err(Cause::Expected("] to close the array", 0)),
                (_, Some(_)) => Err(Cause::Expected("a comma or ] after a message", 0)),
            };
            match outcome {
                Ok(length) => at += length,
                Err(cause) => self.reject(&cause, rest, lines, consumer),
            }
        }
    }

    fn is_in_array(&self) -> bool {
        matches!(self.expects, Expects::MessageOrClosingBracket | Expects::CommaOrClosingBracket)
    }

    fn punctuation(&mut self, next: Expects) -> usize {
        self.expects = next;
        1
    }

    fn white_space(&mut self, text: &[u8]) -> usize {
        let mut length = 0;
        loop {
            match text[length..] {
                [b'\n', ..] => (self.indent, self.line_has_message) = (0, false),
                [b' ' | b'\t', ..] => self.indent += usize::from(!self.line_has_message),
                // Files that were joined keep their byte-order marks.
                [0xEF, 0xBB, 0xBF, ..] => length += 2,
                _ => return length,
            }
            length += 1;
        }
    }

    /// The length of the message that `rest` starts with, or None if more bytes are needed to tell.
    fn message(
        &mut self,
        text: &str,
        is_last: bool,
        lines: &mut Lines<'_>,
        consumer: &mut impl Consumer,
    ) -> Option<Result<usize, Cause>> {
        let rest = text.as_bytes();
        let line_end = (self.framing == Some(Framing::Ndjson)).then(|| memchr::memchr(b'\n', rest)).flatten();
        let text = line_end.map_or(text, |end| &text[..=end]);
        let outcome =
            consumer.read(text).map_err(Cause::Json).and_then(|length| self.check_follower(text.as_bytes(), length));
        let reached = outcome.as_ref().map_or_else(Cause::offset, |&(_, next)| next);
        let is_complete = is_last || (outcome.is_ok() && rest.get(reached) == Some(&b'\n'));
        if !is_complete && reached + LONGEST_TOKEN >= rest.len() && rest.len() <= MESSAGE_LIMIT {
            return None;
        }
        if reached + LONGEST_TOKEN >= MESSAGE_LIMIT {
            return Some(Err(Cause::TooLarge));
        }
        // Whether a broken message is one line or several shows only on its next line.
        if outcome.is_err() && !is_last && rest.len() < HEAD && memchr::memchr_iter(b'\n', rest).nth(1).is_none() {
            return None;
        }
        Some(outcome.map(|(length, _)| {
            if self.messages < TELLING {
                self.one_a_line &= !self.line_has_message && !text[..length].contains('\n');
            }
            self.messages += 1;
            self.line_has_message = true;
            self.expects = match self.framing {
                _ if self.is_in_array() => Expects::CommaOrClosingBracket,
                Some(Framing::Single) => Expects::Nothing,
                _ => Expects::Message,
            };
            consumer.accept(&text[..length], lines);
            length
        }))
    }

    /// A line whose head is torn off may start like a value, as `17,"b":2}` does; what follows gives it away.
    /// Returns the value's length and the offset of what follows.
    fn check_follower(&self, text: &[u8], length: usize) -> Result<(usize, usize), Cause> {
        let gap = text[length..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let next = length + gap;
        match text.get(next) {
            None | Some(b'\n') => Ok((length, next)),
            _ if self.is_in_array() => Ok((length, next)),
            _ if self.framing == Some(Framing::Ndjson) => Err(Cause::Expected("the end of the line", next)),
            Some(b'{' | b'[') if gap > 0 || text[..length].ends_with(b"}") || text[..length].ends_with(b"]") => {
                Ok((length, next))
            }
            Some(b'"' | b'0'..=b'9' | b'-' | b't' | b'f' | b'n') if gap > 0 => Ok((length, next)),
            Some(b',') => Err(Cause::Expected("the next message (commas go between messages only in [ ])", next)),
            Some(_) => Err(Cause::Expected("the end of the message", next)),
        }
    }

    fn reject(&mut self, cause: &Cause, rest: &[u8], lines: &mut Lines<'_>, consumer: &mut impl Consumer) {
        let resume = match self.framing {
            _ if rest.is_empty() || self.expects == Expects::OpeningBracket => Resume::Never,
            Some(Framing::Single) => Resume::Never,
            Some(Framing::Ndjson) => Resume::NextLine,
            _ if self.is_in_array() => Resume::NextElement(self.indent, Nesting::default()),
            _ if spans_lines(rest, self.indent) => Resume::NextOpening(self.indent),
            _ => Resume::NextLine,
        };
        // Where only a comma is missing, the message after it can still be read.
        let lacks_comma = self.expects == Expects::CommaOrClosingBracket && matches!(rest.first(), Some(b'{' | b'['));
        consumer.reject(cause.rule(), &mut || {
            let (length, is_resumed) = { resume }.find(rest);
            let broken = rest[..length].trim_ascii_end();
            let mut unreadable = cause.explain(broken, lines.of(cause.offset().min(broken.len())));
            let is_element_alone = is_resumed && rest.get(length) != Some(&b'\n');
            if matches!(resume, Resume::Never) && !rest.is_empty() {
                unreadable.message.push_str("; the rest of the file was not read");
            } else if self.line_has_message && !lacks_comma && !is_element_alone && cause.offset() < broken.len() {
                unreadable.message.push_str("; the rest of the line was not read");
            }
            unreadable
        });
        self.messages += 1;
        self.skipping = (!lacks_comma).then_some(resume);
        if self.is_in_array() {
            self.expects = Expects::MessageOrClosingBracket;
        }
    }
}
