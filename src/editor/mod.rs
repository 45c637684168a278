//! What the editors of all kinds share: the form and text views, the problems, and Save, Cancel and Reset.

mod editing;
mod problems;
mod save;
mod text_mode;

use leptos::prelude::*;
use schemawright_workspace::ModelId;

pub use self::editing::{Editing, Target};
pub use self::save::{cancel, confirm_retyping, keeps_comments, reset, save};
use crate::browser::task;
use crate::payload;
use crate::shell::{Link, Page, Studio};
use crate::widgets::{Notes, Notice, Tabs, Tone, afresh};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Form,
    Text,
}

#[component]
pub fn Editor(id: ModelId) -> impl IntoView {
    let studio = Studio::get();
    let handover = studio.take_handover();
    let editing = Editing::new(studio, id, &handover)?;
    let view = Memo::new(move |_| (studio.mode.get(), studio.mode.get() == Mode::Text || editing.is_readable()));
    let body = move || match view.get() {
        (Mode::Text, _) => view! { <text_mode::TextMode editing /> }.into_any(),
        (Mode::Form, true) => view! { <payload::Form editing /> }.into_any(),
        (Mode::Form, false) => view! {
            <div class="empty-state">
                <p>"The text has errors that a form cannot show. It is kept just as you left it."</p>
                <button on:click=move |_| studio.mode.set(Mode::Text)>"Fix the text"</button>
            </div>
        }
        .into_any(),
    };
    Some(view! {
        <section class="pane editor" aria-label="Editor">
            <Heading editing />
            <Notices editing />
            {afresh(body)}
            <problems::Problems editing />
            <Footer editing />
        </section>
        <payload::Side editing files=handover.files />
    })
}

#[component]
fn Heading(editing: Editing) -> impl IntoView {
    let identity = Memo::new(move |_| editing.version.read().identity.clone());
    let folder = Memo::new(move |_| identity.read().folder());
    view! {
        <div class="pane-heading">
            {afresh(move || {
                view! {
                    <Link to=Page::Folder(folder.get()) attr:class="crumb">
                        {folder.get().to_string()}
                    </Link>
                }
            })} <h1>{move || identity.get().name}</h1> <span class="spacer"></span>
            <Tabs
                label="View"
                tabs=vec![(Mode::Form, "Form"), (Mode::Text, "Text")]
                selected=editing.studio.mode
                attr:data-look="switch"
            />
        </div>
    }
}

#[component]
fn Notices(editing: Editing) -> impl IntoView {
    let is_stale = Memo::new(move |_| editing.studio.store.workspace.read().is_stale(&editing.id()));
    view! {
        <Show when=move || is_stale.get()>
            <Notice tone=Tone::Warning>
                <p>"Another tab has changed this model. Your edit is kept here as a draft."</p>
                <button on:click=move |_| task::spawn(save(editing.studio, editing.id()))>"Decide"</button>
            </Notice>
        </Show>
        <Show when=move || !editing.notes.read().is_empty()>
            <Notice tone=Tone::Info>
                <div>
                    <p>"The samples did not settle everything:"</p>
                    {move || view! { <Notes notes=editing.notes.get() /> }}
                </div>
                <button on:click=move |_| editing.notes.set(Vec::new())>"Dismiss"</button>
            </Notice>
        </Show>
    }
}

#[component]
fn Footer(editing: Editing) -> impl IntoView {
    let studio = editing.studio;
    let has_draft = Memo::new(move |_| studio.store.workspace.read().has_draft(&editing.id()));
    view! {
        <div class="editor-footer">
            <problems::Count editing />
            <span class="spacer"></span>
            <button
                title="Discard the changes and stay"
                disabled=move || !has_draft.get()
                on:click=move |_| reset(studio, editing.id())
            >
                "Reset"
            </button>
            <button title="Discard the changes and leave" on:click=move |_| cancel(studio, editing.id())>
                "Cancel"
            </button>
            <button
                class="primary"
                title=move || editing.has_errors().then_some("Fix the errors first")
                disabled=move || !has_draft.get() || editing.has_errors()
                on:click=move |_| task::spawn(save(studio, editing.id()))
            >
                "Save"
            </button>
        </div>
    }
}
