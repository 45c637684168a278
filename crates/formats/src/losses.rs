//! What an export could not say.

use std::collections::BTreeMap;

use schemawright_core::diagnostic::{Code, Diagnostic};
use schemawright_core::path::Path;
use schemawright_core::wording::listed;

/// Each sentence, with what it is about.
#[derive(Clone, Default)]
pub(crate) struct Losses(BTreeMap<String, Vec<String>>);

impl Losses {
    /// With no `subject`, the loss is the model's own.
    pub fn add(&mut self, subject: &str, loss: impl Into<String>) {
        let subjects = self.0.entry(loss.into()).or_default();
        if !subject.is_empty() && subjects.last().is_none_or(|last| last != subject) {
            subjects.push(subject.to_owned());
        }
    }

    /// Those of `losses` that are marked true.
    pub fn add_those<const N: usize>(&mut self, subject: &str, losses: [(bool, &str); N]) {
        losses.into_iter().filter(|&(applies, _)| applies).for_each(|(_, loss)| self.add(subject, loss));
    }

    pub fn notes(&self, model: impl std::fmt::Display) -> Vec<Diagnostic> {
        let note = |(loss, subjects): (&String, &Vec<String>)| {
            let subjects = if subjects.is_empty() { String::new() } else { format!(" ({})", listed(subjects, "and")) };
            Diagnostic::warning(Code::Loss, Path::default(), format!("{model}{subjects}: {loss}"))
        };
        self.0.iter().map(note).collect()
    }
}
