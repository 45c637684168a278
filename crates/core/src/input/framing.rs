//! How a file holds its messages, and how that is told from its start.

use jiter::{Jiter, Peek};
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantArray, VariantNames};

/// How much of a file is looked at before its framing is assumed.
pub(super) const HEAD: usize = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Framing {
    Single,
    Ndjson,
    Concatenated,
    Array,
}

/// What the reader of a file knows of its messages.
#[derive(Debug, Clone, Copy)]
pub enum Expectation {
    /// A message opens with at most this many `[` in a row.
    Brackets(usize),
    Nothing,
}

impl Framing {
    pub fn title(self) -> &'static str {
        match self {
            Self::Single => "One value",
            Self::Ndjson => "NDJSON",
            Self::Concatenated => "Concatenated",
            Self::Array => "Array",
        }
    }

    /// Completes "read as ...".
    pub fn label(self) -> &'static str {
        match self {
            Self::Single => "one JSON value",
            Self::Ndjson => "NDJSON, one message a line",
            Self::Concatenated => "concatenated JSON values",
            Self::Array => "an array of messages",
        }
    }
}

/// Whether the file that starts with `head` is one array whose elements are the messages.
pub(super) fn is_array_of_messages(head: &[u8], expectation: Expectation) -> bool {
    let head = &head[..head.len().min(HEAD)];
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    let holds_messages = match expectation {
        Expectation::Brackets(most) => marks.take_while(|&&byte| byte == b'[').count() > most,
        Expectation::Nothing => (marks.next(), marks.next()) == (Some(&b'['), Some(&b'{')),
    };
    holds_messages && !has_second_value(head) && !goes_on_as_lines(head)
}

/// Whether the first value is followed by another, or by more lines of any sort.
fn has_second_value(head: &[u8]) -> bool {
    let mut json = Jiter::new(head);
    json.next_skip().is_ok()
        && json.peek().is_ok_and(|next| {
            matches!(next, Peek::Object | Peek::Array)
                || head[json.current_index()..].trim_ascii_end().contains(&b'\n')
                || json.next_skip().is_ok()
        })
}

/// Whether the second line is a message with no comma to tie it into an array, which makes the first a torn one.
fn goes_on_as_lines(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    lines.nth(1).is_some_and(is_one_value) && lines.next().is_none_or(|third| matches!(third[0], b'{' | b'['))
}

pub(crate) fn is_one_value(line: &[u8]) -> bool {
    let mut json = Jiter::new(line);
    json.next_skip().and_then(|()| json.finish()).is_ok()
}
