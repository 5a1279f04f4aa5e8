//! The gap between two colliders.

use glam::{Affine3A, Vec3};

/// Finding each one's nearest point to the other's, in turn, settles within this many rounds.
const ROUNDS: usize = 6;

/// A box with rounded edges, which is also a capsule or a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    pub placed: Affine3A,
    /// Half the size of the box inside the rounding, before it is placed.
    pub half_size: Vec3,
    /// The rounding, in metres.
    pub radius: f32,
}

impl Hull {
    /// The result is negative if they overlap only in their rounding, and NaN if one is scaled flat.
    pub fn gap(&self, other: &Self) -> f32 {
        let mut theirs = Vec3::from(other.placed.translation);
        for _ in 0..ROUNDS {
            theirs = other.nearest(self.nearest(theirs));
        }
        self.nearest(theirs).distance(theirs) - self.radius - other.radius
    }

    fn nearest(&self, point: Vec3) -> Vec3 {
        let own = self.placed.inverse().transform_point3(point);
        self.placed.transform_point3(own.max(-self.half_size).min(self.half_size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::assert_near;

    #[test]
    fn a_long_box_is_near_at_its_nose_and_far_at_its_side() {
        let beast =
            Hull { placed: Affine3A::IDENTITY, half_size: Vec3::new(0.4, 0.9, 2.0), radius: 0.0 };
        let person = |at| Hull {
            placed: Affine3A::from_translation(at),
            half_size: Vec3::Y * 0.6,
            radius: 0.3,
        };
        assert_near(beast.gap(&person(Vec3::Z * 2.5)), 0.2, 1e-5);
        assert_near(beast.gap(&person(Vec3::X * 2.5)), 1.8, 1e-5);
    }
}
