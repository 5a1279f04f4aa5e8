//! Moving a character body: across open floor, over steps, or by `move_and_slide`.

use glam::Vec3;
use godot::classes::character_body_2d::MotionMode as MotionMode2D;
use godot::classes::character_body_3d::MotionMode;
use wary_core::movement::stepping::{Hit, Probe, Stepped, Stride};
use wary_core::movement::{Drive, Footing, Motion, Outcome};
use wary_core::space::level;

use super::body::Attempt;
use super::placing::{glide, turn_in_place};
use crate::backend::body::Character;
use crate::backend::probe::Prober;
use crate::backend::solids::is_firm;
use crate::util::{Either, Spatial, Vector, either, from_key, from_vector};

/// A floor whose normal rises more than this is level.
const LEVEL: f32 = 0.9999;
/// The floor is felt for this far ahead, and is the same floor if it is within this height.
const FEEL_AHEAD: f32 = 0.25;
const SAME_HEIGHT: f32 = 0.01;
/// A level floor that is lower than this ahead is a step down.
const STEP_DOWN: f32 = 0.04;
/// What was felt ahead holds while its velocity has changed by less than this share.
const SAME_WAY: f32 = 0.25;
/// A body's own account of its velocity may be this many seconds out of date.
const STALE: f32 = 0.15;
/// A body whose feet are at most this far into a floor is put back on it.
const SUNK: f32 = 0.3;
/// A body that is going up faster than this has been thrown.
const THROWN: f32 = 0.1;

pub(super) fn make(it: &mut Attempt, node: &mut Spatial, body: &mut Character) -> Option<Outcome> {
    let mut outcome = attempt(it, node, body)?;
    // Physics presses a body through its floor when another is put down on it, as at the foot of a ladder.
    if outcome.velocity.y < 0.0
        && !node.is_2d()
        && node.is_inside()
        && let Some((stride, probe)) = it.stride(node, 0.0)
        && let Some(floor) = probe.floor(stride.feet + Vec3::Y * SUNK, SUNK - SAME_HEIGHT)
        && probe.is_firm(floor.body.and_then(|it| from_key(it.0)))
    {
        let rise = Vec3::Y * (floor.point.y - stride.feet.y) / it.dt;
        outcome.velocity = level(outcome.velocity);
        body.set_velocity(outcome.velocity);
        glide(node, rise, None, it.dt);
    }
    Some(outcome)
}

fn attempt(it: &mut Attempt, node: &mut Spatial, body: &mut Character) -> Option<Outcome> {
    let Motion { velocity, drive, turn, settled_at, footing, unchecked_left, .. } = it.motion;
    let stands = velocity == Vec3::ZERO;
    if drive == Drive::Place {
        let settled_at = stands.then(|| node.position());
        return Some(Outcome { settled_at, ..carry_on(it, node, body, velocity) });
    }
    if let Some(unchecked_left) = unchecked_left {
        return Some(Outcome { unchecked_left, ..carry_on(it, node, body, level(velocity)) });
    }
    if footing.level_ahead > 0.0
        && let Some(outcome) = cross_open_floor(it, node, body)
    {
        return Some(outcome);
    }
    if !turn_in_place(node, turn) {
        return None;
    }
    if stands && settled_at == Some(node.position()) {
        return Some(Outcome { settled_at, footing, ..Outcome::default() });
    }
    let floats = drive == Drive::Fly || is_floating(body);
    let is_grounded = !floats
        && (footing.is_stepping || !stands && is_on_floor(body))
        && body.velocity().y <= THROWN;
    let mut is_level_ahead = false;
    if is_grounded
        && let Some((stride, probe)) =
            it.stride(node, either!(&*body, it => it.get_floor_max_angle()).cos())
    {
        let is_open = probe.is_open(&stride);
        let climb = if is_open { None } else { stride.climb(probe) };
        let (drop, is_level) = feel_ahead(&stride, probe);
        if footing.is_stepping || climb.is_some() || drop > STEP_DOWN {
            let stepped = stride.take(climb, probe);
            return Some(step(it, node, body, stride.feet, stepped));
        }
        is_level_ahead = is_open && is_level;
    }
    let outcome = slide(it, body, floats)?;
    // A seam between two triangles can stop a flat-bottomed body, and stepping lifts it clear.
    let is_snagged =
        outcome.wall.is_some() && outcome.velocity.length() < SAME_WAY * velocity.length();
    let is_stepping = is_grounded && (is_snagged || !is_on_floor(body));
    let is_in_the_open = is_grounded
        && !is_stepping
        && outcome.wall.is_none()
        && body.ride() == Vec3::ZERO
        && either!(&*body, it => it.get_floor_normal().normal()).y > LEVEL;
    if body.ride() != Vec3::ZERO
        && let Some((Stride { feet, .. }, probe)) = it.stride(node, 0.0)
    {
        it.platform = probe
            .floor(feet + Vec3::Y * FEEL_AHEAD, 2.0 * FEEL_AHEAD)
            .and_then(|it| from_key(it.body?.0));
    }
    let unchecked = if is_in_the_open { it.motion.unchecked_distance } else { 0.0 };
    let level_ahead =
        if is_in_the_open && is_level_ahead && unchecked == 0.0 { FEEL_AHEAD } else { 0.0 };
    Some(Outcome {
        footing: Footing { is_stepping, level_ahead, velocity, age: 0.0 },
        unchecked_left: unchecked,
        ..outcome
    })
}

/// `move_and_slide` costs more than all else that a guard does, and on open, level floor it changes nothing.
/// It is still called soon after the velocity has changed, for games that read `get_real_velocity()`.
fn cross_open_floor(it: &mut Attempt, node: &mut Spatial, body: &mut Character) -> Option<Outcome> {
    let Motion { velocity, mut footing, .. } = it.motion;
    let has_changed = velocity.distance(footing.velocity) >= SAME_WAY * velocity.length();
    footing.age += it.dt;
    if has_changed && (footing.age > STALE || velocity == Vec3::ZERO) || body.velocity().y > THROWN
    {
        return None;
    }
    // The floor was felt for along the old way.
    footing.level_ahead =
        if has_changed { footing.level_ahead.min(FEEL_AHEAD / 2.0) } else { footing.level_ahead };
    let (stride, probe) = it.stride(node, 0.0)?;
    let metres = stride.motion.length();
    if footing.level_ahead <= metres && feel_ahead(&stride, probe).1 {
        footing.level_ahead = FEEL_AHEAD;
    }
    footing.level_ahead -= metres;
    let is_open = footing.level_ahead > 0.0 && probe.is_open(&stride);
    is_open.then(|| Outcome { footing, ..carry_on(it, node, body, level(velocity)) })
}

/// How far below its feet a level floor is just ahead, or NaN, and whether that is more of the same firm floor.
fn feel_ahead(stride: &Stride, probe: &mut Prober) -> (f32, bool) {
    let top = stride.feet + stride.motion.normalize_or_zero() * FEEL_AHEAD + Vec3::Y * STEP_DOWN;
    let floor =
        probe.floor(top, stride.step_height + 2.0 * STEP_DOWN).filter(|it| it.normal.y > LEVEL);
    let drop = floor.map_or(f32::NAN, |it| stride.feet.y - it.point.y);
    (drop, drop.abs() < SAME_HEIGHT && probe.is_firm(floor.and_then(|it| from_key(it.body?.0))))
}

/// Moves it with no test for collision.
fn carry_on(it: &mut Attempt, node: &mut Spatial, body: &mut Character, velocity: Vec3) -> Outcome {
    let is_same = it.velocity.replace(level(velocity)) == Some(level(velocity));
    if !is_same || it.motion.drive != Drive::Place {
        body.set_velocity(level(velocity));
    }
    Outcome { settled_at: None, ..glide(node, velocity, it.motion.turn, it.dt) }
}

fn step(
    it: &mut Attempt,
    node: &mut Spatial,
    body: &mut Character,
    from: Vec3,
    stepped: Stepped,
) -> Outcome {
    let (velocity, ride) =
        ((stepped.feet - from) / it.dt, stepped.support.map_or(Vec3::ZERO, |it| it.velocity));
    let is_settled = it.motion.velocity == Vec3::ZERO
        && velocity.length() < 0.01
        && ride == Vec3::ZERO
        && !stepped.has_landed
        && stepped.support.is_some();
    let (wall, obstacle) = it.judge(stepped.wall, ride);
    let footing = Footing {
        is_stepping: stepped.support.is_some() && !stepped.has_landed,
        ..Footing::default()
    };
    it.velocity = Some(level(velocity));
    body.set_velocity(level(velocity));
    let settled_at = glide(node, velocity + ride, None, it.dt).settled_at.filter(|_| is_settled);
    if stepped.has_landed && body.is_inside() {
        // A game may ask whether it is on the floor, and the next tick does.
        either!(body, it => it.apply_floor_snap());
    }
    Outcome { velocity, settled_at, wall, obstacle, footing, unchecked_left: 0.0 }
}

fn slide(it: &mut Attempt, body: &mut Character, floats: bool) -> Option<Outcome> {
    let (mut velocity, wanted) = (it.motion.velocity, it.motion.velocity);
    let stands = wanted == Vec3::ZERO;
    if !floats {
        let falls = stands || !is_on_floor(body);
        velocity.y = body.velocity().y
            + if falls {
                either!(&*body, it => from_vector(it.get_gravity())).y * it.dt
            } else {
                0.0
            };
    }
    body.set_velocity(velocity);
    let has_hit = move_and_slide(body, floats);
    if !body.is_inside() {
        return None;
    }
    let ride = body.ride();
    let velocity = either!(&*body, it => from_vector(it.get_real_velocity())) - ride;
    let is_settled = stands && velocity.length() < 0.01 && (floats || is_on_firm_floor(body));
    let is_stopped = has_hit
        && !stands
        && (floats || either!(&*body, it => it.is_on_wall() || it.is_on_ceiling()));
    let (wall, obstacle) = it.judge(is_stopped.then(|| wall_met(body, wanted)).flatten(), ride);
    it.velocity = (!stands).then(|| body.velocity());
    Some(Outcome {
        velocity: if is_settled { Vec3::ZERO } else { velocity },
        settled_at: is_settled
            .then(|| either!(&*body, it => from_vector(it.get_global_position()))),
        wall,
        obstacle,
        ..Outcome::default()
    })
}

/// A top-down game often leaves its bodies grounded, and they would ride on whatever is below them on the screen.
fn move_and_slide(body: &mut Character, floats: bool) -> bool {
    match body {
        Either::In2D(it) if floats && it.get_motion_mode() == MotionMode2D::GROUNDED => {
            it.set_motion_mode(MotionMode2D::FLOATING);
            let has_hit = it.move_and_slide();
            if it.is_instance_valid() {
                it.set_motion_mode(MotionMode2D::GROUNDED);
            }
            has_hit
        }
        _ => either!(body, it => it.move_and_slide()),
    }
}

fn is_floating(body: &Character) -> bool {
    match body {
        Either::In3D(it) => it.get_motion_mode() == MotionMode::FLOATING,
        Either::In2D(it) => it.get_motion_mode() == MotionMode2D::FLOATING,
    }
}

fn is_on_floor(body: &Character) -> bool {
    either!(body, it => it.is_on_floor())
}

/// What it has met most squarely in going at `velocity`.
fn wall_met(body: &mut Character, velocity: Vec3) -> Option<Hit> {
    let hit = |normal, id| Hit { normal, body: Some(wary_core::Body(id)), ..Hit::default() };
    let by_angle = |a: &Hit, b: &Hit| a.normal.dot(velocity).total_cmp(&b.normal.dot(velocity));
    let slides = 0..either!(&*body, it => it.get_slide_collision_count());
    match body {
        Either::In3D(body) => {
            let hits = slides.filter_map(|at| body.get_slide_collision(at)).flat_map(|slide| {
                (0..slide.get_collision_count()).map(move |at| {
                    let normal = slide.get_normal_ex().collision_index(at).done();
                    hit(normal.normal(), slide.get_collider_id_ex().collision_index(at).done())
                })
            });
            hits.min_by(by_angle)
        }
        Either::In2D(body) => {
            let slides = slides.filter_map(|at| body.get_slide_collision(at));
            slides.map(|it| hit(it.get_normal().normal(), it.get_collider_id())).min_by(by_angle)
        }
    }
}

fn is_on_firm_floor(body: &mut Character) -> bool {
    is_on_floor(body)
        && body.ride() == Vec3::ZERO
        && either!(body, it => it.get_last_slide_collision().is_some_and(|it| is_firm(from_key(it.get_collider_id()))))
}
