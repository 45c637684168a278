//! Everything that is opened, dropped or pasted: our own files open, other formats are previewed, and data is offered for
//! inference.

use std::collections::BTreeMap;

use schemawright_core::model::Kind;
use schemawright_formats::import::Source;
use schemawright_worker::{Content, Decode, Job, Outcome, Recognise};
use web_sys::File;

use super::{Studio, ours};
use crate::browser::worker;
use crate::editor::kinds;
use crate::exchange::Errand;
use crate::widgets::dialog;

pub async fn files(studio: Studio, files: Vec<File>) -> Option<()> {
    studio.store.opened().await;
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

pub async fn about<J: Job>(file: &File, job: J) -> Outcome<J> {
    worker::run_on(job, std::slice::from_ref(file), |_| ()).await.map_err(|why| format!("{}: {why}", file.name()))
}

pub async fn or_tell<T>(outcome: Result<T, String>) -> Option<T> {
    if let Err(why) = &outcome {
        dialog::tell("This cannot be read", why.clone()).await;
    }
    outcome.ok()
}
