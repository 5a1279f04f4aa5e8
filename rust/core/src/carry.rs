//! Keeping remembered places with the ground that they are on, when that ground moves.

use glam::{Affine3A, Vec3};

/// Gives the motion of the ground at a point, or `None` where it has not moved.
#[derive(Clone, Copy)]
pub(crate) struct Carry<'a>(pub &'a dyn Fn(Vec3) -> Option<Affine3A>);

impl Carry<'_> {
    pub fn motion_at(self, point: Vec3) -> Option<Affine3A> {
        self.0(point)
    }

    pub fn point(self, point: &mut Vec3) {
        if let Some(motion) = self.motion_at(*point) {
            *point = motion.transform_point3(*point);
        }
    }

    pub fn points<'p>(self, points: impl IntoIterator<Item = &'p mut Vec3>) {
        points.into_iter().for_each(|point| self.point(point));
    }

    /// Moves `point`, and turns the `directions` that belong to it.
    pub fn pose<'p>(self, point: &mut Vec3, directions: impl IntoIterator<Item = &'p mut Vec3>) {
        if let Some(motion) = self.motion_at(*point) {
            *point = motion.transform_point3(*point);
            for direction in directions {
                *direction = motion.transform_vector3(*direction).normalize_or(*direction);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_on_the_deck_moves_and_turns() {
        let half_turn = Affine3A::from_rotation_y(std::f32::consts::PI);
        let carry = Carry(&|point| (point.length() < 5.0).then_some(half_turn));
        let (mut aboard, mut facing, mut ashore) = (Vec3::X, Vec3::Z, Vec3::X * 9.0);
        carry.pose(&mut aboard, [&mut facing]);
        carry.point(&mut ashore);
        assert!(aboard.abs_diff_eq(Vec3::NEG_X, 1e-5) && facing.abs_diff_eq(Vec3::NEG_Z, 1e-5));
        assert_eq!(ashore, Vec3::X * 9.0);
    }
}
