//! Undo and redo, by snapshots of the documents that each edit touched.

use crate::document::Document;
use crate::key::Key;
use crate::{ModelId, Workspace};

const STEP_LIMIT: usize = 200;

#[derive(Default)]
pub(crate) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

pub(crate) struct Step {
    /// The documents on the other side of the step.
    pub snapshots: Vec<(Key, Option<Document>)>,
    /// Steps in a row with the same burst, such as the keystrokes of a word, are undone as one.
    pub burst: Option<String>,
}

impl History {
    pub fn record(&mut self, step: Step) {
        let continues = |last: &Step| step.burst.is_some() && last.burst == step.burst && last.keys().eq(step.keys());
        if !(self.undone.is_empty() && self.done.last().is_some_and(continues)) {
            self.done.push(step);
            self.done.drain(..self.done.len().saturating_sub(STEP_LIMIT));
        }
        self.undone.clear();
    }

    /// Drops the steps that would write over what another tab has stored under `key`.
    pub fn forget(&mut self, key: &Key) {
        for steps in [&mut self.done, &mut self.undone] {
            steps.retain(|step| step.keys().all(|touched| touched != key));
        }
    }
}

impl Step {
    fn keys(&self) -> impl Iterator<Item = &Key> {
        self.snapshots.iter().map(|(key, _)| key)
    }
}

impl Workspace {
    pub fn can_undo(&self) -> bool {
        !self.history.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty()
    }

    /// Returns the model that changed, if it was just one.
    pub fn undo(&mut self) -> Option<ModelId> {
        let step = self.history.done.pop()?;
        let (step, changed) = self.cross(step);
        self.history.undone.push(step);
        changed
    }

    /// Returns the model that changed, if it was just one.
    pub fn redo(&mut self) -> Option<ModelId> {
        let step = self.history.undone.pop()?;
        let (step, changed) = self.cross(step);
        self.history.done.push(step);
        changed
    }

    /// Restores the snapshots of `step`, and returns the step that leads back.
    fn cross(&mut self, step: Step) -> (Step, Option<ModelId>) {
        let first = step.keys().find_map(Key::model).cloned();
        let changed = first.filter(|first| step.keys().filter_map(Key::model).all(|id| id == first));
        let snapshots = step.snapshots.into_iter().map(|(key, document)| {
            let replaced = self.put(&key, document);
            (key, replaced)
        });
        (Step { snapshots: snapshots.collect(), burst: None }, changed)
    }
}
