//! Steering every mover, in one pass after the brains have thought.

use glam::Vec3;
use smallvec::SmallVec;

use super::doorways::{Doorways, Verdict, doorways_in};
use super::links::{clear_exit, target_on_link, wait_for_link};
use super::store::Store;
use super::traffic::Traffic;
use crate::brain::context::Shared;
use crate::event::Notice;
use crate::ids::{BrainId, MoverId, Name, SpaceId, View};
use crate::log::{Kind, Note};
use crate::movement::neighbours::{Neighbour, Neighbours, Who};
use crate::movement::{Delay, Ground, Motion, MoveState, Source, find_path, need_for_path, steer};
use crate::space::{SAME_FLOOR, level};
use crate::state::MoveReason;
use crate::wording::Point;

/// A path that ends this far from its destination is worth a line in the log.
const FAR_SHORT: f32 = 1.5;
/// Flow fields give one path a tick for each this many movers, so that all can set out within a second.
const MOVERS_PER_PATH: u32 = 48;
/// The room that a crowd leaves around a target's middle.
const TARGET_RADIUS: f32 = 0.4;

/// A mover that has something to do in this tick.
#[derive(Clone, Copy, Debug)]
struct Awake {
    id: MoverId,
    guard: BrainId,
    /// It goes up by one each tick and differs between movers, which spreads their checks.
    phase: u64,
    /// For how many ticks what it decides will hold.
    ticks: u8,
}

/// The lists are kept between ticks, so that none is allocated in them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walking {
    pub ticks: u64,
    /// How many movers are in the level, which leaves out those that are on their way to being freed.
    count: u32,
    awake: Vec<Awake>,
    /// How badly each wants a path, with its place among those that are awake.
    queue: Vec<(f32, usize)>,
    doorways: Doorways,
    traffic: Traffic,
    /// This is filled only in a tick in which a mover decides something.
    neighbours: Neighbours,
    /// The movers that are on links.
    crossers: Vec<MoverId>,
}

impl Walking {
    pub fn run(
        &mut self,
        store: &mut Store,
        shared: &mut Shared,
        dt: f32,
        ground: &mut impl Ground,
        motions: &mut Vec<Motion>,
    ) {
        self.traffic.begin_tick();
        self.crossers.clear();
        self.wake(store, dt, ground, motions);
        self.doorways.update(store, dt, &mut shared.notices, ground);
        self.find_paths(store, shared, ground);
        self.find_neighbours(store, ground);
        for at in 0..self.awake.len() {
            let awake @ Awake { id, guard, ticks, .. } = self.awake[at];
            store.movers[id].delay =
                self.delay_of(awake, store, shared, f32::from(ticks) * dt, ground);
            let mover = &mut store.movers[id];
            let (was_crossing, end) =
                (mover.crossing.is_some(), mover.course.corners.last().copied());
            motions.extend(steer(
                mover,
                &store.guards[guard].brain,
                (ticks, dt),
                &self.neighbours,
                &mut shared.notices,
                ground,
            ));
            if mover.crossing.is_some() && !was_crossing {
                self.crossers.push(id);
            }
            report(awake, end, store, shared);
        }
        self.awake.clear();
    }

    fn find_neighbours(&mut self, store: &Store, ground: &mut impl Ground) {
        self.neighbours.clear();
        if self.awake.is_empty() {
            return;
        }
        let mut spaces = SmallVec::<[SpaceId; 2]>::new();
        for (id, mover) in &store.movers {
            let Some((space, guard)) = mover.as_neighbour() else { continue };
            if !spaces.contains(&space) {
                spaces.push(space);
                ground.add_outsiders(space, &mut self.neighbours);
            }
            self.neighbours.add(space, guard);
            ground.show_to_outsiders(space, id, &guard);
        }
        for target in store.targets.values() {
            if let (Some(space), Some(feet)) = (target.place.stage, target.feet()) {
                let round = Neighbour::outsider(feet, TARGET_RADIUS, Vec3::ZERO, false);
                self.neighbours.add(space, Neighbour { who: Who::Target, ..round });
            }
        }
    }

    /// A crowd tries the flow fields first. Others use them only when the engine's queries have run out.
    fn find_paths<G: Ground>(&mut self, store: &mut Store, shared: &mut Shared, ground: &mut G) {
        self.queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        shared.paths.wanted_by_movers = 0;
        let mut flows_left = self.count.div_ceil(MOVERS_PER_PATH);
        for (_, at) in self.queue.drain(..) {
            let Awake { id, guard, .. } = self.awake[at];
            let ask = |source, store: &mut Store, ground: &mut G| {
                let [locked, unlocked] = doorways_in(store, store.movers[id].place.stage);
                let (mover, brain) = (&mut store.movers[id], &store.guards[guard].brain);
                find_path(mover, brain, [&locked, &unlocked], source, ground).is_some()
            };
            let is_in_crowd = store.movers[id].is_in_crowd();
            if flows_left > 0 && (is_in_crowd || shared.paths.left == 0) {
                flows_left -= 1;
                if ask(Source::FlowField, store, ground) {
                    continue;
                }
            } else if is_in_crowd
                && ground.is_mesh_plain(store.movers[id].place.stage.unwrap_or_default())
            {
                continue;
            }
            if shared.paths.take() {
                ask(Source::Engine, store, ground);
            } else {
                shared.paths.wanted_by_movers += 1;
            }
        }
    }

    /// Lists the movers that have something to decide, and those of them that want a path. The rest of a crowd goes on as it was.
    fn wake(
        &mut self,
        store: &mut Store,
        dt: f32,
        ground: &mut impl Ground,
        motions: &mut Vec<Motion>,
    ) {
        // The count starts again with each level, so that one which is restarted plays the same.
        self.ticks = if store.movers.is_empty() { 0 } else { self.ticks.wrapping_add(1) };
        self.count = 0;
        for (id, mover) in &mut store.movers {
            let guard_id = mover.guard.unwrap_or_default();
            let (Some(guard), Some(_)) = (store.guards.get(guard_id), mover.place.stage) else {
                mover.switch_off(ground);
                continue;
            };
            let phase = self.ticks.wrapping_add(self.count.into());
            (mover.rank, self.count) = (self.count, self.count + 1);
            let awareness = || guard.brain.awareness.and_then(|id| store.awarenesses.get(id));
            let eyes = || awareness()?.sensors.first().copied();
            if mover.coast(&guard.brain, dt, ground) {
                motions.push(mover.stride.motion(id));
            } else if mover.wake(&guard.brain, eyes(), phase, dt, ground) {
                let ticks = mover.ticks_to_decide_for(phase, dt);
                let need = need_for_path(mover, &guard.brain, f32::from(ticks) * dt, ground);
                self.queue.extend(need.map(|need| (need, self.awake.len())));
                self.awake.push(Awake { id, guard: guard_id, phase, ticks });
                self.crossers.extend(mover.crossing.as_ref().map(|_| id));
            } else if mover.state == MoveState::Off
                && guard.brain.destination().is_some()
                && let Some(guard) = store.guards.get_mut(guard_id)
            {
                guard.brain.report_waiting();
            }
        }
    }

    /// What a mover has to wait for in this tick. It may give up, or have a colleague step aside.
    fn delay_of(
        &mut self,
        awake: Awake,
        store: &mut Store,
        shared: &mut Shared,
        dt: f32,
        ground: &mut impl Ground,
    ) -> Option<Delay> {
        let Awake { id, guard, phase, .. } = awake;
        let is_in_crowd = store.movers[id].is_in_crowd();
        self.traffic.come_back(store, id, dt);
        if store.movers[id].crossing.is_some() {
            clear_exit(&mut self.traffic, store, id, phase, ground);
            let at = target_on_link(store, id)?;
            return store.movers[id].holdup.wait(dt).then_some(Delay::Link(at));
        }
        if let Some((door, at, verdict)) =
            self.doorways.approach(store, id, dt, &mut shared.notices)
        {
            let name = &store.doors[door].name;
            match verdict {
                Verdict::Wait => {}
                // A crowd goes through an open door both ways at once.
                Verdict::LetBy(_) if is_in_crowd && store.doors[door].is_passable() => return None,
                Verdict::LetBy(passer) => self.traffic.let_by(store, id, passer, phase, ground),
                Verdict::IsLocked => give_up(awake, format!("{name} is locked"), store, shared),
                Verdict::GiveUp => give_up(awake, format!("{name} did not open"), store, shared),
            }
            let has_stepped_aside =
                matches!(verdict, Verdict::LetBy(_)) && store.movers[id].is_giving_way();
            return (!has_stepped_aside).then_some(Delay::Door(door, at));
        }
        if let Some(at) = wait_for_link(&self.crossers, &mut self.traffic, store, id, phase, ground)
        {
            return (!store.movers[id].is_giving_way()).then_some(Delay::Link(at));
        }
        if is_in_crowd && store.movers[id].outcome.obstacle.is_none() {
            return store.movers[id].stride.queue.map(|_| Delay::Queue);
        }
        self.traffic.look_ahead(store, id, phase, ground);
        let colleague = self.traffic.sort_out(store, id, phase, ground);
        let blocker = colleague.map(|(other, _)| store.movers[other].place.body);
        let mover = &mut store.movers[id];
        if blocker.is_none() || blocker != mover.outcome.obstacle.map(|it| it.body) {
            self.traffic.go_round(mover, phase, ground);
        }
        let delay = match colleague {
            Some((other, is_worth_waiting)) => is_worth_waiting.then_some(Delay::Colleague(other)),
            None => (mover.holdup.moves_for > 0.0 && mover.holdup.slowed > 0.0)
                .then_some(Delay::MovingThing),
        };
        if delay.is_some() && mover.holdup.wait(dt) {
            return delay;
        }
        if let Some(body) = mover.outcome.obstacle.map(|it| it.body).or(blocker)
            && mover.holdup.take_report(store.guards[guard].brain.tuning.stuck_time)
        {
            shared.notices.push(Notice::Blocked(id, body));
            let name = body.and_then(|body| ground.name_of(body));
            note_trouble(
                awake,
                format!("blocked by {}", name.as_deref().unwrap_or("an unnamed body")),
                store,
                shared,
            );
        }
        None
    }
}

/// Tells the brain what has come of its walk, whose path has its `end` there.
fn report(awake: Awake, end: Option<Vec3>, store: &mut Store, shared: &mut Shared) {
    let (mover, brain) = (&store.movers[awake.id], &store.guards[awake.guard].brain);
    let is_on_link =
        mover.crossing.as_ref().is_some_and(|it| it.is_handed_over || mover.tuning.drives_body);
    let is_waiting = mover.state == MoveState::WaitingForPath
        || mover.delay.is_some()
        || mover.aside.is_some()
        || is_on_link;
    let (legs, goal) = (mover.legs(), brain.destination());
    if let (MoveState::Arrived, Some(goal), Some(end)) = (mover.state, goal, end) {
        let short = goal + Vec3::Y * legs.hover.unwrap_or_default() - end;
        let is_stroll = matches!(mover.reason, Some(MoveReason::Wander | MoveReason::Mill));
        if (level(short).length() > FAR_SHORT || short.y.abs() > SAME_FLOOR) && !is_stroll {
            let way = match brain.view {
                _ if mover.flies() => "clear air",
                View::Side => "floor or link",
                View::TopDown | View::In3D => "navigation mesh",
            };
            let goal = Point(goal, brain.log.plane);
            let why = format!("no {way} leads to {goal}: it ends {:.1} m short", short.length());
            note_trouble(awake, why, store, shared);
        }
        store.guards.get_mut(awake.guard).into_iter().for_each(|it| it.brain.report_arrived());
    } else if is_waiting && goal.is_some() {
        store.guards.get_mut(awake.guard).into_iter().for_each(|it| it.brain.report_waiting());
    }
    if let Some(guard) = store.guards.get_without_waking(awake.guard) {
        guard.brain.legs.is_aside = legs.is_aside;
        guard.brain.legs.is_hindered = legs.is_hindered;
    }
}

fn give_up(awake: Awake, why: String, store: &mut Store, shared: &mut Shared) {
    note_trouble(awake, why, store, shared);
    let mover = &mut store.movers[awake.id];
    mover.course.clear();
    if mover.aside.take().is_none()
        && let Some(brain) = store.brain_mut(awake.guard)
    {
        brain.report_arrived();
    }
}

fn note_trouble(awake: Awake, why: String, store: &mut Store, shared: &mut Shared) {
    if let Some(guard) = store.guards.get_without_waking(awake.guard) {
        guard.brain.log.write(shared.time, Note::text(Kind::Event, &why));
    }
    store.movers[awake.id].trouble = Some((Name::from(why), shared.time));
}
