//! Noises that have been heard, on their way to the guards who heard them.
//!
//! A guard's reaction costs far more than its hearing, so a bang in a crowd arrives over a few ticks.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::World;
use crate::SensorId;
use crate::hearing::{HeardNoise, Noise};
use crate::sensor::Sensor;

/// This many arrive in one tick, or as many more as it takes for none to be later than `LONGEST_WAIT`.
const AT_ONCE: usize = 256;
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
    /// Takes the sensors that have heard `noise`, each with its distance. If any must wait, the nearest go first.
    pub(super) fn add(&mut self, noise: &Noise, hearers: &mut Vec<(SensorId, f32)>) {
        if self.waiting.len() + hearers.len() > AT_ONCE {
            hearers.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        }
        self.waiting.extend(hearers.drain(..).map(|(id, _)| (id, noise.clone())));
    }

    /// How many are to arrive in this tick.
    fn share(&mut self, dt: f32) -> usize {
        let ticks = ((LONGEST_WAIT / dt) as usize).saturating_add(1);
        let pace = self.pace.max(self.waiting.len().div_ceil(ticks)).max(AT_ONCE);
        self.pace = if pace < self.waiting.len() { pace } else { 0 };
        pace.min(self.waiting.len())
    }
}

impl World {
    pub(super) fn deliver_arrivals(&mut self, dt: f32) {
        for _ in 0..self.arrivals.share(dt) {
            self.prefetch_hearers();
            let Some((id, noise)) = self.arrivals.waiting.pop_front() else { return };
            match self.sensors.get(id) {
                Some(sensor) if sensor.place.paused => self.arrivals.waiting.push_back((id, noise)),
                Some(sensor) if sensor.listens_to(&noise) => {
                    self.deliver(id, HeardNoise { arrives_from: noise.origin, noise })
                }
                _ => {}
            }
        }
    }

    /// Each part of a guard says where the next is, so they are asked for in stages.
    fn prefetch_hearers(&self) {
        let sensor = |ahead| Some(self.arrivals.waiting.get(ahead)?.0);
        let awareness = |ahead| self.sensors.watch(sensor(ahead)?)?.awareness;
        let brain = |ahead| self.awarenesses.get(awareness(ahead)?)?.brain;
        sensor(5)
            .into_iter()
            .filter_map(|id| self.sensors.get(id))
            .for_each(Sensor::prefetch_setup);
        awareness(5).into_iter().for_each(|id| self.awarenesses.prefetch(id));
        brain(3).into_iter().for_each(|id| self.brains.prefetch(id));
        brain(1)
            .and_then(|id| self.brains.get(id))
            .into_iter()
            .for_each(|it| it.log.prefetch_end());
    }
}
