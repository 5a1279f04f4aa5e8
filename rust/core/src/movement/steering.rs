//! Where a guard steps and turns in one tick.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3};

use glam::{Quat, Vec3};

use super::course::{AT_CORNER, Leg};
use super::crossing::Crossing;
use super::crowd::dodge;
use super::facing::{Turn, turn_towards};
use super::gliding::{fall, rise_to_floor};
use super::ground::{Drive, Front, Ground, Motion, Stance};
use super::mover::{Delay, MoveState, Mover};
use super::neighbours::Neighbours;
use super::stepping::LOOK_AHEAD;
use super::stride::Stride;
use crate::brain::Brain;
use crate::event::Notice;
use crate::ids::{SpaceId, View};
use crate::navigation::Hop;
use crate::space::{ARRIVAL_RADIUS, level};
use crate::state::{MoveReason, State};

/// The share of its speed at which it walks while it still faces the other way.
const TURNING_PACE: f32 = 0.25;
const FLIPPING_PACE: f32 = 0.01;
/// For how many metres of a walk it follows walls that the mesh does not know.
const LONGEST_WALL: f32 = 4.0;
/// A guard that makes less than this share of its speed is held up.
const HELD_UP: f32 = 0.3;
/// In a dodge, its velocity changes by at most this many times its speed in a second.
const AGILITY: f32 = 12.0;
/// A guard that has been held up for this long beside its destination finds it taken. A colleague who can step aside has by then.
const TAKEN_AFTER: f32 = 0.6;
/// A guard this near to its path is on it, and so on the mesh.
/// It covers cutting a corner, or the mesh's edge would pull the guard back before that corner for ever.
const ON_PATH: f32 = 1.2 * AT_CORNER;
/// A collider is taken to be a square that reaches this share of `avoidance_radius` from its middle.
const BODY_SHARE: f32 = 0.75;
/// A stride counts for at least this share of the unchecked distance, so that the slowest guard still feels for its floor.
const SHORTEST_STRIDE: f32 = 1.0 / 4.5;

/// Where a mover is in this tick.
#[derive(Clone, Copy)]
struct Moment {
    space: SpaceId,
    view: View,
    feet: Vec3,
    dt: f32,
}

impl Moment {
    /// From the side, there is no way round anything.
    fn has_depth(self) -> bool {
        self.view != View::Side
    }
}

/// Decides the motion of a mover that has woken, for a number of `ticks` of this length, and sets its state.
/// `None` leaves its body to the game.
pub(crate) fn steer(
    mover: &mut Mover,
    brain: &Brain,
    (ticks, tick): (u8, f32),
    others: &Neighbours,
    notices: &mut Vec<Notice>,
    ground: &mut impl Ground,
) -> Option<Motion> {
    let ((space, Stance { feet, front, .. }), dt) = (mover.stance?, f32::from(ticks) * tick);
    let now = Moment { space, view: brain.view, feet, dt };
    start_or_end_crossing(mover, now, notices, ground);

    let look = look_direction(mover, brain, front.as_ref(), feet);
    let turn = front.zip(look).and_then(|(front, look)| turn(mover, &front, look, dt));
    let turns_body = mover.tuning.drives_body && front.is_some_and(|front| front.pivot.is_none());
    let yaw_left = if turns_body { turn.map_or(0.0, |turn| turn.yaw_left) } else { 0.0 };
    let speed = if brain.is_running() { mover.tuning.run_speed } else { mover.tuning.walk_speed };
    let pace = match turn {
        _ if now.has_depth() => (2.0 - yaw_left / FRAC_PI_3).clamp(TURNING_PACE, 1.0),
        // A sprite that has yet to flip would seem to walk backwards.
        Some(turn) if turn.yaw_left >= FRAC_PI_2 && mover.tuning.drives_body => FLIPPING_PACE,
        _ => 1.0,
    };
    let speed = speed * pace;

    let is_handed_over = mover.crossing.as_ref().is_some_and(|it| it.is_handed_over);
    let (velocity, drive, is_held_up) = match &mut mover.crossing {
        Some(crossing) => {
            let velocity = if is_handed_over || mover.delay.is_some() {
                Vec3::ZERO
            } else {
                crossing.advance(feet, speed, &mover.tuning, dt)
            };
            avoid(mover, now, Vec3::ZERO, others);
            (velocity, Drive::Place, false)
        }
        None => follow_course(mover, now, speed, others, ground),
    };
    mover.desired = (velocity, look.and_then(|it| level(it).try_normalize()));
    let is_turning = turn.is_some() && mover.tuning.drives_body;
    mover.state = match mover.goal(brain) {
        Some(goal) => walking_state(mover, feet, goal, is_held_up),
        None if mover.crossing.is_some() || mover.course.leg().is_some() => MoveState::Walking,
        None if is_turning
            || velocity != Vec3::ZERO
            || mover.aside.is_some()
            || mover.outcome.settled_at.is_none() =>
        {
            MoveState::Standing
        }
        None => MoveState::AtRest(brain.gaze()),
    };
    if mover.state == MoveState::Arrived && mover.aside.is_none() {
        mover.course.clear();
    }
    if is_handed_over || !mover.tuning.drives_body {
        ground.release_body(mover.id);
        return None;
    }

    if mover.is_in_crowd() && drive == Drive::Place {
        let turn = turn.map(|it| Quat::IDENTITY.slerp(it.rotation, 1.0 / f32::from(ticks)));
        let moves = velocity != Vec3::ZERO || turn.is_some();
        let is_steady = mover.crossing.is_none() && (moves || mover.state == MoveState::Walking);
        let ticks_left = if is_steady { ticks - 1 } else { 0 };
        mover.stride = Stride { ticks_left, velocity, turn, ..mover.stride };
        return Some(mover.stride.motion(mover.id));
    }
    let unchecked_distance = mover.unchecked_distance();
    let spent = (level(velocity).length() * dt).max(unchecked_distance * SHORTEST_STRIDE);
    let left = mover.outcome.unchecked_left - spent;
    let needs_no_test = velocity != Vec3::ZERO && unchecked_distance > 0.0 && left >= 0.0;
    Some(Motion {
        mover: mover.id,
        velocity,
        drive,
        turn: turn.map(|turn| turn.rotation),
        unchecked_distance,
        unchecked_left: needs_no_test.then_some(left),
        settled_at: mover.outcome.settled_at,
        footing: mover.outcome.footing,
    })
}

fn start_or_end_crossing(
    mover: &mut Mover,
    now: Moment,
    notices: &mut Vec<Notice>,
    ground: &mut impl Ground,
) {
    // One that the game moves, but not up the ladder, has got stuck and given up.
    let is_given_up =
        !mover.tuning.drives_body && mover.tuning.crosses_links && mover.course.is_empty();
    if mover.crossing.take_if(|it| it.is_over || is_given_up).is_some() {
        notices.push(Notice::LinkFinished(mover.id));
        mover.course.next += usize::from(mover.course.leg().is_some_and(|leg| leg.is_link()));
        mover.course.advance(now.feet, 0.0, 0.0);
    } else if let (None, None) = (&mover.crossing, mover.delay)
        && let Some(Leg { from, to, hop: Some(Hop::Link { is_two_way }), .. }) = mover.course.leg()
    {
        let crossing =
            Crossing::plan(mover.id, &mover.tuning, [now.feet, from, to], is_two_way, ground);
        mover.crossing = Some(Box::new(crossing));
        notices.push(Notice::LinkReached {
            mover: mover.id,
            space: now.space,
            entry: from,
            exit: to,
        });
    }
}

/// Returns the velocity, how to apply it, and whether others or the mesh have taken most of it away.
fn follow_course(
    mover: &mut Mover,
    now: Moment,
    speed: f32,
    others: &Neighbours,
    ground: &mut impl Ground,
) -> (Vec3, Drive, bool) {
    let (Moment { feet, dt, .. }, glides) = (now, mover.glides);
    let has_floor = glides && now.view != View::TopDown;
    if has_floor && let Some(metres) = fall(mover, feet, dt, ground) {
        return (Vec3::NEG_Y * metres / dt, Drive::Place, false);
    }
    let stands = matches!(mover.delay, Some(Delay::Door(..) | Delay::Link(_)));
    let leg = mover.course.leg().filter(|leg| !stands && !leg.is_link());
    let left = leg.as_ref().map_or(Vec3::ZERO, |leg| leg.left(feet));
    let wish = left.normalize_or_zero() * speed;
    let along_wall = leg
        .as_ref()
        .filter(|_| now.has_depth())
        .and_then(|leg| follow_wall(mover, leg, speed, now));
    let mut detour = avoid(mover, now, along_wall.unwrap_or(level(wish)), others).or(along_wall);
    if mover.is_hindered() && !mover.is_in_crowd() {
        // Two who dodge each other in the same tick may otherwise swing from left to right and back for ever.
        detour =
            detour.map(|it| level(mover.outcome.velocity).move_towards(it, AGILITY * speed * dt));
    }
    if mover.flies() {
        let is_clear = |it: &Vec3| ground.free_share(mover.id, feet, feet + *it * 4.0 * dt) >= 1.0;
        detour = detour.map(|it| it.with_y(wish.y)).filter(is_clear);
    } else if leg.as_ref().is_some_and(|leg| leg.hop.is_some()) && along_wall.is_none() {
        // A doorway has no room to dodge in.
        detour = detour
            .map(|it| wish * (it.dot(wish) / (speed * speed)).clamp(0.0, 1.0))
            .filter(|it| it.is_finite());
    }
    let stride = match (&leg, detour) {
        // Nothing would keep it out of a wall.
        (None, Some(_)) if mover.course.lift.is_none() => Vec3::ZERO,
        (_, Some(detour)) => detour * dt,
        (None, None) => Vec3::ZERO,
        (_, None) => mover.course.walk(feet, speed * dt) - feet,
    };
    let wanted = stride;
    let mut stride = if mover.flies() { stride } else { keep_to_mesh(mover, now, stride, ground) };
    // A crowd pushes its members off their paths and against walls, from where they need new ones.
    mover.course.is_doubtful |=
        glides && level(wanted - stride).dot(wish) > HELD_UP * speed * wanted.length();
    if has_floor {
        stride.y += rise_to_floor(mover, [feet, stride], dt, ground);
    }
    let velocity = stride / dt;

    let is_slow = |velocity: Vec3| leg.is_some() && velocity.dot(wish) < HELD_UP * speed * speed;
    let is_between_corners = left.length() > speed * dt;
    // With nobody in its way, it is the mesh's edge that holds up one who was pushed off its path.
    mover.course.is_doubtful |= is_slow(velocity) && detour.is_none() && is_between_corners;
    let real = mover.holdup.smooth(mover.outcome.velocity, dt);
    let is_halted = leg.is_some() && real.length() < HELD_UP * speed;
    mover.holdup.update(is_slow(real), is_halted, mover.outcome.obstacle, dt);

    let drive = if glides || mover.ghost_ticks > 0 {
        mover.ghost_ticks = mover.ghost_ticks.saturating_sub(1);
        Drive::Place
    } else if mover.flies() {
        Drive::Fly
    } else {
        // It must not start up a step that its path turns away from.
        let sees_ahead = detour.is_none_or(|it| it.dot(wish) > 0.9 * it.length() * speed);
        let most = if sees_ahead { LOOK_AHEAD } else { 0.0 };
        let look_ahead = mover.course.straight_ahead(feet, wish.normalize_or_zero(), most);
        Drive::Walk { step_height: mover.tuning.step_height, look_ahead }
    };
    (velocity, drive, is_slow(velocity))
}

fn walking_state(mover: &Mover, feet: Vec3, goal: Vec3, is_held_up: bool) -> MoveState {
    // Someone else is standing there, so beside them is as near as it can get.
    let beside = ARRIVAL_RADIUS + 4.0 * mover.tuning.avoidance_radius;
    let is_taken = is_held_up
        && mover.is_hindered()
        && mover.reason != Some(MoveReason::Chase)
        && mover.delay.is_none()
        && mover.holdup.slowed > TAKEN_AFTER
        && mover.course.ends_within(feet, beside);
    let is_taken = is_taken
        || mover.stride.queue == Some(true)
            && mover.stride.way == Vec3::ZERO
            && mover.reason != Some(MoveReason::Chase)
            && mover.holdup.slowed > TAKEN_AFTER;
    let is_at_end = mover.course.leg().is_none();
    if mover.course.leads_to(goal) && (is_at_end || is_taken) {
        MoveState::Arrived
    } else if is_at_end {
        MoveState::WaitingForPath
    } else {
        MoveState::Walking
    }
}

/// `None` leaves it as it is.
fn look_direction(mover: &Mover, brain: &Brain, front: Option<&Front>, feet: Vec3) -> Option<Vec3> {
    let leg = mover.course.leg().and_then(|leg| level(leg.to - feet).try_normalize());
    // It leans into a dodge, or it would seem to slide sideways.
    let dodge = if mover.is_hindered() && mover.holdup.slowed == 0.0 {
        level(mover.holdup.velocity)
    } else {
        Vec3::ZERO
    };
    let onward = match mover.delay {
        Some(Delay::Door(_, at) | Delay::Link(at)) => level(at - feet).try_normalize(),
        _ => leg.map(|way| way + dodge.clamp_length_max(0.9)),
    };
    if let Some(crossing) = &mover.crossing {
        return crossing.heading(feet).filter(|_| !crossing.is_handed_over);
    }
    if let Some(aside) = &mover.aside {
        let rest =
            if aside.passer.is_some() { level(aside.home - feet).try_normalize() } else { None };
        return onward.or(rest).or((mover.state == MoveState::Arrived).then_some(aside.facing));
    }
    // A head on a bracket aims from where it is. Its post is a direction, the same from anywhere.
    let from = match front.and_then(|front| front.pivot) {
        Some(pivot) if brain.state() != State::Unaware => pivot.with_y(feet.y),
        _ => feet,
    };
    let direction = brain.look_direction(from, onward)?;
    Some(front.map_or(direction, |front| brain.turn_from(front.forward, direction)))
}

fn turn(mover: &Mover, front: &Front, look: Vec3, dt: f32) -> Option<Turn> {
    let pitch_limit = if front.can_pitch { mover.tuning.pitch_limit.to_radians() } else { 0.0 };
    turn_towards(front, look, mover.tuning.turn_speed.to_radians() * dt, pitch_limit)
}

/// The velocity that takes it along the wall that it has walked into.
fn follow_wall(mover: &mut Mover, leg: &Leg, speed: f32, now: Moment) -> Option<Vec3> {
    let (ahead, wall) = (leg.direction(), mover.outcome.wall?);
    let is_waiting = mover.holdup.moves_for > 0.0 || mover.delay.is_some();
    if wall.dot(ahead) >= -0.5 || mover.along_walls >= LONGEST_WALL || is_waiting {
        return None;
    }
    mover.along_walls += speed * now.dt;
    // The leg picks the side, since unlike the way to its end it does not swing as the guard sidesteps.
    let along = Vec3::Y.cross(wall);
    let side = if along.dot(ahead) < -0.01 { -along } else { along };
    // It leans on the wall so as to feel it in every tick. Physics in 2D keeps a wider margin.
    let lean = if now.view == View::TopDown { 0.5 } else { 0.2 };
    Some((side - wall * lean).normalize() * speed)
}

fn avoid(mover: &mut Mover, now: Moment, wish: Vec3, others: &Neighbours) -> Option<Vec3> {
    let has_errand = matches!(mover.state, MoveState::Walking | MoveState::WaitingForPath);
    // A crowd must not take one that waits for a path or at a door to have arrived.
    if wish != Vec3::ZERO || !(mover.is_in_crowd() && has_errand) {
        mover.stride.way = wish.normalize_or_zero();
    }
    (mover.stride.queue, mover.avoidance.is_hindered) = (None, false);
    now.has_depth().then_some(())?;
    if wish != Vec3::ZERO {
        mover.stride.goal = Some(mover.course.goal);
    }
    if mover.is_in_crowd() {
        return dodge(mover, wish.length(), now.dt, others);
    }
    let (space, me) = mover.as_neighbour()?;
    mover.avoidance.steer((space, &me), wish, now.dt, others)
}

/// The level `stride`, kept on the mesh and with the rise of the floor.
fn keep_to_mesh(
    mover: &Mover,
    Moment { space, feet, .. }: Moment,
    stride: Vec3,
    ground: &mut impl Ground,
) -> Vec3 {
    let (leg, reach) = (mover.course.leg(), stride.length());
    let on_path = leg.as_ref().map_or(feet, |leg| leg.beside(feet + stride));
    let mut to = (feet + stride).with_y(on_path.y);
    // Nothing else keeps the body of one in a crowd out of a wall that the mesh runs right up to.
    let hugs_walls = mover.is_in_crowd() && ground.mesh_index(space).is_some_and(|it| it.is_bare);
    // Each new path starts where it stands, so a crush could press it into one a little at a time.
    let may_stray = hugs_walls && mover.is_hindered() || on_path.distance(to) > ON_PATH;
    if let Some(lift) = mover.course.lift.map(|lift| Vec3::Y * lift)
        && reach > 0.0
        && leg.is_none_or(|leg| leg.hop.is_none() && may_stray)
        && let Some(on_mesh) =
            ground.nearest_on_mesh(space, to + lift, mover.tuning.navigation_layers)
    {
        to = on_mesh - lift;
        if hugs_walls {
            for (x, z) in [(1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)] {
                let edge =
                    to + lift + Vec3::new(x, 0.0, z) * BODY_SHARE * mover.tuning.avoidance_radius;
                let nearest = ground.nearest_on_mesh(space, edge, mover.tuning.navigation_layers);
                to += level(nearest.unwrap_or(edge) - edge);
            }
        }
    }
    level(to - feet)
        .clamp_length_max(reach)
        .with_y((to.y - feet.y).clamp(-2.0 * reach, 2.0 * reach))
}
