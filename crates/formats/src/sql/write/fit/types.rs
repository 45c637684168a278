//! Gives each field a type that the dialect has.

use schemawright_core::sql::Dialect::{self, Bigquery, Mysql, Postgres, Spanner, Sqlite, Sqlserver};
use schemawright_core::sql::{Declared, Fidelity};
use schemawright_core::table::{Check, Field, FieldType, Table, Width};

use crate::sql::write::Fitted;
use crate::sql::write::spelling::Spelling;

/// In bytes, of which a character takes four.
const MYSQL_ROW_SIZE: u32 = 65_535;

pub(super) fn fit(Fitted { table, losses, .. }: &mut Fitted, spelling: Spelling) {
    let (dialect, engine) = (spelling.dialect, spelling.dialect.label());
    for index in 0..table.fields.len() {
        let is_key = is_in_key(table, &table.fields[index]);
        let field = &mut table.fields[index];
        if table.dialect != dialect {
            let native = Declared::parse(&std::mem::take(&mut field.native_type), table.dialect);
            if let Some(native) = native.filter(|native| native.fidelity == Fidelity::Approximate) {
                losses.add(
                    &field.name,
                    format!("{}'s {} is written as {}.", table.dialect.label(), native.name, field.field_type),
                );
            }
        }
        let Some((field_type, loss)) = substitute(field, is_key, dialect).filter(|_| field.native_type.is_empty())
        else {
            continue;
        };
        losses.add(&field.name, format!("{engine} {loss}."));
        if matches!(field.field_type, FieldType::Integer { is_unsigned: true, .. }) && dialect != Bigquery {
            let name = Spelling { dialect: table.dialect, ..spelling }.identifier(&field.name);
            table.checks.push(Check { name: String::new(), expression: format!("{name} >= 0") });
        }
        field.field_type = field_type;
    }
    while dialect == Mysql && table.fields.iter().map(mysql_size).sum::<u32>() > MYSQL_ROW_SIZE {
        let movable = (0..table.fields.len()).filter(|&index| {
            matches!(table.fields[index].field_type, FieldType::Varchar(_)) && !is_in_key(table, &table.fields[index])
        });
        let Some(widest) = movable.max_by_key(|&index| mysql_size(&table.fields[index])) else { break };
        table.fields[widest].field_type = FieldType::Text;
        losses.add(
            &table.fields[widest].name,
            "MySQL's rows have a limit of 65,535 bytes, so this is text of any length.",
        );
    }
    let most = match dialect {
        Mysql => 1017,
        Sqlserver | Spanner => 1024,
        Postgres => 1600,
        _ => 2000,
    };
    match table.fields.len() {
        0 => losses.add("", "Nothing is stored, so the table has no columns."),
        count if count > most => losses.add("", format!("{engine} has a limit of {most} columns.")),
        _ => {}
    }
}

pub(super) fn is_in_key(table: &Table, field: &Field) -> bool {
    table
        .keys()
        .chain(table.relations.iter().map(|relation| &relation.from[..]))
        .flatten()
        .any(|name| *name == field.name)
}

fn mysql_size(field: &Field) -> u32 {
    match field.field_type {
        FieldType::Char(length) | FieldType::Varchar(length) => length.saturating_mul(4).min(MYSQL_ROW_SIZE) + 3,
        FieldType::Binary(Some(length)) => length.min(MYSQL_ROW_SIZE) + 3,
        FieldType::Uuid => 145,
        _ => 31,
    }
}

/// The type that stands in for the field's, and what completes "PostgreSQL ...". None if nothing is lost.
fn substitute(field: &Field, is_key: bool, dialect: Dialect) -> Option<(FieldType, String)> {
    let (field_type, length) = (field.field_type, field.field_type.length().unwrap_or(0));
    let same = |loss: &str| Some((field_type, loss.to_owned()));
    let longest = match (dialect, field_type) {
        (Mysql, FieldType::Char(_)) => 255,
        (Mysql, _) => 16_000,
        (Sqlserver, FieldType::Binary(_)) => 8000,
        (Sqlserver, _) => 4000,
        (Postgres | Spanner, _) => 2_621_440,
        _ => u32::MAX,
    };
    let finest = match dialect {
        Postgres | Mysql | Bigquery => 6,
        Sqlserver => 7,
        _ => 9,
    };
    match (field_type, dialect) {
        (FieldType::Integer { width, is_unsigned }, _) => {
            integer(width, is_unsigned, is_key || field.counter.is_some(), dialect)
        }
        (FieldType::Decimal(size), _) => decimal(size, dialect),
        (FieldType::Char(_) | FieldType::Varchar(_) | FieldType::Binary(Some(_)), Sqlite) => {
            same("does not enforce lengths")
        }
        (FieldType::Binary(Some(_)), Postgres) => same("has no length for bytes"),
        (FieldType::Char(_) | FieldType::Varchar(_) | FieldType::Binary(_), _) if length > longest => {
            let unbounded =
                if matches!(field_type, FieldType::Binary(_)) { FieldType::Binary(None) } else { FieldType::Text };
            Some((unbounded, format!("has a limit of {longest} on such a length, so none is set")))
        }
        (FieldType::Time(_), Spanner) => {
            Some((FieldType::Varchar(18), "has no time of day, so it is stored as text".to_owned()))
        }
        (FieldType::Timestamp(_), Spanner) => same("has no time without a zone, so it is taken to be in UTC"),
        _ if field_type.decimals() > Some(finest) => {
            Some((field_type.with_decimals(Some(finest)), format!("keeps only {finest} decimals of a second")))
        }
        (FieldType::Instant(_), Mysql) => same("keeps no zone in a datetime, so write times in UTC"),
        (FieldType::Uuid, Mysql | Sqlite | Bigquery | Spanner) | (FieldType::Json, Sqlite | Sqlserver) => {
            same(&format!("stores {} as text, and does not check it", field_type.name()))
        }
        _ => None,
    }
}

fn integer(width: Width, is_unsigned: bool, must_count: bool, dialect: Dialect) -> Option<(FieldType, String)> {
    let wider = |width| FieldType::Integer { width, is_unsigned: false };
    let (field_type, loss) = match (width, is_unsigned, dialect) {
        (.., Mysql) | (Width::Tiny, true, Sqlserver) | (Width::Big, false, _) => return None,
        (Width::Big, true, _) if must_count => {
            (FieldType::BIGINT, "has no unsigned integers, so values end at 9223372036854775807")
        }
        (Width::Big, true, _) => {
            (FieldType::Decimal(Some((20, 0))), "has no unsigned integers, so this is a decimal of 20 digits")
        }
        (Width::Regular, true, _) => (FieldType::BIGINT, "has no unsigned integers, so a wider type is used"),
        (_, true, _) => (FieldType::INTEGER, "has no unsigned integers, so a wider type is used"),
        (.., Sqlite | Bigquery | Spanner) => (wider(width), "allows 64 bits in any integer"),
        (Width::Tiny, ..) => (wider(Width::Small), "has no signed tinyint, so a smallint is used"),
        _ => return None,
    };
    Some((field_type, loss.to_owned()))
}

fn decimal(size: Option<(u32, u32)>, dialect: Dialect) -> Option<(FieldType, String)> {
    let (most_digits, most_decimals, usual_decimals) = match dialect {
        Mysql => (65, 30, 30),
        Sqlserver => (38, 38, 10),
        Bigquery => (76, 38, 38),
        Spanner => (38, 9, 9),
        Sqlite => {
            return Some((FieldType::Decimal(size), "has no exact decimals, so they are stored as text".to_owned()));
        }
        _ => return None,
    };
    let most_whole = if dialect.is_google() { most_digits - most_decimals } else { most_digits };
    let (digits, decimals) = size.unwrap_or((most_digits, usual_decimals));
    let whole = (digits - decimals).min(most_whole);
    let decimals = decimals.min(most_decimals).min(most_digits - whole);
    let loss = match size {
        Some(size) if size == (whole + decimals, decimals) && dialect != Spanner => return None,
        _ if dialect == Spanner => "gives every decimal 29 digits before the point and 9 after".to_owned(),
        _ => format!("holds only {whole} digits before the point and {decimals} after"),
    };
    Some((FieldType::Decimal(Some((whole + decimals, decimals))), loss))
}
