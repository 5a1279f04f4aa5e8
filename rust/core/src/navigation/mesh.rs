//! A copy of the navigation mesh, which answers without visiting every polygon.
//!
//! Avoidance knows nothing of the mesh, so every sidestep in a crowd has to be checked against it.

use std::ops::ControlFlow;
use std::sync::Mutex;

use glam::{Vec2, Vec3, Vec3Swizzles};
use once_cell::sync::OnceCell;
use rstar::{AABB, RTree, SelectionFunction};

use super::detour::Edges;
use super::flow::Flow;
use super::path::{Link, Path};
use super::triangle::{GRAZE, Triangle};
use crate::space::level;

/// How far from a point the mesh is looked for, across the floor and in height.
const REACH: f32 = 0.5;
const HEADROOM: f32 = 1.0;
/// Triangles that meet differ by less than this in height.
pub(super) const SEAM: f32 = 0.5;

#[derive(Default)]
pub struct MeshIndex {
    triangles: RTree<Triangle>,
    /// This is made when a guard first has to go round a locked door.
    edges: OnceCell<Edges>,
    /// This is made for the first path that a crowd needs.
    flow: OnceCell<Mutex<Flow>>,
    pub(crate) is_bare: bool,
}

/// Picks the triangles whose boxes a line comes this near to, as seen from above.
#[derive(Clone, Copy)]
struct Along(Vec2, Vec2, f32);

impl MeshIndex {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        triangles.retain(|it| it.corners.iter().all(|corner| corner.length_squared().is_finite()));
        let is_bare = triangles.iter().any(|it| it.is_bare);
        Self { triangles: RTree::bulk_load(triangles), is_bare, ..Self::default() }
    }

    /// The point of the mesh that is nearest to `point` as seen from above, if there is one nearby.
    pub fn nearest(&self, point: Vec3, layers: u32) -> Option<Vec3> {
        Some(self.nearest_triangle(point, layers)?.1)
    }

    pub fn is_nearby(point: Vec3, on_mesh: Vec3) -> bool {
        level(on_mesh - point).length() <= REACH && (on_mesh.y - point.y).abs() <= HEADROOM
    }

    /// The points after `from` of a straight walk to `to`, at the height of the mesh, unless it leaves the mesh.
    pub(crate) fn trace(&self, from: Vec3, to: Vec3, layers: u32) -> Option<Vec<Vec3>> {
        let usable =
            self.beside(from, to, GRAZE).filter(|it| it.layers & layers != 0 && !it.has_own_cost);
        let mut stretches: Vec<_> = usable.filter_map(|it| it.stretch(from, to)).collect();
        stretches.sort_by(|a, b| a.shares[0].total_cmp(&b.shares[0]));
        let (mut share, mut height, mut points, mut left) =
            (0.0, from.y, Vec::new(), &stretches[..]);
        while share < 1.0 {
            left = &left[left.iter().position(|it| it.shares[1] > share)?..];
            let here = left.iter().take_while(|it| it.shares[0] <= share);
            let here = here
                .filter(|it| it.shares[1] > share && (it.height_at(share) - height).abs() < SEAM);
            let next = here.max_by(|a, b| a.shares[1].total_cmp(&b.shares[1]))?;
            (share, height) = (next.shares[1], next.heights[1]);
            points.push(from.lerp(to, share).with_y(height));
        }
        *points.last_mut()? = to;
        ((height - to.y).abs() < SEAM).then_some(points)
    }

    /// Where a level line first leaves the mesh, if it does.
    pub(super) fn edge_along(&self, [from, to]: [Vec3; 2], layers: u32) -> Option<Vec3> {
        let usable = self.beside(from, to, GRAZE).filter(|it| it.layers & layers != 0);
        let mut spans: Vec<_> =
            usable.filter_map(|it| Some(it.stretch(from, to)?.shares)).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let reach = |so_far: f32, [start, end]: &[f32; 2]| {
            if *start <= so_far { so_far.max(*end) } else { so_far }
        };
        let share = spans.iter().fold(0.0, reach);
        (share < 1.0).then(|| from.lerp(to, share))
    }

    /// A walk along the edges of the triangles and across `links`, with no leg that `is_barred`.
    pub fn way_round(
        &self,
        [from, to]: [Vec3; 2],
        layers: u32,
        links: &[Link],
        is_barred: impl Fn(Vec3, Vec3) -> bool,
    ) -> Option<Path> {
        let edges = self
            .edges
            .get_or_init(|| Edges::new(self.triangles.iter().map(|it| (it.corners, it.layers))));
        let corners_around = |point| Some(self.nearest_triangle(point, layers)?.0.corners);
        edges.shortest([from, to], layers, links, corners_around, is_barred)
    }

    /// A walk across the triangles and the `links`. `None` if there is none, or an end is not near the mesh.
    pub(crate) fn flow_path(&self, ends: [Vec3; 2], layers: u32, links: &[Link]) -> Option<Path> {
        let flow = self.flow.get_or_init(|| Mutex::new(Flow::new(self.triangles.iter())));
        flow.lock().ok()?.path(ends, layers, links, |point| self.nearest_triangle(point, layers))
    }

    /// The triangles whose boxes touch a square, as seen from above.
    pub(super) fn within(&self, [low, high]: [Vec2; 2]) -> impl Iterator<Item = &Triangle> {
        self.triangles.locate_in_envelope_intersecting(&AABB::from_corners(low.into(), high.into()))
    }

    /// The triangles that a line passes within `gap` of, and some that it does not.
    pub(super) fn beside(&self, from: Vec3, to: Vec3, gap: f32) -> impl Iterator<Item = &Triangle> {
        self.triangles.locate_with_selection_function(Along(from.xz(), to.xz(), gap))
    }

    fn nearest_triangle(&self, point: Vec3, layers: u32) -> Option<(&Triangle, Vec3)> {
        let around = AABB::from_corners((point.xz() - REACH).into(), (point.xz() + REACH).into());
        let (mut best, mut least) = (None, f32::INFINITY);
        let _ = self.triangles.locate_in_envelope_intersecting_int(&around, |triangle| {
            let nearest = triangle.nearest(point);
            let gap = level(nearest - point).length_squared();
            if gap < least && triangle.layers & layers != 0 && Self::is_nearby(point, nearest) {
                (best, least) = (Some((triangle, nearest)), gap);
            }
            if least == 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        best
    }
}

impl SelectionFunction<Triangle> for Along {
    fn should_unpack_parent(&self, bounds: &AABB<[f32; 2]>) -> bool {
        let (Self(from, to, gap), low, high) =
            (*self, Vec2::from(bounds.lower()), Vec2::from(bounds.upper()));
        let (middle, half, across) =
            ((low + high) / 2.0, (high - low) / 2.0 + gap, (to - from).perp());
        (middle - (from + to) / 2.0).abs().cmple(half + (to - from).abs() / 2.0).all()
            && (middle - from).dot(across).abs() <= half.dot(across.abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::door::Doorway;
    use crate::tests::tiles;

    #[test]
    fn finds_the_slope_under_a_point_and_the_edge_beside_one() {
        let corners = [Vec3::ZERO, Vec3::new(4.0, 2.0, 0.0), Vec3::Z * 4.0];
        let mesh = MeshIndex::new(vec![Triangle {
            corners,
            layers: 1,
            has_own_cost: false,
            is_bare: false,
        }]);
        assert_eq!(mesh.nearest(Vec3::new(1.0, 0.0, 1.0), 1), Some(Vec3::new(1.0, 0.5, 1.0)));
        assert_eq!(mesh.nearest(Vec3::new(-0.25, 0.0, 1.0), 1), Some(Vec3::Z));
        assert_eq!([mesh.nearest(Vec3::Z, 2), mesh.nearest(Vec3::NEG_X, 1)], [None, None]);
    }

    #[test]
    fn a_straight_walk_may_graze_a_hole_but_not_cross_it_by_the_floor_above() {
        let mesh =
            MeshIndex::new([tiles(&["###", "# #", "###"], 0.0), tiles(&["###"; 3], 3.0)].concat());
        let is_clear =
            |z: f32, y: f32| mesh.trace(Vec3::new(0.2, 0.0, z), Vec3::new(2.8, y, z), 1).is_some();
        assert_eq!(
            [is_clear(0.5, 0.0), is_clear(1.0, 0.0), is_clear(1.5, 0.0), is_clear(0.5, 3.0)],
            [true, true, false, false]
        );
    }

    #[test]
    fn goes_the_long_way_round_a_locked_door() {
        let mesh = MeshIndex::new(tiles(&["#####", "#   #", "#####"], 0.0));
        let door = Doorway::new(Vec3::new(0.5, 0.0, 1.5), Vec3::Z, 1.0).unwrap();
        let ends = [Vec3::new(0.5, 0.0, 0.4), Vec3::new(0.5, 0.0, 2.6)];
        let path =
            mesh.way_round(ends, 1, &[], |from, to| door.crossing(from, to).is_some()).unwrap();
        assert!(
            path.corners.iter().any(|corner| corner.x >= 4.0)
                && path.corners.last() == Some(&ends[1])
        );
        assert_eq!(mesh.way_round(ends, 1, &[], |from, to| (from.z < 1.5) != (to.z < 1.5)), None);
    }
}
