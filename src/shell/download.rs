//! Work as files.

use leptos::prelude::*;
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_workspace::{ModelId, Unreadable};

use super::Studio;
use crate::browser::files::download_text;
use crate::widgets::dialog;

/// The model as it is on the screen, saved or not.
pub fn download_model(studio: Studio, id: &ModelId) {
    if let Some(version) = studio.store.workspace.read_untracked().current(id) {
        download_text(&format!("{}.json", version.identity.name), version.text());
    }
}

pub fn download_unreadable(unreadable: &Unreadable) {
    download_text(&format!("{}.json", unreadable.record.replace('/', "-")), &unreadable.text);
}

pub async fn download_project(studio: Studio) -> Option<()> {
    let drafts = studio.store.workspace.read_untracked().entries().iter().filter(|entry| entry.has_draft).count();
    let body = format!(
        "This project has {}. A draft whose text has errors comes as a file of its own.",
        counted(drafts, "draft")
    );
    let choices = [(false, "Leave drafts out"), (true, "Include drafts")];
    if drafts > 0 && dialog::choose("Include drafts?", body, &choices).await? {
        download_everything(studio);
    } else {
        write_project(studio, false);
    }
    Some(())
}

/// The project with its drafts and, beside it, the drafts that a project file cannot hold.
pub fn download_everything(studio: Studio) {
    write_project(studio, true);
    let workspace = studio.store.workspace.read_untracked();
    let is_broken = |id: &ModelId| workspace.current(id).is_some_and(|version| version.model.is_none());
    for entry in workspace.entries().iter().filter(|entry| is_broken(&entry.id)) {
        download_model(studio, &entry.id);
    }
}

fn write_project(studio: Studio, with_drafts: bool) {
    let workspace = studio.store.workspace.read_untracked();
    download_text(&format!("{}.json", workspace.name()), &text::write(&workspace.project(with_drafts)));
    // A backup must not silently lack what could not be read.
    for unreadable in workspace.unreadable() {
        download_unreadable(unreadable);
    }
}
