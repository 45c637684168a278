//! Reads blobs. The browser reads ahead while a chunk is checked.

use std::ops::Range;

use js_sys::{Array, ArrayBuffer, Uint8Array};
use schemawright_core::files::{Files, Taker, Team};
use schemawright_worker::{Call, Help, Job, Pending, UNREADABLE, Worker, cores, give_way};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamDefaultReader, ReadableStreamReadResult};

/// How much is asked of the browser at once.
const BUFFER: u32 = 256 << 10;
/// How much is checked at once: little enough to stay in the processor's cache.
const CHUNK: u32 = 64 << 10;
/// How much is checked between looks at the page's messages.
const STRETCH: f64 = 8e6;

pub struct Blobs<'a>(pub &'a Call);

#[expect(
    clippy::cast_precision_loss,
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "JavaScript counts bytes in floats"
)]
impl Files for Blobs<'_> {
    type Written = Blob;

    async fn read(&self, index: usize, range: Range<u64>, take: Taker<'_>) -> Result<(), String> {
        let (Self(call), size) = (self, |blobs: &[Blob]| blobs.iter().map(Blob::size).sum::<f64>());
        let (blob, start) = (&call.blobs[index], range.start as f64);
        let blob = blob.slice_with_f64_and_f64(start, blob.size().min(range.end as f64)).map_err(unreadable)?;
        let (mut done, total) = (size(&call.blobs[..index]) + start, size(&call.blobs));
        let mut reported = done;
        let (mut reader, mut chunk) = (Reader::new(&blob), vec![0; CHUNK as usize]);
        while let Some(bytes) = reader.next().await? {
            for start in (0..bytes.length()).step_by(CHUNK as usize) {
                let part = bytes.subarray(start, start + CHUNK);
                let chunk = &mut chunk[..part.length() as usize];
                part.copy_to(chunk);
                if take(chunk)?.is_break() {
                    return Ok(());
                }
            }
            done += f64::from(bytes.length());
            if done - reported >= STRETCH {
                reported = done;
                // All of it is reported only once no file has to be read again.
                call.progress_now_and_then((done / total).min(0.999));
                // A read that finds its bytes waiting does not return to the event loop.
                give_way().await;
            }
            if !call.is_wanted() {
                return Err("Cancelled.".to_owned());
            }
        }
        Ok(())
    }

    async fn head(&self, index: usize, length: usize) -> Result<Vec<u8>, String> {
        self.0.head(index, length.try_into().unwrap_or(u32::MAX)).await
    }

    fn loaded(&self) {
        self.0.progress(1.0);
    }

    fn write(&self, bytes: &[u8]) -> Result<(), String> {
        self.0.output.write(bytes)
    }

    fn append(&self, written: Blob) -> Result<(), String> {
        self.0.output.append(&written)
    }

    fn team(&self, index: usize) -> Option<Team> {
        // To start on a part takes the browser some milliseconds, and what a helper writes takes none of its memory.
        Some(Team { long_part: 4 * Team::PART, ..Team::new(self.0.blobs[index].size() as u64, cores()) })
    }

    fn delegate(&self, helper: usize, index: usize, errand: String) -> impl Future<Output = Option<(Vec<u8>, Blob)>> {
        let pending =
            Pending::start(Worker::Helper(helper), Help(errand).into_request(), &Array::of1(&self.0.blobs[index]));
        async {
            let answer: Array = pending.finish(&|_| ()).await.ok()?.1.dyn_into().ok()?;
            Some((answer.get(0).dyn_into::<Uint8Array>().ok()?.to_vec(), answer.get(1).dyn_into().ok()?))
        }
    }
}

/// Reads into one buffer again and again where the browser can, since fresh memory costs more than the reading does.
enum Reader {
    Reusing(ReadableStreamByobReader, ArrayBuffer),
    Allocating(ReadableStreamDefaultReader),
}

impl Reader {
    fn new(blob: &Blob) -> Self {
        let stream = blob.stream();
        match ReadableStreamByobReader::new(&stream) {
            Ok(reader) => Self::Reusing(reader, ArrayBuffer::new(BUFFER)),
            Err(_) => Self::Allocating(stream.get_reader().unchecked_into()),
        }
    }

    /// The bytes are good until the next call.
    async fn next(&mut self) -> Result<Option<Uint8Array>, String> {
        let reading = match self {
            Self::Reusing(reader, buffer) => reader.read_with_array_buffer_view(&Uint8Array::new(buffer)),
            Self::Allocating(reader) => reader.read(),
        };
        let read: ReadableStreamReadResult = JsFuture::from(reading).await.map_err(unreadable)?.unchecked_into();
        let bytes = read.get_value().dyn_into::<Uint8Array>().ok().filter(|_| read.get_done() != Some(true));
        if let (Self::Reusing(_, buffer), Some(bytes)) = (self, &bytes) {
            *buffer = bytes.buffer();
        }
        Ok(bytes)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let cancelled = match self {
            Self::Reusing(reader, _) => reader.cancel(),
            Self::Allocating(reader) => reader.cancel(),
        };
        // A stream that has failed rejects this, and a rejection that nobody awaits would stop the worker.
        drop(JsFuture::from(cancelled));
    }
}

fn unreadable(_: JsValue) -> String {
    UNREADABLE.to_owned()
}
