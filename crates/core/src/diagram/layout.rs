//! Where the boxes go: each connected group in columns of its own, and the groups packed side by side.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::geometry::{GAP, int};
use super::grid::{self, Link};
use super::{Diagram, Edge, End, GUTTER, Point, Positions, Rect, WIDTH};

const PITCH: i32 = WIDTH + GUTTER;

/// An edge as seen from one of its boxes: its own end, and the other.
type Tie = [End; 2];

/// All that the layout of a diagram depends on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    heights: Vec<i32>,
    stored: Vec<Option<Point>>,
    edges: Vec<Edge>,
}

impl Outline {
    /// The most boxes that are laid out within a frame.
    const QUICK: usize = 150;

    pub fn of(Diagram { nodes, edges }: &Diagram, positions: &Positions) -> Self {
        let (heights, stored) = nodes.iter().map(|node| (node.height(), positions.get(&node.key))).collect();
        Self { heights, stored, edges: edges.clone() }
    }

    pub fn is_quick(&self) -> bool {
        self.stored.iter().filter(|at| at.is_none()).count() <= Self::QUICK
    }

    /// The boxes that have no position yet are laid out beneath those that do.
    pub fn boxes(&self) -> Vec<Rect> {
        let Self { heights, stored, edges } = self;
        let sized = stored.iter().map(|at| at.unwrap_or_default()).zip(heights.iter().copied());
        let mut boxes: Vec<Rect> = sized.map(|([x, y], height)| Rect { x, y, width: WIDTH, height }).collect();
        let (fixed, free): (Vec<usize>, Vec<usize>) = (0..boxes.len()).partition(|&node| stored[node].is_some());
        make_room(&mut boxes, fixed.clone());
        let taken = Rect::around(fixed.iter().flat_map(|&node| boxes[node].corners()));

        let (mut ties, mut links) = (vec![Vec::new(); boxes.len()], vec![Vec::new(); boxes.len()]);
        for edge in edges
            .iter()
            .filter(|it| it.ends[0].node != it.ends[1].node && it.ends.iter().all(|end| stored[end.node].is_none()))
        {
            let [from, to] = edge.ends;
            ties[from.node].push([from, to]);
            ties[to.node].push([to, from]);
            links[from.node].push(Link {
                ends: [from.node, to.node],
                depths: edge.ends.map(End::depth),
                is_flow: edge.counts.is_none(),
            });
        }
        let (groups, numbers) = groups(&free, &ties);
        for group in &groups {
            let mut own: Vec<Link> = group
                .iter()
                .flat_map(|&node| &links[node])
                .map(|it| Link { ends: it.ends.map(|end| numbers[end]), ..*it })
                .collect();
            own.dedup_by_key(|link| link.ends);
            arrange(&mut boxes, group, &own, &ties);
        }
        pack(&mut boxes, groups, [taken.x, if fixed.is_empty() { 0 } else { taken.bottom() + 2 * GAP }]);
        boxes
    }
}

/// Pushes down whatever a box has grown into.
fn make_room(boxes: &mut [Rect], mut nodes: Vec<usize>) {
    nodes.sort_by_key(|&node| boxes[node].y);
    for (index, &node) in nodes.iter().enumerate() {
        let own = boxes[node];
        let is_in_the_way = |it: &Rect| it.bottom() >= own.y && it.overlaps(Rect { y: it.y, ..own });
        let mut others: Vec<Rect> = nodes[..index].iter().map(|&it| boxes[it]).filter(is_in_the_way).collect();
        others.sort_by_key(|it| it.y);
        for above in others {
            if above.overlaps(boxes[node]) {
                boxes[node].y = above.bottom() + GAP;
            }
        }
    }
}

/// The connected groups, each in depth-first order, and the number of each box within its own.
fn groups(nodes: &[usize], ties: &[Vec<Tie>]) -> (Vec<Vec<usize>>, Vec<usize>) {
    let (mut groups, mut numbers) = (Vec::new(), vec![usize::MAX; ties.len()]);
    for &first in nodes {
        let (mut group, mut pending) = (Vec::new(), vec![first]);
        while let Some(node) = pending.pop() {
            if numbers[node] == usize::MAX {
                numbers[node] = group.len();
                group.push(node);
                pending.extend(ties[node].iter().map(|[_, other]| other.node));
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    (groups, numbers)
}

/// How many columns give these boxes the shape of a screen.
fn columns_for(boxes: impl Iterator<Item = Rect>) -> i32 {
    (boxes.map(|it| it.height + GAP).sum::<i32>() * 2 / PITCH).isqrt() + 1
}

fn arrange(boxes: &mut [Rect], group: &[usize], links: &[Link], ties: &[Vec<Tie>]) {
    let count = columns_for(group.iter().map(|&node| boxes[node])).max(int(group.len()).min(3));
    let heights: Vec<i32> = group.iter().map(|&node| boxes[node].height + GAP).collect();
    let row_height = heights.iter().sum::<i32>() / int(group.len());
    let mut placed: Vec<_> = grid::cells(&heights, links, count).into_iter().zip(group.iter().copied()).collect();
    placed.sort_unstable();
    let columns: Vec<Vec<usize>> =
        placed.chunk_by(|a, b| a.0[0] == b.0[0]).map(|column| column.iter().map(|it| it.1).collect()).collect();
    for &([_, row], node) in &placed {
        boxes[node].y = row * row_height - boxes[node].height / 2;
    }
    for (x, column) in (0..).zip(&columns) {
        for &node in column {
            boxes[node].x = x * PITCH;
        }
    }
    for column in columns.iter().cycle().take(8 * columns.len()) {
        let wanted: Vec<i32> = column.iter().map(|&node| level(boxes, node, &ties[node])).collect();
        stack(boxes, column, &wanted);
    }
    let top = group.iter().map(|&node| boxes[node].y).min().unwrap_or(0);
    for &node in group {
        boxes[node].y -= top;
    }
}

/// The top at which the middle one of a box's lines is straight.
fn level(boxes: &[Rect], node: usize, ties: &[Tie]) -> i32 {
    let across = ties.iter().filter(|[_, other]| boxes[other.node].x != boxes[node].x);
    let mut tops: Vec<i32> = across.map(|[own, other]| boxes[other.node].y + other.depth() - own.depth()).collect();
    if tops.is_empty() {
        tops.extend(ties.iter().map(|[_, other]| boxes[other.node].y));
    }
    tops.sort_unstable();
    let middle = tops.get(tops.len().saturating_sub(1) / 2..=tops.len() / 2).unwrap_or_default();
    middle.iter().copied().min_by_key(|top| (top - boxes[node].y).abs()).unwrap_or(0)
}

/// Keeps the order of a column, and puts each box as near to its `wanted` top as the others allow: boxes that would
/// collide move as one block, to the mean of their wishes.
fn stack(boxes: &mut [Rect], column: &[usize], wanted: &[i32]) {
    let (mut blocks, mut above) = (Vec::<Vec<(usize, i32)>>::new(), 0);
    let mean = |block: &[(usize, i32)]| block.iter().map(|it| it.1).sum::<i32>() / int(block.len());
    for (&node, top) in column.iter().zip(wanted) {
        let mut block = vec![(node, top - above)];
        boxes[node].y = above;
        above += boxes[node].height + GAP;
        while let Some(earlier) = blocks.pop_if(|earlier| mean(earlier) > mean(&block)) {
            block.extend(earlier);
        }
        blocks.push(block);
    }
    for block in blocks {
        let shift = mean(&block);
        for &(node, _) in &block {
            boxes[node].y += shift;
        }
    }
}

/// The largest first, each where it comes to rest highest.
fn pack(boxes: &mut [Rect], mut groups: Vec<Vec<usize>>, [left, top]: [i32; 2]) {
    let column = |it: Rect| (it.x / PITCH).unsigned_abs() as usize;
    let span = |boxes: &[Rect], group: &[usize]| group.iter().map(|&node| column(boxes[node]) + 1).max().unwrap_or(1);
    let wanted = columns_for(groups.iter().flatten().map(|&node| boxes[node])).unsigned_abs() as usize;
    let mut skyline = vec![0; groups.iter().map(|group| span(boxes, group)).fold(wanted, usize::max)];
    groups.sort_by_key(|group| Reverse(group.len()));
    for group in groups {
        let span = span(boxes, &group);
        let (floor, first) =
            skyline.windows(span).map(|it| it.iter().copied().max().unwrap_or(0)).zip(0..).min().unwrap_or_default();
        for node in group {
            let it = &mut boxes[node];
            let height = &mut skyline[first + column(*it)];
            *height = (floor + it.y + it.height + GAP).max(*height);
            (it.x, it.y) = (left + it.x + int(first) * PITCH, top + floor + it.y);
        }
    }
}
