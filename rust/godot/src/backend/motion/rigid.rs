//! Moving a rigid body by its velocity, whatever its gravity, friction and damping.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec3;
use wary_core::movement::{Drive, Motion, Outcome};

use super::body::Attempt;
use super::placing::{glide, turn_in_place};
use crate::backend::body::Rigid;
use crate::backend::space::physics;
use crate::util::{NodeKind, Spatial, either, from_key, from_vector};

/// How fast one that stands loses a shove, in metres a second each second.
const BRAKING: f32 = 8.0;
/// One that is going up faster than this while it stands has been thrown.
const THROWN: f32 = 1.0;
/// A smaller change of velocity would only keep it awake.
const NEGLIGIBLE: f32 = 0.01;
const LEVEL: f32 = 0.999;

pub(super) fn make(it: &mut Attempt, node: &mut Spatial, body: &mut Rigid) -> Option<Outcome> {
    let (Motion { velocity: wanted, drive, turn, .. }, dt) = (it.motion, it.dt);
    let (now, gravity) = (body.velocity(), gravity_of(body));
    if drive == Drive::Place {
        body.set_velocity(-gravity * dt);
        return Some(Outcome { settled_at: None, ..glide(node, wanted, turn, dt) });
    }
    if !turn_in_place(node, turn) {
        return None;
    }
    let (stands, is_weightless) =
        (wanted == Vec3::ZERO, drive == Drive::Fly || gravity.y > -NEGLIGIBLE);
    let was_driven = it.velocity.take().is_some();
    if stands
        && either!(&*body, it => it.is_sleeping())
        && (drive != Drive::Fly || gravity == Vec3::ZERO)
    {
        return Some(Outcome { settled_at: Some(node.position()), ..Outcome::default() });
    }
    let stride = it
        .stride(node, FRAC_1_SQRT_2 - NEGLIGIBLE)
        .filter(|_| !stands || now.y < THROWN || was_driven);
    let stepped =
        stride.map(|(stride, probe)| (stride.take(stride.climb(probe), probe), stride.feet));
    let support = stepped.and_then(|(it, _)| it.support);
    let ride = support.map_or(Vec3::ZERO, |it| it.velocity);
    let wall = stepped.and_then(|(it, _)| it.wall);
    let pushes =
        wall.is_some_and(|it| it.body.and_then(|it| Rigid::alive(from_key(it.0)?)).is_some());

    let step = stepped.map_or(wanted, |(it, from)| (it.feet - from) / dt);
    let braked =
        if was_driven { Vec3::ZERO } else { (now - ride).move_towards(Vec3::ZERO, BRAKING * dt) };
    let rests = stands
        && stepped.is_some_and(|(it, _)| it.has_landed)
        && support.is_some_and(|it| it.normal.y > LEVEL);
    // Without its weight it presses on nothing, so no friction slows it and no slope draws it down.
    let is_held = is_weightless || support.is_some() && !rests;
    let mut velocity = ride
        + if stands {
            braked
        } else if pushes {
            wanted
        } else {
            step
        };
    velocity.y = match (is_held, support) {
        (false, _) => now.y,
        (true, Some(_)) => ride.y + step.y,
        (true, None) => {
            if stands {
                braked.y
            } else {
                wanted.y
            }
        }
    };
    if is_held {
        velocity = velocity / (1.0 - damping_of(body) * dt).max(0.1) - gravity * dt;
    }
    if velocity.distance(now) > NEGLIGIBLE || !stands {
        body.set_velocity(velocity);
    }
    it.velocity = (!stands).then_some(velocity);
    it.platform = support.filter(|_| ride != Vec3::ZERO).and_then(|it| from_key(it.body?.0));
    let (wall, obstacle) = it.judge(wall, ride);
    Some(Outcome { velocity: now - ride, wall, obstacle, ..Outcome::default() })
}

fn is_integrated(body: &Rigid) -> bool {
    !either!(body, it => it.is_using_custom_integrator())
}

fn gravity_of(body: &Rigid) -> Vec3 {
    if is_integrated(body) {
        either!(body, it => from_vector(it.get_gravity()))
    } else {
        Vec3::ZERO
    }
}

fn damping_of(body: &Rigid) -> f32 {
    let rid = either!(body, it => it.get_rid());
    let damping = either!(physics(body.is_2d()), mut it => it.body_get_direct_state(rid).map(|it| it.get_total_linear_damp()));
    damping.filter(|_| is_integrated(body)).unwrap_or(0.0)
}
