//! A light level smoothed over 0.2 s, so that a flicker or the edge of a shadow does not make it jump.

use super::reading::LightReading;
use crate::ids::Name;
use crate::time::run_down;

/// The time between measurements.
pub const MEASURE_INTERVAL: f32 = 0.05;
const SAMPLES: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LightMeter {
    /// The last few levels, oldest first, or `None` before the first measurement.
    pub levels: Option<[f32; SAMPLES]>,
    pub source: Option<Name>,
    pub until_measurement: f32,
}

impl LightMeter {
    pub fn update(&mut self, dt: f32, measure: impl FnOnce() -> LightReading) {
        if !run_down(&mut self.until_measurement, dt) {
            return;
        }
        self.until_measurement = (self.until_measurement + MEASURE_INTERVAL).max(0.0);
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_light_takes_four_measurements() {
        let mut meter = LightMeter::default();
        let levels = [0.0, 1.0, 1.0, 1.0, 1.0].map(|level| {
            meter.update(MEASURE_INTERVAL, || LightReading::even(level));
            meter.level()
        });
        assert_eq!(levels, [0.0, 0.25, 0.5, 0.75, 1.0]);
    }
}
