//! A guard: a brain, the side that it is on, and the mover that walks it.

use slotmap::DenseSlotMap;

use crate::awareness::Awareness;
use crate::brain::Brain;
use crate::ids::{EvidenceId, MoverId, Name, SensorId};
use crate::sensor::Sensor;
use crate::tuning::SensorTuning;

/// It goes by the id of its brain, and outlasts any sensor, awareness or mover that it is given.
#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub brain: Brain,
    pub faction: Allegiance,
    pub mover: Option<MoverId>,
    /// What others find while it is knocked out.
    pub body: Option<EvidenceId>,
}

impl Default for Guard {
    fn default() -> Self {
        let faction = Allegiance(SensorTuning::default().faction);
        Self { brain: Brain::default(), faction, mover: None, body: None }
    }
}

/// A guard's faction is set on its first sensor. This is the one that it keeps while it has none.
#[derive(Clone, Debug)]
pub(crate) struct Allegiance(pub Name);

impl Allegiance {
    pub fn given<'a>(
        &'a self,
        awareness: Option<&Awareness>,
        sensors: &'a DenseSlotMap<SensorId, Sensor>,
    ) -> &'a Name {
        let first = awareness.and_then(|awareness| sensors.get(*awareness.sensors.first()?));
        first.map_or(&self.0, |sensor| &sensor.tuning.faction)
    }
}

#[cfg(test)]
mod tests {
    use crate::tests::Scene;

    #[test]
    fn keeps_its_faction_when_it_loses_its_sensor_or_its_awareness() {
        for loses_sensor in [true, false] {
            let Scene { mut world, guard, .. } = Scene::new("guard");
            world.sensor_mut(guard.sensor).unwrap().tuning.faction = "police".into();
            if loses_sensor {
                world.remove_sensor(guard.sensor)
            } else {
                world.remove_awareness(guard.awareness)
            }
            assert_eq!(world.faction_of(guard.brain), "police");
        }
    }
}
