//! Moves apart the stretches of lines that would lie on each other. Lines that end in one place may share a track.

use std::cmp::Ordering;

use super::geometry::GAP;
use super::{GUTTER, Point};

/// Between two corners, neither of which is an end.
struct Stretch {
    line: usize,
    corner: usize,
    /// Its coordinate across its direction.
    place: i32,
    span: [i32; 2],
    /// An order of tracks in which neighbours do not cross.
    rank: (u8, i32),
    goal: Point,
}

pub(super) fn spread(lines: &mut [Vec<Point>]) {
    for (axis, room) in [(0, GUTTER - 48), (1, GAP - 16)] {
        let mut stretches = stretches(lines, axis);
        stretches.sort_unstable_by_key(|it| (it.place, it.span, it.line));
        let mut rest = &mut stretches[..];
        while let Some(&Stretch { place, span: [_, mut reach], .. }) = rest.first() {
            let joins = |it: &&Stretch| {
                it.place == place && it.span[0] <= reach && {
                    reach = reach.max(it.span[1]);
                    true
                }
            };
            let count = rest.iter().take_while(joins).count();
            let (bunch, later) = rest.split_at_mut(count);
            let tracks = tracks(bunch);
            let last = tracks.iter().copied().max().unwrap_or(0);
            let width = room.min(12 * last);
            for (it, track) in bunch.iter().zip(tracks) {
                lines[it.line][it.corner..=it.corner + 1]
                    .iter_mut()
                    .for_each(|corner| corner[axis] += width * track / last.max(1) - width / 2);
            }
            rest = later;
        }
    }
}

fn stretches(lines: &[Vec<Point>], axis: usize) -> Vec<Stretch> {
    let mut found = Vec::new();
    for (line, corners) in lines.iter().enumerate() {
        for (index, &[before, from, to, after]) in
            corners.array_windows().enumerate().filter(|(_, it)| it[1][axis] == it[2][axis])
        {
            let (place, mut ends) = (from[axis], [(from[1 - axis], before[axis]), (to[1 - axis], after[axis])]);
            ends.sort_unstable();
            let [(low, low_turn), (high, high_turn)] = ends;
            let rank = match (low_turn.cmp(&place), high_turn.cmp(&place)) {
                (Ordering::Less, Ordering::Less) => (0, high - low),
                (_, Ordering::Less) => (1, low + high),
                (Ordering::Less, _) => (2, -low - high),
                _ => (3, low - high),
            };
            found.push(Stretch {
                line,
                corner: index + 1,
                place,
                span: [low, high],
                rank,
                goal: corners[corners.len() - 1],
            });
        }
    }
    found
}

/// Sorts the bunch, and numbers the track of each.
fn tracks(bunch: &mut [Stretch]) -> Vec<i32> {
    bunch.sort_unstable_by_key(|it| (it.goal, it.rank));
    for shared in bunch.chunk_by_mut(|a, b| a.goal == b.goal) {
        let (rank, span) = (
            shared[0].rank,
            shared.iter().fold(shared[0].span, |[low, high], it| [low.min(it.span[0]), high.max(it.span[1])]),
        );
        for it in shared {
            (it.rank, it.span) = (rank, span);
        }
    }
    bunch.sort_unstable_by_key(|it| (it.rank, it.goal));
    let (mut taken, mut tracks) = (Vec::<([i32; 2], i32)>::new(), Vec::new());
    for shared in bunch.chunk_by(|a, b| a.goal == b.goal) {
        let [low, high] = shared[0].span;
        let track = taken
            .iter()
            .filter(|(span, _)| span[0] <= high && low <= span[1])
            .map(|(_, track)| track + 1)
            .max()
            .unwrap_or(0);
        taken.push(([low, high], track));
        tracks.extend(shared.iter().map(|_| track));
    }
    tracks
}
