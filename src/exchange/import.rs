//! Other formats in: a preview of what was read, approximated and skipped, and then one undo step.

use icondata_lu::LuFilePlus;
use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_formats::gluesync;
use schemawright_formats::import::Source;
use schemawright_worker::{Import, Imported};
use schemawright_workspace::{Incoming, Version};
use web_sys::File;

use crate::browser::worker;
use crate::shell::{self, Handover, Studio};
use crate::widgets::dialog::{self, Answer};
use crate::widgets::{Account, FileButton, Notice, Tone, toast, with_progress};

enum Decision {
    Add,
    /// Those that references lead to.
    AddFiles(Vec<File>),
    /// It only looked like a schema.
    TakeAsMessages,
}

pub async fn preview(studio: Studio, source: Source, mut files: Vec<File>) -> Option<()> {
    if source == Source::Gluesync {
        return configurations(studio, &files).await;
    }
    loop {
        let job = Import { source, names: files.iter().map(File::name).collect() };
        let imported =
            with_progress("Reading the schema", async |progress| worker::run_on(job, &files, progress).await).await?;
        match ask(source, imported.clone()).await? {
            Decision::AddFiles(more) => files.extend(more),
            Decision::TakeAsMessages => return shell::offer_inference(studio, files).await,
            Decision::Add => {
                let incoming = |text: &String| Incoming { version: Version::read(text, None), is_sound: true };
                let models: Vec<Incoming> = imported.ok()?.texts.iter().map(incoming).collect();
                let added = counted(models.len(), "model");
                shell::import_models(studio, models, Handover::default()).await?;
                toast(format!("Imported {added}, as one step that can be undone."));
                return Some(());
            }
        }
    }
}

/// They are read in the page, so that their credentials go nowhere else.
async fn configurations(studio: Studio, files: &[File]) -> Option<()> {
    for file in files {
        let project = shell::or_tell(gluesync::import(&shell::text_of(file).await?)).await?;
        let line = |model: &Model| match model.extension() {
            Some(it) => format!(
                "{}, which become secure settings of the extension {}",
                counted(it.secure_settings.len(), "credential"),
                it.name
            ),
            None => format!("The entity {}", model.identity().name),
        };
        let models = text::read(&text::take_secrets(&project, String::new).0).file.map(|it| it.into_project().models);
        ask(
            Source::Gluesync,
            Ok(Imported { read: models.iter().flatten().map(line).collect(), ..Imported::default() }),
        )
        .await?;
        shell::ours(studio, &project).await?;
    }
    Some(())
}

async fn ask(source: Source, imported: Result<Imported, String>) -> Option<Decision> {
    let title = format!("Import {}", source.label());
    dialog::show("dialog import", title, move |answer| view! { <Preview source imported answer /> }.into_any()).await
}

#[component]
fn Preview(source: Source, imported: Result<Imported, String>, answer: Answer<Decision>) -> impl IntoView {
    let is_read = imported.is_ok();
    let body = match imported {
        Ok(Imported { read, remarks, .. }) => {
            let is_whole = remarks.is_empty().then(|| view! { <p>"Nothing was approximated or skipped."</p> });
            view! { <Account read remarks /> {is_whole} }.into_any()
        }
        Err(why) => view! { <Notice tone=Tone::Error><p>{why}</p></Notice> }.into_any(),
    };
    let of_json = matches!(source, Source::JsonSchema | Source::Frictionless).then(|| {
        view! {
            <FileButton label="Add referenced files" icon=LuFilePlus on_files=move |files| answer.give(Decision::AddFiles(files)) />
            <button on:click=move |_| answer.give(Decision::TakeAsMessages)>"Read as a message"</button>
        }
    });
    view! {
        <div class="dialog-body">{body}</div>
        <div class="dialog-buttons">
            {of_json}
            <span class="spacer"></span>
            <button on:click=move |_| answer.cancel()>"Cancel"</button>
            <button class="primary" autofocus disabled=!is_read on:click=move |_| answer.give(Decision::Add)>"Add to the project"</button>
        </div>
    }
}
