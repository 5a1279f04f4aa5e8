//! When a cone measures its walls. That takes hundreds of rays, so cones take turns.

use std::sync::atomic::{AtomicU64, Ordering};

/// Seconds between sweeps for a sensor that stays put, which only has doors to keep up with.
const AT_REST: f32 = 0.3;
/// The longest that a cone which has moved, turned or grown waits for its turn.
const WHEN_STALE: f32 = 0.05;

/// A cone's place in the order of turns.
pub struct Turns(u64);

impl Default for Turns {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Turns {
    pub fn is_due(&self, tick: u64, ticks_per_second: f32, is_stale: bool) -> bool {
        let period =
            ((if is_stale { WHEN_STALE } else { AT_REST }) * ticks_per_second).round().max(1.0);
        (tick + self.0).is_multiple_of(period as u64)
    }
}
