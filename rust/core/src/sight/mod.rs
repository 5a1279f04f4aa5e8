//! Whether an eye sees a target, and why.

mod cone;
mod explanation;
mod range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use cone::OffCone;
pub use explanation::Explanation;
pub use range::Range;

use crate::target::{Appearance, Gait};
use crate::tuning::SensorTuning;
use crate::{Name, Pose, Ray};

/// A seen target stays seen this far beyond a range, so that signals do not flicker.
const RANGE_GRACE: f32 = 1.05;
/// The same, in degrees outside the cone.
const CONE_GRACE: f32 = 5.0;
/// A guard who watched a target hide only needs to see the locker, which is at most this deep.
const HIDING_PLACE_DEPTH: f32 = 0.75;

/// The first test that a target failed, or that it passed them all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Seen,
    Concealed,
    OutOfRange,
    OutsideCone(OffCone),
    Blocked,
}

/// What became of the ray to one sight point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RayResult {
    /// It could not have changed the outcome.
    #[default]
    NotCast,
    Clear,
    Blocked(Name),
}

/// One look at one target, with everything that decided it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub verdict: Verdict,
    /// Where the target stood.
    pub feet: Vec3,
    /// From the eye to the chest.
    pub distance: f32,
    pub range: Range,
    pub light: f32,
    pub gait: Gait,
    /// Seen within the instant range.
    pub instant: bool,
    /// To the head, chest and feet.
    pub rays: [RayResult; 3],
}

impl Sighting {
    pub fn is_seen(&self) -> bool {
        self.verdict == Verdict::Seen
    }

    /// The share of its rays that are clear.
    pub fn exposure(&self) -> f32 {
        self.rays.iter().filter(|ray| **ray == RayResult::Clear).count() as f32 / 3.0
    }

    /// 0 at the close range, 1 at the range that applies now.
    pub fn farness(&self) -> f32 {
        let depth = self.range.metres() - self.range.close;
        if depth > 0.0 { ((self.distance - self.range.close) / depth).clamp(0.0, 1.0) } else { 0.0 }
    }
}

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
    pub fn ray(&self, stage: crate::Stage, to: Vec3, ends: [Option<crate::Body>; 2]) -> Ray {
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
