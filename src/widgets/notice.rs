//! Messages that stay in the page.

use icondata_lu::{LuCircleAlert, LuInfo, LuTriangleAlert};
use leptos::prelude::*;
use schemawright_core::diagnostic::{Diagnostic, Severity};
use strum::IntoStaticStr;

use super::Icon;

#[derive(Clone, Copy, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Info,
    Warning,
    Error,
}

impl Tone {
    pub fn class(self) -> &'static str {
        self.into()
    }

    pub fn icon(self) -> icondata_core::Icon {
        match self {
            Self::Info => LuInfo,
            Self::Warning => LuTriangleAlert,
            Self::Error => LuCircleAlert,
        }
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            Severity::Hint => Self::Info,
        }
    }
}

#[component]
pub fn Notice(tone: Tone, children: Children) -> impl IntoView {
    view! {
        <div class=format!("notice {}", tone.class()) role=(tone == Tone::Error).then_some("alert")>
            <Icon icon=tone.icon() />
            {children()}
        </div>
    }
}

#[component]
pub fn Notes(notes: Vec<Diagnostic>) -> impl IntoView {
    let sentences = notes.into_iter().map(|note| note.message).collect();
    view! { <Sentences sentences /> }
}

/// The first of them, as a list.
#[component]
pub fn Sentences(sentences: Vec<String>) -> impl IntoView {
    const SHOWN: usize = 200;
    let more = sentences.len().checked_sub(SHOWN).filter(|&more| more > 0).map(|more| format!("… and {more} more"));
    let lines = sentences.into_iter().take(SHOWN).chain(more);
    view! {
        <ul class="notes" tabindex="0">
            {lines.map(|line| view! { <li>{line}</li> }).collect_view()}
        </ul>
    }
}
