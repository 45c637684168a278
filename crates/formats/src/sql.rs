//! The one SQL generator: a table as the statements that create it.

use schemawright_core::diagnostic::{Code, Diagnostic, Noted};
use schemawright_core::path::Path;
use schemawright_core::table::{Field, FieldType, Table};
use schemawright_core::wording::{excerpt, listed};

const POSTGRES_NAME_BYTES: usize = 63;
const POSTGRES_TIME_DECIMALS: u8 = 6;
const POSTGRES_SYSTEM_COLUMNS: [&str; 6] = ["tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Postgres,
    Sqlite,
}

impl Dialect {
    pub fn create(self, table: &Table) -> Noted<String> {
        let mut statements = vec![self.create_table(table)];
        statements.extend(table.indexes.iter().map(|index| self.create_index(table, &index.fields)));
        if self == Self::Postgres {
            statements.extend(comments(table));
        }
        let notes = self.losses(table).into_iter().map(|loss| Diagnostic::warning(Code::Loss, Path::default(), loss));
        Noted { value: statements.join(";\n") + ";\n", notes: notes.collect() }
    }

    fn create_table(self, table: &Table) -> String {
        let width = table.fields.iter().map(|field| identifier(&field.name).chars().count()).max().unwrap_or(0);
        let columns = table.fields.iter().map(|field| {
            let (name, r#type) = (identifier(&field.name), self.type_name(field.field_type));
            let not_null = if field.mandatory { " NOT NULL" } else { "" };
            format!("{}  {name:width$} {type}{not_null}", self.remark("  ", &field.description), width = width.min(40))
        });
        let columns = columns.collect::<Vec<_>>().join(",\n");
        format!("{}CREATE TABLE {} (\n{columns}\n)", self.remark("", &table.description), identifier(&table.name))
    }

    fn create_index(self, table: &Table, fields: &[String]) -> String {
        // PostgreSQL finds a free name itself.
        let name = match self {
            Self::Postgres => String::new(),
            Self::Sqlite => identifier(&format!("{} by {}", table.name, fields.join(", "))) + " ",
        };
        let fields: Vec<String> = fields.iter().map(|field| identifier(field)).collect();
        format!("CREATE INDEX {name}ON {} ({})", identifier(&table.name), fields.join(", "))
    }

    fn type_name(self, field_type: FieldType) -> String {
        match (self, field_type) {
            (Self::Postgres, FieldType::Decimal(None)) => "numeric".to_owned(),
            (Self::Postgres, FieldType::Decimal(Some((precision, scale)))) => format!("numeric({precision},{scale})"),
            (Self::Postgres, FieldType::Timestamp(_)) => "timestamptz".to_owned(),
            (Self::Postgres, FieldType::Boolean | FieldType::BigInt | FieldType::Text) => field_type.to_string(),
            (Self::Sqlite, FieldType::Boolean | FieldType::BigInt) => "INTEGER".to_owned(),
            // SQLite would turn a NUMERIC or REAL into floating point; text keeps every digit.
            (Self::Sqlite, FieldType::Decimal(_) | FieldType::Timestamp(_) | FieldType::Text) => "TEXT".to_owned(),
        }
    }

    /// A description as a comment line, for a dialect that has nowhere else to keep it.
    fn remark(self, indent: &str, description: &str) -> String {
        if self == Self::Postgres || description.is_empty() {
            return String::new();
        }
        format!("{indent}-- {}\n", description.replace(char::is_control, " "))
    }

    fn losses(self, table: &Table) -> Vec<String> {
        let about = |is_affected: &dyn Fn(&Field) -> bool, loss: &str| {
            let mut names: Vec<_> =
                table.fields.iter().filter(|field| is_affected(field)).map(|field| excerpt(&field.name)).collect();
            if names.len() > 6 {
                names.splice(5.., [format!("{} more", names.len() - 5).into()]);
            }
            (!names.is_empty()).then(|| format!("{}: {loss}", listed(&names, "and")))
        };
        let most_columns = match self {
            Self::Postgres => 1600,
            Self::Sqlite => 2000,
        };
        let mut losses = vec![
            table.fields.is_empty().then(|| "No item is stored, so the table has no columns.".to_owned()),
            (table.fields.len() > most_columns).then(|| format!("The database has a limit of {most_columns} columns.")),
        ];
        losses.extend(match self {
            Self::Postgres => vec![
                about(
                    &|field| matches!(field.field_type, FieldType::Timestamp(decimals) if decimals > POSTGRES_TIME_DECIMALS),
                    "PostgreSQL rounds times to microseconds.",
                ),
                about(&|field| field.name.len() > POSTGRES_NAME_BYTES, "PostgreSQL cuts names at 63 bytes."),
                about(&|field| POSTGRES_SYSTEM_COLUMNS.contains(&&*field.name), "PostgreSQL reserves this name; rename the item."),
                (table.name.len() > POSTGRES_NAME_BYTES).then(|| "PostgreSQL cuts the table's name at 63 bytes.".to_owned()),
            ],
            Self::Sqlite => vec![about(
                &|field| matches!(field.field_type, FieldType::Decimal(_)),
                "SQLite has no exact decimals, so they are stored as text.",
            )],
        });
        losses.into_iter().flatten().collect()
    }
}

fn comments(table: &Table) -> impl Iterator<Item = String> {
    let name = identifier(&table.name);
    let columns =
        table.fields.iter().map(|field| (format!("COLUMN {name}.{}", identifier(&field.name)), &field.description));
    let described: Vec<_> = std::iter::once((format!("TABLE {name}"), &table.description)).chain(columns).collect();
    described
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(subject, text)| format!("COMMENT ON {subject} IS '{}'", text.replace('\'', "''").replace('\0', " ")))
}

/// Always quoted, so that no name can be taken for a keyword or change case.
fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
