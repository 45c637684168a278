//! Creating, renaming, duplicating and deleting projects.

use leptos::prelude::*;
use schemawright_core::wording::counted;
use schemawright_workspace::Edit;

use super::Studio;
use crate::browser;
use crate::widgets::dialog;

pub async fn create(studio: Studio) -> Option<()> {
    let name = ask_name(studio, "New project", "Create", String::new(), None).await?;
    enter_as(studio, browser::unique_id(), name).await
}

pub async fn rename(studio: Studio) -> Option<()> {
    let name =
        ask_name(studio, "Rename project", "Rename", open_name(studio), studio.store.project.get_untracked()).await?;
    studio.store.edit(Edit::RenameProject(name));
    Some(())
}

pub async fn duplicate(studio: Studio) -> Option<()> {
    let name = ask_name(studio, "Duplicate project", "Duplicate", format!("{} copy", open_name(studio)), None).await?;
    studio.store.flush().await;
    enter_as(studio, studio.store.duplicate().await?, name).await
}

pub async fn delete(studio: Studio) -> Option<()> {
    let models = counted(studio.store.workspace.read_untracked().entries().len(), "model");
    let body = format!("The project and its {models} will be removed from this browser. This cannot be undone.");
    dialog::confirm(format!("Delete {}?", open_name(studio)), body, "Delete project").await?;
    studio.store.delete().await?;
    studio.switch_to(studio.store.resolve(None)).await
}

async fn enter_as(studio: Studio, project: String, name: String) -> Option<()> {
    studio.switch_to(project).await?;
    studio.store.edit(Edit::RenameProject(name));
    Some(())
}

fn open_name(studio: Studio) -> String {
    studio.store.workspace.read_untracked().name().to_owned()
}

/// The name must differ from that of every project but `own`.
async fn ask_name(
    studio: Studio,
    title: &'static str,
    action: &'static str,
    initial: String,
    own: Option<String>,
) -> Option<String> {
    let projects = studio.store.projects.get_untracked();
    let is_taken =
        move |name: &str| projects.iter().any(|project| project.name == name && own.as_ref() != Some(&project.id));
    dialog::name(title, action, initial, is_taken).await
}
