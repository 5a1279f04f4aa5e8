//! Guards who are knocked out, targets who fall, and evidence whose finder is silenced.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::store::Store;
use super::thinking::stimulate;
use crate::brain::context::Shared;
use crate::brain::stimulus::Stimulus;
use crate::evidence::Evidence;
use crate::ids::{BrainId, TargetId};
use crate::state::Condition;
use crate::surroundings::Surroundings;

/// A guard that has been knocked out is seen at the height of its eyes for this many seconds, and then this high above its feet.
const FALL_TIME: f32 = 0.5;
const LYING_HEIGHT: f32 = 0.3;

pub(super) fn set_condition(store: &mut Store, shared: &mut Shared, id: BrainId, to: Condition) {
    if to == Condition::KnockedOut {
        witness_falls(store, shared, targets_of(store, id).into_iter().collect());
    }
    stimulate(store, shared, id, Stimulus::Condition(to));
    follow_condition(store, shared, id);
}

/// Brings a guard's senses, its targets and its body as evidence into line with its condition.
pub(crate) fn follow_condition(store: &mut Store, shared: &mut Shared, id: BrainId) {
    let Some(condition) = store.brain(id).map(|it| it.condition()) else { return };
    if condition != Condition::Awake {
        lose_sight(store, shared, id, |_| true);
    }
    let is_down = condition == Condition::KnockedOut;
    if is_down == store.guards[id].body.is_some() {
        return;
    }
    for target in targets_of(store, id) {
        store.targets[target].is_knocked_out = is_down;
    }
    let Some(guard) = store.guards.get_mut(id) else { return };
    if let Some(body) = guard.body.take() {
        store.evidence.remove(body);
    } else {
        let name = format!("{}, knocked out", guard.brain.name).into();
        let mut body = Evidence { name, guard: Some(id), ..Evidence::default() };
        body.state.falls_for = FALL_TIME;
        guard.body = Some(store.evidence.insert(body));
    }
}

/// The targets that share a guard's body.
fn targets_of(store: &Store, id: BrainId) -> Vec<TargetId> {
    let Some(brain) = store.brain(id) else { return Vec::new() };
    store.targets.iter().filter(|(_, it)| brain.place.owns(it.place.body)).map(|it| it.0).collect()
}

/// Tells the guards who see any of these `targets` that it is about to fall.
pub(super) fn witness_falls(store: &mut Store, shared: &mut Shared, targets: FxHashSet<TargetId>) {
    if targets.is_empty() {
        return;
    }
    let mut sights = Vec::new();
    for (id, _) in store.guards.in_order().filter(|(_, it)| it.brain.is_thinking()) {
        let seen =
            store.awareness_of(id).into_iter().flat_map(|it| it.tracks()).filter(|it| it.is_seen());
        sights.extend(
            seen.filter_map(|it| it.target).filter(|it| targets.contains(it)).map(|it| (id, it)),
        );
    }
    for (id, target) in sights {
        stimulate(store, shared, id, Stimulus::Fall(target));
        // It must not read of the target again before its sensors' next looks.
        lose_sight(store, shared, id, |it| it == target);
    }
}

fn lose_sight(
    store: &mut Store,
    shared: &mut Shared,
    guard: BrainId,
    of: impl Fn(TargetId) -> bool,
) {
    for id in store.awareness_of(guard).map(|it| it.sensors.clone()).unwrap_or_default() {
        if let Some(sensor) = store.sensors.get_mut(id) {
            sensor.state.sightings.retain(|(target, _)| !of(*target));
            sensor.state.note_who_is_seen(id, &mut shared.events);
        }
    }
}

/// Reads where each piece of evidence is, and how it is lit.
pub(super) fn update_evidence(store: &mut Store, dt: f32, around: &mut impl Surroundings) {
    let Store { evidence, guards, awarenesses, .. } = store;
    for (id, evidence) in evidence {
        let Some((guard, brain)) = evidence.guard.and_then(|id| Some((id, &guards.get(id)?.brain)))
        else {
            evidence.update(dt, around, |around| around.evidence(id));
            continue;
        };
        evidence.place = brain.place;
        let eyes = brain.awareness.and_then(|it| awarenesses.get(it)?.sensors.first().copied());
        let highest = if evidence.state.falls_for > 0.0 { f32::INFINITY } else { LYING_HEIGHT };
        // Its eyes go with a ragdoll, but stay in the air if only its mesh lies down.
        evidence.update(dt, around, |around| {
            let feet = around.feet(guard)?.position;
            let eye = eyes
                .and_then(|it| around.eye(it))
                .map_or(feet + Vec3::Y * LYING_HEIGHT, |it| it.position);
            Some(eye.with_y(eye.y.min(feet.y + highest)))
        });
    }
}

/// Leaves evidence to be found again if its finder has been silenced before it could call.
pub(super) fn check_finders(store: &mut Store) {
    let Store { evidence, guards, .. } = store;
    for state in evidence.values_mut().map(|it| &mut it.state) {
        state.unreported.retain(|(faction, finder)| {
            let brain = guards.get(*finder).map(|it| &it.brain);
            let brain = brain.filter(|it| it.is_thinking() && it.condition() == Condition::Awake);
            if brain.is_none() {
                state.not_yet_alarmed.push(faction.clone());
            }
            brain.is_some_and(|it| it.owes_a_call())
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::profile::Profile;
    use crate::state::{Reason, State};
    use crate::tests::Scene;
    use crate::{Command, Notice};
    use glam::Vec3;

    #[test]
    fn a_body_is_found_again_only_if_its_finder_never_called() {
        for (seconds, state) in [(0.5, State::Alert), (2.5, State::Unaware)] {
            let mut scene = Scene::new("guard");
            scene.world.brain_mut(scene.guard.brain).unwrap().tuning.call_delay = 2.0;
            let victim = scene.world.add_guard(&Profile::default());
            scene.world.apply(Command::KnockOut(victim.brain, true));
            scene.wait(seconds);
            assert_eq!(scene.reason(), Reason::Evidence);
            assert!(scene.notices.contains(&Notice::BodyFound(victim.brain, "enemies".into())));
            scene.world.remove_brain(scene.guard.brain);
            scene.guard = scene.world.add_guard(&Profile::default());
            scene.wait(0.5);
            assert_eq!(scene.brain().state(), state);
        }
    }

    #[test]
    fn a_target_that_falls_in_plain_view_ends_the_hunt_and_its_corpse_is_no_news() {
        let mut scene = Scene::new("guard");
        scene.level.target = Vec3::Z * -5.0;
        scene.level.evidence = scene.level.target;
        scene.until(State::Alert);
        scene.world.remove_target(scene.target);
        scene.world.add_evidence();
        scene.wait(30.0);
        assert_eq!((scene.brain().state(), scene.reason()), (State::Unaware, Reason::Calm));
        assert_eq!(scene.brain().cause().unwrap().transition.from, State::Alert);
    }
}
