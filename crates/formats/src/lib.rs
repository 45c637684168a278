//! Outside formats, one module each. An export returns its text together with what the format could not say.

pub mod asyncapi;
pub mod delivered_rows;
pub mod document_schema;
pub mod gluesync;
pub mod json_schema;
pub mod mermaid;
pub mod rows;
pub mod sql;
pub mod svg;
pub mod workbook;
