//! The list of versions, from which two are chosen to compare.

mod comparison;
mod restore;

use std::sync::Arc;

use icondata_lu::{LuEllipsis, LuFileDiff, LuFileDown, LuRotateCcw, LuTag};
use leptos::prelude::*;
use schemawright_core::text;
use schemawright_workspace::versions::Head;
use web_sys::File;

use crate::browser::files::download_text;
use crate::browser::local_time;
use crate::browser::task::{self, spawn_owned};
use crate::shell::{self, Studio};
use crate::widgets::menu::{self, Action};
use crate::widgets::{FileButton, IconButton, Notice, Tone, afresh, dialog};

/// One side of a comparison.
#[derive(Clone, PartialEq)]
enum Side {
    /// What is saved now.
    Now,
    Version(String),
    /// Its name and its text.
    File(String, Arc<str>),
}

/// The older and the newer. Until the older is chosen, it is the version before the latest.
#[derive(Clone, Copy)]
struct Choice {
    old: RwSignal<Option<Side>>,
    new: RwSignal<Option<Side>>,
}

#[component]
pub fn HistoryPage() -> impl IntoView {
    let studio = Studio::get();
    let (heads, file) = (RwSignal::new(None::<Vec<Head>>), RwSignal::new(None));
    Effect::new(move || {
        studio.store.versions_failure.track();
        studio.store.projects.track();
        spawn_owned(async move { heads.set(Some(studio.store.versions().heads().await.into_iter().rev().collect())) });
    });
    let heads = Memo::new(move |_| heads.get());
    let choice = Choice { old: RwSignal::new(None), new: RwSignal::new(Some(Side::Now)) };
    let sides = Memo::new(move |_| {
        let previous = || heads.read().iter().flatten().take(2).last().map(|it| Side::Version(it.id.clone()));
        Some([choice.old.get().or_else(previous)?, choice.new.get()?])
    });
    // The choice must not slide on when a restore adds a version.
    Effect::new(move || {
        if let (Some([old, _]), None) = (sides.get(), choice.old.get_untracked()) {
            choice.old.set(Some(old));
        }
    });
    let open = move |files: Vec<File>| {
        task::spawn(async move {
            let side = Some(Side::File(files.first()?.name(), read(files.first()?).await?));
            file.try_set(side.clone());
            choice.old.try_set(side).is_none().then_some(())
        });
    };
    let row = move |side: Side, title: String, about: String, actions: Option<AnyView>| {
        let radio = |index: usize, chosen: RwSignal<Option<Side>>, word: &'static str| {
            let (own, label) = (StoredValue::new(side.clone()), format!("{word}: {title}"));
            let is_chosen = move || sides.read().as_ref().is_some_and(|sides| sides[index] == *own.read_value());
            view! { <td><input type="radio" name=word aria-label=label prop:checked=is_chosen on:change=move |_| chosen.set(Some(own.get_value())) /></td> }
        };
        let radios = [radio(0, choice.old, "From"), radio(1, choice.new, "To")];
        view! { <tr>{radios} <td><strong>{title}</strong> <small>{about}</small></td> <td>{actions}</td></tr> }
    };
    let rows = move || {
        let now = row(Side::Now, "Now".to_owned(), "As saved, without drafts".to_owned(), None);
        let file = file.get().and_then(|side| match &side {
            Side::File(name, _) => Some(row(side.clone(), name.clone(), "A file".to_owned(), None)),
            _ => None,
        });
        let version = |head: Head| {
            let (side, when) = (Side::Version(head.id.clone()), local_time(head.time));
            let (title, about) = if head.name.is_empty() {
                (head.summary.clone(), when)
            } else {
                (head.name.clone(), format!("{when} · {}", head.summary))
            };
            let label = format!("Actions for {title}");
            let menu = view! { <IconButton icon=LuEllipsis label attr:aria-haspopup="menu" on:click=move |event| menu::open(&event, actions(studio, &head)) /> };
            row(side, title, about, Some(menu.into_any()))
        };
        (now, file, heads.get().into_iter().flatten().map(version).collect_view())
    };
    let failure = move || {
        studio
            .store
            .versions_failure
            .get()
            .map(|why| view! { <Notice tone=Tone::Error><p>"A version could not be stored. " {why}</p></Notice> })
    };
    view! {
        <section class="pane" aria-label="History">
            <div class="pane-heading">
                <h1>"History"</h1>
                <span class="spacer"></span>
                <FileButton label="Compare with a file" icon=LuFileDiff on_files=open />
            </div>
            {failure}
            <div class="history">
                <div class="versions">
                    <table aria-label="Versions">
                        <thead><tr><th>"From"</th><th>"To"</th><th>"Version"</th><th><span class="unseen">"Actions"</span></th></tr></thead>
                        <tbody>{afresh(rows)}</tbody>
                    </table>
                </div>
                <comparison::Comparison sides />
            </div>
        </section>
    }
}

/// Without its secrets, which need not reach the worker.
async fn read(file: &File) -> Option<Arc<str>> {
    Some(text::take_secrets(&shell::text_of(file).await?, String::new).0.into())
}

fn actions(studio: Studio, head: &Head) -> Vec<Action> {
    let name = Action::new("Name this version", LuTag, studio.starter(head, name));
    let download = Action::new("Download", LuFileDown, studio.starter(head, download));
    vec![
        name,
        download,
        Action::new("Restore the project", LuRotateCcw, studio.starter(head, restore::project)).in_new_group(),
    ]
}

async fn name(studio: Studio, head: Head) -> Option<()> {
    let name = dialog::name("Name this version", "Keep", head.name.clone(), |_| false).await?;
    studio.store.versions().rename(&Head { name, ..head }).await
}

async fn download(studio: Studio, head: Head) -> Option<()> {
    let snapshot = restore::snapshot(studio, &head.id).await?;
    let name = format!("{} {}", snapshot.settings.name, head.name);
    download_text(&format!("{}.json", name.trim()), &text::format(&snapshot.text())?);
    Some(())
}
