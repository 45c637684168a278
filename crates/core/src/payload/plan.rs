//! A schema compiled for running.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::rows::{Layout, Scope};
use super::scalar::length_range;
use super::{Item, ItemType, Scalar, Schema};
use crate::input::parser::ExpectedKey;
use crate::path::Path;

#[derive(Debug)]
pub(super) struct Plan {
    pub root: Node,
    pub layout: Layout,
    /// How many [`Member`]s there are in all.
    pub members: usize,
}

#[derive(Debug)]
pub(super) struct Node {
    pub shape: Shape,
    pub nullable: bool,
    /// A JSON Pointer to the item in its schema.
    pub item: Box<str>,
}

#[derive(Debug)]
pub(super) enum Shape {
    Object(Object),
    List(List),
    Tuple(Tuple),
    Leaf(Box<Leaf>),
    Ignore,
}

#[derive(Debug)]
pub(super) struct Leaf {
    pub scalar: Scalar,
    /// In the frames of its scope.
    pub slot: usize,
}

#[derive(Debug)]
pub(super) struct Object {
    pub members: Vec<Member>,
    pub positions: FxHashMap<Box<str>, usize>,
    pub mandatory: usize,
    pub allows_unknown_keys: bool,
}

#[derive(Debug)]
pub(super) struct Member {
    pub key: Box<str>,
    pub spelling: ExpectedKey,
    pub mandatory: bool,
    /// Unique in the plan.
    pub id: usize,
    pub node: Node,
}

#[derive(Debug)]
pub(super) struct List {
    pub element: Box<Node>,
    pub length: RangeInclusive<usize>,
    /// The scope of each element's frame. None if nothing in the list is stored, so that it makes no rows.
    pub scope: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Tuple {
    pub elements: Vec<Node>,
    pub mandatory: usize,
}

impl Plan {
    pub fn new(schema: &Schema) -> Self {
        let mut compiler = Compiler { layout: Layout { scopes: vec![Scope::default()], columns: 0 }, members: 0 };
        let root = compiler.node(&schema.root, &Path::from(["root"]), 0);
        Self { root, layout: compiler.layout, members: compiler.members }
    }
}

impl Node {
    /// The most `[` in a row that a value can open with.
    pub fn brackets(&self) -> usize {
        match &self.shape {
            Shape::List(list) => list.element.brackets().saturating_add(1),
            Shape::Tuple(tuple) => tuple.elements.first().map_or(0, Self::brackets).saturating_add(1),
            Shape::Ignore => usize::MAX,
            Shape::Object(_) | Shape::Leaf(_) => 0,
        }
    }

    /// Completes "expected ...".
    pub fn expected(&self) -> &'static str {
        match &self.shape {
            Shape::Object(_) => "an object",
            Shape::List(_) | Shape::Tuple(_) => "an array",
            Shape::Leaf(leaf) => leaf.scalar.coding.expected(),
            Shape::Ignore => "any value",
        }
    }
}

struct Compiler {
    layout: Layout,
    members: usize,
}

impl Compiler {
    fn node(&mut self, item: &Item, at: &Path, scope: usize) -> Node {
        let mandatory = item.children().iter().filter(|child| child.mandatory).count();
        let shape = match item.r#type {
            ItemType::Object => {
                let members: Vec<_> = item.children_at(at).map(|(child, at)| self.member(child, &at, scope)).collect();
                let positions = members.iter().enumerate().map(|(index, member)| (member.key.clone(), index)).collect();
                Shape::Object(Object { members, positions, mandatory, allows_unknown_keys: item.allow_unknown_keys })
            }
            ItemType::Tuple => {
                let elements = item.children_at(at).map(|(child, at)| self.node(child, &at, scope)).collect();
                Shape::Tuple(Tuple { elements, mandatory })
            }
            ItemType::List => item.children_at(at).next().map_or(Shape::Ignore, |(element, at)| {
                let inner = element.stored().next().map(|_| self.layout.add_scope(scope));
                let element = Box::new(self.node(element, &at, inner.unwrap_or(scope)));
                Shape::List(List { element, length: length_range(item), scope: inner })
            }),
            _ => Scalar::compile(item, at, &mut Vec::new()).map_or(Shape::Ignore, |scalar| {
                Shape::Leaf(Box::new(Leaf { scalar, slot: self.layout.add_column(scope) }))
            }),
        };
        Node { shape, nullable: item.nullable, item: at.to_string().into() }
    }

    fn member(&mut self, item: &Item, at: &Path, scope: usize) -> Member {
        let (key, id) = (item.key.as_deref().unwrap_or_default(), self.members);
        self.members += 1;
        Member {
            key: key.into(),
            spelling: ExpectedKey::new(key),
            mandatory: item.mandatory,
            id,
            node: self.node(item, at, scope),
        }
    }
}
