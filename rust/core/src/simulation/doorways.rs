//! Guards at doors: asking for them, waiting, taking turns and closing them.

use glam::Vec3;

use super::store::Store;
use crate::door::{Door, Doorway, User};
use crate::event::Notice;
use crate::grid::Grid;
use crate::ids::{DoorId, MoverId, SpaceId};
use crate::movement::{Delay, Ground, MoveState, Mover};
use crate::space::level;
use crate::time::run_down;

/// A guard comes to a door only if its path goes through within this far.
const APPROACH: f32 = 3.5;
/// A guard has finished with a door when it is this far clear of it, or much further if it has stood aside for somebody.
const CLEAR: f32 = 0.2;
const CLEAR_ASIDE: f32 = 3.0;
/// A door is left open while a target is this near to the opening.
const IN_DOORWAY: f32 = 0.6;

/// What a guard must do about the door ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Wait,
    /// Somebody who is coming the other way goes first.
    LetBy(MoverId),
    IsLocked,
    GiveUp,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Doorways {
    by_place: Grid<DoorId>,
}

impl Doorways {
    /// Finds the doors, swings them, and lets go of the guards that have passed.
    pub fn update(
        &mut self,
        store: &mut Store,
        dt: f32,
        notices: &mut Vec<Notice>,
        ground: &mut impl Ground,
    ) {
        self.by_place.clear();
        let Store { doors, movers, guards, targets, .. } = store;
        for (id, door) in doors {
            let pose = door.place.stage.and_then(|_| ground.door(id));
            door.doorway =
                pose.and_then(|it| Doorway::new(it.position, it.forward, door.tuning.width));
            let (Some(space), Some(doorway)) = (door.place.stage, door.doorway) else {
                door.users.clear();
                continue;
            };
            self.by_place.insert(space, doorway.middle, doorway.width / 2.0 + APPROACH, id);
            for seconds in [&mut door.swing_left, &mut door.request_left] {
                if !door.place.paused && run_down(seconds, dt) {
                    *seconds = 0.0;
                }
            }
            let has_left = |user: &mut User| {
                let Some(mover) = movers.get(user.mover).filter(|it| it.place.stage == Some(space))
                else {
                    return true;
                };
                let is_waiting = matches!(mover.delay, Some(Delay::Door(at, _)) if at == id);
                user.waited = user.waited.filter(|_| is_waiting || mover.place.paused);
                let has_yet_to_pass = mover
                    .feet()
                    .is_some_and(|it| (doorway.depth(it) > 0.0) == user.comes_from_front)
                    && matches!(mover.state, MoveState::Walking | MoveState::WaitingForPath);
                let metres =
                    if has_yet_to_pass || mover.aside.is_some() { CLEAR_ASIDE } else { CLEAR };
                mover.feet().map_or(!mover.place.paused, |feet| {
                    doorway.is_clear_of(feet, mover.tuning.avoidance_radius + metres)
                })
            };
            let last =
                door.users.extract_if(.., has_left).last().and_then(|user| movers.get(user.mover));
            if let Some(mover) = last.filter(|it| it.feet().is_some())
                && door.users.is_empty()
                && door.tuning.open
                && door.was_opened_by_guard
                && !movers.values().any(|other| is_next(other, mover, &doorway))
                && guards
                    .get(mover.guard.unwrap_or_default())
                    .is_some_and(|it| !it.brain.is_running())
                && !targets
                    .values()
                    .flat_map(|it| it.feet())
                    .any(|it| doorway.is_within(it, IN_DOORWAY))
            {
                notices.push(Notice::CloseRequested(id, mover.place.body));
            }
        }
    }

    /// What the door on its path, if it has come to one, asks of a mover. The point is the door's.
    pub fn approach(
        &self,
        store: &mut Store,
        id: MoverId,
        dt: f32,
        notices: &mut Vec<Notice>,
    ) -> Option<(DoorId, Vec3, Verdict)> {
        let Store { doors, movers, .. } = store;
        if doors.is_empty() {
            return None;
        }
        let (mover, (space, stance)) = (&movers[id], movers[id].stance?);
        let mut ahead: Option<(f32, DoorId, Doorway, bool)> = None;
        self.by_place.near(space, stance.feet, 0.0, |door| {
            let Some(doorway) = doors[door].doorway else { return };
            if doorway.is_near(stance.feet, mover.tuning.avoidance_radius)
                && let Some((metres, from)) = distance_to(&doorway, mover)
                && ahead.is_none_or(|(least, ..)| metres < least)
            {
                ahead = Some((metres, door, doorway, doorway.depth(from) > 0.0));
            }
        });
        let (_, door_id, doorway, comes_from_front) = ahead?;
        let door = &mut doors[door_id];
        if door.is_barred() {
            return Some((door_id, doorway.middle, Verdict::IsLocked));
        }
        let user = User { mover: id, comes_from_front, waited: None };
        let at = place_in_queue(door, user);
        let verdict = if door.tuning.open {
            let is_oncoming = |it: &&User| {
                it.comes_from_front != comes_from_front
                    && movers
                        .get(it.mover)
                        .is_some_and(|it| !it.course.remaining().is_empty() && !it.is_giving_way())
            };
            let first =
                door.users[..at].iter().find(is_oncoming).filter(|_| !mover.is_giving_way());
            first
                .map(|it| Verdict::LetBy(it.mover))
                .or((!door.is_passable()).then_some(Verdict::Wait))?
        } else {
            if !door.is_asked_for() {
                notices.push(Notice::OpenRequested(door_id, mover.place.body));
            }
            door.request_left = door.tuning.wait_time + dt;
            let waited = door.users[at].waited.map_or(0.0, |seconds| seconds + dt);
            door.users[at].waited = (waited <= door.tuning.wait_time).then_some(waited);
            if door.users[at].waited.is_some() { Verdict::Wait } else { Verdict::GiveUp }
        };
        Some((door_id, doorway.middle, verdict))
    }
}

/// The locked doorways in a space, and then the others.
pub(super) fn doorways_in(store: &Store, space: Option<SpaceId>) -> [Vec<Doorway>; 2] {
    [true, false].map(|is_barred| {
        let doors = store
            .doors
            .values()
            .filter(|door| door.is_barred() == is_barred && door.place.stage == space);
        doors.filter_map(|door| door.doorway).collect()
    })
}

/// Whether `other` will want the door that `last` has just come through.
fn is_next(other: &Mover, last: &Mover, doorway: &Doorway) -> bool {
    other.aside.as_ref().is_some_and(|it| it.passer == Some(last.id))
        || other.place.stage == last.place.stage && distance_to(doorway, other).is_some()
}

/// How far a mover has to go to a door that it is approaching, and where the leg through it starts.
fn distance_to(doorway: &Doorway, mover: &Mover) -> Option<(f32, Vec3)> {
    let found = mover.course.ahead(mover.feet()?, APPROACH).find_map(|(walked, from, to, _)| {
        Some((walked + level(to - from).length() * doorway.crossing(from, to)?, from))
    });
    found.filter(|(metres, _)| *metres <= APPROACH)
}

/// One that has turned round goes to the back.
fn place_in_queue(door: &mut Door, user: User) -> usize {
    door.users.retain(|it| it.mover != user.mover || it.comes_from_front == user.comes_from_front);
    door.users.iter().position(|it| it.mover == user.mover).unwrap_or_else(|| {
        door.users.push(user);
        door.users.len() - 1
    })
}
