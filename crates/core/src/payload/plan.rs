//! A schema compiled for running.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use strum::{EnumCount, VariantArray};

use super::rows::{Layout, Scope};
use super::scalar::length_range;
use super::{Item, ItemType, JsonType, Scalar, Schema};
use crate::input::parser::ExpectedKey;
use crate::path::Path;
use crate::wording::listed;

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
    /// For each JSON type, whether some value of it could pass.
    taken: [bool; JsonType::COUNT],
    /// And whether any does, unread.
    passed_over: [bool; JsonType::COUNT],
    /// A JSON Pointer to the item in its schema.
    pub item: Box<str>,
}

#[derive(Debug)]
pub(super) enum Shape {
    Object(Object),
    List(List),
    Tuple(Tuple),
    /// The key, and the values.
    Map(Box<Leaf>, List),
    Choice(Vec<Node>),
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
    pub allows_more: bool,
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
            Shape::Choice(alternatives) => alternatives.iter().map(Self::brackets).max().unwrap_or(0),
            Shape::Object(_) | Shape::Map(..) | Shape::Leaf(_) => 0,
        }
    }

    /// Of the value that starts with `first`, as in the next.
    pub fn may_take(&self, first: u8) -> bool {
        self.taken[JsonType::starting_with(first) as usize]
    }

    pub fn passes_over(&self, first: u8) -> bool {
        self.passed_over[JsonType::starting_with(first) as usize]
    }

    /// Completes "expected ...".
    pub fn expected(&self) -> String {
        match &self.shape {
            Shape::Object(_) | Shape::Map(..) => "an object",
            Shape::List(_) | Shape::Tuple(_) => "an array",
            Shape::Leaf(leaf) => leaf.scalar.coding.expected(),
            Shape::Ignore => "any value",
            Shape::Choice(none) if none.is_empty() && self.nullable => "null",
            Shape::Choice(none) if none.is_empty() => "no such key",
            Shape::Choice(alternatives) => {
                return listed(&Vec::from_iter(alternatives.iter().map(Self::expected).collect::<IndexSet<_>>()), "or");
            }
        }
        .to_owned()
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
                Shape::Tuple(Tuple { elements, mandatory, allows_more: item.allow_more_elements })
            }
            ItemType::Choice => {
                Shape::Choice(item.children_at(at).map(|(child, at)| self.node(child, &at, scope)).collect())
            }
            ItemType::List | ItemType::Map => self.repeated(item, at, scope).unwrap_or(Shape::Ignore),
            _ => self.leaf(item, scope).map_or(Shape::Ignore, Shape::Leaf),
        };
        let each = |test: &dyn Fn(JsonType) -> bool| std::array::from_fn(|index| test(JsonType::VARIANTS[index]));
        Node {
            shape,
            nullable: item.nullable,
            taken: each(&|json_type| item.may_take(json_type)),
            passed_over: each(&|json_type| item.allow_other_types && !item.has_type(json_type)),
            item: at.to_string().into(),
        }
    }

    fn repeated(&mut self, item: &Item, at: &Path, scope: usize) -> Option<Shape> {
        let (element, at) = item.children_at(at).next()?;
        let own = item.stored().next().map(|_| self.layout.add_scope(scope));
        let scope = own.unwrap_or(scope);
        let key = if item.r#type == ItemType::Map { self.leaf(&item.keys(), scope) } else { None };
        let list = List { element: Box::new(self.node(element, &at, scope)), length: length_range(item), scope: own };
        Some(match key {
            Some(key) => Shape::Map(key, list),
            None => Shape::List(list),
        })
    }

    fn leaf(&mut self, item: &Item, scope: usize) -> Option<Box<Leaf>> {
        let scalar = Scalar::compile(item, &Path::default(), &mut Vec::new())?;
        Some(Box::new(Leaf { scalar, slot: self.layout.add_column(scope) }))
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
