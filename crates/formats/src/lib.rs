//! Outside formats, one module each. An import returns its models, and an export its text, together with what was lost.

pub mod archive;
mod asyncapi;
pub mod biotz;
pub mod dbml;
pub mod delivered_rows;
mod dictionary;
pub mod document_schema;
pub mod export;
pub mod frictionless;
pub mod gluesync;
pub mod import;
pub mod json_schema;
pub mod link;
mod losses;
pub mod mermaid;
pub mod remark;
pub mod sql;
pub mod svg;
pub mod workbook;
