//! Infers a schema from sample messages. The schema accepts every one of them.

mod choose;
mod evidence;
mod reading;
mod scalars;

use jiter::JiterError;
use serde::{Deserialize, Serialize};

use self::evidence::Evidence;
pub(crate) use self::reading::SamplesTask;
use super::{Schema, names};
use crate::diagnostic::{Code, Diagnostic, Noted};
use crate::input::parser::{Parser, Scratch};
use crate::input::{Consumer, Expectation, Lines, Unreadable};
use crate::path::Path;
use crate::report::Rule;
use crate::wording::counted;

#[derive(Default, Serialize, Deserialize)]
pub struct Inference {
    evidence: Evidence,
    #[serde(skip)]
    scratch: Scratch,
    messages: u64,
    unreadable: u64,
    first_unreadable: Option<Unreadable>,
}

impl Inference {
    /// The name for a schema inferred from a file with this stem, which may be empty.
    pub fn name_for(stem: &str) -> String {
        if stem.is_empty() { "messages".to_owned() } else { names::name_for_key(stem) }
    }

    pub fn messages(&self) -> u64 {
        self.messages
    }

    /// The schema, with a warning for each item that was given up on and an error if some samples were not JSON.
    /// Fails, with a sentence, if there was no message at all.
    pub fn finish(self, name: &str) -> Result<Noted<Schema>, String> {
        let unreadable = self.first_unreadable.map(|Unreadable { line, message }| format!("line {line}: {message}"));
        if self.messages == 0 {
            return Err(format!(
                "There is no JSON message to infer from{}.",
                unreadable.map_or_default(|why| format!(" ({why})"))
            ));
        }
        let mut notes = Vec::from_iter(unreadable.map(|why| {
            let message =
                format!("Left out {} that could not be read, first on {why}.", counted(self.unreadable, "record"));
            Diagnostic::error(Code::Syntax, Path::default(), message)
        }));
        let mut root = choose::root(self.evidence, &mut notes);
        names::name_all(&mut root);
        Ok(Noted { value: Schema { root, ..Schema::new(name) }, notes })
    }
}

impl Consumer for Inference {
    fn expectation(&self) -> Expectation {
        Expectation::Nothing
    }

    fn read(&mut self, text: &str) -> Result<usize, JiterError> {
        Parser::length_of_value(text)
    }

    fn accept(&mut self, text: &str, _: &mut Lines<'_>) {
        // The text has just been read as JSON, so this cannot fail.
        self.messages += u64::from(self.evidence.observe(&mut Parser::new(text), &mut self.scratch, 0).is_ok());
    }

    fn reject(&mut self, _: Rule, explain: &mut dyn FnMut() -> Unreadable) {
        self.unreadable += 1;
        self.first_unreadable.get_or_insert_with(explain);
    }
}
