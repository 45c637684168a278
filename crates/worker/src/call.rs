//! A worker's side of the conversation with the page.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use js_sys::{Array, Date, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

use crate::blob_writer::BlobWriter;
use crate::{Check, Job, Outcome};

pub const UNREADABLE: &str = "The file could not be read. If it has changed or moved, choose it again.";

/// In milliseconds.
const PROGRESS_INTERVAL: f64 = 200.0;

thread_local! {
    /// The ids of the jobs that have been neither finished nor cancelled.
    static WANTED: RefCell<HashSet<String>> = RefCell::default();
}

/// One job.
pub struct Call {
    id: String,
    pub blobs: Vec<Blob>,
    /// When it began, or last reported.
    heard_of: Cell<f64>,
    pub output: BlobWriter,
}

/// Has `answer` reply to each request from now on.
pub fn serve<R: DeserializeOwned + 'static>(answer: impl AsyncFn(R, &Call) + Copy + 'static) {
    let receive = move |event: MessageEvent| {
        let message: Array = event.data().unchecked_into();
        let blobs = message.iter().skip(2).map(JsCast::unchecked_into).collect();
        let call = Call::new(message.get(0).as_string().unwrap_or_default(), blobs);
        let Some(request) = message.get(1).as_string() else {
            WANTED.with_borrow_mut(|wanted| wanted.remove(&call.id));
            return;
        };
        WANTED.with_borrow_mut(|wanted| wanted.insert(call.id.clone()));
        wasm_bindgen_futures::spawn_local(async move {
            match serde_json::from_str(&request) {
                Ok(request) => answer(request, &call).await,
                Err(_) => call.reply::<Check>(&Err("Schemawright was updated. Reload the page.".to_owned())),
            }
        });
    };
    scope().set_onmessage(Some(Closure::<dyn Fn(MessageEvent)>::new(receive).into_js_value().unchecked_ref()));
    post(&Array::new());
}

impl Call {
    fn new(id: String, blobs: Vec<Blob>) -> Self {
        Self { id, blobs, heard_of: Date::now().into(), output: BlobWriter::default() }
    }

    /// A step of this job, on a blob of its own.
    pub fn on(&self, blob: Blob) -> Self {
        Self::new(self.id.clone(), vec![blob])
    }

    pub fn is_wanted(&self) -> bool {
        WANTED.with_borrow(|wanted| wanted.contains(&self.id))
    }

    /// At most the first `length` bytes of the blob at `index`.
    pub async fn head(&self, index: usize, length: u32) -> Result<Vec<u8>, String> {
        let blob = self.blobs.get(index).ok_or("There is no file.")?;
        let slice = blob.slice_with_f64_and_f64(0.0, length.into()).map_err(|_| UNREADABLE)?;
        Ok(Uint8Array::new(&JsFuture::from(slice.array_buffer()).await.map_err(|_| UNREADABLE)?).to_vec())
    }

    /// The same of each blob.
    pub async fn heads(&self, length: u32) -> Result<Vec<Vec<u8>>, String> {
        let mut heads = Vec::new();
        for index in 0..self.blobs.len() {
            heads.push(self.head(index, length).await?);
        }
        Ok(heads)
    }

    /// Each report has the page draw a frame, which takes from the cores that do the work.
    pub fn progress_now_and_then(&self, fraction: f64) {
        if Date::now() - self.heard_of.get() > PROGRESS_INTERVAL {
            self.heard_of.set(Date::now());
            self.progress(fraction);
        }
    }

    pub fn progress(&self, fraction: f64) {
        post(&Array::of2(&self.id.as_str().into(), &fraction.into()));
    }

    pub fn reply<J: Job>(&self, outcome: &Outcome<J>) {
        self.send::<J>(outcome, &JsValue::UNDEFINED, &Array::new());
    }

    pub fn reply_with_blob<J: Job>(&self, outcome: Result<(J::Output, Option<Blob>), String>) {
        match outcome {
            Ok((output, blob)) => self.send::<J>(&Ok(output), &blob.into(), &Array::new()),
            Err(why) => self.reply::<J>(&Err(why)),
        }
    }

    /// They are handed over, not copied, and the output goes with them.
    pub fn reply_with_bytes<J: Job<Output = ()>>(&self, bytes: &[u8]) {
        let bytes = Uint8Array::from(bytes);
        match self.output.finish() {
            Ok(output) => self.send::<J>(&Ok(()), &Array::of2(&bytes, &output), &Array::of1(&bytes.buffer())),
            Err(why) => self.reply::<J>(&Err(why)),
        }
    }

    fn send<J: Job>(&self, outcome: &Outcome<J>, attached: &JsValue, handed_over: &Array) {
        if WANTED.with_borrow_mut(|wanted| wanted.remove(&self.id)) {
            let json = serde_json::to_string(outcome).unwrap_or_default();
            let message = Array::of3(&self.id.as_str().into(), &json.into(), attached);
            scope().post_message_with_transfer(&message, handed_over).unwrap_throw();
        }
    }
}

/// How many threads can run at once.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it is a small count")]
pub fn cores() -> usize {
    scope().navigator().hardware_concurrency() as usize
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: &Array) {
    scope().post_message(message).unwrap_throw();
}
