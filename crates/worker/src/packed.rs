//! The jobs of the worker that opens ZIP archives.

use serde::{Deserialize, Serialize};

crate::jobs! {
    WorkbookRequest for Workbook:
    Unpack -> Vec<(String, f64)>,
    Pack -> (),
}

/// The parts of one blob, one after the other in another, and the name and the size of each.
#[derive(Serialize, Deserialize)]
pub enum Unpack {
    /// Those of a workbook, as text.
    Sheets,
    Files,
}

/// An archive of the blobs, as a blob.
#[derive(Serialize, Deserialize)]
pub struct Pack {
    pub names: Vec<String>,
}
