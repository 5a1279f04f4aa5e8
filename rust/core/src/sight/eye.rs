//! One look: range, then the cone, then rays.

use glam::Vec3;

use super::cone::Bearing;
use super::range::Range;
use super::sighting::{Pass, RayResult, Sighting, Verdict};
use crate::ids::{Body, Name, SpaceId, View};
use crate::space::{Pose, Ray};
use crate::target::{Appearance, Gait};
use crate::tuning::SensorTuning;

/// A seen target stays seen this far beyond a range, so that signals do not flicker.
const RANGE_GRACE: f32 = 1.05;

/// It also stays seen this many degrees outside the cone.
const CONE_GRACE: f32 = 5.0;

/// A guard who watched a target hide only needs to see the locker, which is at most this deep.
const HIDING_PLACE_DEPTH: f32 = 0.75;

/// The whole width and height within which the close range is never shortened, in degrees.
const FRONT_WIDTH: f32 = 180.0;
const FRONT_HEIGHT: f32 = 120.0;
/// From the side, a guard cranes this many degrees: to straight up, and on while that is steep.
const CRANING: f32 = 180.0 - FRONT_HEIGHT / 2.0;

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

/// More of the same, which [`Attention`] cannot gain since programs spell it out in full.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Focus {
    /// The guard is looking up and down for this target.
    pub peers: bool,
    /// It was seen at the last look, but only out of the corner of the eye.
    pub was_peripheral: bool,
    /// It is touching the guard.
    pub touches: bool,
    /// The cone's width is upright, as it is in a side view.
    pub is_side_view: bool,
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
        obstacle: impl FnMut(Vec3) -> Option<Name>,
    ) -> Sighting {
        self.look_with(target, attention, Focus::default(), obstacle)
    }

    #[inline]
    pub(super) fn look_with(
        &self,
        target: &Appearance,
        attention: Attention,
        focus: Focus,
        obstacle: impl FnMut(Vec3) -> Option<Name>,
    ) -> Sighting {
        let mut sighting = self.size_up(target, attention.hunted);
        let focus = Focus { is_side_view: target.view == View::Side, ..focus };
        let distance = sighting.distance / if attention.was_seen { RANGE_GRACE } else { 1.0 };
        let within_instant =
            self.tuning.instant_range > 0.0 && distance <= self.tuning.instant_range;

        if target.concealed && !(attention.hunted && attention.was_seen) {
            sighting.verdict = Verdict::Concealed;
        } else if !within_instant {
            sighting.verdict = self.view(target.chest(), distance, &mut sighting, attention, focus);
        }
        if sighting.is_seen() && !(within_instant && self.tuning.instant_through_walls) {
            self.cast_rays(target, &mut sighting, attention.one_ray_is_enough, obstacle);
        }
        sighting.instant =
            sighting.is_seen() && within_instant && sighting.distance <= self.tuning.instant_range;
        sighting
    }

    /// The look at someone of whom it takes no notice.
    pub(crate) fn overlook(&self, target: &Appearance, pass: Pass) -> Sighting {
        let mut sighting = Sighting { verdict: Verdict::Concealed, ..self.size_up(target, false) };
        sighting.circumstances.pass = Some(pass);
        sighting
    }

    /// Whether a piece of evidence is in view: as a standing, walking target would be, at one point.
    /// It does not move, so the corner of the eye misses it.
    pub fn has_in_view(&self, point: Vec3, light: f32) -> bool {
        self.has_evidence_in_view(&Appearance::person(point, false, Gait::Walk, light), false)
    }

    /// The same for a `thing` whose point is at its feet, and which may be moving.
    pub(crate) fn has_evidence_in_view(&self, thing: &Appearance, is_moving: bool) -> bool {
        let (point, mut sighting) = (thing.feet, self.size_up(thing, false));
        sighting.gait = if is_moving { Gait::Walk } else { Gait::Still };
        let distance = point.distance(self.pose.position);
        self.view(point, distance, &mut sighting, Attention::default(), Focus::default())
            == Verdict::Seen
    }

    /// Whether light from `point` falls on the eye rather than on the back of the head.
    pub(super) fn faces(&self, point: Vec3) -> bool {
        let width = FRONT_WIDTH.max(self.tuning.sight_angle).max(self.tuning.peripheral_angle);
        Bearing::of(&self.pose, point - self.pose.position).misses_width(width, 0.0).is_none()
    }

    /// A ray from this eye, by its sensor's rules.
    pub fn ray(&self, stage: SpaceId, to: Vec3, ends: [Option<Body>; 2]) -> Ray {
        self.ray_to(false, stage, to, ends)
    }

    /// The same, to someone who may be `crouching` behind low cover.
    pub fn ray_to(
        &self,
        crouching: bool,
        stage: SpaceId,
        to: Vec3,
        ends: [Option<Body>; 2],
    ) -> Ray {
        Ray {
            ends,
            blocked_by_characters: self.tuning.blocked_by_characters,
            ..Ray::new(stage, self.pose.position, to, self.tuning.mask_hiding(crouching))
        }
    }

    #[inline]
    fn size_up(&self, target: &Appearance, hunted: bool) -> Sighting {
        let distance = target.chest().distance(self.pose.position);
        Sighting::begin(target, distance, Range::of(self.tuning, target, hunted))
    }

    /// Whether `point` is in view, walls aside. What decided that is noted in `sighting`.
    fn view(
        &self,
        point: Vec3,
        distance: f32,
        sighting: &mut Sighting,
        attention: Attention,
        focus: Focus,
    ) -> Verdict {
        let (tuning, Sighting { range, circumstances, gait, .. }) = (self.tuning, sighting);
        if distance > range.metres() {
            return Verdict::OutOfRange;
        }
        let bearing = Bearing::of(&self.pose, point - self.pose.position);
        let grace = if attention.was_seen { CONE_GRACE } else { 0.0 };
        let is_steep = || bearing.misses_height(FRONT_HEIGHT, grace).is_some();
        let is_behind = tuning.close_range_behind < 1.0
            && !attention.hunted
            && !focus.touches
            && (bearing.misses_width(FRONT_WIDTH, grace).is_some()
                || bearing.above > 0.0 && is_steep());
        if is_behind {
            circumstances.is_behind = distance <= range.close;
            range.close *= tuning.close_range_behind;
        }
        if distance <= range.close {
            return Verdict::Seen;
        } else if distance > range.metres() {
            return Verdict::OutOfRange;
        }

        let off_height = bearing.misses_height(tuning.sight_angle_vertical, grace);
        circumstances.is_craning = off_height.is_some() && (attention.hunted || focus.peers);
        let off_height = off_height.filter(|_| !circumstances.is_craning);
        // Nearly straight up or down, there is no telling ahead from behind.
        let off_width = bearing
            .misses_width(tuning.sight_angle, if focus.was_peripheral { 0.0 } else { grace })
            .filter(|_| !(circumstances.is_craning && is_steep()));
        let Some(miss) = off_width.or(off_height) else { return Verdict::Seen };
        if focus.is_side_view && (attention.hunted || focus.peers) && miss.angle <= CRANING {
            circumstances.is_craning = true;
            return Verdict::Seen;
        }
        if off_height.is_none()
            && tuning.has_peripheral_vision()
            && bearing.misses_width(tuning.peripheral_angle, grace).is_none()
        {
            let reach = range.metres() * tuning.peripheral_range;
            circumstances.peripheral_range = Some(reach);
            if *gait != Gait::Still && distance <= reach {
                return Verdict::Seen;
            }
        }
        Verdict::OutsideCone(miss)
    }

    fn cast_rays(
        &self,
        target: &Appearance,
        sighting: &mut Sighting,
        one_is_enough: bool,
        mut obstacle: impl FnMut(Vec3) -> Option<Name>,
    ) {
        let eye = self.pose.position;
        let mut cast = |point: Vec3| {
            obstacle(if target.concealed {
                point.move_towards(eye, HIDING_PLACE_DEPTH)
            } else {
                point
            })
        };
        for (ray, point) in sighting.rays.iter_mut().zip(target.points_from(eye)) {
            *ray = cast(point).map_or(RayResult::Clear, RayResult::Blocked);
            if one_is_enough && *ray == RayResult::Clear {
                break;
            }
        }
        if sighting.exposure() == 0.0 {
            sighting.circumstances.shows_shoulder = self.tuning.sees_shoulders
                && target.view == View::In3D
                && target.shoulders(eye).into_iter().any(|point| cast(point).is_none());
            if !sighting.circumstances.shows_shoulder {
                sighting.verdict = Verdict::Blocked;
            }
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

    fn veteran_sees(feet: Vec3, gait: Gait, hunted: bool) -> bool {
        let tuning =
            SensorTuning { close_range_behind: 0.2, peripheral_angle: 160.0, ..Default::default() };
        let (target, attention) = (
            Appearance::person(feet, false, gait, 1.0),
            Attention { hunted, ..Default::default() },
        );
        Eye { tuning: &tuning, pose: EYE }.look(&target, attention, |_| None).is_seen()
    }

    #[test]
    fn only_the_hunted_are_noticed_close_behind_or_overhead() {
        for feet in [Vec3::Z, Vec3::new(0.0, 2.5, -0.5), Vec3::new(0.0, 6.0, 0.5)] {
            assert_eq!(
                [false, true].map(|hunted| veteran_sees(feet, Gait::Walk, hunted)),
                [false, true]
            );
        }
    }

    #[test]
    fn the_corner_of_the_eye_needs_movement_nearby() {
        let aside = Vec3::new(0.9, 0.0, -0.4);
        let looks = [(4.0, Gait::Walk), (4.0, Gait::Still), (9.0, Gait::Walk)];
        assert_eq!(
            looks.map(|(metres, gait)| veteran_sees(aside * metres, gait, false)),
            [true, false, false]
        );
    }
}
