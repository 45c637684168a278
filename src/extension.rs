//! The editor of host type extensions, with their secure settings.

use icondata_lu::{LuEye, LuEyeOff};
use leptos::html::Div;
use leptos::prelude::*;
use schemawright_core::extension::{Deployment, SecureSetting};
use schemawright_core::model::{Kind, Model};
use schemawright_core::text::Secret;
use schemawright_core::wording::counted;
use strum::VariantArray;

use crate::browser::task::spawn_owned;
use crate::browser::unique_id;
use crate::editor::kinds::Views;
use crate::editor::{Editing, ModelList, Part, inputs, part};
use crate::shell::Studio;
use crate::widgets::{Icon, Labelled, Notice, Sentences, Tone};

pub fn views() -> Views {
    Views { form, side: |editing, _| side(editing), list: |_| list(), import: |_, _| Box::pin(async { None }) }
}

fn form(editing: Editing) -> AnyView {
    let (extension, form) = (Part::of(editing, Model::extension, Model::extension_mut), NodeRef::<Div>::new());
    inputs::reveal_in(form, editing, |_| false);
    let shows_all = RwSignal::new(false);
    let about = ["Secure Settings", "Values are encrypted, and stay in this browser.", "Add setting"];
    let settings =
        inputs::list(about, part!(extension.secure_settings as "secureSettings"), move |it| setting(it, shows_all));
    view! {
        <div class="form extension-form" node_ref=form>
            <div class="schema-fields">
                {inputs::text("Extension name", "", part!(extension.name))}
                {inputs::choice("Deployment method", part!(extension.deployment), Deployment::VARIANTS, Deployment::label)}
                {inputs::text("Description", "", part!(extension.description))}
            </div>
            <div class="groups">
                {settings}
                <div class="toolbar">
                    <button on:click=move |_| shows_all.set(true)>"View All"</button>
                    <button on:click=move |_| shows_all.set(false)>"Hide All"</button>
                </div>
            </div>
        </div>
    }
    .into_any()
}

/// A stored value is in the page only while it is viewed.
fn setting(setting: Part<SecureSetting>, shows_all: RwSignal<bool>) -> AnyView {
    let (store, secret) = (setting.root.studio.store, part!(setting.secret));
    let (id, is_shown, is_kept) = (secret.watch(String::clone), RwSignal::new(false), RwSignal::new(true));
    let (value, typed_id) = (RwSignal::new(String::new()), RwSignal::new(None::<String>));
    let is_left = StoredValue::new(false);
    Effect::new(move || is_shown.set(shows_all.get()));
    // When a setting is removed, this row passes to the next one, which nobody asked to view.
    Effect::new(move || {
        if typed_id.get_untracked() != Some(id.get()) {
            is_shown.set(shows_all.get_untracked());
        }
    });
    Effect::new(move || {
        let (id, is_shown) = (id.get(), is_shown.get());
        store.secrets.track();
        if typed_id.get().as_ref() != Some(&id) {
            value.set(String::new());
            spawn_owned(async move {
                let kept = store.secret(&id).await;
                is_kept.set(kept.is_some());
                value.set(kept.filter(|_| is_shown).unwrap_or_default());
            });
        }
    });
    let on_input = move |event| {
        // A value that is entered again takes the id that waits for it, and so leaves the model as it is.
        let is_same =
            (typed_id.get() == Some(id.get()) && !is_left.get_value()) || (!is_kept.get() && !id.read().is_empty());
        let own = if is_same { id.get() } else { Secret::id(&unique_id()) };
        is_left.set_value(false);
        value.set(event_target_value(&event));
        is_kept.set(!value.read().is_empty());
        typed_id.set(Some(own.clone()));
        secret.type_in(own.clone());
        store.keep_secrets(vec![Secret { id: own, value: value.get() }]);
    };
    // A value that has been saved must stay as it is, so that Cancel can go back to it.
    let has_draft = Memo::new(move |_| store.workspace.read().has_draft(&setting.root.id()));
    Effect::new(move || {
        if !has_draft.get() {
            typed_id.set(None);
        }
    });
    let placeholder = move || match (is_kept.get(), id.read().is_empty()) {
        (_, true) => "no value yet",
        (true, _) => "••••••••",
        (false, _) => "enter it again",
    };
    view! {
        {inputs::text("Setting name", "ApiKey", part!(setting.name))}
        <Labelled label="Value" wide=true>
            <input
                type=move || if is_shown.get() { "text" } else { "password" }
                autocomplete="new-password"
                spellcheck="false"
                placeholder=placeholder
                prop:value=value
                on:input=on_input
                on:blur=move |_| _ = is_left.try_set_value(true)
            />
        </Labelled>
        <button on:click=move |_| is_shown.set(!is_shown.get())>
            <Icon icon=Signal::derive(move || if is_shown.get() { LuEyeOff } else { LuEye }) />
            {move || if is_shown.get() { "Hide" } else { "View" }}
        </button>
    }
    .into_any()
}

fn side(editing: Editing) -> AnyView {
    let users = move || {
        let (workspace, id) = (editing.studio.store.workspace.read(), editing.id());
        let (name, settings) = (workspace.saved(&id).map(|saved| &saved.identity.name), workspace.settings());
        let sentences: Vec<_> =
            settings.endpoints.iter().filter(|it| Some(&it.extension) == name).map(ToString::to_string).collect();
        let none = sentences.is_empty().then_some("None does. An endpoint can name it, beside the schema definitions.");
        view! { <Sentences sentences /> <p>{none}</p> }
    };
    view! {
        <section class="pane side" aria-label="Run">
            <Missing />
            <div class="obstacle">
                <h2>"Endpoints that run here"</h2>
                {users}
                <h2>"What protects the values"</h2>
                <p>"They are stored encrypted, and are in no text, download or link. Anyone who can use this browser profile can still view them here."</p>
            </div>
        </section>
    }
    .into_any()
}

fn list() -> AnyView {
    let cells = |model: &Model| {
        let cells = model
            .extension()
            .map(|it| vec![it.deployment.label().to_owned(), counted(it.secure_settings.len(), "setting")]);
        cells.unwrap_or_default()
    };
    view! {
        <ModelList kind=Kind::Extension headings=&["Name", "Deployment method", "Secure Settings"] cells>
            <Missing />
        </ModelList>
    }
    .into_any()
}

/// The settings of the whole project that have no value in this browser.
#[component]
fn Missing() -> impl IntoView {
    let (store, missing) = (Studio::get().store, RwSignal::new(Vec::new()));
    Effect::new(move || {
        store.workspace.track();
        store.secrets.track();
        spawn_owned(async move { missing.set(store.missing_secrets().await) });
    });
    view! {
        <Show when=move || !missing.read().is_empty()>
            <Notice tone=Tone::Warning>
                <div>
                    <p>"These have no value in this browser. Enter them again:"</p>
                    {move || view! { <Sentences sentences=missing.get() /> }}
                </div>
            </Notice>
        </Show>
    }
}
