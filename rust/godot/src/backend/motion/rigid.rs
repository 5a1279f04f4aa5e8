//! Moving a `RigidBody3D` by its velocity, whatever its gravity, friction and damping.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec3;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use wary_core::movement::{Drive, Motion, Outcome};

use super::body::Attempt;
use super::placing::{glide, turn_in_place};
use crate::util::{alive, from_key, from_vector, to_vector};

/// How fast one that stands loses a shove, in metres a second each second.
const BRAKING: f32 = 8.0;
/// One that is going up faster than this while it stands has been thrown.
const THROWN: f32 = 1.0;
/// A smaller change of velocity would only keep it awake.
const NEGLIGIBLE: f32 = 0.01;
const LEVEL: f32 = 0.999;

pub(super) fn make(
    it: &mut Attempt,
    node: &mut Gd<Node3D>,
    body: &mut Gd<RigidBody3D>,
) -> Option<Outcome> {
    let (Motion { velocity: wanted, drive, turn, .. }, dt) = (it.motion, it.dt);
    let (now, gravity) = (from_vector(body.get_linear_velocity()), gravity_of(body));
    if drive == Drive::Place {
        body.set_linear_velocity(to_vector(-gravity * dt));
        return Some(Outcome { settled_at: None, ..glide(node, wanted, turn, dt) });
    }
    if !turn_in_place(node, turn) {
        return None;
    }
    let (stands, is_weightless) =
        (wanted == Vec3::ZERO, drive == Drive::Fly || gravity.y > -NEGLIGIBLE);
    let was_driven = it.velocity.take().is_some();
    if stands && body.is_sleeping() && (drive != Drive::Fly || gravity == Vec3::ZERO) {
        return Some(Outcome {
            settled_at: Some(from_vector(node.get_global_position())),
            ..Outcome::default()
        });
    }
    let stride = it
        .stride(node, FRAC_1_SQRT_2 - NEGLIGIBLE)
        .filter(|_| !stands || now.y < THROWN || was_driven);
    let stepped =
        stride.map(|(stride, probe)| (stride.take(stride.climb(probe), probe), stride.feet));
    let support = stepped.and_then(|(it, _)| it.support);
    let ride = support.map_or(Vec3::ZERO, |it| it.velocity);
    let wall = stepped.and_then(|(it, _)| it.wall);
    let pushes = wall
        .is_some_and(|it| it.body.and_then(|it| alive::<RigidBody3D>(from_key(it.0)?)).is_some());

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
        body.set_linear_velocity(to_vector(velocity));
    }
    it.velocity = (!stands).then(|| to_vector(velocity));
    it.platform = support.filter(|_| ride != Vec3::ZERO).and_then(|it| from_key(it.body?.0));
    let (wall, obstacle) = it.judge(wall, ride);
    Some(Outcome { velocity: now - ride, wall, obstacle, ..Outcome::default() })
}

fn gravity_of(body: &RigidBody3D) -> Vec3 {
    if body.is_using_custom_integrator() { Vec3::ZERO } else { from_vector(body.get_gravity()) }
}

fn damping_of(body: &RigidBody3D) -> f32 {
    let state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid());
    state
        .filter(|_| !body.is_using_custom_integrator())
        .map_or(0.0, |it| it.get_total_linear_damp())
}
