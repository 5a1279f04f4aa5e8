//! How far a sensor sees a target, and why it does or does not.

use glam::Vec3;

use crate::ids::{SensorId, TargetId};
use crate::sight::{Attention, Explanation, Eye, Pass, Range, Sighting};
use crate::simulation::Store;
use crate::target::Appearance;

fn hunted(store: &Store, sensor: SensorId) -> Option<TargetId> {
    store.awareness_fed_by(sensor)?.hunted
}

/// A target as one sensor has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Impression {
    /// This is fully lit if its torch is in the sensor's eyes.
    pub appearance: Appearance,
    pub is_hunted: bool,
    /// A disguise fools the sensor beyond this distance.
    pub limit: f32,
}

pub(crate) fn impression(store: &Store, id: SensorId, target_id: TargetId) -> Option<Impression> {
    let (sensor, target) = (store.sensors.get(id)?, store.targets.get(target_id)?);
    let mut appearance = target.appearance_at(target.feet().unwrap_or(Vec3::ZERO));
    appearance.caution = store.vigilance_of(id).range;
    if sensor.sighting(target_id).is_some_and(|it| it.circumstances.torch.is_some()) {
        appearance.light = 1.0;
    }
    let judge = sensor.judge(&store.relations, hunted(store, id));
    let fools =
        matches!(judge.pass(&target.guise(target_id), f32::INFINITY), Some(Pass::Disguised(_)));
    let limit = if fools { sensor.tuning.disguise_range } else { f32::INFINITY };
    Some(Impression { appearance, is_hunted: judge.hunted == Some(target_id), limit })
}

pub(crate) fn detection_range(store: &Store, sensor: SensorId, target: TargetId) -> Option<Range> {
    let Impression { appearance, is_hunted, limit } = impression(store, sensor, target)?;
    Some(Range::of(&store.sensors[sensor].tuning, &appearance, is_hunted).at_most(limit))
}

/// A sensor's last look at a target. One that it had no need to look at is worked out now.
fn last_look(store: &Store, id: SensorId, target_id: TargetId) -> Option<Sighting> {
    let (sensor, target) = (store.sensors.get(id)?, store.targets.get(target_id)?);
    sensor.sighting(target_id).cloned().or_else(|| {
        let (eye, vigilance) =
            (Eye { tuning: &sensor.tuning, pose: sensor.eye()? }, store.vigilance_of(id));
        let appearance = Appearance { caution: vigilance.range, ..target.appearance()? };
        let judge = sensor.judge(&store.relations, hunted(store, id));
        let distance = appearance.chest().distance(eye.pose.position);
        if let Some(pass) =
            vigilance.blindness().or_else(|| judge.pass(&target.guise(target_id), distance))
        {
            return Some(eye.overlook(&appearance, pass));
        }
        let attention =
            Attention { hunted: judge.hunted == Some(target_id), ..Attention::default() };
        Some(eye.look(&appearance, attention, |_| None)).filter(|it| !it.is_in_range())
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
        (!target.is_present(), Explanation::TargetOff),
        (is_sensor_nowhere, Explanation::SensorNowhere),
        (is_target_nowhere, Explanation::TargetNowhere),
        (target.place.stage != sensor.place.stage, Explanation::OtherStage),
        (
            *faction == sensor.tuning.faction && target.tuning.disguise.is_empty(),
            Explanation::Ally(faction.clone()),
        ),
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
