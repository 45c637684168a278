//! IndexedDB: one object store of text, keyed `project/record`, one that has each project's sandbox, one of
//! encrypted secrets, keyed `project/id`, with their key, and an archive of versions and reports, keyed `project/folder/record`.

use std::sync::Arc;

use indexed_db_futures::database::Database as Connection;
use indexed_db_futures::error::{DomException, Error, OpenDbError};
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::{Transaction, TransactionDurability, TransactionMode, TransactionOptions};
use indexed_db_futures::{KeyRange, Result};
use js_sys::Array;
use schemawright_workspace::{Decision, NAME_RECORD, Records, Write, project_name};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

const NAME: &str = "schemawright";
const VERSION: u8 = 4;
const DOCUMENTS: &str = "documents";
const SANDBOXES: &str = "sandboxes";
const SECRETS: &str = "secrets";
const ARCHIVE: &str = "archive";
const STORES: [&str; 4] = [DOCUMENTS, SANDBOXES, SECRETS, ARCHIVE];

pub struct Database(Connection);

#[derive(Debug, Clone, PartialEq)]
pub struct ProjectName {
    pub id: String,
    pub name: String,
}

/// The bytes of a SQLite database. No two have the same revision.
#[derive(Debug, Clone)]
pub struct StoredSandbox {
    pub revision: String,
    pub bytes: Blob,
}

/// All that is stored of a project, by keys without its id.
#[derive(Default)]
pub struct Contents {
    pub documents: Vec<(String, JsValue)>,
    pub secrets: Vec<(String, JsValue)>,
    pub archive: Vec<(String, JsValue)>,
    pub sandbox: Option<StoredSandbox>,
}

impl Database {
    /// `on_blocked` is called if another tab makes this one wait; `on_released` once this tab has let go for another.
    pub async fn open(
        on_blocked: impl Fn() + 'static,
        on_released: impl FnOnce() + 'static,
    ) -> std::result::Result<Self, String> {
        let opening = Connection::open(NAME)
            .with_version(VERSION)
            .with_on_blocked(move |_| {
                on_blocked();
                Ok(())
            })
            .with_on_upgrade_needed(|_, connection| {
                let is_new = |name: &&str| connection.object_store_names().all(|known| known != *name);
                STORES
                    .into_iter()
                    .filter(is_new)
                    .try_for_each(|name| connection.create_object_store(name).build().map(drop))
            });
        let connection = opening.await.map_err(|error| match error {
            OpenDbError::Base(error) => explain(&error),
            _ => "This browser gives the page no storage.".to_owned(),
        })?;
        let mut upgrades = connection.version_changes().map_err(|error| explain(&error))?;
        let held = connection.clone();
        leptos::task::spawn_local(async move {
            upgrades.recv().await;
            held.close();
            on_released();
        });
        Ok(Self(connection))
    }

    pub async fn projects(&self) -> Result<Vec<ProjectName>> {
        let transaction = self.0.transaction(DOCUMENTS).build()?;
        let store = transaction.object_store(DOCUMENTS)?;
        let keys = store.get_all_keys::<JsValue>().primitive()?.await?.filter_map(|key| key.ok()?.as_string());
        let mut ids: Vec<String> = keys.filter_map(|key| Some(key.split_once('/')?.0.to_owned())).collect();
        ids.dedup();
        let mut projects = Vec::new();
        for id in ids {
            let record: Option<JsValue> = store.get(format!("{id}/{NAME_RECORD}")).primitive()?.await?;
            let name = record.and_then(|record| project_name(&as_text(&record)));
            projects
                .push(ProjectName { id, name: name.unwrap_or_else(|| "Project with an unreadable name".to_owned()) });
        }
        projects.sort_by_key(|project| project.name.to_lowercase());
        Ok(projects)
    }

    pub async fn records(&self, project: &str) -> Result<Records> {
        Ok(self
            .all(DOCUMENTS, project)
            .await?
            .into_iter()
            .map(|(record, value)| (record, Arc::from(as_text(&value))))
            .collect())
    }

    /// By their ids.
    pub async fn secrets(&self, project: &str) -> Result<Vec<(String, JsValue)>> {
        self.all(SECRETS, project).await
    }

    /// The texts whose keys start with `folder/`, in the order of those.
    pub async fn archived(&self, folder: &str) -> Result<Vec<(String, String)>> {
        Ok(self.all(ARCHIVE, folder).await?.into_iter().map(|(key, value)| (key, as_text(&value))).collect())
    }

    /// Puts each text at its key. Without a text, it removes all whose keys start with `key/`.
    pub async fn archive(&self, writes: Vec<(String, Option<String>)>) -> Result<()> {
        let transaction = self.writing(&[ARCHIVE], TransactionDurability::Default)?;
        for (done, (key, text)) in writes.into_iter().enumerate() {
            breathe(&transaction, ARCHIVE, done).await?;
            match text {
                Some(text) => put(&transaction, ARCHIVE, key, Some(text.into()))?,
                None => drop(transaction.object_store(ARCHIVE)?.delete::<String, _>(range(&key)).primitive()?),
            }
        }
        transaction.commit().await
    }

    async fn all(&self, store: &str, project: &str) -> Result<Vec<(String, JsValue)>> {
        let transaction = self.0.transaction(store).build()?;
        let store = transaction.object_store(store)?;
        let keys = store.get_all_keys::<String>().with_query::<String, _>(range(project)).primitive()?;
        let values = store.get_all::<JsValue>().with_query::<String, _>(range(project)).primitive()?;
        keys.await?.zip(values.await?).map(|(key, value)| Ok((key?.split_off(project.len() + 1), value?))).collect()
    }

    /// With no `sealed` value, the secret is gone.
    pub async fn write_secret(&self, project: &str, id: &str, sealed: Option<JsValue>) -> Result<()> {
        let transaction = self.writing(&[SECRETS], TransactionDurability::Strict)?;
        put(&transaction, SECRETS, format!("{project}/{id}"), sealed)?;
        transaction.commit().await
    }

    /// The one key of this browser, which becomes `new` if there is none yet.
    pub async fn secret_key(&self, new: JsValue) -> Result<JsValue> {
        let transaction = self.writing(&[SECRETS], TransactionDurability::Strict)?;
        if let Some(key) = transaction.object_store(SECRETS)?.get("key".to_owned()).primitive()?.await? {
            return Ok(key);
        }
        put(&transaction, SECRETS, "key".to_owned(), Some(new.clone()))?;
        transaction.commit().await.map(|()| new)
    }

    /// Does all of the writes or, on a conflict, none. True means that the transaction has completed.
    pub async fn write(&self, project: &str, writes: &[Write]) -> Result<bool> {
        // Drafts are written at every keystroke, so only saves wait for the disk.
        let is_draft = writes.iter().all(Write::is_draft);
        let transaction = self.writing(
            &[DOCUMENTS],
            if is_draft { TransactionDurability::Default } else { TransactionDurability::Strict },
        )?;
        let store = transaction.object_store(DOCUMENTS)?;
        let key = |write: &Write| format!("{project}/{}", write.record);
        let reads = writes.iter().map(|write| store.get::<JsValue, _, _>(key(write)).primitive());
        let mut decisions = Vec::new();
        for (write, read) in writes.iter().zip(reads.collect::<Result<Vec<_>>>()?) {
            decisions.push(write.decide(read.await?.map(|current| as_text(&current)).as_deref()));
        }
        if decisions.contains(&Decision::Conflict) {
            return Ok(false);
        }
        for (done, (write, decision)) in writes.iter().zip(decisions).enumerate() {
            breathe(&transaction, DOCUMENTS, done).await?;
            match decision {
                Decision::Put(text) => drop(store.put(text).with_key(key(write)).without_key_type().primitive()?),
                Decision::Delete => drop(store.delete(key(write)).primitive()?),
                Decision::Leave | Decision::Conflict => {}
            }
        }
        transaction.commit().await.map(|()| true)
    }

    pub async fn contents(&self, project: &str) -> Result<Contents> {
        Ok(Contents {
            documents: self.all(DOCUMENTS, project).await?,
            secrets: self.all(SECRETS, project).await?,
            archive: self.all(ARCHIVE, project).await?,
            sandbox: self.sandbox(project).await?,
        })
    }

    /// With empty `contents`, the project is gone.
    pub async fn replace(
        &self,
        project: &str,
        Contents { documents, secrets, archive, sandbox }: Contents,
    ) -> Result<()> {
        let transaction = self.writing(&STORES, TransactionDurability::Strict)?;
        for (store, entries) in [(DOCUMENTS, documents), (SECRETS, secrets), (ARCHIVE, archive)] {
            transaction.object_store(store)?.delete::<String, _>(range(project)).primitive()?.await?;
            entries
                .into_iter()
                .try_for_each(|(key, value)| put(&transaction, store, format!("{project}/{key}"), Some(value)))?;
        }
        put_sandbox(&transaction, project, sandbox.as_ref())?;
        transaction.commit().await
    }

    pub async fn sandbox(&self, project: &str) -> Result<Option<StoredSandbox>> {
        get_sandbox(&self.0.transaction(SANDBOXES).build()?, project).await
    }

    /// False, with nothing written, unless the stored sandbox still has the revision `expected`.
    pub async fn write_sandbox(&self, project: &str, expected: &str, sandbox: Option<&StoredSandbox>) -> Result<bool> {
        let transaction = self.writing(&[SANDBOXES], TransactionDurability::Default)?;
        if get_sandbox(&transaction, project).await?.map_or_default(|stored| stored.revision) != expected {
            return Ok(false);
        }
        put_sandbox(&transaction, project, sandbox)?;
        transaction.commit().await.map(|()| true)
    }

    fn writing(&self, stores: &[&str], durability: TransactionDurability) -> Result<Transaction<'_>> {
        let mut options = TransactionOptions::new();
        options.set_durability(durability);
        self.0.transaction(stores).with_mode(TransactionMode::Readwrite).with_options(options).build()
    }
}

/// Lets the page draw after every so many writes. A transaction stays open only while it waits for a request of its own.
async fn breathe(transaction: &Transaction<'_>, store: &str, done: usize) -> Result<()> {
    if done % 100 == 99 {
        transaction.object_store(store)?.get::<JsValue, _, _>(String::new()).primitive()?.await?;
    }
    Ok(())
}

async fn get_sandbox(transaction: &Transaction<'_>, project: &str) -> Result<Option<StoredSandbox>> {
    let record: Option<JsValue> = transaction.object_store(SANDBOXES)?.get(project.to_owned()).primitive()?.await?;
    let parts = record.and_then(|record| record.dyn_into::<Array>().ok());
    Ok(parts.and_then(|parts| {
        Some(StoredSandbox { revision: parts.get(0).as_string()?, bytes: parts.get(1).dyn_into().ok()? })
    }))
}

fn put_sandbox(transaction: &Transaction<'_>, project: &str, sandbox: Option<&StoredSandbox>) -> Result<()> {
    let record = sandbox.map(|sandbox| Array::of2(&sandbox.revision.as_str().into(), &sandbox.bytes).into());
    put(transaction, SANDBOXES, project.to_owned(), record)
}

fn put(transaction: &Transaction<'_>, store: &str, key: String, record: Option<JsValue>) -> Result<()> {
    let store = transaction.object_store(store)?;
    match record {
        Some(record) => store.put(record).with_key(key).without_key_type().primitive().map(drop),
        None => store.delete(key).primitive().map(drop),
    }
}

/// The keys that start with `project/`: the character after `/` is `0`.
fn range(project: &str) -> KeyRange<String> {
    (format!("{project}/")..format!("{project}0")).into()
}

/// A record that is not text is damaged, and is shown as JSON so that it can still be downloaded.
fn as_text(value: &JsValue) -> String {
    value.as_string().or_else(|| js_sys::JSON::stringify(value).ok()?.as_string()).unwrap_or_default()
}

pub fn explain(error: &Error) -> String {
    let name = match error {
        Error::DomException(DomException::Other(exception)) => exception.name(),
        other => other.to_string(),
    };
    match name.as_str() {
        "QuotaExceededError" => "The browser's storage is full.".to_owned(),
        "VersionError" => "The stored work is from a newer Schemawright. Reload the page to get that.".to_owned(),
        _ => format!("The browser's storage failed or is full ({error})."),
    }
}
