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
