//! The reports on deliveries. They are no part of the project, so a failure to store them does not put it at risk.

use leptos::prelude::*;

use super::Store;
use super::database::explain;

impl Store {
    /// The texts in a folder, which starts with a project's id, by their keys.
    pub async fn reports(self, folder: &str) -> Vec<String> {
        match &*self.link.get_value().database.lock().await {
            Ok(database) => database.reports(folder).await.unwrap_or_default(),
            Err(_) => Vec::new(),
        }
    }

    /// Each write is a key with its text, or a folder to remove.
    pub async fn write_reports(self, writes: Vec<(String, Option<String>)>) -> Result<(), String> {
        match &*self.link.get_value().database.lock().await {
            Ok(database) => database.write_reports(writes).await.map_err(|error| explain(&error)),
            Err(why) => Err(why.clone()),
        }
    }
}
