//! Generated text, to read, copy and download.

use icondata_lu::{LuCopy, LuDownload};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Icon, toast};
use crate::browser::{self, files};

/// More than this is slow to lay out, and nobody reads it in a panel.
const SHOWN_BYTES: usize = 60_000;

#[component]
pub fn CodeView(text: Signal<String>, file_name: Signal<String>, children: Children) -> impl IntoView {
    let shown = move || {
        text.with(|text| match text.split_at(text.floor_char_boundary(SHOWN_BYTES)) {
            (all, "") => all.to_owned(),
            (start, _) => format!("{start}\n… Copy or download for the rest."),
        })
    };
    let is_empty = move || text.read().is_empty();
    view! {
        <div class="toolbar">
            {children()} <span class="spacer"></span> <button disabled=is_empty on:click=move |_| copy_and_say(text.get())>
                <Icon icon=LuCopy />
                "Copy"
            </button> <button disabled=is_empty on:click=move |_| files::download_text(&file_name.get(), &text.get())>
                <Icon icon=LuDownload />
                "Download"
            </button>
        </div>
        <pre class="code" tabindex="0">
            {shown}
        </pre>
    }
}

pub fn copy_and_say(text: String) {
    spawn_local(async move {
        toast(if browser::copy(&text).await { "Copied." } else { "The browser would not copy. Download it instead." });
    });
}
