//! The Try panel of an entity: a source table's rows to edit, the documents, and the feed of their changes.

use icondata_lu::LuDownload;
use leptos::prelude::*;
use schemawright_core::entity::Entity;
use schemawright_core::model::Model;
use schemawright_core::wording::counted;
use schemawright_worker::{Errand, Replicate, Replicated, Reply, Worker};
use schemawright_workspace::ModelId;

use super::with_catalog;
use crate::browser::task::{self, debounce, spawn_owned};
use crate::browser::{files, unique_id, worker};
use crate::editor::Editing;
use crate::table::sandbox::{Session, Workbench};
use crate::widgets::{Choice, Icon, Sentences, afresh, toast, with_progress};

const FEED_LIMIT: usize = 100;

#[derive(Clone, Copy)]
pub struct Run {
    editing: Editing,
    pub outcome: RwSignal<Option<Result<Replicated, String>>>,
    /// The latest first.
    feed: RwSignal<Vec<(String, String)>>,
    is_running: RwSignal<bool>,
    is_cancelled: RwSignal<bool>,
    rows: Trigger,
}

impl Run {
    /// It runs again whenever the entity or the rows change.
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

    fn is_query(self) -> bool {
        self.editing
            .version
            .try_get()
            .is_some_and(|it| it.model.as_ref().and_then(Model::entity).is_some_and(|it| it.query.is_some()))
    }

    fn cancel(self) {
        self.is_cancelled.set(true);
        worker::stop(Worker::Database);
    }

    async fn download(self) -> Option<()> {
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

#[component]
pub fn Replication(run: Run) -> impl IntoView {
    let editing = run.editing;
    // A query that never ends would keep the worker from everything else.
    on_cleanup(move || {
        if run.is_running.try_get_untracked() == Some(true) && untrack(|| run.is_query()) {
            worker::stop(Worker::Database);
        }
    });
    let tables = Memo::new(move |_| {
        let names =
            editing.version.read().model.as_ref().and_then(Model::entity).map(Entity::tables).unwrap_or_default();
        let workspace = editing.studio.store.workspace.read();
        with_catalog(editing, |catalog| {
            let found = names.iter().filter_map(|(schema, name)| catalog.find(schema, name));
            let id =
                |table| workspace.saved_tables().find(|(_, it, _)| std::ptr::eq(*it, table)).map(|(id, ..)| id.clone());
            found
                .filter_map(|table| Some((id(table)?, table.full_name().to_string())))
                .collect::<Vec<(ModelId, String)>>()
        })
    });
    let chosen = RwSignal::new(0);
    let shown = Memo::new(move |_| tables.read().get(chosen.get()).or(tables.read().first()).map(|(id, _)| id.clone()));
    let choice = move || {
        let options = tables.get().into_iter().map(|(_, name)| name).enumerate().collect();
        view! { <Choice options value=chosen on_change=move |index| chosen.set(index) attr:aria-label="Source table" /> }
    };
    let rows = move |table| {
        let session = Session::new(editing, table);
        Effect::new(move || {
            session.page.track();
            run.rows.notify();
        });
        view! { <Workbench session /> }
    };
    view! {
        <div class="replication" data-own-undo>
            <section class="source" aria-label="Source rows" hidden=move || shown.read().is_none()>
                <div class="toolbar"><h2>"Rows of"</h2> {afresh(choice)}</div>
                {afresh(move || shown.get().map(|table| untrack(|| rows(table))))}
            </section>
            <Documents run />
        </div>
    }
}

#[component]
fn Documents(run: Run) -> impl IntoView {
    let count = Memo::new(move |_| run.outcome.read().as_ref().and_then(|it| Some(it.as_ref().ok()?.count)));
    let body = move || match run.outcome.get() {
        None if run.is_cancelled.get() => {
            view! { <p class="summary">"Cancelled. It runs again when you change the entity."</p> }.into_any()
        }
        None if run.editing.has_errors() => {
            view! { <p class="empty-state">"Fix the entity's errors to see its documents."</p> }.into_any()
        }
        None => ().into_any(),
        Some(Err(why)) => view! { <p class="summary bad">{why}</p> }.into_any(),
        Some(Ok(Replicated { count, documents, problems, .. })) => {
            let more =
                (count > documents.len()).then(|| view! { <p class="empty-state">"Download them for the rest."</p> });
            let document = |(key, text)| view! { <article><h3>{key}</h3> <pre class="code">{text}</pre></article> };
            view! { <Sentences sentences=problems /> {documents.into_iter().map(document).collect_view()} {more} }
                .into_any()
        }
    };
    let change = |(word, key): (String, String)| view! { <li><span class="badge">{word}</span> " " {key}</li> };
    view! {
        <section class="documents" aria-label="Documents">
            <div class="toolbar">
                <h2>{move || count.get().map_or("Documents".to_owned(), |count| counted(count, "document"))}</h2>
                <span class="spacer"></span>
                <Show when=move || run.is_running.get() && run.is_query()>
                    <button on:click=move |_| run.cancel()>"Cancel the query"</button>
                </Show>
                <button disabled=move || count.get().is_none() on:click=move |_| task::spawn(run.download())>
                    <Icon icon=LuDownload />
                    "Download documents"
                </button>
            </div>
            <Show when=move || !run.feed.read().is_empty()><h3 class="hint">"Change feed, the latest first"</h3></Show>
            <ol class="feed" aria-label="Change feed" hidden=move || run.feed.read().is_empty()>
                {afresh(move || run.feed.get().into_iter().map(change).collect_view())}
            </ol>
            <div class="list" tabindex="0">{afresh(body)}</div>
        </section>
    }
}
