//! Telling still from walking from running.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::metronome::run_down;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct GaitMeter {
    pub gait: Gait,
    /// What the latest movement amounts to, before the delay.
    pub latest: Gait,
    until_drop: f32,
    gap: f32,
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
