//! How each dialect spells names, values and types.

use std::borrow::Cow;

use schemawright_core::sql::Dialect::{self, Bigquery, Mysql, Postgres, Spanner, Sqlite, Sqlserver, Standard};
use schemawright_core::table::{Field, FieldType, Width};

use super::Fitted;

const POSTGRES_SYSTEM_COLUMNS: [&str; 6] = ["tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];

/// A random version 4 UUID. SQLite has no function for it.
const SQLITE_UUID: &str = "lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-4' || substr(hex(randomblob(2)), 2) \
    || '-' || substr('89ab', 1 + (random() & 3), 1) || substr(hex(randomblob(2)), 2) || '-' || hex(randomblob(6)))";

#[derive(Clone, Copy)]
pub(super) struct Spelling {
    pub dialect: Dialect,
    /// Whether this is a SQLite that has been taught exact decimals.
    pub has_decimals: bool,
}

impl Spelling {
    /// `name`, or as near to it as the dialect allows. Where letters are lost, a digest keeps names apart.
    pub fn allowed(self, name: &str) -> Cow<'_, str> {
        let most = match self.dialect {
            Postgres => 63,
            Mysql => 64,
            Sqlserver | Spanner => 128,
            Bigquery => 300,
            Sqlite | Standard => usize::MAX,
        };
        let mut allowed = Cow::from(name);
        if self.dialect.is_google() {
            let lead = if name.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "x" };
            allowed = format!("{lead}{}", name.replace(|it: char| !it.is_ascii_alphanumeric(), "_")).into();
        } else if (self.dialect == Postgres && POSTGRES_SYSTEM_COLUMNS.contains(&name))
            || (self.dialect == Mysql && name.ends_with(' '))
        {
            allowed += "_";
        }
        let length = if self.dialect == Postgres { allowed.len() } else { allowed.chars().count() };
        if length <= most && (name.is_ascii() || !self.dialect.is_google()) {
            return allowed;
        }
        let digest = name.bytes().fold(0_u32, |digest, byte| digest.wrapping_mul(31).wrapping_add(byte.into()));
        format!("{}_{digest:08x}", &allowed[..allowed.floor_char_boundary(most - 9)]).into()
    }

    /// Always quoted, so that no name can be taken for a keyword or change case.
    pub fn identifier(self, name: &str) -> String {
        let (opening, closing) = match self.dialect {
            Mysql | Bigquery | Spanner => ('`', "`"),
            Sqlserver => ('[', "]"),
            Postgres | Sqlite | Standard => ('"', "\""),
        };
        format!("{opening}{}{closing}", self.allowed(name).replace(closing, &closing.repeat(2)))
    }

    pub fn identifiers(self, names: &[String]) -> String {
        names.iter().map(|name| self.identifier(name)).collect::<Vec<_>>().join(", ")
    }

    pub fn qualified(self, schema: &str, name: &str) -> String {
        if schema.is_empty() {
            self.identifier(name)
        } else {
            format!("{}.{}", self.identifier(schema), self.identifier(name))
        }
    }

    pub fn table(self, fitted: &Fitted) -> String {
        self.qualified(&fitted.name.0, &fitted.name.1)
    }

    pub fn text(self, text: &str) -> String {
        let text = text.replace('\0', "\u{FFFD}");
        let escaped = || text.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r");
        match self.dialect {
            Mysql => format!("'{}'", escaped().replace('\'', "''")),
            Bigquery | Spanner => format!("'{}'", escaped().replace('\'', "\\'")),
            // The client would take a line that says GO for the end of the batch, even in a string.
            Sqlserver if text.contains(['\n', '\r']) => {
                let spelt =
                    text.replace('\'', "''").replace('\n', "' + NCHAR(10) + N'").replace('\r', "' + NCHAR(13) + N'");
                format!("(N'{spelt}')")
            }
            Sqlserver => format!("N'{}'", text.replace('\'', "''")),
            Postgres | Sqlite | Standard => format!("'{}'", text.replace('\'', "''")),
        }
    }

    pub fn boolean(self, boolean: bool) -> &'static str {
        let words = if matches!(self.dialect, Sqlite | Sqlserver) { ["0", "1"] } else { ["FALSE", "TRUE"] };
        words[usize::from(boolean)]
    }

    /// `written`, which a model has for a field of this type, as a constant.
    pub fn value(self, field_type: FieldType, written: &str) -> String {
        let Ok(value) = field_type.read(written) else { return self.text(written) };
        match (field_type, self.dialect) {
            (FieldType::Boolean, _) => self.boolean(value == "true").to_owned(),
            (FieldType::Decimal(_), Sqlite) => self.text(&value),
            (FieldType::Decimal(_), Bigquery | Spanner) => format!("{} '{value}'", self.bare_type(field_type)),
            _ if field_type.is_numeric() => value,
            (FieldType::Binary(_), Postgres) => format!("'\\x{}'", &value[2..]),
            (FieldType::Binary(_), Sqlserver) => value,
            (FieldType::Binary(_), Bigquery | Spanner) => format!("FROM_HEX('{}')", &value[2..]),
            (FieldType::Binary(_), _) => format!("x'{}'", &value[2..]),
            (FieldType::Instant(_), Mysql) => self.text(value.replace('T', " ").trim_end_matches('Z')),
            (FieldType::Timestamp(_), Spanner) => self.text(&format!("{value}Z")),
            (FieldType::Json, Bigquery | Spanner) => format!("JSON {}", self.text(&value)),
            _ => self.text(&value),
        }
    }

    /// The present time, as `field` holds it.
    pub fn now(self, field: &Field) -> String {
        let decimals = field.field_type.decimals().unwrap_or(6);
        match (self.dialect, field.field_type) {
            (_, FieldType::Date) => self.today(),
            (Sqlite, FieldType::Instant(_)) => "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')",
            (Sqlite | Postgres, FieldType::Time(_)) => "CURRENT_TIME",
            (Mysql, FieldType::Instant(_)) if field.native_type.is_empty() => {
                return format!("UTC_TIMESTAMP({decimals})");
            }
            (Mysql, _) if decimals > 0 => return format!("CURRENT_TIMESTAMP({decimals})"),
            (Sqlserver, FieldType::Instant(_)) => "SYSDATETIMEOFFSET()",
            (Sqlserver, _) => "SYSDATETIME()",
            (Bigquery, FieldType::Timestamp(_)) => "CURRENT_DATETIME()",
            (Bigquery | Spanner, _) => "CURRENT_TIMESTAMP()",
            _ => "CURRENT_TIMESTAMP",
        }
        .to_owned()
    }

    /// The present time in UTC, whatever the zone of the session.
    pub fn utc_now(self, field: &Field) -> String {
        match (self.dialect, field.field_type) {
            (Postgres, FieldType::Instant(_)) | (Sqlite | Bigquery | Spanner | Standard, _) => self.now(field),
            (Postgres, _) => "timezone('utc', now())".to_owned(),
            (Mysql, of) => format!("UTC_TIMESTAMP({})", of.decimals().unwrap_or(6)),
            (Sqlserver, _) => "SYSUTCDATETIME()".to_owned(),
        }
    }

    pub fn today(self) -> &'static str {
        match self.dialect {
            Sqlserver => "CAST(SYSDATETIME() AS date)",
            Bigquery | Spanner => "CURRENT_DATE()",
            _ => "CURRENT_DATE",
        }
    }

    pub fn uuid(self) -> &'static str {
        match self.dialect {
            Postgres | Standard => "gen_random_uuid()",
            Mysql => "uuid()",
            Sqlite => SQLITE_UUID,
            Sqlserver => "NEWID()",
            Bigquery | Spanner => "GENERATE_UUID()",
        }
    }

    pub fn column_type(self, field: &Field) -> String {
        if field.native_type.is_empty() {
            self.type_name(field.field_type)
        } else {
            // A comment in it would swallow what follows.
            schemawright_core::sql::replace_names(&field.native_type, self.dialect, |_| None)
        }
    }

    /// The type without its sizes, which GoogleSQL takes only in a column.
    pub fn bare_type(self, field_type: FieldType) -> String {
        self.type_name(field_type).split('(').next().unwrap_or_default().to_owned()
    }

    /// The type must have been fitted to the dialect.
    #[expect(clippy::match_same_arms, reason = "it is a table, read dialect by dialect")]
    pub fn type_name(self, field_type: FieldType) -> String {
        use FieldType::{
            Binary, Boolean, Char, Date, Decimal, Double, Instant, Integer, Json, Real, Text, Time, Timestamp, Uuid,
            Varchar,
        };

        let arguments = &field_type.to_string()[field_type.name().len()..];
        let sized = |name: &str| format!("{name}{arguments}");
        let name = match (self.dialect, field_type) {
            (Postgres, Decimal(_)) => return sized("numeric"),
            (Postgres, Double) => "double precision",
            (Postgres, Binary(_)) => "bytea",
            (Postgres, Json) => "jsonb",

            (Mysql, Real) => "float",
            (Mysql, Text) => "longtext",
            (Mysql | Sqlserver, Binary(Some(_))) => return sized("varbinary"),
            (Mysql, Binary(None)) => "longblob",
            (Mysql, Time(None)) => "time(6)",
            (Mysql, Timestamp(None) | Instant(None)) => "datetime(6)",
            (Mysql, Timestamp(_) | Instant(_)) => return sized("datetime"),
            (Mysql, Uuid) => "char(36)",

            // SQLite goes by parts of a type's name. With TEXT in it, a value is kept as written and not made a float.
            (Sqlite, Decimal(_)) => return sized("DECIMAL_TEXT"),
            (Sqlite, Json) => "JSON_TEXT",
            (Sqlite, Binary(_)) => "BLOB",
            // An INTEGER that is the primary key would count by itself.
            (Sqlite | Sqlserver, Integer { width: Width::Regular, .. }) => {
                if self.dialect == Sqlite {
                    "INT"
                } else {
                    "int"
                }
            }
            (Sqlite, _) => return field_type.to_string().to_uppercase(),

            (Sqlserver, Boolean) => "bit",
            (Sqlserver, Integer { width: Width::Tiny, .. }) => "tinyint",
            (Sqlserver, Double) => "float",
            (Sqlserver, Char(_)) => return sized("nchar"),
            (Sqlserver, Varchar(_)) => return sized("nvarchar"),
            (Sqlserver, Text | Json) => "nvarchar(max)",
            (Sqlserver, Binary(None)) => "varbinary(max)",
            (Sqlserver, Timestamp(_)) => return sized("datetime2"),
            (Sqlserver, Instant(_)) => return sized("datetimeoffset"),
            (Sqlserver, Uuid) => "uniqueidentifier",

            (Bigquery | Spanner, Boolean) => "BOOL",
            (Bigquery | Spanner, Integer { .. }) => "INT64",
            (Bigquery, Decimal(Some((digits, decimals)))) if decimals <= 9 && digits - decimals <= 29 => {
                return sized("NUMERIC");
            }
            (Bigquery, Decimal(_)) => return sized("BIGNUMERIC"),
            (Spanner, Decimal(_)) => "NUMERIC",
            (Spanner, Real) => "FLOAT32",
            (Bigquery | Spanner, Real | Double) => "FLOAT64",
            (Spanner, Text) => "STRING(MAX)",
            (Spanner, Binary(None)) => "BYTES(MAX)",
            (Bigquery | Spanner, Char(_) | Varchar(_) | Text) => return sized("STRING"),
            (Bigquery | Spanner, Binary(_)) => return sized("BYTES"),
            (Bigquery | Spanner, Uuid) => "STRING(36)",
            (Bigquery, Timestamp(_)) => "DATETIME",
            (Bigquery | Spanner, Timestamp(_) | Instant(_)) => "TIMESTAMP",
            (Bigquery | Spanner, Date | Time(_) | Json) => return field_type.name().to_uppercase(),

            _ => return field_type.to_string(),
        };
        name.to_owned()
    }
}

/// `text` as a comment line.
pub(super) fn comment(text: &str) -> String {
    format!("-- {}\n", text.replace(char::is_control, " "))
}
