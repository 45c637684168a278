//! Going back to a version, with the project or with one model. Either can be undone.

use schemawright_core::wording::listed;
use std::sync::Arc;

use leptos::prelude::*;
use schemawright_workspace::versions::{Head, Snapshot};
use schemawright_workspace::{Edit, ModelId, Version};

use crate::editor;
use crate::shell::{self, Page, Studio};
use crate::widgets::{dialog, toast};

pub(super) async fn snapshot(studio: Studio, id: &str) -> Option<Snapshot> {
    studio.store.versions().snapshot(id).await.ok_or("That version is no longer stored.").map_err(toast).ok()
}

pub(super) async fn project(studio: Studio, head: Head) -> Option<()> {
    let snapshot = snapshot(studio, &head.id).await?;
    let body =
        "Every model becomes as it was in this version. Drafts are kept, and so is the present state, as a version.";
    dialog::choose("Restore the project?", body, &[((), "Restore")]).await?;
    studio.store.edit(Edit::Restore(snapshot));
    let missing = studio.store.missing_secrets().await;
    let secrets = if missing.is_empty() {
        String::new()
    } else {
        format!(" Enter these secrets again: {}.", listed(&missing, "and"))
    };
    toast(format!("Restored. Undo takes it back.{secrets}"));
    Some(())
}

/// The model's text then, and its id now. It is saved like any edit: with the same questions, and not if it has errors.
pub(super) async fn model(studio: Studio, text: Option<Arc<str>>, id: Option<ModelId>) -> Option<()> {
    let Some(version) = text.map(|text| Version::read(&text, None)) else {
        return shell::delete_model(studio, id?).await;
    };
    let id = match id {
        None => shell::start_model(studio, version),
        Some(id) => {
            if studio.store.workspace.read_untracked().has_draft(&id) {
                dialog::confirm(
                    "Replace the draft?",
                    "This model has changes that are not saved. Undo brings them back.",
                    "Replace",
                )
                .await?;
            }
            studio.store.edit(Edit::Draft { id: id.clone(), version, burst: None });
            id
        }
    };
    let saved = editor::save(studio, id.clone()).await;
    if saved.is_none() {
        studio.go(Page::Model(id));
    }
    saved
}
