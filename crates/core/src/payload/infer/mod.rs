//! Infers a schema from sample messages. The schema accepts every one of them.

mod choose;
mod evidence;
mod scalars;

use jiter::{Jiter, JiterError};

use self::evidence::Evidence;
use super::{Schema, names};
use crate::diagnostic::{Code, Diagnostic, Noted};
use crate::input::{Consumer, Expectation, Lines, Unreadable};
use crate::path::Path;
use crate::report::Rule;
use crate::wording::counted;

#[derive(Default)]
pub struct Inference {
    evidence: Evidence,
    messages: u64,
    unreadable: u64,
    first_unreadable: Option<Unreadable>,
}

impl Inference {
    /// The name for a schema inferred from a file with this stem, which may be empty.
    pub fn name_for(stem: &str) -> String {
        if stem.is_empty() { "messages".to_owned() } else { names::from_key(stem) }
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
                unreadable.map(|why| format!(" ({why})")).unwrap_or_default()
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

    fn read(&mut self, text: &[u8]) -> Result<usize, JiterError> {
        let mut json = Jiter::new(text);
        json.next_skip()?;
        // Skipping does not look inside strings.
        match str::from_utf8(json.slice_to_current(0)) {
            Ok(_) => Ok(json.current_index()),
            Err(error) => Err(JiterError {
                error_type: jiter::JiterErrorType::JsonError(jiter::JsonErrorType::InvalidUnicodeCodePoint),
                index: error.valid_up_to(),
            }),
        }
    }

    fn accept(&mut self, text: &[u8], lines: &mut Lines<'_>) {
        self.messages += 1;
        let mut json = Jiter::new(text);
        if let Err(error) = json.peek().and_then(|peek| self.evidence.observe(&mut json, peek, 0)) {
            self.reject(Rule::Syntax, &mut || Unreadable {
                line: lines.of(error.index),
                message: error.error_type.to_string(),
            });
        }
    }

    fn reject(&mut self, _: Rule, explain: &mut dyn FnMut() -> Unreadable) {
        self.unreadable += 1;
        self.first_unreadable.get_or_insert_with(explain);
    }
}
