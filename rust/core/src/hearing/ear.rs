//! Whether a noise reaches a listener in a straight line.

use glam::Vec3;

use super::noise::Noise;
use super::walls::Muffling;
use crate::ids::Body;
use crate::space::Ray;
use crate::surroundings::Surroundings;
use crate::tuning::SensorTuning;

/// Lifts a noise clear of the floor that it is made on, which is no wall.
const FLOOR_CLEARANCE: f32 = 0.1;
/// A noise that is too muffled at the floor is tried again from this far above.
const OVER_FURNITURE: f32 = 1.2;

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
        self.listen_through(noise, around).0
    }

    /// As [`listen`](Self::listen), with the walls that were found in the way.
    pub(crate) fn listen_through(
        &self,
        noise: &Noise,
        around: &mut impl Surroundings,
    ) -> (Audibility, Muffling) {
        let distance = self.position.distance(noise.origin);
        let is_too_little =
            |share: f32| distance > noise.radius * share + self.tuning.hearing_radius;
        if is_too_little(1.0) {
            return (Audibility::Unheard, Muffling::NONE);
        } else if !is_too_little(0.0) {
            return (Audibility::Heard, Muffling::NONE);
        }
        let mut walls_to = |lift: f32| {
            let ray = self.ray(self.position, noise.origin + Vec3::Y * lift, noise);
            Muffling::along(&ray, self.tuning.wall_muffling, is_too_little, around)
        };
        let mut muffling = walls_to(FLOOR_CLEARANCE);
        let may_be_ceiling = |face: Vec3| (face.y - noise.origin.y).abs() <= 2.0 * FLOOR_CLEARANCE;
        if is_too_little(muffling.share) && muffling.last_face.is_some_and(may_be_ceiling) {
            muffling = walls_to(0.0);
        }
        // Sound spills over whatever is lower than the ear, as long as no ceiling is in the way.
        let lift = (self.position.y - noise.origin.y).min(OVER_FURNITURE);
        if is_too_little(muffling.share) && lift > 2.0 * FLOOR_CLEARANCE {
            let (over, [low, high]) =
                (walls_to(lift), [FLOOR_CLEARANCE, lift].map(|it| noise.origin + Vec3::Y * it));
            if !is_too_little(over.share) && self.is_open(low, high, noise, around) {
                muffling = over;
            }
        }
        (
            if is_too_little(muffling.share) {
                Audibility::OnlyByDetour
            } else {
                Audibility::Heard
            },
            muffling,
        )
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
        around.obstacle(&self.ray(from, to, noise)).is_none()
    }

    fn ray(&self, from: Vec3, to: Vec3, noise: &Noise) -> Ray {
        let mask = self.tuning.hearing_mask & !self.tuning.low_cover_mask;
        let ray = Ray::new(noise.stage, from, to, mask);
        Ray { ends: [self.body, noise.body], ..ray }.short_of_surface()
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
