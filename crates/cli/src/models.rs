//! Reads a model or project file, and picks the models that `--model` names.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use schemawright_core::model::Model;
use schemawright_core::payload::Schema;
use schemawright_core::wording::intended;
use schemawright_core::{input, text};

use crate::{Models, data, render};

pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn read(file: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        data::open(file)?
            .take(u64::from(text::SIZE_LIMIT) + 1)
            .read_to_end(&mut bytes)
            .with_context(|| data::cannot_read(file))?;
        let text = input::decode(&bytes).map_err(|why| anyhow!(why)).with_context(|| data::cannot_read(file))?;
        Ok(Self { name: data::name(file), text })
    }
}

/// At least one schema. None, once the errors are printed, if the file is unreadable or a selected schema has errors.
pub fn select(models: &Models) -> Result<Option<Vec<Schema>>> {
    let source = Source::read(&models.file)?;
    let text::Reading { file, mut problems } = text::check(&source.text);
    let mut selected = None;
    if let Some(file) = file {
        let all: Vec<Schema> = file.into_project().models.into_iter().map(|Model::Payload(schema)| schema).collect();
        let chosen = choose(&all, models.model.as_deref()).with_context(|| source.name.clone())?;
        problems
            .retain(|problem| text::model_index(&problem.diagnostic.path).is_none_or(|index| chosen.contains(&index)));
        selected = Some(chosen.into_iter().map(|index| all[index].clone()).collect());
    }
    anstream::eprint!("{}", render::problems(&source, &problems));
    Ok(selected.filter(|_| !problems.iter().any(|problem| problem.diagnostic.is_error())))
}

/// The positions of the schemas with this name or, failing that, of those in the message type with this name.
fn choose(all: &[Schema], name: Option<&str>) -> Result<Vec<usize>> {
    ensure!(!all.is_empty(), "the project has no models");
    let Some(name) = name else { return Ok((0..all.len()).collect()) };
    let named = |depth: usize| -> Vec<usize> {
        let has_name = |schema: &Schema| (0..depth).any(|start| qualified(schema)[start..depth].join("/") == name);
        (0..all.len()).filter(|&index| has_name(&all[index])).collect()
    };
    [named(3), named(2)].into_iter().find(|found| !found.is_empty()).ok_or_else(|| {
        let meant = intended(name, all.iter().map(|schema| schema.name.as_str()));
        anyhow!(
            "no model is named {name}; {}",
            meant.map_or_else(|| ask_which(all), |meant| format!("did you mean {meant}?"))
        )
    })
}

pub fn ask_which(schemas: &[Schema]) -> String {
    let names: Vec<String> = schemas.iter().map(|schema| format!("\n  {}", qualified(schema).join("/"))).collect();
    format!("choose a schema, or a message type as DEVICE/MESSAGE, with --model:{}", names.concat())
}

fn qualified(schema: &Schema) -> [&str; 3] {
    [&schema.device_type, &schema.message_type, &schema.name]
}
