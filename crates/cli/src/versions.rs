//! The command that compares two versions.

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use schemawright_core::diff::{self, Change, ModelChanges};
use schemawright_core::project::Project;
use schemawright_core::sql::Dialect;
use schemawright_core::text;
use schemawright_formats::sql;

use crate::models::Source;
use crate::{Verdict, render};

pub fn diff(files: [&Path; 2], to: Option<Dialect>, loses_data: bool, json: bool) -> Result<Verdict> {
    let (old, new) = (read(files[0])?, read(files[1])?);
    let models = diff::compare(&old, &new);
    let (breaking, summary) = (diff::count_breaking(&models), diff::summary(&models));
    if let Some(dialect) = to {
        let migration = sql::migrate([&old.models, &new.models], dialect, loses_data).map_err(|why| anyhow!(why))?;
        write!(stdout(), "{}", migration.value)?;
        render::print_notes(&migration.notes);
        eprintln!(
            "{summary}{}",
            if loses_data || migration.notes.is_empty() { "" } else { " (--lose-data includes any steps that do)" }
        );
    } else if json {
        write!(stdout(), "{}", text::to_json(&serde_json::json!({ "breaking": breaking, "models": models })))?;
    } else {
        models
            .iter()
            .flat_map(lines)
            .chain([summary])
            .try_for_each(|line| writeln!(stdout(), "{}", render::printable(&line)))?;
    }
    Ok(Verdict::of(breaking > 0))
}

/// A file with errors cannot be compared, which must not pass for a breaking change.
fn read(file: &Path) -> Result<Project> {
    let source = Source::read(file)?;
    let mut reading = text::check(&source.text);
    reading.problems.retain(|problem| problem.diagnostic.is_error());
    anstream::eprint!("{}", render::problems(&source, &reading.problems));
    ensure!(reading.problems.is_empty(), "{} has errors", source.name);
    reading.file.map(text::File::into_project).ok_or_else(|| anyhow!("{} cannot be read", source.name))
}

fn lines(ModelChanges { kind, name, changes, .. }: &ModelChanges) -> impl Iterator<Item = String> {
    let line = |Change { what, breaking, reason }: &Change| {
        format!("  {}  {what}. {reason}", if *breaking { "breaking" } else { "safe    " })
    };
    let heading = kind.map_or(name.clone(), |kind| format!("{} {name}", <&str>::from(kind)));
    [heading].into_iter().chain(changes.iter().map(line))
}
