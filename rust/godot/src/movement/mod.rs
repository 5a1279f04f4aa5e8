//! Moving guards as their brains wish, all in one pass after the brains have thought.

mod avoidance;
mod body;
mod course;
mod facing;
mod ground;
mod listed;
mod node;
pub mod saving;
mod step;
mod walker;

pub use ground::Ground;
use listed::Listed;
pub use node::StealthMover;

use crate::runtime::{self, Runtime};

/// Every mover in the tree, in order of arrival.
#[derive(Default)]
pub struct Movers {
    listed: Vec<Listed>,
    /// The places in the list of those with something to do in this tick. Like the queue, it is kept only to be reused.
    awake: Vec<usize>,
    /// Those that want a path, with how badly.
    queue: Vec<(f32, usize)>,
    ticks: usize,
}

/// Moves every guard on by `dt`.
pub fn tick(dt: f32) {
    let Some(mut awake) = runtime::with(|runtime| prepare(runtime, dt)) else { return };
    for place in awake.drain(..) {
        let planned = runtime::with(|runtime| {
            let walker = runtime.movers.listed.get(place)?.walker.clone();
            let step = walker.lock().next_step(runtime, dt)?;
            Some((runtime.movers.listed[place].body(step.body)?, step, walker))
        });
        // With nothing borrowed or locked, since moving a node can run the game's code.
        if let Some((body, step, walker)) = planned.flatten()
            && let Some(outcome) = step.take(body, dt)
        {
            walker.lock().outcome = outcome;
        }
    }
    runtime::with(|runtime| runtime.movers.awake = awake);
}

/// Finds out what each brain wishes, and shares out the path queries that the brains have left.
fn prepare(runtime: &mut Runtime, dt: f32) -> Vec<usize> {
    let Movers { mut listed, mut awake, mut queue, ticks } = std::mem::take(&mut runtime.movers);
    listed.retain(|mover| mover.walker.lock().stays_listed());
    for (place, Listed { node, walker, .. }) in listed.iter().enumerate() {
        let mut walker = walker.lock();
        if walker.wake(runtime, node, ticks.wrapping_add(place + 1), dt) {
            awake.push(place);
            queue.extend(walker.need_for_path(runtime, dt).map(|need| (need, place)));
        }
    }
    queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut unserved = 0;
    for (_, place) in queue.drain(..) {
        if runtime.world.take_path_query() {
            listed[place].walker.lock().find_path(runtime);
        } else {
            unserved += 1;
        }
    }
    runtime.world.reserve_path_queries(unserved);
    runtime.movers = Movers { listed, awake: Vec::new(), queue, ticks: ticks.wrapping_add(1) };
    awake
}
