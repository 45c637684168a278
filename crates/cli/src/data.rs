//! Files and standard input, streamed with progress.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use schemawright_core::input::{Consumer, Framing, Stream, decode_head};
use schemawright_core::tabular::Medium;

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
    let mut stream = Stream::new(framing);
    each_chunk(open(file)?, file.metadata().ok().map(|it| it.len()), &name(file), |chunk| {
        stream.feed(chunk, consumer);
        after_chunk(consumer).map(ControlFlow::Continue)
    })?;
    let assumed = stream.finish(consumer);
    if framing.is_none() {
        eprintln!("{}: read as {} (--framing changes this)", name(file), assumed.label());
    }
    after_chunk(consumer)
}

pub fn each_chunk(
    reader: impl Read,
    size: Option<u64>,
    name: &str,
    mut take: impl FnMut(&[u8]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let progress = size.map_or_else(ProgressBar::hidden, ProgressBar::new).with_finish(ProgressFinish::AndClear);
    progress.set_style(ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}")?);
    let (mut reader, mut chunk) = (progress.wrap_read(reader), vec![0; CHUNK]);
    while let length @ 1.. = reader.read(&mut chunk).with_context(|| format!("cannot read {name}"))? {
        if take(&chunk[..length])?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Whether the file holds rows rather than JSON. Nothing is taken from standard input, or from a pipe.
pub fn has_rows(file: &Path) -> Result<bool> {
    let head = match (is_standard_input(file), file.is_file()) {
        (true, _) => io::stdin().lock().fill_buf()?.to_vec(),
        (false, true) => read(file, 4096)?,
        (false, false) => return Ok(false),
    };
    Ok(Medium::has_rows(&name(file), &decode_head(&head)))
}

/// The file, or a copy of it if it can be read only once.
pub fn rereadable(file: &Path) -> Result<File> {
    if !is_standard_input(file) && file.is_file() {
        return File::open(file).with_context(|| cannot_read(file));
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut open(file)?, &mut copy).with_context(|| cannot_read(file))?;
    Ok(copy)
}

pub fn read_text(file: &Path, limit: u32) -> Result<String> {
    schemawright_core::input::decode(&read(file, limit)?).map_err(anyhow::Error::msg).with_context(|| cannot_read(file))
}
