//! Work as files.

use leptos::prelude::*;
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_workspace::{ModelId, Unreadable, Workspace};

use super::Studio;
use crate::browser::files::download_text;
use crate::widgets::dialog;

/// The model as it is on the screen, saved or not.
pub fn download_model(studio: Studio, id: &ModelId) {
    write_model(&studio.store.workspace.read_untracked(), id);
}

fn write_model(workspace: &Workspace, id: &ModelId) {
    if let Some(version) = workspace.current(id) {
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
    let with_drafts = drafts > 0 && dialog::choose("Include drafts?", body, &choices).await?;
    let workspace = studio.store.workspace.read_untracked();
    if with_drafts {
        download_everything(&workspace);
    } else {
        write_project(&workspace, false);
    }
    Some(())
}

/// The project with its drafts and, beside it, the drafts that a project file cannot hold.
pub fn download_everything(workspace: &Workspace) {
    write_project(workspace, true);
    let is_broken = |id: &ModelId| workspace.current(id).is_some_and(|version| version.model.is_none());
    for entry in workspace.entries().iter().filter(|entry| is_broken(&entry.id)) {
        write_model(workspace, &entry.id);
    }
}

fn write_project(workspace: &Workspace, with_drafts: bool) {
    download_text(&format!("{}.json", workspace.name()), &text::write(&workspace.project(with_drafts)));
    // A backup must not silently lack what could not be read.
    for unreadable in workspace.unreadable() {
        download_unreadable(unreadable);
    }
}
