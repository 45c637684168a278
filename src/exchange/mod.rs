//! The ways in and out other than our own files: other formats, links and backups. Their code is fetched on first use.

mod backup;
mod export;
mod import;
mod link;

use futures::future::LocalBoxFuture;
use schemawright_core::project::Project;
use schemawright_core::text;
use schemawright_formats::import::Source;
use schemawright_workspace::{ModelId, Workspace};
use web_sys::File;

use crate::shell::Studio;
use crate::widgets::lazy::{UNLOADED, part_of_page};
use crate::widgets::toast;

pub enum Errand {
    Import(Source, Vec<File>),
    /// With the model that is open.
    Export(Option<ModelId>),
    Share(ModelId),
    /// What a link holds.
    Receive(String),
    BackUp,
    Restore(Vec<File>),
}

type Perform = fn(Studio, Errand) -> LocalBoxFuture<'static, Option<()>>;

part_of_page!(exchange: Perform = perform);

fn perform() -> Perform {
    |studio, errand| match errand {
        Errand::Import(source, files) => Box::pin(import::preview(studio, source, files)),
        Errand::Export(open) => Box::pin(export::show(studio, open)),
        Errand::Share(id) => Box::pin(link::share(studio, id)),
        Errand::Receive(packed) => Box::pin(link::receive(studio, packed)),
        Errand::BackUp => Box::pin(backup::download(studio)),
        Errand::Restore(files) => Box::pin(backup::restore(studio, files)),
    }
}

impl Errand {
    pub async fn run(self, studio: Studio) -> Option<()> {
        exchange().await.map_err(|_| toast(UNLOADED)).ok()?(studio, self).await
    }
}

/// A project file of the models as they are on the screen, with `first` in front.
fn project_text(workspace: &Workspace, first: Option<&ModelId>) -> String {
    let mut models = workspace.readable();
    models.sort_by_key(|(id, _)| Some(id) != first);
    text::join(
        models.iter().map(|(_, it)| &**it.text()),
        &Project { name: workspace.name().to_owned(), ..workspace.rules() },
    )
}
