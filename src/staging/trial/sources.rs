//! The files and sheets of a delivery: the entity that each is for, and what was assumed to read it.

use icondata_lu::{LuFile, LuSheet};
use leptos::prelude::*;
use schemawright_core::staging::delivery::{FileReport, Source, Target};
use schemawright_core::wording::{counted, listed};

use super::Run;
use crate::editor::Editing;
use crate::staging::{form, model};
use crate::widgets::{Choice, Icon, afresh};

#[component]
pub fn Sources(editing: Editing, run: Run) -> impl IntoView {
    let entities = model(editing).watch(form::names);
    let sources = Memo::new(move |_| {
        run.subject.read().as_ref().and_then(|held| Some(held.parts.as_ref()?.0.clone())).unwrap_or_default()
    });
    let reports = Memo::new(move |_| run.verdict.read().as_ref().map_or_default(|verdict| verdict.files.clone()));
    let count = Memo::new(move |_| sources.read().len().max(reports.read().len()));
    let line = move |index: usize| {
        let (source, report) = (
            Memo::new(move |_| sources.read().get(index).cloned()),
            Memo::new(move |_| reports.read().get(index).cloned()),
        );
        let name = move || source.get().map(|it| it.name()).or_else(|| Some(report.get()?.name));
        let icon =
            Signal::derive(move || if source.get().is_some_and(|it| it.sheet.is_some()) { LuSheet } else { LuFile });
        let target = move || {
            source
                .get()
                .filter(|_| run.is_delivery())
                .map(|source| target(run, index, &source, entities.get(), report.get()))
        };
        view! {
            <li>
                <Icon icon />
                <strong>{name}</strong>
                <span class="hint">{move || report.get().filter(|it| it.entity.is_some()).map(|it| counted(it.records, "row"))}</span>
                {afresh(target)}
                <p class="hint" class:doubtful=move || report.get().is_some_and(|it| it.is_doubtful)>{move || report.get().map(|report| report.notes.join(" "))}</p>
            </li>
        }
    };
    let remark = move || {
        let missing =
            run.verdict.read().as_ref().map(|verdict| listed(&verdict.missing, "or")).filter(|it| !it.is_empty());
        let kept = run.desk.history.latest().filter(|_| run.subject.read().is_none());
        let sentences = [
            missing.map(|it| format!("Nothing was delivered for {it}.")),
            kept.map(|it| {
                format!(
                    "This is the verdict of {}. To try changes to the model, choose the files again.",
                    crate::browser::local_time(it.time)
                )
            }),
        ];
        let remark = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
        (!remark.is_empty()).then(|| view! { <li><p class="hint">{remark}</p></li> })
    };
    view! {
        <Show when=move || { count.get() > 0 }>
            <ul class="sources" aria-label="Files" tabindex="0">
                <For each=move || 0..count.get() key=|&index| index children=line />
                {remark}
            </ul>
        </Show>
    }
}

fn target(run: Run, index: usize, source: &Source, entities: Vec<String>, report: Option<FileReport>) -> AnyView {
    let matched =
        report.filter(|_| source.target == Target::Automatic).map(|it| it.entity.unwrap_or("left out".to_owned()));
    let automatic =
        (Target::Automatic, matched.map_or("Automatic".to_owned(), |entity| format!("Automatic: {entity}")));
    let named = entities.into_iter().map(|name| (Target::Entity(name.clone()), name));
    let (targets, labels): (Vec<_>, Vec<_>) =
        [automatic].into_iter().chain(named).chain([(Target::LeftOut, "Leave out".to_owned())]).unzip();
    let value = targets.iter().position(|target| *target == source.target).unwrap_or(0);
    let on_change =
        move |chosen: usize| run.desk.change_source(index, |source| source.target = targets[chosen].clone());
    view! { <Choice options=labels.into_iter().enumerate().collect() value on_change attr:aria-label=format!("Entity for {}", source.name()) /> }.into_any()
}
