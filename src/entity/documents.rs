//! The Try panel of an entity: a source table's rows to edit, the documents, and the feed of their changes.

use icondata_lu::LuDownload;
use leptos::prelude::*;
use schemawright_core::entity::Entity;
use schemawright_core::model::Model;
use schemawright_core::wording::counted;
use schemawright_worker::Replicated;
use schemawright_workspace::ModelId;

use super::run::Run;
use super::with_catalog;
use crate::browser::task;
use crate::table::sandbox::{Session, Workbench};
use crate::widgets::{Choice, Icon, Sentences, afresh};

#[component]
pub fn Replication(run: Run) -> impl IntoView {
    let editing = run.editing;
    let tables = Memo::new(move |_| {
        let names = editing.version.read().model.as_ref().and_then(Model::entity).map_or_default(Entity::tables);
        let workspace = editing.studio.store.workspace.read();
        with_catalog(editing, |catalog| {
            let found = names.iter().filter_map(|(schema, name)| catalog.find(schema, name));
            let id =
                |table| workspace.saved_tables().find(|(_, it, _)| std::ptr::eq(*it, table)).map(|(id, ..)| id.clone());
            found
                .filter_map(|table| Some((id(table)?, table.full_name().to_string())))
                .collect::<Vec<(ModelId, String)>>()
        })
    });
    let chosen = RwSignal::new(0);
    let shown = Memo::new(move |_| tables.read().get(chosen.get()).or(tables.read().first()).map(|(id, _)| id.clone()));
    let choice = move || {
        let options = tables.get().into_iter().map(|(_, name)| name).enumerate().collect();
        view! { <Choice options value=chosen on_change=move |index| chosen.set(index) attr:aria-label="Source table" /> }
    };
    let rows = move |table| {
        let session = Session::new(editing, table);
        Effect::new(move || {
            session.page.track();
            run.rows.notify();
        });
        view! { <Workbench session /> }
    };
    view! {
        <div class="replication" data-own-undo>
            <section class="source" aria-label="Source rows" hidden=move || shown.read().is_none()>
                <div class="toolbar"><h2>"Rows of"</h2> {afresh(choice)}</div>
                {afresh(move || shown.get().map(|table| untrack(|| rows(table))))}
            </section>
            <Documents run />
        </div>
    }
}

#[component]
fn Documents(run: Run) -> impl IntoView {
    let count = Memo::new(move |_| run.outcome.read().as_ref().and_then(|it| Some(it.as_ref().ok()?.count)));
    let body = move || match run.outcome.get() {
        None if run.is_cancelled.get() => {
            view! { <p class="summary">"Cancelled. It runs again when you change the entity."</p> }.into_any()
        }
        None if run.editing.has_errors() => {
            view! { <p class="empty-state">"Fix the entity's errors to see its documents."</p> }.into_any()
        }
        None => ().into_any(),
        Some(Err(why)) => view! { <p class="summary bad">{why}</p> }.into_any(),
        Some(Ok(Replicated { count, documents, problems, .. })) => {
            let more =
                (count > documents.len()).then(|| view! { <p class="empty-state">"Download them for the rest."</p> });
            let document = |(key, text)| view! { <article><h3>{key}</h3> <pre class="code">{text}</pre></article> };
            view! { <Sentences sentences=problems /> {documents.into_iter().map(document).collect_view()} {more} }
                .into_any()
        }
    };
    let change = |(word, key): (String, String)| view! { <li><span class="badge">{word}</span> " " {key}</li> };
    view! {
        <section class="documents" aria-label="Documents">
            <div class="toolbar">
                <h2>{move || count.get().map_or("Documents".to_owned(), |count| counted(count, "document"))}</h2>
                <span class="spacer"></span>
                <Show when=move || run.is_running.get() && run.is_query()>
                    <button on:click=move |_| run.cancel()>"Cancel the query"</button>
                </Show>
                <button disabled=move || count.get().is_none() on:click=move |_| task::spawn(run.download())>
                    <Icon icon=LuDownload />
                    "Download documents"
                </button>
            </div>
            <Show when=move || !run.feed.read().is_empty()><h3 class="hint">"Change feed, the latest first"</h3></Show>
            <ol class="feed" aria-label="Change feed" hidden=move || run.feed.read().is_empty()>
                {afresh(move || run.feed.get().into_iter().map(change).collect_view())}
            </ol>
            <div class="list" tabindex="0">{afresh(body)}</div>
        </section>
    }
}
