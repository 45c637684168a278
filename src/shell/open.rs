//! Everything that is opened, dropped or pasted: our own files open, other formats are previewed, and data is offered for
//! inference.

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::model::{Kind, Model};
use schemawright_core::payload::{SAMPLES_LIMIT, Schema};
use schemawright_core::project::{Folder, Project};
use schemawright_core::text::{self, Problem};
use schemawright_core::wording::{counted, listed};
use schemawright_formats::import::Source;
use schemawright_worker::{Check, Content, Decode, Infer, Inferred, Job, Outcome, Pace, Recognise, Separate, give_way};
use schemawright_workspace::{Edit, Incoming, OnClash, Version};
use web_sys::File;

use super::{Handover, Page, Studio, folders};
use crate::browser::{self, files, worker};
use crate::editor::{Mode, kinds};
use crate::exchange::Errand;
use crate::overview::Overview;
use crate::widgets::{Notes, Sentences, dialog, toast, with_progress};

pub async fn files(studio: Studio, files: Vec<File>) -> Option<()> {
    let mut groups = BTreeMap::<Content, Vec<File>>::new();
    for file in files {
        groups.entry(or_tell(recognise(&file).await).await?).or_default().push(file);
    }
    for (content, files) in groups {
        take_in(studio, content, files).await?;
    }
    Some(())
}

pub async fn recognise(file: &File) -> Result<Content, String> {
    about(file, Recognise { name: file.name() }).await
}

pub async fn take_in(studio: Studio, content: Content, files: Vec<File>) -> Option<()> {
    match content {
        Content::Ours => {
            for file in &files {
                ours(studio, &text_of(file).await?).await?;
            }
            Some(())
        }
        Content::Backup => Errand::Restore(files).run(studio).await,
        Content::Described(Source::Sql | Source::Dbml) => kinds::import(Kind::Table, studio, files).await,
        Content::Described(source) => Errand::Import(source, files).run(studio).await,
        Content::Rows => kinds::import(Kind::Staging, studio, files).await,
        Content::Messages => kinds::import(Kind::Payload, studio, files).await,
    }
}

pub async fn text_of(file: &File) -> Option<String> {
    or_tell(about(file, Decode).await).await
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
    let errors = errors_of(text).await?;
    if text::is_project(text) || errors.iter().any(Problem::is_newer_format) {
        return open_project(studio, text, errors).await;
    }
    // Comments are no part of a saved model, so a text that has some stays a draft until the user decides.
    let (mut pace, mut version) = (Pace::start(), Version::read(text, None));
    let is_sound = errors.is_empty() && text::comments(text).is_empty();
    pace.breathe().await;
    match version.model.take_if(|_| is_sound) {
        Some(model) => version = Version::of(model),
        None => studio.mode.set(Mode::Text),
    }
    import_models(studio, vec![Incoming { version, is_sound }], Handover::default()).await
}

pub async fn errors_of(text: &str) -> Option<Vec<Problem>> {
    let problems = or_tell(worker::run(Check { text: text.to_owned(), surroundings: None }).await).await?;
    Some(problems.into_iter().filter(|problem| problem.diagnostic.is_error()).collect())
}

/// The models of a project, a few at a time, so that the page goes on drawing. Those with one of its `errors` come as drafts.
pub async fn read_all(texts: &[String], errors: &[Problem], progress: &dyn Fn(f64)) -> Vec<Incoming> {
    let flawed: BTreeSet<usize> = errors.iter().filter_map(|error| text::model_index(&error.diagnostic.path)).collect();
    let (mut models, mut pace, total) = (Vec::new(), Pace::start(), u32::try_from(texts.len()).unwrap_or(u32::MAX));
    for (done, text) in (0_u32..).zip(texts) {
        models.push(Incoming { version: Version::read(text, None), is_sound: !flawed.contains(&models.len()) });
        progress(f64::from(done) / f64::from(total));
        pace.breathe().await;
    }
    give_way().await;
    models
}

/// A project without its models, and those.
pub async fn separate(text: &str, errors: &[Problem]) -> Option<(Project, Vec<Incoming>)> {
    let Some((rest, models)) = or_tell(worker::run(Separate(text.to_owned())).await).await? else {
        let notes = errors.iter().cloned().map(located).collect();
        dialog::tell("This file cannot be opened", view! { <Notes notes /> }).await;
        return None;
    };
    Some((text::read(&rest).file?.into_project(), read_all(&models, errors, &|_| ()).await))
}

async fn open_project(studio: Studio, text: &str, errors: Vec<Problem>) -> Option<()> {
    let (mut project, mut models) = separate(text, &errors).await?;
    let mut takes_name = studio.store.workspace.read_untracked().is_empty();
    if !takes_name {
        let body = format!("It has {}.", counted(models.len(), "model"));
        let choices = [(true, "Open as a new project"), (false, "Add to this project")];
        takes_name = dialog::choose(format!("Open {}", project.name), body, &choices).await?;
        if takes_name {
            studio.switch_to(browser::unique_id()).await?;
        }
    }
    let comments = text::comments(text);
    if !comments.is_empty() && crate::editor::keeps_comments(comments.len()).await? {
        for comment in comments {
            if let Some(Incoming { version, .. }) = models.get_mut(text::model_index(&comment.about).unwrap_or(0))
                && let Some(mut model) = version.model.take()
            {
                model.describe(&comment.about.below(2), &comment.text);
                *version = Version::of(model);
            }
        }
    }
    if !takes_name {
        project.name.clear();
    }
    let flawed = models.iter().filter(|it| !it.is_sound).count();
    import(studio, &project, models, Handover::default()).await?;
    if flawed > 0 {
        toast(format!("{} with errors came in as drafts.", counted(flawed, "model")));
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
    add(studio, beside, models, on_clash, handover);
    Some(())
}

/// As [`import`], with nothing left to ask.
pub fn add(studio: Studio, beside: &Project, models: Vec<Incoming>, on_clash: OnClash, handover: Handover) {
    let (name, folders) = (Some(beside.name.clone()).filter(|name| !name.is_empty()), beside.folders().collect());
    let imported = studio.store.edit(Edit::Import { name, settings: beside.clone(), folders, models, on_clash });
    let stays = imported.len() > 1 && *studio.page.read_untracked() == Page::Overview(Overview::Diagram);
    if let Some(first) = imported.into_iter().next().filter(|_| !stays) {
        studio.go_with(Page::Model(first), handover);
    }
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
    about(file, Decode).await.ok()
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

async fn about<J: Job>(file: &File, job: J) -> Outcome<J> {
    worker::run_on(job, std::slice::from_ref(file), |_| ()).await.map_err(|why| format!("{}: {why}", file.name()))
}

pub async fn or_tell<T>(outcome: Result<T, String>) -> Option<T> {
    if let Err(why) = &outcome {
        dialog::tell("This cannot be read", why.clone()).await;
    }
    outcome.ok()
}
