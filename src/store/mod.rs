//! The open project as a signal, kept in step with the database and with other tabs.

mod archive;
mod copies;
mod database;
mod sandbox;
mod secrets;
mod versions;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use schemawright_core::project::Project;
use schemawright_core::text::Secret;
use schemawright_worker::Pace;
use schemawright_workspace::{Edit, ModelId, Records, Tab, Workspace};
use tokio::sync::Mutex;
use wasm_bindgen::prelude::*;
use web_sys::BroadcastChannel;

pub use self::copies::Copied;
pub use self::database::ProjectName;
use self::database::{Contents, Database, explain};
use self::sandbox::Unstored;
use crate::browser::{preferences, task};

/// The project of a first visit. It has one id everywhere, so that two tabs opened together share it.
const FIRST_PROJECT: &str = "first";

#[derive(Clone, Copy)]
pub struct Store {
    pub workspace: ReadSignal<Workspace>,
    /// None until a project has been read.
    pub project: ReadSignal<Option<String>>,
    pub projects: ReadSignal<Vec<ProjectName>>,
    pub status: ReadSignal<Status>,
    /// The sandbox, while it is in memory alone.
    pub unstored_sandbox: RwSignal<Option<Unstored>, LocalStorage>,
    /// Notifies when a secret has been stored.
    pub secrets: Trigger,
    /// Why the latest version could not be stored. Notifies whenever the versions may have changed.
    pub versions_failure: RwSignal<Option<String>>,
    set_workspace: WriteSignal<Workspace>,
    set_project: WriteSignal<Option<String>>,
    set_projects: WriteSignal<Vec<ProjectName>>,
    set_status: WriteSignal<Status>,
    link: StoredValue<Rc<Link>, LocalStorage>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Status {
    /// Every transaction has completed.
    Stored,
    Writing,
    /// Another tab holds the database.
    Blocked,
    /// What has changed is only in memory.
    Failed(String),
}

struct Link {
    /// The lock makes reads and writes take turns, in the order in which they ask.
    database: Mutex<Result<Database, String>>,
    /// Held from reading the sandbox to writing it back.
    sandbox_turn: Mutex<()>,
    /// Held from reading the latest version to writing the next.
    versions_turn: Mutex<()>,
    /// With their projects. Until they are stored, the status is not.
    unsealed: RefCell<Vec<(String, Secret)>>,
    /// Whether typing has a write waiting.
    is_write_due: Cell<bool>,
    openings: Cell<u32>,
    other_tabs: BroadcastChannel,
    tab: Tab,
}

impl Store {
    pub fn new() -> Self {
        let link = Link {
            database: Mutex::new(Err(String::new())),
            sandbox_turn: Mutex::new(()),
            versions_turn: Mutex::new(()),
            unsealed: RefCell::default(),
            is_write_due: Cell::new(false),
            openings: Cell::new(0),
            other_tabs: BroadcastChannel::new("schemawright").unwrap_throw(),
            tab: preferences::new_tab(),
        };
        let (workspace, set_workspace) = signal(Workspace::default());
        let (project, set_project) = signal(None);
        let (projects, set_projects) = signal(Vec::new());
        let (status, set_status) = signal(Status::Stored);
        let link = StoredValue::new_local(Rc::new(link));
        let unstored_sandbox = RwSignal::new_local(None);
        Self {
            workspace,
            project,
            projects,
            status,
            unstored_sandbox,
            secrets: Trigger::new(),
            versions_failure: RwSignal::new(None),
            set_workspace,
            set_project,
            set_projects,
            set_status,
            link,
        }
    }

    pub async fn connect(self) {
        let link = self.link.get_value();
        let on_released = move || {
            spawn_local(async move {
                let reason = "A newer Schemawright in another tab has taken over the storage. Reload this tab.";
                *self.link.get_value().database.lock().await = Err(reason.to_owned());
                self.set_status.set(Status::Failed(reason.to_owned()));
            });
        };
        let database = Database::open(move || self.set_status.set(Status::Blocked), on_released).await;
        self.set_status.set(database.as_ref().map_or_else(|why| Status::Failed(why.clone()), |_| Status::Stored));
        *link.database.lock().await = database;
        self.list_projects().await;
        let on_message = Closure::<dyn Fn()>::new(move || spawn_local(self.refresh()));
        link.other_tabs.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    }

    /// After a failure, which may have been of opening the database, of reading the project or of writing it.
    pub async fn try_again(self) {
        if self.link.get_value().database.lock().await.is_err() {
            self.connect().await;
        }
        self.refresh().await;
        self.flush().await;
    }

    /// Waits for the first project, which takes as long as another tab holds the database.
    pub async fn opened(self) {
        while self.project.read_untracked().is_none() {
            task::sleep(10).await;
        }
    }

    /// The one entry point for edits. Returns the models that an import or a fork brought in.
    pub fn edit(self, edit: Edit) -> Vec<ModelId> {
        self.change(|workspace| workspace.apply(edit))
    }

    /// Changes what the project holds beside its models. Changes in a row with the same `burst` are one undo step.
    pub fn configure(self, burst: Option<String>, change: impl FnOnce(&mut Project)) {
        let mut settings = Project::clone(&self.workspace.read_untracked().settings());
        change(&mut settings);
        self.edit(Edit::Configure { settings, burst });
    }

    pub fn undo(self) -> Option<ModelId> {
        self.change(Workspace::undo)
    }

    pub fn redo(self) -> Option<ModelId> {
        self.change(Workspace::redo)
    }

    pub fn new_id(self) -> ModelId {
        self.set_workspace.write_untracked().new_id()
    }

    /// Whether leaving now would lose work.
    pub fn is_at_risk(self) -> bool {
        self.status.get_untracked() == Status::Writing
            || self.workspace.read_untracked().has_unstored()
            || self.unstored_sandbox.read_untracked().is_some()
    }

    /// For typing in a large model, which is stored once a second rather than at each key.
    pub fn edit_unhurried(self, edit: Edit) {
        let link = self.link.get_value();
        self.apply(|workspace| workspace.apply(edit));
        if !link.is_write_due.replace(true) {
            spawn_local(async move {
                task::sleep(1000).await;
                link.is_write_due.set(false);
                self.flush().await;
            });
        }
    }

    fn change<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let (mut pace, result) = (Pace::start(), self.apply(change));
        if self.workspace.read_untracked().has_unstored() {
            spawn_local(async move {
                pace.breathe().await;
                self.flush().await;
            });
        }
        result
    }

    fn apply<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let result = change(&mut self.set_workspace.write());
        if self.workspace.read_untracked().has_unstored() && self.status.get_untracked() == Status::Stored {
            self.set_status.set(Status::Writing);
        }
        result
    }

    /// Stores whatever has changed.
    pub async fn flush(self) {
        let link = self.link.get_value();
        let (mut has_written, mut has_saved) = (false, false);
        let flushed = self.with_database(async |database| {
            let project = self.project.get_untracked().unwrap_or_default();
            while self.workspace.read_untracked().has_unstored() {
                let writes = self.set_workspace.write_untracked().take_writes();
                let outcome = database.write(&project, &writes).await;
                has_written = true;
                has_saved |= !writes.iter().all(schemawright_workspace::Write::is_draft);
                self.set_workspace.write_untracked().settle(writes, outcome == Ok(true));
                if !outcome? {
                    let records = database.records(&project).await?;
                    self.set_workspace.write().merge(&records);
                }
            }
            if self.status.get_untracked() != Status::Stored && link.unsealed.borrow().is_empty() {
                self.set_status.set(Status::Stored);
            }
            Ok(())
        });
        if flushed.await.is_some() && has_written {
            link.announce();
        }
        if has_saved {
            request_persistence();
            self.record_version().await;
            self.list_projects().await;
        }
    }

    /// Takes in what other tabs have stored.
    pub async fn refresh(self) {
        self.with_database(async |database| {
            let Some(project) = self.project.get_untracked() else { return Ok(()) };
            let records = database.records(&project).await?;
            self.change(|workspace| workspace.merge(&records));
            Ok(())
        })
        .await;
        self.list_projects().await;
    }

    /// `wanted` if there is such a project, or else the one last used, or any.
    pub fn resolve(self, wanted: Option<String>) -> String {
        let projects = self.projects.read_untracked();
        let exists = |id: &String| projects.iter().any(|project| project.id == *id);
        let known = wanted.into_iter().chain(preferences::last_project()).find(exists);
        known.or_else(|| projects.first().map(|project| project.id.clone())).unwrap_or_else(|| FIRST_PROJECT.to_owned())
    }

    /// Gives up on any project that is being opened, and returns the number of the next attempt.
    pub fn stay(self) -> u32 {
        let link = self.link.get_value();
        link.openings.update(|openings| openings + 1);
        link.openings.get()
    }

    /// Makes `project` the open one, unless the user asks for another meanwhile. If nothing is stored under that id, it is a new
    /// and empty one.
    pub async fn open(self, project: String) -> Option<()> {
        let (link, attempt) = (self.link.get_value(), self.stay());
        let records = self.with_database(async |database| {
            let records = database.records(&project).await?;
            secrets::sweep(database, &project, &records).await.unwrap_or_default();
            Ok(records)
        });
        let (records, mut workspace, mut pace) = (records.await, Workspace::default(), Pace::start());
        for () in workspace.open_by_steps(link.tab.clone(), records.as_ref().unwrap_or(&Records::new())) {
            pace.breathe().await;
        }
        // The project that is left could be edited all the while.
        while self.workspace.read_untracked().has_unstored() && self.status.get_untracked() == Status::Writing {
            self.flush().await;
        }
        // No write of it may be under way either.
        let _turn = link.database.lock().await;
        (link.openings.get() == attempt).then_some(())?;
        preferences::set_last_project(&project);
        self.unstored_sandbox.set(None);
        self.set_workspace.set(workspace);
        self.set_project.set(Some(project));
        if records.is_some() {
            self.set_status.set(Status::Stored);
            spawn_local(self.record_version());
        }
        Some(())
    }

    /// Copies every record of the open project, and returns the id of the copy.
    pub async fn duplicate(self) -> Option<String> {
        let (project, copy) = (self.project.get_untracked()?, crate::browser::unique_id());
        self.with_database(async |database| database.replace(&copy, database.contents(&project).await?).await).await?;
        Some(copy)
    }

    /// Deletes the open project, whose place must then be taken by another.
    pub async fn delete(self) -> Option<()> {
        let project = self.project.get_untracked()?;
        self.with_database(async |database| database.replace(&project, Contents::default()).await).await?;
        self.unstored_sandbox.set(None);
        self.set_project.set(None);
        self.set_workspace.set(Workspace::default());
        self.set_status.set(Status::Stored);
        self.link.get_value().announce();
        self.list_projects().await
    }

    async fn list_projects(self) -> Option<()> {
        self.with_database(async |database| database.projects().await.map(|projects| self.set_projects.set(projects)))
            .await
    }

    /// Runs `work` when it is its turn. A failure becomes the status.
    async fn with_database<T>(self, work: impl AsyncFnOnce(&Database) -> indexed_db_futures::Result<T>) -> Option<T> {
        let link = self.link.get_value();
        let outcome = match &*link.database.lock().await {
            Ok(database) => work(database).await.map_err(|error| explain(&error)),
            Err(why) => Err(why.clone()),
        };
        outcome.map_err(|why| self.set_status.set(Status::Failed(why))).ok()
    }
}

impl Link {
    fn announce(&self) {
        self.other_tabs.post_message(&JsValue::NULL).unwrap_or_default();
    }
}

/// Asks, once, that the browser not evict the database when the disk runs low. Only secure pages can.
fn request_persistence() {
    static ASKED: std::sync::Once = std::sync::Once::new();
    ASKED.call_once(|| drop(window().is_secure_context().then(|| window().navigator().storage().persist())));
}
