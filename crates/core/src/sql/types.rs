//! The names that the dialects give to types, and the field type that each stands for.

use super::{Dialect, Lexer, Token, TokenKind, Tokens};
use crate::table::{FieldType, Width};

/// A type as a column declares it.
#[derive(Debug, Clone, PartialEq)]
pub struct Declared {
    /// In lower case, without its schema and arguments.
    pub name: String,
    pub field_type: FieldType,
    pub fidelity: Fidelity,
    /// The values of MySQL's `enum`.
    pub values: Vec<String>,
}

/// How well a field type stands for a declared one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fidelity {
    Same,
    /// It holds the same values, but would be written back under another name.
    Respelt,
    /// It can hold the values, but not what the engine makes of them.
    Approximate,
    /// The engine does not have the type built in.
    Unknown,
}

/// The words that go on a type's name rather than start what follows it.
const CONTINUATIONS: [&str; 9] = [
    "varying",
    "precision",
    "character",
    "char",
    "varchar",
    "with time zone",
    "without time zone",
    "sub_type text",
    "big int",
];

/// PostgreSQL's, MySQL's and SQL Server's own types whose values can be written as text.
const TEXTUAL: &str = "box cidr circle datemultirange daterange geography geometry geometrycollection hierarchyid inet \
    int4multirange int4range int8multirange int8range interval line linestring lseg macaddr macaddr8 multilinestring \
    multipoint multipolygon name nummultirange numrange path pg_lsn point polygon regclass set sql_variant timetz \
    tsmultirange tsquery tsrange tstzmultirange tstzrange tsvector varbit xml";

impl Declared {
    /// The type that is all of `text`.
    pub fn parse(text: &str, dialect: Dialect) -> Option<Self> {
        let tokens: Vec<Token<'_>> = Lexer::new(text, dialect).collect();
        let mut tokens = Tokens::new(&tokens, dialect);
        Self::read(&mut tokens).filter(|_| tokens.is_empty())
    }

    pub fn read(tokens: &mut Tokens<'_, '_>) -> Option<Self> {
        let mut name = tokens.path()?.pop()?;
        name.make_ascii_lowercase();
        let (mut arguments, mut is_unsigned, mut is_padded, mut is_array) = (None, false, false, false);
        loop {
            let start = *tokens;
            if !tokens.starts_with_any(&["character set", "char set"]) && tokens.eat_any(&CONTINUATIONS) {
                name = format!("{name} {}", tokens.since(start).spelling().to_lowercase());
            } else if tokens.eat_any(&["unsigned", "zerofill"]) {
                (is_unsigned, is_padded) = (true, is_padded || start.starts_with("zerofill"));
            } else if tokens.eat_any(&["[ ]", "array"]) {
                is_array = true;
            } else if arguments.is_none() && tokens.starts_with("(") {
                arguments = Some(tokens.group()?);
            } else if !tokens.eat("signed") {
                break;
            }
        }
        let arguments = arguments.map_or(&[][..], |arguments| arguments.rest);
        let is_plain =
            |token: &Token<'_>| token.is_text() || token.kind == TokenKind::Number || token.is_any(&[",", "max"]);
        let mut sizes = arguments.iter().filter_map(|token| token.text.parse().ok());
        let sizes =
            Sizes { first: sizes.next(), second: sizes.next(), is_max: arguments.iter().any(|token| token.is("max")) };
        let values: Vec<String> =
            arguments.iter().filter(|token| token.is_text()).map(|token| token.value().into_owned()).collect();

        let (field_type, fidelity) = match name.as_str() {
            _ if !arguments.iter().all(is_plain) => (FieldType::Text, Fidelity::Unknown),
            "enum" => (FieldType::holding(&values), Fidelity::Same),
            name => number(name, sizes, is_unsigned, tokens.dialect)
                .or_else(|| string(name, sizes, tokens.dialect))
                .or_else(|| other(name, sizes, tokens.dialect))
                .unwrap_or((FieldType::Text, Fidelity::Unknown)),
        };
        let fidelity = fidelity.max(if is_padded { Fidelity::Respelt } else { Fidelity::Same });
        let (field_type, fidelity) =
            if is_array { (FieldType::Text, fidelity.max(Fidelity::Approximate)) } else { (field_type, fidelity) };
        Some(Self { values: if name == "enum" { values } else { Vec::new() }, name, field_type, fidelity })
    }

    /// Whether the type's name makes its column a counter.
    pub fn is_serial(&self) -> bool {
        matches!(&*self.name, "serial" | "serial2" | "serial4" | "serial8" | "smallserial" | "bigserial")
    }
}

#[derive(Clone, Copy)]
struct Sizes {
    first: Option<u32>,
    second: Option<u32>,
    is_max: bool,
}

fn number(name: &str, sizes: Sizes, is_unsigned: bool, dialect: Dialect) -> Option<(FieldType, Fidelity)> {
    use Dialect::{Bigquery, Mysql, Spanner, Sqlite, Sqlserver, Standard};
    use Fidelity::{Approximate, Respelt, Same};

    let integer = |width| FieldType::Integer { width, is_unsigned };
    let decimal = |digits, decimals| FieldType::Decimal(Some((digits, decimals)));
    Some(match (name, dialect, sizes.first) {
        ("tinyint", Mysql, Some(1)) => (FieldType::Boolean, Approximate),
        ("tinyint", Sqlserver, _) => (FieldType::Integer { width: Width::Tiny, is_unsigned: true }, Same),
        ("tinyint" | "int1", ..) => (integer(Width::Tiny), Same),
        ("smallint" | "int2" | "smallserial" | "serial2", ..) => (integer(Width::Small), Same),
        ("year", Mysql | Standard, _) => (integer(Width::Small), Approximate),
        ("mediumint", ..) => (integer(Width::Regular), Respelt),
        ("serial", Mysql, _) => (FieldType::Integer { width: Width::Big, is_unsigned: true }, Same),
        ("integer" | "bigint" | "unsigned big int", Sqlite, _) => (FieldType::BIGINT, Same),
        ("bit", Mysql, Some(2..)) => (FieldType::UNSIGNED_BIGINT, Approximate),
        ("bigint" | "int8" | "int64" | "bigserial" | "serial8" | "unsigned big int", ..) => (integer(Width::Big), Same),
        ("integer" | "int" | "int4" | "serial" | "serial4", ..) => (integer(Width::Regular), Same),
        ("oid", ..) => (integer(Width::Big), Approximate),
        ("decimal" | "numeric" | "dec" | "number" | "bignumeric" | "decimal_text", _, digits) => {
            match (digits, dialect) {
                (Some(digits), _) => (decimal(digits, sizes.second.unwrap_or(0)), Same),
                (None, Mysql) => (decimal(10, 0), Same),
                (None, Sqlserver) => (decimal(18, 0), Same),
                (None, Bigquery | Spanner) if name == "numeric" => (decimal(38, 9), Same),
                (None, _) => (FieldType::Decimal(None), Same),
            }
        }
        ("money", Dialect::Postgres, _) => (decimal(19, 2), Approximate),
        ("money", ..) => (decimal(19, 4), Respelt),
        ("smallmoney", ..) => (decimal(10, 4), Respelt),
        ("real" | "float", Sqlite, _) | ("real", Mysql, _) => (FieldType::Double, Same),
        ("real" | "float4" | "float32", ..) | ("float", _, Some(..=24)) | ("float", Mysql, None) => {
            (FieldType::Real, Same)
        }
        ("float" | "float8" | "float64" | "double" | "double precision", ..) => (FieldType::Double, Same),
        _ => return None,
    })
}

fn string(name: &str, sizes: Sizes, dialect: Dialect) -> Option<(FieldType, Fidelity)> {
    use Fidelity::{Approximate, Respelt, Same};

    // SQL Server's text without an N is not Unicode, and is a type of its own there.
    let spelling = if dialect == Dialect::Sqlserver && !name.starts_with('n') { Respelt } else { Same };
    let length = sizes.first.filter(|&length| length > 0);
    Some(match name {
        "char" | "character" | "nchar" | "national char" | "national character" => {
            (FieldType::Char(length.unwrap_or(1)), spelling)
        }
        "varchar" if dialect == Dialect::Sqlserver && length.is_none() && !sizes.is_max => {
            (FieldType::Varchar(1), spelling)
        }
        "varchar"
        | "nvarchar"
        | "varchar2"
        | "nvarchar2"
        | "character varying"
        | "char varying"
        | "string"
        | "bpchar"
        | "national varchar"
        | "national character varying"
        | "varying character" => (length.map_or(FieldType::Text, FieldType::Varchar), spelling),
        "text" if dialect == Dialect::Mysql => (FieldType::Text, Respelt),
        "text" | "longtext" | "clob" | "blob sub_type text" => (FieldType::Text, spelling),
        "tinytext" | "mediumtext" | "ntext" => (FieldType::Text, Respelt),
        "sysname" => (FieldType::Varchar(128), Same),
        "varbinary" | "bytes" => (FieldType::Binary(length), Same),
        "binary" if dialect == Dialect::Standard => (FieldType::Binary(length), Same),
        "binary" => (FieldType::Binary(length.or(Some(1))), Respelt),
        "blob" if dialect != Dialect::Mysql => (FieldType::Binary(None), Same),
        "bytea" | "longblob" => (FieldType::Binary(None), Same),
        "blob" | "tinyblob" | "mediumblob" | "image" => (FieldType::Binary(None), Respelt),
        "time with time zone" | "bit varying" => (FieldType::Text, Approximate),
        _ => return None,
    })
}

fn other(name: &str, sizes: Sizes, dialect: Dialect) -> Option<(FieldType, Fidelity)> {
    use Dialect::{Bigquery, Mysql, Postgres, Spanner, Sqlserver};
    use Fidelity::{Approximate, Respelt, Same};

    let decimals = sizes.first.or(match dialect {
        Mysql => Some(0),
        Sqlserver => Some(7),
        _ => None,
    });
    Some(match (name, dialect) {
        ("bit", _) if sizes.first > Some(1) || dialect == Postgres => (FieldType::Text, Approximate),
        ("boolean" | "bool" | "bit", _) => (FieldType::Boolean, Same),
        ("date", _) => (FieldType::Date, Same),
        ("time" | "time without time zone", _) => (FieldType::Time(decimals), Same),
        ("timestamp" | "rowversion", Sqlserver) => (FieldType::Binary(Some(8)), Approximate),
        ("timestamp", Mysql) => (FieldType::Instant(decimals), Respelt),
        ("timestamp", Bigquery | Spanner) | ("timestamptz" | "timestamp with time zone" | "datetimeoffset", _) => {
            (FieldType::Instant(decimals), Same)
        }
        ("datetime", Sqlserver) => (FieldType::Timestamp(Some(3)), Respelt),
        ("smalldatetime", _) => (FieldType::Timestamp(Some(0)), Respelt),
        ("timestamp" | "timestamp without time zone" | "datetime" | "datetime2", _) => {
            (FieldType::Timestamp(decimals), Same)
        }
        ("uuid" | "uniqueidentifier", _) => (FieldType::Uuid, Same),
        ("json", Postgres) => (FieldType::Json, Respelt),
        ("json" | "jsonb" | "json_text", _) => (FieldType::Json, Same),
        _ if TEXTUAL.split_whitespace().any(|known| known == name) => (FieldType::Text, Approximate),
        _ => return None,
    })
}
