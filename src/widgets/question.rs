//! Asks what a file does not settle.

use schemawright_core::tabular::{Format, Question};

use super::dialog;

/// The format that the answer pins.
pub async fn ask(question: &Question) -> Option<Format> {
    let answers = question.answers();
    let chosen =
        dialog::choose(question.title(), question.to_string(), &[0, 1].map(|index| (index, answers[index].0))).await?;
    Some(answers[chosen].1.clone())
}
