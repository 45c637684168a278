//! What the panel knows of the sandbox, and how it asks for more.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::table::Table;
use schemawright_core::table::sandbox::{Action, Answer, Effect as Outcome, Page, Ran, Row, View};
use schemawright_core::tabular::Format;
use schemawright_worker::{Errand, Reply};
use schemawright_workspace::{ModelId, Version};
use web_sys::File;

use crate::browser::{files, task};
use crate::editor::Editing;
use crate::widgets::{ask, toast, with_progress};

/// How many statements the log keeps.
const LOG_LIMIT: usize = 100;

#[derive(Clone, Copy)]
pub struct Session {
    pub editing: Editing,
    /// The sandbox runs what is saved, so that no half-typed edit can cost rows.
    pub saved: Memo<Option<Arc<Version>>>,
    pub shows_deleted: RwSignal<bool>,
    pub language: RwSignal<usize>,
    pub user: RwSignal<String>,
    pub offset: RwSignal<usize>,
    pub state: RwSignal<State>,
    pub page: RwSignal<Arc<Page>>,
    /// What has been typed into the first row.
    pub pending: RwSignal<Row>,
    pub outcome: RwSignal<Outcome>,
    /// The latest request first.
    pub log: RwSignal<Vec<Ran>>,
}

#[derive(Clone, PartialEq)]
pub enum State {
    Starting,
    Ready,
    WouldLose(Vec<String>),
    Failed(String),
}

impl Session {
    /// The sandbox is read again whenever the tables or the view change.
    pub fn new(editing: Editing, table: ModelId) -> Self {
        let workspace = editing.studio.store.workspace;
        let session = Self {
            editing,
            saved: Memo::new(move |_| workspace.read().saved(&table).filter(|saved| saved.table().is_some()).cloned()),
            shows_deleted: RwSignal::new(false),
            language: RwSignal::new(0),
            user: RwSignal::new("me".to_owned()),
            offset: RwSignal::new(0),
            state: RwSignal::new(State::Starting),
            page: RwSignal::default(),
            pending: RwSignal::default(),
            outcome: RwSignal::default(),
            log: RwSignal::default(),
        };
        let models = Memo::new(move |_| workspace.read().tables_text());
        Effect::new(move || {
            models.read();
            session.shows_deleted.track();
            session.language.track();
            session.offset.track();
            session.refresh();
        });
        session
    }

    pub fn about<T: PartialEq + Default + Send + Sync + 'static>(self, read: fn(&Table) -> T) -> Memo<T> {
        Memo::new(move |_| self.saved.read().as_ref().and_then(|saved| saved.table()).map_or_default(read))
    }

    pub fn refresh(self) {
        task::spawn(async move { self.perform(|_| Action::Read, &[]).await.map(drop) });
    }

    /// `action` is given the rows as the requests before it have left them.
    pub fn act(self, action: impl Fn(&Page) -> Action + 'static) {
        task::spawn(async move { self.perform_or_cancel(action, &[]).await.map(drop) });
    }

    pub async fn perform_or_cancel(self, action: impl Fn(&Page) -> Action, files: &[File]) -> Option<Outcome> {
        let outcome = with_progress("Working in the sandbox", async |_| self.perform(action, files).await).await;
        if outcome.is_none() {
            self.outcome.try_set(Outcome::Refused("Cancelled.".to_owned()));
            self.refresh();
        }
        outcome?
    }

    pub async fn load(self, files: Vec<File>) -> Option<()> {
        let (names, mut format) = (files.iter().map(File::name).collect::<Vec<_>>(), Format::default());
        self.outcome.set(Outcome::Done("Loading…".to_owned()));
        while let Outcome::Asks(question) =
            self.perform_or_cancel(|_| Action::Load(names.clone(), format.clone()), &files).await?
        {
            format = format.or(&ask(&question).await?);
        }
        Some(())
    }

    pub async fn accept(self, losses: Vec<String>) -> Option<()> {
        self.editing
            .studio
            .store
            .use_sandbox(None, || Some(Errand::Accept(losses.clone())), &[])
            .await
            .map_err(toast)
            .ok()?;
        self.perform(|_| Action::Read, &[]).await.map(drop)
    }

    /// What the worker cannot open is given just as it is stored.
    pub async fn download(self) -> Option<()> {
        let store = self.editing.studio.store;
        let name = format!("{}.sqlite", store.workspace.read_untracked().name());
        let bytes = match store.use_sandbox(None, || Some(Errand::Download), &[]).await {
            Ok((_, bytes)) => bytes,
            Err(why) => store.sandbox_bytes().await.ok_or(why).map_err(toast).ok(),
        };
        bytes.map(|bytes| files::download(&name, &bytes))
    }

    /// The write goes ahead even if the panel has been closed meanwhile.
    async fn perform(self, action: impl Fn(&Page) -> Action, files: &[File]) -> Option<Outcome> {
        let (view, page, store) = (untrack(|| self.view())?, self.page.get_untracked(), self.editing.studio.store);
        let errand = || {
            Some(Errand::Perform(Box::new((
                view.clone(),
                action(&self.page.try_get_untracked().unwrap_or_else(|| page.clone())),
            ))))
        };
        let replied = store.use_sandbox(None, errand, files).await;
        let (state, answer) = match replied {
            Ok((Reply::Answer(answer), _)) => (State::Ready, Some(*answer)),
            Ok((Reply::WouldLose(losses), _)) => (State::WouldLose(losses), None),
            Ok((Reply::Done | Reply::Replicated(_), _)) => return None,
            Err(why) => (State::Failed(why), None),
        };
        self.state.try_set(state).is_none().then_some(())?;
        let Answer { page, ran, effect } = answer?;
        self.page.set(Arc::new(page));
        self.log.update(|log| *log = ran.into_iter().chain(log.drain(..)).take(LOG_LIMIT).collect());
        if effect != Outcome::None {
            self.outcome.set(effect.clone());
        }
        Some(effect)
    }

    fn view(self) -> Option<View> {
        let saved = self.saved.try_get()??;
        let language = saved.table()?.languages().into_iter().nth(self.language.get()).unwrap_or_default();
        let (shows_deleted, user, offset) = (self.shows_deleted.get(), self.user.get(), self.offset.get());
        Some(View { table: saved.identity.clone(), shows_deleted, language, user, offset })
    }
}
