//! The page's side of the workers. Each starts on first use, and again after a crash. Dropping a job's future cancels it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use js_sys::Array;
use leptos::prelude::*;
use schemawright_worker::{Job, Outcome, Unpack, Worker as Which};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File, MessageEvent, Worker, WorkerOptions};

use super::files;
use super::task::{debounce, spawn_owned};

const STOPPED: &str = "The background worker stopped; it may have run out of memory or failed to load. Try again.";

thread_local! {
    static LINKS: RefCell<BTreeMap<Which, Link>> = RefCell::default();
}

#[derive(Default)]
struct Link {
    worker: Option<Worker>,
    is_ready: bool,
    /// What was posted before the worker was ready to hear it.
    backlog: Vec<Array>,
    calls: BTreeMap<String, UnboundedSender<Array>>,
    last_id: u32,
}

pub async fn run<J: Job>(job: J) -> Outcome<J> {
    run_on(job, &[], |_| ()).await
}

pub async fn run_on<J: Job>(job: J, files: &[File], progress: impl Fn(f64)) -> Outcome<J> {
    exchange(job, files, progress).await.map(|(output, _)| output)
}

/// For a job that may give a file too.
pub async fn exchange<J: Job>(
    job: J,
    files: &[File],
    progress: impl Fn(f64),
) -> Result<(J::Output, Option<Blob>), String> {
    let (json, blob) = call(J::WORKER, job.into_request(), files, &progress).await?;
    read::<J>(&json).map(|output| (output, blob.dyn_into().ok()))
}

/// The parts of a workbook or an archive, by their names.
pub async fn unpack(job: Unpack, file: &File) -> Result<Vec<(String, File)>, String> {
    let ((parts, all), mut end) = (exchange(job, std::slice::from_ref(file), |_| ()).await?, 0.0);
    let part = |(name, size): (String, f64)| {
        end += size;
        Some((name, files::from_blob(&all.as_ref()?.slice_with_f64_and_f64(end - size, end).ok()?)))
    };
    Ok(parts.into_iter().filter_map(part).collect())
}

/// As [`derive`], for a job on files.
pub fn derive_on<J: Job + 'static>(
    describe: impl Fn() -> Option<(J, Vec<File>)> + 'static,
) -> ReadSignal<Option<Outcome<J>>>
where
    J::Output: Send + Sync,
{
    let (outcome, set_outcome) = signal(None);
    Effect::new(move || {
        if let Some((job, files)) = describe() {
            spawn_owned(async move {
                debounce().await;
                set_outcome.set(Some(run_on(job, &files, |_| ()).await));
            });
        }
    });
    outcome
}

/// Ends a worker at once. Dropping its calls wakes each with an error.
pub fn stop(which: Which) {
    with_link(which, |link| {
        link.worker.take().inspect(Worker::terminate);
        *link = Link { last_id: link.last_id, ..Link::default() };
    });
}

/// The outcome of the latest job that `describe` gave. While it gives none, or a job runs, the one before stays.
pub fn derive<J: Job + 'static>(describe: impl Fn() -> Option<J> + 'static) -> ReadSignal<Option<Outcome<J>>>
where
    J::Output: Send + Sync,
{
    derive_on(move || Some((describe()?, Vec::new())))
}

fn read<J: Job>(json: &str) -> Outcome<J> {
    serde_json::from_str(json).unwrap_or_else(|_| Err("Schemawright was updated. Reload the page.".to_owned()))
}

fn with_link<T>(which: Which, act: impl FnOnce(&mut Link) -> T) -> T {
    LINKS.with_borrow_mut(|links| act(links.entry(which).or_default()))
}

async fn call(
    which: Which,
    request: String,
    files: &[File],
    progress: &dyn Fn(f64),
) -> Result<(String, JsValue), String> {
    let (sender, mut replies) = unbounded();
    let _cancel = with_link(which, |link| {
        link.last_id += 1;
        let id = link.last_id.to_string();
        link.calls.insert(id.clone(), sender);
        link.worker.get_or_insert_with(|| start(which));
        link.post(Array::of2(&id.as_str().into(), &request.into()).concat(&files.iter().collect()));
        CancelOnDrop(which, id)
    });
    while let Some(reply) = replies.next().await {
        match reply.get(1).as_f64() {
            Some(fraction) => progress(fraction),
            None => return Ok((reply.get(1).as_string().unwrap_or_default(), reply.get(2))),
        }
    }
    Err(STOPPED.to_owned())
}

struct CancelOnDrop(Which, String);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        let Self(which, id) = self;
        with_link(*which, |link| link.calls.remove(id).map(|_| link.post(Array::of1(&id.as_str().into()))));
    }
}

impl Link {
    fn post(&mut self, message: Array) {
        match &self.worker {
            Some(worker) if self.is_ready => worker.post_message(&message).unwrap_throw(),
            _ => self.backlog.push(message),
        }
    }

    fn receive(&mut self, reply: Array) {
        if let Some(id) = reply.get(0).as_string() {
            self.calls.get(&id).map(|call| call.unbounded_send(reply));
        } else {
            self.is_ready = true;
            for message in std::mem::take(&mut self.backlog) {
                self.post(message);
            }
        }
    }
}

fn start(which: Which) -> Worker {
    let options = WorkerOptions::new();
    options.set_name(which.binary());
    let worker = Worker::new_with_options("worker-start.js", &options).unwrap_throw();
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        with_link(which, |link| link.receive(event.data().unchecked_into()));
    });
    let on_error = Closure::<dyn Fn()>::new(move || stop(which));
    worker.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    worker.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
    worker
}
