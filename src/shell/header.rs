//! The bar at the top.

use icondata_lu::{LuCheck, LuChevronDown, LuDownload, LuFolder, LuFolderOpen, LuSearch, LuSunMoon};
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::commands::{Command, OPEN_FILE_INPUT, open_model};
use super::{Link, Page, Studio, open};
use crate::browser::task;
use crate::store::{ProjectName, Status};
use crate::widgets::menu::{self, Action};
use crate::widgets::{FileButton, Icon, IconButton};

#[component]
pub fn Header() -> impl IntoView {
    let studio = Studio::get();
    let name = Memo::new(move |_| studio.store.workspace.read().name().to_owned());
    let shortcut = Command::Palette.action(studio).hint;
    let menu_of = move |commands: &'static [Command]| {
        move |event: MouseEvent| menu::open(&event, commands.iter().map(|command| command.action(studio)).collect())
    };
    view! {
        <header class="top">
            <Link to=Page::Welcome attr:class="brand" attr:aria-label="Schemawright">
                <img src="icon.svg" alt="" width="20" height="20" />
                <span>"Schemawright"</span>
            </Link>
            <button
                class="quiet project-name"
                aria-haspopup="menu"
                aria-label=move || format!("Project: {}", name.get())
                on:click=move |event| menu::open(&event, project_menu(studio))
            >
                <span>{name}</span>
                <Icon icon=LuChevronDown />
            </button>
            <span class="spacer"></span>
            <button
                class="search"
                aria-label=format!("Search {shortcut}")
                on:click=move |_| Command::Palette.run(studio)
            >
                <Icon icon=LuSearch />
                <span>"Search"</span>
                " "
                <kbd>{shortcut.clone()}</kbd>
            </button>
            <span class="spacer"></span>
            <StorageState />
            <CommandButton command=Command::Undo />
            <CommandButton command=Command::Redo />
            <FileButton
                label="Open file"
                icon=LuFolderOpen
                id=OPEN_FILE_INPUT
                on_files=move |files| task::spawn(open::files(studio, files))
            />
            <button
                aria-haspopup="menu"
                aria-label="Download"
                on:click=menu_of(&[Command::DownloadModel, Command::DownloadProject, Command::Export, Command::Share, Command::BackUp])
            >
                <Icon icon=LuDownload />
                <span>"Download"</span>
            </button>
            <IconButton
                icon=LuSunMoon
                label="Theme"
                attr:aria-haspopup="menu"
                on:click=menu_of(&[Command::LightTheme, Command::DarkTheme, Command::SystemTheme])
            />
        </header>
    }
}

#[component]
pub fn CommandButton(command: Command) -> impl IntoView {
    let studio = Studio::get();
    let Action { icon, label, .. } = command.action(studio);
    let disabled = Memo::new(move |_| !command.is_enabled(studio));
    view! { <IconButton icon label disabled on:click=move |_| command.run(studio) /> }
}

#[component]
fn StorageState() -> impl IntoView {
    let studio = Studio::get();
    let has_draft = move || open_model(studio).is_some_and(|id| studio.store.workspace.read().has_draft(&id));
    let state = Memo::new(move |_| match studio.store.status.get() {
        Status::Failed(_) | Status::Blocked => ("failed", "Not stored"),
        _ if studio.store.unstored_sandbox.read().is_some() => ("failed", "Not stored"),
        Status::Writing => ("busy", "Storing…"),
        Status::Stored if has_draft() => ("draft", "Draft kept"),
        Status::Stored if studio.store.workspace.read().is_empty() => ("empty", ""),
        Status::Stored => ("saved", "Saved"),
    });
    view! { <span class=move || format!("storage-state {}", state.get().0)>{move || state.get().1}</span> }
}

fn project_menu(studio: Studio) -> Vec<Action> {
    let open = studio.store.project.get();
    let projects = studio.store.projects.get().into_iter().map(|ProjectName { id, name }| {
        let icon = if open.as_ref() == Some(&id) { LuCheck } else { LuFolder };
        Action::new(name, icon, move || task::spawn(studio.switch_to(id.clone())))
    });
    let commands =
        [Command::RenameProject, Command::DuplicateProject, Command::DownloadProject, Command::DeleteProject];
    let commands = [Command::NewProject.action(studio).in_new_group()]
        .into_iter()
        .chain(commands.map(|command| command.action(studio)));
    projects.chain(commands).collect()
}
