//! What a check says about a model.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::path::Path;

/// One problem. Its path lets a form field and a span of text show the same diagnostic.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub path: Path,
    pub message: String,
    pub fix: Option<Fix>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Hint,
}

/// Stable names for the kinds of problem.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    Syntax,
    Limit,
    FormatVersion,
    UnknownKey,
    DuplicateKey,
    Missing,
    WrongValue,
    NotApplicable,
    DuplicateName,
    EmptyContainer,
    TupleOrder,
    PayloadTimestamp,
    Bounds,
    /// A name that nothing has.
    Dangling,
    /// A relation that no database could make a foreign key.
    Unenforceable,
    ReadOnly,
    /// A change to what cannot change once it is saved.
    Fixed,
    NearMiss,
    Naming,
    /// It can be saved, but `check` fails.
    Incomplete,
    Unrouted,
    Twin,
    /// An export or an inference could not say everything.
    Loss,
}

/// A repair of the value at the diagnostic's path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Fix {
    /// Write this JSON there.
    Set(String),
    RenameKey(String),
    Remove,
    /// Create the table's twin, or bring it up to date. This changes another model.
    Twin,
}

impl Diagnostic {
    pub fn error(code: Code, path: Path, message: impl Into<String>) -> Self {
        Self { code, severity: Severity::Error, path, message: message.into(), fix: None }
    }

    pub fn warning(code: Code, path: Path, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, path, message) }
    }

    /// The error on a `name` that has control characters.
    pub fn unprintable(name: &str, path: Path) -> Self {
        let error = Self::error(Code::WrongValue, path, "A name cannot hold line breaks or other control characters.");
        error.with_fix(Fix::set(name.replace(char::is_control, "")))
    }

    pub fn with_fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Fix {
    pub fn set(value: impl Into<serde_json::Value>) -> Self {
        Self::Set(value.into().to_string())
    }
}

/// A result, with what was approximated or left out on the way to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Noted<T> {
    pub value: T,
    pub notes: Vec<Diagnostic>,
}

impl<T> Noted<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Noted<U> {
        Noted { value: change(self.value), notes: self.notes }
    }
}

/// A JSON Pointer from a model, which is made into a path only if there is a problem at it.
pub(crate) trait Place: std::fmt::Display + Copy {}

impl<T: std::fmt::Display + Copy> Place for T {}

/// The diagnostics of a model, as they are found.
pub(crate) struct Problems<'a> {
    at: &'a Path,
    pub found: Vec<Diagnostic>,
}

impl<'a> Problems<'a> {
    pub fn at(at: &'a Path) -> Self {
        Self { at, found: Vec::new() }
    }

    pub fn error(&mut self, code: Code, place: impl Place, message: impl Into<String>, fix: impl Into<Option<Fix>>) {
        self.found.push(Diagnostic::error(code, self.path(place), message).with_fix(fix));
    }

    pub fn warn(&mut self, code: Code, place: impl Place, message: impl Into<String>, fix: impl Into<Option<Fix>>) {
        self.found.push(Diagnostic::warning(code, self.path(place), message).with_fix(fix));
    }

    pub fn hint(&mut self, code: Code, place: impl Place, message: String, fix: Fix) {
        self.found.push(Diagnostic {
            severity: Severity::Hint,
            ..Diagnostic::error(code, self.path(place), message).with_fix(fix)
        });
    }

    pub fn printable(&mut self, name: &str, place: impl Place) {
        if name.contains(char::is_control) {
            self.found.push(Diagnostic::unprintable(name, self.path(place)));
        }
    }

    fn path(&self, place: impl Place) -> Path {
        Path([self.at.0.clone(), Path::from_pointer(&place.to_string()).0].concat())
    }
}
