//! Save, Cancel and Reset.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::table::{Field, Table};
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_worker::{Errand, Reply, Retyped};
use schemawright_workspace::{Edit, ModelId, Version};

use super::editing::check;
use crate::browser::worker;
use crate::shell::{Page, Studio};
use crate::widgets::{Sentences, dialog, toast};

#[derive(Clone, Copy, PartialEq)]
enum Resolution {
    Theirs,
    Both,
    Mine,
}

/// Saves the draft if it has no errors, after asking about whatever the save would lose or retype.
pub async fn save(studio: Studio, id: ModelId) -> Option<()> {
    studio.store.refresh().await;
    let workspace = studio.store.workspace;
    let version = workspace.read_untracked().current(&id)?.clone();
    let saved = workspace.read_untracked().saved(&id).cloned();
    if workspace.read_untracked().is_stale(&id) {
        match ask_whose().await? {
            Resolution::Theirs => return discard(studio, id),
            Resolution::Both => {
                let copy = studio.store.edit(Edit::Fork(id)).pop()?;
                studio.go(Page::Model(copy.clone()));
                return Box::pin(save(studio, copy)).await;
            }
            Resolution::Mine => {}
        }
    }
    let problems = check(studio, &id, &version).await.map_err(toast).ok()?;
    if let Some(error) = problems.iter().find(|problem| problem.diagnostic.is_error()) {
        toast(format!("Fix this first. {}", error.diagnostic.message));
        return None;
    }
    let comments = text::comments(version.text()).len();
    let model =
        if comments > 0 && keeps_comments(comments).await? { version.described() } else { version.model.clone() };
    let mut model = model?;
    if let Some((table, earlier)) = model.table_mut().zip(saved.as_ref().and_then(|saved| saved.table())) {
        ask_about_renames(table, earlier).await?;
    }
    let lost_rows = match (&saved, &model) {
        (Some(saved), Model::Payload(_)) if saved.table().is_none() => {
            confirm_retyping(&[[version.text().clone(), saved.text().clone()]]).await.map(|()| Vec::new())?
        }
        (Some(saved), _) if saved.table().is_some() => confirm_losses(studio, &id, &model).await?,
        _ => Vec::new(),
    };
    // Typing, or another tab, may have got in while the worker or the user was being asked.
    if workspace.with_untracked(|now| now.current(&id) != Some(&version) || now.saved(&id) != saved.as_ref()) {
        return Box::pin(save(studio, id)).await;
    }
    studio.store.edit(Edit::Save { id, model });
    if !lost_rows.is_empty() {
        studio.store.use_sandbox(None, || Some(Errand::Accept(lost_rows.clone())), &[]).await.map_err(toast).ok()?;
    }
    Some(())
}

async fn ask_about_renames(table: &mut Table, earlier: &Table) -> Option<()> {
    for (index, old) in table.possible_renames(earlier) {
        let Field { name, formerly, .. } = &mut table.fields[index];
        let body =
            format!("{name} stands where {old} stood. A renamed field keeps its values and the relations to it.");
        if dialog::choose(
            format!("Is {name} the old {old}?"),
            body,
            &[(false, "It is a new field"), (true, "It was renamed")],
        )
        .await?
        {
            formerly.record(&old, name);
        }
    }
    Some(())
}

/// Asks about the relations of other tables, and the rows of the sandbox, that saving a table would lose. Returns the
/// sandbox's sentences on the rows.
async fn confirm_losses(studio: Studio, id: &ModelId, model: &Model) -> Option<Vec<String>> {
    let (project, relations) = studio.store.workspace.read_untracked().foresee(id, model);
    let rows = rows_at_stake(studio, project).await;
    if !(relations.is_empty() && rows.is_empty()) {
        let undo = if rows.is_empty() {
            "Undo brings this back."
        } else {
            "Undo brings the models back, but not the sandbox's rows."
        };
        let sentences = [relations, rows.clone()].concat();
        dialog::confirm("This change loses something", view! { <Sentences sentences /> <p>{undo}</p> }, "Save anyway")
            .await?;
    }
    Some(rows)
}

/// Sentences on the rows that the sandbox would lose with the tables of `project`. One that cannot be asked loses nothing: it
/// asks for itself before it takes on the change.
pub async fn rows_at_stake(studio: Studio, project: String) -> Vec<String> {
    match studio.store.use_sandbox(Some(project), || Some(Errand::Foresee), &[]).await {
        Ok((Reply::WouldLose(rows), _)) => rows,
        _ => Vec::new(),
    }
}

/// Discards the draft and stays. A model that was never saved becomes empty.
pub fn reset(studio: Studio, id: ModelId) {
    let workspace = studio.store.workspace.read_untracked();
    let new = workspace.current(&id).filter(|_| workspace.saved(&id).is_none()).map(|version| version.identity.clone());
    drop(workspace);
    match new.map(|identity| Version::of(Model::blank(identity))) {
        Some(version) => drop(studio.store.edit(Edit::Draft { id, version, burst: None })),
        None => drop(discard(studio, id)),
    }
}

/// Discards the draft and leaves.
pub fn cancel(studio: Studio, id: ModelId) {
    let version =
        studio.store.workspace.with_untracked(|workspace| workspace.saved(&id).or(workspace.current(&id)).cloned());
    studio.go(version.map_or_default(|version| Page::around(&version.identity)));
    discard(studio, id);
}

fn discard(studio: Studio, id: ModelId) -> Option<()> {
    studio.store.workspace.read_untracked().has_draft(&id).then_some(())?;
    studio.store.edit(Edit::Discard(id));
    toast("Changes discarded. Undo brings them back.");
    Some(())
}

pub async fn keeps_comments(count: usize) -> Option<bool> {
    let body =
        format!("The text has {}. Comments are not part of a model, but descriptions are.", counted(count, "comment"));
    dialog::choose("Keep the comments?", body, &[(false, "Drop them"), (true, "Keep as descriptions")]).await
}

async fn ask_whose() -> Option<Resolution> {
    let choices =
        [(Resolution::Theirs, "Take theirs"), (Resolution::Mine, "Save mine over it"), (Resolution::Both, "Keep both")];
    dialog::choose(
        "Changed in another tab",
        "Another tab has saved or deleted this model since you began your edit.",
        &choices,
    )
    .await
}

/// Each pair is the text of a model, and that of the saved one that it would replace.
pub async fn confirm_retyping(pairs: &[[Arc<str>; 2]]) -> Option<()> {
    let mut columns = Vec::new();
    for [text, earlier] in pairs {
        columns.extend(
            worker::run(Retyped { text: text.to_string(), earlier: earlier.to_string() }).await.map_err(toast).ok()?,
        );
    }
    if columns.is_empty() {
        return Some(());
    }
    let body = view! {
        <p>"A table that was created from the saved schema would need these columns altered:"</p>
        <Sentences sentences=columns />
    };
    dialog::choose("This changes a column's type", body, &[((), "Save anyway")]).await
}
