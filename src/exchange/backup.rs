//! Every project in one ZIP archive, and back. Its first entry has the records as they are stored; beside that are the
//! sandboxes, and each project as an ordinary file for people to take out.

use leptos::prelude::*;
use schemawright_core::project::{Project, unused_name};
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_worker::{BACKUP_ENTRY, Pack, Unpack};
use schemawright_workspace::{NAME_RECORD, Records, Tab, Workspace, project_name};
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

use crate::browser::{self, files, preferences, worker};
use crate::shell::{self, Studio, or_tell};
use crate::store::Copied;
use crate::widgets::{Sentences, dialog, toast, with_progress};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Backup {
    backup: u32,
    #[serde(default)]
    projects: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    id: String,
    records: Records,
    archive: Vec<(String, String)>,
    /// The name of its file in the archive.
    sandbox: Option<String>,
}

pub async fn download(studio: Studio) -> Option<()> {
    studio.store.flush().await;
    let is_whole = !studio.store.workspace.read_untracked().has_unstored();
    if !is_whole {
        shell::download_everything(&studio.store.workspace.read_untracked());
        toast("Some changes are not stored, so the open project comes as a file of its own.");
    }
    studio.store.projects.read_untracked().first()?;
    let (mut projects, mut parts) = (Vec::new(), Vec::<(String, File)>::new());
    for project in studio.store.projects.get_untracked() {
        let Copied { records, archive, sandbox } = studio.store.copy_of(&project.id).await?;
        let plain = project.name.replace(|it: char| it.is_control() || "/\\:*?\"<>|.".contains(it), "_");
        let folder = unused_name(&plain, |it| {
            parts.iter().any(|(name, _)| name.to_lowercase().starts_with(&format!("{}/", it.to_lowercase())))
        });
        let written = text::write(&Workspace::open(Tab::default(), &records).project(false));
        parts.push((format!("{folder}/project.json"), files::from_text("", &written)));
        let name = sandbox.as_ref().map(|_| format!("{folder}/sandbox.bin"));
        parts.extend(name.clone().zip(sandbox.as_ref().map(files::from_blob)));
        projects.push(Entry { id: project.id, records, archive, sandbox: name });
    }
    let count = counted(projects.len(), "project");
    parts.insert(
        0,
        (
            BACKUP_ENTRY.to_owned(),
            files::from_text("", &serde_json::to_string(&Backup { backup: VERSION, projects }).ok()?),
        ),
    );
    let (names, parts): (Vec<String>, Vec<File>) = parts.into_iter().unzip();
    let packed =
        with_progress("Backing up", async |progress| worker::exchange(Pack { names }, &parts, progress).await).await?;
    let ((), archive) = packed.map_err(toast).ok()?;
    let now = js_sys::Date::now();
    files::download(&format!("schemawright-{}.zip", &browser::local_time(now)[..10]), &archive?);
    is_whole.then_some(())?;
    preferences::set_last_backup(now);
    studio.backed_up.set(Some(now));
    toast(format!("Backed up {count}, with drafts, history and sandbox rows. Secret values stay in this browser."));
    Some(())
}

/// It only adds: a project that differs from the one here comes in beside it.
pub async fn restore(studio: Studio, archives: Vec<File>) -> Option<()> {
    studio.store.flush().await;
    let (mut sentences, mut new, mut names) = (Vec::new(), Vec::new(), Vec::new());
    let here = studio.store.projects.get_untracked();
    for archive in &archives {
        for (mut id, mut copied) in
            or_tell(with_progress("Reading the backup", async |_| read(archive).await).await?).await?
        {
            let name = copied.records.get(NAME_RECORD).and_then(|it| project_name(it)).unwrap_or_default();
            let is_taken = here.iter().any(|it| it.id == id) || new.iter().any(|(other, _)| *other == id);
            if is_taken && studio.store.copy_of(&id).await?.is_like(&copied).await {
                sentences.push(format!("{name} is here already, unchanged."));
                continue;
            }
            let is_named =
                |it: &str| here.iter().any(|project| project.name == it) || names.iter().any(|other| other == it);
            let own = if is_named(&name) { unused_name(&format!("{name} (restored)"), is_named) } else { name.clone() };
            if own != name {
                copied.records.insert(NAME_RECORD.to_owned(), text::write(&Project::new(&own, [], Vec::new())).into());
            }
            sentences.push(if own == name {
                format!("{name} will be added.")
            } else {
                format!("{name} will be added beside yours, as {own}.")
            });
            id = if is_taken { browser::unique_id() } else { id };
            names.push(own);
            new.push((id, copied));
        }
    }
    let body = view! { <p>"Nothing in this browser is replaced."</p> <Sentences sentences /> };
    let Some(first) = new.first().map(|(id, _)| id.clone()) else {
        dialog::tell("There is nothing to restore", body).await;
        return Some(());
    };
    dialog::choose("Restore this backup?", body, &[((), "Restore")]).await?;
    for (id, copied) in new {
        studio.store.add_project(&id, copied).await?;
        // The project of a first visit is open already, and only opening it takes its drafts up.
        if studio.store.project.get_untracked().as_ref() == Some(&id) {
            studio.store.open(id).await?;
        }
    }
    studio.switch_to(first).await?;
    toast(format!("Restored {}. Any secret values must be entered again.", counted(names.len(), "project")));
    Some(())
}

/// Each project with its id. Fails with a sentence.
async fn read(archive: &File) -> Result<Vec<(String, Copied)>, String> {
    const DAMAGED: &str =
        "The backup is damaged. Each project is also in it as a file, which can be unpacked and opened.";
    let parts = worker::unpack(Unpack::Files, archive).await?;
    let part = |wanted: &str| {
        parts.iter().find(|(name, _)| name == wanted || name.ends_with(&format!("/{wanted}"))).map(|(_, it)| it)
    };
    let entry =
        part(BACKUP_ENTRY).ok_or("This archive is no Schemawright backup. Unpack it, and open the files in it.")?;
    let written = JsFuture::from(entry.text()).await.ok().and_then(|it| it.as_string()).ok_or(DAMAGED)?;
    let Backup { backup, projects } = serde_json::from_str(&written).map_err(|_| DAMAGED)?;
    if backup > VERSION {
        return Err("This backup is from a newer Schemawright. Update to restore it.".to_owned());
    }
    let project = |Entry { id, records, archive, sandbox }| {
        let sandbox = sandbox.map(|name| part(&name).map(|it| Blob::from(it.clone())).ok_or(DAMAGED)).transpose()?;
        // An id is part of each key, so one that is not of our making is not kept.
        let is_plain = !id.is_empty() && id.chars().all(|it| it.is_ascii_alphanumeric());
        Ok((if is_plain { id } else { browser::unique_id() }, Copied { records, archive, sandbox }))
    };
    projects.into_iter().map(project).collect()
}
