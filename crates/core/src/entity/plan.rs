//! An entity with its names looked up in the tables. Looking them up is also what checks it.

use rustc_hash::FxHashSet;
use serde_json::json;

use super::query::is_select;
use super::{Entity, Mapping, Method, Shape, Source, TYPE_KEY};
use crate::diagnostic::{Code, Diagnostic, Fix, Problems};
use crate::path::Path;
use crate::sheet::Column;
use crate::table::{Catalog, Table};
use crate::wording::{intended, quoted};

pub const DEPTH_LIMIT: usize = 32;

pub struct Plan<'a> {
    pub document_type: &'a str,
    pub root: Member<'a>,
    pub(super) prefix: &'a str,
    pub(super) separator: &'a str,
    /// Columns of the root.
    pub(super) key: Vec<usize>,
}

/// Columns are given by their position in their table's.
pub struct Member<'a> {
    pub table: &'a Table,
    pub columns: Vec<Column>,
    pub shape: Shape,
    pub name: String,
    /// Each with its key in the document.
    pub fields: Vec<(usize, String)>,
    pub embeds: Vec<Self>,
    /// Each with the column of the outer table that it equals.
    pub(super) on: Vec<(usize, usize)>,
}

impl Entity {
    /// Every problem of the entity, which stands at `at` in its file.
    pub fn check(&self, at: &Path, catalog: &Catalog<'_>) -> Vec<Diagnostic> {
        let mut planner = Planner { catalog, problems: Problems::at(at) };
        planner.entity(self);
        planner.problems.found
    }

    /// Fails with a sentence on the first thing that keeps it from running. A query is planned on its result.
    pub fn plan<'a>(&'a self, catalog: &Catalog<'a>) -> Result<Plan<'a>, String> {
        let top = Path::default();
        let mut planner = Planner { catalog, problems: Problems::at(&top) };
        match (planner.entity(self), planner.problems.found.into_iter().next()) {
            (_, Some(problem)) => Err(problem.message),
            (plan, None) => {
                plan.ok_or_else(|| "A query cannot be reversed: its rows are not those of a table.".to_owned())
            }
        }
    }

    /// The entity that makes the same documents of its query's result, which is `result`.
    pub fn over(&self, result: &Table) -> Self {
        Self { table: result.name.clone(), query: None, ..self.clone() }
    }
}

struct Planner<'p, 'a> {
    catalog: &'p Catalog<'a>,
    problems: Problems<'p>,
}

impl<'a> Planner<'_, 'a> {
    fn entity(&mut self, entity: &'a Entity) -> Option<Plan<'a>> {
        self.outline(entity);
        if let Some(query) = &entity.query {
            if !is_select(query) {
                self.problems.error(Code::WrongValue, "/query", "A query is one SELECT.", None);
            }
            for (schema, table) in entity.tables() {
                self.table(&schema, &table, "/query");
            }
        }
        let at = if entity.data_modeling.is_some() { "/dataModeling" } else { "" };
        let root = self.member(&*entity.root()?, None, at, &mut FxHashSet::from_iter([TYPE_KEY.to_owned()]), 0)?;
        let names = if entity.key.fields.is_empty() { root.table.row_key() } else { &entity.key.fields };
        if names.is_empty() {
            let message = format!("{} has no key. Choose the fields that tell its documents apart.", root.table.name);
            self.problems.error(Code::Missing, "/key/fields", message, None);
        }
        let key = names
            .iter()
            .enumerate()
            .filter_map(|(index, name)| self.column(&root, name, &format!("/key/fields/{index}"), Fix::set));
        Some(Plan {
            key: key.collect(),
            document_type: &entity.document_type,
            prefix: entity.key.prefix.as_deref().unwrap_or(&entity.name),
            separator: entity.key.separator.as_deref().unwrap_or("::"),
            root,
        })
    }

    fn outline(&mut self, entity: &Entity) {
        for (place, text, what) in
            [("/name", &entity.name, "a name"), ("/type", &entity.document_type, "a type for its documents")]
        {
            if text.trim().is_empty() {
                self.problems.error(Code::Missing, place, format!("Give the entity {what}."), None);
            }
            self.problems.printable(text, place);
        }
        let method = entity.method();
        let given = [
            ("table", !entity.table.is_empty()),
            ("schema", !entity.schema.is_empty()),
            ("mapping", entity.mapping.is_some()),
            ("dataModeling", entity.data_modeling.is_some() && method == Method::Query),
        ];
        for (key, _) in given
            .into_iter()
            .filter(|(_, is_given)| *is_given && matches!(method, Method::Query | Method::DataModeling))
        {
            let message =
                format!("\"{key}\" does not apply to the kind {}, which names its own tables.", method.label());
            self.problems.error(Code::NotApplicable, format_args!("/{key}"), message, Fix::Remove);
        }
    }

    fn table(&mut self, schema: &str, name: &str, at: &str) -> Option<&'a Table> {
        let table = self.catalog.find(schema, name);
        if name.is_empty() {
            self.problems.error(Code::Missing, at, "Choose a table.", None);
        } else if table.is_none() {
            let name = if schema.is_empty() { quoted(name) } else { quoted(&format!("{schema}.{name}")) };
            self.problems.warn(
                Code::Dangling,
                at,
                format!("The project has no one table {name}, so the entity cannot run here."),
                None,
            );
        }
        table
    }

    /// `taken` has the keys of the object that the member's fields go into.
    fn member(
        &mut self,
        source: &Source,
        outer: Option<&Member<'a>>,
        at: &str,
        taken: &mut FxHashSet<String>,
        depth: usize,
    ) -> Option<Member<'a>> {
        let table = self.table(&source.schema, &source.table, &format!("{at}/table"))?;
        let (shape, name) = (source.shape, source.name.clone());
        let mut member = Member {
            table,
            columns: table.columns(),
            shape,
            name,
            fields: Vec::new(),
            embeds: Vec::new(),
            on: Vec::new(),
        };
        if let Some(outer) = outer {
            member.on = self.join(source, &member, outer, &format!("{at}/on"));
        }
        member.fields = match &source.mapping {
            Some(mapping) => self.mapped(mapping, &member, at),
            None => member.columns.iter().map(|column| column.name.clone()).enumerate().collect(),
        };
        for (column, key) in &member.fields {
            let column = &member.columns[*column].name;
            let place = if source.mapping.is_some() {
                format!("{at}/mapping{}", Path::default().join(&**column))
            } else {
                format!("{at}/table")
            };
            self.claim(key, &format!("{}.{column}", table.name), &place, taken);
        }
        for (index, embed) in source.embeds.iter().enumerate() {
            let at = format!("{at}/embeds/{index}");
            if depth == DEPTH_LIMIT {
                self.problems.error(
                    Code::Limit,
                    &*at,
                    format!("Tables are embedded past the limit of {DEPTH_LIMIT} levels."),
                    None,
                );
                break;
            }
            let keys = if embed.shape == Shape::Flat {
                &mut *taken
            } else {
                self.claim(&embed.name, &embed.table, &format!("{at}/name"), taken);
                &mut FxHashSet::default()
            };
            let inner = self.member(embed, Some(&member), &at, keys, depth + 1);
            member.embeds.extend(inner);
        }
        Some(member)
    }

    fn join(&mut self, source: &Source, own: &Member<'a>, outer: &Member<'a>, at: &str) -> Vec<(usize, usize)> {
        if source.on.is_empty() {
            self.problems.error(
                Code::Missing,
                at,
                format!("Say which columns join {} to {}.", own.table.name, outer.table.name),
                None,
            );
        }
        let pair = |(ours, theirs): (&String, &String)| {
            let at = format!("{at}{}", Path::default().join(&**ours));
            self.column(own, ours, &at, Fix::RenameKey).zip(self.column(outer, theirs, &at, Fix::set))
        };
        source.on.iter().filter_map(pair).collect()
    }

    fn mapped(&mut self, mapping: &Mapping, member: &Member<'a>, at: &str) -> Vec<(usize, String)> {
        let is_column = |name: &String| member.position(name).is_some();
        let swapped: Mapping = mapping.iter().map(|(left, right)| (right.clone(), left.clone())).collect();
        if !mapping.keys().all(is_column) && swapped.keys().all(is_column) && swapped.len() == mapping.len() {
            let message = format!(
                "Only the names on the right are columns of {}. Swap the sides: the column comes first.",
                member.table.name
            );
            self.problems.error(Code::Dangling, format_args!("{at}/mapping"), message, Fix::set(json!(swapped)));
            return Vec::new();
        }
        let field = |(column, key): (&String, &String)| {
            let at = format!("{at}/mapping{}", Path::default().join(&**column));
            Some((self.column(member, column, &at, Fix::RenameKey)?, key.clone()))
        };
        mapping.iter().filter_map(field).collect()
    }

    fn column(&mut self, member: &Member<'a>, name: &str, at: &str, mend: fn(String) -> Fix) -> Option<usize> {
        let position = member.position(name);
        if position.is_none() {
            let meant = intended(name, member.columns.iter().map(|column| column.name.as_str()));
            let fix = meant.map_or(Fix::Remove, |meant| mend(meant.to_owned()));
            self.problems.error(
                Code::Dangling,
                at,
                format!("{} has no column {}.", member.table.name, quoted(name)),
                fix,
            );
        }
        position
    }

    fn claim(&mut self, key: &str, what: &str, at: &str, taken: &mut FxHashSet<String>) {
        if key.is_empty() {
            self.problems.error(Code::Missing, at, format!("Give {what} a name in the document."), None);
        } else if !taken.insert(key.to_owned()) {
            let other = if key == TYPE_KEY { "the document's type" } else { "another value" };
            let message = format!("{what} would overwrite {other} under {}. Rename it, or leave it out.", quoted(key));
            self.problems.error(Code::DuplicateName, at, message, None);
        }
    }
}

impl Member<'_> {
    /// As SQL finds a column: whatever the case.
    fn position(&self, name: &str) -> Option<usize> {
        let names = || self.columns.iter().map(|column| column.name.as_str());
        names().position(|own| own == name).or_else(|| names().position(|own| own.eq_ignore_ascii_case(name)))
    }
}
