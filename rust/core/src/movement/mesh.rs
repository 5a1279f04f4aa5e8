//! A copy of the navigation mesh, in which the nearest point is found without visiting every polygon.
//!
//! Avoidance knows nothing of the mesh, so every sidestep in a crowd has to be checked against it.

use glam::{IVec2, Vec3, Vec3Swizzles};

use rustc_hash::FxHashMap;

use super::course::beside;
use crate::space::level;

const CELL: f32 = 2.0;
/// How far from a point the mesh is looked for, across the floor and in height.
const REACH: f32 = 0.5;
const HEADROOM: f32 = 1.0;

struct Triangle {
    corners: [Vec3; 3],
    layers: u32,
}

#[derive(Default)]
pub struct MeshIndex {
    triangles: Vec<Triangle>,
    /// The triangles within reach of each cell that has been asked about.
    cells: FxHashMap<IVec2, Vec<u32>>,
}

impl MeshIndex {
    pub fn add(&mut self, corners: [Vec3; 3], layers: u32) {
        self.triangles.push(Triangle { corners, layers });
    }

    /// The point of the mesh that is nearest to `point` as seen from above, if there is one nearby.
    pub fn nearest(&mut self, point: Vec3, layers: u32) -> Option<Vec3> {
        let cell = (point.xz() / CELL).floor();
        let nearby = self.cells.entry(cell.as_ivec2()).or_insert_with(|| {
            let (low, high) = (cell * CELL - REACH, (cell + 1.0) * CELL + REACH);
            let overlaps = |triangle: &Triangle| {
                let [a, b, c] = triangle.corners.map(Vec3::xz);
                a.min(b).min(c).cmple(high).all() && a.max(b).max(c).cmpge(low).all()
            };
            (0..).zip(&self.triangles).filter(|(_, it)| overlaps(it)).map(|(at, _)| at).collect()
        });
        let triangles = nearby.iter().map(|at| &self.triangles[*at as usize]);
        let candidates = triangles
            .filter(|triangle| triangle.layers & layers != 0)
            .map(|triangle| triangle.nearest(point))
            .filter(|nearest| Self::is_nearby(point, *nearest));
        nearest_of(candidates, point)
    }

    pub fn is_nearby(point: Vec3, on_mesh: Vec3) -> bool {
        level(on_mesh - point).length() <= REACH && (on_mesh.y - point.y).abs() <= HEADROOM
    }
}

impl Triangle {
    fn nearest(&self, point: Vec3) -> Vec3 {
        let [a, b, c] = self.corners;
        let edges = [(b, c), (c, a), (a, b)];
        let areas = edges.map(|(from, to)| (to - from).xz().perp_dot((point - from).xz()));
        let weights = Vec3::from(areas) / areas.iter().sum::<f32>();
        if weights.is_finite() && weights.min_element() >= 0.0 {
            return point.with_y(weights.dot(Vec3::new(a.y, b.y, c.y)));
        }
        nearest_of(edges.map(|(from, to)| beside(from, to, point)), point).unwrap_or(a)
    }
}

/// The candidate that is nearest to `point` as seen from above.
fn nearest_of(candidates: impl IntoIterator<Item = Vec3>, point: Vec3) -> Option<Vec3> {
    let gap = |other: &Vec3| level(*other - point).length_squared();
    candidates.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_slope_under_a_point_and_the_edge_beside_one() {
        let mut mesh = MeshIndex::default();
        mesh.add([Vec3::ZERO, Vec3::new(4.0, 2.0, 0.0), Vec3::Z * 4.0], 1);
        assert_eq!(mesh.nearest(Vec3::new(1.0, 0.0, 1.0), 1), Some(Vec3::new(1.0, 0.5, 1.0)));
        assert_eq!(mesh.nearest(Vec3::new(-0.25, 0.0, 1.0), 1), Some(Vec3::Z));
        assert_eq!([mesh.nearest(Vec3::Z, 2), mesh.nearest(Vec3::NEG_X, 1)], [None, None]);
    }
}
