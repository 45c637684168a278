//! The `schemawright` command. Results go to standard output; messages and progress to standard error.

mod arguments;
mod commands;
mod data;
mod deliveries;
mod disk;
mod entities;
mod exchange;
mod models;
mod render;
mod tables;
mod versions;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use schemawright_formats::export::Options;

use self::arguments::{Command, Data, Destination, Format, Models};

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Report { json: bool },
    Rows,
    Rejected,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Fine,
    HasErrors,
}

impl Verdict {
    fn of(has_errors: bool) -> Self {
        if has_errors { Self::HasErrors } else { Self::Fine }
    }
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check { file, json } => commands::check(&file, json),
        Command::Infer { data, name, kind } => commands::infer(&data, name, kind),
        Command::Validate { models, data, json, rows, rejected, entities, of } => {
            let chosen =
                [(rows, Output::Rows), (rejected, Output::Rejected)].into_iter().find(|&(is_chosen, _)| is_chosen);
            commands::validate(
                &models,
                &data,
                chosen.map_or(Output::Report { json }, |(_, output)| output),
                &entities,
                of.as_deref(),
            )
        }
        Command::Replicate { models, database, since, reverse } => {
            entities::replicate(&models, &database, since.as_deref(), reverse)
        }
        Command::Diff { old, new, to, lose_data, json } => versions::diff([&old, &new], to, lose_data, json),
        Command::Import { files, from, suggested } => exchange::import(&files, from, suggested),
        Command::Export { models, to: Destination::Other(target), count, seed, of, .. } => {
            exchange::export(&models, target, &Options { count, seed, entity: of })
        }
        Command::Export { models, to: Destination::Sql(dialect, engine), delivery, statements, .. } => {
            exchange::export_sql(&models, (dialect, engine), delivery, statements)
        }
        Command::Schema => exchange::own_schema(),
    };
    match outcome {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::HasErrors) => ExitCode::from(1),
        Err(error) => {
            // A reader that has seen enough, such as `head`, needs no message.
            if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) {
                let lines: Vec<_> = format!("{error:#}").lines().map(render::printable).collect();
                eprintln!("error: {}", lines.join("\n"));
            }
            ExitCode::from(2)
        }
    }
}
