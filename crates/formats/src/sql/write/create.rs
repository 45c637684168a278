//! The script that creates fitted tables. Foreign keys come after all tables, so that cycles need no order.

use std::collections::{BTreeMap, BTreeSet};

use schemawright_core::sql::Dialect::{Bigquery, Mysql, Postgres, Spanner, Sqlite, Sqlserver};
use schemawright_core::table::{Counter, CounterSource, Family, Field, FieldType, Increment, Index};

use super::expression::Writer;
use super::fit::room_in_mysql;
use super::spelling::{Spelling, comment};
use super::{Database, Fitted};

pub(super) fn script(database: &Database, tables: &[&Fitted]) -> String {
    let spelling = database.spelling;
    let creators: Vec<Creator<'_>> = tables.iter().map(|&fitted| Creator { database, spelling, fitted }).collect();
    let schemas: BTreeSet<&str> =
        tables.iter().map(|fitted| &*fitted.name.0).filter(|schema| !schema.is_empty()).collect();
    let sequences: BTreeMap<String, &Counter> = creators.iter().flat_map(Creator::sequences).collect();
    let mut paragraphs: Vec<Vec<String>> = vec![
        schemas.into_iter().map(|schema| create_schema(spelling, schema)).collect(),
        sequences.into_iter().map(|(name, counter)| create_sequence(spelling, &name, counter)).collect(),
    ];
    paragraphs.extend(creators.iter().map(Creator::statements));
    paragraphs
        .push(creators.iter().filter(|_| spelling.dialect != Sqlite).flat_map(Creator::add_foreign_keys).collect());
    let end = if spelling.dialect == Sqlserver { ";\nGO\n" } else { ";\n" };
    let paragraphs =
        paragraphs.iter().filter(|statements| !statements.is_empty()).map(|statements| statements.join(end) + end);
    paragraphs.collect::<Vec<_>>().join("\n")
}

pub(super) fn create_schema(spelling: Spelling, schema: &str) -> String {
    let name = spelling.identifier(schema);
    match spelling.dialect {
        Sqlserver => format!(
            "IF SCHEMA_ID({}) IS NULL EXEC({})",
            spelling.text(schema),
            spelling.text(&format!("CREATE SCHEMA {name}"))
        ),
        Spanner => format!("CREATE SCHEMA {name}"),
        _ => format!("CREATE SCHEMA IF NOT EXISTS {name}"),
    }
}

pub(super) fn create_sequence(spelling: Spelling, name: &str, counter: &Counter) -> String {
    match spelling.dialect {
        Spanner => format!("CREATE SEQUENCE {name} OPTIONS (sequence_kind = 'bit_reversed_positive')"),
        Sqlserver => format!("CREATE SEQUENCE {name} AS bigint {}", steps(counter)),
        _ => format!("CREATE SEQUENCE IF NOT EXISTS {name} {}", steps(counter)),
    }
}

/// PostgreSQL starts no sequence on the other side of zero unless it is told of that bound.
pub(super) fn steps(counter: &Counter) -> String {
    let (start, increment) = (counter.start(), counter.increment());
    let bound = match increment {
        1.. if start < 1 => format!(" MINVALUE {start}"),
        ..=0 if start > -1 => format!(" MAXVALUE {start}"),
        _ => String::new(),
    };
    format!("START WITH {start} INCREMENT BY {increment}{bound}")
}

impl Fitted {
    /// The field's counter, if the engine keeps it as this `source`.
    pub(super) fn native_counter<'a>(&self, field: &'a Field, source: CounterSource) -> Option<&'a Counter> {
        field.counts_from(source).filter(|_| !self.by_highest.contains(&field.name))
    }

    pub(super) fn is_identity(&self, field: &Field) -> bool {
        self.native_counter(field, CounterSource::Internal).is_some()
    }

    /// What the column gets if an insert leaves it out.
    pub(super) fn default_of(&self, field: &Field, spelling: Spelling) -> Option<String> {
        if let Some(counter) = self.native_counter(field, CounterSource::Sequence) {
            let name = spelling.qualified(&self.name.0, &counter.name);
            return Some(match spelling.dialect {
                Sqlserver => format!("NEXT VALUE FOR {name}"),
                Spanner => format!("GET_NEXT_SEQUENCE_VALUE(SEQUENCE {name})"),
                _ => format!("nextval({})", spelling.text(&name)),
            });
        }
        match &field.default {
            Some(value) => Some(spelling.value(field.field_type, value.as_str())),
            None if field.uuid => Some(spelling.uuid().to_owned()),
            None if field.has_default() => {
                Writer::new(spelling, &self.table).value_of(field, &field.default_expression).ok()
            }
            None => None,
        }
    }
}

impl Spelling {
    /// Whether the engine itself stamps the field on an update.
    pub(super) fn stamps(self, field: &Field) -> bool {
        self.dialect == Mysql && field.stamp_on_update && self.now(field).starts_with("CURRENT_TIMESTAMP")
    }
}

#[derive(Clone, Copy)]
pub(super) struct Creator<'a> {
    pub database: &'a Database,
    pub spelling: Spelling,
    pub fitted: &'a Fitted,
}

impl<'a> Creator<'a> {
    pub fn name(&self) -> String {
        self.spelling.table(self.fitted)
    }

    pub fn sequences(&self) -> impl Iterator<Item = (String, &'a Counter)> {
        let fitted = self.fitted;
        let counters = fitted.columns().filter_map(|field| fitted.native_counter(field, CounterSource::Sequence));
        counters.map(|counter| (self.spelling.qualified(&fitted.name.0, &counter.name), counter))
    }

    pub fn identity(&self) -> Option<&Counter> {
        self.fitted.columns().find_map(|field| self.fitted.native_counter(field, CounterSource::Internal))
    }

    pub fn statements(&self) -> Vec<String> {
        let mut statements = vec![self.create_table(&self.name())];
        if let Some(counter) = self.identity().filter(|counter| self.spelling.dialect == Sqlite && counter.start() > 1)
        {
            let name = self.spelling.text(&self.fitted.name.1);
            statements
                .push(format!("INSERT INTO sqlite_sequence (name, seq) VALUES ({name}, {})", counter.start() - 1));
        }
        statements.extend(self.fitted.table.indexes.iter().map(|index| self.create_index(index)));
        statements.extend(self.descriptions());
        statements.extend(self.version_trigger());
        statements
    }

    pub fn create_table(&self, name: &str) -> String {
        let (spelling, table) = (self.spelling, &self.fitted.table);
        let width = self
            .fitted
            .columns()
            .map(|field| spelling.identifier(&field.name).chars().count())
            .max()
            .unwrap_or(0)
            .min(40);
        let columns = self.fitted.columns().map(|field| {
            format!(
                "{}  {:width$} {}",
                self.remark("  ", &field.description),
                spelling.identifier(&field.name),
                self.column(field)
            )
        });
        let lines: Vec<String> =
            columns.chain(self.constraints().into_iter().map(|it| format!("  {}", it.sql))).collect();
        let mut options = vec![")".to_owned()];
        if spelling.dialect == Spanner {
            options.push(format!("PRIMARY KEY ({})", spelling.identifiers(&table.primary_key)));
        }
        let start = self.identity().map(Counter::start).filter(|&start| start > 1 && spelling.dialect == Mysql);
        options.extend(start.map(|start| format!("AUTO_INCREMENT = {start}")));
        options.extend(self.inline_description(&table.description));
        format!(
            "{}CREATE TABLE {} (\n{}\n{}",
            self.remark("", &table.description),
            name,
            lines.join(",\n"),
            options.join(" ")
        )
    }

    /// What follows the column's name.
    pub fn column(&self, field: &Field) -> String {
        let (spelling, dialect) = (self.spelling, self.spelling.dialect);
        let mut words = vec![spelling.column_type(field)];
        if spelling.has_decimals && field.field_type.family() == Family::Decimal {
            words.push("COLLATE decimal".to_owned());
        }
        let not_null = field.mandatory.then(|| "NOT NULL".to_owned());
        if field.is_virtual() {
            let formula = Writer::new(spelling, &self.fitted.table).value_of(field, &field.formula).unwrap_or_default();
            match dialect {
                Sqlserver => words = vec![format!("AS CAST({formula} AS {})", words[0])],
                Spanner => words.extend(not_null.into_iter().chain([format!("AS ({formula}) STORED")])),
                _ => {
                    let storage = if dialect == Postgres { "STORED" } else { "VIRTUAL" };
                    words.extend([format!("GENERATED ALWAYS AS ({formula}) {storage}")].into_iter().chain(not_null));
                }
            }
        } else if let Some(counter) = self.fitted.native_counter(field, CounterSource::Internal) {
            match dialect {
                Sqlite => words = vec!["INTEGER PRIMARY KEY AUTOINCREMENT".to_owned()],
                Mysql => words.push("AUTO_INCREMENT".to_owned()),
                Sqlserver => words.push(format!("IDENTITY({},{})", counter.start(), counter.increment())),
                _ if (counter.start(), counter.increment()) == (1, 1) => {
                    words.push("GENERATED BY DEFAULT AS IDENTITY".to_owned());
                }
                _ => words.push(format!("GENERATED BY DEFAULT AS IDENTITY ({})", steps(counter))),
            }
            words.push("NOT NULL".to_owned());
        } else {
            // Left unsaid, whether a column can be null depends on the session in these two.
            let is_timestamp = field.native_type.to_lowercase().starts_with("timestamp");
            let null = (dialect == Sqlserver || (dialect == Mysql && is_timestamp)).then(|| "NULL".to_owned());
            let mut clauses = [not_null.or(null), self.default_clause(field)];
            if dialect == Bigquery {
                clauses.reverse();
            }
            words.extend(clauses.into_iter().flatten());
        }
        words.extend(spelling.stamps(field).then(|| format!("ON UPDATE {}", spelling.now(field))));
        words.extend(self.inline_description(&field.description));
        words.join(" ")
    }

    pub fn default_clause(&self, field: &Field) -> Option<String> {
        let default = self.fitted.default_of(field, self.spelling)?;
        let is_bare = match self.spelling.dialect {
            Spanner => false,
            Mysql if field.field_type.is_date_and_time() && default.starts_with("CURRENT_TIMESTAMP") => true,
            Mysql => {
                field.default.is_some()
                    && !matches!(field.field_type, FieldType::Text | FieldType::Binary(None) | FieldType::Json)
            }
            _ => field.default.is_some() || !default.contains(' ') && self.spelling.dialect != Sqlite,
        };
        Some(if is_bare { format!("DEFAULT {default}") } else { format!("DEFAULT ({default})") })
    }

    fn add_foreign_keys(&self) -> impl Iterator<Item = String> {
        self.foreign_keys().map(|key| format!("ALTER TABLE {} ADD {}", self.name(), key.sql))
    }

    pub fn create_index(&self, index: &Index) -> String {
        let (spelling, table) = (self.spelling, &self.fitted.table);
        let room = room_in_mysql(table, &index.fields).filter(|_| spelling.dialect == Mysql);
        let part = |field: &Field| {
            let is_string =
                matches!(field.field_type.family(), Family::Text | Family::Binary) && !field.native_type.contains('\'');
            let prefix = room
                .map(|room| room.min(255))
                .filter(|&room| is_string && field.field_type.length().is_none_or(|it| it > room));
            let order = if index.descending.contains(&field.name) { " DESC" } else { "" };
            format!(
                "{}{}{order}",
                spelling.identifier(&field.name),
                prefix.map_or_default(|length| format!("({length})"))
            )
        };
        let parts: Vec<String> = index.fields.iter().filter_map(|name| table.field(name)).map(part).collect();
        let kind = match spelling.dialect {
            Spanner if index.unique && !index.fields.iter().all(|name| table.is_mandatory(name)) => {
                "UNIQUE NULL_FILTERED "
            }
            _ if index.unique => "UNIQUE ",
            _ => "",
        };
        let schema = if spelling.dialect == Spanner { &self.fitted.name.0 } else { "" };
        let name = if index.name.is_empty() { String::new() } else { spelling.qualified(schema, &index.name) + " " };
        let condition = Some(&index.condition)
            .filter(|text| !text.is_empty())
            .and_then(|text| Writer::new(spelling, table).condition(text).ok());
        let condition = condition.map_or_default(|condition| format!(" WHERE {condition}"));
        format!("CREATE {kind}INDEX {name}ON {} ({}){condition}", self.name(), parts.join(", "))
    }

    /// A description as a comment line, for a dialect that has nowhere else to keep it.
    fn remark(&self, indent: &str, description: &str) -> String {
        let is_needed = matches!(self.spelling.dialect, Sqlite | Spanner) && !description.is_empty();
        if is_needed { format!("{indent}{}", comment(description)) } else { String::new() }
    }

    fn inline_description(&self, description: &str) -> Option<String> {
        let text = self.spelling.text(Some(description).filter(|text| !text.is_empty())?);
        match self.spelling.dialect {
            Mysql => Some(format!("COMMENT {text}")),
            Bigquery => Some(format!("OPTIONS (description = {text})")),
            _ => None,
        }
    }

    pub fn descriptions(&self) -> impl Iterator<Item = String> {
        let (spelling, (schema, table)) = (self.spelling, &self.fitted.name);
        let columns = self.fitted.columns().map(|field| (Some(&field.name), &field.description));
        let described =
            [(None, &self.fitted.table.description)].into_iter().chain(columns).filter(|(_, text)| !text.is_empty());
        described.filter_map(move |(column, text)| match (spelling.dialect, column) {
            (Postgres, None) => Some(format!("COMMENT ON TABLE {} IS {}", self.name(), spelling.text(text))),
            (Postgres, Some(column)) => Some(format!(
                "COMMENT ON COLUMN {}.{} IS {}",
                self.name(),
                spelling.identifier(column),
                spelling.text(text)
            )),
            (Sqlserver, _) => {
                let text = text.replace(char::is_control, " ");
                let table =
                    ["MS_Description", &text, "SCHEMA", if schema.is_empty() { "dbo" } else { schema }, "TABLE", table];
                let arguments = table.into_iter().chain(column.into_iter().flat_map(|column| ["COLUMN", column]));
                Some(format!(
                    "EXEC sp_addextendedproperty {}",
                    arguments.map(|it| spelling.text(it)).collect::<Vec<_>>().join(", ")
                ))
            }
            _ => None,
        })
    }

    pub fn version_trigger(&self) -> Vec<String> {
        let (spelling, table, (schema, plain)) = (self.spelling, &self.fitted.table, &self.fitted.name);
        let Some(locking) =
            table.version.as_ref().filter(|it| it.increment == Increment::Trigger && table.is_writable())
        else {
            return Vec::new();
        };
        let (name, version) = (self.name(), spelling.identifier(&locking.field));
        let (bare, trigger) =
            (spelling.identifier(&format!("{plain}_version")), spelling.qualified(schema, &format!("{plain}_version")));
        let raised = |row: &str| format!("COALESCE({row}.{version}, 0) + 1");
        match spelling.dialect {
            Postgres => {
                let body = spelling.text(&format!("BEGIN NEW.{version} := {}; RETURN NEW; END", raised("OLD")));
                vec![
                    format!("CREATE FUNCTION {trigger}() RETURNS trigger LANGUAGE plpgsql AS {body}"),
                    format!("CREATE TRIGGER {bare} BEFORE UPDATE ON {name} FOR EACH ROW EXECUTE FUNCTION {trigger}()"),
                ]
            }
            Mysql => vec![format!(
                "CREATE TRIGGER {trigger} BEFORE UPDATE ON {name} FOR EACH ROW SET NEW.{version} = {}",
                raised("OLD")
            )],
            Sqlserver => {
                let pairs =
                    table.row_key().iter().map(|name| format!("own.{0} = inserted.{0}", spelling.identifier(name)));
                let update = format!("UPDATE own SET {version} = {} FROM {name} AS own JOIN inserted", raised("own"));
                let join = pairs.collect::<Vec<_>>().join(" AND ");
                vec![format!(
                    "CREATE TRIGGER {trigger} ON {name} AFTER UPDATE AS BEGIN SET NOCOUNT ON; {update} ON {join}; END"
                )]
            }
            _ => {
                let row = self.fitted.row_id();
                let update = format!("UPDATE {name} SET {version} = {} WHERE {row} = NEW.{row}", raised("OLD"));
                vec![format!("CREATE TRIGGER {trigger} AFTER UPDATE ON {name} BEGIN {update}; END")]
            }
        }
    }
}
