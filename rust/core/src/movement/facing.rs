//! Turning a front towards a direction, at a limited speed.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::ground::Front;
use crate::space::level;

/// An angle smaller than this many radians is not worth turning.
const ALIGNED: f32 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Turn {
    pub rotation: Quat,
    /// The radians to either side that are left afterwards.
    pub yaw_left: f32,
}

/// Turns by at most `most` radians, and pitches at most `pitch_limit` either side of level.
/// `None` if there is nothing to turn.
pub(super) fn turn_towards(
    front: &Front,
    wanted: Vec3,
    most: f32,
    pitch_limit: f32,
) -> Option<Turn> {
    // One that looks straight down is turned by where its top points.
    let ahead = level(front.forward).try_normalize().or(level(front.up).try_normalize())?;
    let bearing = |it: Vec3| it.x.atan2(it.z);
    let elevation = |it: Vec3| it.y.atan2(level(it).length());
    let yaw = (bearing(wanted) - bearing(ahead) + PI).rem_euclid(TAU) - PI;
    let mut pitch = 0.0;
    if pitch_limit > 0.0 {
        pitch = elevation(wanted).clamp(-pitch_limit, pitch_limit) - elevation(front.forward);
    }
    let angle = yaw.hypot(pitch);
    if !angle.is_finite() || angle < ALIGNED || most == 0.0 {
        return None;
    }
    let share = (most / angle).min(1.0);
    let rotation = Quat::from_rotation_y(yaw * share)
        * Quat::from_axis_angle(ahead.cross(Vec3::Y), pitch * share);
    Some(Turn { rotation, yaw_left: (yaw * (1.0 - share)).abs() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::assert_near;

    #[test]
    fn turns_no_faster_than_it_may_and_not_at_all_once_it_faces_the_way() {
        let front = Front { forward: Vec3::NEG_Z, up: Vec3::Y, pivot: None, can_pitch: false };
        let turn = turn_towards(&front, Vec3::X, 0.5, 0.0).unwrap();
        assert_near((turn.rotation * front.forward).x, 0.5_f32.sin(), 1e-5);
        assert_near(turn.yaw_left, PI / 2.0 - 0.5, 1e-5);
        assert_eq!(turn_towards(&front, Vec3::new(0.0, 1.0, -1.0), 0.5, 0.0), None);
    }
}
