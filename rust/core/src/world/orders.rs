//! What a game can tell a guard. Each takes effect at once; a disabled brain heeds only a reset, and
//! a replica nothing.

use glam::Vec3;

use super::World;
use crate::brain::Turn;
use crate::log::Note;
use crate::{BrainId, Name, TargetId};

impl World {
    /// The guard was hurt from `from`, by a target or by something that only has a `name`.
    pub fn report_damage(
        &mut self,
        id: BrainId,
        attacker: Option<TargetId>,
        name: Option<Name>,
        from: Vec3,
    ) {
        if from.is_finite() {
            self.order(id, |turn| turn.take_damage(attacker, name, from));
        }
    }

    pub fn report_damage_dealt(&mut self, id: BrainId, target: TargetId) {
        self.order(id, |turn| turn.deal_damage(target));
    }

    /// Sends the guard to look at a place, as a call would.
    pub fn investigate(&mut self, id: BrainId, place: Vec3) {
        if place.is_finite() {
            self.order(id, |turn| turn.obey(place));
        }
    }

    /// Back to Unaware, with empty meters and no memory.
    pub fn reset(&mut self, id: BrainId) {
        if self.brains.get(id).is_none_or(|brain| brain.place.replica) {
            return;
        }
        self.turn(id, |turn| turn.reset());
        // Whoever is still in sight must be noticed afresh.
        let awareness =
            self.brains.get(id).and_then(|brain| self.awarenesses.get_mut(brain.awareness?));
        if let Some(awareness) = awareness {
            awareness.has_news = false;
            self.arrivals.waiting.retain(|(sensor, _)| !awareness.sensors.contains(sensor));
            for sensor in &awareness.sensors {
                self.sensors
                    .sensing(*sensor)
                    .into_iter()
                    .for_each(|mut it| it.state.detours.clear());
            }
        }
    }

    /// Adds a game's own line to a guard's decision log.
    pub fn write_log(&mut self, id: BrainId, note: Note) {
        if let Some(brain) = self.brains.get_mut(id) {
            brain.log.write(self.shared.time, note);
        }
    }

    fn order(&mut self, id: BrainId, act: impl FnOnce(&mut Turn)) {
        if self.brains.get(id).is_some_and(|brain| brain.tuning.enabled && !brain.place.replica) {
            self.turn(id, act);
        }
    }
}
