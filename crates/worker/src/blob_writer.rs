//! Bytes leave the worker's memory as they are written: the browser keeps blobs on disk when they grow large.

use std::cell::{Cell, LazyCell};

use js_sys::{Array, Uint8Array};
use web_sys::Blob;

const NO_ROOM: &str = "The browser has no room for the rows.";

/// The bytes of one part. Each part costs a message to the browser's main process.
const PART: u32 = 2 << 20;

pub struct BlobWriter {
    parts: Array,
    /// Each part passes through this, since fresh memory costs more than the copy does.
    buffer: LazyCell<Uint8Array>,
    filled: Cell<u32>,
}

impl Default for BlobWriter {
    fn default() -> Self {
        Self { parts: Array::new(), buffer: LazyCell::new(|| Uint8Array::new_with_length(PART)), filled: Cell::new(0) }
    }
}

impl BlobWriter {
    pub fn write(&self, mut bytes: &[u8]) -> Result<(), String> {
        while !bytes.is_empty() {
            let room = self.buffer.subarray(self.filled.get(), PART);
            let length = room.length().min(bytes.len().try_into().unwrap_or(PART));
            room.subarray(0, length).copy_from(&bytes[..length as usize]);
            bytes = &bytes[length as usize..];
            self.filled.update(|filled| filled + length);
            if self.filled.get() == PART {
                self.flush()?;
            }
        }
        Ok(())
    }

    pub fn append(&self, blob: &Blob) -> Result<(), String> {
        self.flush()?;
        self.parts.push(blob);
        Ok(())
    }

    pub fn finish(&self) -> Result<Blob, String> {
        self.flush()?;
        joined(&self.parts)
    }

    fn flush(&self) -> Result<(), String> {
        if self.filled.get() > 0 {
            self.parts.push(&joined(&Array::of1(&self.buffer.subarray(0, self.filled.take())))?.into());
        }
        Ok(())
    }
}

fn joined(parts: &Array) -> Result<Blob, String> {
    Blob::new_with_blob_sequence(parts).map_err(|_| NO_ROOM.to_owned())
}
