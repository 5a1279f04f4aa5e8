//! What a saved game keeps of a walk.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use wary_core::brain::{Errand, Gaze};

use super::Walker;
use crate::convert::{from_vector, to_vector};
use crate::movement::avoidance::{Agent, Dodge};
use crate::movement::course::Course;
use crate::scene::Navigation;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    course: Course,
    errand: Option<Errand>,
    resting: Option<Gaze>,
    age: f32,
    waited: f32,
    groped: f32,
    velocity: Vec3,
    wall: Option<Vec3>,
    settled_at: Option<Vec3>,
    #[serde(default)]
    free_ahead: f32,
    #[serde(default)]
    dodge: Option<Dodge>,
}

impl Walker {
    pub fn progress(&self) -> Progress {
        let Self { errand, resting, age, waited, groped, .. } = *self;
        let (velocity, wall, settled_at) =
            (self.outcome.velocity, self.outcome.wall, self.outcome.settled_at.map(from_vector));
        Progress {
            course: self.course.clone(),
            errand,
            resting,
            age,
            waited,
            groped,
            velocity,
            wall,
            settled_at,
            free_ahead: self.outcome.free_ahead,
            dodge: self.agent.as_ref().map(Agent::dodge),
        }
    }

    /// The navigation map as it is now is taken to be the map that was saved.
    pub fn resume(&mut self, saved: Progress, navigation: Option<&Navigation>) {
        let (iteration, radius) =
            (navigation.map(Navigation::iteration), self.options.avoidance_radius as f32);
        let dodge = saved.dodge.zip(navigation).filter(|_| self.options.avoidance_enabled);
        self.guard = None;
        self.agent = dodge.and_then(|(dodge, on)| Agent::resumed(on.map, radius, dodge));
        (self.course, self.errand, self.resting) =
            (saved.course.resumed(iteration), saved.errand, saved.resting);
        (self.age, self.waited, self.groped) = (saved.age, saved.waited, saved.groped);
        (self.outcome.velocity, self.outcome.wall) = (
            Some(saved.velocity).filter(|it| it.is_finite()).unwrap_or_default(),
            saved.wall.filter(|it| it.is_normalized()),
        );
        self.outcome.settled_at = saved.settled_at.map(to_vector);
        self.outcome.free_ahead = saved.free_ahead.min(self.leeway());
    }

    pub fn parent(&self) -> Option<godot::obj::InstanceId> {
        self.parent
    }
}
