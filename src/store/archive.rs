//! Versions, and reports on deliveries. They are no part of the project, so a failure to store them does not put it at risk.

use leptos::prelude::*;

use super::Store;
use super::database::explain;

/// Each is a key with its text, or a folder to remove.
pub type Writes = Vec<(String, Option<String>)>;

impl Store {
    /// The texts in a folder, which starts with a project's id, after their keys within it and in their order.
    pub async fn archived(self, folder: &str) -> Vec<(String, String)> {
        match &*self.link.get_value().database.lock().await {
            Ok(database) => database.archived(folder).await.unwrap_or_default(),
            Err(_) => Vec::new(),
        }
    }

    pub async fn archive(self, writes: Writes) -> Result<(), String> {
        match &*self.link.get_value().database.lock().await {
            Ok(database) => database.archive(writes).await.map_err(|error| explain(&error)),
            Err(why) => Err(why.clone()),
        }
    }
}
