//! One look: range, then the cone, then rays.

use glam::Vec3;

use super::cone::OffCone;
use super::range::Range;
use super::sighting::{RayResult, Sighting, Verdict};
use crate::ids::{Body, Name, SpaceId};
use crate::space::{Pose, Ray};
use crate::target::{Appearance, Gait};
use crate::tuning::SensorTuning;

/// A seen target stays seen this far beyond a range, so that signals do not flicker.
const RANGE_GRACE: f32 = 1.05;

/// It also stays seen this many degrees outside the cone.
const CONE_GRACE: f32 = 5.0;

/// A guard who watched a target hide only needs to see the locker, which is at most this deep.
const HIDING_PLACE_DEPTH: f32 = 0.75;

/// What the guard already has to do with a target.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attention {
    /// It was seen at the last look.
    pub was_seen: bool,
    /// The guard is Alert, and this is its target.
    pub hunted: bool,
    /// Its meter is full, so one clear ray says all that matters.
    pub one_ray_is_enough: bool,
}

/// A sensor about to look.
pub struct Eye<'a> {
    pub tuning: &'a SensorTuning,
    pub pose: Pose,
}

impl Eye<'_> {
    /// Looks at `target`. `obstacle` names what stands between the eye and a point.
    pub fn look(
        &self,
        target: &Appearance,
        attention: Attention,
        mut obstacle: impl FnMut(Vec3) -> Option<Name>,
    ) -> Sighting {
        let offset = target.chest() - self.pose.position;
        let mut sighting = Sighting {
            verdict: Verdict::Seen,
            feet: target.feet,
            distance: offset.length(),
            range: Range::of(self.tuning, target, attention.hunted),
            light: target.light,
            gait: target.gait,
            instant: false,
            rays: Default::default(),
        };
        let distance = sighting.distance / if attention.was_seen { RANGE_GRACE } else { 1.0 };
        let within_instant =
            self.tuning.instant_range > 0.0 && distance <= self.tuning.instant_range;

        if target.concealed && !(attention.hunted && attention.was_seen) {
            sighting.verdict = Verdict::Concealed;
        } else if !within_instant {
            sighting.verdict = self.view(offset, distance, &sighting.range, attention.was_seen);
        }
        if sighting.is_seen() && !(within_instant && self.tuning.instant_through_walls) {
            let depth = if target.concealed { HIDING_PLACE_DEPTH } else { 0.0 };
            for (ray, point) in sighting.rays.iter_mut().zip(target.points()) {
                let end =
                    if depth > 0.0 { point.move_towards(self.pose.position, depth) } else { point };
                *ray = obstacle(end).map_or(RayResult::Clear, RayResult::Blocked);
                if attention.one_ray_is_enough && *ray == RayResult::Clear {
                    break;
                }
            }
            if sighting.exposure() == 0.0 {
                sighting.verdict = Verdict::Blocked;
            }
        }
        sighting.instant =
            sighting.is_seen() && within_instant && sighting.distance <= self.tuning.instant_range;
        sighting
    }

    /// Whether a piece of evidence is in view: as a standing, walking target would be, at one point.
    pub fn has_in_view(&self, point: Vec3, light: f32) -> bool {
        let range =
            Range::of(self.tuning, &Appearance::person(point, false, Gait::Walk, light), false);
        let offset = point - self.pose.position;
        self.view(offset, offset.length(), &range, false) == Verdict::Seen
    }

    /// A ray from this eye, by its sensor's rules.
    pub fn ray(&self, stage: SpaceId, to: Vec3, ends: [Option<Body>; 2]) -> Ray {
        Ray {
            ends,
            blocked_by_characters: self.tuning.blocked_by_characters,
            ..Ray::new(stage, self.pose.position, to, self.tuning.sight_mask)
        }
    }

    fn view(&self, offset: Vec3, distance: f32, range: &Range, was_seen: bool) -> Verdict {
        if distance <= range.close {
            Verdict::Seen
        } else if distance <= range.metres() {
            let grace = if was_seen { CONE_GRACE } else { 0.0 };
            OffCone::of(self.tuning, &self.pose, offset, grace)
                .map_or(Verdict::Seen, Verdict::OutsideCone)
        } else {
            Verdict::OutOfRange
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::EYE;

    fn look(feet: Vec3, was_seen: bool, wall_height: f32) -> Sighting {
        let eye = Eye { tuning: &SensorTuning::default(), pose: EYE };
        let target = Appearance::person(feet, false, Gait::Walk, 1.0);
        eye.look(&target, Attention { was_seen, ..Default::default() }, |point| {
            (point.y < wall_height).then(|| "Wall".into())
        })
    }

    #[test]
    fn sees_what_is_in_range_and_in_the_cone_or_close_behind() {
        let verdict = |z: f32| look(Vec3::Z * z, false, 0.0).verdict;
        assert_eq!(
            [-17.0, -19.0, 2.0].map(verdict),
            [Verdict::Seen, Verdict::OutOfRange, Verdict::Seen]
        );
        assert!(matches!(verdict(5.0), Verdict::OutsideCone(_)));
    }

    #[test]
    fn keeps_seeing_a_little_beyond_its_range() {
        assert!(
            look(Vec3::Z * -18.5, true, 0.0).is_seen()
                && !look(Vec3::Z * -18.5, false, 0.0).is_seen()
        );
    }

    #[test]
    fn a_low_wall_leaves_one_ray_and_a_high_one_none() {
        assert_eq!(look(Vec3::Z * -8.0, false, 1.4).exposure(), 1.0 / 3.0);
        assert_eq!(look(Vec3::Z * -8.0, false, 2.0).verdict, Verdict::Blocked);
    }
}
