//! Gives the workers jobs. Dropping a job's future cancels it.

use leptos::prelude::*;
pub use schemawright_worker::stop;
use schemawright_worker::{Job, Outcome, Pace, Pending, Unpack};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File};

use super::files;
use super::task::{debounce, spawn_owned};

pub async fn run<J: Job>(job: J) -> Outcome<J> {
    run_on(job, &[], |_| ()).await
}

pub async fn run_on<J: Job>(job: J, files: &[File], progress: impl Fn(f64)) -> Outcome<J> {
    exchange(job, files, progress).await.map(|(output, _)| output)
}

/// For a job that may give a file too.
pub async fn exchange<J: Job>(
    job: J,
    files: &[File],
    progress: impl Fn(f64),
) -> Result<(J::Output, Option<Blob>), String> {
    let (json, blob) = Pending::start(J::WORKER, job.into_request(), &files.iter().collect()).finish(&progress).await?;
    let mut pace = Pace::start();
    let outcome = read::<J>(&json);
    pace.breathe().await;
    outcome.map(|output| (output, blob.dyn_into().ok()))
}

/// The parts of a workbook or an archive, by their names.
pub async fn unpack(job: Unpack, file: &File) -> Result<Vec<(String, File)>, String> {
    let ((parts, all), mut end) = (exchange(job, std::slice::from_ref(file), |_| ()).await?, 0.0);
    let part = |(name, size): (String, f64)| {
        end += size;
        Some((name, files::from_blob(&all.as_ref()?.slice_with_f64_and_f64(end - size, end).ok()?)))
    };
    Ok(parts.into_iter().filter_map(part).collect())
}

/// As [`derive`], for a job on files.
pub fn derive_on<J: Job + 'static>(
    describe: impl Fn() -> Option<(J, Vec<File>)> + 'static,
) -> ReadSignal<Option<Outcome<J>>>
where
    J::Output: Send + Sync,
{
    let (outcome, set_outcome) = signal(None);
    Effect::new(move |had_job: Option<bool>| {
        let Some((job, files)) = describe() else { return false };
        spawn_owned(async move {
            if had_job == Some(true) {
                debounce().await;
            }
            set_outcome.set(Some(run_on(job, &files, |_| ()).await));
        });
        true
    });
    outcome
}

/// The outcome of the latest job that `describe` gave. While it gives none, or a job runs, the one before stays.
pub fn derive<J: Job + 'static>(describe: impl Fn() -> Option<J> + 'static) -> ReadSignal<Option<Outcome<J>>>
where
    J::Output: Send + Sync,
{
    derive_on(move || Some((describe()?, Vec::new())))
}

fn read<J: Job>(json: &str) -> Outcome<J> {
    serde_json::from_str(json).unwrap_or_else(|_| Err("Schemawright was updated. Reload the page.".to_owned()))
}
