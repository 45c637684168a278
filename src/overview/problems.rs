//! The problems of all models, drafts included, with their fixes.

use leptos::prelude::*;
use schemawright_core::diagnostic::{Code, Diagnostic, Fix};
use schemawright_core::model::Kind;
use schemawright_core::path::Path;
use schemawright_core::text;
use schemawright_core::wording::counted;
use schemawright_worker::Check;
use schemawright_workspace::{Edit, ModelId, Version};

use crate::browser::task::{self, debounce, spawn_owned};
use crate::browser::worker;
use crate::editor;
use crate::shell::{Handover, Page, Studio};
use crate::widgets::{Icon, Tone, afresh, toast};

const SHOWN: usize = 500;

#[derive(Clone)]
struct Found {
    /// None for the project's settings.
    model: Option<(ModelId, String)>,
    /// With its place in the model.
    diagnostic: Diagnostic,
    fix: Option<String>,
}

#[component]
pub fn ProblemsPage() -> impl IntoView {
    let studio = Studio::get();
    let found = RwSignal::new(None::<Result<Vec<Found>, String>>);
    Effect::new(move || {
        studio.store.workspace.track();
        spawn_owned(async move {
            debounce().await;
            found.set(Some(find(studio).await));
        });
    });
    let list = move || {
        found.get().map(|found| match found {
            Err(why) => view! { <p class="summary bad">{why}</p> }.into_any(),
            Ok(found) if found.is_empty() => view! { <p class="empty-state">"No model has a problem."</p> }.into_any(),
            Ok(found) => {
                let more =
                    (found.len() > SHOWN).then(|| view! { <li class="hint">"Fix these to see the others."</li> });
                view! {
                    <ul class="problems everywhere" aria-label="Problems">
                        {found.into_iter().take(SHOWN).map(|it| line(studio, it)).collect_view()}
                        {more}
                    </ul>
                }
                .into_any()
            }
        })
    };
    view! {
        <section class="pane" aria-label="Problems">
            <div class="pane-heading">
                <h1>"Problems"</h1>
                <span class="hint" aria-live="polite">{move || found.read().iter().flatten().next().map(|it| counted(it.len(), "problem"))}</span>
            </div>
            {afresh(list)}
        </section>
    }
}

/// The gravest first.
async fn find(studio: Studio) -> Result<Vec<Found>, String> {
    let (models, text, mut found) = studio.store.workspace.with_untracked(|workspace| {
        let broken =
            workspace.entries().into_iter().filter(|it| workspace.current(&it.id).is_some_and(|it| it.model.is_none()));
        let diagnostic =
            Diagnostic::error(Code::WrongValue, Path::default(), "The text of its draft cannot be read as a model.");
        let found: Vec<_> = broken
            .map(|it| Found { model: Some((it.id, it.identity.label())), diagnostic: diagnostic.clone(), fix: None })
            .collect();
        let models = workspace.readable();
        let text = text::join(models.iter().map(|(_, it)| &**it.text()), &workspace.settings());
        (models, text, found)
    });
    for problem in worker::run(Check { text, surroundings: None }).await? {
        let model = text::model_index(&problem.diagnostic.path).and_then(|index| models.get(index));
        let twin = (problem.diagnostic.fix == Some(Fix::Twin)).then(|| "Duplicate from Datastore".to_owned());
        found.push(Found {
            model: model.map(|(id, version)| (id.clone(), version.identity.label())),
            fix: problem.repair.map(|it| it.title).or(twin).filter(|_| model.is_some()),
            diagnostic: Diagnostic { path: problem.diagnostic.path.below(2), ..problem.diagnostic },
        });
    }
    found.sort_by_key(|it| !it.diagnostic.is_error());
    Ok(found)
}

fn line(studio: Studio, Found { model, diagnostic, fix }: Found) -> impl IntoView {
    let (tone, message) = (Tone::from(diagnostic.severity), diagnostic.message.clone());
    let (id, label) = model.unzip();
    let (page, reveal) =
        (id.clone().map_or(Page::List(Kind::Definition), Page::Model), id.as_ref().map(|_| diagnostic.path.clone()));
    let fix = fix.zip(id).map(|(title, id)| {
        view! { <button on:click=move |_| task::spawn(mend(studio, id.clone(), diagnostic.clone()))>{title}</button> }
    });
    view! {
        <li class=tone.class()>
            <button class="quiet" on:click=move |_| studio.go_with(page.clone(), Handover { reveal: reveal.clone(), ..Handover::default() })>
                <Icon icon=tone.icon() />
                <strong>{label.unwrap_or_else(|| "Settings".to_owned())}</strong>
                <span>{message}</span>
            </button>
            {fix}
        </li>
    }
}

/// Saves the model too, unless it had a draft.
async fn mend(studio: Studio, id: ModelId, wanted: Diagnostic) -> Option<()> {
    if wanted.fix == Some(Fix::Twin) {
        studio.store.edit(Edit::Twins(vec![id]));
        return Some(());
    }
    let (version, had_draft) =
        studio.store.workspace.with_untracked(|it| Some((it.current(&id)?.clone(), it.has_draft(&id))))?;
    let problems = editor::check(studio, &id, &version).await.map_err(toast).ok()?;
    let problem =
        problems.into_iter().find(|it| (&it.diagnostic.path, it.diagnostic.code) == (&wanted.path, wanted.code))?;
    let version = Version::read(&problem.repaired(version.text())?, Some(&version.identity));
    studio.store.edit(Edit::Draft { id: id.clone(), version, burst: None });
    if had_draft { Some(()) } else { editor::save(studio, id).await }
}
