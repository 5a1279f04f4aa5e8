//! Questions that a game or a designer asks of a world. None changes it or casts a ray.

use glam::Vec3;

use super::World;
use crate::sight::{Explanation, Range};
use crate::tuning::SensorTuning;
use crate::{BrainId, Name, SensorId, TargetId};

impl World {
    /// The range at which a sensor would see a target as it is now.
    pub fn detection_range(&self, sensor: SensorId, target: TargetId) -> Option<Range> {
        let sensor = self.sensors.get(sensor)?;
        let awareness = self.awarenesses.get(sensor.awareness.unwrap_or_default());
        let hunted = awareness.is_some_and(|it| it.state.hunted == Some(target));
        Some(Range::of(
            &sensor.tuning,
            &self.targets.get(target)?.appearance_at(Vec3::ZERO),
            hunted,
        ))
    }

    /// Why a sensor saw a target at its last look, or did not.
    pub fn explain(&self, sensor: SensorId, id: TargetId) -> Explanation {
        let Some(sensor) = self.sensors.get(sensor) else { return Explanation::SensorNowhere };
        let Some(target) = self.targets.get(id) else { return Explanation::TargetNowhere };
        let has_looked = sensor.looked_at_tick > 0;
        let obstacles = [
            (sensor.place.replica, Explanation::Replica),
            (!sensor.tuning.enabled, Explanation::SensorOff),
            (!sensor.tuning.sight_enabled, Explanation::SightOff),
            (!target.tuning.enabled, Explanation::TargetOff),
            (
                sensor.place.stage.is_none() || has_looked && sensor.eye().is_none(),
                Explanation::SensorNowhere,
            ),
            (
                target.place.stage.is_none() || has_looked && target.feet().is_none(),
                Explanation::TargetNowhere,
            ),
            (target.place.stage != sensor.place.stage, Explanation::OtherStage),
            (
                target.tuning.faction == sensor.tuning.faction,
                Explanation::Ally(target.tuning.faction.clone()),
            ),
            (sensor.place.owns(target.place.body), Explanation::OwnBody),
        ];
        if let Some((_, explanation)) = obstacles.into_iter().find(|(applies, _)| *applies) {
            return explanation;
        }
        let Some(sighting) = sensor.sighting(id) else { return Explanation::NotLookedYet };
        let track = self
            .awarenesses
            .get(sensor.awareness.unwrap_or_default())
            .and_then(|it| it.track(Some(id)));
        Explanation::Looked {
            sighting: sighting.clone(),
            light_source: target.light_source().cloned(),
            seconds_to_alert: track
                .filter(|_| sighting.is_seen())
                .and_then(|track| track.seconds_to_full()),
        }
    }

    /// The sensor from which a guard takes its faction and its range.
    pub fn first_sensor(&self, brain: BrainId) -> Option<SensorId> {
        self.awarenesses.get(self.brains.get(brain)?.awareness?)?.sensors.first().copied()
    }

    pub fn faction_of(&self, brain: BrainId) -> Name {
        let sensor = self.first_sensor(brain).and_then(|id| self.sensors.get(id));
        sensor
            .map_or_else(|| SensorTuning::default().faction, |sensor| sensor.tuning.faction.clone())
    }

    /// The hiding places that a guard has taken in its search or ambush, in order.
    pub fn spots_taken(&self, brain: BrainId) -> impl Iterator<Item = Vec3> {
        self.shared.claims.of(brain)
    }
}
