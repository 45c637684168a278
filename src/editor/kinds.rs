//! The views of each kind of model. A kind's code is fetched when it is first shown, so that the first load does not grow
//! with the number of kinds.

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use schemawright_core::model::Kind;
use web_sys::File;

use super::Editing;
use crate::shell::{Page, Studio};
use crate::widgets::lazy::{UNLOADED, part_of_page, when_loaded};
use crate::widgets::toast;
use crate::{definition, entity, extension, payload, staging, table};

#[derive(Clone, Copy)]
pub struct Views {
    pub form: fn(Editing) -> AnyView,
    /// The panels beside the form, with files to try the model on.
    pub side: fn(Editing, Vec<File>) -> AnyView,
    /// A page that lists models of the kind.
    pub list: fn(Page) -> AnyView,
    /// Makes models of files in another format.
    pub import: fn(Studio, Vec<File>) -> LocalBoxFuture<'static, Option<()>>,
}

part_of_page!(payloads: Views = payload::views);
part_of_page!(tables: Views = table::views);
part_of_page!(definitions: Views = definition::views);
part_of_page!(entities: Views = entity::views);
part_of_page!(stagings: Views = staging::views);
part_of_page!(extensions: Views = extension::views);

async fn load(kind: Kind) -> Option<Views> {
    match kind {
        Kind::Payload => payloads().await.ok(),
        Kind::Table => tables().await.ok(),
        Kind::Definition => definitions().await.ok(),
        Kind::Entity => entities().await.ok(),
        Kind::Staging => stagings().await.ok(),
        Kind::Extension => extensions().await.ok(),
    }
}

pub fn with_views(kind: Kind, draw: impl FnOnce(Views) -> AnyView + 'static) -> AnyView {
    when_loaded(load(kind), draw)
}

pub async fn import(kind: Kind, studio: Studio, files: Vec<File>) -> Option<()> {
    (load(kind).await.ok_or(UNLOADED).map_err(toast).ok()?.import)(studio, files).await
}
