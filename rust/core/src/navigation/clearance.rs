//! Keeping a body clear of the walls, on a mesh that runs right up to them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::mesh::MeshIndex;
use super::path::{Link, Path};
use crate::space::{beside, level};

/// A corner is felt round at this distance, in this many directions.
const FEELER: f32 = 0.03;
const WAYS: u8 = 8;
/// A body keeps this much more than its radius from a wall.
const SLACK: f32 = 0.08;
/// The room beside a point is measured in this many steps.
const STEPS: u8 = 8;
const MOST_DODGES: usize = 256;

impl MeshIndex {
    /// `path`, moved away from the corners and the walls that a body of this `radius` would catch on.
    pub(crate) fn with_room(&self, path: Path, radius: f32, layers: u32) -> Path {
        if !self.is_bare || radius <= 0.0 {
            return path;
        }
        let room = Room { mesh: self, layers, radius: radius + SLACK };
        path.with_walks(|corners| room.along(corners))
    }

    /// `path`, unless it crosses a hole in this copy, as an engine's does where a wall is painted over the floor.
    /// Then it is the way round, or else as much of `path` as comes before the hole.
    pub fn round_holes(&self, path: Path, layers: u32, links: &[Link]) -> Path {
        let is_walked = |end: &usize| path.hops.iter().all(|hop| hop.0 != *end);
        let leg = |end: usize| [path.corners[end - 1], path.corners[end]];
        let holes = (1..path.corners.len()).filter(is_walked).map(|end| (end, leg(end)));
        let mut holes = holes.filter_map(|(end, leg)| Some((end, self.edge_along(leg, layers)?)));
        let (Some((end, edge)), &[from, .., to]) = (holes.next(), &path.corners[..]) else {
            return path;
        };
        let is_clear = |from, to| self.edge_along([from, to], layers).is_none();
        let way_round = self.way_round([from, to], layers, links, |_, _| false);
        way_round.map(|it| it.with_walks(|walk| taut(walk, is_clear))).unwrap_or_else(|| {
            let mut short = path;
            short.corners.splice(end.., [edge]);
            short.hops.retain(|hop| hop.0 < end);
            short
        })
    }
}

/// Of the `points` of a walk along the edges of tiles, those at which a string pulled tight would bend.
fn taut(points: &[Vec3], is_clear: impl Fn(Vec3, Vec3) -> bool) -> Vec<Vec3> {
    let sees = |from: usize, to: usize| is_clear(points[from], points[to]);
    let furthest = |&from: &usize| {
        let next = (from + 1 < points.len()).then_some(from + 1)?;
        (next + 1..points.len()).take_while(|to| sees(from, *to)).last().or(Some(next))
    };
    let mut kept: Vec<_> = std::iter::successors(points.first().map(|_| 0), furthest).collect();
    for at in 2..kept.len() {
        let (before, after) = (kept[at - 2], kept[at]);
        let length =
            |it: &usize| points[before].distance(points[*it]) + points[*it].distance(points[after]);
        let mut between: Vec<_> = (before + 1..after).collect();
        between.sort_by(|a, b| length(a).total_cmp(&length(b)));
        kept[at - 1] = between
            .into_iter()
            .find(|it| sees(*it, after) && sees(before, *it))
            .unwrap_or(kept[at - 1]);
    }
    kept.into_iter().map(|at| points[at]).collect()
}

struct Room<'a> {
    mesh: &'a MeshIndex,
    layers: u32,
    radius: f32,
}

impl Room<'_> {
    fn along(&self, corners: &[Vec3]) -> Vec<Vec3> {
        let [first, turns @ .., last] = corners else { return corners.to_vec() };
        let mut walk = vec![*first];
        walk.extend(turns.iter().map(|it| self.round(*it).unwrap_or(*it)));
        walk.push(self.off_walls(*last));
        let (mut at, most) = (1, walk.len() + MOST_DODGES);
        while at < walk.len() && walk.len() < most {
            match self.dodge(walk[at - 1], walk[at], &walk) {
                Some(point) => walk.insert(at, point),
                None => at += 1,
            }
        }
        walk
    }

    /// The way past the corner that a leg comes nearest to, if that is too near and the `walk` does not go round it already.
    fn dodge(&self, from: Vec3, to: Vec3, walk: &[Vec3]) -> Option<Vec3> {
        let near = self.mesh.beside(from, to, self.radius).filter(|it| it.is_bare);
        let gaps = near.flat_map(|it| it.corners).filter_map(|corner| {
            let nearest = beside(from, to, corner);
            let gap = level(nearest - corner).length();
            (gap < self.radius - SLACK / 2.0 && nearest != from && nearest != to)
                .then_some((gap, corner))
        });
        let mut gaps: Vec<_> = gaps.collect();
        gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        gaps.dedup_by_key(|it| it.1);
        let is_new = |point: &Vec3| walk.iter().all(|it| it.distance(*point) > FEELER);
        gaps.into_iter().find_map(|(_, corner)| self.round(corner).filter(is_new))
    }

    /// Where to pass `corner`, if a wall sticks out there. A narrow gap is taken by its middle.
    fn round(&self, corner: Vec3) -> Option<Vec3> {
        let ways =
            (0..WAYS).map(|it| Vec2::from_angle((f32::from(it) + 0.5) * TAU / f32::from(WAYS)));
        let ways = ways.map(|it| Vec3::new(it.x, 0.0, it.y));
        let walls: Vec<_> = ways.filter(|way| !self.has_floor(corner + *way * FEELER)).collect();
        let out = (-walls.iter().sum::<Vec3>())
            .try_normalize()
            .filter(|_| walls.len() < WAYS as usize / 2)?;
        // This is as far as a square body needs.
        let out = out / out.xz().abs().max_element();
        Some(corner + out * self.free(corner, out, 2.0 * self.radius) / 2.0)
    }

    fn off_walls(&self, point: Vec3) -> Vec3 {
        let shift = |axis: Vec3| {
            let [ahead, behind] = [axis, -axis].map(|way| self.free(point, way, 2.0 * self.radius));
            let wanted = self.radius.min((ahead + behind) / 2.0);
            axis * ((wanted - behind).max(0.0) - (wanted - ahead).max(0.0))
        };
        let is_on_tiles = self.mesh.beside(point, point, FEELER).any(|it| it.is_bare);
        if is_on_tiles { point + shift(Vec3::X) + shift(Vec3::Z) } else { point }
    }

    /// How many times `way` there is floor from `point`, up to `most`.
    fn free(&self, point: Vec3, way: Vec3, most: f32) -> f32 {
        let steps = (1..=STEPS).map(|it| most * f32::from(it) / f32::from(STEPS));
        steps.take_while(|it| self.has_floor(point + way * *it)).last().unwrap_or(0.0)
    }

    fn has_floor(&self, point: Vec3) -> bool {
        self.mesh.nearest(point, self.layers).is_some_and(|it| level(it - point).length() < 1e-3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::navigation::Triangle;
    use crate::tests::tiles;

    fn bare(rows: &[&str]) -> MeshIndex {
        MeshIndex::new(
            tiles(rows, 0.0).into_iter().map(|it| Triangle { is_bare: true, ..it }).collect(),
        )
    }

    fn path(points: &[[f32; 2]]) -> Path {
        points.iter().map(|[x, z]| Vec3::new(*x, 0.0, *z)).collect::<Vec<_>>().into()
    }

    fn gap(path: &Path, [x, z]: [f32; 2]) -> f32 {
        let corner = Vec3::new(x, 0.0, z);
        let gaps = path.corners.windows(2).map(|it| beside(it[0], it[1], corner).distance(corner));
        gaps.fold(f32::MAX, f32::min)
    }

    #[test]
    fn a_body_clears_a_corner_that_it_turns_at_and_one_that_it_only_passes() {
        let mesh = bare(&["## ##", "#####", "#####"]);
        let turning =
            mesh.with_room(path(&[[0.5, 0.5], [2.0, 1.0], [3.0, 1.0], [4.5, 0.5]]), 0.3, 1);
        let passing = mesh.with_room(path(&[[0.5, 1.1], [4.5, 1.1]]), 0.3, 1);
        for path in [turning, passing] {
            assert!(gap(&path, [2.0, 1.0]) > 0.3 && gap(&path, [3.0, 1.0]) > 0.3, "{path:?}");
        }
    }

    #[test]
    fn it_stops_short_of_a_wall_unless_the_mesh_has_a_margin() {
        let (rows, to_wall) = (["###"], path(&[[0.5, 0.5], [3.0, 0.5]]));
        assert!(bare(&rows).with_room(to_wall.clone(), 0.3, 1).corners[1].x < 2.7);
        assert_eq!(MeshIndex::new(tiles(&rows, 0.0)).with_room(to_wall.clone(), 0.3, 1), to_wall);
    }

    #[test]
    fn a_path_through_a_hole_goes_round_it_or_ends_at_it() {
        let straight = path(&[[0.5, 0.5], [4.5, 0.5]]);
        let round = bare(&["## ##", "#####"]).round_holes(straight.clone(), 1, &[]);
        assert!(
            crate::space::length(&round.corners) < 4.3 && gap(&round, [3.0, 1.0]) == 0.0,
            "{round:?}"
        );
        let short = bare(&["## ##"]).round_holes(straight, 1, &[]);
        assert!((short.corners[1].x - 2.0).abs() < 0.02 && short.corners.len() == 2);
    }
}
