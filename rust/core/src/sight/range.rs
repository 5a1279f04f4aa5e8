//! How far a sensor sees a particular target.

use glam::FloatExt;
use serde::{Deserialize, Serialize};

use crate::target::{Appearance, Gait};
use crate::tuning::SensorTuning;

/// A range, as the factors that make it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub base: f32,
    pub light: f32,
    pub posture: f32,
    pub gait: f32,
    /// The target's own `range_scale`.
    pub scale: f32,
    /// It is above 1 while the guard is cautious.
    #[serde(default = "one")]
    pub caution: f32,
    /// The close range, below which it never falls.
    pub close: f32,
}

fn one() -> f32 {
    1.0
}

impl Range {
    /// Crouching and standing still do not help a `hunted` target. Darkness does.
    #[inline]
    pub fn of(tuning: &SensorTuning, target: &Appearance, hunted: bool) -> Self {
        let unless_hunted = |factor: f32| if hunted { factor.max(1.0) } else { factor };
        Self {
            base: tuning.sight_range,
            light: tuning.range_in_dark.lerp(tuning.range_in_light, target.light),
            posture: if target.crouching { unless_hunted(tuning.range_crouched) } else { 1.0 },
            gait: match target.gait {
                Gait::Still => unless_hunted(tuning.range_still),
                Gait::Walk => 1.0,
                Gait::Run => tuning.range_running,
            },
            scale: target.range_scale,
            caution: target.caution,
            close: tuning.close_range,
        }
    }

    /// The furthest that a sensor sees any target whose `range_scale` times the caution is at most `scale`.
    /// Looks pass over whatever is further away, so each factor here must be at its largest.
    pub(crate) fn longest(tuning: &SensorTuning, scale: f32) -> f32 {
        let longest = Self {
            base: tuning.sight_range,
            light: tuning.range_in_dark.max(tuning.range_in_light),
            posture: tuning.range_crouched.max(1.0),
            gait: tuning.range_still.max(tuning.range_running).max(1.0),
            scale,
            caution: 1.0,
            close: tuning.close_range,
        };
        longest.metres().max(tuning.instant_range)
    }

    /// Every factor of the base range, with the word that explains it for a target in this light and gait.
    pub(super) fn factors(
        &self,
        light_level: f32,
        target_gait: Gait,
    ) -> impl Iterator<Item = (&'static str, f32)> {
        let Self { base: _, close: _, light, posture, gait, scale, caution } = *self;
        [
            (if light < 1.0 && light_level < 1.0 { "darkness" } else { "light" }, light),
            ("crouched", posture),
            (target_gait.word(), gait),
            ("range scale", scale),
            ("caution", caution),
        ]
        .into_iter()
    }

    pub(super) fn product(&self) -> f32 {
        self.factors(1.0, Gait::Walk).fold(self.base, |metres, (_, factor)| metres * factor)
    }

    /// The same, scaled down if it is longer than `limit`.
    #[doc(hidden)]
    pub fn at_most(self, limit: f32) -> Self {
        let share = (limit / self.product()).min(1.0);
        Self { scale: self.scale * share, close: self.close.min(limit), ..self }
    }

    pub fn metres(&self) -> f32 {
        self.product().max(self.close)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuning::{Limits, Tuning, Value};
    use glam::Vec3;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn factors_multiply_but_hiding_does_not_help_the_hunted() {
        let target = Appearance::person(Vec3::ZERO, true, Gait::Still, 0.0);
        let metres = |hunted| Range::of(&SensorTuning::default(), &target, hunted).metres();
        assert_eq!((metres(false), metres(true)), (18.0 * 0.6 * 0.5 * 0.6, 18.0 * 0.6));
    }

    #[test]
    fn no_range_is_longer_than_the_longest_whatever_the_tuning() {
        let config = ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        };
        let shares = proptest::collection::vec(0.0..=1.0_f64, SensorTuning::FIELDS.len());
        let gaits = prop::sample::select(vec![Gait::Still, Gait::Walk, Gait::Run]);
        proptest!(config, |(shares in shares, gait in gaits, flags in any::<[bool; 2]>(), light in 0.0..=1.0_f32, range_scale in 0.0..3.0_f32, height in -9.0..9.0_f32)| {
            let mut tuning = SensorTuning::default();
            for (field, share) in SensorTuning::FIELDS.iter().zip(shares) {
                if let Limits::Number(scale) = field.limits {
                    field.set(&mut tuning, Value::Number(scale.usual_max * share)).unwrap();
                }
            }
            let person = Appearance::person(Vec3::Y * height, flags[0], gait, light);
            let range = Range::of(&tuning, &Appearance { range_scale, ..person }, flags[1]);
            prop_assert!(range.metres() <= Range::longest(&tuning, range_scale) * 1.0001);
        });
    }
}
