//! Guards in each other's way: who waits, and who steps aside.

use glam::Vec3;
use smallvec::SmallVec;

use super::store::Store;
use crate::brain::Brain;
use crate::door::Door;
use crate::grid::Grid;
use crate::ids::{MoverId, SpaceId};
use crate::movement::aside::{Aside, LONGEST_RETREAT, is_in_the_way, way_aside};
use crate::movement::bypass::{is_walkable, way_past};
use crate::movement::holdup::JAMMED;
use crate::movement::{Delay, Ground, MoveState, Mover};
use crate::navigation::Hop;
use crate::space::{length, level};
use crate::state::{MoveReason, State};

/// A guard that has been held up for this long looks for who is in its way.
const HELD_UP: f32 = 0.3;
/// One that has been halted for this long by a thing has seen whether that is moving.
const BUMPED: f32 = 0.1;
/// Each guard asks at most once in this many ticks, and at most this many search for room in one.
pub(super) const TICKS_PER_ASK: u64 = 6;
const MOST_SEARCHES: u32 = 2;
/// Avoidance holds guards this much further apart than they need to be.
pub(super) const ELBOW_ROOM: f32 = 0.5;
/// It looks for those whom it cannot pass within twice this far ahead.
const FORESIGHT: f32 = 1.5;
/// Nobody stands aside, or tries to get back, for longer than this.
const LONGEST_ASIDE: f32 = 15.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Traffic {
    /// This is filled only in a tick in which somebody looks around.
    /// Movers go with their places in the order of turns, which unlike their ids are the same in every run.
    by_place: Grid<(usize, MoverId), 4>,
    is_filled: bool,
    searches_left: u32,
}

fn brain_of<'a>(store: &'a Store, mover: &Mover) -> Option<&'a Brain> {
    store.brain(mover.guard?)
}

fn clearance(a: &Mover, b: &Mover) -> f32 {
    a.tuning.avoidance_radius + b.tuning.avoidance_radius
}

/// Where a mover is about to walk, as far as the next link. One on a link is about to be at its exit.
fn way_of(mover: &Mover) -> SmallVec<[Vec3; 8]> {
    let Some(feet) = mover.feet() else { return SmallVec::new() };
    let start = mover.crossing.as_ref().map_or(feet, |crossing| crossing.points[2]);
    let legs =
        mover.course.ahead(start, LONGEST_RETREAT).skip(usize::from(mover.crossing.is_some()));
    let legs = legs.take_while(|(.., hop)| !matches!(hop, Some(Hop::Link { .. })));
    let mut way: SmallVec<_> = [start].into_iter().chain(legs.map(|(_, _, to, _)| to)).collect();
    way.resize(way.len().max(2), start);
    way
}

fn heading(mover: &Mover) -> Option<Vec3> {
    level(*mover.course.remaining().first()? - mover.feet()?).try_normalize()
}

impl Traffic {
    pub fn begin_tick(&mut self) {
        (self.is_filled, self.searches_left) = (false, MOST_SEARCHES);
    }

    /// Brings one that has stepped aside back when the other has passed.
    pub fn come_back(&mut self, store: &mut Store, id: MoverId, dt: f32) {
        let mover = &store.movers[id];
        let (Some(&aside), Some(feet)) = (mover.aside.as_deref(), mover.feet()) else { return };
        let has_own_errand = brain_of(store, mover).is_some_and(|it| {
            it.destination().is_some() || it.gaze().at.is_some() && it.state() != State::Unaware
        });
        let is_late =
            aside.seconds > LONGEST_ASIDE || mover.holdup.slowed > JAMMED && aside.passer.is_some();
        let mut next = Some(Aside { seconds: aside.seconds + dt, ..aside });
        if let Some(passer) = aside.passer {
            let is_coming =
                store.movers.get(passer).filter(|it| !it.is_giving_way()).is_some_and(|passer| {
                    let (way, room) = (way_of(passer), clearance(mover, passer));
                    passer.state == MoveState::WaitingForPath
                        || passer.state == MoveState::Walking
                            && [aside.home, feet].iter().any(|it| is_in_the_way(*it, &way, room))
                });
            if is_coming && !is_late {
                store.movers[id].aside.iter_mut().for_each(|it| it.seconds += dt);
                return;
            }
            next = Some(Aside { passer: None, seconds: 0.0, ..aside });
            store.movers[id].course.clear();
        } else {
            let front =
                mover.stance.and_then(|(_, it)| it.front).filter(|_| mover.tuning.turn_speed > 0.0);
            let has_turned =
                front.is_none_or(|it| level(it.forward).angle_between(aside.facing) < 0.01);
            if is_late || mover.state == MoveState::Arrived && has_turned {
                next = None;
            }
        }
        let mover = &mut store.movers[id];
        mover.aside = next.filter(|_| !has_own_errand).map(Box::new);
        if mover.aside.is_none() {
            mover.course.clear();
        }
    }

    /// Has a mover step aside, if it is in the way of `passer`.
    pub fn let_by(
        &mut self,
        store: &mut Store,
        id: MoverId,
        passer: MoverId,
        phase: u64,
        ground: &mut impl Ground,
    ) {
        if phase.is_multiple_of(TICKS_PER_ASK)
            && let Some(corners) = self.room_for(store, id, passer, ground)
        {
            step_aside(&mut store.movers[id], passer, &corners);
        }
    }

    /// Has somebody make room in good time, if a mover is coming to a colleague that it has no room to pass.
    pub fn look_ahead(
        &mut self,
        store: &mut Store,
        id: MoverId,
        phase: u64,
        ground: &mut impl Ground,
    ) -> Option<()> {
        let mover = &store.movers[id];
        if !mover.is_hindered()
            || !phase.is_multiple_of(TICKS_PER_ASK)
            || mover.is_giving_way()
            || self.searches_left == 0
        {
            return None;
        }
        let ((space, stance), way, lift) = (mover.stance?, heading(mover)?, mover.course.lift?);
        let ahead = self.near(store, id, space, stance.feet + way * FORESIGHT, FORESIGHT);
        let (other_id, at, is_oncoming) = ahead.into_iter().find_map(|other_id| {
            let other = &store.movers[other_id];
            let (at, room) = (other.feet()?, clearance(mover, other));
            let is_oncoming = heading(other).is_some_and(|it| it.dot(way) < -0.5)
                && !other.is_giving_way()
                && other.delay.is_none();
            let stands = is_idle(store, other) && level(at - mover.course.goal).length() > room;
            ((is_oncoming || stands) && is_in_the_way(at, &way_of(mover), room)).then_some((
                other_id,
                at,
                is_oncoming,
            ))
        })?;
        let room = clearance(mover, &store.movers[other_id]);
        let side = level(at - stance.feet).normalize_or(way).cross(Vec3::Y) * room;
        let middle = if is_oncoming { at.midpoint(stance.feet) } else { at } + Vec3::Y * lift;
        let [left, right] = [-side, side].map(|side| {
            let nearest =
                ground.nearest_on_mesh(space, middle + side, mover.tuning.navigation_layers);
            nearest.map_or(0.0, |it| (it - middle).dot(side) / room)
        });
        // Two who both walk can share out the width, but one that stands must be passed on one side.
        match if is_oncoming { left + right } else { left.max(right) } {
            width if width >= 0.99 * room => {}
            _ if is_oncoming => self.settle(store, [id, other_id], ground),
            _ => self.let_by(store, other_id, id, phase, ground),
        }
        Some(())
    }

    /// The colleague that holds a mover up, if one does, and whether that is worth waiting for.
    pub fn sort_out(
        &mut self,
        store: &mut Store,
        id: MoverId,
        phase: u64,
        ground: &mut impl Ground,
    ) -> Option<(MoverId, bool)> {
        let mover = &store.movers[id];
        let ((space, stance), way) =
            (mover.stance.filter(|_| mover.holdup.slowed >= HELD_UP)?, heading(mover)?);
        let offset =
            |other: &MoverId| level(store.movers[*other].feet().unwrap_or_default() - stance.feet);
        let near = self.near(store, id, space, stance.feet, ELBOW_ROOM);
        // In a crowd there is seldom room to step aside, so avoidance gets its chance first.
        let patience = if near.len() > 1 { JAMMED } else { HELD_UP };
        let ahead = near.into_iter().filter(|it| offset(it).dot(way) > -0.1);
        // The one that is most squarely in front comes first.
        let nearness = |it: &MoverId| offset(it).length() - 0.5 * offset(it).dot(way);
        let other_id = ahead.min_by(|a, b| nearness(a).total_cmp(&nearness(b)))?;
        let other = &store.movers[other_id];
        let is_crowding =
            mover.reason == Some(MoveReason::Chase) && mover.course.ends_within(stance.feet, 4.0);
        let is_on_goal = other
            .feet()
            .is_some_and(|it| level(it - mover.course.goal).length() < clearance(mover, other));
        let is_mutual = other.holdup.slowed.min(mover.holdup.slowed) >= patience
            && heading(other).is_some_and(|its_way| offset(&other_id).dot(its_way) < 0.1);
        let is_parked = other.is_giving_way() && other.course.remaining().is_empty();
        let passer = mover.aside.as_ref().and_then(|aside| aside.passer);

        if is_crowding || is_on_goal && is_idle(store, other) || passer == Some(other_id) {
            return None;
        }
        if let Some(passer) = passer {
            // Whoever is behind a guard that backs out must make room for the same passer.
            self.let_by(store, other_id, passer, phase, ground);
        } else if is_parked
            || is_idle(store, other)
            || matches!(other.delay, Some(Delay::Door(..) | Delay::Link(_)))
                && heading(other).is_some_and(|it| it.dot(way) < 0.0)
        {
            self.let_by(store, other_id, id, phase, ground);
        } else if is_mutual && !other.is_giving_way() && phase.is_multiple_of(TICKS_PER_ASK) {
            self.settle(store, [id, other_id], ground);
        }
        let other = &store.movers[other_id];
        let is_getting_on = other.state == MoveState::Walking && other.holdup.slowed < HELD_UP;
        let waits_for_another = other.delay.is_some_and(|delay| delay != Delay::Colleague(id));
        let will_move = other.is_giving_way() || other.state == MoveState::WaitingForPath;
        Some((other_id, is_getting_on || waits_for_another || will_move))
    }

    /// Has a mover go round what it has walked into, if there is a short way round.
    pub fn go_round(&mut self, mover: &mut Mover, phase: u64, ground: &mut impl Ground) {
        let is_halted = mover.holdup.halted >= BUMPED
            && mover.holdup.moves_for == 0.0
            && !mover.holdup.is_reported;
        if is_halted
            && mover.outcome.obstacle.is_some()
            && phase.is_multiple_of(TICKS_PER_ASK)
            && self.searches_left > 0
        {
            self.searches_left -= 1;
            way_past(mover, ground);
        }
    }

    /// Of two that hold each other up, the calmer gives way, and of two alike the one that has less far to go.
    fn settle(&mut self, store: &mut Store, [a, b]: [MoverId; 2], ground: &mut impl Ground) {
        let offers = [(a, b), (b, a)].map(|(id, passer)| {
            let (corners, mover) = (self.room_for(store, id, passer, ground)?, &store.movers[id]);
            let danger = brain_of(store, mover)?.state().danger();
            let rank = 2 * danger + u8::from(self.has_right_of_way(store, id));
            let cost =
                f32::from(rank) * 100.0 + mover.feet()?.distance(corners[0]) + length(&corners);
            Some((cost, id, passer, corners))
        });
        if let Some((_, id, passer, corners)) =
            offers.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))
        {
            step_aside(&mut store.movers[id], passer, &corners);
        }
    }

    /// Whether somebody nearby is making room for a mover, or for another who is going its way. A file keeps its turn.
    fn has_right_of_way(&mut self, store: &Store, id: MoverId) -> bool {
        let mover = &store.movers[id];
        let (Some((space, stance)), Some(way)) = (mover.stance, heading(mover)) else {
            return false;
        };
        self.near(store, id, space, stance.feet, 2.0 * FORESIGHT).into_iter().any(|other| {
            let passer =
                store.movers[other].aside.as_ref().and_then(|it| store.movers.get(it.passer?));
            passer.and_then(heading).is_some_and(|it| it.dot(way) > 0.0)
        })
    }

    fn room_for(
        &mut self,
        store: &Store,
        id: MoverId,
        passer: MoverId,
        ground: &mut impl Ground,
    ) -> Option<Vec<Vec3>> {
        let (mover, passer) = (&store.movers[id], store.movers.get(passer)?);
        let ((space, stance), way, room) =
            (mover.stance?, way_of(passer), clearance(mover, passer));
        let is_able = mover.state != MoveState::Off
            && mover.crossing.is_none()
            && (!mover.is_giving_way() || mover.course.remaining().is_empty())
            && mover.tuning.walk_speed > 0.0
            && !mover.flies()
            && !mover.is_in_crowd()
            && store
                .relations
                .is_allied(store.faction_of(mover.guard?)?, store.faction_of(passer.guard?)?);
        if !is_able || !is_in_the_way(stance.feet, &way, room) {
            return None;
        }
        self.searches_left = self.searches_left.checked_sub(1)?;
        let lift = passer.course.lift;
        way_aside(stance.feet, &way, room, |from, spot| {
            let is_by_door = |door: &Door| {
                door.doorway.is_some_and(|it| it.is_near(spot, mover.tuning.avoidance_radius))
            };
            let is_walkable = is_walkable(mover, lift, [from, spot], ground)
                && !store.doors.values().any(is_by_door);
            let is_taken = |other: &MoverId| {
                let other = &store.movers[*other];
                let at = other
                    .course
                    .remaining()
                    .last()
                    .copied()
                    .filter(|_| other.is_giving_way())
                    .or(other.feet());
                at.is_some_and(|at| at.distance(spot) < room)
            };
            is_walkable && !self.near(store, id, space, spot, ELBOW_ROOM).iter().any(is_taken)
        })
    }

    /// The others that would be within `gap` of touching a mover if it were at `point`.
    pub fn near(
        &mut self,
        store: &Store,
        id: MoverId,
        space: SpaceId,
        point: Vec3,
        gap: f32,
    ) -> SmallVec<[MoverId; 8]> {
        if !std::mem::replace(&mut self.is_filled, true) {
            self.by_place.clear();
            for (rank, (id, mover)) in store.movers.iter().enumerate() {
                if let Some((space, stance)) = mover.stance {
                    self.by_place.insert(
                        space,
                        stance.feet,
                        mover.tuning.avoidance_radius,
                        (rank, id),
                    );
                }
            }
        }
        let mut found = SmallVec::<[_; 8]>::new();
        let reach = store.movers[id].tuning.avoidance_radius + gap;
        self.by_place
            .near(space, point, reach, |other| found.extend((other.1 != id).then_some(other)));
        found.sort_unstable();
        found.into_iter().map(|(_, id)| id).collect()
    }
}

/// Whether it has nowhere to go and nobody to fight.
pub(super) fn is_idle(store: &Store, mover: &Mover) -> bool {
    !mover.is_giving_way()
        && brain_of(store, mover)
            .is_some_and(|it| it.destination().is_none() && it.state() != State::Alert)
}

fn step_aside(mover: &mut Mover, passer: MoverId, corners: &[Vec3]) {
    let (Some((_, stance)), Some(spot)) = (mover.stance, corners.last()) else { return };
    let facing =
        stance.front.map_or(Vec3::NEG_Z, |front| level(front.forward).normalize_or(Vec3::NEG_Z));
    let (home, facing) =
        mover.aside.as_ref().map_or((stance.feet, facing), |it| (it.home, it.facing));
    mover.aside = Some(Box::new(Aside { passer: Some(passer), home, facing, seconds: 0.0 }));
    mover.course.follow(stance.feet, *spot, corners, false);
    mover.state = MoveState::Walking;
    mover.holdup = Default::default();
}
