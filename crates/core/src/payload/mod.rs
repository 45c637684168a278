//! Payload schemas: what a device sends, as a tree of typed items.
//!
//! A [`Schema`] is what the user wrote, and may break rules. A [`Validator`] compiles one that breaks none into a plan,
//! in which wrong states cannot be expressed, and runs that on data.

mod address;
mod changes;
mod check;
mod coding;
mod edit;
mod example;
mod infer;
mod item;
mod item_type;
mod names;
mod plan;
mod reading;
mod rows;
mod scalar;
mod setting;
mod storage;
mod validator;
mod walk;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::address::Address;
pub use self::changes::{keep_edits, record_renames, retyped_columns};
pub use self::check::{DEPTH_LIMIT, check};
pub use self::coding::{Coding, Spelling};
pub use self::edit::Move;
pub use self::infer::Inference;
pub(crate) use self::infer::SamplesTask;
pub use self::item::{Item, Transform};
pub use self::item_type::{Family, ItemType, JsonType};
pub use self::names::{Names, name_all, name_for_key};
pub(crate) use self::reading::MessagesTask;
pub use self::rows::{Row, RowSink};
pub use self::scalar::{Bounds, Pattern, Scalar, Steps, preview};
pub use self::setting::Setting;
pub use self::storage::storage_table;
pub use self::validator::Validator;
use crate::formerly::Formerly;
use crate::project::Folder;

/// The most bytes of sample messages that the studio keeps with a schema.
pub const SAMPLES_LIMIT: u32 = 64 << 10;
/// The widths at which hexadecimal text can be read as two's complement.
pub const SIGNED_BITS: [u32; 4] = [8, 16, 32, 64];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
#[serde(rename_all = "camelCase")]
pub struct Schema {
    pub name: String,
    #[serde(default, skip_serializing_if = "Formerly::is_empty")]
    pub formerly: Formerly,
    #[serde(default = "default_device_type")]
    pub device_type: String,
    #[serde(default = "default_message_type")]
    pub message_type: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub root: Item,
    /// Messages as they were pasted, so that every digit and even a broken line is kept.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub samples: String,
}

impl Schema {
    /// An empty schema, filed under the default device and message type.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            formerly: Formerly::default(),
            device_type: default_device_type(),
            message_type: default_message_type(),
            description: String::new(),
            root: Item::new(ItemType::Object),
            samples: String::new(),
        }
    }

    pub fn folder(&self) -> Folder {
        Folder::message_type(&self.device_type, &self.message_type)
    }

    pub fn filed_under(self, folder: &Folder) -> Self {
        let message_type = folder.message_type.clone().unwrap_or_else(default_message_type);
        Self { device_type: folder.device_type.clone(), message_type, ..self }
    }
}

fn default_device_type() -> String {
    "Device".to_owned()
}

fn default_message_type() -> String {
    "Messages".to_owned()
}
