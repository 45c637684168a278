//! The versions of the open project in the archive: `heads/id/`, `manifests/id/` and `texts/digest/`.

use std::collections::HashSet;

use leptos::prelude::*;
use schemawright_workspace::versions::{Head, Manifest, Snapshot, thinned};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use super::archive::Writes;
use crate::browser::unique_id;

/// The folder of one project's versions.
#[derive(Clone)]
pub struct Versions {
    store: Store,
    project: String,
}

impl Store {
    pub fn versions(self) -> Versions {
        Versions { store: self, project: self.project.get_untracked().unwrap_or_default() }
    }

    /// Makes what is saved a version, unless it is the latest one already.
    pub(super) async fn record_version(self) {
        let (link, versions) = (self.link.get_value(), self.versions());
        let (manifest, texts) = self.workspace.read_untracked().manifest();
        let _turn = link.versions_turn.lock().await;
        let mut heads = versions.heads().await;
        let earlier = match heads.last() {
            Some(latest) => versions.manifest(&latest.id).await.unwrap_or_default(),
            None if manifest.models.is_empty() => return,
            None => Manifest::default(),
        };
        if manifest == earlier {
            return;
        }
        let (known, mut writes) = (earlier.digests(), Writes::new());
        let new = manifest.models.iter().zip(texts).filter(|(it, _)| !known.contains(&*it.digest));
        writes.extend(new.map(|(it, text)| (versions.key("texts", &it.digest) + "/", Some(text.to_string()))));
        // The clock may have been set back.
        let time = js_sys::Date::now().max(heads.last().map_or(0.0, |latest| latest.time + 1.0));
        let mut head = Head { id: unique_id(), time, name: String::new(), summary: manifest.summary(&earlier) };
        if let Some(latest) = heads.pop_if(|latest| latest.is_continued_by(&head)) {
            head.id = latest.id;
        }
        writes.extend([versions.put("heads", &head.id, &head), versions.put("manifests", &head.id, &manifest)]);
        heads.push(head);
        if versions.write(writes).await.is_some() {
            versions.thin(&heads).await;
        }
    }
}

impl Versions {
    /// From the oldest.
    pub async fn heads(&self) -> Vec<Head> {
        let mut heads: Vec<Head> = self.read("heads").await;
        heads.sort_by(|a, b| a.time.total_cmp(&b.time));
        heads
    }

    pub async fn snapshot(&self, id: &str) -> Option<Snapshot> {
        let texts = self.store.archived(&format!("{}/texts", self.project)).await;
        self.manifest(id).await?.snapshot(&texts.into_iter().map(|(key, text)| (key.replace('/', ""), text)).collect())
    }

    pub async fn rename(&self, head: &Head) -> Option<()> {
        self.write(vec![self.put("heads", &head.id, head)]).await
    }

    async fn manifest(&self, id: &str) -> Option<Manifest> {
        self.read(&format!("manifests/{id}")).await.pop()
    }

    async fn thin(&self, heads: &[Head]) -> Option<()> {
        let gone = Some(thinned(heads)).filter(|gone| !gone.is_empty())?;
        self.write(
            gone.iter().flat_map(|id| ["heads", "manifests"].map(|folder| (self.key(folder, id), None))).collect(),
        )
        .await?;
        // The texts are listed first, so that none that another tab adds meanwhile passes for unused.
        let texts = self.store.archived(&format!("{}/texts", self.project)).await;
        let manifests: Vec<Manifest> = Some(self.read("manifests").await).filter(|all| !all.is_empty())?;
        let used: HashSet<&str> = manifests.iter().flat_map(Manifest::digests).collect();
        let unused = texts.iter().map(|(key, _)| key.trim_end_matches('/')).filter(|digest| !used.contains(digest));
        self.write(unused.map(|digest| (self.key("texts", digest), None)).collect()).await
    }

    fn key(&self, folder: &str, id: &str) -> String {
        format!("{}/{folder}/{id}", self.project)
    }

    fn put(&self, folder: &str, id: &str, value: &impl Serialize) -> (String, Option<String>) {
        (self.key(folder, id) + "/", serde_json::to_string(value).ok())
    }

    async fn read<T: DeserializeOwned>(&self, folder: &str) -> Vec<T> {
        let texts = self.store.archived(&format!("{}/{folder}", self.project)).await;
        texts.iter().filter_map(|(_, text)| serde_json::from_str(text).ok()).collect()
    }

    async fn write(&self, writes: Writes) -> Option<()> {
        let outcome = self.store.archive(writes).await;
        self.store.versions_failure.set(outcome.clone().err());
        outcome.ok()
    }
}
