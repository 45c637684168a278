//! Beneath the rows: the SQL that ran, and the console.

use std::sync::Arc;

use icondata_lu::LuPlay;
use leptos::prelude::*;
use schemawright_core::table::sandbox::{Action, Effect as Outcome, Ran};
use schemawright_core::wording::counted;

use super::session::Session;
use crate::widgets::grid::Grid;
use crate::widgets::{Icon, Tabs, TextArea};

thread_local! {
    /// The console keeps its text from one table to the next.
    static TYPED: ArcRwSignal<String> = ArcRwSignal::default();
}

#[component]
pub fn Drawer(session: Session) -> impl IntoView {
    let shows_console = RwSignal::new(false);
    view! {
        <div class="drawer" class:is-console=shows_console>
            <Tabs label="SQL" tabs=vec![(false, "SQL that ran"), (true, "Console")] selected=shows_console />
            <ol class="log" aria-label="SQL that ran" tabindex="0" hidden=shows_console>
                {move || session.log.get().into_iter().map(entry).collect_view()}
            </ol>
            <Console session attr:hidden=move || !shows_console.get() />
        </div>
    }
}

fn entry(Ran { purpose, sql, parameters, outcome }: Ran) -> impl IntoView {
    let has_failed = !matches!(outcome, Ok(1..)) && !purpose.starts_with("Start");
    view! {
        <li>
            <strong>{purpose}</strong>
            <span class:failed=has_failed>{outcome.map_or_else(|why| why, |rows| counted(rows, "row"))}</span>
            <pre>{sql}</pre>
            <code>{parameters.join(", ")}</code>
        </li>
    }
}

#[component]
fn Console(session: Session) -> impl IntoView {
    let sql = RwSignal::from(TYPED.with(Clone::clone));
    let run = move || {
        let sql = sql.get();
        session.act(move |_| Action::Console(sql.clone()));
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            run();
        }
    };
    let sheet = Memo::new(move |_| {
        if let Outcome::Queried(sheet, _) = &*session.outcome.read() { sheet.clone() } else { Arc::default() }
    });
    let example = move || format!("SELECT * FROM {}", session.page.read().table);
    view! {
        <div class="console">
            <TextArea value=sql on_input=move |text| sql.set(text) on:keydown=on_key attr:aria-label="SQL console" attr:placeholder=example />
            <div class="toolbar">
                <button title="Ctrl Enter" disabled=move || sql.read().trim().is_empty() on:click=move |_| run()>
                    <Icon icon=LuPlay />
                    "Run SQL"
                </button>
                <span class="hint">"Skips the model's behaviour. For exact sums, use decimal_sum."</span>
            </div>
            <Show when=move || !sheet.read().columns.is_empty()>
                <Grid label="Result" sheet />
            </Show>
        </div>
    }
}
