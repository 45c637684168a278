//! The `schemawright` command. Results go to standard output; messages and progress to standard error.

mod commands;
mod data;
mod models;
mod render;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use schemawright_core::input::Framing;
use schemawright_formats::Target;
use strum::VariantNames;

/// Checks data models and runs them on real data.
#[derive(Parser)]
#[command(name = "schemawright", version)]
#[command(
    after_help = "A file named - is standard input.\nExit 0: fine. 1: the model or data has errors. 2: could not run."
)]
enum Command {
    /// Shows the problems of a model or project
    Check {
        file: PathBuf,
        /// Print the diagnostics as JSON
        #[arg(long)]
        json: bool,
    },
    /// Prints a payload schema that accepts the given messages
    Infer {
        #[command(flatten)]
        data: Data,
        /// The schema's name [default: the first file's]
        #[arg(long)]
        name: Option<String>,
    },
    /// Runs a model on messages and prints a report
    Validate {
        #[command(flatten)]
        models: Models,
        #[command(flatten)]
        data: Data,
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
        /// Print the rows of the valid messages as NDJSON
        #[arg(long, conflicts_with = "json")]
        rows: bool,
    },
    /// Prints a model in another format
    Export {
        #[command(flatten)]
        models: Models,
        #[arg(long, value_name = "FORMAT", value_parser = one_of::<Target>())]
        to: Target,
    },
}

#[derive(Args)]
struct Models {
    /// A model or a project
    file: PathBuf,
    /// A schema or a message type, qualified where ambiguous: DEVICE/MESSAGE/SCHEMA
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
}

#[derive(Args)]
struct Data {
    /// Files of JSON messages
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// How each file holds its messages [default: told from its start]
    #[arg(long, value_parser = one_of::<Framing>())]
    framing: Option<Framing>,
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

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check { file, json } => commands::check(&file, json),
        Command::Infer { data, name } => commands::infer(&data, name),
        Command::Validate { models, data, rows: true, .. } => commands::rows(&models, &data),
        Command::Validate { models, data, json, .. } => commands::validate(&models, &data, json),
        Command::Export { models, to } => commands::export(&models, to),
    };
    match outcome {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::HasErrors) => ExitCode::from(1),
        Err(error) => {
            // A reader that has seen enough, such as `head`, needs no message.
            if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) {
                eprintln!("error: {error:#}");
            }
            ExitCode::from(2)
        }
    }
}
