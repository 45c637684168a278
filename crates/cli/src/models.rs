//! Reads a model or project file, and picks the models that `--model` names.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use schemawright_core::model::{Identity, Kind, Model};
use schemawright_core::payload::Schema;
use schemawright_core::project::Project;
use schemawright_core::text;
use schemawright_core::wording::intended;

use crate::{Models, data, render};

pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn read(file: &Path) -> Result<Self> {
        let text = data::read_text(file, text::SIZE_LIMIT)?;
        // An excerpt must not put a secret in a log.
        let (text, secrets) = text::take_secrets(&text, String::new);
        if !secrets.is_empty() {
            eprintln!("warning: {} holds secret values in the clear; take them out", data::name(file));
        }
        Ok(Self { name: data::name(file), text })
    }
}

/// At least one model of a project.
pub struct Selection {
    pub project: Project,
    pub chosen: Vec<usize>,
    /// Whether `--model` chose them.
    pub is_named: bool,
}

impl Selection {
    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.chosen.iter().map(|&index| &self.project.models[index])
    }

    pub fn schemas(&self) -> Result<Vec<Schema>> {
        let context = self.project.context(None);
        let used = context.library.with_items(self.models().filter_map(Model::definition));
        let mut lists = used.iter().filter_map(|name| context.library.get(name)).flat_map(|it| &it.lists);
        if let Some(list) = lists.find(|list| context.library.get(&list.definition).is_none()) {
            bail!("the items of {} need the definition {}; use the whole project's file", list.name, list.definition);
        }
        self.models().map(|model| model.message_schema(&context).map_err(|why| anyhow!(why))).collect()
    }

    pub fn ask_which(&self) -> String {
        ask_which(self.models().map(Model::identity))
    }
}

/// Of models of several kinds, those of the `likely` ones are taken. None, once the errors are printed, if the file is
/// unreadable or a selected model has errors.
pub fn select(models: &Models, likely: &[Kind]) -> Result<Option<Selection>> {
    let source = Source::read(&models.file)?;
    let text::Reading { file, mut problems } = text::check(&source.text);
    let mut selection = None;
    if let Some(project) = file.map(text::File::into_project) {
        let all: Vec<Identity> = project.models.iter().map(Model::identity).collect();
        let mut chosen = choose(&all, models.model.as_deref()).with_context(|| source.name.clone())?;
        let is_likely = |&index: &usize| likely.contains(&all[index].kind());
        if chosen.iter().any(is_likely) {
            chosen.retain(is_likely);
        }
        let used = project
            .context(None)
            .library
            .with_items(chosen.iter().filter_map(|&index| project.models[index].definition()));
        let is_used = |index: usize| project.models[index].definition().is_some_and(|it| used.contains(&*it.name));
        problems.retain(|it| {
            text::model_index(&it.diagnostic.path).is_none_or(|index| chosen.contains(&index) || is_used(index))
        });
        selection = Some(Selection { project, chosen, is_named: models.model.is_some() });
    }
    anstream::eprint!("{}", render::problems(&source, &problems));
    Ok(selection.filter(|_| !problems.iter().any(|problem| problem.diagnostic.is_error())))
}

/// The positions of the models with this name or, failing that, of those in the namespace with this name.
fn choose(all: &[Identity], name: Option<&str>) -> Result<Vec<usize>> {
    ensure!(!all.is_empty(), "the project has no models");
    let Some(name) = name else { return Ok((0..all.len()).collect()) };
    let has_name = |identity: &Identity, depth: usize| {
        let parts = identity.parts().map(|(_, part)| part);
        let parts: Vec<&str> = parts[..depth].iter().copied().filter(|part| !part.is_empty()).collect();
        (0..parts.len()).any(|start| ["/", "."].iter().any(|mark| parts[start..].join(mark) == name))
    };
    let named = |depth: usize| -> Vec<usize> { (0..all.len()).filter(|&index| has_name(&all[index], depth)).collect() };
    [named(3), named(2)].into_iter().find(|found| !found.is_empty()).ok_or_else(|| {
        let meant = intended(name, all.iter().map(|identity| identity.name.as_str()));
        let advice = meant.map_or_else(|| ask_which(all.iter().cloned()), |meant| format!("did you mean {meant}?"));
        anyhow!("no model is named {name}; {advice}")
    })
}

fn ask_which(identities: impl Iterator<Item = Identity>) -> String {
    let names: Vec<String> = identities.map(|identity| format!("\n  {identity}")).collect();
    format!("choose a model, or a message type as DEVICE/MESSAGE, with --model:{}", names.concat())
}
