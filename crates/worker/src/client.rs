//! The side that gives jobs: the page's, and that of a worker with helpers. Each worker starts on first use, and again after a crash.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions};

use crate::Worker as Which;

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

/// A job that is under way. Dropping it cancels it.
pub struct Pending {
    which: Which,
    id: String,
    replies: UnboundedReceiver<Array>,
}

impl Pending {
    pub fn start(which: Which, request: String, blobs: &Array) -> Self {
        let (sender, replies) = unbounded();
        with_link(which, |link| {
            link.last_id += 1;
            let id = link.last_id.to_string();
            link.calls.insert(id.clone(), sender);
            link.worker.get_or_insert_with(|| start(which));
            link.post(Array::of2(&id.as_str().into(), &request.into()).concat(blobs));
            Self { which, id, replies }
        })
    }

    /// The JSON of the result, and what is attached to it.
    pub async fn finish(mut self, progress: &dyn Fn(f64)) -> Result<(String, JsValue), String> {
        while let Some(reply) = self.replies.next().await {
            match reply.get(1).as_f64() {
                Some(fraction) => progress(fraction),
                None => return Ok((reply.get(1).as_string().unwrap_or_default(), reply.get(2))),
            }
        }
        Err(STOPPED.to_owned())
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let Self { which, id, .. } = self;
        with_link(*which, |link| link.calls.remove(id).map(|_| link.post(Array::of1(&id.as_str().into()))));
    }
}

/// Ends a worker at once. Dropping its calls wakes each with an error.
pub fn stop(which: Which) {
    with_link(which, |link| {
        link.worker.take().inspect(Worker::terminate);
        *link = Link { last_id: link.last_id, ..Link::default() };
    });
}

fn with_link<T>(which: Which, act: impl FnOnce(&mut Link) -> T) -> T {
    LINKS.with_borrow_mut(|links| act(links.entry(which).or_default()))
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
    let on_error = Closure::<dyn Fn(Event)>::new(move |event: Event| {
        // It would rise to the page as an error of the helper's leader, which can do without it.
        matches!(which, Which::Helper(_)).then(|| event.prevent_default());
        stop(which);
    });
    worker.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    worker.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
    worker
}
