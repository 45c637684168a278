//! Host type extensions: where a customised connector runs.
//!
//! A model never holds a secret, only the id under which the page keeps it encrypted.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::diagnostic::{Code, Diagnostic, Problems};
use crate::formerly::Formerly;
use crate::path::Path;
use crate::text::is_default;
use crate::wording::quoted;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
#[serde(rename_all = "camelCase")]
pub struct Extension {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Formerly,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default)]
    pub deployment: Deployment,
    #[serde(default, skip_serializing_if = "is_default")]
    pub secure_settings: Vec<SecureSetting>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Deployment {
    #[default]
    Embedded,
    Cloud,
    Custom,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SecureSetting {
    pub name: String,
    /// The id of the value. A new value gets a new one, so that undo and Cancel bring back the old.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: String,
}

impl Deployment {
    pub fn label(self) -> &'static str {
        match self {
            Self::Embedded => "Embedded in the agent",
            Self::Cloud => "Cloud-based",
            Self::Custom => "Custom",
        }
    }
}

impl Extension {
    /// Every problem of the extension, which stands at `at` in its file.
    pub fn check(&self, at: &Path) -> Vec<Diagnostic> {
        let mut problems = Problems::at(at);
        if self.name.trim().is_empty() {
            problems.error(Code::Missing, "/name", "Give the extension a name.", None);
        }
        problems.printable(&self.name, "/name");
        let mut seen = rustc_hash::FxHashSet::default();
        for (index, SecureSetting { name, .. }) in self.secure_settings.iter().enumerate() {
            let at = format_args!("/secureSettings/{index}/name");
            if name.trim().is_empty() {
                problems.error(Code::Missing, at, "Give this setting a name.", None);
            } else if !seen.insert(name) {
                problems.error(Code::DuplicateName, at, format!("Another setting is named {}.", quoted(name)), None);
            }
        }
        problems.found
    }
}
