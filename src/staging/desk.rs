//! The files, reports and suggestions that the page holds for a staging model.

use leptos::prelude::*;
use schemawright_core::staging::Suggestion;
use schemawright_core::staging::delivery::{Source, Status, Verdict};
use schemawright_core::tabular::Medium;
use schemawright_worker::Unpack;
use schemawright_workspace::ModelId;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::history::History;
use crate::browser::{self, worker};
use crate::editor::remembered;
use crate::shell::Studio;

#[derive(Clone, Copy)]
pub struct Desk {
    /// The position of the entity that is shown.
    pub entity: RwSignal<usize>,
    /// The latest delivery, until the page is left.
    pub held: RwSignal<Option<Held>, LocalStorage>,
    pub history: History,
    /// What inference has suggested.
    pub suggested: RwSignal<Vec<Suggestion>>,
    /// The suggestions that have been turned down.
    pub dismissed: RwSignal<Vec<Suggestion>>,
}

/// The files of a delivery.
#[derive(Clone, PartialEq)]
pub struct Held {
    pub id: String,
    /// As they were dropped.
    pub files: Vec<File>,
    /// One for each file or sheet, once any workbooks are unpacked.
    pub parts: Option<(Vec<Source>, Vec<File>)>,
    pub is_cancelled: bool,
}

impl Desk {
    pub fn of(studio: Studio, model: &ModelId) -> Self {
        remembered(studio, model, |folder| Self {
            entity: RwSignal::new(0),
            held: RwSignal::new_local(None),
            history: History::load(studio.store, folder.to_owned()),
            suggested: RwSignal::default(),
            dismissed: RwSignal::default(),
        })
    }

    /// Staging is emptied first.
    pub fn receive(self, held: Held) {
        self.history.keep_overviews(Vec::new());
        self.held.set(Some(held));
        self.record(Status::Received, "It was not validated.".to_owned(), None);
    }

    pub fn record(self, status: Status, summary: String, verdict: Option<&Verdict>) {
        if let Some(held) = self.held.get_untracked() {
            self.history.record(&held.id, held.files.iter().map(File::name).collect(), status, summary, verdict);
        }
    }

    pub fn change_source(self, index: usize, change: impl FnOnce(&mut Source)) {
        self.held.write().as_mut().and_then(|held| held.parts.as_mut()?.0.get_mut(index)).map(change);
    }
}

impl Held {
    pub fn new(files: Vec<File>, parts: Option<(Vec<Source>, Vec<File>)>) -> Self {
        Self { id: browser::unique_id(), files, parts, is_cancelled: false }
    }
}

/// A source and a file for each file that is no workbook, and for each sheet of those that are.
pub async fn unpack(dropped: &[File]) -> Result<(Vec<Source>, Vec<File>), String> {
    let mut parts = Vec::new();
    for file in dropped {
        let source = Source { file: file.name(), ..Source::default() };
        if !is_workbook(file).await.unwrap_or(false) {
            parts.push((source, file.clone()));
            continue;
        }
        let sheets = worker::unpack(Unpack::Sheets, file).await.map_err(|why| format!("{}: {why}", source.file))?;
        parts.extend(sheets.into_iter().map(|(sheet, text)| (Source { sheet: Some(sheet), ..source.clone() }, text)));
    }
    Ok(parts.into_iter().unzip())
}

async fn is_workbook(file: &File) -> Option<bool> {
    let start = JsFuture::from(file.slice_with_f64_and_f64(0.0, 4.0).ok()?.text()).await.ok()?.as_string()?;
    Some(Medium::is_workbook(start.as_bytes()))
}
