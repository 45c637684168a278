//! The messages to try: pasted samples, or files.

use icondata_lu::{LuDices, LuFile, LuFileSpreadsheet, LuFileUp, LuSparkles, LuX};
use leptos::prelude::*;
use schemawright_core::input::Framing;
use schemawright_core::payload::SAMPLES_LIMIT;
use schemawright_core::wording::counted;
use schemawright_formats::export::{Options, Target};
use schemawright_worker::Export;
use web_sys::File;

use super::run::{Run, Subject};
use super::samples::Samples;
use crate::browser::{files, task, worker};
use crate::shell;
use crate::widgets::{FileButton, Icon, IconButton, toast};

/// How many examples of a schema are added at a time.
const EXAMPLES: u32 = 3;

#[derive(Clone, Copy)]
pub struct Data {
    pub framing: RwSignal<Option<Framing>>,
    pub samples: Signal<String>,
    /// The line of the violation that was last clicked.
    pub pointed_line: RwSignal<Option<u64>>,
    keep: Callback<String>,
    /// While there are files, they are tried instead of the samples.
    chosen: RwSignal<Vec<File>, LocalStorage>,
}

impl Data {
    pub fn new(samples: Signal<String>, keep: Callback<String>, files: Vec<File>) -> Self {
        Self {
            framing: RwSignal::new(None),
            samples,
            pointed_line: RwSignal::new(None),
            keep,
            chosen: RwSignal::new_local(files),
        }
    }

    pub fn files(self) -> Vec<File> {
        match self.chosen.get() {
            _ if self.is_empty() => Vec::new(),
            chosen if chosen.is_empty() => vec![files::from_text("", &self.samples.read())],
            chosen => chosen,
        }
    }

    pub fn is_empty(self) -> bool {
        self.chosen.read().is_empty() && self.samples.read().trim().is_empty()
    }

    pub fn choose(self, files: Vec<File>) {
        self.framing.try_set(None);
        self.chosen.try_set(files);
    }

    pub fn enter(self, text: String) {
        if !self.overflow(&text) {
            self.keep.run(text);
        }
    }

    /// Adds messages, one a line, to the samples, which may be an array. Says whether they are kept.
    pub fn append(self, lines: &str) -> bool {
        let Some(samples) = self.samples.try_get_untracked() else { return false };
        let all = match samples.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(str::trim) {
            Some("") => format!("{}\n", lines.trim_end()),
            // Messages that are arrays themselves come one a line, like any others.
            Some(items)
                if !lines.starts_with('[') && serde_json::from_str::<serde::de::IgnoredAny>(&samples).is_ok() =>
            {
                format!("[{items},\n{}]\n", lines.trim_end().replace('\n', ",\n"))
            }
            _ => format!("{}\n{}\n", samples.trim_end(), lines.trim_end()).trim_start().to_owned(),
        };
        !self.overflow(&all) && self.keep.try_run(all).is_some()
    }

    /// Text that is too long to keep is tried as a file. Says whether it was.
    pub fn overflow(self, text: &str) -> bool {
        let is_too_long = text.len() > SAMPLES_LIMIT as usize;
        if is_too_long {
            self.choose(vec![files::from_text("", text)]);
            toast(format!("Samples have a limit of {} KiB, so this is tried but not kept.", SAMPLES_LIMIT >> 10));
        }
        is_too_long
    }

    /// Adds a few for each schema to the samples.
    async fn add_examples(self, subject: Subject) -> Option<()> {
        let Subject::Schemas(schemas) = subject else { return None };
        let mut examples = String::new();
        let seed = self.samples.read_untracked().len().try_into().unwrap_or_default();
        for project in schemas {
            let job =
                Export { project, target: Target::Examples, options: Options { count: EXAMPLES, seed, entity: None } };
            examples += &worker::run(job).await.map_err(toast).ok()?.value;
        }
        self.choose(Vec::new());
        self.append(&examples).then_some(())
    }

    async fn keep_file(self) -> Option<()> {
        let text = shell::as_samples(&self.chosen.get_untracked()).await?;
        self.keep.try_run(text)?;
        self.chosen.set(Vec::new());
        Some(())
    }
}

#[component]
pub fn DataInput(data: Data, run: Run, subject: Memo<Subject>, on_infer: Option<Callback<()>>) -> impl IntoView {
    let infer = on_infer.map(|on_infer| {
        view! {
            <button disabled=move || data.is_empty() on:click=move |_| on_infer.run(())>
                <Icon icon=LuSparkles />
                "Infer schema"
            </button>
        }
    });
    // It stays while an edit is checked, so that the toolbar keeps still.
    let can_convert = Memo::new(move |last: Option<&bool>| match &*subject.read() {
        Subject::Checking => last == Some(&true),
        Subject::Schemas(schemas) => schemas.len() == 1,
        Subject::Unfit(_) => false,
    });
    // Files that are chosen while an edit is checked wait for its outcome.
    let to_convert = RwSignal::new_local(None);
    Effect::new(move || {
        if to_convert.read().is_some() && *subject.read() != Subject::Checking {
            let files = to_convert.write_untracked().take().unwrap_or_default();
            match subject.get() {
                Subject::Schemas(schemas) => task::spawn(super::rows::convert(data, schemas, files)),
                Subject::Checking | Subject::Unfit(_) => data.choose(files),
            }
        }
    });
    view! {
        <Show when=move || data.chosen.read().is_empty() fallback=move || view! { <Chosen data /> }>
            <Samples data run />
        </Show>
        <div class="toolbar">
            <FileButton label="Data files" icon=LuFileUp on_files=move |files| data.choose(files) />
            <Show when=move || can_convert.get()>
                <FileButton label="To CSV" icon=LuFileSpreadsheet on_files=move |files| to_convert.set(Some(files)) attr:title="Choose files of messages, and get their rows at once" />
            </Show>
            {infer}
            <button disabled=move || !matches!(*subject.read(), Subject::Schemas(_)) on:click=move |_| task::spawn(data.add_examples(subject.get()))>
                <Icon icon=LuDices />
                "Add examples"
            </button>
            <Show when=move || shell::is_small(&data.chosen.read())>
                <button on:click=move |_| task::spawn(data.keep_file())>"Keep as samples"</button>
            </Show>
        </div>
    }
}

#[component]
fn Chosen(data: Data) -> impl IntoView {
    let name = move || match data.chosen.read().as_slice() {
        [file] if file.name().is_empty() => "Pasted text".to_owned(),
        [file] => file.name(),
        several => counted(several.len(), "file"),
    };
    view! {
        <div class="chosen">
            <Icon icon=LuFile />
            <strong>{name}</strong>
            <span class="hint">
                {move || files::size_label(data.chosen.read().iter().map(|file| file.size()).sum())}
            </span>
            <span class="spacer"></span>
            <IconButton icon=LuX label="Back to the samples" on:click=move |_| data.choose(Vec::new()) />
        </div>
    }
}
