//! Puts the boxes of a connected graph on a grid by simulated annealing, for short lines that seldom cross.

use std::cmp::Ordering;

use fastrand::Rng;

use super::Point;
use super::geometry::int;
use crate::chance::below;

/// Counting crossings takes a pass over all edges for each move, which only a small graph is worth.
const MOST_EDGES_TO_UNCROSS: usize = 100;
const CROSSING: i32 = 16;

/// Between two boxes that differ. Data should flow from left to right.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub ends: [usize; 2],
    /// How far down its box each end is.
    pub depths: [i32; 2],
    pub is_flow: bool,
}

struct Grid<'a> {
    size: Point,
    cells: Vec<Point>,
    holders: Vec<Option<usize>>,
    heights: &'a [i32],
    /// The height of each column, and that beyond which it costs.
    loads: Vec<i32>,
    fair_load: i32,
    links: &'a [Link],
    links_of: Vec<Vec<usize>>,
    /// That of each link, once crossings count.
    segments: Vec<[Point; 2]>,
}

/// The column and row of each box. Boxes with numbers close together start out close together.
pub(super) fn cells(heights: &[i32], links: &[Link], columns: i32) -> Vec<Point> {
    let (mut rng, count) = (Rng::with_seed(1), heights.len());
    let attempts = if count < 5 { 1 } else { (120 / links.len()).clamp(1, 8) };
    let attempt = |_| {
        let mut grid = Grid::new(heights, links, columns);
        grid.anneal(&mut rng, 150 * count, 40.0);
        if links.len() <= MOST_EDGES_TO_UNCROSS {
            grid.segments = links.iter().map(|link| grid.segment(link)).collect();
            grid.anneal(&mut rng, 100 * count, 16.0);
        }
        ((0..count).map(|node| grid.cost(node)).sum::<i32>(), grid.cells)
    };
    (0..attempts).map(attempt).min().unwrap_or_default().1
}

impl<'a> Grid<'a> {
    fn new(heights: &'a [i32], links: &'a [Link], columns: i32) -> Self {
        let count = heights.len();
        let rows = int(count) * 5 / 4 / columns + 1;
        let snake = |node: i32| [node / rows, if node / rows % 2 == 0 { node % rows } else { rows - 1 - node % rows }];
        let mut links_of = vec![Vec::new(); count];
        links.iter().enumerate().for_each(|(index, link)| link.ends.iter().for_each(|&end| links_of[end].push(index)));
        let holders = vec![None; (columns * rows).unsigned_abs() as usize];
        let (loads, fair_load) =
            (vec![0; columns.unsigned_abs() as usize], heights.iter().sum::<i32>() / columns * 3 / 2);
        let cells = vec![[0, 0]; count];
        let mut grid = Self {
            size: [columns, rows],
            cells,
            holders,
            heights,
            loads,
            fair_load,
            links,
            links_of,
            segments: Vec::new(),
        };
        (0..count).for_each(|node| grid.put(node, snake(int(node))));
        grid
    }

    fn holder(&mut self, [column, row]: Point) -> &mut Option<usize> {
        &mut self.holders[(column * self.size[1] + row).unsigned_abs() as usize]
    }

    /// Each move takes a box to the side of a neighbour, or a little way from where it is.
    fn anneal(&mut self, rng: &mut Rng, moves: usize, heat: f64) {
        for left in (0..int(moves)).rev() {
            let node = below(rng, self.cells.len());
            let own = &self.links_of[node];
            let near = if own.is_empty() { node } else { self.links[own[below(rng, own.len())]].ends[below(rng, 2)] };
            let (from, to) = (
                self.cells[node],
                [0, 1].map(|axis| (self.cells[near][axis] + rng.i32(-2..=2)).clamp(0, self.size[axis] - 1)),
            );
            let other = *self.holder(to);
            let overload = |grid: &mut Self, cell| (*grid.load(cell) - grid.fair_load).max(0) / 12;
            let cost = |grid: &mut Self| {
                grid.cost(node) + other.map_or(0, |other| grid.cost(other)) + overload(grid, from) + overload(grid, to)
            };
            let before = cost(self);
            self.exchange(from, to);
            let tolerated = heat * f64::from(left) / f64::from(int(moves)) * rng.f64();
            if f64::from(cost(self) - before) > tolerated {
                self.exchange(from, to);
            }
        }
    }

    fn load(&mut self, [column, _]: Point) -> &mut i32 {
        &mut self.loads[column.unsigned_abs() as usize]
    }

    fn put(&mut self, node: usize, cell: Point) {
        *self.load(cell) += self.heights[node];
        (*self.holder(cell), self.cells[node]) = (Some(node), cell);
        if !self.segments.is_empty() {
            for &link in &self.links_of[node] {
                self.segments[link] = self.segment(&self.links[link]);
            }
        }
    }

    fn take(&mut self, cell: Point) -> Option<usize> {
        let node = self.holder(cell).take()?;
        *self.load(cell) -= self.heights[node];
        Some(node)
    }

    fn exchange(&mut self, one: Point, other: Point) {
        for (node, cell) in [(self.take(one), other), (self.take(other), one)] {
            node.inspect(|&node| self.put(node, cell));
        }
    }

    /// From the side of one box to that of the other, or down the gutter beside both.
    fn segment(&self, Link { ends, depths, .. }: &Link) -> [Point; 2] {
        let [from, to] = ends.map(|end| self.cells[end]);
        let sides = match from[0].cmp(&to[0]) {
            Ordering::Less => [3, -3],
            Ordering::Equal => [4, 4],
            Ordering::Greater => [-3, 3],
        };
        [(from, 0), (to, 1)].map(|([column, row], end)| [8 * column + sides[end], 1000 * row + depths[end].min(900)])
    }

    fn cost(&self, node: usize) -> i32 {
        let cost = |&index: &usize| {
            let link = &self.links[index];
            let [from, to] = link.ends.map(|end| self.cells[end]);
            let (across, down) = ((to[0] - from[0]).abs(), (to[1] - from[1]).abs());
            // Lines leave boxes sideways, so that the next column is nearer than the same one.
            let length = if across == 0 { 7 + 8 * down } else { 16 * (across - 1) + 5 * down };
            let crossings = self.segments.iter().filter(|&&other| cross(self.segments[index], other)).count();
            length + CROSSING * (int(crossings) + i32::from(link.is_flow && to[0] <= from[0]))
        };
        self.links_of[node].iter().map(cost).sum()
    }
}

fn cross(one: [Point; 2], other: [Point; 2]) -> bool {
    fn parts([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
        let (across, down) = (b[0] - a[0], b[1] - a[1]);
        i64::from(across * (c[1] - a[1]) - down * (c[0] - a[0]))
            * i64::from(across * (d[1] - a[1]) - down * (d[0] - a[0]))
            < 0
    }
    parts(one, other) && parts(other, one)
}
