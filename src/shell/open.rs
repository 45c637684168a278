//! Everything that is opened, dropped or pasted: our own files open, SQL is previewed, and data is offered for
//! inference.

use std::collections::BTreeSet;

use leptos::prelude::*;
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::model::{Kind, Model};
use schemawright_core::payload::{SAMPLES_LIMIT, Schema};
use schemawright_core::project::{Folder, Project};
use schemawright_core::sql::{DATABASE_HEADER, is_script};
use schemawright_core::tabular::Medium;
use schemawright_core::text::{self, File as Content, Problem};
use schemawright_core::wording::{counted, listed};
use schemawright_formats::gluesync;
use schemawright_worker::{Check, Decode, Infer, Inferred};
use schemawright_workspace::{Edit, Incoming, OnClash, Version};
use web_sys::File;

use super::{Handover, Page, Studio, folders};
use crate::browser::{self, files, worker};
use crate::editor::{Mode, kinds};
use crate::overview::Overview;
use crate::widgets::{Notes, Sentences, dialog, toast, with_progress};

const EXAMPLE: &str = include_str!("../../examples/plant.json");
/// How much of a file is read to tell a model from data.
const HEAD: u32 = 256 << 10;

pub async fn example(studio: Studio) -> Option<()> {
    ours(studio, EXAMPLE).await
}

pub async fn files(studio: Studio, files: Vec<File>) -> Option<()> {
    let mut kinds = [Kind::Entity, Kind::Table, Kind::Staging, Kind::Payload].map(|kind| (kind, Vec::new()));
    for file in files {
        let head = or_tell(decode(&file, Some(HEAD)).await).await?;
        if text::is_ours(&head) {
            ours(studio, &text_of(&file).await?).await?;
        } else {
            let kind = kind_for(&file.name(), &head);
            kinds.iter_mut().find(|(own, _)| *own == kind)?.1.push(file);
        }
    }
    for (kind, files) in kinds.into_iter().filter(|(_, files)| !files.is_empty()) {
        kinds::import(kind, studio, files).await?;
    }
    Some(())
}

/// The kind of model that is made of a file in another format than ours.
pub fn kind_for(name: &str, head: &str) -> Kind {
    if gluesync::is_config(head) {
        Kind::Entity
    } else if is_script(head) || head.starts_with(DATABASE_HEADER) || name.to_lowercase().ends_with(".sql") {
        Kind::Table
    } else if Medium::has_rows(name, head) {
        Kind::Staging
    } else {
        Kind::Payload
    }
}

pub async fn text_of(file: &File) -> Option<String> {
    or_tell(decode(file, None).await).await
}

pub async fn offer_inference(studio: Studio, data: Vec<File>) -> Option<()> {
    let inferred = infer(&data, None).await?;
    let folder = folders::current(studio);
    let body = view! {
        <p>{format!("{} The schema will be filed under {folder}.", recognition(&inferred))}</p>
        <Notes notes=inferred.notes.clone() />
    };
    dialog::choose("These are messages", body, &[((), "Infer a schema")]).await?;
    open_inferred(studio, &folder, inferred, data).await
}

/// A model or project in our own format.
pub async fn ours(studio: Studio, text: &str) -> Option<()> {
    let (text, secrets) = text::take_secrets(&text.replace("\r\n", "\n"), browser::unique_id);
    ours_without_secrets(studio, &text).await?;
    studio.store.keep_secrets(secrets);
    let missing = studio.store.missing_secrets().await;
    if text.contains(text::ID_PREFIX) && !missing.is_empty() {
        toast(format!("Secret values do not travel with a file. Enter again: {}.", listed(&missing, "and")));
    }
    Some(())
}

async fn ours_without_secrets(studio: Studio, text: &str) -> Option<()> {
    let problems = or_tell(worker::run(Check { text: text.to_owned(), surroundings: None }).await).await?;
    let errors: Vec<Problem> = problems.into_iter().filter(|problem| problem.diagnostic.is_error()).collect();
    match text::read(text).file {
        Some(Content::Project(project)) => open_project(studio, project, &errors, text).await,
        None if text::is_project(text) || errors.iter().any(Problem::is_newer_format) => {
            let notes = errors.into_iter().map(located).collect();
            dialog::tell("This file cannot be opened", view! { <Notes notes /> }).await;
            None
        }
        _ => {
            // Comments are no part of a saved model, so a text that has some stays a draft until the user decides.
            let version = Version::read(text, None);
            let is_sound = errors.is_empty() && text::comments(text).is_empty();
            if !is_sound {
                studio.mode.set(Mode::Text);
            }
            let version = version.model.clone().filter(|_| is_sound).map_or(version, Version::of);
            import_models(studio, vec![Incoming { version, is_sound }], Handover::default()).await
        }
    }
}

async fn open_project(studio: Studio, mut project: Project, errors: &[Problem], text: &str) -> Option<()> {
    let mut takes_name = studio.store.workspace.read_untracked().is_empty();
    if !takes_name {
        let body = format!("It has {}.", counted(project.models.len(), "model"));
        let choices = [(true, "Open as a new project"), (false, "Add to this project")];
        takes_name = dialog::choose(format!("Open {}", project.name), body, &choices).await?;
        if takes_name {
            studio.switch_to(browser::unique_id()).await?;
        }
    }
    let flawed: BTreeSet<usize> = errors.iter().filter_map(|error| text::model_index(&error.diagnostic.path)).collect();
    let mut models = std::mem::take(&mut project.models);
    let comments = text::comments(text);
    if !comments.is_empty() && crate::editor::keeps_comments(comments.len()).await? {
        for comment in comments {
            if let Some(model) = models.get_mut(text::model_index(&comment.about).unwrap_or(0)) {
                model.describe(&comment.about.below(2), &comment.text);
            }
        }
    }
    let incoming = |(index, model)| Incoming { version: Version::of(model), is_sound: !flawed.contains(&index) };
    if !takes_name {
        project.name.clear();
    }
    import(studio, &project, models.into_iter().enumerate().map(incoming).collect(), Handover::default()).await?;
    if !flawed.is_empty() {
        toast(format!("{} with errors came in as drafts.", counted(flawed.len(), "model")));
    }
    Some(())
}

/// Adds models as one undo step, after asking about those whose names are taken, and opens the first with `handover`.
pub async fn import_models(studio: Studio, models: Vec<Incoming>, handover: Handover) -> Option<()> {
    import(studio, &Project::default(), models, handover).await
}

/// `beside` has what comes beside the models.
async fn import(studio: Studio, beside: &Project, models: Vec<Incoming>, handover: Handover) -> Option<()> {
    let clashes = studio.store.workspace.read_untracked().clashes(&models);
    let mut on_clash = OnClash::KeepBoth;
    if !clashes.is_empty() {
        let sentences = clashes.iter().map(|identity| format!("{} › {}", identity.namespace, identity.name)).collect();
        let body = view! {
            <p>"The project already has other models of these names:"</p>
            <Sentences sentences />
        };
        let choices =
            [(OnClash::Skip, "Keep mine"), (OnClash::Replace, "Replace mine"), (OnClash::KeepBoth, "Keep both")];
        on_clash = dialog::choose("Names clash", body, &choices).await?;
    }
    if on_clash == OnClash::Replace {
        let pairs = studio.store.workspace.read_untracked().replaced(&models);
        crate::editor::confirm_retyping(&pairs).await?;
    }
    let (name, folders) = (Some(beside.name.clone()).filter(|name| !name.is_empty()), beside.folders().collect());
    let imported = studio.store.edit(Edit::Import { name, settings: beside.clone(), folders, models, on_clash });
    let stays = imported.len() > 1 && *studio.page.read_untracked() == Page::Overview(Overview::Diagram);
    if let Some(first) = imported.into_iter().next().filter(|_| !stays) {
        studio.go_with(Page::Model(first), handover);
    }
    Some(())
}

/// Infers a schema, with progress and Cancel if that takes a while. None once the user knows why there is none.
pub async fn infer(data: &[File], framing: Option<schemawright_core::input::Framing>) -> Option<Inferred> {
    let job = Infer { stem: data.first().map(files::stem).unwrap_or_default(), framing };
    or_tell(with_progress("Inferring a schema", async |progress| worker::run_on(job, data, progress).await).await?)
        .await
}

/// Starts a schema in `folder` from what was inferred, and tries it on the data that it came from.
pub async fn open_inferred(studio: Studio, folder: &Folder, inferred: Inferred, mut data: Vec<File>) -> Option<()> {
    let mut schema: Schema = Version::read(&inferred.text, None).schema()?.clone().filed_under(folder);
    if let Some(samples) = as_samples(&data).await {
        schema.samples = samples;
        data.clear();
    }
    let id = folders::start_model(studio, Version::of(Model::Payload(schema)));
    studio.mode.set(Mode::Form);
    studio.go_with(Page::Model(id), Handover { files: data, notes: inferred.notes, reveal: None });
    Some(())
}

/// The text of `data`, if it is one file small enough to be kept with a schema.
pub async fn as_samples(data: &[File]) -> Option<String> {
    let file = Some(data).filter(|data| is_small(data))?.first()?;
    decode(file, None).await.ok()
}

pub fn is_small(data: &[File]) -> bool {
    matches!(data, [file] if file.size() <= f64::from(SAMPLES_LIMIT))
}

pub fn recognition(inferred: &Inferred) -> String {
    let mut framings: Vec<_> = inferred.framings.iter().map(|framing| framing.label()).collect();
    framings.dedup();
    format!("Recognised {}, as {}.", counted(inferred.messages, "JSON message"), listed(&framings, "and"))
}

/// The problem with its line in its sentence.
pub fn located(problem: Problem) -> Diagnostic {
    Diagnostic { message: format!("Line {}: {}", problem.line, problem.diagnostic.message), ..problem.diagnostic }
}

async fn decode(file: &File, head: Option<u32>) -> Result<String, String> {
    let text = worker::run_on(Decode { head }, std::slice::from_ref(file), |_| ()).await;
    text.map_err(|why| format!("{}: {why}", file.name()))
}

pub async fn or_tell<T>(outcome: Result<T, String>) -> Option<T> {
    if let Err(why) = &outcome {
        dialog::tell("This cannot be read", why.clone()).await;
    }
    outcome.ok()
}
