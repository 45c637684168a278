//! The commands and their options. The doc comments are the help.

use std::path::PathBuf;

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use schemawright_core::input::Framing;
use schemawright_core::model::Kind;
use schemawright_core::sql::Dialect;
use schemawright_core::tabular::{self, DecimalMark, Separator};
use schemawright_core::value::DateOrder;
use schemawright_formats::export::{Options, Target};
use schemawright_formats::import::Source;
use schemawright_formats::sql::warehouse::Engine;
use strum::VariantNames;

/// Checks data models and runs them on real data.
#[derive(Parser)]
#[command(name = "schemawright", version)]
#[command(
    after_help = "A file named - is standard input.\nExit 0: fine. 1: the model or data has errors. 2: could not run."
)]
pub enum Command {
    /// Shows the problems of a model or project
    Check {
        file: PathBuf,
        /// Print the diagnostics as JSON
        #[arg(long)]
        json: bool,
    },
    /// Prints a payload schema for JSON, or a staging model for CSV, TSV or XLSX
    Infer {
        #[command(flatten)]
        data: Data,
        /// The model's name [default: the first file's]
        #[arg(long)]
        name: Option<String>,
        /// What to infer [default: told from the first file]
        #[arg(long, value_parser = PossibleValuesParser::new(["payload", "staging"]).try_map(|name| name.parse::<Kind>()))]
        kind: Option<Kind>,
    },
    /// Runs a model on messages or rows, and prints a report
    Validate {
        #[command(flatten)]
        models: Models,
        #[command(flatten)]
        data: Data,
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
        /// Print the rows that pass as NDJSON
        #[arg(long, conflicts_with = "json")]
        rows: bool,
        /// Print the rejected rows of a delivery as CSV, with their reasons
        #[arg(long, conflicts_with_all = ["json", "rows"])]
        rejected: bool,
        /// The staging entity that a file or a sheet is for; with none after the =, it is left out
        #[arg(long = "entity", value_name = "FILE=ENTITY")]
        entities: Vec<String>,
        /// Print the rows of this staging entity alone
        #[arg(long, value_name = "ENTITY")]
        of: Option<String>,
    },
    /// Prints the documents that a replication entity makes of a database, as NDJSON
    Replicate {
        #[command(flatten)]
        models: Models,
        /// A SQLite file or a SQL script
        database: PathBuf,
        /// Print only what has changed since this earlier database; a deleted document is null
        #[arg(long, value_name = "DATABASE")]
        since: Option<PathBuf>,
        /// Read documents in place of a database, and print the rows that they become
        #[arg(long, conflicts_with = "since")]
        reverse: bool,
    },
    /// Prints a project made of SQL, SQLite, DBML, JSON Schema, Biotz, Frictionless or Gluesync files
    Import {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The format, or the dialect of SQL or DBML [default: told from the text]
        #[arg(long, value_name = "FORMAT", value_parser = format())]
        from: Option<Format>,
        /// Take the logical deletes and version fields that the names suggest
        #[arg(long)]
        suggested: bool,
    },
    /// Prints the changes between two versions of a model or project, or the migration; exits 1 if one is breaking
    Diff {
        old: PathBuf,
        new: PathBuf,
        /// Print the SQL that migrates a database
        #[arg(long, value_name = "DIALECT", value_parser = PossibleValuesParser::new(["postgres", "mysql", "sqlite"]).try_map(|name| name.parse::<Dialect>()))]
        to: Option<Dialect>,
        /// Include the steps that lose data, rather than comment them out
        #[arg(long, requires = "to")]
        lose_data: bool,
        /// Print the changes as JSON
        #[arg(long, conflicts_with = "to")]
        json: bool,
    },
    /// Prints models in another format
    Export {
        #[command(flatten)]
        models: Models,
        #[arg(long, value_name = "FORMAT", value_parser = destination())]
        to: Destination,
        /// For a staging model, print the script that processes a delivery, rather than the one that sets the warehouse up
        #[arg(long, conflicts_with = "statements")]
        delivery: bool,
        /// Print the statements that read and write rows or, for a staging model, those for the ETL and the query as of a date
        #[arg(long)]
        statements: bool,
        /// How many example messages
        #[arg(long, default_value_t = Options::default().count)]
        count: u32,
        /// Another seed gives other example messages
        #[arg(long, default_value_t = Options::default().seed)]
        seed: u32,
        /// Print the table schema of this staging entity alone
        #[arg(long, value_name = "ENTITY")]
        of: Option<String>,
    },
    /// Prints the JSON Schema of model and project files, for editors
    Schema,
}

#[derive(Args)]
pub struct Models {
    /// A model or a project
    pub file: PathBuf,
    /// A model or a message type, qualified where ambiguous: DEVICE/MESSAGE/SCHEMA, or STORE/SCHEMA/TABLE
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
}

#[derive(Args)]
pub struct Data {
    /// JSON, delimited text or XLSX; for a table, also a SQL dump or a SQLite file
    #[arg(required = true, value_name = "DATA")]
    pub files: Vec<PathBuf>,
    /// How each file holds its messages [default: told from its start]
    #[arg(long, value_parser = one_of::<Framing>())]
    pub framing: Option<Framing>,
    /// Which comes first in a date such as 03/04/2031, where a file does not settle it
    #[arg(long, value_name = "ORDER", value_parser = one_of::<DateOrder>())]
    pub dates: Option<DateOrder>,
    /// The decimal mark in a number such as 1,234, where a file does not settle it
    #[arg(long, value_name = "MARK", value_parser = one_of::<DecimalMark>())]
    pub decimal: Option<DecimalMark>,
    /// What is between the cells of delimited text [default: told from the file, as are the next two]
    #[arg(long, value_parser = one_of::<Separator>())]
    pub separator: Option<Separator>,
    /// Whether there is a header
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    pub header: Option<bool>,
    /// Such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<String>,
}

impl Data {
    pub fn format(&self) -> tabular::Format {
        let Self { dates, decimal, separator, header, .. } = *self;
        tabular::Format { separator, header, encoding: self.encoding.clone().unwrap_or_default(), dates, decimal }
    }
}

fn encoding(label: &str) -> Result<String, &'static str> {
    let format = tabular::Format { encoding: label.to_owned(), ..tabular::Format::default() };
    format.encoding().map(|_| format.encoding).ok_or("there is no such encoding")
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

#[derive(Clone, Copy)]
pub enum Format {
    Sql(Dialect),
    Other(Source),
}

#[derive(Clone, Copy)]
pub enum Destination {
    /// PostgreSQL is both a dialect for tables and an engine for warehouses.
    Sql(Option<Dialect>, Option<Engine>),
    Other(Target),
}

fn dialects() -> impl Iterator<Item = &'static &'static str> {
    Dialect::VARIANTS.iter().filter(|name| name.parse() != Ok(Dialect::Standard))
}

fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Source::VARIANTS.iter().chain(dialects()))
        .try_map(|name| name.parse().map(Format::Sql).or_else(|_| name.parse().map(Format::Other)))
}

fn destination() -> impl TypedValueParser<Value = Destination> {
    let engines = Engine::VARIANTS.iter().filter(|name| name.parse::<Dialect>().is_err());
    PossibleValuesParser::new(Target::VARIANTS.iter().chain(dialects()).chain(engines))
        .map(|name| name.parse().map_or(Destination::Sql(name.parse().ok(), name.parse().ok()), Destination::Other))
}
