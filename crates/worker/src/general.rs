//! The jobs of the worker that every page has.

use std::sync::Arc;

use schemawright_core::definition::Delivery;
use schemawright_core::diagnostic::{Diagnostic, Noted};
use schemawright_core::diagram::{Outline, Rect};
use schemawright_core::diff::ModelChanges;
use schemawright_core::entity::Reversed;
use schemawright_core::input::Framing;
use schemawright_core::model::Identity;
use schemawright_core::report::Report;
use schemawright_core::sheet::RowFormat;
use schemawright_core::sheet::Sheet;
use schemawright_core::staging::delivery::{Overview, Page, Periods, Stop, Verdict};
use schemawright_core::text::{Completions, Problem};
use serde::{Deserialize, Serialize};

use crate::{
    Content, Deliver, Export, Import, Imported, InferStaging, InferredStaging, Receive, Recognise, Share, Shared,
    ShowPeriods, ShowRows, Survey, WriteDelivered,
};

crate::jobs! {
    Request for General:
    Check -> Vec<Problem>,
    WarmUp -> (),
    Separate -> Option<(String, Vec<String>)>,
    Arrange -> (Outline, Vec<Rect>),
    Complete -> Completions,
    Retyped -> Vec<String>,
    Compare -> Vec<ModelChanges>,
    Recognise -> Content,
    Import -> Imported,
    Export -> Noted<String>,
    Share -> Shared,
    Receive -> String,
    Reverse -> Reversed,
    Publish -> Delivery,
    Preview -> Vec<String>,
    Decode -> String,
    Infer -> Inferred,
    Try -> Trial,
    WriteRows -> (),
    Help -> (),
    Deliver -> Result<Verdict, Stop>,
    Survey -> Vec<Overview>,
    ShowRows -> Page,
    ShowPeriods -> Option<Periods>,
    WriteDelivered -> (),
    InferStaging -> Result<InferredStaging, Stop>,
}

/// The problems of a model or project.
#[derive(Serialize, Deserialize)]
pub struct Check {
    pub text: String,
    /// Given when the text must be one model.
    pub surroundings: Option<Surroundings>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    /// The model's identity, if another model has it.
    pub taken: Option<Identity>,
    /// A project of the models that it has to look at.
    pub neighbours: String,
    /// Its text as it is saved, if it is of a kind in which that fixes something.
    pub saved: Option<Arc<str>>,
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

/// Routes a message of the project's first model.
#[derive(Serialize, Deserialize)]
pub struct Publish {
    pub project: String,
    pub transaction_type: String,
    pub message: String,
}

/// A sample value through the transformations of the schema's root.
#[derive(Serialize, Deserialize)]
pub struct Preview {
    pub text: String,
    pub sample: String,
}

/// The text of one blob.
#[derive(Serialize, Deserialize)]
pub struct Decode;

/// A schema that accepts the blobs.
#[derive(Serialize, Deserialize)]
pub struct Infer {
    /// The stem of the file that the schema is named after.
    pub stem: String,
    pub framing: Option<Framing>,
}

/// Runs schemas on the blobs. Each is the text of a model, or of a project that stands for its first model.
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
    pub sheets: Vec<Stored>,
    /// Whether the sheets hold only the first rows.
    pub is_capped: bool,
}

/// The rows of one schema.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub schema: String,
    /// How many messages matched the schema.
    pub matched: u64,
    pub sheet: Arc<Sheet>,
}

/// The rows that documents become, by the project's first model.
#[derive(Serialize, Deserialize)]
pub struct Reverse {
    pub project: String,
    pub documents: String,
}

/// The changes from one project to another.
#[derive(Serialize, Deserialize)]
pub struct Compare {
    pub projects: [String; 2],
}

/// Gets ready for a large file.
#[derive(Serialize, Deserialize)]
pub struct WarmUp;

/// An errand on a part of one blob. What it finds is given as bytes, and what it writes as a blob.
#[derive(Serialize, Deserialize)]
pub struct Help(pub String);

/// The text of a project without its models, and that of each. None if it cannot be read.
#[derive(Serialize, Deserialize)]
pub struct Separate(pub String);

/// The boxes of a diagram, after what they were worked out for.
#[derive(Serialize, Deserialize)]
pub struct Arrange(pub Outline);
