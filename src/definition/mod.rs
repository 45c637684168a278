//! The editor of schema definitions: their form, the chat form that they describe, and the endpoints that exchange them.

mod chat_form;
mod form;
mod publish;
mod rows;
mod settings;
mod tabs;

use leptos::prelude::*;
use schemawright_core::definition::{Definition, Library};
use schemawright_core::model::{Kind, Model};
use schemawright_core::path::Path;
use schemawright_core::report::Violation;
use schemawright_formats::export;
use schemawright_worker::Export;
use web_sys::File;

use crate::browser::worker;
use crate::editor::kinds::Views;
use crate::editor::{Editing, JsonSchemaPanel, ModelList, Target, remembered};
use crate::shell::Studio;
use crate::trial::{self, TryPanel};
use crate::widgets::{ExportView, TabbedSidePane, afresh};

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Try,
    ChatForm,
    Publish,
    Endpoints,
    Export,
}

/// Beside the list of definitions.
#[derive(Clone, Copy, PartialEq)]
enum Shared {
    Endpoints,
    EntityTypes,
    AsyncApi,
}

pub fn views() -> Views {
    Views { form: form::form, side, list: |_| list(), import: |_, _| Box::pin(async { None }) }
}

/// The saved definitions, with the open one's draft in its place.
fn with_library<T>(studio: Studio, open: Option<Editing>, read: impl FnOnce(&Library<'_>) -> T) -> T {
    let (workspace, version) = (studio.store.workspace.read(), open.map(|editing| editing.version.get()));
    let (settings, id) = (workspace.settings(), open.map(Editing::id));
    let draft = version.as_ref().and_then(|version| version.model.as_ref()?.definition());
    let saved =
        workspace.saved_as(Model::definition).filter(|(other, ..)| Some(*other) != id.as_ref()).map(|(_, it, _)| it);
    read(&Library::new(draft.into_iter().chain(saved), &settings.entity_types, &settings.endpoints))
}

/// Something about the open definition and its project, which notifies only when that changes.
fn watch<T: PartialEq + Default + Send + Sync + 'static>(
    editing: Editing,
    read: impl Fn(&Definition, &Library<'_>) -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new(move |_| {
        let version = editing.version.get();
        let definition = version.model.as_ref().and_then(Model::definition);
        definition.map_or_default(|it| with_library(editing.studio, Some(editing), |library| read(it, library)))
    })
}

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(str::to_owned).collect()
}

fn side(editing: Editing, files: Vec<File>) -> AnyView {
    let (panel, (subject, data)) = (RwSignal::new(Panel::Try), trial::of_model(editing, files));
    let (entered, lines, message): (_, _, RwSignal<String>) =
        remembered(editing.studio, &editing.id(), |_| Default::default());
    let sends_at_once = StoredValue::new(false);
    let show = move |violation: Violation| {
        let (version, key) = (editing.version.get(), violation.path.split('/').nth(1).unwrap_or_default());
        let position = version
            .model
            .as_ref()
            .and_then(Model::definition)
            .and_then(|it| it.properties.iter().position(|it| it.name == key));
        position.inspect(|&index| {
            editing.show(Target { path: Path::from(["properties"]).join(index).join("name"), span: None });
        });
    };
    let publish = move |made: String| {
        message.set(made);
        sends_at_once.set_value(true);
        panel.set(Panel::Publish);
    };
    let tabs = vec![
        (Panel::Try, "Try"),
        (Panel::ChatForm, "Chat form"),
        (Panel::Publish, "Publish"),
        (Panel::Endpoints, "Endpoints"),
        (Panel::Export, "JSON Schema"),
    ];
    let other = move || {
        match panel.get() {
        Panel::ChatForm => view! { <chat_form::ChatForm editing data entered lines on_publish=publish /> }.into_any(),
        Panel::Publish => view! { <publish::Publishing editing message sends_at_once=std::mem::take(&mut *sends_at_once.write_value()) /> }.into_any(),
        Panel::Endpoints => untrack(settings::endpoints),
        Panel::Export => view! { <JsonSchemaPanel editing /> }.into_any(),
        Panel::Try => ().into_any(),
    }
    };
    view! {
        <TabbedSidePane tabs selected=panel>
            <TryPanel subject data on_violation=show attr:hidden=move || panel.get() != Panel::Try />
            {afresh(other)}
        </TabbedSidePane>
    }
    .into_any()
}

fn list() -> AnyView {
    let cells = |model: &Model| {
        let cells = |it: &Definition| {
            let transaction_types =
                if it.is_complete() { it.transaction_types.join(", ") } else { "Incomplete".to_owned() };
            vec![it.entity_type.clone(), it.sub_type.clone(), transaction_types]
        };
        model.definition().map_or_default(cells)
    };
    let panel = RwSignal::new(Shared::Endpoints);
    let tabs = vec![
        (Shared::Endpoints, "Endpoints"),
        (Shared::EntityTypes, "Own entity types"),
        (Shared::AsyncApi, "AsyncAPI"),
    ];
    let body = move || match panel.get() {
        Shared::EntityTypes => untrack(settings::entity_types),
        Shared::AsyncApi => view! { <AsyncApi /> }.into_any(),
        Shared::Endpoints => untrack(settings::endpoints),
    };
    view! {
        <ModelList kind=Kind::Definition headings=&["Name", "Entity Type", "Sub-Type", "Transaction Types"] cells />
        <TabbedSidePane tabs selected=panel>
            {afresh(body)}
        </TabbedSidePane>
    }
    .into_any()
}

#[component]
fn AsyncApi() -> impl IntoView {
    let workspace = Studio::get().store.workspace;
    let export = worker::derive(move || {
        Some(Export::new(workspace.read().text_of(Model::definition), export::Target::Asyncapi))
    });
    view! {
        <ExportView export file_name=Signal::derive(move || format!("{}.asyncapi.json", workspace.read().name()))>
            <span class="hint">"AsyncAPI 3.0, of what is saved"</span>
        </ExportView>
    }
}
