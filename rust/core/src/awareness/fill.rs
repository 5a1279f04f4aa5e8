//! How fast sight fills a meter, and what its level means.

use super::track::FULL;
use crate::sight::Sighting;
use crate::state::State;
use crate::target::Gait;
use crate::tuning::{AwarenessTuning, BrainTuning};

/// Anything quicker is no different from at once, and would make the drain instant too.
const AT_ONCE: f32 = 1e-3;
const PERIPHERAL_FILL: f32 = 0.5;

impl AwarenessTuning {
    /// Points a second that one sighting adds to the meter. Infinite means at once.
    pub fn fill_rate(&self, sighting: &Sighting) -> f32 {
        let seconds = self.fill_time
            + self.distance_delay * sighting.farness()
            + self.darkness_delay * (1.0 - sighting.light);
        let gait = if sighting.gait == Gait::Run { self.running_fill } else { 1.0 };
        if !sighting.is_seen() {
            0.0
        } else if sighting.instant || seconds < AT_ONCE {
            f32::INFINITY
        } else {
            let directness = if sighting.is_peripheral() { PERIPHERAL_FILL } else { 1.0 };
            FULL / seconds * sighting.exposure() * gait * directness
        }
    }

    /// The state that a meter stands for by itself.
    #[doc(hidden)]
    pub fn state_at(&self, meter: f32) -> State {
        if meter >= FULL {
            State::Alert
        } else if meter > 0.0 && meter >= self.suspicious_threshold {
            State::Suspicious
        } else {
            State::Unaware
        }
    }

    /// The meter at which sight makes a guard with this `brain` Alert.
    #[doc(hidden)]
    pub fn alert_threshold(&self, brain: &BrainTuning) -> f32 {
        if brain.startles { self.suspicious_threshold } else { FULL }
    }

    /// The slowest rate in full view. A guard whose sight always fills at once has none of its own,
    /// and takes the default.
    pub(crate) fn slowest_rate(&self) -> f32 {
        let seconds = self.fill_time + self.distance_delay + self.darkness_delay;
        if seconds < AT_ONCE { Self::default().slowest_rate() } else { FULL / seconds }
    }
}
