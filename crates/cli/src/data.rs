//! Files and standard input, streamed with progress.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use schemawright_core::input::{Consumer, Framing, Stream};

const CHUNK: usize = 64 << 10;

pub fn is_standard_input(file: &Path) -> bool {
    file == Path::new("-")
}

pub fn name(file: &Path) -> String {
    if is_standard_input(file) { "standard input".to_owned() } else { file.display().to_string() }
}

/// The whole file or, so that the caller can refuse it, one byte more than `limit`.
pub fn read(file: &Path, limit: u32) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(file)?.take(u64::from(limit) + 1).read_to_end(&mut bytes).with_context(|| cannot_read(file))?;
    Ok(bytes)
}

fn open(file: &Path) -> Result<Box<dyn Read>> {
    if is_standard_input(file) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(file).with_context(|| cannot_read(file))?))
}

pub fn cannot_read(file: &Path) -> String {
    format!("cannot read {}", name(file))
}

/// Gives the messages of `file` to `consumer`, and calls `after_chunk` often enough for it to keep memory flat.
pub fn stream<C: Consumer>(
    file: &Path,
    framing: Option<Framing>,
    consumer: &mut C,
    after_chunk: impl Fn(&mut C) -> Result<()>,
) -> Result<()> {
    let progress = file.metadata().map_or_else(|_| ProgressBar::hidden(), |metadata| ProgressBar::new(metadata.len()));
    progress.set_style(ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}")?);
    let mut reader = progress.wrap_read(open(file)?);
    let (mut stream, mut chunk) = (Stream::new(framing), vec![0; CHUNK]);
    while let length @ 1.. = reader.read(&mut chunk).with_context(|| cannot_read(file))? {
        stream.feed(&chunk[..length], consumer);
        after_chunk(consumer)?;
    }
    let assumed = stream.finish(consumer);
    progress.finish_and_clear();
    if framing.is_none() {
        eprintln!("{}: read as {} (--framing changes this)", name(file), assumed.label());
    }
    after_chunk(consumer)
}

pub fn read_text(file: &Path, limit: u32) -> Result<String> {
    schemawright_core::input::decode(&read(file, limit)?).map_err(anyhow::Error::msg).with_context(|| cannot_read(file))
}
