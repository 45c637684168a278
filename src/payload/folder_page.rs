//! The page of a device type, which lists its message types, or of a message type, which lists and tries its schemas.

use icondata_lu::{LuArrowUp, LuBraces, LuMail, LuPlus};
use leptos::prelude::*;
use schemawright_core::path::Path;
use schemawright_core::project::Folder;
use schemawright_core::report::Violation;
use schemawright_core::wording::counted;
use schemawright_workspace::{Edit, Entry};

use crate::browser::{files, task};
use crate::shell::{self, Handover, Link, Page, Studio};
use crate::trial::{Data, Subject, TryPanel};
use crate::widgets::{Icon, IconButton, SidePane, afresh};

#[component]
pub fn FolderPage(folder: Folder) -> impl IntoView {
    let studio = Studio::get();
    let (title, is_device) = (folder.to_string(), folder.message_type.is_none());
    let folder = StoredValue::new(folder);
    let entries = Memo::new(move |_| {
        let entries = studio.store.workspace.read().entries().into_iter();
        entries.filter(|entry| entry.identity.is_in(&folder.read_value())).collect::<Vec<_>>()
    });
    let add = move |_| {
        if is_device {
            task::spawn(shell::new_message_type(studio, folder.get_value()));
        } else {
            task::spawn(shell::new_schema(studio, folder.get_value()));
        }
    };
    view! {
        <section class="pane folder" aria-label="Folder">
            <div class="pane-heading">
                <h1>{title}</h1>
                <span class="spacer"></span>
                <button class="primary" on:click=add>
                    <Icon icon=LuPlus />
                    {if is_device { "New message type" } else { "New schema" }}
                </button>
            </div>
            {if is_device {
                message_types(studio, folder, entries).into_any()
            } else {
                schemas(studio, entries).into_any()
            }}
        </section>
        {(!is_device).then(|| view! { <TryAll folder entries /> })}
    }
}

fn message_types(studio: Studio, device: StoredValue<Folder>, entries: Memo<Vec<Entry>>) -> impl IntoView {
    let line = move |folder: Folder| {
        let count = counted(entries.read().iter().filter(|entry| entry.identity.is_in(&folder)).count(), "schema");
        let name = folder.name().to_owned();
        view! {
            <li>
                <Link to=Page::Folder(folder)>
                    <Icon icon=LuMail />
                    <strong>{name}</strong>
                    <span>{count}</span>
                </Link>
            </li>
        }
    };
    let is_inside = move |folder: &Folder| folder.message_type.is_some() && device.read_value().contains(folder);
    view! {
        <p class="about">
            "A message type is one kind of message that this device sends, such as its readings or its status."
        </p>
        <ul class="cards">
            {move || studio.store.workspace.read().folders().into_iter().filter(is_inside).map(line).collect_view()}
        </ul>
    }
}

fn schemas(studio: Studio, entries: Memo<Vec<Entry>>) -> impl IntoView {
    let line = move |(index, entry): (usize, Entry)| {
        let workspace = studio.store.workspace.read();
        let columns =
            workspace.saved(&entry.id).and_then(|saved| saved.schema()).map(|schema| schema.root.stored().count());
        let about =
            columns.map_or_else(|| "a draft, tried once it is saved".to_owned(), |columns| counted(columns, "column"));
        let (label, id) = (format!("Try {} earlier", entry.identity.name), entry.id.clone());
        let raise = move |_| drop(studio.store.edit(Edit::Swap(entries.read()[index - 1].id.clone(), id.clone())));
        view! {
            <li>
                <Link to=Page::Model(entry.id)>
                    <Icon icon=LuBraces />
                    <strong>{entry.identity.name}</strong>
                    <span>{about}</span>
                </Link>
                <IconButton icon=LuArrowUp label disabled=index == 0 on:click=raise />
            </li>
        }
    };
    view! {
        <p class="about">"A message belongs to the first of these schemas that it matches."</p>
        <ol class="cards">{afresh(move || entries.get().into_iter().enumerate().map(line).collect_view())}</ol>
    }
}

#[component]
fn TryAll(folder: StoredValue<Folder>, entries: Memo<Vec<Entry>>) -> impl IntoView {
    let studio = Studio::get();
    let saved = Memo::new(move |_| {
        let workspace = studio.store.workspace.read();
        entries
            .read()
            .iter()
            .filter_map(|entry| Some((entry.id.clone(), workspace.saved(&entry.id)?.clone())))
            .collect::<Vec<_>>()
    });
    let subject = Memo::new(move |_| match saved.read().as_slice() {
        [] => Subject::Unfit("There is no saved schema to try yet."),
        saved => Subject::Schemas(saved.iter().map(|(_, version)| version.text().to_string()).collect()),
    });
    let schemas = saved.get_untracked();
    let schemas =
        schemas.iter().filter_map(|(_, version)| version.schema()).filter(|schema| !schema.samples.is_empty());
    // An array of messages cannot be joined to other samples, so then each schema's are a file of their own.
    let (mut joined, mut apart) = (Vec::new(), Vec::new());
    if schemas.clone().any(|schema| schema.samples.trim_start().starts_with('[')) {
        apart.extend(schemas.map(|schema| files::from_text(&format!("Samples of {}", schema.name), &schema.samples)));
    } else {
        joined.extend(schemas.map(|schema| schema.samples.trim_end()));
    }
    let pasted = RwSignal::new(joined.join("\n"));
    let data = Data::new(pasted.into(), Callback::new(move |text| pasted.set(text)), apart);
    let show = move |violation: Violation| {
        let is_meant = |name: &String| violation.model.as_ref().is_none_or(|closest| closest == name);
        if let Some((id, _)) = saved.get().into_iter().find(|(_, version)| is_meant(&version.identity.name)) {
            let reveal = violation.item.as_deref().map(Path::from_pointer);
            studio.go_with(Page::Model(id), Handover { files: data.files(), reveal, ..Handover::default() });
        }
    };
    let infer = move |()| {
        let (files, framing, folder) = (data.files(), data.framing.get(), folder.get_value());
        task::spawn(
            async move { shell::open_inferred(studio, &folder, shell::infer(&files, framing).await?, files).await },
        );
    };
    view! {
        <SidePane title="Try this message type">
            <TryPanel subject data on_violation=show on_infer=infer attr:data-own-undo=true />
        </SidePane>
    }
}
