//! Letting a guard sleep through the ticks in which only its timers would run.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mind, State, Turn};
use crate::awareness::Track;

/// More than any rounding in a timer, so that the tick in which one runs out is never slept through.
const MARGIN: f32 = 1e-3;
/// How long a guard in a crowd rests at its post before it sees whether its empty route has gained markers.
const LONG_REST: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Nap {
    /// Until the first of its timers runs out.
    left: f32,
    /// The time that its timers have yet to catch up on.
    slept: f32,
}

impl Nap {
    pub fn lasts_through(&mut self, dt: f32) -> bool {
        let sleeps = self.left > dt + MARGIN;
        if sleeps {
            (self.left, self.slept) = (self.left - dt, self.slept + dt);
        }
        sleeps
    }

    pub fn end(&mut self) {
        self.left = 0.0;
    }

    /// What remains of it once the timers have caught up.
    pub fn rest(&self) -> Self {
        Self { slept: 0.0, ..*self }
    }

    pub fn is_over(&self) -> bool {
        self.left <= 0.0
    }

    pub fn slept(&self) -> f32 {
        self.slept
    }
}

impl Mind {
    /// Runs its timers on by the time that it has slept.
    pub(crate) fn wake_from(&mut self, nap: Nap) {
        let seconds = nap.slept;
        if seconds <= 0.0 {
            return;
        }
        self.age_memories(seconds);
        let is_travelling = self.travel.is_some();
        self.travel.iter_mut().for_each(|travel| travel.pass_time(seconds));
        match self.state {
            // A save may hold a state that began after the nap did.
            _ if self.just_entered => {}
            State::Unaware => self.idle.pass_time(seconds),
            State::Suspicious => self.suspicion.pass_time(seconds, is_travelling),
            State::Alert => self.hunt.pass_time(seconds, is_travelling),
            State::Searching => {}
        }
    }

    /// Where it was when last asked, and how long ago that was.
    pub(crate) fn last_located(&self) -> Option<(Vec3, f32)> {
        self.feet.map(|feet| (feet.position, self.feet_age))
    }
}

impl Turn<'_> {
    /// The nap that it can take after thinking. A look, a stimulus or the game will cut it short.
    pub fn nap(&self, is_crowd: bool) -> Nap {
        let mind = &*self.mind;
        let is_watching = || self.own_track().is_some_and(Track::is_seen);
        let left = match mind.state {
            _ if mind.gaze.is_sweeping() => 0.0,
            State::Unaware if is_crowd && self.is_resting() => LONG_REST,
            State::Unaware => mind.idle.until_next_step(mind.travel.is_some()),
            State::Suspicious if is_crowd => self.until_suspicion_moves_on(),
            State::Alert if is_crowd && is_watching() => self.until_hunt_moves_on(),
            _ => 0.0,
        };
        Nap { left: mind.travel.map_or(left, |it| left.min(it.until_next_check())), slept: 0.0 }
    }
}
