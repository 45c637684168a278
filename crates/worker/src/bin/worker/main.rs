//! The web worker: a message loop. Jobs on data yield between chunks, so checks are answered while a file streams.

mod blobs;
mod jobs;
mod sheets;

use std::cell::RefCell;
use std::collections::HashSet;

use js_sys::Array;
use schemawright_worker::{Job, Outcome, Request};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

thread_local! {
    /// The ids of the jobs that have been neither finished nor cancelled.
    static WANTED: RefCell<HashSet<String>> = RefCell::default();
}

/// One job's side of the conversation with the page.
struct Call {
    id: String,
    blobs: Vec<Blob>,
}

fn main() {
    let on_message =
        Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| receive(&event.data().unchecked_into()));
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    post(&Array::new());
}

fn receive(message: &Array) {
    let call = Call {
        id: message.get(0).as_string().unwrap_or_default(),
        blobs: message.iter().skip(2).map(JsCast::unchecked_into).collect(),
    };
    let Some(request) = message.get(1).as_string() else {
        WANTED.with_borrow_mut(|wanted| wanted.remove(&call.id));
        return;
    };
    WANTED.with_borrow_mut(|wanted| wanted.insert(call.id.clone()));
    wasm_bindgen_futures::spawn_local(async move {
        match serde_json::from_str(&request) {
            Ok(request) => answer(request, &call).await,
            Err(_) => call.reply::<schemawright_worker::Check>(
                &Err("Schemawright was updated. Reload the page.".to_owned()),
                None,
            ),
        }
    });
}

async fn answer(request: Request, call: &Call) {
    use schemawright_worker::{Check, Complete, Decode, Export, Infer, Preview, Retyped, Try, WriteRows};
    match request {
        Request::Check(job) => call.reply::<Check>(&Ok(jobs::check(&job)), None),
        Request::Complete(job) => {
            call.reply::<Complete>(&Ok(schemawright_core::text::complete(&job.before_cursor)), None);
        }
        Request::Retyped(job) => call.reply::<Retyped>(&jobs::retyped(&job), None),
        Request::Export(job) => call.reply::<Export>(&jobs::export(&job), None),
        Request::Preview(job) => call.reply::<Preview>(&jobs::preview(&job), None),
        Request::Decode(job) => call.reply::<Decode>(&jobs::decode(&job, call).await, None),
        Request::Infer(job) => call.reply::<Infer>(&jobs::infer(&job, call).await, None),
        Request::Try(job) => call.reply::<Try>(&jobs::try_out(&job, call).await, None),
        Request::WriteRows(job) => match jobs::write_rows(&job, call).await {
            Ok(blob) => call.reply::<WriteRows>(&Ok(()), Some(&blob)),
            Err(why) => call.reply::<WriteRows>(&Err(why), None),
        },
    }
}

impl Call {
    fn is_wanted(&self) -> bool {
        WANTED.with_borrow(|wanted| wanted.contains(&self.id))
    }

    fn progress(&self, fraction: f64) {
        post(&Array::of2(&self.id.as_str().into(), &fraction.into()));
    }

    fn reply<J: Job>(&self, outcome: &Outcome<J>, blob: Option<&Blob>) {
        if WANTED.with_borrow_mut(|wanted| wanted.remove(&self.id)) {
            let json = serde_json::to_string(outcome).unwrap_or_default();
            post(&Array::of3(&self.id.as_str().into(), &json.into(), &blob.cloned().into()));
        }
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: &Array) {
    scope().post_message(message).unwrap_throw();
}
