//! Creating, renaming and deleting what the navigation lists.

use icondata_lu::{LuCopy, LuFileDown, LuFilePlus, LuFolderPlus, LuPencil, LuTrash2};
use leptos::prelude::*;
use schemawright_core::model::{Identity, Kind, Model};
use schemawright_core::payload::Schema;
use schemawright_core::project::Folder;
use schemawright_core::wording::counted;
use schemawright_workspace::{Edit, ModelId, Version};

use super::commands::Command;
use super::{Page, Studio, download_model};
use crate::browser::task;
use crate::editor::Mode;
use crate::widgets::menu::Action;
use crate::widgets::{Sentences, dialog, toast};

/// The folder that the user is in, or else the default one.
pub fn current(studio: Studio) -> Folder {
    let workspace = studio.store.workspace.read_untracked();
    let folder = match studio.page.get_untracked() {
        Page::Folder(folder) => Some(folder),
        Page::Model(id) => workspace.current(&id).and_then(|version| version.identity.folder()),
        Page::Welcome | Page::List(_) | Page::Overview(_) => None,
    };
    folder.unwrap_or_else(|| Schema::new("").folder())
}

pub fn folder_actions(studio: Studio, folder: &Folder) -> Vec<Action> {
    let add = match folder.message_type {
        None => Action::new("New message type", LuFolderPlus, studio.starter(folder, new_message_type)),
        Some(_) => Action::new("New schema", LuFilePlus, studio.starter(folder, new_schema)),
    };
    let rename = Action::new("Rename", LuPencil, studio.starter(folder, rename_folder));
    vec![add, rename, Action::new("Delete", LuTrash2, studio.starter(folder, delete_folder)).in_new_group()]
}

pub fn model_actions(studio: Studio, id: &ModelId) -> Vec<Action> {
    let on = |run: fn(Studio, ModelId)| {
        let id = id.clone();
        move || run(studio, id.clone())
    };
    vec![
        Action::new("Duplicate", LuCopy, on(|studio, id| duplicate_model(studio, &id).unwrap_or_default())),
        Action::new("Download", LuFileDown, on(|studio, id| download_model(studio, &id))),
        Action::new("Delete", LuTrash2, on(|studio, id| task::spawn(delete_model(studio, id)))).in_new_group(),
    ]
}

pub async fn new_device_type(studio: Studio) -> Option<()> {
    add_folder(studio, "New device type", Folder::device_type("")).await
}

pub async fn new_message_type(studio: Studio, device: Folder) -> Option<()> {
    add_folder(studio, "New message type", Folder::message_type(&device.device_type, "")).await
}

pub async fn new_schema(studio: Studio, folder: Folder) -> Option<()> {
    name_and_start(studio, "New schema", Identity::unnamed(Kind::Payload).filed_under(&folder)).await
}

pub async fn new_model(studio: Studio, kind: Kind) -> Option<()> {
    name_and_start(studio, Command::creating(kind).label(), Identity::unnamed(kind)).await
}

async fn name_and_start(studio: Studio, title: &'static str, unnamed: Identity) -> Option<()> {
    let identity = ask_identity(studio, title, unnamed).await?;
    studio.mode.set(Mode::Form);
    studio.go(Page::Model(start_model(studio, Version::of(Model::blank(identity)))));
    Some(())
}

/// `unnamed` under a name that no other model has.
pub async fn ask_identity(studio: Studio, title: &'static str, unnamed: Identity) -> Option<Identity> {
    let (entries, namespace) = (studio.store.workspace.read_untracked().entries(), unnamed.namespace.clone());
    let is_taken =
        move |name: &str| entries.iter().any(|it| it.identity.namespace == namespace && it.identity.name == name);
    Some(Identity { name: dialog::name(title, "Create", String::new(), is_taken).await?, ..unnamed })
}

/// Adds `version` as the draft of a new model, numbered if its name is taken.
pub fn start_model(studio: Studio, version: Version) -> ModelId {
    let identity = studio.store.workspace.read_untracked().unused_identity(&version.identity);
    let version = if identity == version.identity { version } else { version.with_identity(&identity) };
    let id = studio.store.new_id();
    studio.store.edit(Edit::Draft { id: id.clone(), version, burst: None });
    id
}

pub fn duplicate_model(studio: Studio, id: &ModelId) -> Option<()> {
    let version = Version::clone(studio.store.workspace.read_untracked().current(id)?);
    studio.go(Page::Model(start_model(studio, version)));
    Some(())
}

pub async fn delete_model(studio: Studio, id: ModelId) -> Option<()> {
    let identity = studio.store.workspace.read_untracked().current(&id)?.identity.clone();
    let sentences: Vec<_> =
        studio.store.workspace.read_untracked().users(&id).into_iter().map(|(_, how)| how).collect();
    let users = (!sentences.is_empty()).then(|| view! { <p>"These depend on it:"</p> <Sentences sentences /> });
    let body = view! { {users} <p>"Undo brings it back, and so does History if it was saved."</p> };
    dialog::confirm(format!("Delete {}?", identity.name), body, "Delete").await?;
    if studio.page.get_untracked() == Page::Model(id.clone()) {
        studio.go(Page::around(&identity));
    }
    studio.store.edit(Edit::Delete(id));
    toast(format!("Deleted {}.", identity.name));
    Some(())
}

async fn add_folder(studio: Studio, title: &'static str, blank: Folder) -> Option<()> {
    let folder = ask_name(studio, title, "Create", blank).await?;
    studio.store.edit(Edit::AddFolder(folder.clone()));
    studio.go(Page::Folder(folder));
    Some(())
}

async fn rename_folder(studio: Studio, from: Folder) -> Option<()> {
    let title = if from.message_type.is_some() { "Rename message type" } else { "Rename device type" };
    let to = ask_name(studio, title, "Rename", from.clone()).await?;
    if let Page::Folder(shown) = studio.page.get_untracked()
        && from.contains(&shown)
    {
        studio.page.set(Page::Folder(shown.moved(&to)));
    }
    studio.store.edit(Edit::RenameFolder { from, to });
    Some(())
}

async fn delete_folder(studio: Studio, folder: Folder) -> Option<()> {
    let entries = studio.store.workspace.read_untracked().entries();
    let schemas = counted(entries.iter().filter(|entry| entry.identity.is_in(&folder)).count(), "schema");
    let body = format!("It holds {schemas}. Undo brings everything back until you leave the project.");
    dialog::confirm(format!("Delete {folder}?"), body, "Delete").await?;
    studio.store.edit(Edit::DeleteFolder(folder));
    Some(())
}

/// `folder` under a name that none of its siblings has.
async fn ask_name(studio: Studio, title: &'static str, action: &'static str, folder: Folder) -> Option<Folder> {
    let (folders, own) = (studio.store.workspace.read_untracked().folders(), folder.clone());
    let is_taken = move |name: &str| name != own.name() && folders.contains(&own.with_name(name));
    dialog::name(title, action, folder.name().to_owned(), is_taken).await.map(|name| folder.with_name(&name))
}
