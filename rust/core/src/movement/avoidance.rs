//! Steering round others by reciprocal velocity obstacles, as Godot's own agents do.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::neighbours::{Neighbour, Neighbours, Who};
use crate::ids::SpaceId;
use crate::space::level;

/// An answer that differs from the wish by less than this share of the speed is the wish.
const UNHINDERED: f32 = 0.02;
/// Everyone bears right by up to this many radians when hindered, or two who met head on would both stop.
const KEEP_RIGHT: f32 = 1.0;
/// It heeds the nearest few whom it could touch within this many seconds, and who are within this many metres of that.
const MOST_HEEDED: usize = 6;
const SECONDS_AHEAD: f32 = 0.5;
const LOOK_OUT: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Avoidance {
    /// The radians by which it is to bear left of its wish in the next tick.
    pub bearing: f32,
    pub is_hindered: bool,
}

impl Avoidance {
    /// The velocity to take instead of `wish`, if anyone is in the way.
    pub fn steer(
        &mut self,
        (space, me): (SpaceId, &Neighbour),
        wish: Vec3,
        dt: f32,
        others: &Neighbours,
    ) -> Option<Vec3> {
        let (speed, wanted) =
            (wish.length(), Quat::from_rotation_y(std::mem::take(self).bearing) * wish);
        let heeded = (speed > 0.0)
            .then(|| heeded((space, me), speed, others))
            .filter(|it| !it.is_empty())?;
        let options = AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: SECONDS_AHEAD,
            obstacle_time_horizon: SECONDS_AHEAD,
        };
        let own = Agent { avoidance_responsibility: 1.0, ..agent(me, me) };
        let safe = own.compute_avoiding_velocity(&heeded, &[], flat(wanted), speed, dt, &options);
        let safe = Some(Vec3::new(safe.x, 0.0, safe.y).clamp_length_max(speed))
            .filter(|it| it.distance(wish) > UNHINDERED * speed)?;
        self.is_hindered = true;
        if safe.cross(wish).y > -0.05 * speed * speed {
            self.bearing = -KEEP_RIGHT * (1.0 - safe.dot(wish) / (speed * speed)).clamp(0.0, 1.0);
        }
        Some(safe)
    }
}

fn heeded(
    (space, me): (SpaceId, &Neighbour),
    speed: f32,
    others: &Neighbours,
) -> SmallVec<[Cow<'static, Agent>; MOST_HEEDED]> {
    let mut nearest = SmallVec::<[(f32, Neighbour); MOST_HEEDED + 1]>::new();
    others.near((space, me), me.feet, me.radius + LOOK_OUT, |other| {
        let gap = level(other.feet - me.feet).length() - me.radius - other.radius;
        let at = nearest.partition_point(|it| it.0 <= gap);
        let could_touch = || gap < (speed + other.velocity.length()) * SECONDS_AHEAD;
        if at < MOST_HEEDED && other.who != Who::Target && could_touch() {
            nearest.insert(at, (gap, other));
            nearest.truncate(MOST_HEEDED);
        }
    });
    nearest.iter().map(|(_, it)| Cow::Owned(agent(it, me))).collect()
}

/// `it`, as seen from `me`.
fn agent(it: &Neighbour, me: &Neighbour) -> Agent {
    let mut position = flat(it.feet - me.feet);
    if let (Vec2::ZERO, true) = (position, it.who != me.who) {
        // The library would part two on one spot by chance, and no game could then be played again.
        position = flat(it.way_from(me)) * 1e-3;
    }
    let avoidance_responsibility = if it.way == Vec3::ZERO { 0.0 } else { 1.0 };
    Agent { position, velocity: flat(it.velocity), radius: it.radius, avoidance_responsibility }
}

fn flat(it: Vec3) -> Vec2 {
    Vec2::new(it.x, it.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bears_right_when_met_head_on_and_ignores_the_floor_above() {
        let (wish, space, mut avoidance) = (Vec3::NEG_Z, SpaceId(0), Avoidance::default());
        let me = Neighbour {
            who: Who::Guard(Default::default()),
            ..Neighbour::outsider(Vec3::ZERO, 0.4, wish, true)
        };
        let mut meet = |height: f32| {
            let mut others = Neighbours::default();
            others.add(space, Neighbour::outsider(wish * 1.5 + Vec3::Y * height, 0.4, -wish, true));
            avoidance.steer((space, &me), wish, 0.02, &others)
        };
        meet(0.0);
        assert!(meet(0.0).is_some_and(|it| it.x > 0.1));
        assert_eq!(meet(2.5), None);
    }
}
