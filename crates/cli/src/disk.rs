//! Streams data to the core, with progress, and lends it threads.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use futures::executor::block_on;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use schemawright_core::files::{Files, Taker, Team, run_errand};

const CHUNK: u64 = 64 << 10;

pub struct Disk<'a> {
    inputs: Vec<Input>,
    output: RefCell<Option<Print<'a>>>,
}

pub type Print<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), String>;

pub struct Input {
    name: String,
    /// Threads take turns at it, a chunk each.
    bytes: Arc<Mutex<Bytes>>,
    /// None for what can be read only once, and for a helper, which shows no progress.
    size: Option<u64>,
    progress: RefCell<Option<ProgressBar>>,
}

enum Bytes {
    File(File),
    Stream(Box<dyn Read + Send>),
}

impl Input {
    pub fn of_file(name: String, file: File) -> io::Result<Self> {
        Ok(Self { size: Some(file.metadata()?.len()), ..Self::new(name, Mutex::new(Bytes::File(file)).into()) })
    }

    pub fn of_stream(name: String, stream: Box<dyn Read + Send>) -> Self {
        Self::new(name, Mutex::new(Bytes::Stream(stream)).into())
    }

    fn new(name: String, bytes: Arc<Mutex<Bytes>>) -> Self {
        Self { name, bytes, size: None, progress: RefCell::default() }
    }

    fn read_at(&self, position: u64, chunk: &mut [u8]) -> io::Result<usize> {
        match &mut *self.bytes.lock().unwrap_or_else(PoisonError::into_inner) {
            Bytes::File(file) => file.seek(SeekFrom::Start(position)).and_then(|_| file.read(chunk)),
            Bytes::Stream(stream) => stream.read(chunk),
        }
    }

    fn show(&self, position: u64) {
        let Some(size) = self.size else { return };
        let style = || {
            ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}").unwrap_or(ProgressStyle::default_bar())
        };
        let new = || ProgressBar::new(size).with_style(style()).with_finish(ProgressFinish::AndClear);
        self.progress.borrow_mut().get_or_insert_with(new).set_position(position);
    }
}

impl<'a> Disk<'a> {
    pub fn new(inputs: Vec<Input>, output: Option<Print<'a>>) -> Self {
        Self { inputs, output: output.into() }
    }
}

impl Files for Disk<'_> {
    type Written = Vec<u8>;

    #[expect(clippy::unused_async_trait_impl, reason = "nothing may be read until it is awaited")]
    async fn read(&self, index: usize, mut range: Range<u64>, take: Taker<'_>) -> Result<(), String> {
        let (input, mut chunk, is_part) = (&self.inputs[index], Vec::new(), self.inputs[index].size > Some(range.end));
        loop {
            chunk.resize(CHUNK.min(range.end - range.start).try_into().unwrap_or(0), 0);
            let length =
                input.read_at(range.start, &mut chunk).map_err(|why| format!("cannot read {}: {why}", input.name))?;
            if length == 0 || take(&chunk[..length])?.is_break() {
                input.progress.borrow_mut().take_if(|_| !is_part);
                return Ok(());
            }
            range.start += length as u64;
            input.show(range.start);
        }
    }

    fn write(&self, bytes: &[u8]) -> Result<(), String> {
        self.output.borrow_mut().as_mut().map_or(Ok(()), |print| print(bytes))
    }

    fn append(&self, written: Vec<u8>) -> Result<(), String> {
        self.write(&written)
    }

    fn team(&self, index: usize) -> Option<Team> {
        Some(Team::new(self.inputs[index].size?, thread::available_parallelism().ok()?.get()))
    }

    fn delegate(&self, _: usize, index: usize, errand: String) -> impl Future<Output = Option<(Vec<u8>, Vec<u8>)>> {
        let bytes = self.inputs[index].bytes.clone();
        let helper = thread::Builder::new().spawn(move || {
            let mut written = Vec::new();
            let keep = &mut |bytes: &[u8]| written.write_all(bytes).map_err(|why| why.to_string());
            let found = block_on(run_errand(&errand, &Disk::new(vec![Input::new(String::new(), bytes)], Some(keep))))?;
            Some((found, written))
        });
        async { helper.ok()?.join().ok()? }
    }
}
