//! A table's keys, indexes, checks and foreign keys.

use schemawright_core::sql::{Declared, Dialect, Fidelity, Tokens};
use schemawright_core::table::{Action, Check, Index, Key, Relation, Table};
use strum::VariantArray;

use super::{Read, Reader, name};

/// Outside MySQL, a column may be called `key` or `index`.
pub(super) fn starts_constraint(mut tokens: Tokens<'_, '_>) -> bool {
    let openings =
        ["constraint", "primary key", "foreign key", "unique", "check", "exclude using", "exclude (", "period for"];
    if tokens.starts_with_any(&openings) || (tokens.dialect == Dialect::Sqlserver && tokens.starts_with("default")) {
        return true;
    }
    let is_type =
        |mut rest: Tokens<'_, '_>| Declared::read(&mut rest).is_some_and(|it| it.fidelity < Fidelity::Unknown);
    tokens.eat_any(&["key", "index", "fulltext", "spatial"])
        && (tokens.dialect == Dialect::Mysql || (!is_type(tokens) && tokens.rest.iter().take(4).any(|it| it.is("("))))
}

impl Reader {
    pub(super) fn constraint(&mut self, table: &mut Table, mut tokens: Tokens<'_, '_>) -> Read {
        let is_named =
            tokens.eat("constraint") && !tokens.starts_with_any(&["primary key", "foreign key", "unique", "check"]);
        let mut own = if is_named { tokens.name().unwrap_or_default() } else { String::new() };
        if tokens.eat("primary key") {
            table.primary_key = self.columns(&mut tokens)?.fields;
            self.primary_keys.insert(super::key(&(table.name.clone(), own)));
        } else if tokens.eat("foreign key") {
            let from = self.columns(&mut tokens)?.fields;
            tokens.eat("references").then_some(()).ok_or_else(|| tokens.expected("REFERENCES"))?;
            let relation = reference(table, own, from, &mut tokens)?;
            table.relations.push(relation);
        } else if tokens.eat_any(&["check not for replication", "check"]) {
            let condition = tokens.group().ok_or_else(|| tokens.expected("("))?;
            table.checks.push(Check { name: own, expression: bare(condition).spelling() });
        } else if tokens.eat("default") {
            let value = tokens.until(|rest| rest.starts_with("for") && rest.rest.len() <= 4);
            let column = tokens.after("for").and_then(|mut rest| rest.name()).ok_or_else(|| tokens.expected("FOR"))?;
            self.set_default(super::alter::field(table, &column)?, value);
        } else if tokens.starts_with_any(&["exclude", "period"]) {
            self.skip("Exclusion constraints and periods");
        } else {
            let start = tokens;
            while tokens.eat_any(&[
                "unique",
                "fulltext",
                "spatial",
                "key",
                "index",
                "clustered",
                "nonclustered",
                "nulls not distinct",
            ]) {}
            let kind = tokens.since(start);
            if !tokens.starts_with("using") {
                own = tokens.name().unwrap_or(own);
            }
            self.index(table, own, kind, tokens);
        }
        if tokens.after("deferrable").is_some() && tokens.after("not deferrable").is_none() {
            self.skip("Deferred checking of constraints");
        }
        Ok(())
    }

    /// `kind` is the words before the index's name, and `tokens` those after its name or its table's.
    pub(super) fn index(&mut self, table: &mut Table, name: String, kind: Tokens<'_, '_>, mut tokens: Tokens<'_, '_>) {
        let is_special = kind
            .rest
            .iter()
            .any(|word| word.is_any(&["fulltext", "spatial", "xml", "columnstore", "vector", "search"]));
        if is_special
            || tokens.after("using").is_some_and(|mut method| {
                !method.name().is_some_and(|it| ["btree", "hash", "index"].contains(&&*it.to_lowercase()))
            })
        {
            return self.skip("Full-text, spatial and other special indexes");
        }
        let Ok(index) = self.columns(&mut tokens) else {
            return self.skip(format!("The index {name} of {}, which is on an expression", table.name));
        };
        if [kind, tokens].iter().any(|words| words.after("nulls not distinct").is_some()) {
            self.approximate("A unique key with NULLS NOT DISTINCT allows null more than once");
        }
        if tokens.after("include").is_some() {
            self.skip("The columns that an index includes beside its own");
        }
        let condition = tokens
            .after("where")
            .map(|mut rest| bare(rest.until(|it| it.starts_with_any(&["with (", "on"]))).spelling());
        let unique = kind.after("unique").is_some();
        if unique && condition.is_none() && index.descending.is_empty() {
            table.unique_keys.push(Key { name, fields: index.fields });
        } else {
            table.indexes.push(Index { name, unique, condition: condition.unwrap_or_default(), ..index });
        }
    }

    /// The next list in parentheses, which must be of plain columns.
    fn columns(&mut self, tokens: &mut Tokens<'_, '_>) -> Read<Index> {
        tokens.until(|rest| rest.starts_with("("));
        let mut index = Index::default();
        for mut part in tokens.group().ok_or_else(|| tokens.expected("( and the columns"))?.list() {
            let name = part.name().ok_or_else(|| part.expected("a column"))?;
            match part.group() {
                Some(length) if { length }.integer().is_some() => {
                    self.approximate("An index on the start of a column covers all of it");
                }
                None if part.rest.iter().all(|word| word.is_name() || word.is(".")) => {}
                _ => return Err(format!("{name} is not a plain column.")),
            }
            index.descending.extend(part.after("desc").map(|_| name.clone()));
            index.fields.push(name);
        }
        Ok(index)
    }
}

/// What follows `REFERENCES`. Where it names no columns, the relation has none until every table's key is known.
pub(super) fn reference(table: &Table, own: String, from: Vec<String>, tokens: &mut Tokens<'_, '_>) -> Read<Relation> {
    let is_qualified = tokens.rest.get(1).is_some_and(|token| token.is("."));
    let (schema, target) = name(tokens)?;
    let to = tokens.group().into_iter().flat_map(Tokens::list).filter_map(|mut column| column.name()).collect();
    let mut relation = Relation { name: own, from, to, ..Relation::default() };
    relation.aim(&table.schema, if is_qualified { &schema } else { &table.schema }, &target);
    loop {
        let action = match () {
            () if tokens.eat("on delete") => &mut relation.on_delete,
            () if !tokens.starts_with("on update current_timestamp") && tokens.eat("on update") => {
                &mut relation.on_update
            }
            () if tokens.eat_any(&["match simple", "match full"]) => continue,
            () => return Ok(relation),
        };
        *action = *Action::VARIANTS
            .iter()
            .find(|action| tokens.eat(action.words()))
            .ok_or_else(|| tokens.expected("an action"))?;
    }
}

/// An expression without the parentheses around all of it.
pub(super) fn bare<'a, 't>(mut tokens: Tokens<'a, 't>) -> Tokens<'a, 't> {
    for _ in 0..8 {
        let mut rest = tokens;
        tokens = rest.group().filter(|_| rest.is_empty()).unwrap_or(tokens);
    }
    tokens
}
