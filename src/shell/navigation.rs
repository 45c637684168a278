//! The project's models: payload schemas in their folders, and a list of each other kind.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use icondata_lu::{
    LuBraces, LuChevronDown, LuChevronRight, LuCpu, LuEllipsis, LuFileWarning, LuInbox, LuMail, LuPlug, LuShapes,
    LuTable2, LuWorkflow,
};
use leptos::prelude::*;
use schemawright_core::model::{Identity, Kind};
use schemawright_core::project::Folder;
use schemawright_core::table::Store;
use schemawright_workspace::{Edit, Entry, Unreadable, Workspace};

use super::commands::Command;
use super::header::CommandButton;
use super::keeping::Keeping;
use super::{Link, Page, Studio, download, folders};
use crate::browser::task;
use crate::overview::Overview;
use crate::widgets::menu::Action;
use crate::widgets::{Icon, IconButton, Viewport, Windowed, afresh, dialog, menu};

#[derive(Clone, PartialEq)]
enum Line {
    /// With whether there is anything beneath it.
    Heading(Kind, bool),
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
                Line::Heading(kind, is_filled) => heading(kind, is_filled),
                Line::Folder(folder) => view! { <FolderLine folder closed /> }.into_any(),
                Line::Model(entry) => view! { <ModelLine entry /> }.into_any(),
                Line::Unreadable(unreadable) => view! { <UnreadableLine unreadable /> }.into_any(),
            })
        })
    };
    let count = Signal::derive(move || lines.read().len());
    view! {
        <div class="navigation">
            <nav class="overviews" aria-label="Whole project">
                {overview(Overview::Diagram, Command::Diagram)} {overview(Overview::History, Command::History)}
                {overview(Overview::Problems, Command::Problems)}
            </nav>
            <nav class="models" aria-label="Models">
                <Windowed viewport=Viewport::new(28) count row />
            </nav>
            <Keeping />
        </div>
    }
}

pub fn icon(identity: &Identity) -> icondata_core::Icon {
    match identity.kind() {
        Kind::Payload => LuBraces,
        Kind::Table => LuTable2,
        Kind::Definition => LuShapes,
        Kind::Entity => LuWorkflow,
        Kind::Staging => LuInbox,
        Kind::Extension => LuPlug,
    }
}

fn overview(overview: Overview, command: Command) -> impl IntoView {
    let Action { label, icon, .. } = command.action(Studio::get());
    view! {
        <div class="navigation-line model">
            <Link to=Page::Overview(overview)>
                <Icon icon />
                <span>{label}</span>
            </Link>
        </div>
    }
}

fn heading(kind: Kind, is_filled: bool) -> AnyView {
    let title = if is_filled {
        view! { <Link to=Page::List(kind)>{kind.title()}</Link> }.into_any()
    } else {
        kind.title().into_any()
    };
    view! {
        <div class="navigation-heading">
            <h2>{title}</h2>
            {(kind == Kind::Table).then(|| view! { <CommandButton command=Command::ImportSql /> })}
            <CommandButton command=Command::creating(kind) />
        </div>
    }
    .into_any()
}

fn lines(workspace: &Workspace, closed: &BTreeSet<Folder>) -> Vec<Line> {
    let (mut models, mut others) = (BTreeMap::<Folder, Vec<Line>>::new(), Vec::new());
    for entry in workspace.entries() {
        match entry.identity.folder() {
            Some(folder) => models.entry(folder).or_default().push(Line::Model(entry)),
            None => others.push(entry),
        }
    }
    others.sort_by_cached_key(|entry| entry.identity.label().to_lowercase());
    let mut folders = Vec::from_iter(workspace.folders());
    folders.sort_by_cached_key(|folder| {
        (folder.device_type.to_lowercase(), folder.device(), folder.to_string().to_lowercase())
    });
    let mut lines = vec![Line::Heading(Kind::Payload, false)];
    for folder in
        folders.into_iter().filter(|folder| folder.message_type.is_none() || !closed.contains(&folder.device()))
    {
        let inside = models.remove(&folder).filter(|_| !closed.contains(&folder));
        lines.push(Line::Folder(folder));
        lines.extend(inside.into_iter().flatten());
    }
    for kind in [Kind::Table, Kind::Definition, Kind::Entity, Kind::Staging, Kind::Extension] {
        let own: Vec<_> = others.extract_if(.., |entry| entry.identity.kind() == kind).map(Line::Model).collect();
        lines.push(Line::Heading(kind, !own.is_empty()));
        lines.extend(own);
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
    let (icon, table) = (icon(&identity), identity.table_name());
    let (name, is_filed) = (identity.label(), identity.folder().is_some());
    let store = table.map(|name| name.store).filter(|&store| store != Store::Relational).map(<&str>::from);
    let menu_label = format!("Actions for {name}");
    view! {
        <div class="navigation-line model" class:filed=is_filed>
            <Link to=Page::Model(id.clone())>
                <Icon icon />
                <span>{name}</span>
                {store.map(|store| view! { " " <small>{store}</small> })}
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
