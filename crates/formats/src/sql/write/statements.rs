//! The parameterised statements that read and write a table, with all of its behaviour applied.

use schemawright_core::sql::{Dialect, Expression};
use schemawright_core::table::{Counter, CounterSource, Family, Field, Increment, Table};
use strum::IntoStaticStr;

use super::expression::Writer;
use super::parameters::{Marks, Parameter, Statement};
use super::spelling::Spelling;
use super::{Database, Fitted};

/// What a dictionary has beside its table's key.
pub const DICTIONARY_COLUMNS: [&str; 3] = ["translated_field", "translated_language", "translated_text"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
pub enum Purpose {
    Select,
    #[strum(serialize = "Select with deleted rows")]
    SelectWithDeleted,
    #[strum(serialize = "Select one")]
    SelectOne,
    #[strum(serialize = "Start the counter")]
    StartCounter,
    #[strum(serialize = "Advance the counter")]
    AdvanceCounter,
    Insert,
    Update,
    #[strum(serialize = "Change the key")]
    ChangeKey,
    Delete,
    Restore,
    #[strum(serialize = "Remove a translation")]
    RemoveTranslation,
    #[strum(serialize = "Add a translation")]
    AddTranslation,
}

impl Purpose {
    pub fn label(self) -> &'static str {
        self.into()
    }
}

pub struct Statements<'a> {
    database: &'a Database,
    spelling: Spelling,
    model: &'a Table,
    fitted: &'a Fitted,
    marks: Marks,
}

impl<'a> Statements<'a> {
    pub(super) fn new(database: &'a Database, position: usize) -> Self {
        let (model, fitted) = (&database.models[position], &database.tables[position]);
        Self { database, spelling: database.spelling, model, fitted, marks: Marks::default() }
    }

    /// Those of a read-only table only read.
    pub fn all(&self) -> Vec<Statement> {
        let mut all = vec![self.select(Purpose::Select)];
        all.extend(self.model.logical_delete.is_some().then(|| self.select(Purpose::SelectWithDeleted)));
        all.extend((!self.key().is_empty()).then(|| self.select(Purpose::SelectOne)));
        if self.model.is_writable() {
            all.extend(self.insert(None));
            all.extend([self.update(), self.change_key(), Some(self.delete()), self.restore()].into_iter().flatten());
            let mut dictionaries: Vec<&str> = self.model.fields.iter().filter_map(Field::dictionary).collect();
            dictionaries.sort_unstable();
            dictionaries.dedup();
            all.extend(dictionaries.into_iter().flat_map(|dictionary| self.translate(dictionary)));
        }
        all
    }

    /// The columns by which a row is found.
    pub fn key(&self) -> Vec<String> {
        let column =
            |name: &String| self.model.field(name).and_then(|it| Some(it.language_columns().into_iter().next()?.1));
        self.model.row_key().iter().map(|name| column(name).unwrap_or_else(|| name.clone())).collect()
    }

    /// Whether the caller gives the column its value, rather than the statements or the engine.
    pub fn is_supplied(&self, column: &Field) -> bool {
        let is_row_version =
            ["timestamp", "rowversion"].iter().any(|name| column.native_type.to_lowercase().contains(name));
        (!is_row_version || self.spelling.dialect != Dialect::Sqlserver)
            && !column.is_virtual()
            && !column.uuid
            && !column.stamp_on_update
            && column.counter.as_ref().is_none_or(|counter| counter.from == CounterSource::Component)
            && !self.model.behaviour_fields().any(|name| name == column.name)
    }

    /// A translated field comes in the language asked for, and then in each of its columns.
    pub fn select(&self, purpose: Purpose) -> Statement {
        let columns = self.model.fields.iter().flat_map(|field| {
            let languages = field.language_columns().into_iter().map(|(_, column)| self.id(&column));
            let own = self.id(&field.name);
            [self.worked_out(field).map_or(own.clone(), |value| format!("{value} AS {own}"))]
                .into_iter()
                .chain(languages)
        });
        let mut conditions = if purpose == Purpose::SelectOne { self.by_key() } else { Vec::new() };
        conditions.extend(self.deletion_test(false).filter(|_| purpose != Purpose::SelectWithDeleted));
        let mut lines = vec![format!("SELECT {}", list(columns)), format!("FROM {}", self.name())];
        lines.extend(filter(&conditions));
        if purpose != Purpose::SelectOne && !self.key().is_empty() {
            lines.push(format!("ORDER BY {}", self.spelling.identifiers(&self.key())));
        }
        self.finish(purpose, &lines)
    }

    fn worked_out(&self, field: &Field) -> Option<String> {
        if self.fitted.selected_only.contains(&field.name) {
            let column = self.fitted.table.field(&field.name)?;
            return Writer::new(self.spelling, &self.fitted.table).value_of(column, &column.formula).ok();
        }
        let language = || self.marks.mark(Parameter::Language);
        if let Some(dictionary) = field.dictionary() {
            let [of, within, text] = DICTIONARY_COLUMNS.map(|column| self.id(column));
            let own = self.id(&self.fitted.name.1);
            let pairs = self.key().into_iter().map(|name| format!("entry.{0} = {own}.{0}", self.id(&name)));
            let mut conditions: Vec<String> = pairs.collect();
            conditions
                .extend([format!("{of} = {}", self.spelling.text(&field.name)), format!("{within} = {}", language())]);
            let found =
                format!("SELECT {text} FROM {} AS entry WHERE {}", self.sibling(dictionary), conditions.join(" AND "));
            return Some(format!("COALESCE(({found}), {})", self.id(&field.name)));
        }
        let columns = field.language_columns();
        let branches =
            columns.iter().map(|(code, column)| format!(" WHEN {} THEN {}", self.spelling.text(code), self.id(column)));
        let first = self.id(&columns.first()?.1);
        Some(format!("COALESCE(CASE {}{} END, {first})", language(), branches.collect::<String>()))
    }

    /// The insert, after what advances its counter tables. A null takes the column's default, unless the columns are
    /// `given`: then they are stored just as they come, and the rest is filled in.
    pub fn insert(&self, given: Option<&[&str]>) -> Vec<Statement> {
        let (mut statements, mut pairs) = (Vec::new(), Vec::new());
        for column in self.fitted.columns().filter(|column| !column.is_virtual()) {
            let value = match given {
                Some(given) if given.contains(&&*column.name) => Some(self.new_value(column)),
                None if self.is_supplied(column) => Some(self.or_default(column)),
                _ => self.first_value(column, &mut statements),
            };
            pairs.extend(value.map(|value| (self.id(&column.name), value)));
        }
        let (columns, values): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let mut lines = match (columns.is_empty(), self.spelling.dialect) {
            (true, Dialect::Postgres | Dialect::Sqlite | Dialect::Sqlserver) => {
                vec![format!("INSERT INTO {} DEFAULT VALUES", self.name())]
            }
            (true, Dialect::Bigquery | Dialect::Spanner) => {
                vec![
                    format!("INSERT INTO {} ({})", self.name(), self.id(&self.fitted.table.fields[0].name)),
                    "VALUES (DEFAULT)".to_owned(),
                ]
            }
            _ => vec![format!("INSERT INTO {} ({})", self.name(), list(columns)), format!("VALUES ({})", list(values))],
        };
        let is_made =
            self.key().iter().filter_map(|name| self.fitted.table.field(name)).any(|column| !self.is_supplied(column));
        if is_made && given.is_none() && matches!(self.spelling.dialect, Dialect::Postgres | Dialect::Sqlite) {
            lines.push(format!("RETURNING {}", self.spelling.identifiers(&self.key())));
        }
        statements.push(self.finish(Purpose::Insert, &lines));
        statements
    }

    fn new_value(&self, column: &Field) -> String {
        self.marks.mark(Parameter::New(column.name.clone()))
    }

    fn or_default(&self, column: &Field) -> String {
        let Some(default) = self.fitted.default_of(column, self.spelling) else { return self.new_value(column) };
        format!("COALESCE({}, {default})", self.typed(&self.new_value(column), column))
    }

    /// PostgreSQL takes a parameter for text wherever no column stands beside it.
    fn typed(&self, mark: &str, column: &Field) -> String {
        if self.spelling.dialect != Dialect::Postgres {
            return mark.to_owned();
        }
        // A cast to a length would cut text that the column would refuse.
        let is_text = column.field_type.family() == Family::Text && column.native_type.is_empty();
        format!("CAST({mark} AS {})", if is_text { "text".to_owned() } else { self.spelling.column_type(column) })
    }

    /// What the statements give a column of a new row. None leaves it to the engine.
    fn first_value(&self, column: &Field, before: &mut Vec<Statement>) -> Option<String> {
        let constant = |value: &str| Some(self.spelling.value(column.field_type, value));
        match (self.model, &column.counter) {
            (_, Some(counter)) if counter.from == CounterSource::Table => Some(self.count_in_table(counter, before)),
            (_, Some(counter)) if self.fitted.by_highest.contains(&column.name) => Some(self.count_on(column, counter)),
            (Table { logical_delete: Some(it), .. }, _) if it.field == column.name => {
                constant(it.not_deleted.as_ref()?.as_str())
            }
            (Table { record_changed: Some(it), .. }, _) if it.field == column.name => constant(it.inserted.as_str()),
            (Table { version: Some(it), .. }, _) if it.field == column.name => {
                constant(column.default.as_ref().map_or("1", |first| first.as_str()))
            }
            _ => column.stamp_on_update.then(|| self.spelling.now(column)),
        }
    }

    /// The value after the last that any field of the counter has.
    fn count_on(&self, column: &Field, counter: &Counter) -> String {
        let last = if counter.increment() > 0 { "MAX" } else { "MIN" };
        let of = |fitted: &Fitted, field: &Field| {
            format!("SELECT {last}({}) AS n FROM {}", self.id(&field.name), self.spelling.table(fitted))
        };
        let sharing = self
            .database
            .tables
            .iter()
            .filter(|it| counter.from == CounterSource::Sequence && it.table.schema == self.model.schema);
        let mut sources: Vec<String> = sharing
            .flat_map(|fitted| fitted.columns().map(move |field| (fitted, field)))
            .filter(|(_, field)| field.counts_from(CounterSource::Sequence).is_some_and(|it| it.name == counter.name))
            .map(|(fitted, field)| of(fitted, field))
            .collect();
        if sources.is_empty() {
            sources.push(of(self.fitted, column));
        }
        let (start, increment) = (counter.start(), counter.increment());
        format!("(SELECT COALESCE({last}(n) + {increment}, {start}) FROM ({}) AS so_far)", sources.join(" UNION ALL "))
    }

    fn count_in_table(&self, counter: &Counter, before: &mut Vec<Statement>) -> String {
        let table = self.database.find(self.model.sibling(&counter.name)).map(|fitted| &fitted.table);
        let condition = Expression::parse(&counter.condition, self.model.dialect).ok();
        let pairs = condition.iter().filter_map(Expression::equalities).flatten().filter_map(|(name, value)| {
            let column = table?.field_like(name)?;
            let value = match value {
                Expression::Parameter(own) => self.typed(&self.new_value(self.fitted.table.field_like(own)?), column),
                _ => self.spelling.value(column.field_type, value.constant()?),
            };
            Some((self.id(&column.name), value))
        });
        let (mut columns, mut values): (Vec<_>, Vec<_>) = pairs.unzip();
        let conditions: Vec<String> =
            columns.iter().zip(&values).map(|(column, value)| format!("{column} = {value}")).collect();
        let (name, latest) = (self.sibling(&counter.name), self.id(&counter.field));
        let row = [format!("FROM {name}")].into_iter().chain(filter(&conditions)).collect::<Vec<_>>().join(" ");
        let before_first = (i128::from(counter.start()) - i128::from(counter.increment())).to_string();
        let advance = format!("SET {latest} = COALESCE({latest}, {before_first}) + {}", counter.increment());
        columns.push(latest.clone());
        values.push(before_first);
        let select = format!("SELECT {} FROM (SELECT 1 AS n) AS one", list(values));
        let start =
            [format!("INSERT INTO {name} ({})", list(columns)), select, format!("WHERE NOT EXISTS (SELECT 1 {row})")];
        before.push(self.finish(Purpose::StartCounter, &start));
        // GoogleSQL takes no update without a WHERE.
        before.push(self.finish(
            Purpose::AdvanceCounter,
            &[format!("UPDATE {name}"), advance, filter(&conditions).unwrap_or("WHERE 1 = 1".to_owned())],
        ));
        format!("(SELECT {latest} {row})")
    }

    /// None if there is nothing to set but the key.
    pub fn update(&self) -> Option<Statement> {
        self.set_supplied(Purpose::Update, false)
    }

    /// None if the caller supplies no part of the key.
    pub fn change_key(&self) -> Option<Statement> {
        self.set_supplied(Purpose::ChangeKey, true).filter(|_| self.spelling.dialect != Dialect::Spanner)
    }

    fn set_supplied(&self, purpose: Purpose, is_key: bool) -> Option<Statement> {
        let key = self.key();
        let columns =
            self.fitted.columns().filter(|column| self.is_supplied(column) && key.contains(&column.name) == is_key);
        let settings: Vec<String> =
            columns.map(|column| format!("{} = {}", self.id(&column.name), self.new_value(column))).collect();
        (!settings.is_empty()).then(|| self.change(purpose, settings))
    }

    pub fn delete(&self) -> Statement {
        self.mark_as(Purpose::Delete).unwrap_or_else(|| {
            let lines = [format!("DELETE FROM {}", self.name())].into_iter().chain(filter(&self.as_read()));
            self.finish(Purpose::Delete, &lines.collect::<Vec<_>>())
        })
    }

    pub fn restore(&self) -> Option<Statement> {
        self.mark_as(Purpose::Restore)
    }

    fn mark_as(&self, purpose: Purpose) -> Option<Statement> {
        let (deleting, is_deleting) = (self.model.logical_delete.as_ref()?, purpose == Purpose::Delete);
        let set = |name: &String, value: &dyn Fn(&Field) -> String| {
            self.fitted.table.field(name).map(|column| format!("{} = {}", self.id(name), value(column)))
        };
        let time = |column: &Field| if is_deleting { self.spelling.now(column) } else { "NULL".to_owned() };
        let user = |_: &Field| if is_deleting { self.marks.mark(Parameter::User) } else { "NULL".to_owned() };
        let value = if is_deleting { &deleting.deleted } else { &deleting.not_deleted };
        let flag = |column: &Field| {
            value.as_ref().map_or_else(|| time(column), |it| self.spelling.value(column.field_type, it.as_str()))
        };
        let settings =
            [set(&deleting.field, &flag), set(&deleting.time_field, &time), set(&deleting.user_field, &user)];
        Some(self.change(purpose, settings.into_iter().flatten().collect()))
    }

    /// An update of the row as it was read, which also does what every update does.
    fn change(&self, purpose: Purpose, mut settings: Vec<String>) -> Statement {
        let table = &self.fitted.table;
        if let Some(locking) = table.version.as_ref().filter(|locking| locking.increment == Increment::Automatic) {
            settings.push(format!("{} = {} + 1", self.id(&locking.field), self.version(&self.id(&locking.field))));
        }
        if let Some((marking, column)) =
            table.record_changed.as_ref().and_then(|it| Some((it, table.field(&it.field)?)))
        {
            settings.push(format!(
                "{} = {}",
                self.id(&column.name),
                self.spelling.value(column.field_type, marking.updated.as_str())
            ));
        }
        let stamped = self
            .fitted
            .columns()
            .filter(|column| column.stamp_on_update && !self.model.behaviour_fields().any(|it| it == column.name));
        settings.extend(stamped.map(|column| format!("{} = {}", self.id(&column.name), self.spelling.now(column))));
        let mut conditions = self.as_read();
        conditions.extend(self.deletion_test(purpose == Purpose::Restore));
        let lines = [format!("UPDATE {}", self.name()), format!("SET {}", list(settings))]
            .into_iter()
            .chain(filter(&conditions));
        self.finish(purpose, &lines.collect::<Vec<_>>())
    }

    /// Takes out a row's text in one language, and puts in another.
    pub fn translate(&self, dictionary: &str) -> [Statement; 2] {
        let own = [Parameter::Field, Parameter::Language, Parameter::Translation].into_iter().zip(DICTIONARY_COLUMNS);
        let key = self.key();
        let pairs = key.iter().map(|name| (Parameter::Old(name.clone()), name.as_str())).chain(own);
        let (values, columns): (Vec<_>, Vec<_>) =
            pairs.map(|(parameter, name)| (self.marks.mark(parameter), self.id(name))).unzip();
        let conditions: Vec<String> =
            columns.iter().zip(&values).take(key.len() + 2).map(|(it, value)| format!("{it} = {value}")).collect();
        let name = self.sibling(dictionary);
        [
            self.finish(
                Purpose::RemoveTranslation,
                &[format!("DELETE FROM {name}"), filter(&conditions).unwrap_or_default()],
            ),
            self.finish(
                Purpose::AddTranslation,
                &[format!("INSERT INTO {name} ({})", list(columns)), format!("VALUES ({})", list(values))],
            ),
        ]
    }

    fn by_key(&self) -> Vec<String> {
        self.key()
            .into_iter()
            .map(|name| format!("{} = {}", self.id(&name), self.marks.mark(Parameter::Old(name.clone()))))
            .collect()
    }

    /// The row of this key, if it still has the version that was read.
    fn as_read(&self) -> Vec<String> {
        let version = self.model.version.iter().map(|locking| {
            let read = self.marks.mark(Parameter::Old(locking.field.clone()));
            format!("{} = {}", self.version(&self.id(&locking.field)), self.version(&read))
        });
        self.by_key().into_iter().chain(version).collect()
    }

    /// A version that may be null counts from zero.
    fn version(&self, sql: &str) -> String {
        let is_optional = self.model.version.as_ref().is_some_and(|locking| !self.model.is_mandatory(&locking.field));
        if is_optional { format!("COALESCE({sql}, 0)") } else { sql.to_owned() }
    }

    /// A row is deleted only if it has the deleted value; any other leaves it in.
    fn deletion_test(&self, is_deleted: bool) -> Option<String> {
        let deleting = self.model.logical_delete.as_ref()?;
        let (column, name) = (self.fitted.table.field(&deleting.field)?, self.id(&deleting.field));
        Some(match deleting.deleted.as_ref().map(|value| self.spelling.value(column.field_type, value.as_str())) {
            None => format!("{name} IS {}NULL", if is_deleted { "NOT " } else { "" }),
            Some(value) if is_deleted => format!("{name} = {value}"),
            Some(value) if column.mandatory => format!("{name} <> {value}"),
            Some(value) => format!("({name} IS NULL OR {name} <> {value})"),
        })
    }

    fn id(&self, name: &str) -> String {
        self.spelling.identifier(name)
    }

    fn name(&self) -> String {
        self.spelling.table(self.fitted)
    }

    fn sibling(&self, name: &str) -> String {
        self.database.find(self.model.sibling(name)).map_or_else(|| self.id(name), |fitted| self.spelling.table(fitted))
    }

    fn finish(&self, purpose: Purpose, lines: &[String]) -> Statement {
        self.marks.statement(purpose, &lines.join("\n"), self.spelling.dialect)
    }
}

/// On one line, or on one each if that would be long.
fn list(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().collect();
    parts.join(if parts.iter().map(String::len).sum::<usize>() > 60 { ",\n  " } else { ", " })
}

fn filter(conditions: &[String]) -> Option<String> {
    (!conditions.is_empty()).then(|| format!("WHERE {}", conditions.join(" AND ")))
}
