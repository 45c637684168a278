//! `ALTER`, `RENAME` and `DROP`, which dumps use to finish their tables and migrations to change them.

use schemawright_core::sql::Tokens;
use schemawright_core::table::{CounterSource, Field, Fielded, Table};

use super::constraint::starts_constraint;
use super::create::steps;
use super::{Name, Outcome, Read, Reader, key, name, opening};

const OF_NO_WEIGHT: [&str; 12] = [
    "owner to",
    "enable",
    "disable",
    "check constraint",
    "nocheck constraint",
    "replica identity",
    "cluster on",
    "set (",
    "force",
    "validate constraint",
    "algorithm",
    "lock",
];

impl Reader {
    pub(super) fn alter(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        if tokens.eat("sequence") && tokens.after("owned by").is_some() {
            self.sequences.entry(key(&name(&mut tokens)?)).or_insert_with(|| (steps(tokens), true)).1 = true;
            return Ok(());
        }
        if tokens.eat_any(&["type", "domain"]) {
            return self.alter_type(tokens);
        }
        if !tokens.eat("table") || tokens.after("owner to").is_some() {
            self.skip("Settings, permissions and other commands");
            return Ok(());
        }
        while tokens.eat_any(&["if exists", "only"]) {}
        let table = name(&mut tokens)?;
        if tokens.eat("attach partition") {
            let partition = name(&mut tokens)?;
            self.remove(&partition);
            self.partitions.insert(partition.1, table.1);
            self.skip("Partitions, which fold into their parent");
            return Ok(());
        }
        if !tokens.starts_with_any(&["rename column", "rename constraint", "rename index", "rename key"])
            && tokens.eat("rename")
        {
            return if tokens.eat_any(&["to", "as"]) {
                self.rename_table(&table, &name(&mut tokens)?)
            } else {
                self.rename_column(&table, tokens)
            };
        }
        if tokens.eat("rename column") {
            return self.rename_column(&table, tokens);
        }
        self.with_table(&table, |reader, table| {
            let mut is_adding = false;
            for mut action in tokens.list() {
                action.eat_any(&["with check", "with nocheck"]);
                // In SQL Server one ADD serves for all that follow.
                is_adding =
                    action.eat("add") || (is_adding && reader.dialect == schemawright_core::sql::Dialect::Sqlserver);
                let read = if is_adding { reader.add(table, action) } else { reader.change(table, action) };
                if let Err(why) = read {
                    reader.remark(Outcome::Unreadable, format!("{}, in {}: {why}", opening(action), table.name));
                }
            }
            Ok(())
        })
    }

    fn add(&mut self, table: &mut Table, mut tokens: Tokens<'_, '_>) -> Read {
        if starts_constraint(tokens) {
            return self.constraint(table, tokens);
        }
        tokens.eat("column");
        if tokens.eat("if not exists") && { tokens }.name().is_some_and(|name| table.field_like(&name).is_some()) {
            return Ok(());
        }
        let definitions = tokens.group().unwrap_or(tokens);
        definitions.list().try_for_each(|definition| self.place_column(table, None, definition))
    }

    /// Adds a column, or puts it in the place of the one called `old`.
    fn place_column(&mut self, table: &mut Table, old: Option<&str>, mut tokens: Tokens<'_, '_>) -> Read {
        let definition = tokens.until(|rest| {
            (rest.starts_with("first") && rest.rest.len() == 1) || (rest.starts_with("after") && rest.rest.len() == 2)
        });
        let field = self.column(table, definition)?;
        let before = tokens.after("after").and_then(|mut rest| rest.name());
        let before = before.map(|name| position_of(table, &name)).transpose()?;
        let (mut position, count) = (table.fields.len(), table.fields.len());
        if let Some(old) = old.or_else(|| table.field_like(&field.name).map(|_| field.name.as_str())) {
            position = position_of(table, old)?;
            table.rename_field(position, &field.name);
            table.fields.remove(position);
        }
        if tokens.eat("first") {
            position = 0;
        } else if let Some(before) = before {
            position = before + usize::from(before < position || table.fields.len() == count);
        }
        table.fields.insert(position, field);
        Ok(())
    }

    fn change(&mut self, table: &mut Table, mut tokens: Tokens<'_, '_>) -> Read {
        let named = |tokens: &mut Tokens<'_, '_>| {
            tokens.eat("if exists");
            tokens.name().ok_or_else(|| tokens.expected("a name"))
        };
        if tokens.eat_any(&["modify column", "modify"]) {
            self.place_column(table, Some(&named(&mut { tokens })?), tokens)?;
        } else if tokens.eat_any(&["change column", "change"]) {
            self.place_column(table, Some(&named(&mut tokens)?), tokens)?;
        } else if tokens.eat_any(&["alter column", "alter"]) {
            let position = position_of(table, &named(&mut tokens)?)?;
            let mut field = table.fields[position].clone();
            self.change_column(table, &mut field, tokens)?;
            table.fields[position] = field;
        } else if tokens.eat("drop primary key") {
            table.primary_key.clear();
        } else if tokens.eat_any(&["drop constraint", "drop foreign key", "drop index", "drop key", "drop check"]) {
            let name = named(&mut tokens)?;
            if !self.drop_constraint(table, &name) {
                self.skip(format!("Dropping {name}, which no constraint of {} is named", table.name));
            }
        } else if tokens.eat_any(&["drop column", "drop"]) {
            table.remove_field(position_of(table, &named(&mut tokens)?)?);
        } else if tokens.starts_with_any(&OF_NO_WEIGHT) {
            self.skip("Settings, permissions and other commands");
        } else if tokens.starts_with_any(&["auto_increment", "comment", "engine", "default", "convert to"]) {
            self.options(table, tokens)?;
        } else {
            self.skip(format!("{}, in {}", opening(tokens), table.name));
        }
        Ok(())
    }

    fn change_column(&mut self, table: &mut Table, field: &mut Field, mut tokens: Tokens<'_, '_>) -> Read {
        if tokens.starts_with_any(&["set not null", "drop not null"]) {
            field.mandatory = tokens.starts_with("set");
        } else if tokens.eat("drop default") {
            (field.default, field.default_expression, field.uuid) = (None, String::new(), false);
            field.counter.take_if(|counter| counter.from == CounterSource::Sequence);
        } else if tokens.eat_any(&["set data type", "type"]) {
            self.field_type(table, field, &mut tokens)?;
        } else if !tokens.eat_any(&["set", "add", "drop"]) {
            self.field_type(table, field, &mut tokens)?;
            field.mandatory = tokens.after("not null").is_some();
        } else if !self.value(field, &mut tokens) {
            self.skip("Storage options, character sets and collations");
        }
        Ok(())
    }

    /// Says whether the table had one of this name, or without a name one that PostgreSQL would have called so.
    fn drop_constraint(&self, table: &mut Table, name: &str) -> bool {
        let count = |it: &Table| {
            it.primary_key.len() + it.unique_keys.len() + it.indexes.len() + it.checks.len() + it.relations.len()
        };
        let (before, prefix) = (count(table), table.name.clone());
        let is_it = |own: &str, fields: &[String], suffix: &str| {
            if own.is_empty() {
                [std::slice::from_ref(&prefix), fields, &[suffix.to_owned()]].concat().join("_") == name
            } else {
                own.eq_ignore_ascii_case(name)
            }
        };
        if is_it("", &[], "pkey") || self.primary_keys.contains(&key(&(prefix.clone(), name.to_owned()))) {
            table.primary_key.clear();
        }
        table.unique_keys.retain(|it| !is_it(&it.name, &it.fields, "key"));
        table.indexes.retain(|it| !is_it(&it.name, &it.fields, "idx"));
        table.checks.retain(|it| !it.name.eq_ignore_ascii_case(name));
        table.relations.retain(|it| !is_it(&it.name, &it.from, "fkey"));
        count(table) < before
    }

    pub(super) fn drop_index(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        while tokens.eat_any(&["concurrently", "if exists"]) {}
        let (_, index) = name(&mut tokens)?;
        let owner = tokens.after("on").map(|mut rest| name(&mut rest)).transpose()?;
        let mut tables = std::mem::take(&mut self.tables);
        let is_owner =
            |table: &&mut Table| owner.as_ref().is_none_or(|(_, owner)| table.name.eq_ignore_ascii_case(owner));
        if !tables
            .iter_mut()
            .flatten()
            .map(|(table, _)| table)
            .filter(is_owner)
            .any(|table| self.drop_constraint(table, &index))
        {
            self.skip("Dropping indexes that are not created here");
        }
        self.tables = tables;
        Ok(())
    }

    pub(super) fn drop_tables(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        tokens.eat("if exists");
        for mut part in tokens.list() {
            match self.remove(&name(&mut part)?) {
                Some(table) => self.skip(format!("The table {}, which is dropped again", table.name)),
                None => self.skip("Settings, permissions and other commands"),
            }
        }
        Ok(())
    }

    pub(super) fn rename_tables(&mut self, tokens: Tokens<'_, '_>) -> Read {
        tokens.list().try_for_each(|mut pair| {
            let old = name(&mut pair)?;
            pair.eat("to");
            self.rename_table(&old, &name(&mut pair)?)
        })
    }

    fn rename_table(&mut self, old: &Name, new: &Name) -> Read {
        self.rename(old, |table| {
            table.name.clone_from(&new.1);
            Ok(())
        })
    }

    fn rename_column(&mut self, table: &Name, mut tokens: Tokens<'_, '_>) -> Read {
        let names = tokens.name().zip(tokens.after("to").and_then(|mut rest| rest.name()));
        let (old, new) = names.ok_or_else(|| tokens.expected("TO and a name"))?;
        self.rename(table, |table| position_of(table, &old).map(|position| table.rename_field(position, &new)))
    }

    /// Makes a change that the relations to the table must follow.
    fn rename(&mut self, name: &Name, change: impl FnOnce(&mut Table) -> Read) -> Read {
        self.with_table(name, |reader, table| {
            let before = table.clone();
            change(table)?;
            for other in reader.tables.iter_mut().flatten().map(|(other, _)| other) {
                other.following(&before, table).into_iter().for_each(|followed| *other = followed);
            }
            table.record_renames(&before);
            Ok(())
        })
    }
}

fn position_of(table: &Table, name: &str) -> Read<usize> {
    table.fields.iter().position(|field| field.name.eq_ignore_ascii_case(name)).ok_or_else(|| table.lacks(name).0)
}

pub(super) fn field<'a>(table: &'a mut Table, name: &str) -> Read<&'a mut Field> {
    position_of(table, name).map(|position| &mut table.fields[position])
}
