//! Trying the open model, on the samples that are kept with it.

use leptos::prelude::*;
use schemawright_core::text;
use web_sys::File;

use super::{Data, Subject};
use crate::editor::Editing;

pub fn of_model(editing: Editing, files: Vec<File>) -> (Memo<Subject>, Data) {
    let subject = Memo::new(move |_| match (editing.fresh_check(), editing.sound_project()) {
        (None, _) if editing.failure.read().is_some() => Subject::Unfit("The schema could not be checked."),
        (None, _) => Subject::Checking,
        (_, None) => Subject::Unfit("Fix the schema's errors to run it."),
        (_, Some(project)) => Subject::Schemas(vec![project]),
    });
    let samples = Memo::new(move |last: Option<&String>| {
        editing.version.read().model.as_ref().and_then(|model| model.samples()).or(last).cloned().unwrap_or_default()
    });
    (subject, Data::new(samples.into(), Callback::new(move |samples| keep_samples(editing, samples)), files))
}

/// Text that has been typed by hand keeps its layout, comments and errors.
fn keep_samples(editing: Editing, samples: String) {
    let (version, field) = (editing.version.get_untracked(), Some("samples".to_owned()));
    if version.model.as_ref().is_some_and(|model| *text::write(model) == **version.text()) {
        editing.change(field, |model| model.samples_mut().map(|kept| *kept = samples));
    } else {
        editing.set_text(&text::set_top_level(version.text(), "samples", &samples), field);
    }
}
