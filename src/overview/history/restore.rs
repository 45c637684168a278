//! Going back to a version, with the project or with one model. Either can be undone.

use schemawright_core::wording::listed;
use schemawright_worker::Compare;
use std::sync::Arc;

use leptos::prelude::*;
use schemawright_workspace::versions::{Head, Snapshot};
use schemawright_workspace::{Edit, ModelId, Version};

use crate::browser::{local_time, worker};
use crate::editor;
use crate::shell::{self, Page, Studio};
use crate::widgets::{Sentences, dialog, toast};

pub(super) async fn snapshot(studio: Studio, id: &str) -> Option<Snapshot> {
    studio.store.versions().snapshot(id).await.ok_or("That version is no longer stored.").map_err(toast).ok()
}

pub(super) async fn project(studio: Studio, head: Head) -> Option<()> {
    let snapshot = snapshot(studio, &head.id).await?;
    let projects = [studio.store.workspace.read_untracked().snapshot().text(), snapshot.text()];
    let models = worker::run(Compare { projects }).await.map_err(toast).ok()?;
    let changes = models.iter().flat_map(|model| model.changes.iter().map(|it| format!("{}: {}", model.name, it.what)));
    let rows = editor::rows_at_stake(studio, snapshot.text()).await;
    let has_rows = !rows.is_empty();
    let sentences = rows.into_iter().chain(changes).collect();
    let body = view! {
        <Sentences sentences />
        <p>"Drafts are kept, and so is the present state, as a version." {has_rows.then_some(" The sandbox asks again before it loses rows.")}</p>
    };
    let name = if head.name.is_empty() { local_time(head.time) } else { head.name };
    dialog::choose(format!("Restore the project to {name}?"), body, &[((), "Restore")]).await?;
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
    if saved.is_some() {
        toast("Restored.");
    } else {
        studio.go(Page::Model(id));
    }
    saved
}
