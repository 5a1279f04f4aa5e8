//! Taking turns to look into a quiet noise, for guards with a limit on `investigators`.

use glam::Vec3;

use super::context::Context;
use crate::ids::BrainId;
use crate::search::Inquiry;

fn inquiry(place: Vec3, distance: Option<f32>, cx: &Context) -> Inquiry {
    Inquiry { space: cx.space, faction: cx.faction.clone(), place, distance }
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

pub(super) fn withdraw(cx: &mut Context) {
    cx.shared.claims.inquiries.shift_remove(&cx.id);
}

/// Returns whether it is one of those who go.
pub(super) fn take_turn(place: Vec3, cx: &mut Context) -> bool {
    let limit = cx.tuning.investigators as usize;
    if limit == 0 {
        return true;
    }
    let own = inquiry(place, Some(distance_to(place, cx)), cx);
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
