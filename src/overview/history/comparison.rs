//! What has changed from one version to another, and the SQL that migrates a database.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::diff::{Change, ModelChanges, summary};
use schemawright_core::model::Identity;
use schemawright_core::sql::Dialect;
use schemawright_core::wording::counted;
use schemawright_formats::sql::MIGRATED;
use schemawright_worker::{Compare, Migrate};
use schemawright_workspace::versions::Snapshot;

use super::{Side, restore};
use crate::browser::task::{self, spawn_owned};
use crate::browser::worker;
use crate::shell::{self, Studio};
use crate::widgets::{Choice, ExportView, Icon, Notice, Switch, Tabs, Tone, afresh};

const SHOWN: usize = 300;

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Changes,
    Migration,
}

struct Compared {
    projects: [String; 2],
    models: Result<Vec<ModelChanges>, String>,
    /// An earlier version and the present, if those are the two.
    restorable: Option<[Snapshot; 2]>,
}

#[component]
pub(super) fn Comparison(sides: Memo<Option<[Side; 2]>>) -> impl IntoView {
    let studio = Studio::get();
    let (compared, panel) = (RwSignal::new(None::<Arc<Compared>>), RwSignal::new(Panel::Changes));
    let now = Memo::new(move |_| studio.store.workspace.read().snapshot());
    Effect::new(move || {
        let (sides, now) = (sides.get(), now.get());
        spawn_owned(async move { compared.set(compare(studio, sides, now).await.map(Arc::new)) });
    });
    let body = move || match (compared.get(), panel.get()) {
        (None, _) => sides
            .read()
            .is_none()
            .then(|| view! { <p class="empty-state">"Each save makes a version. There is none yet."</p> })
            .into_any(),
        (Some(compared), Panel::Changes) => changes(studio, &compared),
        (Some(_), Panel::Migration) => ().into_any(),
    };
    let projects = Signal::derive(move || compared.read().as_ref().map(|it| it.projects.clone()));
    view! {
        <div class="comparison">
            <div class="pane-heading">
                <Tabs label="Comparison" tabs=vec![(Panel::Changes, "Changes"), (Panel::Migration, "Migration")] selected=panel />
                <span class="spacer"></span>
                <span class="hint" aria-live="polite">{move || compared.read().as_ref().and_then(|it| it.models.as_deref().ok().map(summary))}</span>
            </div>
            {afresh(body)}
            {afresh(move || (panel.get() == Panel::Migration).then(|| view! { <Migration projects /> }))}
        </div>
    }
}

async fn compare(studio: Studio, sides: Option<[Side; 2]>, now: Snapshot) -> Option<Compared> {
    let read = async |side: &Side| match side {
        Side::Now => Some((now.text(), None)),
        Side::Version(id) => restore::snapshot(studio, id).await.map(|it| (it.text(), Some(it))),
        Side::File(_, text) => Some((text.to_string(), None)),
    };
    let [old, new] = sides?;
    let ((before, earlier), (after, _)) = (read(&old).await?, read(&new).await?);
    let projects = [before, after];
    let models = worker::run(Compare { projects: projects.clone() }).await;
    Some(Compared { projects, models, restorable: earlier.filter(|_| new == Side::Now).map(|earlier| [earlier, now]) })
}

fn changes(studio: Studio, compared: &Compared) -> AnyView {
    let change = |Change { what, breaking, reason }: &Change| {
        let (class, word) = if *breaking { ("badge bad", "breaking") } else { ("badge good", "safe") };
        view! { <li><span class=class>{word}</span> <p>{what.clone()} <small>{reason.clone()}</small></p></li> }
    };
    let model = |it: &ModelChanges| {
        let restore = compared.restorable.as_ref().filter(|_| it.kind.is_some()).map(|[old, new]| {
            let (text, id) = (it.old.map(|at| old.models[at].1.clone()), it.new.map(|at| new.models[at].0.clone()));
            let word = if text.is_some() { "Restore" } else { "Delete" };
            view! { <button title="Make it as it is in the version under From" aria-label=format!("{word} {}", it.name) on:click=move |_| task::spawn(restore::model(studio, text.clone(), id.clone()))>{word}</button> }
        });
        let icon = it.kind.map(|kind| view! { <Icon icon=shell::icon(&Identity::unnamed(kind)) /> });
        view! {
            <section>
                <header>{icon} <h2>{it.name.clone()}</h2> {restore}</header>
                <ul>{it.changes.iter().take(SHOWN).map(change).collect_view()}</ul>
            </section>
        }
    };
    match &compared.models {
        Err(why) => {
            let why = why.clone();
            view! { <Notice tone=Tone::Error><p>{why}</p></Notice> }.into_any()
        }
        Ok(models) if models.is_empty() => view! { <p class="empty-state">"Their models are the same."</p> }.into_any(),
        Ok(models) => {
            let more =
                models.len().checked_sub(SHOWN + 1).map(|more| format!("… and {}.", counted(more + 1, "more model")));
            view! { <div class="changes" tabindex="0">{models.iter().take(SHOWN).map(model).collect_view()} <p class="hint">{more}</p></div> }.into_any()
        }
    }
}

#[component]
fn Migration(projects: Signal<Option<[String; 2]>>) -> impl IntoView {
    let workspace = Studio::get().store.workspace.read_untracked();
    let own = workspace.saved_tables().map(|(_, table, _)| table.dialect).find(|dialect| MIGRATED.contains(dialect));
    let (dialect, loses_data) = (RwSignal::new(own.unwrap_or(Dialect::Postgres)), RwSignal::new(false));
    let export = worker::derive(move || {
        Some(Migrate { projects: projects.get()?, dialect: dialect.get(), loses_data: loses_data.get() })
    });
    let options = MIGRATED.map(|it| (it, it.label().to_owned())).into();
    view! {
        <ExportView export file_name="migration.sql">
            <Choice options value=dialect on_change=move |chosen| dialect.set(chosen) attr:aria-label="SQL dialect" />
            <Switch label="Include the steps that lose data" checked=loses_data />
        </ExportView>
    }
}
