//! A world's sensors, kept so that a tick never touches one that has nothing to look at or hear.

use std::ops::{Deref, DerefMut};

use glam::Vec3;
use slotmap::DenseSlotMap;

use super::paired::Paired;
use crate::metronome::Metronome;
use crate::sensor::{Sensor, SensorState};
use crate::sight::Range;
use crate::{AwarenessId, SensorId};

/// One that is not known to be working has no watch.
pub(super) type Sensors = Paired<SensorId, Sensor, Option<Watch>>;

/// All that a tick needs to know of a working sensor. While it lasts, it keeps the time of the next look.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    looks: Metronome,
    interval: f32,
    pub awareness: Option<AwarenessId>,
    /// Where it was when last asked.
    pub position: Option<Vec3>,
    looked_at_tick: u64,
    pub is_alone: bool,
    /// It sees nothing of ordinary `range_scale` that is further away.
    pub longest_sight: f32,
    pub hearing_radius: f32,
}

impl Watch {
    fn of(sensor: &Sensor, looks: Metronome) -> Self {
        Self {
            looks,
            interval: sensor.tuning.sense_interval,
            awareness: sensor.awareness,
            position: sensor.state.eye.map(|eye| eye.position),
            looked_at_tick: sensor.looked_at_tick,
            is_alone: sensor.state.is_alone,
            longest_sight: Range::longest(&sensor.tuning).max(sensor.tuning.instant_range),
            hearing_radius: sensor.tuning.hearing_radius,
        }
    }

    fn restart_clock(&mut self) {
        self.looks.restart(self.interval);
    }

    /// Seconds since its last look.
    pub fn age(&self, ticks: u64, dt: f32) -> f32 {
        ticks.saturating_sub(self.looked_at_tick) as f32 * dt
    }

    /// The intervals since its last look.
    pub fn wait(&self, dt: f32) -> f32 {
        1.0 + self.looks.overdue() / self.interval.max(dt)
    }
}

/// A sensor that is being changed. Its watch is brought up to date afterwards.
pub(super) struct Sensing<'a> {
    sensor: &'a mut Sensor,
    watch: &'a mut Option<Watch>,
}

impl Deref for Sensing<'_> {
    type Target = Sensor;

    fn deref(&self) -> &Sensor {
        self.sensor
    }
}

impl DerefMut for Sensing<'_> {
    fn deref_mut(&mut self) -> &mut Sensor {
        self.sensor
    }
}

impl Drop for Sensing<'_> {
    fn drop(&mut self) {
        if let Some(watch) = self.watch {
            *watch = Watch::of(self.sensor, watch.looks);
        }
    }
}

fn end_watch(state: &mut SensorState, watch: Option<Watch>) {
    state.looks = watch.map(|it| it.looks).or(state.looks);
}

impl Sensors {
    /// For any change at all. Its next look is never skipped.
    pub fn get_mut(&mut self, id: SensorId) -> Option<&mut Sensor> {
        let (sensor, watch) = self.pair_mut(id)?;
        end_watch(&mut sensor.state, watch.take());
        sensor.state.is_alone = false;
        Some(sensor)
    }

    pub fn all_mut(&mut self) -> &mut DenseSlotMap<SensorId, Sensor> {
        self.dissolve(|sensor, watch| end_watch(&mut sensor.state, watch))
    }

    /// For a change in what it has sensed, which leaves it working as it was.
    pub fn sensing(&mut self, id: SensorId) -> Option<Sensing<'_>> {
        self.pair_mut(id).map(|(sensor, watch)| Sensing { sensor, watch })
    }

    /// Those that were working when this tick's looks began, in order.
    pub fn watches(&self) -> impl Iterator<Item = (SensorId, &Watch)> {
        self.pairs().filter_map(|(id, _, watch)| Some((id, watch.as_ref()?)))
    }

    pub fn watch(&self, id: SensorId) -> Option<&Watch> {
        self.summary(id)?.as_ref()
    }

    /// Runs every clock on. `is_needed` says of each look that is due whether to list it or to count
    /// it as done. A sensor that is not at work goes to `off_duty`.
    pub fn run_clocks(
        &mut self,
        dt: f32,
        due: &mut Vec<SensorId>,
        mut is_needed: impl FnMut(&Sensor, &Watch) -> bool,
        mut off_duty: impl FnMut(SensorId, &mut Sensor),
    ) {
        let mut working = 0;
        for (id, sensor, watch) in self.pairs_mut() {
            if watch.is_none() && sensor.working_on().is_some() {
                let first = Metronome::staggered(working, sensor.tuning.sense_interval);
                let looks = *sensor.state.looks.get_or_insert(first);
                *watch = Some(Watch::of(sensor, looks));
            }
            let Some(watch) = watch else {
                off_duty(id, sensor);
                continue;
            };
            working += 1;
            if !watch.looks.is_due(dt, watch.interval) {
                continue;
            }
            if is_needed(sensor, watch) { due.push(id) } else { watch.restart_clock() }
        }
    }

    pub fn restart_clock(&mut self, id: SensorId) {
        self.pair_mut(id)
            .and_then(|(_, it)| it.as_mut())
            .into_iter()
            .for_each(Watch::restart_clock);
    }

    pub fn state_to_save(&self, id: SensorId) -> SensorState {
        let mut state = self[id].state.clone();
        end_watch(&mut state, self.watch(id).copied());
        state
    }
}
