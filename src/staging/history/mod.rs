//! A staging model's deliveries: an entry and a report for each, and an overview of the latest one's rows.

mod panel;

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::staging::delivery::{Overview, Status, Verdict};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::panel::Panel;
use crate::browser::task::spawn;
use crate::browser::unique_id;
use crate::store::Store;

const KEPT: usize = 100;

#[derive(Clone, Copy)]
pub struct History {
    /// The newest first. None until they have been read.
    pub entries: RwSignal<Option<Vec<Entry>>>,
    pub overviews: RwSignal<Arc<Vec<Overview>>>,
    /// Why the latest write failed.
    pub failure: RwSignal<Option<String>>,
    store: Store,
    folder: StoredValue<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    pub delivery: String,
    /// Whether the same files had another verdict before.
    pub is_revision: bool,
    /// In milliseconds since 1970.
    pub time: f64,
    pub files: Vec<String>,
    pub status: Status,
    pub summary: String,
}

impl History {
    pub fn load(store: Store, folder: String) -> Self {
        let (entries, overviews, failure) = Default::default();
        let history = Self { entries, overviews, failure, store, folder: StoredValue::new(folder) };
        spawn(async move {
            let (stored, overviews) = (history.read::<Entry>("entries").await, history.read::<Overview>("rows").await);
            let mut entries = history.entries.write();
            if entries.is_none() {
                history.overviews.set(overviews.into());
            }
            // A delivery can be quicker than the storage.
            let entries = entries.get_or_insert_default();
            entries.extend(
                stored.into_iter().rev().filter(|it| entries.iter().all(|own| own.id != it.id)).collect::<Vec<_>>(),
            );
            Some(())
        });
        history
    }

    pub fn latest(self) -> Option<Entry> {
        self.entries.read().as_ref()?.first().cloned()
    }

    pub async fn report(self, entry: &Entry) -> Option<Verdict> {
        self.read(&format!("reports/{}", entry.id)).await.pop()
    }

    /// A delivery keeps its first verdict. What comes of changing the model or the match is one more entry, the latest.
    pub fn record(
        self,
        delivery: &str,
        files: Vec<String>,
        status: Status,
        summary: String,
        verdict: Option<&Verdict>,
    ) {
        let mut entries = self.entries.write();
        let entries = entries.get_or_insert_default();
        let latest = entries.first().filter(|latest| latest.delivery == delivery);
        let is_unchanged = latest.is_some_and(|it| !it.is_revision && (it.status, &it.summary) == (status, &summary));
        if is_unchanged || (status == Status::Cancelled && latest.is_some_and(|it| it.status != Status::Received)) {
            return;
        }
        let is_revision = latest.is_some_and(|latest| latest.is_revision || latest.status != Status::Received);
        let replaced = latest
            .is_some_and(|latest| latest.is_revision || latest.status == Status::Received)
            .then(|| entries.remove(0));
        let (id, time) = (replaced.map_or_else(unique_id, |entry| entry.id), js_sys::Date::now());
        let entry = Entry { id, delivery: delivery.to_owned(), is_revision, time, files, status, summary };
        let report = format!("reports/{}", entry.id);
        let report = verdict.map_or((report.clone(), None), |verdict| (format!("{report}/report"), json(verdict)));
        let mut writes = vec![(format!("entries/{}/entry", entry.id), json(&entry)), report];
        entries.insert(0, entry);
        for Entry { id, .. } in entries.drain(entries.len().min(KEPT)..) {
            writes.extend(["entries", "reports"].map(|folder| (format!("{folder}/{id}"), None)));
        }
        self.write(writes);
    }

    pub fn keep_overviews(self, overviews: Vec<Overview>) {
        let each = overviews.iter().enumerate().map(|(index, overview)| (format!("rows/{index}"), json(overview)));
        self.write([("rows".to_owned(), None)].into_iter().chain(each).collect());
        self.overviews.set(overviews.into());
    }

    pub fn clear(self) {
        self.entries.set(Some(Vec::new()));
        self.keep_overviews(Vec::new());
        self.write(["entries", "reports"].map(|folder| (folder.to_owned(), None)).into());
    }

    async fn read<T: DeserializeOwned>(self, folder: &str) -> Vec<T> {
        let texts = self.store.archived(&format!("{}/{folder}", self.folder.get_value())).await;
        texts.iter().flat_map(|(_, text)| serde_json::from_str(text)).collect()
    }

    fn write(self, writes: Vec<(String, Option<String>)>) {
        let writes =
            writes.into_iter().map(|(key, text)| (format!("{}/{key}", self.folder.read_value()), text)).collect();
        spawn(async move {
            self.failure.set(self.store.archive(writes).await.err());
            Some(())
        });
    }
}

fn json(value: &impl Serialize) -> Option<String> {
    serde_json::to_string(value).ok()
}
