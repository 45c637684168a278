//! The boxes of each kind of model, and the edges between them.

use super::positions::key;
use super::{Count, Diagram, Edge, End, Node, Row};
use crate::definition::Definition;
use crate::model::Model;
use crate::payload::{Schema, storage_table};
use crate::staging::Staging;
use crate::table::{Store, Table};
use crate::uses::{How, Uses};

impl Diagram {
    pub fn of(uses: &Uses<'_>) -> Self {
        let mut diagram = Self::default();
        let firsts: Vec<usize> = (0..uses.models.len()).map(|position| diagram.add_model(uses, position)).collect();
        for (user, model) in uses.models.iter().enumerate() {
            for (used, how) in uses.by(user) {
                let (from, to) = (firsts[user], firsts[used]);
                match (how, model) {
                    (How::Relation(it), Model::Table(table)) => {
                        let ends = [(from, &*it.from), (to, &it.to)];
                        diagram.relate(ends, counts(table, &it.from), it.enforced);
                    }
                    (How::ForeignKey(name), _) => {
                        diagram.relate([(from, &[name]), (to, &[])], [Count::Any, Count::AtMostOne], true);
                    }
                    (How::List(name), _) => {
                        diagram.relate([(to, &[]), (from, &[name.to_owned()])], [Count::Any, Count::One], true);
                    }
                    (How::Twin, _) => diagram.flow(from, to),
                    (How::Fills(entity), Model::Staging(staging)) => {
                        diagram.flow(from + staging.position(entity).unwrap_or(0), to);
                    }
                    (How::Reads, _) => diagram.flow(to, from),
                    (How::Counter(_) | How::Relation(_) | How::Fills(_), _) => {}
                }
            }
        }
        diagram
    }

    /// Returns where its boxes begin.
    fn add_model(&mut self, uses: &Uses<'_>, model: usize) -> usize {
        let (first, identity) = (self.nodes.len(), uses.models[model].identity());
        let node = Node {
            key: key(&identity),
            model,
            kind: identity.kind(),
            schema: String::new(),
            title: identity.name,
            tag: "",
            rows: Vec::new(),
        };
        match uses.models[model] {
            Model::Table(table) => {
                let tag = if table.store == Store::Relational { "" } else { table.store.into() };
                self.nodes.push(Node {
                    schema: table.schema.clone(),
                    title: table.full_name().to_string(),
                    tag,
                    rows: rows(table),
                    ..node
                });
            }
            Model::Payload(schema) => self.add_payload(schema, node),
            Model::Staging(staging) => self.add_staging(staging, &node),
            Model::Definition(definition) => {
                self.nodes.push(Node { tag: "definition", rows: properties(uses, definition), ..node });
            }
            Model::Entity(_) => self.nodes.push(Node { tag: "entity", ..node }),
            Model::Extension(_) => self.nodes.push(Node { tag: "extension", ..node }),
        }
        first
    }

    fn add_payload(&mut self, schema: &Schema, node: Node) {
        let items = schema.root.stored().map(|item| Row {
            name: item.key.clone().unwrap_or_else(|| item.name.clone()),
            type_name: item.r#type.name().to_owned(),
            is_mandatory: item.mandatory,
            ..Row::default()
        });
        let table = Node {
            key: format!("{}#storage", node.key),
            tag: "storage",
            rows: rows(&storage_table(schema)),
            ..node.clone()
        };
        self.nodes.extend([Node { tag: "payload", rows: items.collect(), ..node }, table]);
        self.flow(self.nodes.len() - 2, self.nodes.len() - 1);
    }

    fn add_staging(&mut self, staging: &Staging, node: &Node) {
        let first = self.nodes.len();
        let tables: Vec<Table> =
            staging.entities.iter().map(|it| Table { schema: staging.schema.clone(), ..it.shape() }).collect();
        self.nodes.extend(tables.iter().map(|table| Node {
            key: format!("{}#{}", node.key, table.name),
            schema: table.schema.clone(),
            title: table.full_name().to_string(),
            tag: "staging",
            rows: rows(table),
            ..node.clone()
        }));
        for (child, entity) in staging.entities.iter().enumerate() {
            for link in &entity.parents {
                let Some(parent) = tables.iter().position(|it| it.name == link.entity) else { continue };
                let [children, parents] = counts(&tables[child], &link.from);
                let children = if link.child_exists && children == Count::Any { Count::AtLeastOne } else { children };
                self.relate(
                    [(first + child, &link.from), (first + parent, &link.to)],
                    [children, parents],
                    link.parent_exists,
                );
            }
        }
    }

    /// Each end is a box with some of its fields. The line meets the first.
    pub(super) fn relate(&mut self, ends: [(usize, &[String]); 2], counts: [Count; 2], is_enforced: bool) {
        let (from, fields) = ends[0];
        self.nodes[from].rows.iter_mut().for_each(|row| row.is_reference |= fields.contains(&row.name));
        let ends = ends.map(|(node, fields)| End {
            node,
            row: self.nodes[node].rows.iter().position(|row| fields.first() == Some(&row.name)),
        });
        self.edges.push(Edge { ends, counts: Some(counts), is_enforced });
    }

    pub(super) fn flow(&mut self, from: usize, to: usize) {
        let edge = Edge { ends: [from, to].map(|node| End { node, row: None }), counts: None, is_enforced: true };
        if !self.edges.iter().rev().take_while(|it| it.ends[1].node == to).any(|it| *it == edge) {
            self.edges.push(edge);
        }
    }
}

fn counts(table: &Table, from: &[String]) -> [Count; 2] {
    let (is_single, is_optional) = table.multiplicity(from);
    [if is_single { Count::AtMostOne } else { Count::Any }, if is_optional { Count::AtMostOne } else { Count::One }]
}

pub(super) fn rows(table: &Table) -> Vec<Row> {
    let rows = table.fields.iter().map(|field| Row {
        name: field.name.clone(),
        type_name: field.field_type.to_string(),
        is_key: table.primary_key.contains(&field.name),
        is_reference: false,
        is_mandatory: table.is_mandatory(&field.name),
    });
    rows.collect()
}

fn properties(uses: &Uses<'_>, definition: &Definition) -> Vec<Row> {
    let row = |name: &str, type_name, is_reference| Row {
        name: name.to_owned(),
        type_name,
        is_reference,
        is_mandatory: true,
        is_key: false,
    };
    let keys = uses.library.foreign_keys(definition);
    let own = definition.properties.iter().filter(|it| keys.iter().all(|key| key.name != it.name));
    let own = own.map(|it| row(&it.name, it.type_in(uses.library.type_of(definition)).to_string(), false));
    let keys = keys.iter().map(|it| row(&it.name, it.entity_type.clone(), true));
    own.chain(keys)
        .chain(definition.lists.iter().map(|it| row(&it.name, format!("{}[]", it.definition), false)))
        .collect()
}
