//! The jobs on the deliveries of staging models.

use schemawright_core::sheet::RowFormat;
use schemawright_core::staging::Suggestion;
use schemawright_core::staging::delivery::{Fate, Paging, Source};
use serde::{Deserialize, Serialize};

/// Validates the blobs, one for each source. The worker keeps what it has learnt of the latest delivery for the jobs
/// below, and validates again if it no longer has that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Deliver {
    /// Tells these blobs from others. Without one, the delivery is not kept.
    pub id: Option<String>,
    pub model: String,
    pub sources: Vec<Source>,
}

/// An overview of each entity.
#[derive(Serialize, Deserialize)]
pub struct Survey(pub Deliver);

#[derive(Serialize, Deserialize)]
pub struct ShowRows {
    pub delivery: Deliver,
    pub entity: usize,
    pub paging: Paging,
}

#[derive(Serialize, Deserialize)]
pub struct ShowPeriods {
    pub delivery: Deliver,
    pub entity: usize,
    pub key: Option<String>,
}

/// Gives the rows as a blob.
#[derive(Serialize, Deserialize)]
pub struct WriteDelivered {
    pub delivery: Deliver,
    pub rows: (usize, Fate),
    pub format: RowFormat,
}

/// A staging model that fits the blobs.
#[derive(Serialize, Deserialize)]
pub struct InferStaging(pub Vec<Source>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InferredStaging {
    pub text: String,
    pub records: u64,
    pub notes: Vec<String>,
    pub suggestions: Vec<Suggestion>,
}
