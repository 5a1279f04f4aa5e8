//! Taking turns at a link, on which nothing collides.

use glam::Vec3;

use super::store::Store;
use super::traffic::{ELBOW_ROOM, TICKS_PER_ASK, Traffic, is_idle};
use crate::ids::MoverId;
use crate::movement::Ground;
use crate::navigation::Hop;
use crate::space::level;
use crate::target::STANDING_HEIGHT;

/// A guard waits this far before a link that is in use, and follows another onto it this far behind.
const BEFORE_LINK: f32 = 1.2;
const BEHIND_ON_LINK: f32 = 2.0;
/// On a link, it looks this far ahead for a target in its way.
const LOOK_UP_LINK: f32 = 0.1;

/// The middle of the link that a mover has come to, if it must wait for one of the `crossers`.
pub(super) fn wait_for_link(
    crossers: &[MoverId],
    traffic: &mut Traffic,
    store: &mut Store,
    id: MoverId,
    phase: u64,
    ground: &mut impl Ground,
) -> Option<Vec3> {
    let mover = &store.movers[id];
    let feet = mover.feet().filter(|_| !crossers.is_empty())?;
    let (_, entry, exit, _) = mover
        .course
        .ahead(feet, BEFORE_LINK)
        .find(|(.., hop)| matches!(hop, Some(Hop::Link { .. })))?;
    let behind =
        if mover.is_in_crowd() { 2.0 * mover.tuning.avoidance_radius } else { BEHIND_ON_LINK };
    let is_at = |a: Vec3, b: Vec3| a.distance(b) < BEFORE_LINK;
    let (other, is_oncoming) = crossers.iter().find_map(|other| {
        let (crossing, at) =
            (store.movers[*other].crossing.as_ref()?, store.movers[*other].feet()?);
        let is_oncoming = is_at(crossing.entry, exit) && is_at(crossing.exit, entry);
        let is_ahead = is_at(crossing.exit, exit) && at.distance(crossing.entry) < behind;
        (is_oncoming || is_ahead).then_some((*other, is_oncoming))
    })?;
    if is_oncoming {
        traffic.let_by(store, id, other, phase, ground);
    }
    Some(entry.midpoint(exit))
}

/// Has anybody who stands at the far end of a link make room for the mover that is on it.
pub(super) fn clear_exit(
    traffic: &mut Traffic,
    store: &mut Store,
    id: MoverId,
    phase: u64,
    ground: &mut impl Ground,
) {
    let mover = &store.movers[id];
    let (Some(crossing), Some((space, _))) = (&mover.crossing, mover.stance) else { return };
    if phase.is_multiple_of(TICKS_PER_ASK) {
        for other in traffic.near(store, id, space, crossing.points[2], ELBOW_ROOM) {
            if is_idle(store, &store.movers[other]) {
                traffic.let_by(store, other, id, phase, ground);
            }
        }
    }
}

/// Where a target stands that a mover on a link is about to run into. Nothing else would stop it.
pub(super) fn target_on_link(store: &Store, id: MoverId) -> Option<Vec3> {
    let mover = &store.movers[id];
    let (feet, crossing) = (mover.feet()?, mover.crossing.as_ref()?);
    let next = feet.move_towards(*crossing.points.get(crossing.next)?, LOOK_UP_LINK);
    let others = store
        .targets
        .values()
        .filter(|it| it.place.stage == mover.place.stage && !mover.place.owns(it.place.body));
    others.filter_map(|it| it.feet()).find(|at| {
        level(*at - next).length() < 2.0 * mover.tuning.avoidance_radius
            && (at.y - next.y).abs() < STANDING_HEIGHT
            && at.distance(next) < at.distance(feet)
    })
}
