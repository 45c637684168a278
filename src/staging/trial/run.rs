//! Takes a delivery from Received to its verdict, and again whenever the model or the match changes.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::staging::Suggestion;
use schemawright_core::staging::delivery::{Overview, Source, Status, Stop, Target, Verdict};
use schemawright_core::tabular::Question;
use schemawright_worker::{Deliver, Survey, Worker};
use web_sys::File;

use crate::browser::task::{sleep, spawn_owned};
use crate::browser::{files, worker};
use crate::editor::Editing;
use crate::staging::desk::{Desk, Held, unpack};
use crate::staging::history::Entry;
use crate::widgets::toast;

#[derive(Clone, PartialEq)]
pub enum State {
    NoFiles,
    /// The model cannot be run.
    Unfit,
    Running(Status),
    Asks(usize, Question),
    Failed(String),
    Cancelled,
    Done,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub desk: Desk,
    pub state: RwSignal<State>,
    pub progress: RwSignal<f64>,
    /// It stays, greyed, while the same files are validated again.
    pub verdict: RwSignal<Option<Arc<Verdict>>>,
    /// What gave the verdict, unless that was before a reload.
    pub job: RwSignal<Option<(Deliver, Vec<File>)>, LocalStorage>,
    /// What is tried: the delivery, or else the model's samples.
    pub subject: RwSignal<Option<Held>, LocalStorage>,
    wants_samples: RwSignal<bool>,
    of_samples: RwSignal<Arc<Vec<Overview>>>,
}

impl Run {
    pub fn new(editing: Editing, desk: Desk) -> Self {
        let samples = crate::staging::model(editing).watch(|model| {
            model
                .entities
                .iter()
                .filter(|it| !it.samples.trim().is_empty())
                .map(|it| (it.name.clone(), it.samples.clone()))
                .collect::<Vec<_>>()
        });
        let wants_samples = RwSignal::new(false);
        let has_no_history = Memo::new(move |_| desk.history.entries.read().as_ref().is_some_and(Vec::is_empty));
        let of_samples =
            move || (wants_samples.get() || has_no_history.get()).then(|| sample_delivery(&samples.read()))?;
        let run = Self {
            desk,
            state: RwSignal::new(State::NoFiles),
            progress: RwSignal::new(0.0),
            verdict: RwSignal::new(None),
            job: RwSignal::new_local(None),
            subject: RwSignal::new_local(desk.held.get_untracked()),
            wants_samples,
            of_samples: RwSignal::default(),
        };
        Effect::new(move |before: Option<Option<String>>| {
            let delivery = desk.held.read().as_ref().map(|held| held.id.clone());
            if before.is_some_and(|before| before != delivery) {
                run.verdict.set(None);
                run.job.set(None);
            }
            run.subject.set(desk.held.get().or_else(of_samples));
            delivery
        });
        let latest = Memo::new(move |_| desk.held.read().is_none().then(|| desk.history.latest()).flatten());
        // Running again drops the job before, which is all that cancelling takes.
        Effect::new(move || {
            run.progress.set(0.0);
            let Some(held) = run.subject.get() else { return spawn_owned(run.recall(latest.get())) };
            run.state.set(match (held.is_cancelled, &held.parts) {
                (true, _) => State::Cancelled,
                (_, None) => {
                    spawn_owned(run.unpack(held));
                    State::Running(Status::Received)
                }
                _ if editing.fresh_check().is_none() && editing.failure.read().is_none() => {
                    State::Running(Status::Received)
                }
                (_, Some((sources, blobs))) => editing.sound_project().map_or(State::Unfit, |model| {
                    spawn_owned(run.validate(
                        Deliver { id: Some(held.id.clone()), model, sources: sources.clone() },
                        blobs.clone(),
                    ));
                    State::Running(Status::Received)
                }),
            });
        });
        run
    }

    pub fn request(self, files: Vec<File>) {
        if !files.is_empty() {
            self.state.set(State::Running(Status::Received));
            self.desk.receive(Held::new(files, None));
        }
    }

    pub fn try_samples(self) {
        self.desk.held.set(None);
        self.wants_samples.set(true);
    }

    pub fn cancel(self) {
        worker::stop(Worker::Workbook);
        self.set_cancelled(true);
        self.desk.record(Status::Cancelled, String::new(), None);
    }

    pub fn set_cancelled(self, is_cancelled: bool) {
        self.desk.held.write().iter_mut().for_each(|held| held.is_cancelled = is_cancelled);
    }

    pub fn forget(self, taken: &Suggestion) {
        let forget = |suggestions: &mut Vec<Suggestion>| suggestions.retain(|it| it != taken);
        forget(&mut self.desk.suggested.write());
        self.verdict.write().iter_mut().for_each(|verdict| forget(&mut Arc::make_mut(verdict).suggestions));
        for overviews in [self.of_samples, self.desk.history.overviews] {
            for overview in Arc::make_mut(&mut *overviews.write()).iter_mut() {
                forget(&mut overview.suggestions);
            }
        }
    }

    pub fn is_delivery(self) -> bool {
        self.desk.held.read().is_some()
    }

    /// Shows what is kept of the latest delivery.
    async fn recall(self, latest: Option<Entry>) {
        let verdict = match &latest {
            Some(entry) => self.desk.history.report(entry).await,
            None => None,
        };
        self.state.set(match (latest, &verdict) {
            (_, Some(_)) => State::Done,
            (Some(Entry { status: Status::Failed, summary, .. }), _) => State::Failed(summary),
            _ => State::NoFiles,
        });
        self.job.set(None);
        self.verdict.set(verdict.map(Arc::new));
    }

    async fn unpack(self, held: Held) {
        match unpack(&held.files).await {
            Ok(parts) => self.desk.held.set(Some(Held { parts: Some(parts), ..held })),
            Err(why) => self.fail(why),
        }
    }

    async fn validate(self, job: Deliver, blobs: Vec<File>) {
        let progress = |fraction: f64| {
            self.progress.set(fraction);
            (fraction >= 1.0).then(|| self.state.set(State::Running(Status::Loaded)));
        };
        let verdict = match worker::run_on(job.clone(), &blobs, progress).await {
            Ok(Ok(verdict)) => verdict,
            Ok(Err(Stop::Asks(source, question))) => {
                self.verdict.set(None);
                return self.state.set(State::Asks(source, question));
            }
            Ok(Err(Stop::Nested(why) | Stop::Failed(why))) | Err(why) => return self.fail(why),
        };
        self.desk.record(verdict.status, verdict.numbers(), Some(&verdict));
        self.verdict.set(Some(verdict.into()));
        self.job.set(Some((job.clone(), blobs.clone())));
        self.state.set(State::Done);
        // The verdict is drawn first.
        sleep(50).await;
        match worker::run_on(Survey(job), &blobs, |_| ()).await {
            Ok(overviews) if untrack(|| self.is_delivery()) => self.desk.history.keep_overviews(overviews),
            Ok(overviews) => self.of_samples.set(overviews.into()),
            Err(why) => toast(why),
        }
    }

    /// Those of what the verdict is on.
    pub fn overviews(self) -> Arc<Vec<Overview>> {
        if self.subject.read().is_some() && !self.is_delivery() {
            self.of_samples.get()
        } else {
            self.desk.history.overviews.get()
        }
    }

    fn fail(self, why: String) {
        self.desk.record(Status::Failed, why.clone(), None);
        self.verdict.set(None);
        self.state.set(State::Failed(why));
    }
}

fn sample_delivery(samples: &[(String, String)]) -> Option<Held> {
    let part = |(entity, text): &(String, String)| {
        let source = Source {
            file: format!("Samples of {entity}"),
            target: Target::Entity(entity.clone()),
            ..Source::default()
        };
        let file = files::from_text(&source.file, text);
        (source, file)
    };
    let (sources, files): (Vec<_>, Vec<_>) = samples.iter().map(part).unzip();
    (!files.is_empty()).then(|| Held::new(files.clone(), Some((sources, files))))
}
