//! The editor of staging models: their form, and the deliveries that they accept or refuse.

mod desk;
mod form;
mod history;
mod import;
mod preview;
mod repairs;
mod rules;
mod trial;
mod warehouse;

use leptos::prelude::*;
use schemawright_core::model::{Kind, Model};
use schemawright_core::staging::Staging;
use schemawright_formats::sql::warehouse::Engine;
use web_sys::File;

use self::desk::Desk;
use crate::editor::kinds::Views;
use crate::editor::{Editing, ModelList, Part};
use crate::widgets::{Choice, TabbedSidePane, afresh};

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Try,
    History,
    Warehouse,
}

pub fn views() -> Views {
    Views { form: form::form, side, list: |_| list(), import: |studio, files| Box::pin(import::offer(studio, files)) }
}

fn model(editing: Editing) -> Part<Staging> {
    Part::of(editing, Model::staging, Model::staging_mut)
}

fn side(editing: Editing, _: Vec<File>) -> AnyView {
    let (panel, desk) = (RwSignal::new(Panel::Try), Desk::of(editing.studio, &editing.id()));
    let engine = RwSignal::new(Engine::Postgres);
    let other = move || match panel.get() {
        Panel::Try => ().into_any(),
        Panel::History => view! { <history::Panel editing history=desk.history /> }.into_any(),
        Panel::Warehouse => view! { <warehouse::Panel editing desk engine /> }.into_any(),
    };
    view! {
        <TabbedSidePane tabs=vec![(Panel::Try, "Try"), (Panel::History, "History"), (Panel::Warehouse, "Warehouse")] selected=panel>
            <trial::Panel editing desk attr:hidden=move || panel.get() != Panel::Try />
            {afresh(other)}
        </TabbedSidePane>
    }
    .into_any()
}

/// The form and the results show the same entity.
fn entity_choice(names: Memo<Vec<String>>, desk: Desk, label: &'static str) -> AnyView {
    afresh(move || {
        let options: Vec<_> = names.get().into_iter().enumerate().collect();
        view! { <Choice options value=desk.entity on_change=move |index| desk.entity.set(index) attr:aria-label=label /> }
    })
}

fn list() -> AnyView {
    let cells = |model: &Model| {
        let tables =
            |staging: &Staging| staging.entities.iter().map(|it| staging.table_name(it)).collect::<Vec<_>>().join(", ");
        model.staging().map_or_default(|it| vec![it.schema.clone(), tables(it), it.description.clone()])
    };
    view! { <ModelList kind=Kind::Staging headings=&["Name", "Schema", "Tables", "Description"] cells /> }.into_any()
}
