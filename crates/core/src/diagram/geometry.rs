//! The measures of a drawing, in pixels at full size. All boxes have one width, so that they line up in columns.

use serde::{Deserialize, Serialize};

use super::{End, Node};

pub const WIDTH: i32 = 264;
pub const HEAD: i32 = 32;
pub const ROW: i32 = 20;
/// Between columns, where the lines run.
pub const GUTTER: i32 = 104;
/// Between the boxes of a column.
pub(super) const GAP: i32 = 44;

/// x and y.
pub type Point = [i32; 2];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

pub(super) fn int(count: usize) -> i32 {
    i32::try_from(count).unwrap_or(i32::MAX)
}

impl Rect {
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let widened = |[low, high]: [Point; 2], [[x, y], _]: [Point; 2]| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        };
        let [[x, y], [right, bottom]] = points.into_iter().map(|it| [it, it]).reduce(widened).unwrap_or_default();
        Self { x, y, width: right - x, height: bottom - y }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn corners(self) -> [Point; 2] {
        [[self.x, self.y], [self.right(), self.bottom()]]
    }

    pub fn grown(self, by: i32) -> Self {
        Self { x: self.x - by, y: self.y - by, width: self.width + 2 * by, height: self.height + 2 * by }
    }

    /// Touching does not count.
    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }
}

impl Node {
    pub fn height(&self) -> i32 {
        HEAD + if self.rows.is_empty() { 0 } else { int(self.rows.len()) * ROW + 8 }
    }
}

impl End {
    /// How far beneath the top of its box the line meets it.
    pub fn depth(self) -> i32 {
        self.row.map_or(HEAD / 2, |row| HEAD + 4 + int(row) * ROW + ROW / 2)
    }
}
