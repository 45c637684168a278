//! Schemawright's rules: the models, their text form, their checks, and running them on data.
//!
//! This crate does no I/O and knows nothing of the browser. Callers push bytes in and take values out.
#![expect(clippy::inline_always, reason = "measured: on the path of every value, a call costs as much as the work")]

mod chance;
pub mod definition;
pub mod diagnostic;
pub mod diagram;
pub mod diff;
pub mod entity;
pub mod extension;
pub mod files;
pub mod formerly;
pub mod formula;
pub mod input;
pub mod literal;
pub mod model;
pub mod path;
pub mod payload;
pub mod project;
pub mod report;
pub mod sheet;
pub mod sql;
pub mod staging;
pub mod table;
pub mod tabular;
pub mod text;
pub mod uses;
pub mod value;
pub mod wording;
