//! Makes an entity's documents, and again whenever it or its rows change.

use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_worker::{Errand, Replicate, Replicated, Reply};

use crate::browser::task::{debounce, spawn_owned};
use crate::browser::{files, unique_id};
use crate::editor::Editing;
use crate::widgets::{toast, with_progress};

const FEED_LIMIT: usize = 100;

#[derive(Clone, Copy)]
pub struct Run {
    pub editing: Editing,
    pub outcome: RwSignal<Option<Result<Replicated, String>>>,
    /// The latest first.
    pub feed: RwSignal<Vec<(String, String)>>,
    pub is_running: RwSignal<bool>,
    pub is_cancelled: RwSignal<bool>,
    pub rows: Trigger,
}

impl Run {
    pub fn new(editing: Editing) -> Self {
        let (outcome, feed, is_running, is_cancelled) = Default::default();
        let run = Self { editing, outcome, feed, is_running, is_cancelled, rows: Trigger::new() };
        let request = Memo::new(move |last: Option<&Option<(String, String)>>| {
            let Some(checked) = editing.fresh_check() else { return last?.clone() };
            let (entity, same) = (checked.version.text().to_string(), last.cloned().flatten());
            (!editing.has_errors())
                .then(|| same.filter(|(text, _)| *text == entity).unwrap_or_else(|| (entity, unique_id())))
        });
        Effect::new(move || {
            request.read();
            run.feed.set(Vec::new());
            run.is_cancelled.maybe_update(std::mem::take);
        });
        Effect::new(move || {
            run.rows.track();
            let Some((entity, feed)) = request.get().filter(|_| !run.is_cancelled.get()) else {
                run.is_running.set(false);
                return run.outcome.set(None);
            };
            spawn_owned(async move {
                debounce().await;
                run.perform(Replicate { entity, feed, is_download: false }).await;
            });
        });
        run
    }

    async fn perform(self, request: Replicate) {
        self.is_running.set(true);
        let outcome =
            match self.editing.studio.store.use_sandbox(None, || Some(Errand::Replicate(request.clone())), &[]).await {
                Ok((Reply::Replicated(replicated), _)) => Ok(replicated),
                Ok(_) => Err("The tables have changed, and some rows no longer fit. See to those first.".to_owned()),
                Err(why) => Err(why),
            };
        let changes = outcome.iter().flat_map(|replicated| replicated.changes.clone());
        self.feed.update(|feed| *feed = changes.chain(feed.drain(..)).take(FEED_LIMIT).collect());
        self.is_running.set(false);
        self.outcome.set(Some(outcome));
    }

    pub fn is_query(self) -> bool {
        self.editing
            .version
            .try_get()
            .is_some_and(|it| it.model.as_ref().and_then(Model::entity).is_some_and(|it| it.query.is_some()))
    }

    pub fn cancel(self) {
        self.is_cancelled.set(true);
    }

    pub async fn download(self) -> Option<()> {
        let version = self.editing.version.get_untracked();
        let errand = || {
            Some(Errand::Replicate(Replicate {
                entity: version.text().to_string(),
                feed: String::new(),
                is_download: true,
            }))
        };
        let replied = with_progress("Writing the documents", async |_| {
            self.editing.studio.store.use_sandbox(None, errand, &[]).await
        });
        replied
            .await?
            .map_err(toast)
            .ok()?
            .1
            .map(|lines| files::download(&format!("{}.ndjson", version.identity.name), &lines))
    }
}
