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
    /// The close range, below which it never falls.
    pub close: f32,
}

impl Range {
    /// Crouching and standing still do not help a `hunted` target. Darkness does.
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
            close: tuning.close_range,
        }
    }

    /// The most metres for any target whose `range_scale` is 1.
    pub(crate) fn longest(tuning: &SensorTuning) -> f32 {
        let light = tuning.range_in_dark.max(tuning.range_in_light);
        let gait = tuning.range_still.max(tuning.range_running).max(1.0);
        (tuning.sight_range * light * tuning.range_crouched.max(1.0) * gait).max(tuning.close_range)
    }

    pub(super) fn product(&self) -> f32 {
        self.base * self.light * self.posture * self.gait * self.scale
    }

    pub fn metres(&self) -> f32 {
        self.product().max(self.close)
    }
}
