//! Turns models into tables that a dialect can say, one pass after another, and notes each thing that is lost.

mod counters;
mod expressions;
mod implied;
mod keys;
mod names;
mod relations;
mod types;

use std::collections::HashMap;

use schemawright_core::sql::Dialect;
use schemawright_core::table::{Increment, Table};

pub(super) use self::keys::room_in_mysql;
use super::spelling::Spelling;
use super::{Database, Fitted, Losses};

pub(super) fn fit(mut models: Vec<Table>, spelling: Spelling) -> Database {
    let mut database = Database { tables: Vec::new(), positions: HashMap::new(), spelling, models: Vec::new() };
    let renamed = names::keep_columns_apart(&mut models, spelling);
    for (owner, model) in models.iter().enumerate() {
        database.add(model.clone(), owner);
    }
    for (position, old, new) in renamed {
        database.tables[position].losses.add(&old, format!("Its name is written as {new}."));
    }
    database.models = models;
    implied::add(&mut database);
    relations::drop_unenforceable(&mut database);
    for fitted in &mut database.tables {
        types::fit(fitted, spelling);
        keys::fit(fitted, spelling.dialect);
    }
    relations::fit(&mut database);
    counters::fit(&mut database);
    for fitted in &mut database.tables {
        expressions::fit(fitted, spelling);
        behaviour(fitted, spelling);
    }
    names::fit(&mut database);
    database
}

impl Database {
    fn add(&mut self, mut table: Table, owner: usize) {
        for field in &mut table.fields {
            field.mandatory |= table.primary_key.contains(&field.name);
        }
        let name = (table.schema.clone(), table.name.clone());
        self.positions.entry((table.store, name.0.clone(), name.1.clone())).or_insert(self.tables.len());
        let (selected_only, by_highest) = (Vec::new(), Vec::new());
        self.tables.push(Fitted { table, owner, name, selected_only, by_highest, losses: Losses::default() });
    }
}

fn behaviour(Fitted { table, losses, .. }: &mut Fitted, spelling: Spelling) {
    let (dialect, engine) = (spelling.dialect, spelling.dialect.label());
    if let Some(locking) = table.version.as_mut().filter(|it| it.increment == Increment::Trigger && dialect.is_google())
    {
        locking.increment = Increment::Automatic;
        losses.add(&locking.field, format!("{engine} has no triggers, so the generated statements raise the version."));
    }
    for field in table.fields.iter().filter(|field| field.stamp_on_update && !spelling.stamps(field)) {
        losses.add(&field.name, "Only the generated statements stamp the time of an update.");
    }
    if dialect == Dialect::Mysql {
        let fields = table.fields.iter_mut().map(|field| (&*field.name, &mut field.description, 1024));
        for (subject, description, most) in fields.chain([("", &mut table.description, 2048)]) {
            if let Some((end, _)) = description.char_indices().nth(most) {
                description.truncate(end);
                losses.add(subject, format!("The description is cut at MySQL's limit of {most} characters."));
            }
        }
    }
}
