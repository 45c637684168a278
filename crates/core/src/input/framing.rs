//! How a file holds its messages, and how that is told from its start.

use jiter::Jiter;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray, VariantNames};

/// How much of a file is looked at before its framing is assumed.
pub(super) const HEAD: usize = 1 << 20;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray, VariantNames,
)]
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
    pub fn name(self) -> &'static str {
        self.into()
    }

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
    holds_messages && !has_second_value(head)
}

fn has_second_value(head: &[u8]) -> bool {
    let mut json = Jiter::new(head);
    if json.next_skip().is_ok() {
        return matches!(head[json.current_index()..].trim_ascii_start().first(), Some(b'{' | b'['));
    }
    // The first line may be the torn one of several that are arrays.
    let mut lines = head.trim_ascii_start().split(|&byte| byte == b'\n');
    let (first, second) =
        (lines.next().unwrap_or_default().trim_ascii(), lines.next().unwrap_or_default().trim_ascii_end());
    first.len() > 1 && !first.ends_with(b",") && second.starts_with(b"[") && second.ends_with(b"]")
}
