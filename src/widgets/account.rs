//! What an import has read, approximated and skipped.

use leptos::prelude::*;
use schemawright_formats::remark::{Outcome, Remark};

use super::Sentences;

#[component]
pub fn Account(read: Vec<String>, remarks: Vec<Remark>) -> impl IntoView {
    let about = move |outcome| remarks.iter().filter(|it| it.outcome == outcome).map(Remark::to_string).collect();
    let sections: [(&str, Vec<String>); 4] = [
        ("Could not be read", about(Outcome::Unreadable)),
        ("Read", read),
        ("Approximated", about(Outcome::Approximated)),
        ("Skipped", about(Outcome::Skipped)),
    ];
    let sections = sections.into_iter().filter(|(_, sentences)| !sentences.is_empty());
    sections.map(|(title, sentences)| view! { <h3>{title}</h3> <Sentences sentences /> }).collect_view()
}
