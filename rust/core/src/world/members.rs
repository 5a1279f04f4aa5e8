//! Adding things to a world, joining them into guards, and taking them out again.

use super::World;
use crate::awareness::Awareness;
use crate::brain::{Brain, State};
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
    ($($field:ident: $id:ty => $item:ty, $get:ident, $get_mut:ident, $all:ident $(, $on_change:path)?;)+) => {$(
        pub fn $get(&self, id: $id) -> Option<&$item> {
            self.$field.get(id)
        }

        pub fn $get_mut(&mut self, id: $id) -> Option<&mut $item> {
            let item = self.$field.get_mut(id)?;
            $($on_change(item);)?
            Some(item)
        }

        pub fn $all(&self) -> impl ExactSizeIterator<Item = ($id, &$item)> {
            self.$field.iter()
        }
    )+};
}

impl World {
    accessors! {
        sensors: SensorId => Sensor, sensor, sensor_mut, sensors, Sensor::unsettle;
        awarenesses: AwarenessId => Awareness, awareness, awareness_mut, awarenesses;
        brains: BrainId => Brain, brain, brain_mut, brains, Brain::wake;
        targets: TargetId => Target, target, target_mut, targets;
        evidence: EvidenceId => Evidence, evidence, evidence_mut, all_evidence;
    }

    /// A sensor, an awareness and a brain, joined and tuned, on the default stage.
    pub fn add_guard(&mut self, profile: &Profile) -> GuardIds {
        let ids = GuardIds {
            sensor: self.add_sensor(),
            awareness: self.add_awareness(),
            brain: self.add_brain(),
        };
        self.sensors[ids.sensor].tuning = profile.sensor.clone();
        self.awarenesses[ids.awareness].tuning = profile.awareness.clone();
        self.brains[ids.brain].tuning = profile.brain.clone();
        self.connect_sensor(ids.sensor, Some(ids.awareness));
        self.connect_brain(ids.brain, Some(ids.awareness));
        ids
    }

    pub fn add_sensor(&mut self) -> SensorId {
        self.sensors.insert(Sensor::default())
    }

    pub fn add_awareness(&mut self) -> AwarenessId {
        self.awarenesses.insert_with_key(|id| Awareness { id, ..Awareness::default() })
    }

    pub fn add_brain(&mut self) -> BrainId {
        self.brains.insert(Brain::default())
    }

    pub fn add_target(&mut self) -> TargetId {
        self.targets.insert(Target::default())
    }

    pub fn add_evidence(&mut self) -> EvidenceId {
        self.evidence.insert(Evidence::default())
    }

    pub fn place_sensor(&mut self, id: SensorId, place: Place) {
        if let Some(sensor) = self.sensors.get_mut(id).filter(|sensor| sensor.place != place) {
            sensor.place = place;
            sensor.unsettle();
            if let Some(awareness) = self.awarenesses.get_mut(sensor.awareness.unwrap_or_default())
            {
                awareness.has_news = true;
            }
        }
    }

    /// Makes `sensor` feed `awareness` and no other.
    pub fn connect_sensor(&mut self, id: SensorId, awareness: Option<AwarenessId>) {
        let Some(sensor) = self.sensors.get_mut(id).filter(|sensor| sensor.awareness != awareness)
        else {
            return;
        };
        let old = std::mem::replace(&mut sensor.awareness, awareness);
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
            (old.brain, old.state.hunted) = (None, None);
        }
        if let Some(new) = awareness
            .and_then(|new| self.awarenesses.get_mut(new))
            .filter(|new| new.brain.is_none())
        {
            (new.brain, brain.awareness) = (Some(id), awareness);
            new.state.hunted = brain.mind.quarry.filter(|_| brain.state() == State::Alert);
        }
    }

    pub fn remove_sensor(&mut self, id: SensorId) {
        self.connect_sensor(id, None);
        self.sensors.remove(id);
    }

    pub fn remove_awareness(&mut self, id: AwarenessId) {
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
        for (sensor_id, sensor) in self.sensors.iter_mut().filter(|(_, sensor)| sensor.can_see(id))
        {
            sensor.state.seen.retain(|seen| *seen != id);
            sensor.state.sightings.retain(|(target, _)| *target != id);
            self.shared.events.push(Event::TargetLost(sensor_id, id));
            if let Some(awareness) = self.awarenesses.get_mut(sensor.awareness.unwrap_or_default())
            {
                awareness.has_news = true;
            }
        }
    }

    pub fn remove_evidence(&mut self, id: EvidenceId) {
        self.evidence.remove(id);
    }
}
