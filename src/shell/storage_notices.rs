//! What the user must know when storage is not working.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::keeping::UpdateNotice;
use super::{Studio, download};
use crate::store::Status;
use crate::widgets::{Notice, Tone};

#[component]
pub fn StorageNotices() -> impl IntoView {
    let studio = Studio::get();
    let status = Memo::new(move |_| studio.store.status.get());
    let notice = move || {
        match status.get() {
        Status::Stored | Status::Writing => ().into_any(),
        Status::Blocked => view! {
            <Notice tone=Tone::Warning>
                <p>"Another Schemawright tab is holding the storage. Close it, and this one will go on."</p>
            </Notice>
        }
        .into_any(),
        Status::Failed(why) => view! {
            <Notice tone=Tone::Error>
                <p>{why} " Your changes stay in this tab's memory: download them before you close it."</p>
                <button on:click=move |_| download::download_everything(&studio.store.workspace.read_untracked())>"Download my work"</button>
                <button on:click=move |_| spawn_local(studio.store.try_again())>"Try again"</button>
            </Notice>
        }
        .into_any(),
    }
    };
    view! { <div class="storage-notices">{notice} <UpdateNotice /></div> }
}
