//! The tree of device types, message types and schemas.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use icondata_lu::{LuBraces, LuChevronDown, LuChevronRight, LuCpu, LuEllipsis, LuFileWarning, LuMail};
use leptos::prelude::*;
use schemawright_core::project::Folder;
use schemawright_workspace::{Edit, Entry, Unreadable, Workspace};

use super::commands::Command;
use super::header::CommandButton;
use super::{Link, Page, Studio, download, folders};
use crate::browser::task;
use crate::widgets::{Icon, IconButton, Viewport, Windowed, afresh, dialog, menu};

#[derive(Clone, PartialEq)]
enum Line {
    Folder(Folder),
    Model(Entry),
    Unreadable(Arc<Unreadable>),
}

#[component]
pub fn Navigation() -> impl IntoView {
    let studio = Studio::get();
    let closed = RwSignal::new(BTreeSet::new());
    let lines = Memo::new(move |_| lines(&studio.store.workspace.read(), &closed.read()));
    let row = move |index: usize| {
        let line = Memo::new(move |_| lines.read().get(index).cloned());
        afresh(move || {
            line.get().map(|line| match line {
                Line::Folder(folder) => view! { <FolderLine folder closed /> }.into_any(),
                Line::Model(entry) => view! { <ModelLine entry /> }.into_any(),
                Line::Unreadable(unreadable) => view! { <UnreadableLine unreadable /> }.into_any(),
            })
        })
    };
    let count = Signal::derive(move || lines.read().len());
    view! {
        <nav class="navigation" aria-label="Models">
            <div class="navigation-heading">
                <h2>"Payload schemas"</h2>
                <CommandButton command=Command::NewDeviceType />
            </div>
            <Show when=move || count.get() == 0>
                <p class="empty">"Schemas are filed by device type and message type. There are none yet."</p>
            </Show>
            <Windowed viewport=Viewport::new(28) count row />
        </nav>
    }
}

fn lines(workspace: &Workspace, closed: &BTreeSet<Folder>) -> Vec<Line> {
    let mut models: BTreeMap<Folder, Vec<Line>> = BTreeMap::new();
    for entry in workspace.entries() {
        models.entry(entry.identity.folder()).or_default().push(Line::Model(entry));
    }
    let mut folders = Vec::from_iter(workspace.folders());
    folders.sort_by_cached_key(|folder| {
        (folder.device_type.to_lowercase(), folder.device(), folder.to_string().to_lowercase())
    });
    let mut lines = Vec::new();
    for folder in
        folders.into_iter().filter(|folder| folder.message_type.is_none() || !closed.contains(&folder.device()))
    {
        let inside = models.remove(&folder).filter(|_| !closed.contains(&folder));
        lines.push(Line::Folder(folder));
        lines.extend(inside.into_iter().flatten());
    }
    lines.extend(workspace.unreadable().cloned().map(Line::Unreadable));
    lines
}

#[component]
fn FolderLine(folder: Folder, closed: RwSignal<BTreeSet<Folder>>) -> impl IntoView {
    let studio = Studio::get();
    let (name, is_device) = (folder.name().to_owned(), folder.message_type.is_none());
    let (toggle_label, menu_label) = (format!("Contents of {name}"), format!("Actions for {name}"));
    let folder = StoredValue::new(folder);
    let is_open = move || !closed.read().contains(&folder.read_value());
    let toggle = move |_| {
        let mut closed = closed.write();
        if !closed.remove(&folder.read_value()) {
            closed.insert(folder.get_value());
        }
    };
    view! {
        <div class="navigation-line" class:message-type=!is_device>
            <IconButton
                icon=Signal::derive(move || if is_open() { LuChevronDown } else { LuChevronRight })
                label=toggle_label
                attr:aria-expanded=move || is_open().to_string()
                on:click=toggle
            />
            <Link to=Page::Folder(folder.get_value())>
                <Icon icon=if is_device { LuCpu } else { LuMail } />
                <span>{name}</span>
            </Link>
            <IconButton
                icon=LuEllipsis
                label=menu_label
                attr:aria-haspopup="menu"
                on:click=move |event| menu::open(&event, folders::folder_actions(studio, &folder.read_value()))
            />
        </div>
    }
}

#[component]
fn ModelLine(entry: Entry) -> impl IntoView {
    let studio = Studio::get();
    let Entry { id, identity, has_draft } = entry;
    let menu_label = format!("Actions for {}", identity.name);
    view! {
        <div class="navigation-line model">
            <Link to=Page::Model(id.clone())>
                <Icon icon=LuBraces />
                <span>{identity.name}</span>
                {has_draft.then(|| view! { <i class="dot" title="Has a draft"></i> })}
            </Link>
            <IconButton
                icon=LuEllipsis
                label=menu_label
                attr:aria-haspopup="menu"
                on:click=move |event| menu::open(&event, folders::model_actions(studio, &id))
            />
        </div>
    }
}

#[component]
fn UnreadableLine(unreadable: Arc<Unreadable>) -> impl IntoView {
    let studio = Studio::get();
    let name =
        schemawright_core::text::top_level_text(&unreadable.text, "name").unwrap_or_else(|| unreadable.record.clone());
    view! {
        <div class="navigation-line unreadable">
            <button class="quiet" on:click=move |_| task::spawn(rescue(studio, unreadable.clone()))>
                <Icon icon=LuFileWarning />
                <span>"Unreadable: " {name}</span>
            </button>
        </div>
    }
}

async fn rescue(studio: Studio, unreadable: Arc<Unreadable>) -> Option<()> {
    let body = view! {
        <p>{unreadable.reason.clone()}</p>
        <p>"It stays in storage exactly as it is. Download it to repair it, or to open it in a newer Schemawright."</p>
    };
    if dialog::choose("This document cannot be read", body, &[(false, "Delete it"), (true, "Download")]).await? {
        download::download_unreadable(&unreadable);
    } else {
        studio.store.edit(Edit::DeleteUnreadable(unreadable.record.clone()));
    }
    Some(())
}
