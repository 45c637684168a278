//! The one text form of models and projects: the text mode, the download and the stored document.
//!
//! Reading, errors and completion all follow from a model's serde derives, so a new kind of model gets them for free.

mod comments;
mod complete;
mod layout;
mod problem;
mod reader;
mod schema;
mod secrets;
mod syntax;
mod tokens;

use std::collections::BTreeMap;

use jsonc_parser::{CollectOptions, ParseOptions};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::comments::{Comment, comments};
pub use self::complete::{Completion, Completions, complete};
pub use self::layout::format;
pub use self::problem::{Edit, Problem, Repair};
pub use self::schema::json_schema;
pub use self::secrets::{ID_PREFIX, Secret, take_secrets};
use self::syntax::Tree;
pub use self::tokens::{is_ours, is_project, set_top_level, top_level_text};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::model::Model;
use crate::path::{Path, Step};
use crate::project::Project;

/// The value of `"schemawright"` in the files that this release writes.
pub const FORMAT_VERSION: u32 = 1;
/// The most bytes that a model or project file may have.
pub const SIZE_LIMIT: u32 = 64 << 20;

const VERSION_KEY: &str = "schemawright";
const KIND_KEY: &str = "kind";
/// By which a file tells an editor where its JSON Schema is.
const SCHEMA_KEY: &str = "$schema";
/// Of each model. Finding the place of one takes a search through its object.
const MISREADINGS_SHOWN: usize = 1000;

#[derive(Debug, Clone, PartialEq)]
pub enum File {
    Model(Box<Model>),
    Project(Project),
}

#[derive(Debug)]
pub struct Reading {
    /// Present when everything in the text was understood. It may still break rules.
    pub file: Option<File>,
    /// In the order of the text.
    pub problems: Vec<Problem>,
}

/// Reads `text` without checking the rules of its models.
pub fn read(text: &str) -> Reading {
    read_and(text, |_| Vec::new())
}

/// Reads `text` and checks its models.
pub fn check(text: &str) -> Reading {
    read_and(text, File::check)
}

/// Reads `text` and adds the diagnostics of `check`, which also runs on text that is only partly understood.
pub fn read_and(text: &str, check: impl FnOnce(&File) -> Vec<Diagnostic>) -> Reading {
    let refuse = |problems| Reading { file: None, problems: problem::in_order(text, problems) };
    let (tree, mut problems) = Tree::parse(text);
    let Some(tree) = tree else { return refuse(problems) };
    let version = check_version(&tree);
    if let Some(newer) = version.as_ref().filter(|version| version.fix.is_none()) {
        return refuse(vec![tree.locate(newer.clone())]);
    }

    let (file, misreadings) = read_file(&tree);
    let broken_rules = file.as_ref().map_or_default(check);
    let broken_rules = misreadings.without_echoes(broken_rules);
    let understood = problems.is_empty() && version.is_none() && misreadings.is_empty();
    let mut counts = BTreeMap::<_, usize>::new();
    let misreadings = misreadings.into_diagnostics().filter(|misreading| {
        *counts.entry(model_index(&misreading.path)).and_modify(|count| *count += 1).or_default() < MISREADINGS_SHOWN
    });
    let diagnostics = version.into_iter().chain(misreadings).chain(broken_rules);
    problems.extend(diagnostics.map(|diagnostic| tree.locate(diagnostic)));
    Reading { file: file.filter(|_| understood), problems: problem::in_order(text, problems) }
}

/// A part of a model, such as an item, if all of `text` is understood.
pub fn read_part<T: DeserializeOwned>(text: &str) -> Option<T> {
    let (part, misreadings) = reader::read(Tree::parse(text).0?.root());
    part.filter(|_| misreadings.is_empty())
}

/// The canonical text of a model or a project.
pub fn write(content: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        schemawright: u32,
        #[serde(flatten)]
        content: T,
    }
    to_json(&Versioned { schemawright: FORMAT_VERSION, content })
}

/// `settings`, a project without models, with the models that have these texts. They are put in without being read.
pub fn join<'a>(models: impl IntoIterator<Item = &'a str>, settings: &Project) -> String {
    let (project, models) = (write(settings), models.into_iter().collect::<Vec<_>>().join("\n,"));
    let (before, after) = project.split_at(project.rfind(']').unwrap_or(0));
    [before, &models, "\n", after].concat()
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) const fn yes() -> bool {
    true
}

/// Any JSON document in the layout of our own files.
pub fn to_json(value: &impl Serialize) -> String {
    layout::lay_out(&serde_json::to_string(value).unwrap_or_default())
}

/// A JSON object as people paste one: with comments, trailing commas, or no outer braces. Fails with a sentence.
pub fn loose_object(text: &str) -> Result<serde_json::Map<String, serde_json::Value>, String> {
    let has_braces =
        tokens::tokens(text).find(|(token, _)| !tokens::is_comment(token)).is_some_and(|(_, span)| &text[span] == "{");
    let whole = if has_braces { text.trim_end().trim_end_matches(',').to_owned() } else { format!("{{{text}\n}}") };
    match loose_value(&whole)? {
        serde_json::Value::Object(object) => Ok(object),
        _ => Err("This is no JSON object.".to_owned()),
    }
}

/// JSON with comments or trailing commas, and every digit of its numbers. Fails with a sentence.
pub fn loose_value(text: &str) -> Result<serde_json::Value, String> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    Ok(syntax::exactly(parsed.map_err(|error| format!("{error}."))?.value.ok_or("There is no text.")?))
}

/// Where in `text` the value at `path` starts, in UTF-16 units.
pub fn span_utf16(text: &str, path: Path) -> Option<std::ops::Range<usize>> {
    let place = Tree::parse(text).0?.locate(Diagnostic::warning(Code::Missing, path, ""));
    problem::in_order(text, vec![place]).pop().map(|place| place.span_utf16)
}

/// The position of the model that a path into a project is in.
pub fn model_index(path: &Path) -> Option<usize> {
    match path.0.as_slice() {
        [Step::Key(key), Step::Index(index), ..] if key == "models" => Some(*index),
        _ => None,
    }
}

fn read_file(tree: &Tree<'_>) -> (Option<File>, reader::Misreadings) {
    if is_project(tree.text) {
        let (project, misreadings) = reader::read(tree.root());
        (project.map(File::Project), misreadings)
    } else {
        let (model, misreadings) = reader::read(tree.root());
        (model.map(File::Model), misreadings)
    }
}

fn check_version(tree: &Tree<'_>) -> Option<Diagnostic> {
    let at = Path::from([VERSION_KEY]);
    let version = tree.value_at(&at).and_then(|value| value.as_number_lit()?.value.parse::<u32>().ok());
    match version {
        Some(FORMAT_VERSION) => None,
        Some(newer) if newer > FORMAT_VERSION => {
            let message = format!(
                "This is format {newer}, from a newer Schemawright; this one reads format {FORMAT_VERSION}. Update to open it."
            );
            Some(Diagnostic::error(Code::FormatVersion, at, message))
        }
        _ => {
            let message = format!("A Schemawright file has \"{VERSION_KEY}\": {FORMAT_VERSION}.");
            Some(Diagnostic::error(Code::FormatVersion, at, message).with_fix(Fix::set(FORMAT_VERSION)))
        }
    }
}

impl File {
    pub fn check(&self) -> Vec<Diagnostic> {
        match self {
            Self::Model(model) => model.check(&Path::default(), &Project::default().context(Some(model))),
            Self::Project(project) => project.check(),
        }
    }

    pub fn into_model(self) -> Option<Model> {
        match self {
            Self::Model(model) => Some(*model),
            Self::Project(_) => None,
        }
    }

    /// A file of one model counts as a nameless project.
    pub fn into_project(self) -> Project {
        match self {
            Self::Model(model) => Project { models: vec![*model], ..Project::default() },
            Self::Project(project) => project,
        }
    }
}

impl Reading {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.diagnostic.is_error())
    }
}
