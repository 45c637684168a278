//! SQL and DBML in: a preview of what was read, approximated and skipped, and then one undo step.

use std::collections::BTreeSet;

use icondata_lu::LuFileUp;
use leptos::prelude::*;
use schemawright_core::sql::Dialect;
use schemawright_core::wording::counted;
use schemawright_worker::{ImportSql, PreviewSql, SqlPreview, TablePreview};
use strum::VariantArray;
use web_sys::File;

use crate::browser::{files, worker};
use crate::shell::{self, Handover, Studio, or_tell};
use crate::widgets::dialog::{self, Answer};
use crate::widgets::{Account, Checkbox, Choice, FileButton, Switch, TextArea, toast, with_progress};

/// How many suggestions get a switch of their own.
const SUGGESTIONS_SHOWN: usize = 100;

enum Decision {
    ReadAs(Dialect),
    Add { accepted: Vec<usize>, with_rows: bool },
}

async fn ask_for_sql() -> Option<Vec<File>> {
    dialog::show("dialog import", "Import SQL", |answer: Answer<Vec<File>>| {
        let pasted = RwSignal::new(String::new());
        view! {
            <div class="dialog-body">
                <TextArea
                    value=pasted
                    on_input=move |text| pasted.set(text)
                    attr:autofocus=true
                    attr:aria-label="SQL script"
                    attr:placeholder="Paste a script from PostgreSQL, MySQL, SQLite or SQL Server, or DBML"
                />
            </div>
            <div class="dialog-buttons">
                <FileButton label="Choose scripts or a SQLite file" icon=LuFileUp on_files=move |files| answer.give(files) />
                <span class="spacer"></span>
                <button on:click=move |_| answer.cancel()>"Cancel"</button>
                <button class="primary" disabled=move || pasted.read().trim().is_empty() on:click=move |_| answer.give(vec![files::pasted(&pasted.read())])>
                    "Preview"
                </button>
            </div>
        }
        .into_any()
    })
    .await
}

/// Without `scripts`, it asks for some.
pub async fn import_sql(studio: Studio, scripts: Vec<File>) -> Option<()> {
    let scripts = if scripts.is_empty() { ask_for_sql().await? } else { scripts };
    let mut dialect = None;
    let (job, with_rows) = loop {
        let preview =
            with_progress("Reading the SQL", async |it| worker::run_on(PreviewSql { dialect }, &scripts, it).await)
                .await?;
        let preview = or_tell(preview).await?;
        let read_as = preview.dialect;
        match dialog::show("dialog import", "Import tables", |answer| view! { <Preview preview answer /> }.into_any())
            .await?
        {
            Decision::ReadAs(other) => dialect = Some(other),
            Decision::Add { accepted, with_rows } => break (ImportSql { dialect: read_as, accepted }, with_rows),
        }
    };
    let models = with_progress("Adding the tables", async |progress| {
        let texts = worker::run_on(job, &scripts, |_| ()).await?;
        Ok(shell::read_all(&texts, &[], progress).await)
    });
    let models = or_tell(models.await?).await?;
    let added = counted(models.len(), "table");
    shell::import_models(
        studio,
        models,
        Handover { files: if with_rows { scripts } else { Vec::new() }, ..Handover::default() },
    )
    .await?;
    toast(format!("Imported {added}, as one step that can be undone."));
    Some(())
}

#[component]
fn Preview(preview: SqlPreview, answer: Answer<Decision>) -> impl IntoView {
    let SqlPreview { dialect, tables, remarks, suggestions, has_rows, is_dbml } = preview;
    let (accepted, with_rows) = (RwSignal::new(BTreeSet::new()), RwSignal::new(has_rows));
    let total = |count: fn(&TablePreview) -> usize, noun| counted(tables.iter().map(count).sum::<usize>(), noun);
    let summary = format!(
        "{}{}, {} and {}",
        if is_dbml { "DBML with " } else { "" },
        total(|_| 1, "table"),
        total(|it| it.fields, "field"),
        total(|it| it.relations, "relation")
    );
    let line = |it: &TablePreview| format!("Line {}: {}, with {}", it.line, it.name, counted(it.fields, "field"));
    let read: Vec<String> = tables.iter().map(line).collect();
    let offer = move |(index, suggestion): (usize, String)| {
        let toggle = move |is_on: bool| {
            accepted.maybe_update(|accepted| if is_on { accepted.insert(index) } else { accepted.remove(&index) });
        };
        view! { <label class="switch"><Checkbox checked=Signal::derive(move || accepted.read().contains(&index)) on_change=toggle /> {suggestion}</label> }
    };
    let offers = (!suggestions.is_empty()).then(|| {
        view! {
            <h3>"Suggested by their names"</h3>
            <div class="notes">{suggestions.into_iter().take(SUGGESTIONS_SHOWN).enumerate().map(offer).collect_view()}</div>
        }
    });
    let options = Dialect::VARIANTS.iter().map(|&dialect| (dialect, dialect.label().to_owned())).collect();
    let add = move |_| {
        answer.give(Decision::Add { accepted: accepted.get().into_iter().collect(), with_rows: with_rows.get() });
    };
    view! {
        <div class="dialog-body">
            <div class="recognised">
                <p><strong>{summary}</strong></p>
                <Choice options value=Signal::stored(dialect) on_change=move |other| answer.give(Decision::ReadAs(other)) attr:aria-label="Read as" />
            </div>
            <Account read remarks />
            {offers}
        </div>
        <div class="dialog-buttons">
            {has_rows.then(|| view! { <Switch label="Load its rows into the sandbox" checked=with_rows /> })}
            <span class="spacer"></span>
            <button on:click=move |_| answer.cancel()>"Cancel"</button>
            <button class="primary" autofocus disabled=tables.is_empty() on:click=add>"Add to the project"</button>
        </div>
    }
}
