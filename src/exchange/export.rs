//! The open model, or the whole project, in another format.

use leptos::prelude::*;
use schemawright_core::model::Identity;
use schemawright_formats::export::Target;
use schemawright_worker::Export;
use schemawright_workspace::ModelId;
use strum::VariantArray;

use crate::browser::worker;
use crate::shell::Studio;
use crate::widgets::{Choice, ExportView, afresh, dialog};

pub async fn show(studio: Studio, open: Option<ModelId>) -> Option<()> {
    let (project, project_name, models) = studio.store.workspace.with_untracked(|workspace| {
        (super::project_text(workspace, open.as_ref()), workspace.name().to_owned(), workspace.readable())
    });
    let own: Option<Identity> =
        models.iter().find(|(id, _)| Some(id) == open.as_ref()).map(|(_, it)| it.identity.clone());
    let subject = move |target: Target| match &own {
        Some(own) if target.is_of_one() => target.kinds().contains(&own.kind()).then(|| own.name.clone()),
        _ if target.is_of_one() => None,
        _ => (target == Target::Dictionary
            || models.iter().any(|(_, it)| target.kinds().contains(&it.identity.kind())))
        .then(|| project_name.clone()),
    };
    let options: Vec<(Target, String)> =
        Target::VARIANTS.iter().filter_map(|&it| Some((it, format!("{} of {}", it.label(), subject(it)?)))).collect();
    let (first, subject) = (options.first()?.0, StoredValue::new(subject));
    dialog::show("dialog export", "Export to another format", move |answer| {
        let (target, project) = (RwSignal::new(first), StoredValue::new(project));
        let chosen = move || {
            let target = target.get();
            let export = worker::derive(move || Some(Export::new(project.get_value(), target)));
            let name = subject.with_value(|subject| subject(target)).unwrap_or_default();
            view! { <ExportView export file_name=format!("{name}.{}", target.extension()) /> }
        };
        view! {
            <div class="dialog-body">
                <Choice options value=target on_change=move |it| target.set(it) attr:aria-label="Format" attr:autofocus=true />
                {afresh(chosen)}
            </div>
            <div class="dialog-buttons">
                <span class="hint">"SQL is beside each table, and on the page of all tables."</span>
                <span class="spacer"></span>
                <button on:click=move |_| answer.cancel()>"Close"</button>
            </div>
        }
        .into_any()
    })
    .await
}
