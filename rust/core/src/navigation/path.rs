//! A way through a level, before a guard takes it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::space::level;

/// A point that is nearer than this to a line adds nothing to it.
const IN_LINE: f32 = 0.01;
/// A leg that keeps this share of its length along a door's passage is square on to it.
const SQUARE: f32 = 0.95;

/// A leg that leaves the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hop {
    /// It is walked like any other.
    Door,
    Link {
        is_two_way: bool,
    },
}

/// A join between two places on the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub start: Vec3,
    pub end: Vec3,
    pub hop: Hop,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub corners: Vec<Vec3>,
    /// Each goes with the index of the corner at which it ends.
    pub hops: Vec<(usize, Hop)>,
}

impl From<Vec<Vec3>> for Path {
    fn from(corners: Vec<Vec3>) -> Self {
        Self { corners, hops: Vec::new() }
    }
}

impl Path {
    /// Adds a walk that starts where `hop` ends, or where the path does.
    pub fn extend(&mut self, hop: Option<Hop>, corners: impl IntoIterator<Item = Vec3>) {
        let end = self.corners.len();
        self.corners.extend(corners);
        // A hop needs a corner at each end.
        self.hops
            .extend(hop.filter(|_| (1..self.corners.len()).contains(&end)).map(|hop| (end, hop)));
    }

    /// Comes to each door, and leaves it, square on, or an open leaf would be in the way. `run_up` gives the
    /// extra length for the door between two points.
    pub(crate) fn square_to_doors(
        &mut self,
        run_up: impl Fn(Vec3, Vec3) -> f32,
        is_clear: impl Fn(Vec3, Vec3) -> bool,
    ) {
        for hop in (0..self.hops.len()).rev() {
            let (end, Hop::Door) = self.hops[hop] else { continue };
            for (doorstep, across, beyond) in
                [(end, end - 1, end + 1), (end - 1, end, end.wrapping_sub(2))]
            {
                let Some(&next) = self.corners.get(beyond) else { continue };
                let (at, out) = (
                    self.corners[doorstep],
                    level(self.corners[doorstep] - self.corners[across]).normalize_or_zero(),
                );
                let (metres, onward) =
                    (run_up(self.corners[end - 1], self.corners[end]), level(next - at));
                let (point, place) = (at + out * metres, doorstep.max(beyond));
                let is_walked = self.hops.iter().all(|(end, _)| *end != place);
                let turns = onward.dot(out) < SQUARE * onward.length() && onward.length() > metres;
                if metres > 0.0
                    && is_walked
                    && turns
                    && is_clear(at, point)
                    && is_clear(point, next)
                {
                    self.corners.insert(place, point);
                    self.hops
                        .iter_mut()
                        .filter(|(end, _)| *end >= place)
                        .for_each(|(end, _)| *end += 1);
                }
            }
        }
    }

    /// Cuts every corner for which `trace` gives a straight walk. An engine's search picks polygons, and
    /// so bends its path at their corners even in the open.
    pub(crate) fn straightened(&self, trace: impl Fn(Vec3, Vec3) -> Option<Vec<Vec3>>) -> Self {
        self.with_walks(|corners| straighten(corners, &trace))
    }

    /// The same hops, with each walk between them put through `change`.
    pub(super) fn with_walks(&self, mut change: impl FnMut(&[Vec3]) -> Vec<Vec3>) -> Self {
        let (mut path, mut start, mut hop) = (Self::default(), 0, None);
        let ends = self.hops.iter().map(|(end, hop)| (*end, Some(*hop)));
        for (end, next_hop) in ends.chain([(self.corners.len(), None)]) {
            path.extend(hop, change(self.corners.get(start..end).unwrap_or_default()));
            (start, hop) = (end, next_hop);
        }
        path
    }
}

fn straighten(corners: &[Vec3], trace: impl Fn(Vec3, Vec3) -> Option<Vec<Vec3>>) -> Vec<Vec3> {
    let turns = bends(corners, level);
    let mut walk: Vec<Vec3> = corners.first().copied().into_iter().collect();
    let mut at = 0;
    while at + 1 < turns.len() {
        let cut = |to: usize| Some((to, trace(corners[turns[at]], corners[turns[to]])?));
        let last = turns.len() - 1;
        let whole = (last > at + 1).then(|| cut(last)).flatten();
        match whole.or_else(|| (at + 2..last).map_while(cut).last()) {
            Some((to, points)) => {
                walk.extend(points);
                at = to;
            }
            None => {
                walk.extend(&corners[turns[at] + 1..=turns[at + 1]]);
                at += 1;
            }
        }
    }
    bends(&walk, |point| point).into_iter().map(|at| walk[at]).collect()
}

/// The indices of both ends, and of the points at which the line bends as `view` sees it.
pub(super) fn bends(points: &[Vec3], view: impl Fn(Vec3) -> Vec3) -> Vec<usize> {
    let mut kept: Vec<usize> = Vec::new();
    for (at, point) in points.iter().enumerate() {
        let is_in_line = kept.last().zip(points.get(at + 1)).is_some_and(|(before, after)| {
            let (along, offset) = (view(*after - points[*before]), view(*point - points[*before]));
            along
                .try_normalize()
                .is_some_and(|it| offset.reject_from_normalized(it).length() < IN_LINE)
        });
        if !is_in_line {
            kept.push(at);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn needless_corners_go_and_a_link_keeps_its_ends() {
        let at = |x: f32, z: f32| Vec3::new(x, 0.0, z);
        let mut path = Path::from(vec![at(0.0, 0.0), at(1.0, 1.0), at(2.0, 0.0)]);
        path.extend(Some(Hop::Door), [at(4.0, 0.0), at(5.0, 3.0), at(6.0, 0.0)]);
        let straight = path.straightened(|from, to| (from.x < 3.0).then(|| vec![to]));
        assert_eq!(
            straight.corners,
            [at(0.0, 0.0), at(2.0, 0.0), at(4.0, 0.0), at(5.0, 3.0), at(6.0, 0.0)]
        );
        assert_eq!(straight.hops, [(2, Hop::Door)]);
    }
}
