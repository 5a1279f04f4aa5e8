//! Crossing a link: straight over a gap, or up and then along for a ladder.

use glam::Vec3;

use super::ground::Ground;
use crate::carry::Carry;
use crate::ids::MoverId;
use crate::space::level;
use crate::tuning::MoverTuning;

/// A link that rises more than this for each metre along is climbed.
const STEEP: f32 = 0.75;
/// The gap that a climber leaves between itself and the wall.
const OFF_THE_WALL: f32 = 0.05;
/// The floor at an end of a link is within this far of the mesh there.
const NEAR_FLOOR: f32 = 0.75;
const GRAVITY: f32 = 9.8;
/// A body that the game moves has got to a point when it is this near.
const ROUGHLY_THERE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Crossing {
    /// These are places for its feet, as the points are.
    pub entry: Vec3,
    pub exit: Vec3,
    /// The two ends of the climb, and then where it lands.
    pub points: [Vec3; 3],
    pub next: usize,
    /// The level way that it faces while it climbs.
    pub wall: Option<Vec3>,
    /// Its speed downwards, if it drops rather than climbs.
    pub fall: Option<f32>,
    /// The game has the body, and will say when it is over.
    pub is_handed_over: bool,
    pub is_over: bool,
}

impl Crossing {
    pub fn plan(
        mover: MoverId,
        tuning: &MoverTuning,
        [feet, entry, exit]: [Vec3; 3],
        is_two_way: bool,
        ground: &mut impl Ground,
    ) -> Self {
        // The mesh is at no exact height, so the floors at both ends say where the feet land.
        let mut floor =
            |at: Vec3| ground.floor_below(mover, at + Vec3::Y * NEAR_FLOOR, 2.0 * NEAR_FLOOR);
        let landing = floor(feet)
            .zip(floor(exit))
            .map_or(exit, |(here, there)| exit.with_y(there + feet.y - here));
        let (goes_up, across) = (landing.y > feet.y, level(landing - feet));
        let is_steep =
            (landing.y - feet.y).abs() > (STEEP * across.length()).max(tuning.step_height);
        let mut crossing = Self {
            entry,
            exit,
            points: [landing; 3],
            next: 0,
            wall: None,
            fall: None,
            is_handed_over: !tuning.crosses_links,
            is_over: false,
        };
        if is_steep {
            let (low, high) = if goes_up { (feet, landing) } else { (landing, feet) };
            let (way, share) =
                (level(high - low), ground.free_share(mover, low, high.with_y(low.y)));
            // With no wall to lean on, as under a hatch, the link's own end is where the ladder is.
            let foot =
                if share < 1.0 { (low + way * share).move_towards(low, OFF_THE_WALL) } else { low };
            crossing.points = [foot.with_y(feet.y), foot.with_y(landing.y), landing];
            crossing.fall = (!goes_up && !is_two_way).then_some(0.0);
            crossing.wall = if crossing.fall.is_some() { across } else { way }.try_normalize();
        }
        crossing
    }

    /// The way to face, if there is one.
    pub fn heading(&self, feet: Vec3) -> Option<Vec3> {
        self.wall
            .filter(|_| self.next == 1)
            .or_else(|| level(*self.points.get(self.next)? - feet).try_normalize())
    }

    /// The velocity for one tick, at `speed` across the floor.
    pub fn advance(&mut self, feet: Vec3, speed: f32, tuning: &MoverTuning, dt: f32) -> Vec3 {
        let near = if tuning.drives_body { 1e-3 } else { ROUGHLY_THERE };
        while self.points.get(self.next).is_some_and(|point| point.distance(feet) <= near) {
            self.next += 1;
        }
        let Some(left) = self.points.get(self.next).map(|point| *point - feet) else {
            self.is_over = true;
            return Vec3::ZERO;
        };
        let mut climb = tuning.climb_speed;
        if let (Some(fall), 1) = (&mut self.fall, self.next) {
            *fall += GRAVITY * dt;
            climb = *fall;
        }
        let seconds = (level(left).length() / speed).max(left.y.abs() / climb);
        // Physics may keep a rigid body a hair from the point for ever.
        self.next += usize::from(tuning.drives_body && seconds <= dt);
        left / seconds.max(dt)
    }

    pub fn carry(&mut self, carry: Carry) {
        // Part of it is in mid-air, so it all goes with its ends.
        let motion = carry.motion_at(self.entry).or_else(|| carry.motion_at(self.exit));
        let whole = Carry(&|_| motion);
        whole.points(self.points.iter_mut().chain([&mut self.exit]));
        whole.pose(&mut self.entry, &mut self.wall);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{Level, assert_near};

    #[test]
    fn a_ladder_is_climbed_at_climb_speed_and_a_one_way_link_is_dropped_from() {
        let seconds = |from: Vec3, to: Vec3, is_two_way| {
            let tuning = MoverTuning::default();
            let mut crossing = Crossing::plan(
                MoverId::default(),
                &tuning,
                [from, from, to],
                is_two_way,
                &mut Level::default(),
            );
            let (mut feet, mut seconds) = (from, 0.0);
            while !crossing.is_over {
                feet += crossing.advance(feet, 1.0, &tuning, 0.01) * 0.01;
                assert!(feet.x < 0.01 || feet.y > 2.99, "{feet} is inside the wall");
                seconds += 0.01;
            }
            seconds
        };
        let top = Vec3::new(1.0, 3.0, 0.0);
        assert_near(seconds(Vec3::ZERO, top, true), 3.0, 0.05);
        assert_near(seconds(top, Vec3::ZERO, true), 3.0, 0.05);
        assert_near(seconds(top, Vec3::ZERO, false), 1.78, 0.05);
    }
}
