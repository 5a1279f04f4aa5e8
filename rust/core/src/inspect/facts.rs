//! What guards and factions know, by name, for behaviour trees to read.

use glam::Vec3;

use super::sight::detection_range;
use crate::awareness::Awareness;
use crate::brain::Brain;
use crate::guard::Guard;
use crate::ids::{BrainId, TargetId};
use crate::simulation::Store;
use crate::state::State;

pub const GUARD_FACTS: [&str; 10] = [
    "state",
    "awareness",
    "target",
    "sees_target",
    "detection_range",
    "light_factor",
    "posture_factor",
    "gait_factor",
    "last_known_position",
    "destination",
];

pub const FACTION_FACTS: [&str; 6] =
    ["state", "awareness", "target", "last_known_position", "guard_count", "alert_count"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Whole(i64),
    Number(f32),
    Flag(bool),
    Point(Vec3),
    Target(TargetId),
}

pub(crate) fn of_guard(store: &Store, id: BrainId, key: &str) -> Option<Fact> {
    let (brain, awareness) = (store.brain(id)?, store.awareness_of(id));
    // The range is for its target, or else for the nearest that it is looking out for.
    let range = || {
        let sensor = store.first_sensor(id)?;
        let nearest = || Some(store.sensors.get(sensor)?.nearest_sighting()?.0);
        detection_range(store, sensor, brain.target().or_else(nearest)?)
    };
    Some(match key {
        "state" => Fact::Whole(brain.state() as i64),
        "awareness" => Fact::Number(awareness.map_or(0.0, Awareness::highest)),
        "target" => Fact::Target(brain.target()?),
        "sees_target" => {
            let track = brain.target().and_then(|target| awareness?.track(Some(target)));
            Fact::Flag(track.is_some_and(|track| track.is_seen()))
        }
        "detection_range" => Fact::Number(range()?.metres()),
        "light_factor" => Fact::Number(range()?.light),
        "posture_factor" => Fact::Number(range()?.posture),
        "gait_factor" => Fact::Number(range()?.gait),
        "last_known_position" => Fact::Point(awareness?.last_known()?.position),
        "destination" => Fact::Point(brain.destination()?),
        _ => return None,
    })
}

pub(crate) fn of_faction(store: &Store, faction: &str, key: &str) -> Option<Fact> {
    let members = store.guards.iter().filter(|(id, Guard { brain, .. })| {
        brain.is_active()
            && brain.place.stage.is_some()
            && store.faction_of(*id).is_some_and(|it| it == faction)
    });
    let awarenesses = members.clone().filter_map(|(id, _)| store.awareness_of(id));
    let brains = members.map(|(_, guard)| &guard.brain);
    let danger = |brain: &&Brain| brain.state().danger();
    Some(match key {
        "state" => {
            Fact::Whole(brains.max_by_key(danger).map_or(State::Unaware, Brain::state) as i64)
        }
        "awareness" => Fact::Number(awarenesses.map(Awareness::highest).fold(0.0, f32::max)),
        "target" => {
            Fact::Target(brains.filter(|it| it.target().is_some()).max_by_key(danger)?.target()?)
        }
        "last_known_position" => {
            let memories = awarenesses.filter_map(Awareness::last_known);
            Fact::Point(memories.min_by(|a, b| a.age.total_cmp(&b.age))?.position)
        }
        "guard_count" => Fact::Whole(brains.count() as i64),
        "alert_count" => Fact::Whole(brains.filter(|it| it.state() == State::Alert).count() as i64),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn a_guard_that_hunts_knows_every_fact_and_a_calm_one_only_some() {
        let mut scene = Scene::new("guard");
        assert_eq!(scene.world.guard_fact(scene.guard.brain, "target"), None);
        scene.hit_from(Vec3::Z * 9.0);
        assert!(
            GUARD_FACTS.iter().all(|key| scene.world.guard_fact(scene.guard.brain, key).is_some())
        );
        assert!(FACTION_FACTS.iter().all(|key| scene.world.faction_fact("enemies", key).is_some()));
        assert_eq!(scene.world.faction_fact("police", "guard_count"), Some(Fact::Whole(0)));
    }
}
