//! The tables of a project, found by name.

use std::fmt;

use rustc_hash::FxHashMap;

use super::{CounterSource, Destination, Field, Store, Table};

/// No two tables of a project share this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TableName<'a> {
    pub store: Store,
    pub schema: &'a str,
    pub name: &'a str,
}

#[derive(Default)]
pub struct Catalog<'a> {
    tables: FxHashMap<TableName<'a>, &'a Table>,
    pub destination: Option<Destination>,
}

impl<'a> Catalog<'a> {
    /// Of two tables of one name, the first counts.
    pub fn new(tables: impl IntoIterator<Item = &'a Table>, destination: Option<Destination>) -> Self {
        let mut catalog = Self { tables: FxHashMap::default(), destination };
        for table in tables {
            catalog.tables.entry(table.full_name()).or_insert(table);
        }
        catalog
    }

    pub fn get(&self, name: TableName<'a>) -> Option<&'a Table> {
        self.tables.get(&name).copied()
    }

    /// The one table that a name from outside means: whatever its case, and with a schema only where both have one.
    pub fn find(&self, schema: &str, name: &str) -> Option<&'a Table> {
        let is_alike = |own: &str| own.is_empty() || schema.is_empty() || own.eq_ignore_ascii_case(schema);
        let rank = |it: &Table| {
            (!it.schema.eq_ignore_ascii_case(schema), it.name != name, it.schema != schema, it.store as u8)
        };
        let mut found: Vec<_> =
            self.tables().filter(|it| it.name.eq_ignore_ascii_case(name) && is_alike(&it.schema)).collect();
        found.sort_by_key(|table| rank(table));
        found.first().copied().filter(|best| found.get(1).is_none_or(|next| rank(next) != rank(best)))
    }

    /// In no order.
    pub fn tables(&self) -> impl Iterator<Item = &'a Table> {
        self.tables.values().copied()
    }

    pub fn twin_of(&self, table: &'a Table) -> Option<&'a Table> {
        self.get(table.twin_name(self.destination?))
    }
}

impl Table {
    pub fn full_name(&self) -> TableName<'_> {
        self.sibling(&self.name)
    }

    /// The table of this name in the same store and schema.
    pub fn sibling<'a>(&'a self, name: &'a str) -> TableName<'a> {
        TableName { store: self.store, schema: &self.schema, name }
    }

    pub fn twin_name(&self, destination: Destination) -> TableName<'_> {
        TableName { store: destination.store(), ..self.full_name() }
    }

    /// The tables that checking or writing this one has to look at.
    pub fn neighbours(&self, destination: Option<Destination>) -> impl Iterator<Item = TableName<'_>> {
        let counters = self.fields.iter().filter_map(|field| Some(&*field.counts_from(CounterSource::Table)?.name));
        let siblings = counters.chain(self.fields.iter().filter_map(Field::dictionary)).map(|name| self.sibling(name));
        let twin = destination.filter(|_| self.needs_twin()).map(|destination| self.twin_name(destination));
        self.relations.iter().map(|relation| relation.target(self)).chain(siblings).chain(twin)
    }
}

/// Without the store.
impl fmt::Display for TableName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.schema.is_empty() { f.write_str(self.name) } else { write!(f, "{}.{}", self.schema, self.name) }
    }
}
