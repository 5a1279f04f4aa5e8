//! Noises, and whether they reach a listener.

mod detour;
mod kinds;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use kinds::{BUILT_IN_NOISES, LOUDEST, Step, StepRadii};

use crate::tuning::SensorTuning;
use crate::{Body, Name, Ray, Stage, Surroundings, TargetId};

/// Lifts a noise clear of the floor that it is made on, which is no wall.
const FLOOR_CLEARANCE: f32 = 0.1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    pub stage: Stage,
    pub origin: Vec3,
    pub radius: f32,
    pub kind: Name,
    /// The target against whom it counts.
    pub target: Option<TargetId>,
    /// Whose side made it. That side does not hear it.
    pub faction: Option<Name>,
    /// What made it, which does not muffle it.
    pub body: Option<Body>,
    /// The game's own name for its source, passed on untouched.
    pub source: Option<u64>,
}

impl Noise {
    /// How far away it can be heard with nothing in the way.
    pub(crate) fn reach(&self, hearing_radius: f32) -> f32 {
        self.radius + hearing_radius
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeardNoise {
    pub noise: Noise,
    /// Its origin, or the last corner that it came round.
    pub arrives_from: Vec3,
}

/// What a straight line says about a noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audibility {
    Heard,
    Unheard,
    /// Too muffled to pass through what is in the way, but near enough that it might go round.
    OnlyByDetour,
}

/// A sensor about to listen.
pub struct Ear<'a> {
    pub tuning: &'a SensorTuning,
    pub position: Vec3,
    pub body: Option<Body>,
}

impl Ear<'_> {
    /// How far away `noise` can be with nothing in the way.
    pub fn reach(&self, noise: &Noise) -> f32 {
        noise.reach(self.tuning.hearing_radius)
    }

    pub fn listen(&self, noise: &Noise, around: &mut impl Surroundings) -> Audibility {
        let distance = self.position.distance(noise.origin);
        let muffled_reach = noise.radius * self.tuning.wall_muffling + self.tuning.hearing_radius;
        if distance > self.reach(noise) {
            Audibility::Unheard
        } else if distance <= muffled_reach || self.reaches_origin(self.position, noise, around) {
            Audibility::Heard
        } else {
            Audibility::OnlyByDetour
        }
    }

    fn reaches_origin(&self, from: Vec3, noise: &Noise, around: &mut impl Surroundings) -> bool {
        // The second try is for a noise on a ceiling, which lifting would bury.
        [FLOOR_CLEARANCE, 0.0]
            .into_iter()
            .any(|lift| self.is_open(from, noise.origin + Vec3::Y * lift, noise, around))
    }

    fn is_open(&self, from: Vec3, to: Vec3, noise: &Noise, around: &mut impl Surroundings) -> bool {
        let ray = Ray {
            ends: [self.body, noise.body],
            ..Ray::new(noise.stage, from, to, self.tuning.hearing_mask)
        };
        around.obstacle(&ray.short_of_surface()).is_none()
    }
}
