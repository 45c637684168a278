//! The first page: paste anything, open the example, or start blank.

use icondata_lu::{LuFilePlus, LuLightbulb, LuTable2};
use leptos::prelude::*;
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::model::Kind;
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_worker::{Check, Infer};

use super::commands::Command;
use super::{Studio, folders, open};
use crate::browser::task::{self, debounce, spawn_owned};
use crate::browser::{files, worker};
use crate::editor::kinds;
use crate::widgets::{Icon, Notes, TextArea};

/// What the pasted text turned out to be.
#[derive(Clone)]
struct Recognised {
    sentence: String,
    notes: Vec<Diagnostic>,
    action: Option<&'static str>,
}

#[component]
pub fn Welcome() -> impl IntoView {
    let studio = Studio::get();
    let pasted = RwSignal::new(String::new());
    let recognised = RwSignal::new(None::<Recognised>);
    Effect::new(move || {
        let text = pasted.get();
        spawn_owned(async move {
            debounce().await;
            recognised.set(if text.trim().is_empty() { None } else { Some(recognise(text).await) });
        });
    });
    let verdict = move || {
        recognised.get().map(|Recognised { sentence, notes, action }| {
            let button = action.map(|action| {
                view! {
                    <button class="primary" on:click=move |_| task::spawn(take_in(studio, pasted.get()))>
                        {action}
                    </button>
                }
            });
            view! {
                <div class="recognised">
                    <p>{sentence}</p>
                    {button}
                </div>
                {(!notes.is_empty()).then(|| view! { <Notes notes /> })}
            }
        })
    };
    view! {
        <div class="welcome">
            <h1>"Model your data. Run the model on it."</h1>
            <p class="lead">
                "Describe what a device sends, a supplier delivers or a database holds, and try it on real messages and rows, to the last digit."
            </p>
            <TextArea
                value=pasted
                on_input=move |text| pasted.set(text)
                attr:aria-label="Paste anything"
                attr:placeholder="Paste JSON messages, CSV, SQL or a model here, or drop files anywhere"
                attr:data-own-undo=true
            />
            <div aria-live="polite">{verdict}</div>
            <div class="starts">
                <button on:click=move |_| Command::OpenExample.run(studio)>
                    <Icon icon=LuLightbulb />
                    <strong>"Open the example"</strong>
                    <span>"Two devices with one bad message to find, and the tables and definitions around them."</span>
                </button>
                <button on:click=move |_| Command::NewSchema.run(studio)>
                    <Icon icon=LuFilePlus />
                    <strong>"Start blank"</strong>
                    <span>"Build a schema item by item, or type it as text."</span>
                </button>
                <button on:click=move |_| Command::NewTable.run(studio)>
                    <Icon icon=LuTable2 />
                    <strong>"Start a table"</strong>
                    <span>"Type its fields, and write rows to it in a real SQLite."</span>
                </button>
            </div>
            <p class="fine-print">
                "Nothing leaves this browser. Your work is stored here, so download it to keep a copy."
            </p>
        </div>
    }
}

async fn recognise(text: String) -> Recognised {
    let recognised = if text::is_ours(&text) {
        let (kind, action) =
            if text::is_project(&text) { ("project", "Open project") } else { ("model", "Open model") };
        worker::run(Check { text: text::take_secrets(&text, String::new).0, surroundings: None }).await.map(
            |problems| Recognised {
                sentence: format!("Recognised a Schemawright {kind}, with {}.", counted(problems.len(), "problem")),
                notes: problems.into_iter().map(open::located).collect(),
                action: Some(action),
            },
        )
    } else if let Some((sentence, action)) = offer(open::kind_for("", &text)) {
        Ok(Recognised { sentence: sentence.to_owned(), notes: Vec::new(), action: Some(action) })
    } else {
        let job = Infer { stem: String::new(), framing: None };
        worker::run_on(job, &[files::from_text("", &text)], |_| ()).await.map(|inferred| Recognised {
            sentence: open::recognition(&inferred),
            notes: inferred.notes,
            action: Some("Infer a schema"),
        })
    };
    recognised.unwrap_or_else(|sentence| Recognised { sentence, notes: Vec::new(), action: None })
}

async fn take_in(studio: Studio, text: String) -> Option<()> {
    if text::is_ours(&text) {
        return open::ours(studio, &text).await;
    }
    let data = vec![files::from_text("", &text)];
    match open::kind_for("", &text) {
        Kind::Payload => {
            open::open_inferred(studio, &folders::current(studio), open::infer(&data, None).await?, data).await
        }
        kind => kinds::import(kind, studio, data).await,
    }
}

/// What is said of a text for a kind that reads it only once it is taken in, and the button for that.
fn offer(kind: Kind) -> Option<(&'static str, &'static str)> {
    match kind {
        Kind::Entity => Some((
            "Recognised a Gluesync configuration. Its credentials become secure settings.",
            "Import the entities",
        )),
        Kind::Table => Some(("Recognised SQL.", "Preview the import")),
        Kind::Staging => Some(("This is not JSON or SQL, so it is taken for rows.", "Preview a staging model")),
        _ => None,
    }
}
