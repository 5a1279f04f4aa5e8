//! A light level smoothed over 0.2 s, so that a flicker or the edge of a shadow does not make it jump.

use serde::{Deserialize, Serialize};

use super::LightReading;
use crate::Name;
use crate::metronome::Metronome;

/// The time between measurements.
pub const MEASURE_INTERVAL: f32 = 0.05;
const SAMPLES: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LightMeter {
    /// Oldest first. `None` before the first measurement.
    levels: Option<[f32; SAMPLES]>,
    source: Option<Name>,
    measurements: Metronome,
}

impl LightMeter {
    pub fn update(&mut self, dt: f32, measure: impl FnOnce() -> LightReading) {
        if !self.measurements.beat(dt, MEASURE_INTERVAL) {
            return;
        }
        let reading = measure();
        let levels = self.levels.get_or_insert([reading.level; SAMPLES]);
        // A tick longer than the interval stands for several measurements.
        for _ in 0..((dt / MEASURE_INTERVAL).round() as usize).clamp(1, SAMPLES) {
            levels.rotate_left(1);
            levels[SAMPLES - 1] = reading.level;
        }
        self.source = reading.source;
    }

    pub fn level(&self) -> f32 {
        self.levels.map_or(0.0, |levels| levels.iter().sum::<f32>() / SAMPLES as f32)
    }

    pub fn source(&self) -> Option<&Name> {
        self.source.as_ref()
    }
}
