//! JSON Schema, in and out.

mod comment;
mod read;
mod write;

pub use self::read::has_only_keywords;
pub(crate) use self::read::{import, is_schema};
pub use self::write::export;
