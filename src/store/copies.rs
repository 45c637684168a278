//! Whole projects, as a backup has them. Secret values are no part of that.

use js_sys::Uint8Array;
use leptos::prelude::*;
use schemawright_workspace::Records;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::Store;
use super::database::{Contents, StoredSandbox};
use crate::browser;

pub struct Copied {
    pub records: Records,
    /// Versions and reports.
    pub archive: Vec<(String, String)>,
    pub sandbox: Option<Blob>,
}

impl Store {
    pub async fn copy_of(self, project: &str) -> Option<Copied> {
        self.with_database(async |database| {
            let is_open = self.project.read_untracked().as_deref() == Some(project);
            let unstored = self.unstored_sandbox.get_untracked().filter(|_| is_open).map(|it| it.sandbox);
            let sandbox = unstored.or(database.sandbox(project).await?).map(|it| it.bytes);
            Ok(Copied {
                records: database.records(project).await?,
                archive: database.archived(project).await?,
                sandbox,
            })
        })
        .await
    }

    /// Under an id that no project has.
    pub async fn add_project(self, project: &str, Copied { records, archive, sandbox }: Copied) -> Option<()> {
        let contents = Contents {
            documents: records.into_iter().map(|(key, text)| (key, JsValue::from(&*text))).collect(),
            secrets: Vec::new(),
            archive: archive.into_iter().map(|(key, text)| (key, text.into())).collect(),
            sandbox: sandbox.map(|bytes| StoredSandbox { revision: browser::unique_id(), bytes }),
        };
        self.with_database(async |database| database.replace(project, contents).await).await?;
        self.link.get_value().announce();
        self.refresh().await;
        Some(())
    }
}

impl Copied {
    /// Whether it holds all that `other` does.
    pub async fn is_like(&self, other: &Self) -> bool {
        let bytes = async |it: &Self| {
            Some(Uint8Array::new(&JsFuture::from(it.sandbox.as_ref()?.array_buffer()).await.ok()?).to_vec())
        };
        self.records == other.records
            && other.archive.iter().all(|it| self.archive.contains(it))
            && bytes(self).await == bytes(other).await
    }
}
