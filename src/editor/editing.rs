//! One open model: its current version, its problems, and the ways to change it.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::model::{Kind, Model};
use schemawright_core::path::Path;
use schemawright_core::text::{self, Problem};
use schemawright_worker::{Check, Surroundings};
use schemawright_workspace::{Edit, ModelId, Version, Workspace};

use super::Mode;
use crate::browser::task::{debounce, sleep, spawn_owned};
use crate::browser::{self, worker};
use crate::shell::{Handover, Pane, Studio};
use crate::widgets::toast;

/// Keystrokes closer together than this, in milliseconds, are undone as one.
const BURST: f64 = 1000.0;
/// With more bytes of text than this, a model is checked in the pauses of typing, and stored less often.
const LARGE: usize = 32 << 10;

#[derive(Clone, Copy)]
pub struct Editing {
    pub studio: Studio,
    pub version: Memo<Arc<Version>>,
    /// The latest check, which may be of an earlier version.
    pub checked: RwSignal<Option<Arc<Checked>>>,
    /// Why the current version could not be checked.
    pub failure: RwSignal<Option<String>>,
    pub retry: Trigger,
    /// What the latest inference had to say.
    pub notes: RwSignal<Vec<Diagnostic>>,
    /// A request to show a part of the model, for whichever view is open to take.
    pub reveal: RwSignal<Option<Target>>,
    id: StoredValue<ModelId>,
    /// When the latest burst of typing began, and its latest keystroke.
    typing: StoredValue<(f64, f64)>,
    /// As of the latest check.
    is_large: StoredValue<bool>,
}

#[derive(PartialEq)]
pub struct Checked {
    pub version: Arc<Version>,
    pub problems: Vec<Problem>,
}

#[derive(Clone)]
pub struct Target {
    pub path: Path,
    /// In UTF-16 units, where it is known already.
    pub span: Option<std::ops::Range<usize>>,
}

impl Editing {
    /// None if there is no such model.
    pub fn new(studio: Studio, id: ModelId, handover: &Handover) -> Option<Self> {
        let first = studio.store.workspace.read_untracked().current(&id)?.clone();
        let id = StoredValue::new(id);
        let version = Memo::new(move |last: Option<&Arc<Version>>| {
            studio.store.workspace.read().current(&id.read_value()).or(last).unwrap_or(&first).clone()
        });
        let editing = Self {
            studio,
            version,
            checked: RwSignal::new(None),
            failure: RwSignal::new(None),
            retry: Trigger::new(),
            notes: RwSignal::new(handover.notes.clone()),
            reveal: RwSignal::new(handover.reveal.clone().map(|path| Target { path, span: None })),
            id,
            typing: StoredValue::new((0.0, 0.0)),
            is_large: StoredValue::new(false),
        };
        let surroundings =
            Memo::new(move |_| surroundings(&studio.store.workspace.read(), &id.read_value(), &version.read()));
        Effect::new(move || {
            let (version, id) = (version.get(), id.get_value());
            surroundings.read();
            editing.retry.track();
            editing.failure.maybe_update(|failure| failure.take().is_some());
            spawn_owned(async move {
                if editing.is_large.get_value() {
                    sleep(300).await;
                } else {
                    debounce().await;
                }
                editing.is_large.set_value(version.text().len() > LARGE);
                match check(studio, &id, &version).await {
                    Ok(problems) => editing.checked.set(Some(Arc::new(Checked { version, problems }))),
                    Err(why) => editing.failure.set(Some(why)),
                }
            });
        });
        Some(editing)
    }

    pub fn id(self) -> ModelId {
        self.id.get_value()
    }

    pub fn is_readable(self) -> bool {
        self.version.read().model.is_some()
    }

    pub fn has_errors(self) -> bool {
        self.checked.read().iter().flat_map(|checked| &checked.problems).any(|problem| problem.diagnostic.is_error())
    }

    /// The check of the current version, once it is in.
    pub fn fresh_check(self) -> Option<Arc<Checked>> {
        self.checked.get().filter(|checked| checked.version == self.version.get())
    }

    /// A project of the current version and what that has to look at, once it is known to have no errors.
    pub fn sound_project(self) -> Option<String> {
        let version = self.fresh_check().filter(|_| !self.has_errors())?.version.clone();
        Some(self.studio.store.workspace.read_untracked().neighbourhood(&self.id(), &version, Some(version.text())))
    }

    /// The first problem at a JSON Pointer into the model, or beneath it.
    pub fn problem_within(self, pointer: &str) -> Option<String> {
        let (checked, place) = (self.checked.get()?, Path::from_pointer(pointer));
        let found = checked.problems.iter().find(|problem| problem.diagnostic.path.0.starts_with(&place.0));
        found.map(|problem| problem.diagnostic.message.clone())
    }

    pub fn show(self, target: Target) {
        self.studio.pane.set(Pane::Main);
        if !untrack(|| self.is_readable()) {
            self.studio.mode.set(Mode::Text);
        }
        self.reveal.set(Some(target));
    }

    /// Edits the model. Typing in one `field` makes one undo step; without a field, the edit is a step of its own.
    pub fn change<T>(self, field: Option<String>, change: impl FnOnce(&mut Model) -> Option<T>) -> Option<T> {
        // The editor may have been closed while a dialog or a job was awaited.
        let version = self.version.try_get_untracked()?;
        let mut model = version.described()?;
        let had_comments = version.model.as_ref() != Some(&model);
        let result = change(&mut model)?;
        self.set(Version::of(model), field);
        if had_comments {
            toast("The text's comments are now descriptions.");
        }
        Some(result)
    }

    pub fn set_text(self, text: &str, field: Option<String>) {
        let is_keystroke = || text.chars().count().abs_diff(self.version.get_untracked().text().chars().count()) == 1;
        let (text, secrets) = text::take_secrets(text, browser::unique_id);
        if !secrets.is_empty() && is_keystroke() {
            // The editor has the keystroke already, and takes the text again at any request to show something.
            self.reveal.notify();
            return toast("A secret value cannot be typed into the text. Enter it in the form, or paste it whole.");
        }
        self.set(Version::read(&text, Some(&self.version.get_untracked().identity)), field);
        if self.studio.store.keep_secrets(secrets) {
            toast("Secret values do not stay in the text. They are kept encrypted; see and change them in the form.");
        }
    }

    /// Applies the fix of the problem at `index` of the current check.
    pub fn repair(self, index: usize) -> Option<()> {
        let checked = untrack(|| self.fresh_check())?;
        self.set_text(&checked.problems.get(index)?.repaired(checked.version.text())?, None);
        Some(())
    }

    fn set(self, version: Version, field: Option<String>) {
        let (now, (began, latest)) = (js_sys::Date::now(), self.typing.get_value());
        let began = if now - latest < BURST { began } else { now };
        self.typing.set_value((began, now));
        let burst = field.map(|field| format!("{field} {began}"));
        let is_unhurried = burst.is_some() && self.is_large.get_value();
        let edit = Edit::Draft { id: self.id(), version, burst };
        if is_unhurried { self.studio.store.edit_unhurried(edit) } else { drop(self.studio.store.edit(edit)) }
    }
}

/// The problems that `version` would have as the model `id`.
pub async fn check(studio: Studio, id: &ModelId, version: &Version) -> Result<Vec<Problem>, String> {
    let surroundings = Some(surroundings(&studio.store.workspace.read_untracked(), id, version));
    worker::run(Check { text: version.text().to_string(), surroundings }).await
}

fn surroundings(workspace: &Workspace, id: &ModelId, version: &Version) -> Surroundings {
    let namesake = workspace.entries().into_iter().find(|entry| entry.id != *id && entry.identity == version.identity);
    let saved =
        workspace.saved(id).filter(|saved| saved.identity.kind() == Kind::Definition).map(|saved| saved.text().clone());
    Surroundings {
        taken: namesake.map(|entry| entry.identity),
        neighbours: workspace.neighbourhood(id, version, None),
        saved,
    }
}
