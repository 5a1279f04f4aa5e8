//! The shortest line through a corridor of triangles.

use glam::Vec3;

use super::path::bends;

/// Positive if `point` is to the left of the line from `from` through `to`, as seen from above.
fn leftness(from: Vec3, to: Vec3, point: Vec3) -> f32 {
    (to - from).cross(point - from).y
}

/// The corners of a walk through `gates`, each of which is its left and its right end. It follows their heights.
pub(super) fn pulled_tight(from: Vec3, gates: &[[Vec3; 2]], to: Vec3) -> Vec<Vec3> {
    let (mut points, mut apex, mut first) = (vec![from], from, 0);
    while first <= gates.len() {
        let (corner, gate) = next_corner(apex, gates, first, to);
        let crossings = gates[first..gate].iter().map(|[left, right]| {
            let [before, after] = [left, right].map(|it| leftness(apex, corner, *it));
            let share = before / (before - after);
            if share.is_finite() { left.lerp(*right, share.clamp(0.0, 1.0)) } else { apex }
        });
        let mut leg: Vec<_> = [apex].into_iter().chain(crossings).chain([corner]).collect();
        leg.dedup_by(|a, b| a.distance_squared(*b) < 1e-8);
        points.extend(bends(&leg, |point| point).into_iter().skip(1).map(|at| leg[at]));
        (apex, first) = (corner, gate + 1);
    }
    points
}

/// The first point round which a string from `apex` bends, and the index of its gate. `to` counts as the last gate.
fn next_corner(apex: Vec3, gates: &[[Vec3; 2]], first: usize, to: Vec3) -> (Vec3, usize) {
    let mut sides = [(apex, first); 2];
    for (at, gate) in gates.iter().chain([&[to; 2]]).enumerate().skip(first) {
        for (side, outwards) in [(0, 1.0), (1, -1.0)] {
            let (own, other, end) = (sides[side].0, sides[1 - side], gate[side]);
            if leftness(apex, own, end) * outwards > 0.0 {
                continue;
            } else if own != apex && leftness(apex, other.0, end) * outwards < 0.0 {
                return other;
            }
            sides[side] = (end, at);
        }
    }
    (to, gates.len())
}
