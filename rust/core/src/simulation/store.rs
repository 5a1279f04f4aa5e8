//! Every part in a world, and the links that join parts into guards.

use slotmap::DenseSlotMap;

use super::scheduler::Scheduler;
use crate::awareness::{Awareness, Vigilance};
use crate::brain::Brain;
use crate::brain::context::Shared;
use crate::door::Door;
use crate::event::Event;
use crate::evidence::Evidence;
use crate::faction::{FactionNames, Relations};
use crate::guard::{Allegiance, Guard};
use crate::ids::{
    AwarenessId, BrainId, DoorId, EvidenceId, MoverId, Name, PartId, SensorId, TargetId,
};
use crate::movement::Mover;
use crate::sensor::Sensor;
use crate::target::Target;

pub(crate) type Sensors = Scheduler<SensorId, Sensor>;
pub(crate) type Awarenesses = Scheduler<AwarenessId, Awareness>;
pub(crate) type Guards = Scheduler<BrainId, Guard>;
pub(crate) type Targets = DenseSlotMap<TargetId, Target>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub sensors: Sensors,
    pub awarenesses: Awarenesses,
    pub guards: Guards,
    pub movers: DenseSlotMap<MoverId, Mover>,
    pub targets: Targets,
    pub evidence: DenseSlotMap<EvidenceId, Evidence>,
    pub doors: DenseSlotMap<DoorId, Door>,
    pub factions: FactionNames,
    pub relations: Relations,
}

impl Store {
    pub fn brain(&self, id: BrainId) -> Option<&Brain> {
        Some(&self.guards.get(id)?.brain)
    }

    pub fn brain_mut(&mut self, id: BrainId) -> Option<&mut Brain> {
        Some(&mut self.guards.get_mut(id)?.brain)
    }

    /// Wakes its brain too, whose thresholds it holds.
    pub fn awareness_mut(&mut self, id: AwarenessId) -> Option<&mut Awareness> {
        let awareness = self.awarenesses.get_mut(id)?;
        self.guards.wake(awareness.brain.unwrap_or_default());
        Some(awareness)
    }

    pub fn awareness_of(&self, guard: BrainId) -> Option<&Awareness> {
        self.awarenesses.get(self.brain(guard)?.awareness?)
    }

    pub fn awareness_fed_by(&self, sensor: SensorId) -> Option<&Awareness> {
        self.awarenesses.get(self.sensors.get(sensor)?.awareness?)
    }

    pub fn vigilance_of(&self, sensor: SensorId) -> Vigilance {
        self.awareness_fed_by(sensor).map(|it| it.vigilance).unwrap_or_default()
    }

    pub fn first_sensor(&self, guard: BrainId) -> Option<SensorId> {
        self.awareness_of(guard)?.sensors.first().copied()
    }

    pub fn faction_of(&self, guard: BrainId) -> Option<&Name> {
        Some(self.guards.get(guard)?.faction.given(self.awareness_of(guard), &self.sensors))
    }

    /// The guard that would act now on what a sensor senses.
    pub fn guard_behind(&self, sensor: SensorId) -> Option<BrainId> {
        let awareness = self.awareness_fed_by(sensor)?;
        awareness.place.running_on()?;
        awareness.brain.filter(|id| self.brain(*id).is_some_and(Brain::is_thinking))
    }

    /// Has an awareness read its sensors again.
    pub fn mark_dirty(&mut self, awareness: Option<AwarenessId>) {
        if let Some(awareness) = awareness.and_then(|id| self.awarenesses.get_mut(id)) {
            awareness.has_news = true;
        }
    }

    pub fn connect_sensor(&mut self, id: SensorId, new: Option<AwarenessId>) {
        let Some(sensor) = self.sensors.get_mut(id).filter(|it| it.awareness != new) else {
            return;
        };
        let old = std::mem::replace(&mut sensor.awareness, new);
        self.keep_faction(old);
        if let Some(old) = old.and_then(|old| self.awareness_mut(old)) {
            old.sensors.retain(|other| *other != id);
            old.has_news = true;
        }
        if let Some(new) = new.and_then(|new| self.awareness_mut(new)) {
            new.sensors.push(id);
            new.has_news = true;
        }
    }

    /// Does nothing more than disconnect the brain if another already acts on `new`.
    pub fn connect_brain(&mut self, id: BrainId, new: Option<AwarenessId>) {
        let Some(old) = self.brain(id).map(Brain::awareness).filter(|old| *old != new) else {
            return;
        };
        self.keep_faction(old);
        if let Some(old) = old.and_then(|old| self.awarenesses.get_mut(old)) {
            old.lose_brain();
        }
        let Some(Guard { brain, .. }) = self.guards.get_mut(id) else { return };
        brain.awareness = None;
        if let Some(awareness) = new.and_then(|new| self.awarenesses.get_mut(new))
            && awareness.brain.is_none()
        {
            awareness.brain = Some(id);
            awareness.hunted = brain.hunted();
            awareness.vigilance = brain.plan.vigilance(&brain.tuning);
            brain.awareness = new;
        }
    }

    /// A guard has one mover, so any that it had is disconnected.
    pub fn connect_mover(&mut self, id: MoverId, new: Option<BrainId>) {
        let Some(mover) = self.movers.get_mut(id).filter(|it| it.guard != new) else { return };
        let old = std::mem::replace(&mut mover.guard, new);
        if let Some(old) = old.and_then(|old| self.guards.get_mut(old)) {
            old.mover = None;
            old.brain.set_legs(Default::default());
        }
        let replaced = new.and_then(|new| self.guards.get_mut(new)?.mover.replace(id));
        if let Some(replaced) = replaced.and_then(|id| self.movers.get_mut(id)) {
            replaced.guard = None;
        }
        self.show_legs(id);
    }

    /// Tells a mover's brain how it gets about.
    pub fn show_legs(&mut self, id: MoverId) {
        if let Some((Some(guard), legs)) = self.movers.get(id).map(|it| (it.guard, it.legs()))
            && let Some(brain) = self.brain_mut(guard)
        {
            brain.set_legs(legs);
        }
    }

    /// Many are removed at once, since each removal of targets has to visit every sensor.
    pub fn remove(&mut self, parts: &[PartId], shared: &mut Shared) {
        let targets_before = self.targets.len();
        for part in parts {
            match *part {
                PartId::Sensor(id) => {
                    self.connect_sensor(id, None);
                    self.sensors.remove(id);
                }
                PartId::Awareness(id) => {
                    self.keep_faction(Some(id));
                    self.awareness_mut(id);
                    self.awarenesses.remove(id);
                }
                PartId::Brain(id) => {
                    self.connect_brain(id, None);
                    shared.claims.release_spots(id);
                    shared.beliefs.leave(id);
                    self.evidence
                        .remove(self.guards.get(id).and_then(|it| it.body).unwrap_or_default());
                    self.guards.remove(id);
                }
                PartId::Mover(id) => {
                    self.connect_mover(id, None);
                    self.movers.remove(id);
                }
                PartId::Target(id) => drop(self.targets.remove(id)),
                PartId::Evidence(id) => drop(self.evidence.remove(id)),
                PartId::Door(id) => drop(self.doors.remove(id)),
            }
        }
        if self.targets.len() < targets_before {
            self.lose_removed_targets(&mut shared.events);
        }
    }

    /// Sensors lose them at once. Guards who did not see them go remember them for as long as they would if they had hidden.
    fn lose_removed_targets(&mut self, events: &mut Vec<Event>) {
        self.guards.wake_all();
        let is_stale = |it: &Sensor| it.state.seen.iter().any(|id| !self.targets.contains_key(*id));
        let stale = self.sensors.in_order().filter(|(_, sensor)| is_stale(sensor));
        for id in stale.map(|(id, _)| id).collect::<Vec<_>>() {
            let Some(Sensor { state, awareness, .. }) = self.sensors.get_mut(id) else { continue };
            state.sightings.retain(|(target, _)| self.targets.contains_key(*target));
            state.note_who_is_seen(id, events);
            let awareness = *awareness;
            self.mark_dirty(awareness);
        }
    }

    /// Has the guard behind `awareness` remember its faction, before it may lose the sensor that gives it.
    fn keep_faction(&mut self, awareness: Option<AwarenessId>) {
        if let Some(id) = awareness.and_then(|id| self.awarenesses.get(id)?.brain)
            && let Some(faction) = self.faction_of(id).cloned()
            && let Some(guard) = self.guards.get_mut(id)
        {
            guard.faction = Allegiance(faction);
        }
    }
}
