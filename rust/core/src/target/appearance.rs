//! What a target looks like, and the points at which it can be seen.

use glam::Vec3;

use super::gait::Gait;
use crate::ids::{Body, View};
use crate::surroundings::Build;
use crate::tuning::TargetTuning;

/// The height of a target that has no collider.
pub const STANDING_HEIGHT: f32 = 1.8;
pub const CROUCHED_HEIGHT: f32 = 1.0;
/// The head, chest and feet, as shares of the height.
pub const SIGHT_POINTS: [f32; 3] = [0.9, 0.65, 0.1];
pub const SIGHT_POINT_NAMES: [&str; 3] = ["head", "chest", "feet"];
const USUAL_HALF_WIDTH: f32 = 0.25;
/// Shoulders are at this share of the way to the collider's side, so that none pokes through a wall.
const SHOULDER: f32 = 0.9;

/// All that sight knows of a target at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Appearance {
    pub feet: Vec3,
    /// Its height now, crouched or not.
    pub height: f32,
    pub gait: Gait,
    pub crouching: bool,
    /// The light level on it, from 0 to 1.
    pub light: f32,
    pub range_scale: f32,
    pub concealed: bool,
    pub body: Option<Body>,
    /// The head, chest and feet as seen from its feet, unless they are in an upright line.
    pub offsets: Option<[Vec3; 3]>,
    pub half_width: f32,
    /// What multiplies the range of the cautious guard who is looking at it.
    pub caution: f32,
    pub view: View,
}

impl Appearance {
    /// Someone of ordinary height, in plain sight.
    pub fn person(feet: Vec3, crouching: bool, gait: Gait, light: f32) -> Self {
        let height = if crouching { CROUCHED_HEIGHT } else { STANDING_HEIGHT };
        Self {
            feet,
            height,
            gait,
            crouching,
            light,
            range_scale: 1.0,
            concealed: false,
            body: None,
            offsets: None,
            half_width: USUAL_HALF_WIDTH,
            caution: 1.0,
            view: View::In3D,
        }
    }

    /// The same person in a level that has this `view`. From above, it has no height.
    pub fn in_view(self, view: View) -> Self {
        let offsets = if view == View::TopDown { Some([Vec3::ZERO; 3]) } else { self.offsets };
        Self { view, offsets, ..self }
    }

    /// Where the three rays from `eye` go. From above, that is to its centre and its two sides.
    pub fn points_from(&self, eye: Vec3) -> [Vec3; 3] {
        if self.view != View::TopDown {
            return self.points();
        }
        let [left, right] = self.shoulders(eye);
        [self.chest(), left, right]
    }

    /// The head, chest and feet.
    pub fn points(&self) -> [Vec3; 3] {
        self.offsets.unwrap_or_else(|| upright(self.height)).map(|offset| self.feet + offset)
    }

    /// Every look starts with this, so it leaves the other two points alone.
    #[inline]
    pub fn chest(&self) -> Vec3 {
        self.feet + self.offsets.map_or(Vec3::Y * self.height * SIGHT_POINTS[1], |it| it[1])
    }

    /// The two sides of its chest, as seen from `eye`.
    pub fn shoulders(&self, eye: Vec3) -> [Vec3; 2] {
        let [head, chest, feet] = self.points();
        let spine = if self.view == View::TopDown { Vec3::Y } else { head - feet };
        let side = (chest - eye).cross(spine).normalize_or(Vec3::X);
        [-SHOULDER, SHOULDER].map(|share| chest + side * self.half_width * share)
    }
}

fn upright(height: f32) -> [Vec3; 3] {
    SIGHT_POINTS.map(|share| Vec3::Y * height * share)
}

impl TargetTuning {
    /// The height of a target whose collider is this tall.
    pub fn height_with(&self, collider: Option<f32>) -> f32 {
        let standing =
            if self.height > 0.0 { self.height } else { collider.unwrap_or(STANDING_HEIGHT) };
        if self.crouching { standing.min(CROUCHED_HEIGHT) } else { standing }
    }

    /// A target with this body, if it were walking in full light.
    pub fn appearance(&self, feet: Vec3, collider: Option<f32>, build: &Build) -> Appearance {
        let height = self.height_with(collider);
        let (mut points, mut lies_down) = (upright(height), false);
        if let (Some([sole, crown]), Some(collider)) = (build.spine, collider) {
            let squash = Vec3::ONE.with_y((height / collider).min(1.0));
            points = SIGHT_POINTS.map(|share| sole.lerp(crown, share) * squash);
            lies_down = collider <= CROUCHED_HEIGHT && sole.distance(crown) > CROUCHED_HEIGHT;
        }
        if build.view == View::TopDown {
            points = [build.marks[1].unwrap_or_default(); 3];
        }
        let is_upright =
            build.spine.is_none() && build.marks == [None; 3] && build.view != View::TopDown;
        Appearance {
            height,
            range_scale: self.range_scale,
            concealed: self.concealed,
            offsets: (!is_upright)
                .then(|| std::array::from_fn(|at| build.marks[at].unwrap_or(points[at]))),
            view: build.view,
            half_width: build.half_width.unwrap_or(USUAL_HALF_WIDTH),
            ..Appearance::person(feet, self.crouching || lies_down, Gait::Walk, 1.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shaped(height: f32, build: Build) -> Appearance {
        TargetTuning::default().appearance(Vec3::ZERO, Some(height), &build)
    }

    #[test]
    fn a_body_that_lies_down_is_crouched_and_one_that_is_only_short_is_not() {
        let spine = Some([Vec3::new(-0.9, 0.3, 0.0), Vec3::new(0.9, 0.3, 0.0)]);
        let prone = shaped(0.6, Build { spine, ..Build::default() });
        assert!(prone.crouching && prone.points()[0].abs_diff_eq(Vec3::new(0.72, 0.3, 0.0), 1e-5));
        assert!(!shaped(0.6, Build::default()).crouching);
    }

    #[test]
    fn a_mark_replaces_only_its_own_point() {
        let leaning =
            shaped(2.0, Build { marks: [Some(Vec3::ONE), None, None], ..Build::default() });
        assert_eq!(leaning.points(), [Vec3::ONE, Vec3::Y * 1.3, Vec3::Y * 0.2]);
    }
}
