//! Runs the schemas on the data whenever either changes.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_worker::{Trial, Try};
use web_sys::File;

use super::Data;
use crate::browser::task::spawn_owned;
use crate::browser::worker;

/// What is tried.
#[derive(Clone, PartialEq)]
pub enum Subject {
    /// It has changed, and is not yet known to be sound.
    Checking,
    Unfit(&'static str),
    /// The text of each schema, in the order in which they are tried.
    Schemas(Vec<String>),
}

#[derive(Clone, PartialEq)]
pub enum State {
    NoData,
    Running,
    Cancelled,
    Unfit(&'static str),
    Failed(String),
    Done,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub state: RwSignal<State>,
    pub progress: RwSignal<f64>,
    /// The latest result. It stays, greyed, while there is no newer one.
    pub result: RwSignal<Option<Arc<Trial>>>,
    /// The job that gave the result.
    pub job: StoredValue<Option<Try>>,
    restart: Trigger,
    is_cancelled: StoredValue<bool>,
}

impl Run {
    pub fn new(subject: Memo<Subject>, data: Data) -> Self {
        let run = Self {
            state: RwSignal::new(State::NoData),
            progress: RwSignal::new(0.0),
            result: RwSignal::new(None),
            job: StoredValue::new(None),
            restart: Trigger::new(),
            is_cancelled: StoredValue::new(false),
        };
        // Running again drops the job before, which is all that cancelling takes.
        Effect::new(move || {
            run.restart.track();
            let (subject, files, framing) = (subject.get(), data.files(), data.framing.get());
            let is_cancelled = std::mem::take(&mut *run.is_cancelled.write_value());
            run.progress.set(0.0);
            run.state.set(match subject {
                _ if files.is_empty() => {
                    run.result.set(None);
                    State::NoData
                }
                _ if is_cancelled => State::Cancelled,
                Subject::Checking => State::Running,
                Subject::Unfit(why) => State::Unfit(why),
                Subject::Schemas(schemas) => {
                    spawn_owned(
                        run.perform(Try { schemas, files: files.iter().map(File::name).collect(), framing }, files),
                    );
                    State::Running
                }
            });
        });
        run
    }

    pub fn cancel(self) {
        self.is_cancelled.set_value(true);
        self.again();
    }

    pub fn again(self) {
        self.restart.notify();
    }

    async fn perform(self, job: Try, files: Vec<File>) {
        let outcome = worker::run_on(job.clone(), &files, |fraction| self.progress.set(fraction)).await;
        self.state.set(outcome.as_ref().map_or_else(|why| State::Failed(why.clone()), |_| State::Done));
        self.result.set(outcome.ok().map(Arc::new));
        self.job.set_value(Some(job));
    }
}
