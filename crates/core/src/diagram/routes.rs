//! The way of each line: out of the side of one box, around the others at right angles, and into the side of another.

use super::geometry::GAP;
use super::{Edge, GUTTER, Point, Rect, WIDTH, tracks};

/// A line keeps this far from a box that it passes.
const CLEARANCE: i32 = GAP / 2;
const STUB: i32 = GUTTER / 2;

pub(super) fn lines(edges: &[&Edge], boxes: &[Rect]) -> Vec<Vec<Point>> {
    let mut by_left = boxes.to_vec();
    by_left.sort_unstable_by_key(|it| it.x);
    let mut lines: Vec<_> = edges.iter().map(|edge| line(edge, boxes, &by_left)).collect();
    tracks::spread(&mut lines);
    lines
}

fn line(edge: &Edge, boxes: &[Rect], by_left: &[Rect]) -> Vec<Point> {
    let [(from, start), (to, end)] = edge.ends.map(|it| (boxes[it.node], boxes[it.node].y + it.depth()));
    let mut corners = if from.right() + STUB <= to.x {
        across([from.right(), start], [to.x, end], by_left)
    } else if to.right() + STUB <= from.x {
        across([to.right(), end], [from.x, start], by_left).into_iter().rev().collect()
    } else {
        let around = |[near, far]: [i32; 2], x: i32| vec![[near, start], [x, start], [x, end], [far, end]];
        let sides = [
            around([from.right(), to.right()], from.right().max(to.right()) + STUB),
            around([from.x, to.x], from.x.min(to.x) - STUB),
        ];
        let hits = |way: &Vec<Point>| {
            let segments = way.array_windows().map(|&ends: &[Point; 2]| Rect::around(ends));
            segments.map(|segment| by_left.iter().filter(|it| it.overlaps(segment)).count()).sum::<usize>()
        };
        sides.into_iter().min_by_key(hits).unwrap_or_default()
    };
    corners.dedup();
    let is_corner = |index: usize| {
        let around = index.checked_sub(1).map(|it| corners[it]).zip(corners.get(index + 1));
        around.is_none_or(|(before, after)| before[0] != after[0] && before[1] != after[1])
    };
    (0..corners.len()).filter(|&index| is_corner(index)).map(|index| corners[index]).collect()
}

/// From left to right. Each step goes on at the level that gets farthest for the least detour.
fn across(start: Point, end: Point, by_left: &[Rect]) -> Vec<Point> {
    let stub = STUB.min((end[0] - start[0]) / 2);
    let ([mut x, mut y], last, mut corners) = ([start[0] + stub, start[1]], end[0] - stub, vec![start]);
    while x < last {
        let ahead = &by_left[by_left.partition_point(|it| it.right() <= x)..by_left.partition_point(|it| it.x < last)];
        let obstacle = |y: i32| ahead.iter().find(|it| it.y - CLEARANCE < y && y < it.bottom() + CLEARANCE);
        let past = |side: fn(&Rect) -> i32| std::iter::successors(Some(y), move |&y| obstacle(y).map(side)).take(4);
        let levels = past(|it| it.y - CLEARANCE).chain(past(|it| it.bottom() + CLEARANCE).skip(1)).chain([end[1]]);
        let cost = |&(level, reach): &(i32, i32)| {
            (level - y).abs() + (level - end[1]).abs() + 40 * i32::from(level != y) - (reach - x) / 2
        };
        let steps =
            levels.map(|level| (level, obstacle(level).map_or(last, |it| it.x - STUB))).filter(|&(_, reach)| reach > x);
        let (level, reach) = steps.min_by_key(cost).unwrap_or((y, last.min(x + WIDTH + GUTTER)));
        corners.extend([[x, y], [x, level]]);
        (x, y) = (reach, level);
    }
    corners.extend([[x, y], [x, end[1]], end]);
    corners
}
