//! What the editors of all kinds share: the form and text views, the problems, and Save, Cancel and Reset.

mod editing;
mod export_panels;
mod field_grid;
pub mod inputs;
pub mod kinds;
mod model_list;
mod part;
mod problems;
mod remembered;
mod save;
mod text_mode;
mod used_by;

use leptos::prelude::*;
use schemawright_workspace::ModelId;

pub use self::editing::{Editing, Target, check};
pub use self::export_panels::{JsonSchemaPanel, SqlPanel, WithoutErrors};
pub use self::field_grid::FieldGrid;
pub use self::model_list::ModelList;
pub(crate) use self::part::part;
pub use self::part::{Part, Root};
pub use self::remembered::remembered;
pub use self::save::{cancel, confirm_retyping, keeps_comments, reset, rows_at_stake, save};
use crate::browser::task;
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
    let kind = Memo::new(move |_| editing.version.read().identity.kind());
    let view = Memo::new(move |_| {
        (studio.mode.get(), (studio.mode.get() == Mode::Form && editing.is_readable()).then(|| kind.get()))
    });
    let files = StoredValue::new_local(handover.files);
    let side = move || {
        let files = std::mem::take(&mut *files.write_value());
        kinds::with_views(kind.get(), move |views| (views.side)(editing, files))
    };
    let body = move || match view.get() {
        (Mode::Text, _) => view! { <text_mode::TextMode editing /> }.into_any(),
        (Mode::Form, Some(kind)) => kinds::with_views(kind, move |views| (views.form)(editing)),
        (Mode::Form, None) => view! {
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
        {afresh(side)}
    })
}

#[component]
fn Heading(editing: Editing) -> impl IntoView {
    let identity = Memo::new(move |_| editing.version.read().identity.clone());
    let home = Memo::new(move |_| (Page::around(&identity.read()), identity.read().namespace.to_string()));
    view! {
        <div class="pane-heading">
            {afresh(move || {
                view! {
                    <Link to=home.get().0 attr:class="crumb">
                        {home.get().1}
                    </Link>
                }
            })} <h1>{move || identity.get().name}</h1> <span class="spacer"></span>
            <used_by::UsedBy editing />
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
        <Show when=move || editing.failure.read().is_some()>
            <Notice tone=Tone::Error>
                <p>{editing.failure}</p>
                <button on:click=move |_| editing.retry.notify()>"Check again"</button>
            </Notice>
        </Show>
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
