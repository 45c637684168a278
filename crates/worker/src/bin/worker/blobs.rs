//! Reads blobs chunk by chunk, the next while the current one is checked.

use js_sys::Uint8Array;
use schemawright_core::input::{Consumer, Framing, Stream};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::Call;

/// How much is asked of the browser at once.
const READ: f64 = 4.0 * 1024.0 * 1024.0;
/// How much is checked at once: little enough to stay in the processor's cache.
const CHUNK: u32 = 256 << 10;

/// Starts reading at once, before it is awaited.
pub fn read(blob: &Blob, start: f64, length: f64) -> impl Future<Output = Result<Uint8Array, String>> + use<> {
    let reading = blob.slice_with_f64_and_f64(start, start + length).map(|slice| JsFuture::from(slice.array_buffer()));
    async { Ok(Uint8Array::new(&reading.map_err(unreadable)?.await.map_err(unreadable)?)) }
}

fn unreadable(_: JsValue) -> String {
    "The file could not be read. If it has changed or moved, choose it again.".to_owned()
}

/// Gives the messages of the call's blob at `index` to `consumer`, and says how they were framed.
pub async fn stream<C: Consumer>(
    call: &Call,
    index: usize,
    framing: Option<Framing>,
    consumer: &mut C,
    mut after_read: impl FnMut(&mut C) -> Result<(), String>,
) -> Result<Framing, String> {
    let size = |blobs: &[Blob]| blobs.iter().map(Blob::size).sum::<f64>();
    let (blob, before, total) = (&call.blobs[index], size(&call.blobs[..index]), size(&call.blobs));
    let (mut stream, mut chunk) = (Stream::new(framing), Vec::new());
    let (mut position, mut next) = (0.0, read(blob, 0.0, READ));
    while position < blob.size() {
        let bytes = next.await?;
        if !call.is_wanted() {
            return Err("Cancelled.".to_owned());
        }
        position += READ;
        next = read(blob, position, READ);
        for start in (0..bytes.length()).step_by(CHUNK as usize) {
            let part = bytes.subarray(start, start + CHUNK);
            chunk.resize(part.length() as usize, 0);
            part.copy_to(&mut chunk);
            stream.feed(&chunk, consumer);
        }
        after_read(consumer)?;
        call.progress((before + position.min(blob.size())) / total);
    }
    let framing = stream.finish(consumer);
    after_read(consumer).map(|()| framing)
}
