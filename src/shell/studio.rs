//! The state that the whole page shares.

use leptos::prelude::*;
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::path::Path;
use strum::IntoStaticStr;
use web_sys::File;

use super::Page;
use super::route::Route;
use crate::browser::{preferences, task};
use crate::editor::Mode;
use crate::exchange::Errand;
use crate::store::Store;
use crate::widgets::dialog;

#[derive(Clone, Copy)]
pub struct Studio {
    pub store: Store,
    pub page: RwSignal<Page>,
    pub mode: RwSignal<Mode>,
    /// The one pane that a narrow screen shows.
    pub pane: RwSignal<Pane>,
    /// Says that the page is to start afresh with a handover, even if it is the one that is open.
    pub visits: RwSignal<u32>,
    /// When everything was last downloaded, in milliseconds since 1970.
    pub backed_up: RwSignal<Option<f64>>,
    handover: StoredValue<Handover, LocalStorage>,
}

#[derive(Clone, Copy, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Pane {
    Navigation,
    Main,
    Side,
}

/// What an editor starts with, beyond its model.
#[derive(Clone, Default)]
pub struct Handover {
    /// Data to try it on.
    pub files: Vec<File>,
    /// What its inference had to say.
    pub notes: Vec<Diagnostic>,
    /// The part to show.
    pub reveal: Option<Path>,
}

impl Studio {
    pub fn new() -> Self {
        let studio = Self {
            store: Store::new(),
            page: RwSignal::default(),
            mode: RwSignal::default(),
            pane: RwSignal::new(Pane::Main),
            visits: RwSignal::new(0),
            backed_up: RwSignal::new(preferences::last_backup()),
            handover: StoredValue::new_local(Handover::default()),
        };
        Effect::new(move || {
            studio.route(studio.page.get()).inspect(Route::replace_address);
        });
        studio
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// None until a project is open.
    pub fn route(self, page: Page) -> Option<Route> {
        Some(Route { project: Some(self.store.project.get()?), page, mode: self.mode.get() })
    }

    pub fn go(self, page: Page) {
        if self.page.get_untracked() != page {
            untrack(|| self.route(page.clone())).inspect(super::route::Route::push_address);
            self.page.set(page);
        }
        self.pane.set(Pane::Main);
    }

    pub fn go_with(self, page: Page, handover: Handover) {
        *self.visits.write() +=
            u32::from(!handover.files.is_empty() || (handover.reveal.is_some() && self.page.get_untracked() == page));
        self.handover.set_value(handover);
        self.go(page);
    }

    /// What a menu calls to start `run` on its `subject`.
    pub fn starter<T: Clone, F: Future<Output = Option<()>> + 'static>(
        self,
        subject: &T,
        run: fn(Self, T) -> F,
    ) -> impl Fn() + use<T, F> {
        let subject = subject.clone();
        move || task::spawn(run(self, subject.clone()))
    }

    pub fn take_handover(self) -> Handover {
        std::mem::take(&mut self.handover.write_value())
    }

    /// Shows what the address bar says.
    pub async fn follow_address(self) {
        let (Route { project, page, mode }, shared) = (Route::current(), Route::shared());
        let open = self.store.project.get_untracked();
        self.store.stay();
        if (project.is_none() || project != open) && self.enter(self.store.resolve(project)).await.is_none() {
            return self.page.notify();
        }
        self.page.set(page);
        self.mode.set(mode);
        if let Some(packed) = shared {
            Errand::Receive(packed).run(self).await;
        }
    }

    /// Opens another project at its welcome page. None if the user would rather stay.
    pub async fn switch_to(self, project: String) -> Option<()> {
        self.enter(project.clone()).await?;
        Route { project: Some(project), ..Route::default() }.push_address();
        self.page.set(Page::Welcome);
        Some(())
    }

    async fn enter(self, project: String) -> Option<()> {
        if self.store.project.get_untracked().as_ref() != Some(&project) {
            self.store.flush().await;
            if self.store.is_at_risk() {
                let why = "Some changes could not be stored, and would be lost. Cancel and download them first.";
                dialog::confirm("Leave this project?", why, "Leave anyway").await?;
            }
            self.store.open(project).await?;
        }
        Some(())
    }
}
