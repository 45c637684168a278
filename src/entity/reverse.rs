//! Pasted documents, as the rows that they become.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::entity::Reversed;
use schemawright_worker::Reverse;

use crate::browser::worker;
use crate::editor::Editing;
use crate::widgets::grid::Grid;
use crate::widgets::{Sentences, TextArea, afresh};

#[component]
pub fn Reversal(editing: Editing, pasted: RwSignal<String>) -> impl IntoView {
    let reversed = worker::derive(move || Some(Reverse { project: editing.sound_project()?, documents: pasted.get() }));
    let table = |(name, sheet)| {
        let sheet = Arc::new(sheet);
        view! { <h3>{name}</h3> <Grid label="Rows from documents" sheet=Memo::new(move |_| Arc::clone(&sheet)) /> }
    };
    let result = move || match reversed.get().filter(|_| !editing.has_errors())? {
        Ok(Reversed { tables, problems }) => {
            Some((view! { <Sentences sentences=problems /> }, tables.into_iter().map(table).collect_view()).into_any())
        }
        Err(why) => Some(view! { <p class="summary bad">{why}</p> }.into_any()),
    };
    view! {
        <div class="publishing reversal" data-own-undo>
            <TextArea value=pasted on_input=move |text| pasted.set(text) attr:aria-label="Documents to reverse" attr:placeholder="Paste documents to see their rows. Nothing is written." />
            <section aria-label="Rows">{afresh(result)}</section>
        </div>
    }
}
