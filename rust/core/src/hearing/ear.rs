//! Whether a noise reaches a listener in a straight line.

use glam::Vec3;

use super::noise::Noise;
use crate::ids::Body;
use crate::space::Ray;
use crate::surroundings::Surroundings;
use crate::tuning::SensorTuning;

/// Lifts a noise clear of the floor that it is made on, which is no wall.
const FLOOR_CLEARANCE: f32 = 0.1;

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
        noise.radius + self.tuning.hearing_radius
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

    pub(super) fn reaches_origin(
        &self,
        from: Vec3,
        noise: &Noise,
        around: &mut impl Surroundings,
    ) -> bool {
        // The second try is for a noise on a ceiling, which lifting would bury.
        [FLOOR_CLEARANCE, 0.0]
            .into_iter()
            .any(|lift| self.is_open(from, noise.origin + Vec3::Y * lift, noise, around))
    }

    pub(super) fn is_open(
        &self,
        from: Vec3,
        to: Vec3,
        noise: &Noise,
        around: &mut impl Surroundings,
    ) -> bool {
        let ray = Ray {
            ends: [self.body, noise.body],
            ..Ray::new(noise.stage, from, to, self.tuning.hearing_mask)
        };
        around.obstacle(&ray.short_of_surface()).is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{EYE, Level};

    #[test]
    fn a_wall_halves_a_radius_and_the_rest_may_go_round() {
        let ear = Ear { tuning: &SensorTuning::default(), position: EYE.position, body: None };
        let listen = |z: f32, wall| {
            ear.listen(
                &Noise { origin: Vec3::Z * z, radius: 10.0, ..Noise::default() },
                &mut Level { wall, ..Level::default() },
            )
        };
        assert_eq!(
            [listen(9.0, None), listen(11.0, None)],
            [Audibility::Heard, Audibility::Unheard]
        );
        let wall = Some((2.0, 9.0));
        assert_eq!(
            [listen(4.0, wall), listen(9.0, wall)],
            [Audibility::Heard, Audibility::OnlyByDetour]
        );
    }
}
