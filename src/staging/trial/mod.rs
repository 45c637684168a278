//! The Try panel of a staging model: files in; accepted or refused.

mod counts;
mod profile;
mod results;
mod rows;
mod run;
mod sources;
mod suggestions;
mod timeline;

use icondata_lu::{LuFileUp, LuFlaskConical, LuSparkles};
use leptos::prelude::*;
use schemawright_core::path::Path;
use schemawright_core::report::Violation;
use schemawright_core::staging::delivery::{Status, Verdict};
use schemawright_core::tabular::Question;
use schemawright_core::text;

use self::run::{Run, State};
use super::{Desk, import};
use crate::browser::{files, task};
use crate::editor::{Editing, Target};
use crate::widgets::{DropTarget, FileButton, Icon, RunSummary, Switch, afresh};

#[component]
pub fn Panel(editing: Editing, desk: Desk) -> impl IntoView {
    let run = Run::new(editing, desk);
    let has_samples =
        super::model(editing).watch(|model| model.entities.iter().any(|it| !it.samples.trim().is_empty()));
    let infer = move |_| {
        run.subject.get().into_iter().for_each(|held| task::spawn(import::infer_again(editing, desk, held.files)));
    };
    let question = move || {
        if let State::Asks(source, question) = run.state.get() {
            Some(answers(editing, desk, source, &question))
        } else {
            None
        }
    };
    view! {
        <DropTarget on_files=move |files| run.request(files) attr:data-kind="staging">
            <div class="toolbar">
                <FileButton label="Data files" icon=LuFileUp on_files=move |files| run.request(files) />
                <button disabled=move || run.subject.read().is_none() on:click=infer>
                    <Icon icon=LuSparkles />
                    "Infer model"
                </button>
                <Show when=move || has_samples.get() && (run.is_delivery() || run.subject.read().is_none())>
                    <button on:click=move |_| run.try_samples()>
                        <Icon icon=LuFlaskConical />
                        "Try the samples"
                    </button>
                </Show>
            </div>
            <sources::Sources editing run />
            <Steps run />
            <Summary run />
            {afresh(question)}
            <suggestions::Suggestions editing run />
            <Show when=move || run.verdict.read().is_some()>
                <results::Results editing run />
            </Show>
        </DropTarget>
    }
}

impl Run {
    fn status(self) -> Option<Status> {
        match self.state.get() {
            State::NoFiles => None,
            State::Unfit | State::Asks(..) => Some(Status::Received),
            State::Running(status) => Some(status),
            State::Failed(_) => Some(Status::Failed),
            State::Cancelled => Some(Status::Cancelled),
            State::Done => Some(self.verdict.read().as_ref()?.status),
        }
    }
}

/// The class that colours a status.
pub fn tone(status: Status) -> &'static str {
    match status {
        Status::Accepted => "good",
        Status::AcceptedWithFindings => "fair",
        Status::Refused | Status::Failed => "bad",
        Status::Received | Status::Loaded | Status::Validated | Status::Cancelled => "",
    }
}

#[component]
fn Steps(run: Run) -> impl IntoView {
    let status = Memo::new(move |_| run.status());
    move || {
        let status = status.get()?;
        let steps = match status {
            Status::Failed | Status::Cancelled => vec![Status::Received, status],
            _ => [Status::Received, Status::Loaded, Status::Validated]
                .into_iter()
                .chain((status > Status::Validated).then_some(status))
                .collect(),
        };
        let step = |step: Status| view! { <li class=tone(step) data-reached=step.le(&status) aria-current=(step == status).then_some("step")>{step.label()}</li> };
        Some(
            view! { <ol class="steps" aria-label="Progress of the delivery">{steps.into_iter().map(step).collect_view()}</ol> },
        )
    }
}

#[component]
fn Summary(run: Run) -> impl IntoView {
    let sentence = move || match run.state.get() {
        State::NoFiles => "Drop the files of a delivery here: CSV, TSV, XLSX or flat JSON.".to_owned(),
        State::Unfit => "The model has errors, so the files wait.".to_owned(),
        State::Running(Status::Received) => "Loading…".to_owned(),
        State::Running(_) => "Comparing keys and periods…".to_owned(),
        State::Asks(source, question) => {
            let name = run.subject.read().as_ref().and_then(|held| Some(held.parts.as_ref()?.0.get(source)?.name()));
            format!("{}: {question}", name.unwrap_or_default())
        }
        State::Failed(why) => format!("The load failed. {why}"),
        State::Cancelled => "Cancelled.".to_owned(),
        State::Done => run.verdict.read().as_ref().map_or_default(|verdict| verdict.summary()),
    };
    let has_ended_early = move || matches!(run.state.get(), State::Cancelled | State::Failed(_));
    view! {
        <RunSummary
            sentence=Signal::derive(sentence)
            tone=Signal::derive(move || if matches!(run.state.get(), State::Asks(..)) { "fair" } else { run.status().map_or("", tone) })
            progress=Signal::derive(move || matches!(run.state.get(), State::Running(_)).then(|| run.progress.get()))
            can_cancel=Signal::derive(move || run.is_delivery())
            can_repeat=Signal::derive(move || has_ended_early() && run.subject.read().is_some())
            on_cancel=move |()| run.cancel()
            on_repeat=move |()| run.set_cancelled(false)
        />
    }
}

fn answers(editing: Editing, desk: Desk, source: usize, question: &Question) -> AnyView {
    // The samples have nowhere else to keep an answer.
    let pins = RwSignal::new(desk.held.read_untracked().is_none());
    let button = |(label, answer): (&'static str, _)| {
        let choose = move |_| {
            if pins.get() || desk.held.read().is_none() {
                editing.change(None, |model| model.staging_mut().map(|model| model.format = model.format.or(&answer)));
            } else {
                desk.change_source(source, |source| source.format = source.format.or(&answer));
            }
        };
        view! { <button on:click=choose>{label}</button> }
    };
    view! {
        <div class="toolbar" role="group" aria-label=question.title()>
            {question.answers().map(button)}
            <Switch label="Pin it in the model" checked=pins />
        </div>
    }
    .into_any()
}

pub fn reveal(editing: Editing, violation: &Violation) -> Option<()> {
    editing.show(Target { path: Path::from_pointer(violation.item.as_ref()?), span: None });
    Some(())
}

pub fn download_report(editing: Editing, verdict: &Verdict) {
    files::download_text(
        &format!("{}.report.json", editing.version.read_untracked().identity.name),
        &text::to_json(verdict),
    );
}
