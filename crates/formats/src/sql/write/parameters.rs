//! The parameters of a statement, and each dialect's placeholders for them.

use std::cell::RefCell;

use schemawright_core::project::unused_name;
use schemawright_core::sql::Dialect;

use super::spelling::comment;
use super::statements::Purpose;

#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    pub purpose: Purpose,
    pub sql: String,
    /// In the order in which they are bound.
    pub parameters: Vec<Parameter>,
    dialect: Dialect,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Parameter {
    /// The value that this column is to have.
    New(String),
    /// The value that this column had when the row was read.
    Old(String),
    User,
    Language,
    /// The name of the field that is translated.
    Field,
    Translation,
}

/// Clauses are put together in any order, so a parameter is first written as its number between two NULs, which no name
/// or constant holds.
#[derive(Default)]
pub(super) struct Marks(RefCell<Vec<Parameter>>);

impl Marks {
    pub fn mark(&self, parameter: Parameter) -> String {
        let mut marked = self.0.borrow_mut();
        marked.push(parameter);
        format!("\0{}\0", marked.len() - 1)
    }

    pub fn statement(&self, purpose: Purpose, marked_sql: &str, dialect: Dialect) -> Statement {
        let marked = self.0.borrow();
        let (mut sql, mut parameters, mut names) = (String::new(), Vec::new(), Vec::<String>::new());
        for (index, part) in marked_sql.split('\0').enumerate() {
            let Some(parameter) =
                part.parse::<usize>().ok().filter(|_| index % 2 == 1).and_then(|mark| marked.get(mark))
            else {
                sql.push_str(part);
                continue;
            };
            let known = parameters.iter().position(|known| known == parameter).filter(|_| dialect != Dialect::Mysql);
            let position = known.unwrap_or_else(|| {
                let word = parameter.name(&parameters).replace(|it: char| !it.is_ascii_alphanumeric(), "_");
                let word =
                    if word.starts_with(|first: char| first.is_ascii_alphabetic()) { word } else { format!("p{word}") };
                names.push(unused_name(&word, |name| names.iter().any(|taken| taken.eq_ignore_ascii_case(name))));
                parameters.push(parameter.clone());
                parameters.len() - 1
            });
            let placeholder = match dialect {
                Dialect::Postgres => format!("${}", position + 1),
                Dialect::Mysql => "?".to_owned(),
                Dialect::Sqlite | Dialect::Standard => format!(":{}", names[position]),
                Dialect::Sqlserver | Dialect::Bigquery | Dialect::Spanner => format!("@{}", names[position]),
            };
            sql.push_str(&placeholder);
        }
        Statement { purpose, sql, parameters, dialect }
    }
}

impl Parameter {
    /// A column's old value is called that only where its new one is `among` the parameters too.
    pub fn name(&self, among: &[Self]) -> String {
        match self {
            Self::Old(column) if among.contains(&Self::New(column.clone())) => format!("old_{column}"),
            Self::New(column) | Self::Old(column) => column.clone(),
            Self::User => "user".to_owned(),
            Self::Language => "language".to_owned(),
            Self::Field => "field".to_owned(),
            Self::Translation => "text".to_owned(),
        }
    }
}

/// With a comment that says what it is for and, where placeholders have no names, what each stands for.
impl std::fmt::Display for Statement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<String> = self.parameters.iter().map(|parameter| parameter.name(&self.parameters)).collect();
        let is_positional = matches!(self.dialect, Dialect::Postgres | Dialect::Mysql) && !names.is_empty();
        let names = if is_positional { format!(" ({})", names.join(", ")) } else { String::new() };
        writeln!(f, "{}{};", comment(&format!("{}{names}", self.purpose.label())), self.sql)
    }
}
