//! Moving every meter on, and logging the looks that fed it.

use slotmap::DenseSlotMap;

use super::store::{Store, Targets};
use crate::awareness::{Awareness, Track};
use crate::brain::context::Shared;
use crate::ids::{AwarenessId, SensorId};
use crate::log::{Log, Note};
use crate::sensor::Sensor;
use crate::state::State;
use crate::time::Time;

/// `due` is working space.
pub(super) fn fill(store: &mut Store, shared: &mut Shared, due: &mut Vec<AwarenessId>, dt: f32) {
    let Store { awarenesses, guards, sensors, targets, .. } = store;
    awarenesses.list_due(due);
    for &id in &*due {
        let Some(awareness) = awarenesses.get_without_waking(id) else { continue };
        awareness.muted_for = (awareness.muted_for - dt).max(0.0);
        let is_running = awareness.place.running_on().is_some();
        if is_running {
            let (has_looked, was_calm) = (awareness.has_news, awareness.is_calm());
            let had_tracks = !awareness.tracks.is_empty();
            if has_looked {
                awareness.read(sensors, shared.ticks);
            }
            awareness.advance(dt, &mut shared.events);
            let guard = awareness.brain.unwrap_or_default();
            let mut concerns_brain = awareness.is_calm() != was_calm;
            if has_looked
                && let Some(guard) = guards.get_without_waking(guard)
                && guard.brain.is_thinking()
            {
                log_looks(&mut guard.brain.log, shared.time, awareness, sensors, targets);
                concerns_brain |= had_tracks
                    || !awareness.tracks.is_empty()
                    || guard.brain.state() != State::Unaware;
            }
            if concerns_brain {
                guards.wake(guard);
            }
        } else {
            awareness.announce(&mut shared.events);
        }
        if awareness.muted_for == 0.0 && (!is_running || awareness.is_still()) {
            awarenesses.sleep_until(id, Time::NEVER);
        }
    }
}

fn log_looks(
    log: &mut Log,
    time: f64,
    awareness: &Awareness,
    sensors: &DenseSlotMap<SensorId, Sensor>,
    targets: &Targets,
) {
    let own = awareness.sensors.iter().filter_map(|id| sensors.get(*id));
    let Some(sensor) = own.max_by_key(|sensor| sensor.looked_at_tick) else { return };
    for (target, sighting) in sensor.sightings() {
        let is_seen = awareness.track(Some(*target)).is_some_and(Track::is_seen);
        if !log.repeat_sight_answer(*target, is_seen) {
            let best = awareness.best_sighting(*target, sensors).unwrap_or(sighting);
            let name = targets.get(*target).map(|it| it.name.clone()).unwrap_or_default();
            log.write_sight_answer(time, *target, name, is_seen);
            log.write(time, Note::Look(Box::new(best.into())));
        }
    }
}
