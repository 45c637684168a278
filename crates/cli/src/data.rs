//! The files and the standard input that the user names.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use futures::executor::block_on;
use schemawright_core::input::{Framing, decode_head};
use schemawright_core::tabular::Medium;

use crate::disk::{Disk, Input, Print};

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

fn open(file: &Path) -> Result<Box<dyn Read + Send>> {
    if is_standard_input(file) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(file).with_context(|| cannot_read(file))?))
}

pub fn cannot_read(file: &Path) -> String {
    format!("cannot read {}", name(file))
}

/// Has `read` take the messages of `file`, and says how they were framed unless the user has.
pub fn messages(
    file: &Path,
    framing: Option<Framing>,
    output: Option<Print<'_>>,
    read: impl AsyncFnOnce(&Disk<'_>) -> Result<Framing, String>,
) -> Result<()> {
    let input = if is_rereadable(file) {
        Input::of_file(name(file), rereadable(file)?)?
    } else {
        Input::of_stream(name(file), open(file)?)
    };
    let assumed = block_on(read(&Disk::new(vec![input], output))).map_err(anyhow::Error::msg)?;
    if framing.is_none() {
        eprintln!("{}: read as {} (--framing changes this)", name(file), assumed.label());
    }
    Ok(())
}

/// Gives `work` standard output. Its error is kept as it is, so that a closed pipe is known for one.
pub fn printing<T>(work: impl FnOnce(Print<'_>) -> Result<T>) -> Result<T> {
    let mut printed = Ok(());
    let outcome = work(&mut |bytes| {
        printed = io::stdout().write_all(bytes);
        printed.as_ref().map_err(ToString::to_string).copied()
    });
    printed?;
    outcome
}

fn is_rereadable(file: &Path) -> bool {
    !is_standard_input(file) && file.is_file()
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
    if is_rereadable(file) {
        return File::open(file).with_context(|| cannot_read(file));
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut open(file)?, &mut copy).with_context(|| cannot_read(file))?;
    Ok(copy)
}

pub fn read_text(file: &Path, limit: u32) -> Result<String> {
    schemawright_core::input::decode(&read(file, limit)?).map_err(anyhow::Error::msg).with_context(|| cannot_read(file))
}
