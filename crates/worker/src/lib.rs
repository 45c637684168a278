//! The jobs that the page gives its worker, and their results. Models travel as text, data as blobs.
//!
//! The page posts `[id, request, ...blobs]`, or `[id]` to cancel. The worker posts `[]` once it is ready, then for each
//! job any number of `[id, fraction done]` and one `[id, result, blob?]`. Requests and results are JSON.

use std::sync::Arc;

use schemawright_core::diagnostic::{Diagnostic, Noted};
use schemawright_core::input::Framing;
use schemawright_core::model::Identity;
use schemawright_core::payload::Column;
use schemawright_core::report::Report;
use schemawright_core::text::{Completions, Problem};
use schemawright_formats::Target;
use schemawright_formats::rows::RowFormat;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Job: Into<Request> {
    type Output: Serialize + DeserializeOwned;
}

/// What a job gives, or a sentence on why it could not.
pub type Outcome<J> = Result<<J as Job>::Output, String>;

macro_rules! jobs {
    ($($job:ident -> $output:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Request {
            $($job($job),)*
        }

        $(
            impl Job for $job {
                type Output = $output;
            }

            impl From<$job> for Request {
                fn from(job: $job) -> Self {
                    Self::$job(job)
                }
            }
        )*
    };
}

jobs! {
    Check -> Vec<Problem>,
    Complete -> Completions,
    Retyped -> Vec<String>,
    Export -> Noted<String>,
    Preview -> Vec<String>,
    Decode -> String,
    Infer -> Inferred,
    Try -> Trial,
    WriteRows -> (),
}

/// The problems of a model or project.
#[derive(Serialize, Deserialize)]
pub struct Check {
    pub text: String,
    /// Given when the text must be one model: the identities that other models have.
    pub taken: Option<Vec<Identity>>,
}

#[derive(Serialize, Deserialize)]
pub struct Complete {
    pub before_cursor: String,
}

/// The columns of `earlier` whose type `text` changes.
#[derive(Serialize, Deserialize)]
pub struct Retyped {
    pub text: String,
    pub earlier: String,
}

#[derive(Serialize, Deserialize)]
pub struct Export {
    pub text: String,
    pub target: Target,
}

/// A sample value through the transformations of the schema's root.
#[derive(Serialize, Deserialize)]
pub struct Preview {
    pub text: String,
    pub sample: String,
}

/// The text of one blob. With `head`, only of that many bytes, as far as they are text.
#[derive(Serialize, Deserialize)]
pub struct Decode {
    pub head: Option<u32>,
}

/// A schema that accepts the blobs.
#[derive(Serialize, Deserialize)]
pub struct Infer {
    /// The stem of the file that the schema is named after.
    pub stem: String,
    pub framing: Option<Framing>,
}

/// Runs schemas on the blobs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Try {
    pub schemas: Vec<String>,
    /// The name of each blob.
    pub files: Vec<String>,
    pub framing: Option<Framing>,
}

/// Repeats a trial, and gives all rows of one of its schemas as a blob.
#[derive(Serialize, Deserialize)]
pub struct WriteRows {
    pub trial: Try,
    pub schema: usize,
    pub format: RowFormat,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Inferred {
    pub text: String,
    pub notes: Vec<Diagnostic>,
    pub messages: u64,
    /// How each blob was read.
    pub framings: Vec<Framing>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub report: Report,
    /// How each blob was read.
    pub framings: Vec<Framing>,
    /// One for each schema.
    pub sheets: Vec<Arc<Sheet>>,
    /// Whether the sheets hold only the first rows.
    pub is_capped: bool,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub schema: String,
    /// How many messages matched the schema.
    pub matched: u64,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Option<String>>>,
}
