//! Timers that keep their pace at any tick rate.

use serde::{Deserialize, Serialize};

/// Sums of ticks miss round numbers by a hair, which must not cost a whole tick.
const SLACK: f32 = 1e-4;

/// Counts `seconds` down, and says whether they have run out.
pub(crate) fn run_down(seconds: &mut f32, dt: f32) -> bool {
    *seconds -= dt;
    *seconds <= SLACK
}

/// A steady beat. A new one is due at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metronome {
    until_beat: f32,
}

impl Metronome {
    /// The `index`th of many, whose beats spread evenly over `interval` however many there are.
    pub fn staggered(index: usize, interval: f32) -> Self {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        Self { until_beat: (index as f64 * GOLDEN_RATIO).fract() as f32 * interval }
    }

    /// Whether a beat is due. It stays due until [`restart`](Self::restart).
    pub fn is_due(&mut self, dt: f32, interval: f32) -> bool {
        self.until_beat = self.until_beat.min(interval);
        run_down(&mut self.until_beat, dt)
    }

    pub fn restart(&mut self, interval: f32) {
        self.until_beat = (self.until_beat + interval).max(0.0);
    }

    pub fn beat(&mut self, dt: f32, interval: f32) -> bool {
        let due = self.is_due(dt, interval);
        if due {
            self.restart(interval);
        }
        due
    }

    pub fn overdue(&self) -> f32 {
        -self.until_beat
    }
}
