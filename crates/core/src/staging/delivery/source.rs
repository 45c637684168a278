//! The files and sheets of a delivery, and how their rows are got at.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::files::{Files, Flow, WHOLE};
use crate::input::decode_head;
use crate::tabular::{Batch, Conventions, Evidence, Format, Head, Layout, Medium, Question, Reader};

/// A file, or one sheet of a workbook as [`Medium::Sheet`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub file: String,
    pub sheet: Option<String>,
    pub target: Target,
    /// What the user has said of it, which overrules the model.
    pub format: Format,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The entity that its name and its header fit best.
    #[default]
    Automatic,
    Entity(String),
    LeftOut,
}

/// Why there is no verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    /// About the source at this position.
    Asks(usize, Question),
    /// Nothing can be inferred, because the data is not flat.
    Nested(String),
    Failed(String),
}

/// A source whose rows have been found.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::staging) struct Opened {
    pub index: usize,
    pub name: String,
    pub layout: Layout,
    pub format: Format,
}

impl From<String> for Stop {
    fn from(why: String) -> Self {
        Self::Failed(why)
    }
}

impl Source {
    pub fn name(&self) -> String {
        match (self.file.as_str(), &self.sheet) {
            (file, Some(sheet)) => format!("{file}#{sheet}"),
            ("", None) => "The input".to_owned(),
            (file, None) => file.to_owned(),
        }
    }

    /// The file's name without its folder and its extension.
    pub fn stem(&self) -> &str {
        let name = self.file.rsplit(['/', '\\']).next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub(in crate::staging) async fn head(
        &self,
        index: usize,
        pinned: &Format,
        files: &impl Files,
    ) -> Result<Head, String> {
        let bytes = files.head(index, Head::SIZE).await?;
        let medium = if self.sheet.is_some() {
            Medium::Sheet
        } else {
            Medium::of(&self.file, &decode_head(&bytes[..bytes.len().min(4096)]))
        };
        Head::new(&bytes, medium, &self.format.or(pinned)).map_err(|why| format!("{}: {why}", self.name()))
    }

    pub(in crate::staging) fn open(&self, index: usize, layout: Layout, pinned: &Format) -> Opened {
        Opened { index, name: self.name(), layout, format: self.format.or(pinned) }
    }
}

impl Opened {
    /// Gives `take` the rows until it has had enough, and returns the reader, which knows what it has assumed.
    pub async fn read(&self, files: &impl Files, take: &mut dyn FnMut(&Batch<'_>) -> Flow) -> Result<Reader, String> {
        let (mut reader, mut flow) = (Reader::new(self.layout.clone(), &self.format), ControlFlow::Continue(()));
        let mut feed = |bytes: &[u8], is_last| {
            if flow.is_continue() {
                flow = reader
                    .read(bytes, is_last)
                    .and_then(|batch| take(&batch))
                    .map_err(|why| format!("{}: {why}", self.name))?;
            }
            Ok::<_, String>(flow)
        };
        files.read(self.index, WHOLE, &mut |bytes| feed(bytes, false)).await?;
        feed(&[], true).map(drop)?;
        Ok(reader)
    }

    pub fn settle(&self, evidence: &Evidence) -> Result<Conventions, Stop> {
        evidence.settle(&self.format).map_err(|question| Stop::Asks(self.index, question))
    }
}
