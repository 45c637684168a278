//! Renames of tables and columns, in an order that works even where names are exchanged.

use std::collections::{BTreeMap, HashSet};

use schemawright_core::sql::Dialect::{Mysql, Postgres};

use super::{Leg, Pair};
use crate::sql::DICTIONARY_COLUMNS;

pub(super) fn tables(leg: &Leg<'_>) -> Vec<String> {
    let spelling = leg.databases[0].spelling;
    let moves = leg.pairs.iter().map(|pair| (pair.actual.fitted.name.clone(), pair.new.fitted.name.clone())).collect();
    let steps =
        in_order(moves, |name| name.1.to_lowercase(), |name, number| (name.0.clone(), format!("renaming_{number}")));
    let statements = steps.into_iter().flat_map(|((schema, name), (new_schema, new_name))| {
        let (from, to) = (spelling.qualified(&schema, &name), spelling.qualified(&new_schema, &new_name));
        if spelling.dialect == Mysql {
            return vec![format!("RENAME TABLE {from} TO {to}")];
        }
        let rename =
            (name != new_name).then(|| format!("ALTER TABLE {from} RENAME TO {}", spelling.identifier(&new_name)));
        let target = spelling.identifier(if new_schema.is_empty() { "public" } else { &new_schema });
        let shift = (schema != new_schema && spelling.dialect == Postgres)
            .then(|| format!("ALTER TABLE {} SET SCHEMA {target}", spelling.qualified(&schema, &new_name)));
        rename.into_iter().chain(shift).collect()
    });
    statements.collect()
}

/// The table has its new name by now. Columns that `is_gone` have been dropped.
pub(super) fn columns(Pair { actual, old, new }: Pair<'_>, is_gone: impl Fn(&str) -> bool) -> Vec<String> {
    let moves = actual.fitted.columns().zip(old.fitted.columns()).filter(|(_, it)| !is_gone(&it.name));
    let moves = moves.map(|(before, after)| (before.name.clone(), after.name.clone())).collect();
    let statement = |(from, to): (String, String)| {
        format!(
            "ALTER TABLE {} RENAME COLUMN {} TO {}",
            new.name(),
            new.spelling.identifier(&from),
            new.spelling.identifier(&to)
        )
    };
    in_order(moves, |name| name.to_lowercase(), |_, number| format!("renaming_{number}"))
        .into_iter()
        .map(statement)
        .collect()
}

/// A dictionary names the fields that it translates.
pub(super) fn translations(leg: &Leg<'_>) -> Vec<String> {
    let mut statements = Vec::new();
    for Pair { actual, old, new } in &leg.pairs {
        let (spelling, table, mut moves) = (new.spelling, &new.fitted.table, BTreeMap::<_, Vec<_>>::new());
        for (before, after) in actual.fitted.table.fields.iter().zip(&old.fitted.table.fields) {
            if let Some(dictionary) = before.dictionary().and_then(|name| new.database.find(table.sibling(name))) {
                moves.entry(spelling.table(dictionary)).or_default().push((before.name.clone(), after.name.clone()));
            }
        }
        let column = spelling.identifier(DICTIONARY_COLUMNS[0]);
        for (dictionary, moves) in moves {
            let steps = in_order(moves, |name| name.to_lowercase(), |_, number| format!("renaming_{number}"));
            statements.extend(steps.iter().map(|(from, to)| {
                format!(
                    "UPDATE {dictionary} SET {column} = {} WHERE {column} = {}",
                    spelling.text(to),
                    spelling.text(from)
                )
            }));
        }
    }
    statements
}

/// A name that is wanted while something still has it is given up first, for one that is `aside`.
fn in_order<N: Clone + PartialEq>(
    mut moves: Vec<(N, N)>,
    key: impl Fn(&N) -> String,
    aside: impl Fn(&N, usize) -> N,
) -> Vec<(N, N)> {
    moves.retain(|(from, to)| from != to);
    let (wanted, mut steps): (HashSet<String>, _) = (moves.iter().map(|(_, to)| key(to)).collect(), Vec::new());
    for (number, (from, _)) in moves.iter_mut().enumerate().filter(|(_, (from, _))| wanted.contains(&key(from))) {
        let aside = aside(from, number + 1);
        steps.push((std::mem::replace(from, aside.clone()), aside));
    }
    [steps, moves].concat()
}
