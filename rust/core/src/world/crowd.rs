//! The short cuts that a crowd takes. None changes an outcome, unless a guard outruns `TOP_SPEED`.

use super::World;
use crate::brain::{Brain, Call, State};

/// Up to this many sensors take no short cuts, so that every explanation is complete and current.
const CROWD: usize = 64;
/// Faster than any guard, for judging how far one may have gone since its position was read.
pub(crate) const TOP_SPEED: f32 = 12.0;
/// No position is trusted for longer, which bounds how late a guard is after being teleported.
pub(super) const LONGEST_TRUST: f32 = 1.0;

impl World {
    pub(super) fn is_crowd(&self) -> bool {
        self.sensors.len() > CROWD
    }
}

impl Brain {
    /// Whether any of `calls` could have reached it, judged without asking where it is.
    pub(super) fn may_hear(&self, calls: &[Call]) -> bool {
        let (Some((feet, age)), false) = (self.last_located(), self.state() == State::Alert) else {
            return true;
        };
        let reaches = |call: &Call| {
            call.from.distance_squared(feet) <= (call.radius + TOP_SPEED * age).powi(2)
        };
        age > LONGEST_TRUST || calls.iter().any(reaches)
    }
}
