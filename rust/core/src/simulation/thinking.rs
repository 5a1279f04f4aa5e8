//! Giving brains their turns, and no turn to one that has nothing to think about.

use glam::Vec3;
use slotmap::SecondaryMap;

use super::recognising;
use super::store::Store;
use crate::awareness::Awareness;
use crate::brain::context::{Context, Shared};
use crate::brain::machine::Machine;
use crate::brain::stimulus::{self, Stimulus};
use crate::brain::{Brain, State};
use crate::grid::Grid;
use crate::guard::Guard;
use crate::ids::{BrainId, SpaceId};
use crate::space::TOP_SPEED;
use crate::surroundings::Surroundings;
use crate::time::{Clock, Time};

/// How old a position may be for ruling out a guard as too far from every call, in seconds.
const RECENT: f32 = 0.1;

/// Where a guard was when a call was last made. This is much smaller than its brain, and so quicker to read.
#[derive(Clone, Copy, Debug)]
struct Whereabouts {
    space: SpaceId,
    feet: Vec3,
    tick: u64,
}

/// The lists are kept between ticks, so that none is allocated in them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Thinking {
    due: Vec<BrainId>,
    calls_by_place: Grid<usize>,
    whereabouts: SecondaryMap<BrainId, Whereabouts>,
}

impl Thinking {
    pub(super) fn think(
        &mut self,
        store: &mut Store,
        shared: &mut Shared,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        store.guards.advance_clocks(dt, |guard| guard.brain.is_thinking());
        store.guards.list_due(&mut self.due);
        for &id in &self.due {
            let brain = &store.guards[id].brain;
            let mut wake_at = Time::NEVER;
            if brain.is_thinking() {
                wake_at =
                    take_turn(store, shared, id, dt, |machine, cx| think(machine, cx, around))
                        .unwrap_or(wake_at);
            } else if brain.place.replica && brain.mirror.state.is_some() {
                stimulate(
                    store,
                    shared,
                    id,
                    Stimulus::Authority(brain.mirror, brain.demeanour.clone()),
                );
                if let Some(brain) = store.brain_mut(id) {
                    brain.mirror.has_caught_up = true;
                }
            }
            store.guards.sleep_until(id, wake_at);
        }
    }

    /// Each guard heeds the first of this tick's calls that reaches it and tells it something new.
    pub(super) fn deliver_calls(
        &mut self,
        store: &mut Store,
        shared: &mut Shared,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        if shared.calls.is_empty() {
            return;
        }
        let mut calls = std::mem::take(&mut shared.calls);
        self.calls_by_place.clear();
        for (at, call) in calls.iter().enumerate() {
            self.calls_by_place.insert(call.space, call.from, call.radius, at);
        }
        self.due.clear();
        self.due.extend(store.guards.running());
        for &id in &self.due {
            if let Some(known) = self.whereabouts.get(id)
                && (shared.ticks - known.tick) as f32 * dt <= RECENT
                && !self.calls_by_place.has_any_near(known.space, known.feet, TOP_SPEED * RECENT)
            {
                continue;
            }
            let tick = shared.ticks;
            let heeded = take_turn(store, shared, id, 0.0, |_, cx| {
                let feet = cx.locate(around).position;
                self.whereabouts.insert(id, Whereabouts { space: cx.space, feet, tick });
                if cx.state == State::Alert && cx.sees_quarry() {
                    return None;
                }
                let mut first = None;
                self.calls_by_place.near(cx.space, feet, 0.0, |at| {
                    if first.is_none_or(|first| at < first) && stimulus::is_news(&calls[at], cx) {
                        first = Some(at);
                    }
                });
                first
            });
            if let Some(at) = heeded.flatten() {
                stimulate(store, shared, id, Stimulus::Call(&calls[at]));
                recognising::heed_call(store, id, calls[at].target);
            }
        }
        calls.clear();
        shared.calls = calls;
    }
}

/// Returns when the brain must think again.
///
/// It may sleep only after a turn that changed nothing, since the next turn would then be the same
/// until a timer runs out or something wakes it.
fn think(machine: &mut Machine, cx: &mut Context, around: &mut impl Surroundings) -> Time {
    let (old_machine, old_plan, old_events) = (*machine, cx.plan.clone(), cx.shared.events.len());
    machine.think(cx, around);
    let has_changed =
        *machine != old_machine || *cx.plan != old_plan || cx.shared.events.len() != old_events;
    if has_changed { Time::AT_ONCE } else { cx.clock.wake_at }
}

/// Has a brain react at once, whether or not it is thinking.
pub(super) fn stimulate(store: &mut Store, shared: &mut Shared, id: BrainId, stimulus: Stimulus) {
    take_turn(store, shared, id, 0.0, |machine, cx| stimulus::react(stimulus, machine, cx));
    store.guards.wake(id);
}

/// Lends `act` all that a brain may use. It does not wake the brain.
pub(crate) fn take_turn<R>(
    store: &mut Store,
    shared: &mut Shared,
    id: BrainId,
    dt: f32,
    act: impl FnOnce(&mut Machine, &mut Context) -> R,
) -> Option<R> {
    let Store { guards, awarenesses, sensors, targets, relations, .. } = store;
    let clock = Clock::new(guards.now(id), dt);
    let Guard { brain, faction, .. } = guards.get_without_waking(id)?;
    let Brain {
        name,
        identity,
        tuning,
        legs,
        view,
        place,
        log,
        machine,
        plan,
        cause,
        awareness,
        ..
    } = brain;
    let awareness_id = awareness.unwrap_or_default();
    // A brain that has no awareness still patrols and feels damage, but remembers nothing.
    let mut blank = None;
    let awareness = awarenesses
        .get_without_waking(awareness_id)
        .unwrap_or_else(|| blank.insert(Awareness::default()));
    let mut cx = Context {
        id,
        name,
        identity,
        faction: faction.given(Some(awareness), sensors),
        relations,
        space: place.stage.unwrap_or_default(),
        state: machine.state(),
        tuning,
        legs: *legs,
        view: *view,
        clock,
        plan,
        log,
        cause,
        awareness,
        sensors,
        targets,
        shared,
    };
    let result = act(machine, &mut cx);
    cx.awareness.vigilance = cx.plan.vigilance(cx.tuning);
    if !cx.awareness.is_still() {
        awarenesses.wake(awareness_id);
    }
    Some(result)
}
