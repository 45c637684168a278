//! How Datastore data gets to a database that can be queried.

use icondata_lu::LuCopy;
use leptos::prelude::*;
use schemawright_core::table::{Destination, Mirroring, ScheduledExport, Store, Table};
use schemawright_core::wording::counted;
use schemawright_workspace::Edit;
use strum::VariantArray;

use crate::editor::{Part, inputs, part};
use crate::shell::Studio;
use crate::widgets::{Choice, Icon, Labelled, afresh, toast};

pub fn form(table: Part<Table>) -> AnyView {
    let applies = table
        .watch(|table| table.store == Store::Datastore || table.sync.is_some() || table.scheduled_export.is_some());
    let rule = |sync: Part<Mirroring>| {
        view! { <div class="wide">{inputs::text("Sync rule", "every row; or as in companyId==00000 && !draft", part!(sync.rule))}</div> }.into_any()
    };
    let schedule =
        |export: Part<ScheduledExport>| inputs::text("Schedule, as in cron", "0 3 * * *", part!(export.schedule));
    let settings = move || {
        let (mirror, export) = (part!(table.sync), part!(table.scheduled_export as "scheduledExport"));
        view! {
            <Twins />
            {inputs::optional("Sync data to other db", "Each write that meets the rule is mirrored to the twin.", mirror, Mirroring::default, rule)}
            {inputs::optional("Scheduled export", "For data that changes seldom: the twin is filled anew.", export, ScheduledExport::default, schedule)}
        }
        .into_any()
    };
    let otherwise = || view! { <p class="empty-state">"Only data in Google Datastore is synchronised. Choose that as the store."</p> };
    afresh(move || if applies.get() { settings() } else { otherwise().into_any() })
}

/// The project's destination, and the button that makes the twins there.
#[component]
pub fn Twins() -> impl IntoView {
    let store = Studio::get().store;
    let destination = Memo::new(move |_| store.workspace.read().settings().sync_destination);
    let named = Destination::VARIANTS.iter().map(|&destination| (Some(destination), destination.label().to_owned()));
    let options = [(None, "none".to_owned())].into_iter().chain(named).collect();
    let duplicate = move |_| {
        let entries = store.workspace.read().entries().into_iter();
        let is_in_datastore = |id: &_| {
            store.workspace.read().current(id).and_then(|it| it.table()).is_some_and(|it| it.store == Store::Datastore)
        };
        let ids: Vec<_> = entries.map(|entry| entry.id).filter(is_in_datastore).collect();
        toast(format!("{} up to date.", counted(ids.len(), "twin")));
        store.edit(Edit::Twins(ids));
    };
    let heading = view! { <h2>"Datastore twins"</h2> {inputs::hint("For the whole project. This is rehearsed in the sandbox; no cloud is contacted.")} };
    let body = view! {
        <div class="inputs">
            <Labelled label="Destination">
                <Choice options value=destination on_change=move |chosen| store.configure(None, |settings| settings.sync_destination = chosen) attr:aria-label="Destination" />
            </Labelled>
            <button class="wide" disabled=move || destination.get().is_none() on:click=duplicate>
                <Icon icon=LuCopy />
                "Duplicate objects from Datastore"
            </button>
        </div>
    };
    inputs::group("Datastore twins", heading.into_any(), body.into_any())
}
