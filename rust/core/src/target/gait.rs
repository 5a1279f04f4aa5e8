//! Telling still from walking from running.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::time::run_down;

const STILL_BELOW: f32 = 0.2;
const TELEPORT_ABOVE: f32 = 30.0;
const DROP_DELAY: f32 = 0.3;
/// A game that moves its player less often than physics ticks leaves gaps shorter than this.
const LONGEST_GAP: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gait {
    #[default]
    Still,
    Walk,
    Run,
}

impl Gait {
    pub fn word(self) -> &'static str {
        match self {
            Self::Still => "still",
            Self::Walk => "walking",
            Self::Run => "running",
        }
    }
}

/// Measures gait from movement. It rises at once and drops after a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GaitMeter {
    pub gait: Gait,
    /// What the latest movement amounts to, before the delay.
    pub latest: Gait,
    pub until_drop: f32,
    /// The seconds since it last moved.
    pub gap: f32,
}

impl GaitMeter {
    pub fn update(&mut self, moved: Vec3, dt: f32, running_speed: f32) {
        // Height is left out, so that a lift or a jump on the spot is not running.
        let metres = moved.xz().length();
        if metres > 0.0 {
            let seconds = if self.gap <= LONGEST_GAP && self.latest != Gait::Still {
                self.gap + dt
            } else {
                dt
            };
            self.latest = match metres / seconds {
                speed if !(STILL_BELOW..=TELEPORT_ABOVE).contains(&speed) => Gait::Still,
                // Rounding in positions must not decide a speed that is set exactly on the line.
                speed if speed >= running_speed * 0.999 => Gait::Run,
                _ => Gait::Walk,
            };
            self.gap = 0.0;
        } else {
            self.gap += dt;
            if self.gap > LONGEST_GAP {
                self.latest = Gait::Still;
            }
        }
        let moving_as_fast = metres > 0.0 && self.latest >= self.gait;
        if moving_as_fast || run_down(&mut self.until_drop, dt) {
            self.gait = self.latest;
            self.until_drop = DROP_DELAY;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gait_rises_at_once_drops_after_a_moment_and_ignores_a_teleport() {
        let mut meter = GaitMeter::default();
        let gaits = [4.0, 1.5, 1.5, 1.5, 900.0, 0.0, 0.0].map(|speed| {
            meter.update(Vec3::X * speed * 0.1, 0.1, 3.5);
            meter.gait
        });
        assert_eq!(
            gaits,
            [Gait::Run, Gait::Run, Gait::Run, Gait::Walk, Gait::Walk, Gait::Walk, Gait::Still]
        );
    }
}
