//! Walking as one of a horde: on the mesh alone, and making way for others by a rule that allows a crush.

use glam::Vec3;

use super::holdup::JAMMED;
use super::mover::Mover;
use super::neighbours::{Neighbour, Neighbours, Who};
use crate::space::{ARRIVAL_RADIUS, level};
use crate::state::MoveReason;

/// It heeds those within this many metres of touching it, and whom it would touch within this many seconds.
const LOOK_OUT: f32 = 1.4;
const SECONDS_AHEAD: f32 = 0.7;
/// It keeps this many seconds behind whoever is in front.
const HEADWAY: f32 = 0.08;
/// How fast it steps aside, and is pushed by one who is right on top of it, as shares of its speed.
const SIDESTEP: f32 = 0.8;
const PUSH: f32 = 1.5;
/// In a crush it makes do with this share of its room.
const SNUG: f32 = 0.85;
/// One that stands makes room only if it overlaps another by more than this share.
const CRUSHED: f32 = 0.3;
/// It then does so at that share of this many metres a second, for at most this many seconds.
const ESCAPE: f32 = 1.2;
const LONGEST_ESCAPE: f32 = 6.0;
/// It gives up at most this share of its speed for those who are going elsewhere.
const SQUEEZE: f32 = 0.5;
/// At its goal, it stands rather than shuffle at less than this share of its speed.
const SHUFFLE: f32 = 0.3;
/// The ways out from those around it add up to less than this in the middle of a throng.
const HEMMED_IN: f32 = 0.7;
/// It looks for a better place in a throng for this many seconds.
const LONGEST_EDGING: f32 = 3.0;
/// Two chasers whose destinations are this near are after the same target.
const SAME_TARGET: f32 = 3.0;

/// What the others nearby ask of one member. Speeds are shares of its own.
#[derive(Default)]
struct Press {
    /// How much it must slow, and step to its right.
    braking: f32,
    aside: f32,
    push: Vec3,
    /// The way out of the throng that stands at its goal.
    outwards: Vec3,
    queue: Option<bool>,
    /// The way out of the one that it overlaps most, times the share by which it does.
    escape: Vec3,
    /// The way out from the nearest obstacle that it touches, and how far off that is.
    obstacle: Option<(Vec3, f32)>,
}

impl Press {
    fn add(&mut self, me: &Neighbour, speed: f32, other: &Neighbour, has_same_goal: bool) {
        let (offset, alike) = (level(other.feet - me.feet), other.way.dot(me.way));
        let (ahead, across) = (offset.dot(me.way), offset.dot(me.way.cross(Vec3::Y)));
        let (room, apart) = (me.radius + other.radius, offset.length());
        let (away, is_oncoming) =
            ((-offset).try_normalize().unwrap_or_else(|| me.way_from(other)), alike < -0.3);
        // One who is coming the other way, or stands at its post, pushes it only aside, or they would jam a doorway.
        let is_bystander =
            matches!(other.who, Who::Guard(_)) && other.way == Vec3::ZERO && !has_same_goal;
        let overlap = (1.0 - apart / room).max(0.0);
        self.push +=
            if is_oncoming || is_bystander { away - me.way * away.dot(me.way) } else { away }
                * overlap;
        if overlap > self.escape.length() {
            self.escape = away * overlap;
        }
        if !matches!(other.who, Who::Guard(_)) && other.way == Vec3::ZERO {
            if apart < room / SNUG && self.obstacle.is_none_or(|it| apart < it.1) {
                self.obstacle = Some((away, apart));
            }
            // A fence has no side to step to.
            if other.radius == 0.0 {
                return;
            }
        }
        // It must be the nearer, or two could wait for each other for ever.
        let is_at_goal = has_same_goal
            && other.way == Vec3::ZERO
            && other.feet.distance_squared(me.goal) < me.feet.distance_squared(me.goal);
        self.outwards += if is_at_goal { away } else { Vec3::ZERO };
        let snug = SNUG * room;
        if ahead <= 0.0 || across.abs() >= snug {
            return;
        }
        let (its_speed, gap) =
            (other.velocity.dot(me.way), (ahead - (snug * snug - across * across).sqrt()).max(0.0));
        let urgency = (1.0 - gap / (speed - its_speed).max(1e-3) / SECONDS_AHEAD).max(0.0);
        // Two who meet head on both bear right.
        self.aside +=
            if across > if is_oncoming { 0.05 } else { 0.0 } { -urgency } else { urgency }
                * (1.0 - across.abs() / room);
        // Of two whose ways cross, only the one that is further behind gives way.
        if !is_oncoming && ahead > -offset.dot(other.way) {
            let braking = 1.0 - (its_speed.max(0.0) + gap / HEADWAY) / speed;
            let is_fellow = is_at_goal
                || has_same_goal && other.way != Vec3::ZERO
                || alike > 0.7
                || other.who == Who::Target;
            self.braking = self.braking.max(if is_fellow { braking } else { braking.min(SQUEEZE) });
            if is_fellow && braking > SQUEEZE {
                self.queue = self.queue.max(Some(is_at_goal));
            }
        }
    }
}

/// The level velocity that takes a mover past the others, if any is in the way. Its stride has its way and its goal.
pub(super) fn dodge(mover: &mut Mover, speed: f32, dt: f32, others: &Neighbours) -> Option<Vec3> {
    let ((space, me), mut press) = (mover.as_neighbour()?, Press::default());
    let (me, speed) = if speed > 0.0 {
        (me, speed)
    } else {
        (Neighbour { way: Vec3::ZERO, ..me }, mover.tuning.walk_speed)
    };
    let same_place =
        if mover.reason == Some(MoveReason::Chase) { SAME_TARGET } else { ARRIVAL_RADIUS };
    others.near(
        (space, &me),
        me.feet + me.way * LOOK_OUT / 3.0,
        me.radius + LOOK_OUT / 1.5,
        |other| {
            press.add(&me, speed, &other, other.goal.distance(me.goal) < same_place);
        },
    );
    let Press { braking, aside, push, outwards, queue, escape, obstacle } = press;
    let is_free = |way: &Vec3| obstacle.is_none_or(|(out, _)| way.dot(out) >= 0.0);
    // In a room that is too small there is no way out, and it must not shake for ever.
    let is_crushed = escape.length() > CRUSHED && mover.stride.escaped_for < LONGEST_ESCAPE;
    let escape = is_crushed
        .then(|| (escape + push).normalize_or_zero() * escape.length() * ESCAPE)
        .filter(is_free);
    if me.way != Vec3::ZERO && queue.is_none() {
        mover.stride.escaped_for = 0.0;
    } else if is_crushed {
        mover.stride.escaped_for += dt;
    }
    if me.way == Vec3::ZERO {
        return escape;
    }
    // A step aside may only press it against a door's frame, so one that gets nowhere shoulders through.
    let may_shove = queue.is_none() && obstacle.is_none();
    let manners = if may_shove { (1.0 - mover.holdup.slowed / JAMMED).max(0.0) } else { 1.0 };
    let (aside, push) = (aside.clamp(-1.0, 1.0) * manners, push * manners);
    let mut wish = me.way * (1.0 - braking) + me.way.cross(Vec3::Y) * aside * SIDESTEP;
    let edged_for = mover.stride.edged_for + if queue == Some(true) { dt } else { -dt / 4.0 };
    mover.stride.edged_for = edged_for.clamp(0.0, 1.5 * LONGEST_EDGING);
    if queue == Some(true) {
        // It goes along the edge of the throng for as long as that takes it nearer, so that the throng is round.
        let edge = outwards.normalize_or_zero();
        let along = me.way - edge * me.way.dot(edge);
        if outwards.length() < HEMMED_IN
            || along.length() < SHUFFLE && mover.stride.edged_for > LONGEST_EDGING / 3.0
            || mover.stride.edged_for > LONGEST_EDGING
        {
            (wish, mover.stride.way) = (Vec3::ZERO, Vec3::ZERO);
        } else {
            wish = along.normalize_or(me.way.cross(Vec3::Y)) * SIDESTEP + edge * SHUFFLE;
        }
    }
    let stands = mover.stride.way == Vec3::ZERO;
    wish += push * PUSH;
    (mover.stride.queue, mover.avoidance.is_hindered) = (queue, wish != me.way);
    // A crush would otherwise have it swing to and fro.
    let wish = wish - me.way * (wish.dot(me.way) + SHUFFLE / 3.0).min(0.0);
    let wish = obstacle.filter(|_| !is_free(&wish)).map_or(wish, |(out, _)| {
        wish.reject_from_normalized(out).normalize_or(me.way.cross(Vec3::Y)) * SIDESTEP
    });
    let haste = if queue.is_some() { 0.3 } else { 0.6 };
    let velocity = level(me.velocity).lerp(wish.clamp_length_max(1.0) * speed, haste);
    mover.avoidance.is_hindered.then_some(if stands {
        escape.unwrap_or_default()
    } else {
        velocity
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn member(x: f32, way: Vec3) -> Neighbour {
        let body = Neighbour::outsider(Vec3::X * x, 0.4, way, true);
        Neighbour { who: Who::Guard(Default::default()), goal: Vec3::X * 9.0, ..body }
    }

    fn meet(other: Neighbour, has_same_goal: bool) -> Press {
        let mut press = Press::default();
        press.add(&member(0.0, Vec3::X), 1.0, &other, has_same_goal);
        press
    }

    #[test]
    fn bears_right_of_one_who_is_coming_and_queues_only_behind_one_who_has_the_same_goal() {
        let passing = meet(member(1.2, Vec3::NEG_X), false);
        assert!(passing.aside > 0.5 && passing.braking == 0.0 && passing.queue.is_none());
        let [fellow, stranger] = [true, false].map(|it| meet(member(0.68, Vec3::ZERO), it));
        assert_eq!((fellow.queue, stranger.queue, stranger.braking), (Some(true), None, SQUEEZE));
        assert_eq!(meet(member(-1.0, Vec3::X), true).aside, 0.0);
    }
}
