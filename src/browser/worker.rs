//! The page's side of the worker. It starts on first use, and again after a crash. Dropping a job's future cancels it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use js_sys::Array;
use leptos::prelude::*;
use schemawright_worker::{Job, Outcome, Request};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File, MessageEvent, Worker};

use super::task::{debounce, spawn_owned};

const STOPPED: &str = "The background worker stopped; it may have run out of memory or failed to load. Try again.";

thread_local! {
    static LINK: RefCell<Link> = RefCell::default();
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
    let (json, _) = call(&job.into(), files, &progress).await?;
    read::<J>(&json)
}

/// For a job whose result is a file.
pub async fn write<J: Job<Output = ()>>(job: J, files: &[File], progress: impl Fn(f64)) -> Result<Blob, String> {
    let (json, blob) = call(&job.into(), files, &progress).await?;
    read::<J>(&json).map(|()| blob.unchecked_into())
}

/// The outcome of the latest job that `describe` gave. While it gives none, or a job runs, the one before stays.
pub fn derive<J: Job + 'static>(describe: impl Fn() -> Option<J> + 'static) -> ReadSignal<Option<Outcome<J>>>
where
    J::Output: Send + Sync,
{
    let (outcome, set_outcome) = signal(None);
    Effect::new(move || {
        if let Some(job) = describe() {
            spawn_owned(async move {
                debounce().await;
                set_outcome.set(Some(run(job).await));
            });
        }
    });
    outcome
}

fn read<J: Job>(json: &str) -> Outcome<J> {
    serde_json::from_str(json).unwrap_or_else(|_| Err("Schemawright was updated. Reload the page.".to_owned()))
}

async fn call(request: &Request, files: &[File], progress: &dyn Fn(f64)) -> Result<(String, JsValue), String> {
    let (sender, mut replies) = unbounded();
    let _cancel = LINK.with_borrow_mut(|link| {
        link.last_id += 1;
        let id = link.last_id.to_string();
        link.calls.insert(id.clone(), sender);
        let message = Array::of2(&id.as_str().into(), &serde_json::to_string(request).unwrap_or_default().into());
        link.post(message.concat(&files.iter().collect()));
        CancelOnDrop(id)
    });
    while let Some(reply) = replies.next().await {
        match reply.get(1).as_f64() {
            Some(fraction) => progress(fraction),
            None => return Ok((reply.get(1).as_string().unwrap_or_default(), reply.get(2))),
        }
    }
    Err(STOPPED.to_owned())
}

struct CancelOnDrop(String);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        LINK.with_borrow_mut(|link| link.calls.remove(&self.0).map(|_| link.post(Array::of1(&self.0.as_str().into()))));
    }
}

impl Link {
    fn post(&mut self, message: Array) {
        let worker = self.worker.get_or_insert_with(start);
        if self.is_ready {
            worker.post_message(&message).unwrap_throw();
        } else {
            self.backlog.push(message);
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

    /// Dropping the calls wakes each with an error.
    fn stop(&mut self) {
        self.worker.take().inspect(web_sys::Worker::terminate);
        *self = Self { last_id: self.last_id, ..Self::default() };
    }
}

fn start() -> Worker {
    let worker = Worker::new("worker-start.js").unwrap_throw();
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
        LINK.with_borrow_mut(|link| link.receive(event.data().unchecked_into()));
    });
    let on_error = Closure::<dyn Fn()>::new(|| LINK.with_borrow_mut(Link::stop));
    worker.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    worker.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
    worker
}
