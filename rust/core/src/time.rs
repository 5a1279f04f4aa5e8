//! Time, and timers that keep their pace at any tick rate.

/// Sums of ticks miss round numbers by a hair, which must not cost a whole tick.
const SLACK: f32 = 1e-4;

/// A moment or a length of time, in nanoseconds. Whole numbers add up the same in any order, so
/// neither sleeping nor saving moves a deadline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(i64);

impl Time {
    pub const AT_ONCE: Self = Self(i64::MIN);
    pub const NEVER: Self = Self(i64::MAX);

    pub fn plus(self, seconds: impl Into<f64>) -> Self {
        self.after(Self((seconds.into() * 1e9).round() as i64))
    }

    pub fn after(self, length: Self) -> Self {
        Self(self.0.saturating_add(length.0))
    }

    pub fn seconds_since(self, earlier: Self) -> f64 {
        self.0.saturating_sub(earlier.0) as f64 / 1e9
    }

    pub fn has_reached(self, deadline: Self) -> bool {
        self.0.saturating_add((SLACK * 1e9) as i64) >= deadline.0
    }
}

/// The time of one step. It notes every deadline that is checked, so its owner knows when to wake.
pub(crate) struct Clock {
    pub now: Time,
    /// The seconds that this step covers, which end at `now`.
    pub dt: f32,
    pub wake_at: Time,
}

impl Clock {
    pub fn new(now: Time, dt: f32) -> Self {
        Self { now, dt, wake_at: Time::NEVER }
    }

    /// Asks for another step in the next tick.
    pub fn stay_awake(&mut self) {
        self.wake_at = Time::AT_ONCE;
    }
}

/// A countdown that starts when it is first run. From then on, every step must run or pause it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Timer {
    Paused { seconds_left: f64 },
    Running { deadline: Time },
}

impl Default for Timer {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl Timer {
    pub fn new(seconds: impl Into<f64>) -> Self {
        Self::Paused { seconds_left: seconds.into() }
    }

    /// Returns whether it has run out.
    pub fn run(&mut self, clock: &mut Clock) -> bool {
        self.run_past(0.0, clock)
    }

    /// Runs it if `condition` holds, and pauses it if not. Returns whether it has run out.
    pub fn run_while(&mut self, condition: bool, clock: &mut Clock) -> bool {
        if !condition && matches!(self, Self::Running { .. }) {
            *self = Self::new(self.seconds_left(clock.now.plus(-clock.dt)));
        }
        condition && self.run(clock)
    }

    /// Uses it as a stopwatch. Returns whether `condition` has held for `seconds` without a break.
    pub fn has_held(&mut self, condition: bool, seconds: f32, clock: &mut Clock) -> bool {
        if !condition {
            *self = Self::default();
        }
        condition && self.run_past(seconds, clock)
    }

    /// The result is negative once it is overdue.
    pub fn seconds_left(&self, now: Time) -> f64 {
        match *self {
            Self::Paused { seconds_left } => seconds_left,
            Self::Running { deadline } => deadline.seconds_since(now),
        }
    }

    fn run_past(&mut self, overtime: f32, clock: &mut Clock) -> bool {
        let deadline = match *self {
            Self::Paused { seconds_left } => clock.now.plus(-clock.dt).plus(seconds_left),
            Self::Running { deadline } => deadline,
        };
        *self = Self::Running { deadline };
        let end = deadline.plus(overtime);
        let is_over = clock.now.has_reached(end);
        if !is_over {
            clock.wake_at = clock.wake_at.min(end);
        }
        is_over
    }
}

/// Counts `seconds` down, for things that run in every tick. Returns whether they have run out.
pub(crate) fn run_down(seconds: &mut f32, dt: f32) -> bool {
    *seconds -= dt;
    *seconds <= SLACK
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timer_starts_when_first_run_and_says_when_to_wake() {
        let mut timer = Timer::new(2.0);
        let mut clock = Clock::new(Time(0).plus(10.0), 0.5);
        assert!(!timer.run(&mut clock));
        assert_eq!(clock.wake_at, Time(0).plus(11.5));
        assert!(timer.run(&mut Clock::new(clock.wake_at, 0.5)));
    }

    #[test]
    fn a_paused_timer_keeps_what_it_had_left() {
        let mut timer = Timer::new(2.0);
        let at = |seconds: f32| Clock::new(Time(0).plus(seconds), 0.5);
        timer.run(&mut at(0.5));
        timer.run_while(false, &mut at(1.0));
        assert_eq!(timer.seconds_left(Time(0).plus(60.0)), 1.5);
    }

    #[test]
    fn a_stopwatch_starts_again_after_a_break() {
        let (mut watch, mut now) = (Timer::default(), Time(0));
        let held = [true, true, false, true, true, true].map(|condition| {
            now = now.plus(1.0);
            watch.has_held(condition, 3.0, &mut Clock::new(now, 1.0))
        });
        assert_eq!(held, [false, false, false, false, false, true]);
    }

    #[test]
    fn sixty_ticks_make_a_second() {
        let mut left = 1.0;
        assert_eq!((1..).find(|_| run_down(&mut left, 1.0 / 60.0)), Some(60));
    }
}
