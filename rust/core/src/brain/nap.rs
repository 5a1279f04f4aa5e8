//! Letting a guard that is only waiting sleep through its ticks.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Brain, Mind, State};

/// All that a sleeping brain touches in a tick, so that a thousand of them cost next to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Nap {
    left: f32,
    /// The time that it has yet to catch up on.
    slept: f32,
}

impl Brain {
    pub(crate) fn naps_through(&mut self, dt: f32) -> bool {
        let nap = &mut self.mind.nap;
        // It wakes a tick early, so that its pause ends when it would have anyway.
        let sleeps = nap.left > 2.0 * dt;
        if sleeps {
            (nap.left, nap.slept) = (nap.left - dt, nap.slept + dt);
        }
        sleeps
    }

    /// Anything that touches a brain must do this.
    pub(crate) fn wake(&mut self) {
        self.mind.wake();
    }

    /// Where it was when last asked, and how long ago that was.
    pub(crate) fn last_located(&self) -> Option<(Vec3, f32)> {
        self.mind.feet.map(|feet| (feet.position, self.mind.feet_age + self.mind.nap.slept))
    }
}

impl Mind {
    pub(super) fn wake(&mut self) {
        self.nap.left = 0.0;
    }

    pub(super) fn slept(&self) -> f32 {
        self.nap.slept
    }

    /// `dt`, and whatever it has slept through.
    pub(super) fn catch_up(&mut self, dt: f32) -> f32 {
        dt + std::mem::take(&mut self.nap).slept
    }

    pub(super) fn nap_if_idle(&mut self) {
        if self.state == State::Unaware && !self.gaze.is_sweeping() && self.dismissed.is_none() {
            self.nap.left = self.idle.pause_left();
        }
    }
}
