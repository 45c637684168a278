//! Brings models and projects in our own format into the studio.

use std::collections::BTreeSet;

use leptos::prelude::*;
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::project::Project;
use schemawright_core::text::{self, Problem};
use schemawright_core::wording::{counted, listed};
use schemawright_worker::{Check, Pace, Separate, give_way};
use schemawright_workspace::{Edit, Incoming, OnClash, Version};

use super::open::or_tell;
use super::{Handover, Page, Studio};
use crate::browser::{self, worker};
use crate::editor::Mode;
use crate::overview::Overview;
use crate::widgets::{Notes, Sentences, dialog, toast};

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
    add(studio, beside, models, on_clash, handover).await;
    Some(())
}

/// As [`import`], with nothing left to ask.
pub async fn add(studio: Studio, beside: &Project, models: Vec<Incoming>, on_clash: OnClash, handover: Handover) {
    let (name, folders) = (Some(beside.name.clone()).filter(|name| !name.is_empty()), beside.folders().collect());
    let mut pace = Pace::start();
    let imported = studio.store.edit(Edit::Import { name, settings: beside.clone(), folders, models, on_clash });
    pace.breathe().await;
    let stays = imported.len() > 1 && *studio.page.read_untracked() == Page::Overview(Overview::Diagram);
    if let Some(first) = imported.into_iter().next().filter(|_| !stays) {
        studio.go_with(Page::Model(first), handover);
    }
}

/// The problem with its line in its sentence.
pub fn located(problem: Problem) -> Diagnostic {
    Diagnostic { message: format!("Line {}: {}", problem.line, problem.diagnostic.message), ..problem.diagnostic }
}
