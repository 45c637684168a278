//! Keeps a Datastore table's twin in step with it.

use std::collections::HashMap;

use rusqlite::types::Value;
use schemawright_core::table::sandbox::Effect;
use schemawright_core::table::{Field, SyncRule};
use schemawright_core::wording::counted;
use schemawright_formats::sql::Purpose;

use crate::columns::spelt;
use crate::refusal::Result;
use crate::session::{Session, Stored, stored};

const PURPOSE: &str = "Mirror";

impl Session<'_> {
    /// Follows a write, given the row's key before and after it. A failure leaves the twin as it was.
    pub fn mirror(&mut self, before: Option<&Stored>, after: Option<&Stored>) -> Result<()> {
        if self.model.sync.is_none() {
            return Ok(());
        }
        let twin = self.twin()?;
        let (name, select) = (self.sandbox.database.name(twin), self.statements().select(Purpose::SelectWithDeleted));
        let row =
            after.map(|after| self.find(&format!("({})", select.sql), &self.key_of(after))).transpose()?.flatten();
        let values = row.as_ref().map(|row| self.for_twin(twin, &self.rule()?, row)).transpose()?.flatten();
        let key = before.or(after).map_or_default(|row| self.key_of(row));
        let found = self.equal(&key, " AND ");
        let is_there = self.find(&name, &key)?.is_some();
        self.sandbox.atomically(|| match values {
            Some(values) if is_there => {
                let sql = format!("UPDATE {name}\nSET {}\nWHERE {found}", self.equal(&values, ", "));
                self.run_sql(PURPOSE, &sql, &[values, key].concat())
            }
            Some(values) => self.add_to_twin(twin, &values),
            None if is_there => self.run_sql(PURPOSE, &format!("DELETE FROM {name}\nWHERE {found}"), &key),
            None => Ok(0),
        })?;
        Ok(())
    }

    pub fn copy_to_twin(&mut self) -> Result<Effect> {
        let (sandbox, twin, rule) = (self.sandbox, self.twin()?, self.rule()?);
        let copied = sandbox.atomically(|| {
            sandbox.connection.pragma_update(None, "defer_foreign_keys", true)?;
            self.run_sql(PURPOSE, &format!("DELETE FROM {}", sandbox.database.name(twin)), &[])?;
            let mut select = sandbox.connection.prepare(&self.statements().select(Purpose::SelectWithDeleted).sql)?;
            let (mut rows, mut copied) = (select.raw_query(), 0);
            while let Some(row) = rows.next()? {
                if let Some(values) = self.for_twin(twin, &rule, &stored(row)?)? {
                    copied += self.add_to_twin(twin, &values)?;
                }
            }
            Ok(copied)
        })?;
        Ok(Effect::Done(format!("Copied {} to the twin.", counted(copied, "row"))))
    }

    fn twin(&self) -> Result<usize> {
        let destination = self.sandbox.destination.ok_or("The project names no destination.".to_owned())?;
        let twin = self.sandbox.database.position(self.model.twin_name(destination));
        twin.ok_or_else(|| format!("{} has no twin in {}.", self.model.name, destination.label()).into())
    }

    fn rule(&self) -> Result<SyncRule> {
        Ok(SyncRule::parse(self.model.sync.as_ref().map_or("", |sync| &sync.rule), self.model)?)
    }

    /// The row as the twin stores it. None if it does not meet the rule.
    fn for_twin(&self, twin: usize, rule: &SyncRule, row: &Stored) -> Result<Option<Vec<(String, Value)>>> {
        let text = |field: &Field| spelt(row.get(&field.name)?.into(), field.field_type);
        let texts: HashMap<&str, Option<String>> =
            self.model.fields.iter().map(|field| (&*field.name, text(field))).collect();
        if !rule.is_met(&|name| texts.get(name)?.as_deref()) {
            return Ok(None);
        }
        if let Some(field) =
            self.model.fields.iter().find(|field| self.sandbox.database.table(twin).field(&field.name).is_none())
        {
            return Err(format!("The twin lacks {}.", field.name).into());
        }
        let given = self.sandbox.columns(twin).filter_map(|column| Some((column, texts.get(column.name())?)));
        given
            .map(|(column, text)| Ok((column.name().to_owned(), column.store(text.as_deref())?)))
            .collect::<Result<_>>()
            .map(Some)
    }

    fn add_to_twin(&mut self, twin: usize, values: &[(String, Value)]) -> Result<usize> {
        let names: Vec<&str> = values.iter().map(|(name, _)| name.as_str()).collect();
        self.run_sql(PURPOSE, &self.sandbox.database.plain_insert(twin, &names), values)
    }
}
