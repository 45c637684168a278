//! What surrounds the editors: projects, navigation, commands, and the ways in and out.

mod commands;
mod download;
mod example;
mod folders;
mod header;
mod inference;
mod keeping;
mod navigation;
mod open;
mod own_files;
mod palette;
mod projects;
mod rescue;
mod route;
mod storage_notices;
mod studio;
mod warm_up;
mod welcome;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use schemawright_core::model::Kind;

pub use self::download::{download_everything, download_model};
pub use self::folders::{
    ask_identity, delete_model, duplicate_model, new_message_type, new_model, new_schema, start_model,
};
pub use self::inference::{as_samples, infer, is_small, offer_inference, open_inferred};
pub use self::navigation::icon;
pub use self::open::{or_tell, text_of};
pub use self::own_files::{add, errors_of, import_models, ours, read_all, separate};
pub use self::route::{Link, Page, Route};
pub use self::studio::{Handover, Pane, Studio};
use crate::browser::{self, files, preferences, task};
use crate::editor::{Editor, kinds};
use crate::widgets::{Divider, Tabs, Toasts, afresh, dialog};

#[component]
pub fn App() -> impl IntoView {
    let studio = Studio::new();
    provide_context(studio);
    rescue::stand_by(studio.store);
    preferences::restore_theme();
    listen(studio);
    spawn_local(async move {
        studio.store.connect().await;
        studio.follow_address().await;
    });

    // A page is drawn afresh in another project, and gives way to the welcome when its subject is gone.
    let shown = Memo::new(move |_| {
        let page = Some(studio.page.get()).filter(|page| page.exists_in(&studio.store.workspace.read()));
        studio.store.project.get().map(|project| ((project, studio.visits.get()), page.unwrap_or_default()))
    });
    let page = move || {
        shown.get().map(|(_, page)| match page {
            Page::Welcome => view! { <welcome::Welcome /> }.into_any(),
            Page::Folder(_) => kinds::with_views(Kind::Payload, |views| (views.list)(page)),
            Page::List(kind) => kinds::with_views(kind, |views| (views.list)(page)),
            Page::Overview(overview) => overview.view(),
            Page::Model(id) => view! { <Editor id /> }.into_any(),
        })
    };
    let side = RwSignal::new(42.0);

    let shown_pane = move || <&str>::from(studio.pane.get());
    let panes = vec![(Pane::Navigation, "Models"), (Pane::Main, "Edit"), (Pane::Side, "Run")];
    view! {
        <div class="studio" data-pane=shown_pane>
            <header::Header />
            <storage_notices::StorageNotices />
            <navigation::Navigation />
            <main style=("--side", move || format!("{}%", side.get()))>{afresh(page)} <Divider share=side /></main>
            <nav class="pane-switch" aria-label="Panes">
                <Tabs label="Panes" tabs=panes selected=studio.pane />
            </nav>
            <Toasts />
        </div>
    }
}

fn listen(studio: Studio) {
    warm_up::listen();
    window_event_listener(ev::popstate, move |_| {
        // An answer would reach a page, or a project, that the question was not about.
        dialog::cancel_all();
        spawn_local(studio.follow_address());
    });
    window_event_listener(ev::keydown, move |event| commands::on_key(studio, &event));
    window_event_listener(ev::beforeunload, move |event| {
        if studio.store.is_at_risk() {
            event.prevent_default();
        }
    });
    // A phone may end a hidden tab without a word.
    window_event_listener(ev::visibilitychange, move |_| spawn_local(studio.store.flush()));
    window_event_listener(ev::dragover, |event| {
        if files::is_dragging_files(&event) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        if files::is_dragging_files(&event) && !event.default_prevented() {
            event.prevent_default();
            task::spawn(open::files(studio, files::dropped(&event)));
        }
    });
    window_event_listener(ev::paste, move |event| {
        let is_free = !browser::is_typing(&event) && browser::closest(&event, "dialog").is_none();
        if let Some(clipboard) = event.clipboard_data().filter(|_| is_free) {
            let text = clipboard.get_data("text/plain").ok().filter(|text| !text.trim().is_empty());
            let pasted = text.map_or_else(|| files::listed(clipboard.files()), |text| vec![files::pasted(&text)]);
            task::spawn(open::files(studio, pasted));
        }
    });
}
