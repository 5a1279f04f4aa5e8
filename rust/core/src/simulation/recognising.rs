//! How guards come to know an attacker, or someone in disguise.

use smallvec::SmallVec;

use super::store::Store;
use crate::faction::Relation;
use crate::ids::{BrainId, SensorId, TargetId};
use crate::recognition::{Recognition, add_once};
use crate::sensor::Sensor;
use crate::sight::{Attention, Eye, Focus};
use crate::surroundings::Surroundings;

pub(super) fn remember_attacker(store: &mut Store, guard: BrainId, attacker: TargetId) {
    if let Some(sensor) = store.first_sensor(guard) {
        teach(store, sensor, |known| add_once(&mut known.attackers, attacker));
    }
}

/// A guard that is called to deal with a neutral takes the caller's word for it.
pub(super) fn heed_call(store: &mut Store, guard: BrainId, about: Option<TargetId>) {
    if let Some(id) = about
        && let Some((target, ours)) = store.targets.get(id).zip(store.faction_of(guard))
        && store.relations.between(ours, &target.tuning.faction) == Relation::Neutral
    {
        remember_attacker(store, guard, id);
    }
}

pub(super) fn forget(store: &mut Store, guard: BrainId) {
    if let Some(sensor) = store.first_sensor(guard) {
        teach(store, sensor, |known| *known = Recognition::default());
    }
}

pub(super) fn unmask(store: &mut Store, sensor: SensorId, target: TargetId) {
    teach(store, sensor, |known| add_once(&mut known.unmasked, target));
}

/// A target has changed its disguise, which fools only those who could not see it do so.
pub(super) fn witness_change(
    store: &mut Store,
    id: TargetId,
    tick: u64,
    around: &mut impl Surroundings,
) {
    for sensor in store.sensors.iter_without_waking() {
        sensor.known.unmasked.retain(|target| *target != id);
    }
    let target = &store.targets[id];
    let (Some(appearance), Some(space)) = (target.appearance(), target.place.stage) else { return };
    if target.tuning.disguise.is_empty() {
        return;
    }
    for sensor_id in store.sensors.keys().collect::<Vec<_>>() {
        let is_awake = store.vigilance_of(sensor_id).blindness().is_none();
        let sees = |it: &&mut Sensor| {
            is_awake && it.working_on() == Some(space) && it.tuning.sight_enabled
        };
        let Some(sensor) = store.sensors.get_without_waking(sensor_id).filter(sees) else {
            continue;
        };
        sensor.locate(sensor_id, tick, around);
        let Some(pose) = sensor.eye() else { continue };
        let attention =
            Attention { was_seen: sensor.can_see(id), one_ray_is_enough: true, hunted: false };
        let mut viewer =
            Eye { tuning: &sensor.tuning, pose }.in_level(sensor_id, space, sensor.place.body);
        if viewer
            .look(
                &appearance,
                &store.targets[id].state.torches,
                attention,
                Focus::default(),
                around,
            )
            .is_seen()
        {
            unmask(store, sensor_id, id);
        }
    }
}

/// What one of a guard's sensors learns, they all know.
fn teach(store: &mut Store, id: SensorId, lesson: impl Fn(&mut Recognition)) {
    let sensors =
        store.awareness_fed_by(id).map_or(SmallVec::from_elem(id, 1), |it| it.sensors.clone());
    for id in sensors {
        if let Some(sensor) = store.sensors.get_without_waking(id) {
            lesson(&mut sensor.known);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn a_disguise_fools_only_a_guard_that_did_not_see_it_put_on() {
        for (changing_room, state) in
            [(Vec3::Z * 9.0, State::Unaware), (Vec3::Z * -9.0, State::Alert)]
        {
            let mut scene = Scene::new("guard");
            scene.level.target = changing_room;
            scene.world.target_mut(scene.target).unwrap().tuning.disguise = "enemies".into();
            scene.wait(0.1);
            scene.level.target = Vec3::Z * -4.0;
            scene.wait(4.0);
            assert_eq!(scene.brain().state(), state);
        }
    }
}
