//! Where a chaser stands while its target has no free attack slot.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::context::Context;
use crate::ids::View;
use crate::space::{Ray, level};
use crate::state::Aim;
use crate::surroundings::Surroundings;

/// Places are this far apart, on this many rings, and a guard stops this near to its own.
const SPACING: f32 = 1.5;
const RINGS: u8 = 5;
const PRECISION: f32 = 0.2;
/// A wide ring has places only on the guard's own side.
const MOST_ON_RING: f32 = 24.0;
/// A guard that is further than this beyond its waiting distance is not yet in the queue.
pub(super) const QUEUE: f32 = SPACING * RINGS as f32;
const WAIST: Vec3 = Vec3::Y;

/// Takes a free place around a target at `centre`, or else stays where it is.
pub(super) fn take_place(centre: Vec3, cx: &mut Context, around: &mut impl Surroundings) {
    cx.shared.claims.release_spots(cx.id);
    let (feet, inner) =
        (cx.locate(around).position, cx.tuning.wait_distance.max(cx.tuning.strike_range));
    let is_free = |place: Vec3| !cx.shared.claims.is_taken(cx.space, place, SPACING - PRECISION);
    let is_well_placed = feet.distance(centre) <= inner + PRECISION && is_free(feet);
    let mut places =
        if is_well_placed { Vec::new() } else { rings(centre, feet, inner - PRECISION) };
    // It would walk twice as far round a ring as give up one ring.
    let cost = |place: &Vec3| place.distance(feet) + 3.0 * place.distance(centre);
    places.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    match places.into_iter().find(|it| is_free(*it) && can_stand(*it, centre, cx, around)) {
        Some(place) => {
            cx.shared.claims.take_spot(cx.id, cx.space, place);
            cx.go_for(Aim::WaitingPlace, place, PRECISION);
        }
        None => {
            cx.shared.claims.take_spot(cx.id, cx.space, feet);
            cx.plan.travel = None;
        }
    }
}

fn rings(centre: Vec3, feet: Vec3, inner: f32) -> Vec<Vec3> {
    let outward = level(feet - centre).normalize_or(Vec3::X);
    let ring = |ring: u8| {
        let radius = inner.max(SPACING) + SPACING * f32::from(ring);
        let aside = ((TAU * radius / SPACING).min(MOST_ON_RING) / 2.0) as i32;
        let turn = move |step: i32| Quat::from_rotation_y(step as f32 * SPACING / radius);
        (1 - aside..aside).map(move |step| centre + turn(step) * outward * radius)
    };
    (0..RINGS).flat_map(ring).collect()
}

/// Whether there is floor at `place`, with nothing between it and the target.
fn can_stand(place: Vec3, centre: Vec3, cx: &Context, around: &mut impl Surroundings) -> bool {
    if cx.view == View::Side && (place.z - centre.z).abs() > PRECISION {
        return false;
    }
    let has_floor = around.floor(cx.space, cx.legs.layers).is_none_or(|floor| {
        let nearest = floor.mesh.nearest(place, cx.legs.layers);
        nearest.is_some_and(|it| level(it - place).length() < PRECISION)
    });
    let ray = Ray::new(cx.space, centre + WAIST, place + WAIST, around.solid_mask(cx.id));
    has_floor && around.obstacle(&ray).is_none()
}
