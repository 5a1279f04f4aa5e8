//! Positions, rays, and the distances that every rule agrees on.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ids::{Body, SpaceId};

/// The height of the eyes of a guard that has no sensor.
pub(crate) const EYE_HEIGHT: f32 = 1.6;
/// A guard this near to its destination, across the floor, has arrived.
pub const ARRIVAL_RADIUS: f32 = 0.5;
/// Points further apart in height are on different floors.
pub const SAME_FLOOR: f32 = 1.5;
/// No guard is expected to be faster, which bounds how far one goes between two position checks.
pub(crate) const TOP_SPEED: f32 = 12.0;

/// `vector` as seen from above.
pub fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// A length in a form that can be sorted and summed exactly.
pub(crate) fn centimetres(metres: f32) -> u64 {
    u64::from((metres * 100.0) as u32)
}

/// The length of a line through `corners`.
pub fn length(corners: &[Vec3]) -> f32 {
    corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// The point between `from` and `to` that is nearest to `point`, as seen from above.
pub(crate) fn beside(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let along = level(to - from);
    let share = level(point - from).dot(along) / along.length_squared().max(1e-9);
    from.lerp(to, share.clamp(0.0, 1.0))
}

pub(crate) fn has_reached(feet: Vec3, point: Vec3) -> bool {
    level(point - feet).length() <= ARRIVAL_RADIUS && (point.y - feet.y).abs() <= SAME_FLOOR
}

/// A position with unit axes at right angles, so that scale never changes a range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
}

impl Pose {
    /// `None` when a number is not finite or the axes give no direction.
    pub fn new(position: Vec3, forward: Vec3, up: Vec3) -> Option<Self> {
        let forward = forward.try_normalize()?;
        let up = up.reject_from_normalized(forward).try_normalize()?;
        position.is_finite().then_some(Self { position, forward, up })
    }
}

/// A question about what stands between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub stage: SpaceId,
    pub from: Vec3,
    pub to: Vec3,
    /// The collision layers that can block it.
    pub mask: u32,
    /// The bodies at its two ends, which never block it.
    pub ends: [Option<Body>; 2],
    /// Whether other guards and targets block it.
    pub blocked_by_characters: bool,
}

impl Ray {
    pub fn new(stage: SpaceId, from: Vec3, to: Vec3, mask: u32) -> Self {
        Self { stage, from, to, mask, ends: [None; 2], blocked_by_characters: false }
    }

    /// Stops a little early, so that the surface on which the far end lies is not an obstacle.
    pub fn short_of_surface(self) -> Self {
        Self { to: self.to.move_towards(self.from, 0.05), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arriving_needs_the_same_floor() {
        assert!(has_reached(Vec3::ZERO, Vec3::new(0.5, 1.0, 0.0)));
        assert!(!has_reached(Vec3::ZERO, Vec3::Y * 3.0));
    }

    #[test]
    fn a_pose_needs_two_different_axes() {
        assert_eq!(
            Pose::new(Vec3::ZERO, Vec3::X * 5.0, Vec3::ONE.with_z(0.0)).map(|it| it.up),
            Some(Vec3::Y)
        );
        assert_eq!(Pose::new(Vec3::ZERO, Vec3::Y, Vec3::Y), None);
    }
}
