//! Adding things to a world, joining them into guards, and taking them out again.

use super::World;
use super::sensors::Sensing;
use crate::awareness::Awareness;
use crate::brain::{Brain, Mind};
use crate::evidence::Evidence;
use crate::profile::Profile;
use crate::sensor::Sensor;
use crate::target::Target;
use crate::{AwarenessId, BrainId, Event, EvidenceId, Place, SensorId, TargetId};

/// The three parts of a whole guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuardIds {
    pub sensor: SensorId,
    pub awareness: AwarenessId,
    pub brain: BrainId,
}

macro_rules! accessors {
    ($($field:ident: $id:ty => $item:ty, $get:ident, $all:ident $(, $get_mut:ident)?;)+) => {$(
        pub fn $get(&self, id: $id) -> Option<&$item> {
            self.$field.get(id)
        }

        pub fn $all(&self) -> impl ExactSizeIterator<Item = ($id, &$item)> {
            self.$field.iter()
        }

        $(pub fn $get_mut(&mut self, id: $id) -> Option<&mut $item> {
            self.$field.get_mut(id)
        })?
    )+};
}

impl World {
    accessors! {
        sensors: SensorId => Sensor, sensor, sensors, sensor_mut;
        awarenesses: AwarenessId => Awareness, awareness, awarenesses;
        brains: BrainId => Brain, brain, brains, brain_mut;
        targets: TargetId => Target, target, targets, target_mut;
        evidence: EvidenceId => Evidence, evidence, all_evidence, evidence_mut;
    }

    pub fn awareness_mut(&mut self, id: AwarenessId) -> Option<&mut Awareness> {
        let awareness = self.awarenesses.get_mut(id)?;
        self.brains.wake(awareness.brain);
        Some(awareness)
    }

    /// A sensor, an awareness and a brain, joined and tuned, on the default stage.
    pub fn add_guard(&mut self, profile: &Profile) -> GuardIds {
        let ids = GuardIds {
            sensor: self.add_sensor(),
            awareness: self.add_awareness(),
            brain: self.add_brain(),
        };
        self.sensor_mut(ids.sensor).into_iter().for_each(|it| it.tuning = profile.sensor.clone());
        self.awareness_mut(ids.awareness)
            .into_iter()
            .for_each(|it| it.tuning = profile.awareness.clone());
        self.brain_mut(ids.brain).into_iter().for_each(|it| it.tuning = profile.brain.clone());
        self.connect_sensor(ids.sensor, Some(ids.awareness));
        self.connect_brain(ids.brain, Some(ids.awareness));
        ids
    }

    pub fn add_sensor(&mut self) -> SensorId {
        self.sensors.insert_with_key(|_| Sensor::default())
    }

    pub fn add_awareness(&mut self) -> AwarenessId {
        self.awarenesses.insert_with_key(|id| Awareness { id, ..Awareness::default() })
    }

    pub fn add_brain(&mut self) -> BrainId {
        self.brains.insert_with_key(|_| Brain::default())
    }

    pub fn add_target(&mut self) -> TargetId {
        self.targets.insert(Target::default())
    }

    pub fn add_evidence(&mut self) -> EvidenceId {
        self.evidence.insert(Evidence::default())
    }

    pub fn place_sensor(&mut self, id: SensorId, place: Place) {
        if self.sensors.get(id).is_some_and(|sensor| sensor.place != place)
            && let Some(sensor) = self.sensors.get_mut(id)
        {
            sensor.place = place;
            self.awarenesses.nudge(sensor.awareness);
        }
    }

    /// Makes `sensor` feed `awareness` and no other.
    pub fn connect_sensor(&mut self, id: SensorId, awareness: Option<AwarenessId>) {
        let relink = |mut sensor: Sensing| std::mem::replace(&mut sensor.awareness, awareness);
        let Some(old) = self.sensors.sensing(id).map(relink).filter(|old| *old != awareness) else {
            return;
        };
        if let Some(old) = old.and_then(|old| self.awarenesses.get_mut(old)) {
            old.sensors.retain(|fed_by| *fed_by != id);
            old.has_news = true;
        }
        if let Some(new) = awareness.and_then(|new| self.awarenesses.get_mut(new)) {
            new.sensors.push(id);
            new.has_news = true;
        }
    }

    /// Makes `brain` act on `awareness`, unless another brain already does.
    pub fn connect_brain(&mut self, id: BrainId, awareness: Option<AwarenessId>) {
        let Some(brain) = self.brains.get_mut(id).filter(|brain| brain.awareness != awareness)
        else {
            return;
        };
        if let Some(old) = brain.awareness.take().and_then(|old| self.awarenesses.get_mut(old)) {
            old.brain = None;
            old.follow(&Mind::default());
        }
        if let Some(new) = awareness
            .and_then(|new| self.awarenesses.get_mut(new))
            .filter(|new| new.brain.is_none())
        {
            (new.brain, brain.awareness) = (Some(id), awareness);
            new.follow(&brain.mind);
        }
    }

    pub fn remove_sensor(&mut self, id: SensorId) {
        self.connect_sensor(id, None);
        self.sensors.remove(id);
    }

    pub fn remove_awareness(&mut self, id: AwarenessId) {
        self.brains.wake(self.awarenesses.get(id).and_then(Awareness::brain));
        self.awarenesses.remove(id);
    }

    pub fn remove_brain(&mut self, id: BrainId) {
        self.connect_brain(id, None);
        self.shared.claims.release(id);
        self.brains.remove(id);
    }

    /// Sensors lose it at once. Guards remember it for as long as they would if it had hidden.
    pub fn remove_target(&mut self, id: TargetId) {
        self.targets.remove(id);
        // So that each finds out at once if it has lost its own.
        self.brains.wake_all();
        for (sensor_id, sensor) in
            self.sensors.all_mut().iter_mut().filter(|(_, it)| it.can_see(id))
        {
            sensor.state.seen.retain(|seen| *seen != id);
            sensor.state.sightings.retain(|(target, _)| *target != id);
            self.shared.events.push(Event::TargetLost(sensor_id, id));
            self.awarenesses.nudge(sensor.awareness);
        }
    }

    pub fn remove_evidence(&mut self, id: EvidenceId) {
        self.evidence.remove(id);
    }
}
