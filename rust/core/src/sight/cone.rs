//! The cone of sight, whose width and height are each tested by themselves.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::space::Pose;
use crate::tuning::SensorTuning;

/// How a point misses the cone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OffCone {
    /// Degrees from the middle of the cone. Negative is below.
    pub angle: f32,
    /// Degrees from the middle of the cone to its edge.
    pub edge: f32,
    pub vertical: bool,
}

impl OffCone {
    /// `None` when `offset` from the eye is inside the cone, or at most `grace` degrees outside.
    pub fn of(tuning: &SensorTuning, eye: &Pose, offset: Vec3, grace: f32) -> Option<Self> {
        let bearing = Bearing::of(eye, offset);
        (bearing.misses_width(tuning.sight_angle, grace))
            .or_else(|| bearing.misses_height(tuning.sight_angle_vertical, grace))
    }

    fn by(opposite: f32, adjacent: f32, whole: f32, grace: f32, vertical: bool) -> Option<Self> {
        let edge = whole / 2.0;
        // An angle is never more than its tangent, which spares most looks the trigonometry.
        if opposite.abs() < adjacent * edge.to_radians() {
            return None;
        }
        let angle = opposite.atan2(adjacent).to_degrees();
        (angle.abs() > edge + grace).then_some(Self { angle, edge, vertical })
    }
}

/// A point as an eye has it, in metres.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    ahead: f32,
    aside: f32,
    pub above: f32,
}

impl Bearing {
    pub fn of(eye: &Pose, offset: Vec3) -> Self {
        let aside = offset.dot(eye.forward.cross(eye.up)).abs();
        Self { ahead: offset.dot(eye.forward), aside, above: offset.dot(eye.up) }
    }

    pub fn misses_width(self, degrees: f32, grace: f32) -> Option<OffCone> {
        OffCone::by(self.aside, self.ahead, degrees, grace, false)
    }

    pub fn misses_height(self, degrees: f32, grace: f32) -> Option<OffCone> {
        let level = (self.ahead * self.ahead + self.aside * self.aside).sqrt();
        OffCone::by(self.above, level, degrees, grace, true)
    }
}
