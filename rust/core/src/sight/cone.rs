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
        let ahead = offset.dot(eye.forward);
        let aside = offset.dot(eye.forward.cross(eye.up)).abs();
        let miss = |opposite: f32, adjacent: f32, whole: f32, vertical| {
            let edge = whole / 2.0;
            // An angle is never more than its tangent, which spares most looks the trigonometry.
            if opposite.abs() < adjacent * edge.to_radians() {
                return None;
            }
            let angle = opposite.atan2(adjacent).to_degrees();
            (angle.abs() > edge + grace).then_some(Self { angle, edge, vertical })
        };
        miss(aside, ahead, tuning.sight_angle, false).or_else(|| {
            miss(
                offset.dot(eye.up),
                (ahead * ahead + aside * aside).sqrt(),
                tuning.sight_angle_vertical,
                true,
            )
        })
    }
}
