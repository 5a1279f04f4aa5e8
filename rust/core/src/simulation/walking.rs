//! Steering every mover, in one pass after the brains have thought.

use super::store::Store;
use crate::brain::Brain;
use crate::budget::PathBudget;
use crate::ids::{BrainId, MoverId};
use crate::movement::{Ground, Motion, MoveState, steer};

/// The lists are kept between ticks, so that none is allocated in them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walking {
    pub ticks: u64,
    awake: Vec<(MoverId, BrainId)>,
    /// How badly each wants a path, with its place among those that are awake.
    queue: Vec<(f32, usize)>,
}

impl Walking {
    pub fn run(
        &mut self,
        store: &mut Store,
        paths: &mut PathBudget,
        dt: f32,
        ground: &mut impl Ground,
        motions: &mut Vec<Motion>,
    ) {
        self.wake(store, dt, ground);
        self.queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        paths.wanted_by_movers = 0;
        for (_, at) in self.queue.drain(..) {
            let (id, guard) = self.awake[at];
            if paths.take() {
                store.movers[id].find_path(&store.guards[guard].brain, ground);
            } else {
                paths.wanted_by_movers += 1;
            }
        }
        for (id, guard) in self.awake.drain(..) {
            motions.extend(steer(&mut store.movers[id], &store.guards[guard].brain, dt, ground));
            let report = match store.movers[id].state {
                MoveState::Arrived => Brain::report_arrived,
                MoveState::WaitingForPath => Brain::report_waiting,
                _ => continue,
            };
            if let Some(brain) = store.brain_mut(guard) {
                report(brain);
            }
        }
    }

    /// Lists the movers that have something to do, and those of them that want a path.
    fn wake(&mut self, store: &mut Store, dt: f32, ground: &mut impl Ground) {
        self.ticks = self.ticks.wrapping_add(1);
        let mut phase = self.ticks;
        for (id, mover) in &mut store.movers {
            let guard_id = mover.guard.unwrap_or_default();
            let (Some(guard), Some(_)) = (store.guards.get(guard_id), mover.place.stage) else {
                mover.switch_off(ground);
                continue;
            };
            let awareness = guard.brain.awareness.and_then(|id| store.awarenesses.get(id));
            let eyes = awareness.and_then(|it| it.sensors.first().copied());
            if mover.wake(&guard.brain, eyes, phase, dt, ground) {
                let need = mover.need_for_path(&guard.brain, dt, ground);
                self.queue.extend(need.map(|need| (need, self.awake.len())));
                self.awake.push((id, guard_id));
            }
            phase = phase.wrapping_add(1);
        }
    }
}
