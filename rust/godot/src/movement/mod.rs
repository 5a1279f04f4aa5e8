//! Moving guards as their brains wish, all in one pass after the brains have thought.

mod avoidance;
mod course;
mod facing;
mod ground;
mod node;
pub mod saving;
mod step;
mod walker;

use godot::prelude::*;

pub use ground::Ground;
pub use node::StealthMover;

use crate::convert::alive;
use crate::runtime::{self, Runtime};

/// Every mover in the tree, in order of arrival.
#[derive(Default)]
pub struct Movers {
    listed: Vec<InstanceId>,
    /// Those with something to do in this tick. Like the queue, it is kept only to be reused.
    awake: Vec<InstanceId>,
    /// Those that want a path, with how badly and their place in the list.
    queue: Vec<(f32, usize, InstanceId)>,
    ticks: usize,
}

/// Moves every guard on by `dt`.
pub fn tick(dt: f32) {
    let Some(mut awake) = runtime::with(|runtime| prepare(runtime, dt)) else { return };
    for id in awake.drain(..) {
        let step = runtime::with(|runtime| {
            alive::<StealthMover>(id)?.bind_mut().walker.next_step(runtime, dt)
        });
        // With nothing borrowed or bound, since moving a node can run the game's code.
        if let Some(outcome) = step.flatten().and_then(|step| step.take(dt))
            && let Some(mut mover) = alive::<StealthMover>(id)
        {
            mover.bind_mut().walker.outcome = outcome;
        }
    }
    runtime::with(|runtime| runtime.movers.awake = awake);
}

/// Finds out what each brain wishes, and shares out the path queries that the brains have left.
fn prepare(runtime: &mut Runtime, dt: f32) -> Vec<InstanceId> {
    let Movers { mut listed, mut awake, mut queue, ticks } = std::mem::take(&mut runtime.movers);
    let mut place = 0;
    listed.retain(|id| {
        let Some(mut mover) = alive::<StealthMover>(*id) else { return false };
        let mut mover = mover.bind_mut();
        place += 1;
        if mover.walker.wake(runtime, ticks.wrapping_add(place), dt) {
            awake.push(*id);
            queue.extend(mover.walker.need_for_path(runtime, dt).map(|need| (need, place, *id)));
        }
        mover.stays_listed()
    });
    queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut unserved = 0;
    for (.., id) in queue.drain(..) {
        if !runtime.world.take_path_query() {
            unserved += 1;
        } else if let Some(mut mover) = alive::<StealthMover>(id) {
            mover.bind_mut().walker.find_path(runtime);
        }
    }
    runtime.world.reserve_path_queries(unserved);
    runtime.movers = Movers { listed, awake: Vec::new(), queue, ticks: ticks.wrapping_add(1) };
    awake
}
