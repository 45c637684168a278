//! Where reading takes up again after a broken message.

use super::framing::is_one_value;

#[derive(Clone, Copy)]
pub(super) enum Resume {
    NextLine,
    /// On the next line that opens an object or array and is indented no further than this.
    NextOpening(usize),
    /// In an array: as `NextOpening`, or else after the comma that follows the message's closing bracket.
    NextElement(usize, Nesting),
    Never,
}

/// How deep the bytes so far are in a broken message.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    depth: usize,
    is_in_text: bool,
    is_escaped: bool,
    is_closed: bool,
}

/// Whether the value that `text` starts with, on a line indented by `indent`, is laid out over several lines.
pub(super) fn spans_lines(text: &[u8], indent: usize) -> bool {
    let mut lines = text.splitn(2, |&byte| byte == b'\n');
    let (first, rest) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let opens = matches!(first.first(), Some(b'{' | b'['));
    let second = rest.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let continues = indentation(second) > indent || second.starts_with(b"\"");
    opens && (first.trim_ascii_end().len() == 1 || (continues && !is_one_value(second)))
}

fn indentation(line: &[u8]) -> usize {
    line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

impl Resume {
    /// How many bytes of `text` to skip, and whether reading takes up again after them.
    pub fn find(&mut self, text: &[u8]) -> (usize, bool) {
        let mut start = 0;
        loop {
            if let Self::NextElement(_, nesting) = self
                && let Some(length) = nesting.end_in(&text[start..])
            {
                return (start + length, true);
            }
            let Some(end) = memchr::memchr(b'\n', &text[start..]).map(|length| start + length) else { break };
            let line = &text[end + 1..];
            match (*self, line.get(indentation(line))) {
                (Self::Never, _) => break,
                (Self::NextLine, _) => return (end, true),
                (_, None) => return (end, false),
                (Self::NextOpening(most) | Self::NextElement(most, _), Some(b'{' | b'['))
                    if indentation(line) <= most =>
                {
                    return (end, true);
                }
                _ => start = end + 1,
            }
        }
        (text.len(), false)
    }
}

impl Nesting {
    /// Where in the first line of `text` the next message, or the array's own closing bracket, comes.
    fn end_in(&mut self, text: &[u8]) -> Option<usize> {
        for (at, &byte) in text.iter().take_while(|&&byte| byte != b'\n').enumerate() {
            match byte {
                _ if std::mem::take(&mut self.is_escaped) => {}
                b'"' => self.is_in_text = !self.is_in_text,
                _ if self.is_in_text => self.is_escaped = byte == b'\\',
                b',' | b']' if self.is_closed => return Some(at + usize::from(byte == b',')),
                b'{' | b'[' => (self.depth, self.is_closed) = (self.depth + 1, false),
                b'}' | b']' => (self.depth, self.is_closed) = (self.depth.saturating_sub(1), self.depth == 1),
                _ => {}
            }
        }
        None
    }
}
