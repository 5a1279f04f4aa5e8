//! One triangle of the navigation mesh.

use glam::{Vec3, Vec3Swizzles};
use rstar::{AABB, RTreeObject};

use crate::space::{beside, level};

/// A line this near to a triangle is on it. A path's corners are on the very edge of the mesh.
pub(super) const GRAZE: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub layers: u32,
    /// It costs more or less than usual to walk on, so no short cut may cross it.
    pub has_own_cost: bool,
    /// It runs right up to the walls, as a tile does, where a baked mesh stops short.
    pub is_bare: bool,
}

/// The part of a line that lies on one triangle, as shares of the line and the heights there.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub shares: [f32; 2],
    pub heights: [f32; 2],
}

impl Triangle {
    /// One that is on every layer.
    pub fn plain(corners: [Vec3; 3]) -> Self {
        Self { corners, layers: u32::MAX, has_own_cost: false, is_bare: false }
    }

    /// The halves of a level rectangle.
    pub fn rectangle(low: Vec3, size: Vec3) -> [Self; 2] {
        [Vec3::X, Vec3::Z].map(|side| Self::plain([low, low + size * side, low + size]))
    }

    fn edges(&self) -> [(Vec3, Vec3); 3] {
        let [a, b, c] = self.corners;
        [(b, c), (c, a), (a, b)]
    }

    /// The point of it that is nearest to `point` as seen from above.
    pub(super) fn nearest(&self, point: Vec3) -> Vec3 {
        let areas = self.edges().map(|(from, to)| (to - from).xz().perp_dot((point - from).xz()));
        let weights = Vec3::from(areas) / areas.iter().sum::<f32>();
        if weights.is_finite() && weights.min_element() >= 0.0 {
            return point.with_y(weights.dot(self.corners.map(|corner| corner.y).into()));
        }
        let gap = |other: &Vec3| level(*other - point).length_squared();
        let candidates = self.edges().map(|(from, to)| beside(from, to, point));
        candidates.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(point)
    }

    pub(super) fn stretch(&self, from: Vec3, to: Vec3) -> Option<Stretch> {
        let [a, b, c] = self.corners.map(Vec3::xz);
        let winding = Some((b - a).perp_dot(c - a)).filter(|area| area.abs() > 1e-6)?.signum();
        let mut shares = [0.0_f32, 1.0];
        for (start, end) in self.edges() {
            let inward = (end - start).xz().normalize_or_zero().perp() * winding;
            let [first, last] = [from, to].map(|it| (it - start).xz().dot(inward) + GRAZE);
            match (first < 0.0, last < 0.0) {
                (true, true) => return None,
                (true, false) => shares[0] = shares[0].max(first / (first - last)),
                (false, true) => shares[1] = shares[1].min(first / (first - last)),
                (false, false) => {}
            }
        }
        let heights = || shares.map(|share| self.nearest(from.lerp(to, share)).y);
        (shares[0] < shares[1]).then(|| Stretch { shares, heights: heights() })
    }
}

impl Stretch {
    pub fn height_at(&self, share: f32) -> f32 {
        let Self { shares: [first, last], heights: [start, end] } = *self;
        start + (end - start) * (share - first) / (last - first)
    }
}

impl RTreeObject for Triangle {
    type Envelope = AABB<[f32; 2]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_points(&self.corners.map(|corner| corner.xz().to_array()))
    }
}
