//! The first page: paste anything, open the example, or start blank.

use icondata_lu::{LuFilePlus, LuLightbulb, LuTable2};
use leptos::prelude::*;
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_worker::{Check, Content, Infer};

use super::commands::Command;
use super::{Studio, folders, inference, open, own_files};
use crate::browser::task::{self, debounce, spawn_owned};
use crate::browser::{files, worker};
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
            let failed = |sentence| Recognised { sentence, notes: Vec::new(), action: None };
            recognised.set(if text.trim().is_empty() {
                None
            } else {
                Some(recognise(text).await.unwrap_or_else(failed))
            });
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
                attr:placeholder="Paste JSON messages, CSV, SQL, JSON Schema, DBML or a model here, or drop files anywhere"
                attr:data-own-undo=true
            />
            <div aria-live="polite">{verdict}</div>
            <div class="starts">
                <button on:click=move |_| Command::OpenExample.run(studio)>
                    <Icon icon=LuLightbulb />
                    <strong>"Open the example"</strong>
                    <span>"A boiler fault, from the device's message to the repair, its part and the order for it."</span>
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
                "Nothing leaves this browser, and your work is stored nowhere else. Back it up to keep a copy."
            </p>
        </div>
    }
}

async fn recognise(text: String) -> Result<Recognised, String> {
    let file = files::pasted(&text);
    let content = open::recognise(&file).await?;
    let (sentence, notes, action) = match content {
        Content::Ours => {
            let (kind, action) =
                if text::is_project(&text) { ("project", "Open project") } else { ("model", "Open model") };
            let problems =
                worker::run(Check { text: text::take_secrets(&text, String::new).0, surroundings: None }).await?;
            let sentence = format!("Recognised a Schemawright {kind}, with {}.", counted(problems.len(), "problem"));
            (sentence, problems.into_iter().map(own_files::located).collect(), action)
        }
        Content::Described(source) => (format!("Recognised {}.", source.label()), Vec::new(), "Preview the import"),
        Content::Rows | Content::Backup => {
            ("This is not JSON or a schema, so it is taken for rows.".to_owned(), Vec::new(), "Preview a staging model")
        }
        Content::Messages => {
            let inferred = worker::run_on(Infer { stem: String::new(), framing: None }, &[file], |_| ()).await?;
            (inference::recognition(&inferred), inferred.notes, "Infer a schema")
        }
    };
    Ok(Recognised { sentence, notes, action: Some(action) })
}

async fn take_in(studio: Studio, text: String) -> Option<()> {
    let data = vec![files::pasted(&text)];
    match open::or_tell(open::recognise(&data[0]).await).await? {
        Content::Messages => {
            inference::open_inferred(studio, &folders::current(studio), inference::infer(&data, None).await?, data)
                .await
        }
        content => open::take_in(studio, content, data).await,
    }
}
