//! Why a stretch of a file is no message, in the user's words.

use jiter::{JiterError, JiterErrorType, JsonErrorType};
use serde::{Deserialize, Serialize};

use super::MESSAGE_LIMIT;
use super::decode::NOT_TEXT;
use crate::report::Rule;
use crate::wording::quoted;

const TOO_DEEP: JiterErrorType = JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unreadable {
    pub line: u64,
    pub message: String,
}

#[derive(Debug, Clone)]
pub(super) enum Cause {
    Json(JiterError),
    /// `expected` should stand at this offset.
    Expected(&'static str, usize),
    TooLarge,
}

impl Cause {
    pub fn offset(&self) -> usize {
        match self {
            Self::Json(error) => error.index,
            Self::Expected(_, offset) => *offset,
            Self::TooLarge => 0,
        }
    }

    pub fn rule(&self) -> Rule {
        match self {
            Self::TooLarge => Rule::Limit,
            Self::Json(error) if error.error_type == TOO_DEEP => Rule::Limit,
            _ => Rule::Syntax,
        }
    }

    /// `text` runs from the start of the message to where reading takes up again.
    pub fn explain(&self, text: &[u8], line: u64) -> Unreadable {
        let rest = text.get(self.offset()..).unwrap_or_default();
        let mut rest_of_line = rest[..rest.len().min(24)].split(|&byte| byte == b'\n');
        let found = quoted(&String::from_utf8_lossy(rest_of_line.next().unwrap_or_default()));
        let message = match (self, rest.first()) {
            (Self::TooLarge, _) => format!("the message is over the limit of {} MiB", MESSAGE_LIMIT >> 20),
            _ if self.rule() == Rule::Limit => "the message is nested past the limit of 200 levels".to_owned(),
            (_, Some(&byte)) if char::from(byte) == NOT_TEXT => {
                "this is not UTF-8 text; save the file as UTF-8".to_owned()
            }
            (_, Some(0)) => "found a zero byte; if the file is UTF-16, save it as UTF-8".to_owned(),
            (Self::Expected(expected, _), None) => format!("expected {expected}, found the end of the file"),
            (Self::Expected(expected, _), Some(_)) => format!("expected {expected}, found {found}"),
            (Self::Json(_), None) => "the message is cut off before its end".to_owned(),
            (Self::Json(error), Some(_)) => format!("not JSON: {} at {found}", error.error_type),
        };
        Unreadable { line, message }
    }
}
