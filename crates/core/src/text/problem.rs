//! Diagnostics with their place in a text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub diagnostic: Diagnostic,
    /// In bytes.
    pub span: Range<usize>,
    /// The span in UTF-16 units, in which browsers measure text.
    pub span_utf16: Range<usize>,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub repair: Option<Repair>,
}

/// A fix as a change to the text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    pub title: String,
    pub edit: Edit,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Problem {
    /// The text that it was found in, with its fix applied and laid out anew.
    pub fn repaired(&self, text: &str) -> Option<String> {
        let repaired = self.repair.as_ref()?.edit.apply(text);
        Some(super::format(&repaired).unwrap_or(repaired))
    }

    /// Whether it says that the file is from a later release.
    pub fn is_newer_format(&self) -> bool {
        self.diagnostic.code == Code::FormatVersion && self.diagnostic.fix.is_none()
    }

    /// The other measures of its place are filled in by [`in_order`].
    pub(super) fn new(diagnostic: Diagnostic, span: Range<usize>, repair: Option<Repair>) -> Self {
        Self { diagnostic, span, span_utf16: 0..0, line: 1, column: 1, repair }
    }
}

impl Repair {
    pub(super) fn new(title: impl Into<String>, span: Range<usize>, text: impl Into<String>) -> Self {
        Self { title: title.into(), edit: Edit { span, text: text.into() } }
    }
}

impl Edit {
    /// `text`, which must be the one that the edit was made for, with the edit applied.
    pub fn apply(&self, text: &str) -> String {
        [&text[..self.span.start], &self.text, &text[self.span.end..]].concat()
    }
}

/// Sorts `problems` and measures their places, in one pass over the text.
pub(super) fn in_order(text: &str, mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| problem.span.start);
    let (mut offset, mut units, mut line, mut column) = (0, 0, 1, 1);
    for problem in &mut problems {
        problem.span = text.floor_char_boundary(problem.span.start)..text.ceil_char_boundary(problem.span.end);
        for character in text[offset..problem.span.start].chars() {
            units += character.len_utf16();
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        offset = problem.span.start;
        problem.span_utf16 = units..units + text[problem.span.clone()].encode_utf16().count();
        (problem.line, problem.column) = (line, column);
    }
    problems
}
