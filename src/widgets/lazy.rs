//! The parts of the page that are fetched when they are first shown.

use leptos::prelude::*;
use schemawright_worker::Pace;

use super::afresh;
use crate::browser::task::spawn_owned;

pub const UNLOADED: &str = "A part of the studio could not be loaded. Your work is kept; reload the page to try again.";

/// All that only `$views` leads to goes into the part `$name`, where the page is split.
macro_rules! part_of_page {
    ($name:ident: $type:ty = $views:path) => {
        #[cfg(split)]
        #[leptos::wasm_split::wasm_split($name, wasm_split_path = leptos::wasm_split, fallible)]
        fn $name() -> Result<$type, leptos::wasm_split::SplitLoaderError> {
            Ok($views())
        }

        #[cfg(not(split))]
        fn $name() -> impl Future<Output = Result<$type, leptos::wasm_split::SplitLoaderError>> {
            std::future::ready(Ok($views()))
        }
    };
}
pub(crate) use part_of_page;

/// Draws once the code is there.
pub fn when_loaded<T: Copy + Send + Sync + 'static>(
    load: impl Future<Output = Option<T>> + 'static,
    draw: impl FnOnce(T) -> AnyView + 'static,
) -> AnyView {
    let (loaded, draw) = (RwSignal::new(None), StoredValue::new_local(Some(draw)));
    let mut pace = Pace::start();
    spawn_owned(async move {
        // To start a fetch can take a while too.
        pace.breathe().await;
        let views = load.await;
        // The views that waited for one part are drawn in a task each, since code is slow the first time that it runs.
        pace.breathe().await;
        loaded.set(Some(views));
    });
    afresh(move || match loaded.get()? {
        Some(views) => draw.try_update_value(Option::take)?.map(|draw| untrack(|| draw(views))),
        None => Some(view! { <p class="empty-state">{UNLOADED}</p> }.into_any()),
    })
}
