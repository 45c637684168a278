//! The Try panel: messages in; violations and stored rows out.

mod data;
mod of_model;
mod rows;
mod run;
mod samples;

use leptos::prelude::*;
use schemawright_core::input::Framing;
use schemawright_core::report::Violation;
use schemawright_core::wording::listed;
use strum::VariantArray;

pub use self::data::Data;
pub use self::of_model::of_model;
pub use self::run::Subject;
use self::run::{Run, State};
use crate::widgets::{Choice, DropTarget, RunSummary, Violations};

#[component]
pub fn TryPanel(
    subject: Memo<Subject>,
    data: Data,
    #[prop(into)] on_violation: Callback<Violation>,
    #[prop(into, optional)] on_infer: Option<Callback<()>>,
) -> impl IntoView {
    let run = Run::new(subject, data);
    let on_violation = Callback::new(move |violation: Violation| {
        data.pointed_line.set(Some(violation.line));
        on_violation.run(violation);
    });
    let report = Memo::new(move |_| run.result.read().as_ref().map_or_default(|result| result.report.clone()));
    view! {
        <DropTarget on_files=move |files| data.choose(files)>
            <data::DataInput data run subject on_infer />
            <Summary run />
            <Show when=move || run.result.read().is_some()>
                <div class="results" class:is-stale=move || run.state.get() != State::Done>
                    <Assumption run data />
                    <Violations report on_violation />
                    <rows::Rows run data />
                </div>
            </Show>
        </DropTarget>
    }
}

#[component]
fn Summary(run: Run) -> impl IntoView {
    let invalid = move || {
        run.result.read().as_ref().filter(|_| run.state.get() == State::Done).map(|result| result.report.invalid)
    };
    let sentence = move || match run.state.get() {
        State::NoData => "Messages are checked here as you edit.".to_owned(),
        State::Running => "Checking…".to_owned(),
        State::Cancelled => "Cancelled.".to_owned(),
        State::Unfit(why) => why.to_owned(),
        State::Failed(why) => why,
        State::Done => run.result.read().as_ref().map_or_default(|result| result.report.summary()),
    };
    view! {
        <RunSummary
            sentence=Signal::derive(sentence)
            tone=Signal::derive(move || invalid().map_or("", |invalid| if invalid == 0 { "good" } else { "bad" }))
            progress=Signal::derive(move || (run.state.get() == State::Running).then(|| run.progress.get()))
            can_cancel=true
            can_repeat=Signal::derive(move || matches!(run.state.get(), State::Cancelled | State::Failed(_)))
            on_cancel=move |()| run.cancel()
            on_repeat=move |()| run.again()
        />
    }
}

/// Says how the data was read, and lets that be changed.
#[component]
fn Assumption(run: Run, data: Data) -> impl IntoView {
    let read_as = move || {
        let result = run.result.read();
        let used = |framing: &&Framing| result.as_ref().is_some_and(|result| result.framings.contains(framing));
        listed(&Framing::VARIANTS.iter().filter(used).map(|framing| framing.label()).collect::<Vec<_>>(), "and")
    };
    let named = Framing::VARIANTS.iter().map(|&framing| (Some(framing), framing.title().to_owned()));
    let options = [(None, "Automatic".to_owned())].into_iter().chain(named).collect();
    view! {
        <div class="assumption">
            <span>"Read as " {read_as}</span>
            <Choice
                options
                value=data.framing
                on_change=move |framing| data.framing.set(framing)
                attr:aria-label="Read as"
            />
        </div>
    }
}
