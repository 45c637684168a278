//! A model in a link: giving one, and opening one.

use leptos::prelude::*;
use schemawright_core::text;
use schemawright_core::wording::{counted, listed};
use schemawright_formats::link::LINK_LIMIT;
use schemawright_worker::{Receive, Share, Shared};
use schemawright_workspace::{Incoming, ModelId, OnClash};

use crate::browser::{self, files, worker};
use crate::shell::{self, Handover, Route, Studio, or_tell};
use crate::widgets::{Sentences, copy_and_say, dialog};

pub async fn share(studio: Studio, id: ModelId) -> Option<()> {
    let version = studio.store.workspace.read_untracked().current(&id)?.clone();
    let (name, title) = (&version.identity.name, format!("Share {}", version.identity.name));
    if version.model.is_none() {
        dialog::tell(title, "Its text has errors. Fix them first, or download the model as it is.").await;
        return None;
    }
    let project = super::project_text(&studio.store.workspace.read_untracked(), Some(&id));
    let Shared { text, dependencies, packed } = or_tell(worker::run(Share { project }).await).await?;
    let others = match dependencies.len() {
        0 => String::new(),
        1..=5 => format!(" and what it depends on: {}", listed(&dependencies, "and")),
        count => format!(" and the {} that it depends on", counted(count, "model")),
    };
    let contents = view! { <p>{format!("It holds {name}{others}. It has no samples and no secrets.")}</p> };
    let Some(link) = packed.map(|packed| Route::sharing(&packed)) else {
        let why = format!(
            "This is past the limit of {LINK_LIMIT} characters for a link, which mail and chat would cut short. Send the file instead."
        );
        dialog::choose(title, view! { <p>{why}</p> {contents} }, &[((), "Download the file")]).await?;
        files::download_text(&format!("{name}.json"), &text);
        return Some(());
    };
    let select = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let body = view! {
        <p>"The model is in the link itself, so anyone who has the link can read it, and no server sees it."</p>
        {contents}
        <input type="text" readonly aria-label="Link" value=link.clone() on:focus=select />
    };
    dialog::choose(title, body, &[((), "Copy the link")]).await?;
    copy_and_say(link);
    Some(())
}

/// Nothing of the user's is replaced: a model whose name is taken gets a number.
pub async fn receive(studio: Studio, packed: String) -> Option<()> {
    let text = text::take_secrets(&or_tell(worker::run(Receive { packed }).await).await?, String::new).0;
    let errors = shell::errors_of(&text).await?;
    let (mut project, models) = shell::separate(&text, &errors).await?;
    let line =
        |Incoming { version, .. }: &Incoming| format!("{} › {}", version.identity.namespace, version.identity.name);
    let (sentences, first) = (models.iter().map(line).collect(), models.first()?.version.text().to_string());
    let (is_empty, clashes) = studio.store.workspace.with_untracked(|it| (it.is_empty(), it.clashes(&models).len()));
    let clash = (clashes > 0).then(|| {
        format!(
            " This project has {} of the same name. Yours stay as they are, and these get a number.",
            counted(clashes, "other model")
        )
    });
    let body = view! {
        <p>"Nothing has been added yet." {clash}</p>
        <Sentences sentences />
        <pre class="code" tabindex="0" aria-label="The shared model">{first}</pre>
    };
    let choices = [(true, "Open as a new project"), (false, "Add to this project")];
    if dialog::choose("Someone shared a model", body, &choices[usize::from(is_empty)..]).await? {
        studio.switch_to(browser::unique_id()).await?;
    } else {
        project.name.clear();
    }
    shell::add(studio, &project, models, OnClash::KeepBoth, Handover::default()).await;
    Some(())
}
