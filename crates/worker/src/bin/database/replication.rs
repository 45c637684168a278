//! An entity's documents, and how they have changed since they were last asked for.

use std::cell::RefCell;

use schemawright_core::entity::{Change, Snapshot};
use schemawright_core::model::Model;
use schemawright_core::text;
use schemawright_sandbox::Sandbox;
use schemawright_worker::{Replicate, Replicated, Reply};

use crate::sandbox::{Replied, blob};

const SHOWN: usize = 50;
const SHOWN_BYTES: usize = 20_000;

thread_local! {
    /// With its feed.
    static LAST: RefCell<Option<(String, Snapshot)>> = RefCell::default();
}

/// This only reads: a sandbox that has other models than `project` is remodelled for the one run.
pub fn run(sandbox: &mut Sandbox, project: &str, request: &Replicate) -> Replied {
    let model = text::read(&request.entity).file.and_then(text::File::into_model);
    let entity = model.as_ref().and_then(Model::entity).ok_or("The entity cannot be read.")?;
    let remodelled = (sandbox.models() != project).then(|| sandbox.remodel(project)).transpose()?;
    if let Some((_, losses)) = remodelled.as_ref().filter(|(_, losses)| !losses.is_empty()) {
        return Ok((Reply::WouldLose(losses.clone()), None));
    }
    let (snapshot, schema) = remodelled.as_ref().map_or(&*sandbox, |(it, _)| it).replicate(entity)?;
    if request.is_download {
        let lines: String = snapshot.changes_since(&Snapshot::default()).map(|change| change.line()).collect();
        return Ok((Reply::Done, Some(blob(lines.as_bytes())?)));
    }
    let earlier = LAST.take().filter(|(feed, _)| *feed == request.feed);
    let changes = earlier.iter().flat_map(|(_, earlier)| snapshot.changes_since(earlier)).take(SHOWN);
    let said = |Change { key, document }| (if document.is_some() { "upsert" } else { "delete" }.to_owned(), key);
    let replicated = Replicated {
        count: snapshot.documents.len(),
        documents: snapshot
            .documents
            .iter()
            .take(SHOWN)
            .map(|(key, document)| (key.clone(), shown(document)))
            .collect(),
        problems: snapshot.problems.iter().cloned().collect(),
        changes: changes.map(said).collect(),
        schema: text::to_json(&schema),
    };
    LAST.set(Some((request.feed.clone(), snapshot)));
    Ok((Reply::Replicated(replicated), None))
}

fn shown(document: &str) -> String {
    let laid_out = Some(document).filter(|it| it.len() <= SHOWN_BYTES).and_then(text::format);
    laid_out.unwrap_or_else(|| format!("{}…", &document[..document.floor_char_boundary(SHOWN_BYTES)]))
}
