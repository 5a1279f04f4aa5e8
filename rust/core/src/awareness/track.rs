//! What a guard believes about one target.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ids::TargetId;
use crate::space::level;
use crate::tuning::AwarenessTuning;

/// A full meter.
pub const FULL: f32 = 100.0;
/// Two places at which a target was sensed show its heading if they are at most this many seconds apart.
const SAME_TRAIL: f32 = 3.5;

/// One meter, and the last known position that goes with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// `None` for what is nobody's: a thrown stone, a body.
    pub target: Option<TargetId>,
    /// From 0 to 100.
    pub value: f32,
    pub memory: Option<Memory>,
    /// What the sensors make of it now.
    pub view: Option<View>,
    /// The points a second in force since the last tick.
    pub(crate) rate: f32,
    /// The points that sight has added since the meter was last empty, and the time that took.
    pub(crate) raised: f32,
    pub(crate) raising_time: f32,
    /// The level way that it was last sensed to go. It grows to a length of 1 over that many metres.
    #[serde(default)]
    pub(crate) heading: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub position: Vec3,
    /// The time since it was last sensed.
    pub age: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Points a second, or infinite for at once.
    pub fill_rate: f32,
    /// From the nearest sensor that sees it.
    pub distance: f32,
}

impl Track {
    pub fn is_seen(&self) -> bool {
        self.view.is_some()
    }

    pub fn is_full(&self) -> bool {
        self.value >= FULL
    }

    pub fn position(&self) -> Option<Vec3> {
        self.memory.map(|memory| memory.position)
    }

    /// The time until the meter is full at the present rate.
    pub fn seconds_to_full(&self) -> Option<f32> {
        let rate = self.view?.fill_rate;
        if self.is_full() { Some(0.0) } else { (rate > 0.0).then(|| (FULL - self.value) / rate) }
    }

    pub(super) fn remember(&mut self, position: Vec3) {
        self.heading = match self.memory {
            Some(last) if last.age <= SAME_TRAIL => {
                (self.heading + level(position - last.position)).clamp_length_max(1.0)
            }
            _ => Vec3::ZERO,
        };
        self.memory = Some(Memory { position, age: 0.0 });
    }

    /// Whether the next `dt` of sight would carry the meter up to `threshold`.
    pub(super) fn will_cross(&self, threshold: f32, dt: f32) -> bool {
        self.value < threshold && self.value + self.rate * dt >= threshold
    }

    pub(super) fn advance(&mut self, dt: f32, tuning: &AwarenessTuning) {
        match self.view {
            Some(view) if view.fill_rate.is_infinite() => {
                self.value = FULL;
                self.forget_fill();
            }
            // The time before a look is counted at the rate from before it, so nobody is noticed early.
            Some(_) if self.rate > 0.0 && !self.is_full() => {
                let value = (self.value + self.rate * dt).min(FULL);
                self.raised += value - self.value;
                self.raising_time += (value - self.value) / self.rate;
                self.value = value;
            }
            Some(_) => {}
            None => self.value = (self.value - self.drain_rate(tuning) * dt).max(0.0),
        }
        self.rate =
            self.view.map(|view| view.fill_rate).filter(|rate| rate.is_finite()).unwrap_or(0.0);
        if self.value == 0.0 {
            self.forget_fill();
        }
    }

    fn forget_fill(&mut self) {
        self.raised = 0.0;
        self.raising_time = 0.0;
    }

    fn drain_rate(&self, tuning: &AwarenessTuning) -> f32 {
        let filled_at = if self.raising_time > 0.0 {
            self.raised / self.raising_time
        } else {
            tuning.slowest_rate()
        };
        filled_at * tuning.drain_ratio
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::assert_near;

    #[test]
    fn a_meter_drains_at_half_the_rate_at_which_it_filled() {
        let mut track =
            Track { view: Some(View { fill_rate: 40.0, distance: 5.0 }), ..Track::default() };
        let tuning = AwarenessTuning::default();
        (0..3).for_each(|_| track.advance(1.0, &tuning));
        assert_eq!(track.value, 80.0, "the time before the first look does not count");
        track.view = None;
        track.advance(1.0, &tuning);
        assert_near(track.value, 60.0, 1e-4);
    }
}
