//! The open project's sandbox: read from storage, changed in the worker, and written back unless another tab got there
//! first, in which case the errand is run again on what that tab left.

use leptos::prelude::*;
use schemawright_worker::{Errand, Reply, UseSandbox, Worker};
use scopeguard::ScopeGuard;
use web_sys::{Blob, File};

use super::Store;
use super::database::{Database, StoredSandbox, explain};
use crate::browser::{self, files, worker};

#[derive(Clone)]
pub struct Unstored {
    pub why: String,
    /// The revision in storage that this was made from.
    base: String,
    pub(super) sandbox: StoredSandbox,
}

impl Store {
    /// `errand` is asked only once those before it are done. The models are the saved ones, unless others are given.
    /// Dropping the future cancels it.
    pub async fn use_sandbox(
        self,
        models: Option<String>,
        errand: impl Fn() -> Option<Errand>,
        data: &[File],
    ) -> Result<(Reply, Option<Blob>), String> {
        let (link, project) = (self.link.get_value(), self.project.get_untracked().unwrap_or_default());
        let models = models.unwrap_or_else(|| self.workspace.read_untracked().tables_text());
        let _turn = link.sandbox_turn.lock().await;
        loop {
            let (base, current) = self.current_sandbox(&project).await?;
            let errand = errand().filter(|errand| current.is_some() || !matches!(errand, Errand::Foresee));
            let Some(errand) = errand else { return Ok((Reply::Done, None)) };
            let (is_download, revision) = (errand.is_download(), browser::unique_id());
            let job = UseSandbox {
                revision: current.as_ref().map_or_default(|it| it.revision.clone()),
                next_revision: revision.clone(),
                project: models.clone(),
                errand,
            };
            let stored = current.map_or_else(|| files::from_text("", ""), |it| files::from_blob(&it.bytes));
            // SQLite cannot be asked to stop, and a query that never ends would keep the worker from everything else.
            let running = scopeguard::guard(Worker::Database, worker::stop);
            let replied = worker::exchange(job, &[&[stored], data].concat(), |_| ()).await;
            ScopeGuard::into_inner(running);
            let (reply, blob) = replied?;
            match blob {
                Some(bytes) if !is_download => {
                    if self.keep_sandbox(&project, base, StoredSandbox { revision, bytes }).await {
                        return Ok((reply, None));
                    }
                }
                download => return Ok((reply, download)),
            }
        }
    }

    /// The bytes as they are stored, for when the worker cannot open them.
    pub async fn sandbox_bytes(self) -> Option<Blob> {
        Some(self.current_sandbox(&self.project.get_untracked()?).await.ok()?.1?.bytes)
    }

    pub async fn discard_sandbox(self) -> Option<()> {
        let project = self.project.get_untracked()?;
        let (base, _) = self.current_sandbox(&project).await.ok()?;
        self.unstored_sandbox.set(None);
        self.with_database(async |database| database.write_sandbox(&project, &base, None).await).await.map(drop)
    }

    /// With the revision that is in storage.
    async fn current_sandbox(self, project: &str) -> Result<(String, Option<StoredSandbox>), String> {
        if let Some(Unstored { base, sandbox, .. }) = self.unstored_sandbox.get_untracked() {
            return Ok((base, Some(sandbox)));
        }
        let stored = match &*self.link.get_value().database.lock().await {
            Ok(database) => database.sandbox(project).await.map_err(|error| explain(&error))?,
            Err(_) => None,
        };
        Ok((stored.as_ref().map_or_default(|it| it.revision.clone()), stored))
    }

    /// False if another tab has written meanwhile, and nothing but this errand would be lost by starting again.
    async fn keep_sandbox(self, project: &str, base: String, sandbox: StoredSandbox) -> bool {
        let write = async |database: &Database| {
            database.write_sandbox(project, &base, Some(&sandbox)).await.map_err(|it| explain(&it))
        };
        let written = match &*self.link.get_value().database.lock().await {
            Ok(database) => write(database).await,
            Err(why) => Err(why.clone()),
        };
        let why = match written {
            Ok(true) => None,
            Ok(false) if self.unstored_sandbox.read_untracked().is_none() => return false,
            Ok(false) => Some("Another tab has stored other rows.".to_owned()),
            Err(why) => Some(why),
        };
        if self.project.get_untracked().as_deref() == Some(project) {
            self.unstored_sandbox.set(why.map(|why| Unstored { why, base, sandbox }));
        }
        true
    }
}
