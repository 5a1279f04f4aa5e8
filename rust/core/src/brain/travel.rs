//! Going somewhere: arriving, and noticing that it is getting nowhere.

use glam::Vec3;

use crate::carry::Carry;
use crate::space::{ARRIVAL_RADIUS, SAME_FLOOR, TOP_SPEED, level};
use crate::state::{Aim, MoveReason};
use crate::time::{Clock, Timer};

/// A flyer can reach any height, so it has arrived only this near to the right one.
const SAME_HEIGHT: f32 = 0.25;
/// Progress is getting this much nearer than ever before, or going a whole stride on a way round.
const GAIN: f32 = 0.1;
const STRIDE: f32 = 0.75;
/// Positions cost an engine call, so they are read only as often as arriving is possible.
const LONGEST_BETWEEN_CHECKS: f32 = 0.2;
/// A walk on which it has made no progress for this long is not one that a clock waits for.
const LONGEST_HALT: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Travel {
    pub to: Vec3,
    pub reason: MoveReason,
    pub aim: Option<Aim>,
    /// It runs, whatever the reason.
    pub runs: bool,
    /// How near it must get, across the floor.
    pub radius: f32,
    /// Where it last made progress, and the nearest that it has been.
    pub progress: Option<(Vec3, f32)>,
    pub until_stuck: Timer,
    pub until_check: Timer,
    /// For how long it has made no progress, with or without an excuse.
    pub halted_for: Timer,
}

#[derive(Debug, PartialEq)]
pub(super) enum Progress {
    Underway,
    Arrived,
    Stuck,
}

impl Travel {
    pub fn new(reason: MoveReason, to: Vec3, stuck_time: f32) -> Self {
        Self {
            to,
            reason,
            aim: None,
            runs: false,
            radius: ARRIVAL_RADIUS,
            progress: None,
            until_stuck: Timer::new(stuck_time),
            until_check: Timer::default(),
            halted_for: Timer::default(),
        }
    }

    /// The same walk, from the start.
    pub fn again(self, stuck_time: f32) -> Self {
        let Self { to, reason, aim, runs, radius, .. } = self;
        Self { aim, runs, radius, ..Self::new(reason, to, stuck_time) }
    }

    pub(super) fn is_making_headway(&mut self, clock: &mut Clock) -> bool {
        !self.halted_for.has_held(true, LONGEST_HALT, clock)
    }

    /// A destination that moves is the same walk, and its moving is not the guard's progress.
    pub fn redirect(&mut self, to: Vec3) {
        self.to = to;
        self.progress = self.progress.map(|(anchor, _)| (anchor, anchor.distance(to)));
    }

    pub fn excuse_delay(&mut self, stuck_time: f32) {
        self.until_stuck = Timer::new(stuck_time);
    }

    pub fn carry(&mut self, carry: Carry) {
        carry.point(&mut self.to);
        carry.points(self.progress.as_mut().map(|(anchor, _)| anchor));
    }

    pub(super) fn is_check_due(&mut self, clock: &mut Clock) -> bool {
        let is_out_of_time = self.until_stuck.run(clock);
        self.until_check.run(clock) || is_out_of_time
    }

    /// Judges a guard that is now at `feet`, and turns its `heading` the way that it has come.
    pub(super) fn check(
        &mut self,
        feet: Vec3,
        flies: bool,
        stuck_time: f32,
        heading: &mut Vec3,
        clock: &mut Clock,
    ) -> Progress {
        let distance = feet.distance(self.to);
        let (anchor, nearest) = self.progress.unwrap_or((feet, distance));
        let mut is_stuck = self.progress.is_some() && self.until_stuck.run(clock);
        self.progress = Some((anchor, nearest));
        if distance < nearest - GAIN || feet.distance(anchor) > STRIDE {
            *heading = level(feet - anchor).normalize_or(*heading);
            self.progress = Some((feet, distance.min(nearest)));
            self.excuse_delay(stuck_time);
            self.halted_for = Timer::default();
            is_stuck = false;
        }
        let soonest_arrival = (distance - self.radius) / TOP_SPEED;
        self.until_check = Timer::new(soonest_arrival.min(LONGEST_BETWEEN_CHECKS));
        let height = if flies { SAME_HEIGHT } else { SAME_FLOOR };
        if level(self.to - feet).length() <= self.radius && (self.to.y - feet.y).abs() <= height {
            Progress::Arrived
        } else if is_stuck {
            Progress::Stuck
        } else {
            Progress::Underway
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::Time;

    #[test]
    fn is_stuck_after_two_seconds_without_progress() {
        let (mut travel, mut heading) =
            (Travel::new(MoveReason::Post, Vec3::X * 9.0, 2.0), Vec3::Z);
        let mut check = |seconds: f32, x: f32| {
            let mut clock = Clock::new(Time::default().plus(seconds), 1.0);
            assert!(travel.is_check_due(&mut clock));
            travel.check(Vec3::X * x, false, 2.0, &mut heading, &mut clock)
        };
        let progress =
            [check(1.0, 0.0), check(2.0, 1.0), check(3.0, 1.0), check(4.0, 1.0), check(5.0, 8.6)];
        use Progress::*;
        assert_eq!(progress, [Underway, Underway, Underway, Stuck, Arrived]);
        assert_eq!(heading, Vec3::X);
    }
}
