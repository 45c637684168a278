//! A project as boxes and lines: what there is to draw, where each box goes, and the way that each line takes.

mod geometry;
mod graph;
mod grid;
mod layout;
mod positions;
mod routes;
mod tracks;
mod warehouse;

use serde::{Deserialize, Serialize};

pub use self::geometry::{GUTTER, HEAD, Point, ROW, Rect, WIDTH};
pub use self::layout::Outline;
pub use self::positions::Positions;
use crate::model::Kind;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Diagram {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    /// What its position is stored under.
    pub key: String,
    /// The position of its model, which may have several boxes.
    pub model: usize,
    pub kind: Kind,
    pub schema: String,
    pub title: String,
    /// What it is, unless that is a plain table.
    pub tag: &'static str,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    pub name: String,
    pub type_name: String,
    pub is_key: bool,
    pub is_reference: bool,
    pub is_mandatory: bool,
}

/// From what refers to what is referred to, or the way that data flows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub ends: [End; 2],
    /// Of a relation, how many there are at each end.
    pub counts: Option<[Count; 2]>,
    pub is_enforced: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct End {
    pub node: usize,
    pub row: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Count {
    One,
    AtMostOne,
    Any,
    AtLeastOne,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    Names,
    Keys,
    #[default]
    Fields,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    pub kind: Option<Kind>,
    pub schema: Option<String>,
    /// The key of a box, to show it with its neighbours alone.
    pub focus: Option<String>,
    pub detail: Detail,
}

/// A diagram with a place for each box, and the corners of each line.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Drawing {
    pub diagram: Diagram,
    pub boxes: Vec<Rect>,
    pub lines: Vec<Vec<Point>>,
}

impl Diagram {
    pub fn filtered(&self, filter: &Filter) -> Self {
        let focus = self.nodes.iter().position(|node| Some(&node.key) == filter.focus.as_ref());
        let is_shown = |(index, node): (usize, &Node)| match focus {
            Some(focus) => index == focus || self.edges.iter().any(|it| it.touches(focus) && it.touches(index)),
            None => {
                filter.kind.is_none_or(|it| it == node.kind)
                    && filter.schema.as_ref().is_none_or(|it| *it == node.schema)
            }
        };
        let is_listed = |row: &&Row| {
            filter.detail == Detail::Fields || (filter.detail == Detail::Keys && (row.is_key || row.is_reference))
        };
        let (mut nodes, mut moved) = (Vec::new(), vec![None; self.nodes.len()]);
        for (index, node) in self.nodes.iter().enumerate().filter(|&it| is_shown(it)) {
            moved[index] = Some(nodes.len());
            let mut node = node.clone();
            node.rows.retain(|row| is_listed(&row));
            nodes.push(node);
        }
        let end = |End { node, row }| {
            let rows = &self.nodes[node].rows;
            let row = row.filter(|&row| is_listed(&&rows[row])).map(|row| rows[..row].iter().filter(is_listed).count());
            Some(End { node: moved[node]?, row })
        };
        let edges =
            self.edges.iter().filter_map(|edge| Some(Edge { ends: [end(edge.ends[0])?, end(edge.ends[1])?], ..*edge }));
        Self { nodes, edges: edges.collect() }
    }

    pub fn drawn(self, positions: &Positions) -> Drawing {
        let boxes = Outline::of(&self, positions).boxes();
        self.drawn_in(boxes)
    }

    /// `boxes` are those of its [`Outline`].
    pub fn drawn_in(self, boxes: Vec<Rect>) -> Drawing {
        Drawing { lines: routes::lines(&self.edges.iter().collect::<Vec<_>>(), &boxes), boxes, diagram: self }
    }
}

impl Edge {
    pub fn touches(&self, node: usize) -> bool {
        self.ends.iter().any(|end| end.node == node)
    }
}

impl Drawing {
    /// With a margin.
    pub fn bounds(&self) -> Rect {
        let corners = self.boxes.iter().flat_map(|it| it.corners()).chain(self.lines.iter().flatten().copied());
        Rect::around(corners).grown(24)
    }

    /// The first place at or beneath a point, in the nearest column, where a small box is clear of the others.
    pub fn free_place(&self, [x, y]: Point) -> Point {
        let x = self.boxes.iter().min_by_key(|it| (it.x - x).abs() + (it.y - y).abs() / 4).map_or(x, |it| it.x);
        let mut place = Rect { x, y, width: WIDTH, height: 3 * HEAD };
        while let Some(taken) = self.boxes.iter().find(|it| it.grown(geometry::GAP).overlaps(place)) {
            place.y = taken.bottom() + geometry::GAP;
        }
        [place.x, place.y]
    }

    /// The box at a point, with any row.
    pub fn at(&self, point: Point) -> Option<End> {
        let node = self.boxes.iter().position(|it| it.overlaps(Rect::around([point])))?;
        let is_near =
            |&row: &usize| (self.boxes[node].y + End { node, row: Some(row) }.depth() - point[1]).abs() <= ROW / 2;
        Some(End { node, row: (0..self.diagram.nodes[node].rows.len()).find(is_near) })
    }

    /// The edges of one box, and their lines were it `at` another place.
    pub fn lines_if_moved(&self, node: usize, at: Rect) -> Vec<(&Edge, Vec<Point>)> {
        let (edges, mut boxes): (Vec<_>, _) =
            (self.diagram.edges.iter().filter(|it| it.touches(node)).collect(), self.boxes.clone());
        boxes[node] = at;
        edges.iter().copied().zip(routes::lines(&edges, &boxes)).collect()
    }
}
