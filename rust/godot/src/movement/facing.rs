//! Turning a node so that its front looks a given way.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use godot::prelude::*;

use super::course::level;
use crate::convert::{from_vector, to_vector};

/// Radians that are not worth turning.
const ALIGNED: f32 = 1e-3;

/// The direction, in `basis`'s own space, that looks along `forward`.
pub(super) fn front_of(basis: Basis, forward: Vec3) -> Option<Vec3> {
    let basis = Some(basis).filter(|basis| basis.determinant().abs() > 1e-9)?;
    from_vector(basis.inverse() * to_vector(forward)).try_normalize()
}

/// The nearest side, so that a figure whose head happens to be turned does not walk askew.
pub(super) fn squared_up(front: Vec3) -> Vec3 {
    if front.x.abs() > front.z.abs() + 0.1 {
        Vec3::X * front.x.signum()
    } else if front.z > 0.01 {
        Vec3::Z
    } else {
        Vec3::NEG_Z
    }
}

pub(super) struct Turning {
    /// In the node's own space.
    pub front: Vec3,
    /// The most radians in this tick.
    pub most: f32,
    /// Radians either side of level. 0 never pitches.
    pub pitch_limit: f32,
}

impl Turning {
    /// The new global basis if it has to turn, and the radians to either side that are then left.
    pub fn towards(&self, basis: Basis, wanted: Vec3) -> (Option<Basis>, f32) {
        let looking = from_vector(basis * to_vector(self.front));
        // One that looks straight down is turned by where its top points.
        let ahead = level(looking).try_normalize();
        let Some(ahead) = ahead.or_else(|| level(from_vector(basis.col_b())).try_normalize())
        else {
            return (None, 0.0);
        };
        let bearing = |it: Vec3| it.x.atan2(it.z);
        let elevation = |it: Vec3| it.y.atan2(level(it).length());
        let yaw = (bearing(wanted) - bearing(ahead) + PI).rem_euclid(TAU) - PI;
        let pitch = if self.pitch_limit > 0.0 {
            elevation(wanted).clamp(-self.pitch_limit, self.pitch_limit) - elevation(looking)
        } else {
            0.0
        };
        let angle = yaw.hypot(pitch);
        if !angle.is_finite() || angle < ALIGNED || self.most == 0.0 {
            return (None, 0.0);
        }
        let share = (self.most / angle).min(1.0);
        let turn = Basis::from_axis_angle(Vector3::UP, yaw * share)
            * Basis::from_axis_angle(to_vector(ahead.cross(Vec3::Y)), pitch * share);
        (Some(without_drift(turn * basis, basis)), (yaw * (1.0 - share)).abs())
    }
}

/// Rounding in hours of turning would otherwise change a body's scale, which physics engines refuse.
fn without_drift(turned: Basis, original: Basis) -> Basis {
    let size = |axis: Vector3| if (axis.length() - 1.0).abs() < 1e-4 { 1.0 } else { axis.length() };
    let [a, b, c] = [original.col_a(), original.col_b(), original.col_c()].map(size);
    // At unit size, since Godot's bindings take a small determinant for a flattened basis and panic.
    let unit = Basis::from_cols(turned.col_a() / a, turned.col_b() / b, turned.col_c() / c);
    if !unit.is_finite() || unit.determinant().abs() < 1e-3 {
        return turned;
    }
    let square = unit.orthonormalized();
    Basis::from_cols(square.col_a() * a, square.col_b() * b, square.col_c() * c)
}
