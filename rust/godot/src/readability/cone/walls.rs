//! How far an eye's sight reaches across the floor in each direction.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wary_core::sight::{Eye, OffCone};
use wary_core::tuning::SensorTuning;

/// As in the shader.
const DIRECTIONS: usize = 256;
/// Degrees and metres measured beyond the cone, so that it may turn and grow between sweeps.
pub const SPARE_ANGLE: f32 = 20.0;
pub const SPARE_RANGE: f32 = 1.0;
/// Anything that stops a ray over it within this distance is a wall rather than low cover.
const SAME_WALL: f32 = 0.3;

/// Sight reaches `clear_to`, and again over low cover from `again_from` to `again_to`.
#[derive(Clone, Copy)]
pub struct Reach {
    pub clear_to: f32,
    pub again_from: f32,
    pub again_to: f32,
}

impl Reach {
    fn up_to(metres: f32) -> Self {
        Self { clear_to: metres, again_from: metres, again_to: metres }
    }
}

pub struct Walls {
    pub origin: Vec2,
    pub reaches: Vec<Reach>,
}

impl Walls {
    /// Measures for a target whose head is at `head_y`. `hit` gives the point at which a ray is stopped.
    pub fn sweep(
        eye: &Eye,
        range: f32,
        [head_y, chest_y]: [f32; 2],
        mut hit: impl FnMut(Vec3, Vec3) -> Option<Vec3>,
    ) -> Self {
        let from = eye.pose.position;
        let close = eye.tuning.close_range.max(eye.tuning.instant_range);
        let widest = SensorTuning {
            sight_angle: eye.tuning.sight_angle.max(eye.tuning.peripheral_angle),
            ..eye.tuning.clone()
        };
        let mut reaches: Vec<Reach> = Vec::with_capacity(DIRECTIONS);
        for index in 0..DIRECTIONS {
            let way = Vec2::from_angle(index as f32 / DIRECTIONS as f32 * TAU);
            let way = Vec3::new(way.x, 0.0, way.y);
            let is_in_cone = [1.0, 0.5, 0.25, 0.125, 0.06].into_iter().any(|share| {
                let chest = (way * range * share).with_y(chest_y - from.y);
                OffCone::of(&widest, &eye.pose, chest, SPARE_ANGLE).is_none()
            });
            let far = SPARE_RANGE + if is_in_cone { range.max(close) } else { close };
            // The close range is small enough to do with a third of the rays.
            let borrowed =
                if !is_in_cone && index % 3 > 0 { reaches.last().copied() } else { None };
            reaches.push(borrowed.unwrap_or_else(|| measure(from, head_y, way, far, &mut hit)));
        }
        Self { origin: from.xz(), reaches }
    }

    pub fn reach(&self, point: Vec3) -> bool {
        let offset = point.xz() - self.origin;
        let turn = (offset.to_angle() / TAU + 1.0) * DIRECTIONS as f32;
        let (reach, away) = (self.reaches[turn.round() as usize % DIRECTIONS], offset.length());
        away <= reach.clear_to || (reach.again_from..reach.again_to).contains(&away)
    }
}

fn measure(
    eye: Vec3,
    head_y: f32,
    way: Vec3,
    far: f32,
    hit: &mut impl FnMut(Vec3, Vec3) -> Option<Vec3>,
) -> Reach {
    let head_at = |metres: f32| eye.with_y(head_y) + way * metres;
    let mut stop = |from, metres| Some(hit(from, head_at(metres))?.xz().distance(eye.xz()));
    let Some(clear_to) = stop(head_at(0.0), far) else { return Reach::up_to(far) };

    let again_to = stop(eye, far).unwrap_or(far);
    let (mut hidden, mut seen) = (clear_to, again_to - 0.05);
    if again_to < clear_to + SAME_WALL || stop(eye, seen).is_some() {
        return Reach::up_to(clear_to);
    }
    for _ in 0..6 {
        let middle = (hidden + seen) / 2.0;
        if stop(eye, middle).is_some() { hidden = middle } else { seen = middle }
    }
    // The nearer bound, so that it errs towards showing danger.
    Reach { clear_to, again_from: hidden, again_to }
}
