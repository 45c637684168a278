//! Publishes a message, and shows who receives it and what they get.

use icondata_lu::LuSend;
use leptos::prelude::*;
use schemawright_core::definition::{Delivery, Endpoint, Role};
use schemawright_core::wording::{counted, listed};
use schemawright_worker::Publish;

use super::watch;
use crate::browser::worker;
use crate::editor::Editing;
use crate::widgets::{Choice, Icon, Sentences, TextArea, afresh};

#[component]
pub fn Publishing(editing: Editing, message: RwSignal<String>, sends_at_once: bool) -> impl IntoView {
    if message.read_untracked().is_empty() {
        let samples = untrack(|| editing.version.read().model.as_ref().and_then(|model| model.samples()).cloned())
            .unwrap_or_default();
        message.set(
            samples.lines().find(|line| line.starts_with('{') && line.ends_with('}')).unwrap_or_default().to_owned(),
        );
    }
    let (types, chosen) = (watch(editing, |definition, _| definition.transaction_types.clone()), RwSignal::new(0));
    let transaction_type = Memo::new(move |_| types.read().get(chosen.get()).or(types.read().first()).cloned());
    let publishers = watch(editing, move |_, library| {
        let names: Vec<_> = library
            .endpoints_of(&transaction_type.get().unwrap_or_default(), Role::Publisher)
            .map(Endpoint::to_string)
            .collect();
        if names.is_empty() {
            "No endpoint publishes this.".to_owned()
        } else {
            format!("Comes from {}.", listed(&names, "and"))
        }
    });
    // A result is shown only for the message and the type that it is of.
    let pending = Memo::new(move |_| transaction_type.get().map(|name| (name, message.get())));
    let sent = RwSignal::new(pending.get_untracked().filter(|_| sends_at_once));
    let delivery = worker::derive(move || {
        let (transaction_type, message) = sent.get()?;
        Some(Publish { project: editing.sound_project()?, transaction_type, message })
    });
    let result = move || match delivery
        .get()
        .filter(|_| sent.get().is_some() && sent.get() == pending.get() && !editing.has_errors())?
    {
        Ok(delivery) => Some(delivered(delivery)),
        Err(why) => Some(view! { <p class="summary bad">{why}</p> }.into_any()),
    };
    let choice = move || {
        let options = types.get().into_iter().enumerate().collect();
        view! { <Choice options value=chosen on_change=move |index| chosen.set(index) attr:aria-label="Publish as" /> }
    };
    view! {
        <Show
            when=move || transaction_type.read().is_some()
            fallback=|| view! { <p class="empty-state">"An incomplete definition cannot be published. Add a transaction type."</p> }
        >
            <div class="publishing" data-own-undo>
                <TextArea value=message on_input=move |text| message.set(text) attr:aria-label="Message to publish" attr:placeholder="Paste one message, or make one in the chat form" />
                <div class="toolbar">
                    {afresh(choice)}
                    <button class="primary" disabled=move || editing.has_errors() || message.read().trim().is_empty() on:click=move |_| sent.set(pending.get())>
                        <Icon icon=LuSend />
                        "Publish"
                    </button>
                    <span class="hint">{publishers}</span>
                </div>
                <section aria-label="Delivery" aria-live="polite">{afresh(result)}</section>
            </div>
        </Show>
    }
}

fn delivered(Delivery { report, receivers, envelope, notes }: Delivery) -> AnyView {
    if report.invalid > 0 {
        let sentences = report.violations.iter().map(|it| format!("{} {}", it.path, it.message)).collect();
        return view! { <p class="summary bad">"Nobody receives it, since it does not fit the definition."</p> <Sentences sentences /> }.into_any();
    }
    let receiver =
        |it: &Endpoint| if it.extension.is_empty() { it.to_string() } else { format!("{it}, in {}", it.extension) };
    view! {
        <p class="summary" class:good=!receivers.is_empty()>{format!("Received by {}.", counted(receivers.len(), "subscriber"))}</p>
        <ul class="receivers" aria-label="Receivers">{receivers.iter().map(|it| view! { <li>{receiver(it)}</li> }).collect_view()}</ul>
        <Sentences sentences=notes />
        <pre class="code" tabindex="0">{envelope}</pre>
    }
    .into_any()
}
