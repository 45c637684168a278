//! The one table of commands. It feeds the buttons, the menus, the palette and the keyboard.

use icondata_core::Icon;
use icondata_lu as lu;
use leptos::prelude::*;
use schemawright_core::model::Kind;
use schemawright_workspace::{ModelId, Workspace};
use strum::VariantArray;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use super::{Page, Studio, download, example, folders, palette, projects};
use crate::browser::{self, preferences, task};
use crate::editor::{self, Mode, kinds};
use crate::exchange::Errand;
use crate::overview::Overview;
use crate::widgets::menu::Action;

pub const OPEN_FILE_INPUT: &str = "open-file";

#[derive(Clone, Copy, PartialEq, VariantArray)]
pub enum Command {
    Save,
    SwitchView,
    NextPane,
    Diagram,
    History,
    Problems,
    Undo,
    Redo,
    Reset,
    Cancel,
    Palette,
    NewSchema,
    NewDeviceType,
    NewTable,
    ImportSql,
    ShowTables,
    NewDefinition,
    ShowDefinitions,
    NewEntity,
    NewStaging,
    NewExtension,
    OpenFile,
    OpenExample,
    DownloadModel,
    DownloadProject,
    Export,
    Share,
    BackUp,
    Restore,
    NewProject,
    RenameProject,
    DuplicateProject,
    DeleteProject,
    LightTheme,
    DarkTheme,
    SystemTheme,
}

impl Command {
    /// The label, the icon, and the key that goes with Ctrl or ⌘.
    fn describe(self) -> (&'static str, Icon, Option<&'static str>) {
        match self {
            Self::Save => ("Save", lu::LuSave, Some("S")),
            Self::Reset => ("Reset: discard the changes and stay", lu::LuRotateCcw, None),
            Self::Cancel => ("Cancel: discard the changes and leave", lu::LuX, None),
            Self::SwitchView => ("Switch between form and text", lu::LuCode, Some("E")),
            Self::Undo => ("Undo", lu::LuUndo2, Some("Z")),
            Self::Redo => ("Redo", lu::LuRedo2, Some("Shift Z")),
            Self::Palette => ("Commands and shortcuts", lu::LuSearch, Some("K")),
            Self::NextPane => ("Go to the next pane", lu::LuColumns3, Some(".")),
            Self::Diagram => ("Diagram", lu::LuNetwork, None),
            Self::History => ("History", lu::LuHistory, None),
            Self::Problems => ("Problems", lu::LuListChecks, None),
            Self::NewSchema => ("New schema", lu::LuFilePlus, None),
            Self::NewDeviceType => ("New device type", lu::LuFolderPlus, None),
            Self::NewTable => ("New table", lu::LuPlus, None),
            Self::ImportSql => ("Import SQL", lu::LuFileInput, None),
            Self::ShowTables => ("All tables, and their SQL", lu::LuDatabase, None),
            Self::NewDefinition => ("New definition", lu::LuPlus, None),
            Self::ShowDefinitions => ("All definitions, endpoints and entity types", lu::LuShapes, None),
            Self::NewEntity => ("New entity", lu::LuPlus, None),
            Self::NewStaging => ("New staging model", lu::LuPlus, None),
            Self::NewExtension => ("New extension", lu::LuPlus, None),
            Self::OpenFile => ("Open file", lu::LuFolderOpen, Some("O")),
            Self::OpenExample => ("Open the example project", lu::LuLightbulb, None),
            Self::DownloadModel => ("Download model", lu::LuFileDown, None),
            Self::DownloadProject => ("Download project", lu::LuFolderDown, None),
            Self::Export => ("Export to another format", lu::LuFileOutput, None),
            Self::Share => ("Share a link to this model", lu::LuLink, None),
            Self::BackUp => ("Back up everything", lu::LuArchive, None),
            Self::Restore => ("Restore a backup", lu::LuArchiveRestore, None),
            Self::NewProject => ("New project", lu::LuPlus, None),
            Self::RenameProject => ("Rename project", lu::LuPencil, None),
            Self::DuplicateProject => ("Duplicate project", lu::LuCopy, None),
            Self::DeleteProject => ("Delete project", lu::LuTrash2, None),
            Self::LightTheme => ("Light theme", lu::LuSun, None),
            Self::DarkTheme => ("Dark theme", lu::LuMoon, None),
            Self::SystemTheme => ("System theme", lu::LuMonitor, None),
        }
    }

    /// What starts off a kind's part of the navigation.
    pub fn creating(kind: Kind) -> Self {
        match kind {
            Kind::Payload => Self::NewDeviceType,
            Kind::Table => Self::NewTable,
            Kind::Definition => Self::NewDefinition,
            Kind::Entity => Self::NewEntity,
            Kind::Staging => Self::NewStaging,
            Kind::Extension => Self::NewExtension,
        }
    }

    pub fn label(self) -> &'static str {
        self.describe().0
    }

    pub fn is_enabled(self, studio: Studio) -> bool {
        let (workspace, model) = (studio.store.workspace.read(), open_model(studio));
        match self {
            Self::Save | Self::Reset => model.is_some_and(|id| workspace.has_draft(&id)),
            Self::Cancel | Self::SwitchView | Self::DownloadModel | Self::Share => model.is_some(),
            Self::Undo => Workspace::can_undo(&workspace),
            Self::Redo => Workspace::can_redo(&workspace),
            _ => studio.store.project.read().is_some(),
        }
    }

    pub fn action(self, studio: Studio) -> Action {
        let (label, icon, key) = self.describe();
        let shortcut = key.map(|key| format!("{} {key}", if browser::is_mac() { "⌘" } else { "Ctrl" }));
        let action = Action::new(label, icon, move || self.run(studio));
        action.hint(shortcut.unwrap_or_default()).enabled(untrack(|| self.is_enabled(studio)))
    }

    pub fn run(self, studio: Studio) {
        let model = untrack(|| open_model(studio));
        match (self, model) {
            (Self::Save, Some(id)) => task::spawn(editor::save(studio, id)),
            (Self::Reset, Some(id)) => editor::reset(studio, id),
            (Self::Cancel, Some(id)) => editor::cancel(studio, id),
            (Self::DownloadModel, Some(id)) => download::download_model(studio, &id),
            (Self::Share, Some(id)) => task::spawn(Errand::Share(id).run(studio)),
            (Self::Save | Self::Reset | Self::Cancel | Self::DownloadModel | Self::Share, None) => {}
            (Self::Export, id) => task::spawn(Errand::Export(id).run(studio)),
            (Self::BackUp, _) => task::spawn(Errand::BackUp.run(studio)),
            (Self::SwitchView, _) => {
                studio.mode.update(|mode| *mode = if *mode == Mode::Form { Mode::Text } else { Mode::Form });
            }
            (Self::Undo, _) => show_changed(studio, studio.store.undo()),
            (Self::Redo, _) => show_changed(studio, studio.store.redo()),
            (Self::Palette, _) => task::spawn(palette::open(studio)),
            (Self::NextPane, _) => drop(focus_next_pane()),
            (Self::Diagram, _) => studio.go(Page::Overview(Overview::Diagram)),
            (Self::History, _) => studio.go(Page::Overview(Overview::History)),
            (Self::Problems, _) => studio.go(Page::Overview(Overview::Problems)),
            (Self::NewSchema, _) => task::spawn(folders::new_schema(studio, folders::current(studio))),
            (Self::NewDeviceType, _) => task::spawn(folders::new_device_type(studio)),
            (Self::NewTable, _) => task::spawn(folders::new_model(studio, Kind::Table)),
            (Self::NewDefinition, _) => task::spawn(folders::new_model(studio, Kind::Definition)),
            (Self::NewStaging, _) => task::spawn(folders::new_model(studio, Kind::Staging)),
            (Self::NewEntity, _) => task::spawn(folders::new_model(studio, Kind::Entity)),
            (Self::NewExtension, _) => task::spawn(folders::new_model(studio, Kind::Extension)),
            (Self::ShowDefinitions, _) => studio.go(Page::List(Kind::Definition)),
            (Self::ImportSql, _) => task::spawn(kinds::import(Kind::Table, studio, Vec::new())),
            (Self::ShowTables, _) => studio.go(Page::List(Kind::Table)),
            (Self::OpenFile | Self::Restore, _) => choose_file(),
            (Self::OpenExample, _) => task::spawn(example::open(studio)),
            (Self::DownloadProject, _) => task::spawn(download::download_project(studio)),
            (Self::NewProject, _) => task::spawn(projects::create(studio)),
            (Self::RenameProject, _) => task::spawn(projects::rename(studio)),
            (Self::DuplicateProject, _) => task::spawn(projects::duplicate(studio)),
            (Self::DeleteProject, _) => task::spawn(projects::delete(studio)),
            (Self::LightTheme, _) => preferences::set_theme("light"),
            (Self::DarkTheme, _) => preferences::set_theme("dark"),
            (Self::SystemTheme, _) => preferences::set_theme("system"),
        }
    }
}

pub fn on_key(studio: Studio, event: &KeyboardEvent) {
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() || browser::closest(event, "dialog").is_some() {
        return;
    }
    let pressed = match (event.shift_key(), event.key().to_uppercase()) {
        (false, key) if key == "Y" => "Shift Z".to_owned(),
        (true, key) => format!("Shift {key}"),
        (false, key) => key,
    };
    let Some(&command) = Command::VARIANTS.iter().find(|command| command.describe().2 == Some(&pressed)) else {
        return;
    };
    // A box whose text is no part of a model keeps the browser's own undo.
    if matches!(command, Command::Undo | Command::Redo) && browser::closest(event, "[data-own-undo]").is_some() {
        return;
    }
    event.prevent_default();
    if command.is_enabled(studio) {
        command.run(studio);
    }
}

pub fn open_model(studio: Studio) -> Option<ModelId> {
    match studio.page.get() {
        Page::Model(id) if studio.store.workspace.read().current(&id).is_some() => Some(id),
        _ => None,
    }
}

/// Undo must not change a model out of sight. An overview shows them all.
fn show_changed(studio: Studio, changed: Option<ModelId>) {
    let changed = changed.filter(|_| !matches!(*studio.page.read_untracked(), Page::Overview(_)));
    if let Some(page) = changed.map(Page::Model).filter(|page| page.exists_in(&studio.store.workspace.read_untracked()))
    {
        studio.go(page);
    }
}

fn choose_file() {
    document().get_element_by_id(OPEN_FILE_INPUT).inspect(|input| input.unchecked_ref::<HtmlElement>().click());
}

fn focus_next_pane() -> Option<Element> {
    let panes = document().query_selector_all(".navigation, main :is(.pane, .welcome)").ok()?;
    let panes: Vec<Element> = panes.values().into_iter().flatten().map(JsCast::unchecked_into).collect();
    let after = panes.iter().position(|pane| pane.matches(":focus-within") == Ok(true)).map_or(0, |own| own + 1);
    let first = ":is(a, button, input, textarea):not(:disabled, [tabindex='-1'])";
    panes.iter().cycle().skip(after).take(panes.len()).find(|pane| browser::focus(pane, first)).cloned()
}
