//! Where a guard steps and turns in one tick.

use std::f32::consts::FRAC_PI_3;

use glam::Vec3;

use super::course::{AT_CORNER, Leg};
use super::facing::{Turn, turn_towards};
use super::ground::{Front, Ground, Motion, Stance};
use super::mover::{MoveState, Mover};
use crate::brain::Brain;
use crate::ids::SpaceId;
use crate::space::{ARRIVAL_RADIUS, level};
use crate::state::{MoveReason, State};

/// The share of its speed at which it walks while it still faces the other way.
const TURNING_PACE: f32 = 0.25;
/// For how many metres of a walk it follows walls that the mesh does not know.
const LONGEST_WALL: f32 = 4.0;
/// A guard that makes less than this share of its speed is held up.
const HELD_UP: f32 = 0.3;
/// A guard this near to its path is on it, and so on the mesh.
/// It covers cutting a corner, or the mesh's edge would pull the guard back before that corner for ever.
const ON_PATH: f32 = 1.2 * AT_CORNER;
/// A stride counts for at least this share of the unchecked distance, so that the slowest guard still feels for its floor.
const SHORTEST_STRIDE: f32 = 1.0 / 4.5;

/// Decides the motion of a mover that has woken in this tick, and sets its state.
pub(crate) fn steer(
    mover: &mut Mover,
    brain: &Brain,
    dt: f32,
    ground: &mut impl Ground,
) -> Option<Motion> {
    let (space, Stance { feet, front, .. }) = mover.stance?;
    let leg = mover.course.leg();
    let onward = leg.as_ref().map(|leg| level(leg.to - feet).normalize_or_zero());
    let turn = front.and_then(|front| turn(mover, brain, &front, feet, onward, dt));
    let turns_body = front.is_some_and(|front| front.pivot.is_none());
    let yaw_left = if turns_body { turn.map_or(0.0, |turn| turn.yaw_left) } else { 0.0 };
    let speed = if brain.is_running() { mover.tuning.run_speed } else { mover.tuning.walk_speed };
    let speed = speed * (2.0 - yaw_left / FRAC_PI_3).clamp(TURNING_PACE, 1.0);

    let wish = onward.unwrap_or_default() * speed;
    let is_between_corners =
        leg.as_ref().is_some_and(|leg| level(leg.to - feet).length() > speed * dt);
    let along_wall = leg.and_then(|leg| follow_wall(mover, &leg, speed, dt));
    let detour = avoid(mover, space, feet, along_wall.unwrap_or(wish), ground).or(along_wall);
    let stride = detour.map_or_else(|| mover.course.walk(feet, speed * dt) - feet, |it| it * dt);
    let velocity = keep_to_mesh(mover, space, feet, stride, ground) / dt;

    let is_held_up = velocity.dot(wish) < HELD_UP * speed * speed;
    // With nobody in its way, it is the mesh's edge that holds up one who was pushed off its path.
    mover.course.is_doubtful |= is_held_up && detour.is_none() && is_between_corners;
    mover.state = match brain.destination() {
        Some(goal) => walking_state(mover, feet, goal, is_held_up),
        None if turn.is_none() && mover.outcome.settled_at.is_some() => {
            MoveState::AtRest(brain.gaze())
        }
        None => MoveState::Standing,
    };
    if mover.state == MoveState::Arrived {
        mover.course.clear();
    }

    let unchecked_distance = mover.unchecked_distance();
    let spent = (level(velocity).length() * dt).max(unchecked_distance * SHORTEST_STRIDE);
    let left = mover.outcome.unchecked_left - spent;
    let needs_no_test = velocity != Vec3::ZERO && unchecked_distance > 0.0 && left >= 0.0;
    Some(Motion {
        mover: mover.id,
        velocity,
        turn: turn.map(|turn| turn.rotation),
        unchecked_distance,
        unchecked_left: needs_no_test.then_some(left),
        settled_at: mover.outcome.settled_at,
    })
}

fn walking_state(mover: &Mover, feet: Vec3, goal: Vec3, is_held_up: bool) -> MoveState {
    // Someone else is standing there, so beside them is as near as it can get.
    let beside = ARRIVAL_RADIUS + 4.0 * mover.tuning.avoidance_radius;
    let is_taken = is_held_up
        && mover.is_hindered()
        && mover.reason != Some(MoveReason::Chase)
        && mover.course.ends_within(feet, beside);
    let is_at_end = mover.course.leg().is_none();
    if mover.course.leads_to(goal) && (is_at_end || is_taken) {
        MoveState::Arrived
    } else if is_at_end {
        MoveState::WaitingForPath
    } else {
        MoveState::Walking
    }
}

fn turn(
    mover: &Mover,
    brain: &Brain,
    front: &Front,
    feet: Vec3,
    onward: Option<Vec3>,
    dt: f32,
) -> Option<Turn> {
    // A head on a bracket aims from where it is. Its post is a direction, the same from anywhere.
    let from = match front.pivot {
        Some(pivot) if brain.state() != State::Unaware => pivot.with_y(feet.y),
        _ => feet,
    };
    let pitch_limit = if front.can_pitch { mover.tuning.pitch_limit.to_radians() } else { 0.0 };
    let most = mover.tuning.turn_speed.to_radians() * dt;
    turn_towards(front, brain.look_direction(from, onward)?, most, pitch_limit)
}

/// The velocity that takes it along the wall that it has walked into.
fn follow_wall(mover: &mut Mover, leg: &Leg, speed: f32, dt: f32) -> Option<Vec3> {
    let (ahead, wall) = (leg.direction(), mover.outcome.wall?);
    if wall.dot(ahead) >= -0.5 || mover.along_walls >= LONGEST_WALL {
        return None;
    }
    mover.along_walls += speed * dt;
    // The leg picks the side, since unlike the way to its end it does not swing as the guard sidesteps.
    let along = Vec3::Y.cross(wall);
    let side = if along.dot(ahead) < -0.01 { -along } else { along };
    Some((side - wall * 0.2).normalize() * speed)
}

fn avoid(
    mover: &mut Mover,
    space: SpaceId,
    feet: Vec3,
    wish: Vec3,
    ground: &mut impl Ground,
) -> Option<Vec3> {
    if mover.avoidance.is_none() {
        ground.leave_avoidance(mover.id);
    }
    if !mover.tuning.avoidance_enabled {
        return None;
    }
    let avoidance = mover.avoidance.get_or_insert_default();
    if !avoidance.has_news(feet, wish) {
        return None;
    }
    let detour = avoidance.steer(feet, wish, ground.avoidance_answer(mover.id));
    ground.ask_avoidance(mover.id, space, mover.tuning.avoidance_radius, avoidance.request);
    detour
}

/// The level `stride`, kept on the mesh and with the rise of the floor.
fn keep_to_mesh(
    mover: &Mover,
    space: SpaceId,
    feet: Vec3,
    stride: Vec3,
    ground: &mut impl Ground,
) -> Vec3 {
    let Some(leg) = mover.course.leg() else { return Vec3::ZERO };
    let (on_path, reach) = (leg.beside(feet + stride), stride.length());
    let mut to = (feet + stride).with_y(on_path.y);
    if let Some(lift) = mover.course.lift.map(|lift| Vec3::Y * lift)
        && reach > 0.0
        && on_path.distance(to) > ON_PATH
        && let Some(on_mesh) =
            ground.nearest_on_mesh(space, to + lift, mover.tuning.navigation_layers)
    {
        to = on_mesh - lift;
    }
    level(to - feet)
        .clamp_length_max(reach)
        .with_y((to.y - feet.y).clamp(-2.0 * reach, 2.0 * reach))
}
