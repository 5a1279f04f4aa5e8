//! What all the states share: whom the guard is after, and where it wants to go and look.

use glam::Vec3;

use super::gaze::{GAZE_DISTANCE, Gaze};
use super::travel::Travel;
use crate::ids::TargetId;
use crate::rng::Rng;
use crate::space::{EYE_HEIGHT, Pose, level};
use crate::time::Timer;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    /// Whom it is after. A guard does not know when that one has been removed from the game.
    pub quarry: Option<TargetId>,
    /// The quarry as the game was last told, which is none once it has been removed.
    pub target: Option<TargetId>,
    /// The target that it last dealt damage, whom a persistent guard leaves for another.
    pub done_with: Option<TargetId>,
    pub travel: Option<Travel>,
    pub gaze: Gaze,
    /// The level direction in which it last walked or faced.
    pub heading: Vec3,
    /// Where it was when last asked.
    pub feet: Option<Pose>,

    pub post: Option<Post>,
    pub rng: Option<Rng>,
    /// A spot that it has just investigated, and for how much longer it ignores noises there.
    pub dismissed: Option<(Vec3, Timer)>,
}

/// Where the guard was placed, and how it held its eyes there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Post {
    pub feet: Vec3,
    pub eye_height: f32,
    /// This includes the tilt of a camera that looks down.
    pub forward: Vec3,
}

impl Post {
    pub fn look_from(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.eye_height + self.forward * GAZE_DISTANCE
    }
}

impl Plan {
    pub fn eye_above(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.post.map_or(EYE_HEIGHT, |post| post.eye_height)
    }

    /// The level `direction`, tilted as its eyes were at its post.
    pub fn tilted(&self, direction: Vec3) -> Vec3 {
        let forward = self.post.map_or(Vec3::NEG_Z, |post| post.forward);
        (direction * level(forward).length().max(0.01)).with_y(forward.y)
    }

    pub fn face(&mut self, direction: Vec3) {
        self.heading = level(direction).normalize_or(self.heading);
    }
}
