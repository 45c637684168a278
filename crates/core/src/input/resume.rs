//! Where reading takes up again after a broken message.

use super::framing::is_one_value;

#[derive(Clone, Copy)]
pub(super) enum Resume {
    NextLine,
    /// On the next line that opens an object or array and is indented no further than this.
    NextOpening(usize),
    Never,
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
    pub fn find(self, text: &[u8]) -> (usize, bool) {
        for line_end in memchr::memchr_iter(b'\n', text) {
            let line = &text[line_end + 1..];
            match (self, line.get(indentation(line))) {
                (Self::Never, _) => break,
                (Self::NextLine, _) => return (line_end, true),
                (Self::NextOpening(most), Some(b'{' | b'[')) if indentation(line) <= most => return (line_end, true),
                (Self::NextOpening(_), None) => return (line_end, false),
                (Self::NextOpening(_), Some(_)) => {}
            }
        }
        (text.len(), false)
    }
}
