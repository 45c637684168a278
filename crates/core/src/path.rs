//! Places in a JSON document.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The way from the top of a document to one value. Displayed as a JSON Pointer.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Path(pub Vec<Step>);

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl Path {
    pub fn join(&self, step: impl Into<Step>) -> Self {
        Self(self.0.iter().cloned().chain([step.into()]).collect())
    }

    pub fn parent(&self) -> Self {
        Self(self.0.split_last().map_or_default(|(_, rest)| rest.to_vec()))
    }

    /// The path as seen from `depth` steps down it.
    pub fn below(&self, depth: usize) -> Self {
        Self(self.0.iter().skip(depth).cloned().collect())
    }

    /// Reads a pointer into a model, whose keys are plain words.
    pub fn from_pointer(pointer: &str) -> Self {
        Self(pointer.split('/').skip(1).map(|step| step.parse().map_or_else(|_| step.into(), Step::Index)).collect())
    }

    /// The last key on the way, which names the setting that the path is in.
    pub fn last_key(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        })
    }
}

impl<const N: usize> From<[&str; N]> for Path {
    fn from(keys: [&str; N]) -> Self {
        Self(keys.map(Step::from).into())
    }
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|step| match step {
            Step::Key(key) => write!(f, "/{}", key.replace('~', "~0").replace('/', "~1")),
            Step::Index(index) => write!(f, "/{index}"),
        })
    }
}
