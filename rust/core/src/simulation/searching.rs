//! Keeping each belief about a lost target up to date: spreading it, surveying it, and clearing what searchers see.

use glam::Vec3;

use super::doorways::doorways_in;
use super::store::Store;
use crate::brain::context::Shared;
use crate::budget::PathBudget;
use crate::ids::BrainId;
use crate::search::{Belief, Spread};
use crate::sight::Eye;
use crate::surroundings::Surroundings;

/// A clue is not spread until it is this many seconds old, since a runner's next step would replace it.
const SETTLED: f32 = 0.7;
/// How many spots, of all beliefs together, are tested for cover and light in one tick.
const SURVEYS_PER_TICK: usize = 48;
/// Each searcher clears what it sees this often, though never two of one search in the same tick.
const CLEARING_INTERVAL: f32 = 0.4;

pub(super) fn update_beliefs(
    store: &Store,
    shared: &mut Shared,
    dt: f32,
    around: &mut impl Surroundings,
) {
    let (mut may_spread, mut surveys) = (true, SURVEYS_PER_TICK);
    let is_at_work = |id: &BrainId| store.brain(*id).is_some_and(|it| it.is_thinking());
    for belief in &mut shared.beliefs.0 {
        let Some(leader) = belief.searchers.keys().copied().find(is_at_work) else { continue };
        belief.clue.age += dt;
        match belief.spread {
            Spread::NotYet if may_spread && belief.clue.age >= SETTLED => {
                may_spread = false;
                spread(belief, leader, store, &mut shared.paths, around);
            }
            Spread::NotYet | Spread::Nowhere => {}
            Spread::Surveyed(_) if !belief.is_ready() => {
                let mask = store
                    .first_sensor(leader)
                    .map_or(u32::MAX, |it| store.sensors[it].tuning.mask_hiding(true));
                surveys -= belief.survey(surveys, mask, around);
            }
            Spread::Surveyed(_) => match next_to_look(belief, dt) {
                Some(guard) if is_at_work(&guard) => clear(belief, guard, store, around),
                // Colleagues no longer leave its way to it.
                Some(guard) => belief.searchers[&guard].clear(),
                None => {}
            },
        }
    }
}

fn spread(
    belief: &mut Belief,
    leader: BrainId,
    store: &Store,
    paths: &mut PathBudget,
    around: &mut impl Surroundings,
) {
    let Belief { space, layers, radius, clue, .. } = *belief;
    if around.awaits_paths(space) {
        return;
    } else if !around.has_paths(space)
        || around.floor_around(space, layers, clue.place, 0.0).is_none()
    {
        belief.spread = Spread::Nowhere;
        return;
    } else if !paths.take() {
        return paths.hold_back_strolls();
    }
    // The target may have been on a crate or in the air, so this is as near as a guard can get.
    let feet = around.feet(leader).map_or(clue.place, |it| it.position);
    let start = around.path_on(space, feet, clue.place, layers).pop().unwrap_or(clue.place);
    let [locked, _] = doorways_in(store, Some(space));
    let is_barred = |from: Vec3, to: Vec3| locked.iter().any(|it| it.crossing(from, to).is_some());
    let marks = around.marked_cover(space);
    let flood = around
        .floor_around(space, layers, start, radius)
        .map(|it| it.flood(start, radius, layers, &marks, is_barred));
    belief.spread_over(flood.unwrap_or_default());
}

fn next_to_look(belief: &mut Belief, dt: f32) -> Option<BrainId> {
    let (count, last) = (belief.searchers.len() as f32, belief.turn);
    let next = last + (count * dt / CLEARING_INTERVAL).min(1.0);
    belief.turn = next % count;
    let (guard, _) = belief.searchers.get_index(belief.turn as usize)?;
    (next.floor() > last.floor()).then_some(*guard)
}

fn clear(belief: &mut Belief, guard: BrainId, store: &Store, around: &mut impl Surroundings) {
    let space = belief.space;
    for sensor in
        store.awareness_of(guard).iter().flat_map(|it| &it.sensors).map(|it| &store.sensors[*it])
    {
        if let Some(pose) = sensor
            .eye()
            .filter(|_| sensor.tuning.sight_enabled && sensor.working_on() == Some(space))
        {
            let eye = Eye { tuning: &sensor.tuning, pose };
            let ray = |crouches, to| eye.ray_to(crouches, space, to, [sensor.place.body, None]);
            belief.clear(&eye, ray, around);
        }
    }
}
