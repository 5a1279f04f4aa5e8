//! Noises that have been heard, on their way to the guards who heard them.
//!
//! A guard's reaction costs far more than its hearing, so a bang in a crowd arrives over a few ticks.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::SensorId;
use crate::hearing::Noise;

/// This many arrive in one tick, or as many more as it takes for none to be later than `LONGEST_WAIT`.
pub(super) const AT_ONCE: usize = 256;
/// In seconds. It is less than a look.
const LONGEST_WAIT: f32 = 0.06;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arrivals {
    /// In turn.
    pub waiting: VecDeque<(SensorId, Noise)>,
    /// How many arrive in each tick until none is left.
    pace: usize,
}

impl Arrivals {
    /// How many are to arrive in this tick.
    pub(super) fn share(&mut self, dt: f32) -> usize {
        let ticks = ((LONGEST_WAIT / dt) as usize).saturating_add(1);
        let pace = self.pace.max(self.waiting.len().div_ceil(ticks)).max(AT_ONCE);
        self.pace = if pace < self.waiting.len() { pace } else { 0 };
        pace.min(self.waiting.len())
    }
}
