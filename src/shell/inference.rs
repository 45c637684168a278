//! From messages to a new payload schema.

use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::payload::{SAMPLES_LIMIT, Schema};
use schemawright_core::project::Folder;
use schemawright_core::wording::{counted, listed};
use schemawright_worker::{Decode, Infer, Inferred};
use schemawright_workspace::Version;
use web_sys::File;

use super::open::{about, or_tell};
use super::{Handover, Page, Studio, folders};
use crate::browser::{files, worker};
use crate::editor::Mode;
use crate::widgets::{Notes, dialog, with_progress};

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

/// Infers a schema, with progress and Cancel if that takes a while. None once the user knows why there is none.
pub async fn infer(data: &[File], framing: Option<schemawright_core::input::Framing>) -> Option<Inferred> {
    let job = Infer { stem: data.first().map_or_default(files::stem), framing };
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
