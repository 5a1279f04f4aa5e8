//! For how long a guard has been getting nowhere, and whether that is waiting.

use glam::Vec3;

use super::ground::Obstacle;

/// A guard that has been held up for this long is in a jam.
pub(crate) const JAMMED: f32 = 1.0;
/// Something that has not moved for this long has stopped. A game may move it less often than it ticks.
const STOPPED: f32 = 0.5;
/// Its velocity is averaged over about this many seconds, so that shuffling is no headway.
const SMOOTHING: f32 = 0.1;
/// Nobody waits longer than this for a thing that moves but never gets out of the way.
const LONGEST_WAIT: f32 = 20.0;
/// A guard that has been halted for this long says what by.
const BLOCKED: f32 = 0.75;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Holdup {
    pub velocity: Vec3,
    /// The seconds for which it has made little headway, and for which it has hardly moved at all.
    pub slowed: f32,
    pub halted: f32,
    /// The seconds for which it has waited since it last made headway.
    pub waited: f32,
    /// For how much longer what is in its way counts as moving.
    pub moves_for: f32,
    pub is_reported: bool,
}

impl Holdup {
    pub fn smooth(&mut self, velocity: Vec3, dt: f32) -> Vec3 {
        self.velocity = self.velocity.lerp(velocity, (dt / SMOOTHING).min(1.0));
        self.velocity
    }

    pub fn update(
        &mut self,
        is_slowed: bool,
        is_halted: bool,
        obstacle: Option<Obstacle>,
        dt: f32,
    ) {
        // A moment's headway in a jam must not start the count again.
        let count = |seconds: f32, goes_on| {
            if goes_on { seconds + dt } else { (seconds.min(2.0 * JAMMED) - 2.0 * dt).max(0.0) }
        };
        self.slowed = count(self.slowed, is_slowed);
        self.halted = count(self.halted, is_halted);
        self.moves_for = (self.moves_for - dt).max(0.0);
        if obstacle.is_some_and(|it| it.is_moving) {
            self.moves_for = STOPPED;
        }
        if self.slowed == 0.0 {
            (self.waited, self.is_reported) = (0.0, false);
        }
    }

    /// Returns whether it still has the patience.
    pub fn wait(&mut self, dt: f32) -> bool {
        self.waited += dt;
        self.halted = if self.waited <= LONGEST_WAIT { 0.0 } else { self.halted };
        self.waited <= LONGEST_WAIT
    }

    /// Returns true once for each time that it is blocked, before it is stuck.
    pub fn take_report(&mut self, stuck_time: f32) -> bool {
        let is_late = self.slowed - self.waited.min(LONGEST_WAIT) >= 0.75 * stuck_time;
        let is_due = !self.is_reported && (is_late || self.halted >= BLOCKED.min(stuck_time / 2.0));
        self.is_reported |= is_due;
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thing_that_moves_for_ever_is_waited_for_and_then_reported_once() {
        let (mut holdup, fan) = (Holdup::default(), Obstacle { body: None, is_moving: true });
        let reports: Vec<_> = (1..=120)
            .filter(|_| {
                holdup.update(true, true, Some(fan), 0.25);
                !holdup.wait(0.25) && holdup.take_report(2.0)
            })
            .collect();
        assert_eq!(reports, [83]);
    }
}
