//! `CREATE` statements.

use schemawright_core::sql::{Dialect, Tokens};
use schemawright_core::table::{Counter, CounterSource, Field, Relation, Table};

use super::constraint::starts_constraint;
use super::{Name, Outcome, Read, Reader, key, name, opening};

/// What a model has no place for, each with its name in a remark.
const OTHER_OBJECTS: [(&str, &str); 12] = [
    ("view", "Views"),
    ("function", "Functions and procedures"),
    ("procedure", "Functions and procedures"),
    ("proc", "Functions and procedures"),
    ("aggregate", "Functions and procedures"),
    ("trigger", "Triggers"),
    ("rule", "Rules and policies"),
    ("policy", "Rules and policies"),
    ("extension", "Extensions"),
    ("virtual", "Virtual tables"),
    ("schema", "Databases and schemas"),
    ("database", "Databases and schemas"),
];

/// In a whole script.
const COPY_LIMIT: usize = 500_000;

impl Reader {
    pub(super) fn create(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        while tokens.eat_any(&["or replace", "or alter", "unlogged", "global", "local", "foreign"]) {}
        let is_index = tokens.rest.iter().take(3).any(|word| word.is("index")) && !tokens.starts_with("table");
        if tokens.eat("table") {
            if tokens.eat("if not exists") && self.position(&name(&mut { tokens })?).is_some() {
                self.skip("Tables that are there already");
                return Ok(());
            }
            self.create_table(tokens)
        } else if is_index {
            self.create_index(tokens)
        } else if tokens.eat("sequence") {
            tokens.eat("if not exists");
            let name = name(&mut tokens)?;
            self.sequences.insert(
                key(&name),
                (steps(tokens), tokens.after("owned by").is_some_and(|it| !it.starts_with("none"))),
            );
            Ok(())
        } else if tokens.eat_any(&["domain", "type"]) {
            self.create_type(tokens)
        } else {
            let object =
                tokens.rest.iter().take(16).find_map(|word| OTHER_OBJECTS.iter().find(|(object, _)| word.is(object)));
            match object {
                Some((_, objects)) => self.skip(*objects),
                None if tokens.starts_with_any(&["temporary table", "temp table"]) => self.skip("Temporary tables"),
                None => self.skip(format!("CREATE {}", opening(tokens))),
            }
            Ok(())
        }
    }

    fn create_table(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        self.first_database.get_or_insert_with(|| self.database.clone());
        let (name, start) = (self.resolved(&name(&mut tokens)?), self.at);
        if let Some(mut parent) = tokens.starts_with("partition of").then(|| tokens.after("of")).flatten() {
            self.partitions.insert(name.1.clone(), super::name(&mut parent)?.1);
        }
        let is_own = name.1.starts_with('#') || (self.dialect == Dialect::Sqlite && name.1.starts_with("sqlite_"));
        if is_own || tokens.starts_with("partition of") {
            self.skip(if is_own {
                "The engine's own and temporary tables"
            } else {
                "Partitions, which fold into their parent"
            });
            return Ok(());
        }
        let mut table = Table { schema: name.0.clone(), dialect: self.dialect, ..Table::new(&name.1) };
        let elements =
            if tokens.starts_with("like") { tokens.until(Tokens::is_empty) } else { self.elements(&mut tokens)? };
        for element in elements.list() {
            self.at = element.rest[0].start;
            if let Err(why) = self.element(&mut table, element) {
                self.remark(Outcome::Unreadable, format!("{}, in {}: {why}", opening(element), table.name));
            }
        }
        self.at = start;
        self.options(&mut table, tokens)?;
        if self.remove(&name).is_some() {
            self.skip(format!("An earlier table named {}", name.1));
        }
        self.positions.insert(key(&name), self.tables.len());
        self.tables.push(Some((table, start)));
        Ok(())
    }

    fn elements<'a, 't>(&self, tokens: &mut Tokens<'a, 't>) -> Read<Tokens<'a, 't>> {
        tokens.group().ok_or_else(|| {
            match tokens.rest.iter().position(|it| it.kind == schemawright_core::sql::TokenKind::Broken) {
                Some(broken) => Tokens::new(&tokens.rest[broken..], self.dialect).expected(""),
                None if tokens.starts_with("(") => "Its ( is never closed.".to_owned(),
                None if tokens.starts_with_any(&["as", "select"]) => "Its columns come from a query.".to_owned(),
                None => tokens.expected("( and the columns"),
            }
        })
    }

    /// A column or a constraint.
    pub(super) fn element(&mut self, table: &mut Table, mut tokens: Tokens<'_, '_>) -> Read {
        if tokens.eat("like") {
            table.fields.extend(self.fields_of(&name(&mut tokens)?)?);
            self.approximate("LIKE and INHERITS copy the other table's fields");
            Ok(())
        } else if starts_constraint(tokens) {
            self.constraint(table, tokens)
        } else {
            self.column(table, tokens).map(|field| table.fields.push(field))
        }
    }

    fn fields_of(&mut self, name: &Name) -> Read<Vec<Field>> {
        let table = self.position(name).and_then(|position| self.tables[position].as_ref());
        let (table, _) = table.ok_or_else(|| format!("The table {} is not created before it.", name.1))?;
        self.copied_fields += table.fields.len();
        if self.copied_fields > COPY_LIMIT {
            return Err(format!("LIKE and INHERITS go past the limit of {COPY_LIMIT} copied fields."));
        }
        Ok(table.fields.clone())
    }

    /// What follows the columns. Where and how the engine keeps the rows is no part of a model.
    pub(super) fn options(&mut self, table: &mut Table, mut tokens: Tokens<'_, '_>) -> Read {
        while !tokens.is_empty() {
            if tokens.eat_any(&["comment =", "comment"]) {
                table.description = tokens.text().unwrap_or_default();
            } else if tokens.eat("options") {
                table.description = tokens.group().and_then(|it| it.after("description =")?.text()).unwrap_or_default();
            } else if tokens.eat_any(&["auto_increment =", "auto_increment"]) {
                let start = tokens.integer().filter(|&start| start != 1);
                table
                    .fields
                    .iter_mut()
                    .filter_map(|field| field.counter.as_mut())
                    .for_each(|counter| counter.start = start);
            } else if tokens.starts_with("primary key") {
                self.constraint(table, tokens.until(|rest| rest.starts_with(",")))?;
            } else if tokens.eat("inherits") {
                for mut parent in tokens.group().into_iter().flat_map(Tokens::list) {
                    let mut inherited = self.fields_of(&name(&mut parent)?)?;
                    inherited.retain(|field| table.field_like(&field.name).is_none());
                    table.fields.splice(..0, inherited);
                }
                self.approximate("LIKE and INHERITS copy the other table's fields");
            } else if tokens.eat("interleave in parent") {
                let parent = name(&mut tokens)?;
                let key = self
                    .position(&parent)
                    .and_then(|it| self.tables[it].as_ref())
                    .map(|(it, _)| it.primary_key.clone());
                table.relations.push(Relation {
                    from: key.unwrap_or_default(),
                    table: parent.1,
                    ..Relation::default()
                });
                self.approximate("An interleaved table gets a relation to its parent");
            } else if tokens.eat("partition by") {
                self.skip("Partitioning");
            } else {
                if tokens.starts_with_any(&[
                    "engine",
                    "charset",
                    "collate",
                    "tablespace",
                    "with",
                    "on",
                    "strict",
                    "without",
                ]) {
                    self.skip("Storage options, character sets and collations");
                }
                tokens.skip();
            }
        }
        Ok(())
    }

    fn create_index(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        let kind = tokens.until(|rest| rest.starts_with("index"));
        tokens.eat("index");
        while tokens.eat_any(&["concurrently", "if not exists"]) {}
        let own = if tokens.starts_with("on") { String::new() } else { name(&mut tokens)?.1 };
        let mut tokens = tokens.after("on").ok_or_else(|| tokens.expected("ON"))?;
        tokens.eat("only");
        self.with_table(&name(&mut tokens)?, |reader, table| {
            reader.index(table, own, kind, tokens);
            Ok(())
        })
    }
}

/// The start and the increment among the options of a sequence or an identity.
pub(super) fn steps(options: Tokens<'_, '_>) -> Counter {
    let number =
        |phrases: [&str; 2]| phrases.iter().find_map(|phrase| options.after(phrase)?.integer()).filter(|&it| it != 1);
    let (start, increment) = (number(["start with", "start"]), number(["increment by", "increment"]));
    Counter { from: CounterSource::Internal, start, increment, ..Counter::default() }
}
