//! The sandbox, which stays open between jobs for as long as it is the one that the page has stored.

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use schemawright_sandbox::{SIZE_LIMIT, Sandbox};
use schemawright_worker::{Call, Errand, Reply, UseSandbox};
use web_sys::Blob;

thread_local! {
    /// With its revision.
    static OPEN: RefCell<Option<(String, Sandbox)>> = RefCell::default();
}

pub type Replied = Result<(Reply, Option<Blob>), String>;

pub async fn run(job: UseSandbox, call: &Call) -> Replied {
    let mut files = Vec::new();
    for index in 1..call.blobs.len() {
        files.push(call.head(index, SIZE_LIMIT + 1).await?);
    }
    let mut sandbox = match OPEN.take().filter(|(revision, _)| *revision == job.revision) {
        Some((_, sandbox)) => sandbox,
        None if job.revision.is_empty() => Sandbox::new(&job.project)?,
        None => Sandbox::open(&call.head(0, u32::MAX).await?)?,
    };
    let (reply, blob) = attend(&mut sandbox, &job, &files)?;
    let has_changed = blob.is_some() && !job.errand.is_download();
    OPEN.set(Some((if has_changed { job.next_revision } else { job.revision }, sandbox)));
    Ok((reply, blob))
}

fn attend(sandbox: &mut Sandbox, job: &UseSandbox, files: &[Vec<u8>]) -> Replied {
    if matches!(job.errand, Errand::Download) {
        return Ok((Reply::Done, Some(blob(&sandbox.to_portable_bytes()?)?)));
    }
    if let Errand::Replicate(request) = &job.errand {
        return crate::replication::run(sandbox, &job.project, request);
    }
    let is_remodelled = sandbox.models() != job.project;
    if is_remodelled {
        let (remodelled, losses) = sandbox.remodel(&job.project)?;
        if !losses.is_empty() && !matches!(&job.errand, Errand::Accept(accepted) if *accepted == losses) {
            return Ok((Reply::WouldLose(losses), None));
        } else if matches!(job.errand, Errand::Foresee) {
            return Ok((Reply::Done, None));
        }
        *sandbox = remodelled;
    }
    let changes = sandbox.changes();
    let reply = match &job.errand {
        Errand::Perform(request) => Reply::Answer(sandbox.perform(&request.0, &request.1, files)?.into()),
        _ => Reply::Done,
    };
    let has_changed = sandbox.changes() != changes || (is_remodelled && !job.revision.is_empty());
    Ok((reply, has_changed.then(|| blob(&sandbox.to_bytes()?)).transpose()?))
}

pub fn blob(bytes: &[u8]) -> Result<Blob, String> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)));
    blob.map_err(|_| "The browser has no room for the database.".to_owned())
}
