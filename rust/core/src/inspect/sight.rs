//! How far a sensor sees a target, and why it does or does not.

use glam::Vec3;

use crate::faction::is_hostile;
use crate::ids::{SensorId, TargetId};
use crate::sight::{Attention, Explanation, Eye, Range, Sighting};
use crate::simulation::Store;

fn is_hunted(store: &Store, sensor: SensorId, target: TargetId) -> bool {
    store.awareness_fed_by(sensor).is_some_and(|awareness| awareness.hunted == Some(target))
}

pub(crate) fn detection_range(store: &Store, sensor: SensorId, target: TargetId) -> Option<Range> {
    let appearance = store.targets.get(target)?.appearance_at(Vec3::ZERO);
    Some(Range::of(
        &store.sensors.get(sensor)?.tuning,
        &appearance,
        is_hunted(store, sensor, target),
    ))
}

/// A sensor's last look at a target. One that was too far to be looked at is worked out now.
fn last_look(store: &Store, id: SensorId, target: TargetId) -> Option<Sighting> {
    let sensor = store.sensors.get(id)?;
    sensor.sighting(target).cloned().or_else(|| {
        let eye = Eye { tuning: &sensor.tuning, pose: sensor.eye()? };
        let attention = Attention { hunted: is_hunted(store, id, target), ..Attention::default() };
        let sighting = eye.look(&store.targets.get(target)?.appearance()?, attention, |_| None);
        (!sighting.is_in_range()).then_some(sighting)
    })
}

pub(crate) fn explain(store: &Store, id: SensorId, target_id: TargetId) -> Explanation {
    let Some(sensor) = store.sensors.get(id) else { return Explanation::SensorNowhere };
    let Some(target) = store.targets.get(target_id) else { return Explanation::TargetNowhere };
    let (has_looked, faction) = (sensor.looked_at_tick > 0, &target.tuning.faction);
    let is_sensor_nowhere = sensor.place.stage.is_none() || has_looked && sensor.eye().is_none();
    let is_target_nowhere = target.place.stage.is_none() || has_looked && target.feet().is_none();
    let obstacles = [
        (sensor.place.replica, Explanation::Replica),
        (!sensor.tuning.enabled, Explanation::SensorOff),
        (!sensor.tuning.sight_enabled, Explanation::SightOff),
        (!target.tuning.enabled, Explanation::TargetOff),
        (is_sensor_nowhere, Explanation::SensorNowhere),
        (is_target_nowhere, Explanation::TargetNowhere),
        (target.place.stage != sensor.place.stage, Explanation::OtherStage),
        (!is_hostile(&sensor.tuning.faction, faction), Explanation::Ally(faction.clone())),
        (sensor.place.owns(target.place.body), Explanation::OwnBody),
    ];
    if let Some((_, explanation)) = obstacles.into_iter().find(|(applies, _)| *applies) {
        return explanation;
    }
    let Some(sighting) = last_look(store, id, target_id) else { return Explanation::NotLookedYet };
    let seconds = || store.awareness_fed_by(id)?.track(Some(target_id))?.seconds_to_full();
    let seconds_to_alert = if sighting.is_seen() { seconds() } else { None };
    Explanation::Looked { sighting, light_source: target.light_source().cloned(), seconds_to_alert }
}

#[cfg(test)]
mod tests {
    use crate::tests::Scene;

    #[test]
    fn a_target_that_is_too_far_to_be_looked_at_is_still_explained() {
        let mut scene = Scene::new("guard");
        let last = (0..20).map(|_| scene.world.add_target()).last().unwrap();
        scene.wait(0.2);
        assert_eq!(scene.world.sensor(scene.guard.sensor).unwrap().sightings().len(), 0);
        assert_eq!(
            scene.world.explain(scene.guard.sensor, last).to_string(),
            "Not seen: 100.0 m away, range 10.8 m (18 × still 0.6)."
        );
    }
}
