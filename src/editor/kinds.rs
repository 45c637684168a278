//! The views of each kind of model. A kind's code is fetched when it is first shown, so that the first load does not grow
//! with the number of kinds.

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::wasm_split::SplitLoaderError;
use schemawright_core::model::Kind;
use web_sys::File;

use super::Editing;
use crate::browser::task::spawn_owned;
use crate::shell::{Page, Studio};
use crate::widgets::{afresh, toast};
use crate::{definition, entity, extension, payload, staging, table};

const UNLOADED: &str = "A part of the studio could not be loaded. Your work is kept; reload the page to try again.";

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

/// All that only `$views` leads to goes into the part `$name`, where the page is split.
macro_rules! part_of_page {
    ($name:ident, $views:path) => {
        #[cfg(split)]
        #[leptos::wasm_split::wasm_split($name, wasm_split_path = leptos::wasm_split, fallible)]
        fn $name() -> Result<Views, SplitLoaderError> {
            Ok($views())
        }

        #[cfg(not(split))]
        fn $name() -> impl Future<Output = Result<Views, SplitLoaderError>> {
            std::future::ready(Ok($views()))
        }
    };
}

part_of_page!(payloads, payload::views);
part_of_page!(tables, table::views);
part_of_page!(definitions, definition::views);
part_of_page!(entities, entity::views);
part_of_page!(stagings, staging::views);
part_of_page!(extensions, extension::views);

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

/// Draws once the kind's code is there.
pub fn with_views(kind: Kind, draw: impl FnOnce(Views) -> AnyView + 'static) -> AnyView {
    let (loaded, draw) = (RwSignal::new(None), StoredValue::new_local(Some(draw)));
    spawn_owned(async move { loaded.set(Some(load(kind).await)) });
    afresh(move || match loaded.get()? {
        Some(views) => draw.try_update_value(Option::take)?.map(|draw| untrack(|| draw(views))),
        None => Some(view! { <p class="empty-state">{UNLOADED}</p> }.into_any()),
    })
}

pub async fn import(kind: Kind, studio: Studio, files: Vec<File>) -> Option<()> {
    (load(kind).await.ok_or(UNLOADED).map_err(toast).ok()?.import)(studio, files).await
}
