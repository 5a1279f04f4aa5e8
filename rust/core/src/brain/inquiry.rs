//! Taking turns to look into a quiet noise, for guards with a limit on `investigators`.

use glam::Vec3;

use super::context::Context;
use crate::ids::BrainId;
use crate::search::{Inquiry, SAME_SPOT};
use crate::space::length;
use crate::surroundings::Surroundings;

/// Each metre by which a path falls short of a noise counts as this many, so that one who can get there goes.
const SHORTFALL: f32 = 10.0;

fn inquiry(place: Vec3, distance: Option<f32>, cx: &Context) -> Inquiry {
    Inquiry { space: cx.space, faction: cx.faction.clone(), place, distance, is_by_path: false }
}

fn distance_to(place: Vec3, cx: &Context) -> f32 {
    cx.first_sensor().and_then(|it| it.eye()).map_or(f32::MAX, |eye| eye.position.distance(place))
}

/// It will go to a noise at `place`, unless enough allies are nearer.
pub(super) fn offer(place: Vec3, cx: &mut Context) {
    if cx.tuning.investigators > 0 {
        let own = inquiry(place, Some(distance_to(place, cx)), cx);
        cx.shared.claims.inquiries.insert(cx.id, own);
    }
}

/// Replaces the straight distance in its offer with the length of the walk.
pub(super) fn measure(cx: &mut Context, around: &mut impl Surroundings) {
    let Some(&Inquiry { place, distance: Some(_), is_by_path: false, .. }) =
        cx.shared.claims.inquiries.get(&cx.id).filter(|_| around.has_paths(cx.space))
    else {
        return;
    };
    if !cx.shared.paths.take_for_stroll() {
        return cx.clock.stay_awake();
    }
    let feet = cx.locate(around).position;
    let path = around.path_on(cx.space, feet, place, cx.legs.layers);
    let metres = length(&path) + SHORTFALL * path.last().unwrap_or(&feet).distance(place);
    let own = Inquiry { is_by_path: true, ..inquiry(place, Some(metres), cx) };
    cx.shared.claims.inquiries.insert(cx.id, own);
}

/// The noise that it is looking into has moved.
pub(super) fn follow(place: Vec3, cx: &mut Context) {
    if let Some(own) = cx.shared.claims.inquiries.get_mut(&cx.id) {
        own.place = place;
    }
}

pub(super) fn withdraw(cx: &mut Context) {
    cx.shared.claims.inquiries.shift_remove(&cx.id);
}

/// Returns whether it is one of those who go.
pub(super) fn take_turn(place: Vec3, cx: &mut Context) -> bool {
    let limit = cx.tuning.investigators as usize;
    if limit == 0 {
        return true;
    }
    let offered = cx.shared.claims.inquiries.get(&cx.id);
    let walk =
        offered.filter(|it| it.place.distance(place) <= SAME_SPOT).and_then(|it| it.distance);
    let own = inquiry(place, walk.or_else(|| Some(distance_to(place, cx))), cx);
    let goes = cx.shared.claims.rivals(cx.id, &own, cx.relations).count() < limit;
    withdraw(cx);
    if goes {
        cx.shared.claims.inquiries.insert(cx.id, Inquiry { distance: None, ..own });
    }
    goes
}

/// An ally who is looking into `place`, or is about to.
pub(super) fn colleague(place: Vec3, cx: &Context) -> Option<BrainId> {
    let last = inquiry(place, Some(f32::INFINITY), cx);
    cx.shared.claims.rivals(cx.id, &last, cx.relations).next().map(|it| it.0)
}
