//! Writes through the model: the generated statements, bound to a row.

use rusqlite::types::Value;
use schemawright_core::report::Rule;
use schemawright_core::table::CounterSource;
use schemawright_core::table::sandbox::{Effect, Row, Write};
use schemawright_core::wording::{counted, listed};
use schemawright_formats::sql::{Parameter, Statement};

use crate::refusal::{Refusal, Result};
use crate::session::{Session, Stored, shown};

impl Session<'_> {
    pub fn write_all(&mut self, writes: &[Write]) -> Result<Effect> {
        self.model.why_read_only().map_or(Ok(()), |why| Err(why.to_owned()))?;
        let mut unmirrored = None;
        self.sandbox.atomically(|| {
            for (number, write) in (1..).zip(writes) {
                let place = |refusal| {
                    if writes.len() > 1 { format!("Row {number} of those pasted. {refusal}").into() } else { refusal }
                };
                let (before, after) = self.write(write).map_err(place)?;
                unmirrored = self.mirror(before.as_ref(), after.as_ref()).err().or(unmirrored.take());
            }
            Ok(())
        })?;
        let verb = match writes.last() {
            Some(Write::Insert(_)) => "Inserted",
            Some(Write::Delete(_)) if self.model.logical_delete.is_some() => "Marked as deleted:",
            Some(Write::Delete(_)) => "Deleted",
            Some(Write::Restore(_)) => "Restored",
            _ => "Updated",
        };
        let unmirrored = unmirrored.map_or_default(|why| format!(" The write stands, but the mirror failed. {why}"));
        Ok(Effect::Done(format!("{verb} {}.{unmirrored}", counted(writes.len(), "row"))))
    }

    pub fn update_stale(&mut self, row: &Row) -> Result<Effect> {
        let update = [Write::Update { row: row.clone(), changes: Row::new() }];
        self.write_all(&update)?;
        self.ran.iter_mut().for_each(|ran| ran.purpose += ", by someone else");
        self.write_all(&update)
    }

    pub fn empty(&mut self) -> Result<Effect> {
        let count = self.run_sql("Empty", &format!("DELETE FROM {}", self.table_name()), &[])?;
        Ok(Effect::Done(format!("Removed {}.", counted(count, "row"))))
    }

    /// Returns the row before and after, at least as far as its key goes.
    fn write(&mut self, write: &Write) -> Result<(Option<Stored>, Option<Stored>)> {
        let (row, statement) = match write {
            Write::Insert(row) => return Ok((None, self.insert(row)?)),
            Write::Update { row, changes } => {
                let read = self.as_read(row)?;
                return Ok((Some(read.clone()), Some(self.update(read, changes)?)));
            }
            Write::Delete(row) => (row, Some(self.statements().delete())),
            Write::Restore(row) => (row, self.statements().restore()),
        };
        let read = self.as_read(row)?;
        self.change(&statement.ok_or("The table has no logical delete.".to_owned())?, &read, &read)?;
        Ok((Some(read.clone()), Some(read)))
    }

    fn insert(&mut self, row: &Row) -> Result<Option<Stored>> {
        let values = self.to_store(row)?;
        for field in &self.model.fields {
            let is_absent = values.get(&field.name).is_none_or(|value| *value == Value::Null);
            if let Some(counter) = field.counts_from(CounterSource::Component).filter(|_| is_absent) {
                let message = format!("on a server {} gives the value, so type it in here", counter.name);
                return Err(Refusal::of(Rule::Mandatory, &field.name, message));
            }
        }
        for statement in self.statements().insert(None) {
            self.bind_and_run(&statement, &values, &values)?;
        }
        let row_id = self.sandbox.database.row_id(self.position);
        self.find(&self.table_name(), &[(row_id.to_owned(), self.sandbox.connection.last_insert_rowid().into())])
    }

    fn update(&mut self, mut read: Stored, changes: &Row) -> Result<Stored> {
        let (statements, mut changes) = (self.statements(), self.to_store(changes)?);
        let is_translation = |name: &String| {
            let field = self.model.field(name).filter(|field| field.dictionary().is_some());
            let languages = field.and_then(|field| field.translation.as_ref()).map_or(&[][..], |it| &it.languages);
            languages.iter().skip(1).any(|language| *language == self.view.language)
        };
        let translations: Vec<_> = changes.extract_if(|name, _| is_translation(name)).collect();
        let changes_key = statements.key().iter().any(|name| changes.contains_key(name));
        let changes_others = changes.keys().any(|name| !statements.key().contains(name));
        let mut row = self.find(&self.table_name(), &self.key_of(&read))?.unwrap_or_default();
        row.extend(changes);
        if let Some(update) = statements.update().filter(|_| changes_others || !changes_key) {
            self.change(&update, &row, &read)?;
            read = self.find(&self.table_name(), &self.key_of(&read))?.unwrap_or_default();
        }
        if let Some(change_key) = statements.change_key().filter(|_| changes_key || statements.update().is_none()) {
            self.change(&change_key, &row, &read)?;
        }
        for (field, text) in translations {
            self.translate(&row, &field, &text)?;
        }
        Ok(row)
    }

    fn translate(&mut self, row: &Stored, field: &str, text: &Value) -> Result<()> {
        let dictionary = self.model.field(field).and_then(|field| field.dictionary()).unwrap_or_default();
        for statement in self.statements().translate(dictionary).iter().take(if *text == Value::Null { 1 } else { 2 }) {
            self.run(statement, |parameter| match parameter {
                Parameter::Old(name) => row.get(name).cloned(),
                Parameter::Field => Some(field.to_owned().into()),
                _ => Some(text.clone()),
            })?;
        }
        Ok(())
    }

    /// Runs a statement that must find the row as it was read.
    fn change(&mut self, statement: &Statement, new: &Stored, read: &Stored) -> Result<()> {
        if self.bind_and_run(statement, new, read)? > 0 {
            return Ok(());
        }
        let Some(now) = self.find(&self.table_name(), &self.key_of(read))? else {
            return Err("No row has this key. It is gone, or part of its key is null.".to_owned().into());
        };
        Err(match self.model.version.as_ref().and_then(|it| read.get(&it.field).zip(now.get(&it.field))) {
            Some((read, now)) if read != now => {
                format!("Refused as stale: the row was read at version {}, and is now at {}.", shown(read), shown(now))
            }
            _ => "Refused: a deleted row can only be restored, and only a deleted one can.".to_owned(),
        }
        .into())
    }

    fn bind_and_run(&mut self, statement: &Statement, new: &Stored, old: &Stored) -> Result<usize> {
        let outcome = self.run(statement, |parameter| match parameter {
            Parameter::New(name) => new.get(name).cloned(),
            Parameter::Old(name) => old.get(name).cloned(),
            _ => None,
        });
        outcome
            .map_err(|refusal| if refusal.rule == Some(Rule::Relation) { self.broken_relation(new) } else { refusal })
    }

    /// SQLite does not say which relation a write would break.
    fn broken_relation(&self, row: &Stored) -> Refusal {
        let (database, table) = (&self.sandbox.database, self.sandbox.database.table(self.position));
        let dangling = table.relations.iter().find_map(|relation| {
            let value =
                |(from, to): (_, &String)| Some((to.clone(), row.get(from).filter(|it| **it != Value::Null)?.clone()));
            let key: Vec<_> = relation.from.iter().zip(&relation.to).map(value).collect::<Option<_>>()?;
            self.find(&database.name(database.position(relation.target(table))?), &key).ok()?.is_none().then_some(())?;
            Some(Refusal::orphan(relation, key.iter().map(|(_, value)| shown(value))))
        });
        dangling.unwrap_or_else(|| {
            let children = database
                .tables()
                .filter(|other| other.relations.iter().any(|it| it.target(other) == table.full_name()));
            let children: Vec<&str> = children.map(|other| other.name.as_str()).collect();
            Refusal::of(Rule::Relation, "", format!("rows of {} refer to this one", listed(&children, "or")))
        })
    }

    /// What is given for a field with a column for each language goes to the column of the user's.
    fn to_store(&self, row: &Row) -> Result<Stored> {
        let mut row = row.clone();
        for (field, columns) in self.model.fields.iter().map(|field| (field, field.language_columns())) {
            let own = columns.iter().find(|(language, _)| *language == self.view.language).or(columns.first());
            if let Some(((_, column), text @ Some(_))) = own.and_then(|own| Some((own, row.get(&field.name)?.clone())))
            {
                if row.get(column).is_some_and(|other| other.is_some() && *other != text) {
                    return Err(format!("Refused: {} and {column} are one value. Give one of them.", field.name).into());
                }
                row.insert(column.clone(), text);
            }
        }
        let given = self.sandbox.columns(self.position).filter_map(|column| Some((column, row.get(column.name())?)));
        given.map(|(column, text)| Ok((column.name().to_owned(), column.store(text.as_deref())?))).collect()
    }

    /// The key and the version. Raw SQL may have left anything in them, so text is looked for just as it stands.
    fn as_read(&self, row: &Row) -> Result<Stored> {
        let version = self.model.version.iter().map(|locking| locking.field.clone());
        let value = |name: &String| {
            let text = row.get(name).ok_or_else(|| format!("The row lacks {name}."))?;
            let column = self.sandbox.columns(self.position).find(|column| column.name() == name);
            let stored = column.and_then(|column| column.store(text.as_deref()).ok());
            Ok(stored.filter(|value| !matches!(value, Value::Text(_))).unwrap_or_else(|| text.clone().into()))
        };
        self.statements().key().into_iter().chain(version).map(|name| value(&name).map(|value| (name, value))).collect()
    }

    pub fn table_name(&self) -> String {
        self.sandbox.database.name(self.position)
    }
}
