//! What a mover keeps between decisions, which one in a crowd makes less often than it moves.

use glam::{Quat, Vec3};

use super::ground::{Drive, Motion};
use crate::ids::MoverId;

/// It keeps to one motion for at most this many seconds and metres, which is too short to get across a wall.
const LONGEST_STRIDE: [f32; 2] = [0.07, 0.28];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stride {
    /// For how many more ticks it repeats its velocity and its turn.
    pub ticks_left: u8,
    pub velocity: Vec3,
    pub turn: Option<Quat>,
    /// The way that it wants to go, which is zero once it is as near as it can get, and where to.
    pub way: Vec3,
    pub goal: Option<Vec3>,
    /// It is behind others who are going to the same place, and whether any of those has arrived.
    pub queue: Option<bool>,
    /// The seconds that it has lately spent looking for a place in the throng at its goal.
    pub edged_for: f32,
    /// The seconds that it has spent making room since it last walked freely.
    pub escaped_for: f32,
    /// It has come down to a floor since it was last put somewhere.
    pub has_landed: bool,
    /// The height at which it was last found to be on the floor.
    pub floor: Option<f32>,
    /// The metres that it has gone since it last felt for the floor.
    pub unfelt: f32,
}

impl Stride {
    /// For how many ticks a decision holds. Guards of different `phase` decide in different ticks.
    pub fn ticks(speed: f32, phase: u64, dt: f32) -> u8 {
        let [seconds, metres] = LONGEST_STRIDE;
        let period = ((seconds.min(metres / speed) / dt) as u8).max(1);
        period - (phase % u64::from(period)) as u8
    }

    pub fn motion(&self, mover: MoverId) -> Motion {
        Motion {
            mover,
            velocity: self.velocity,
            drive: Drive::Place,
            turn: self.turn,
            unchecked_distance: 0.0,
            unchecked_left: None,
            settled_at: None,
            footing: Default::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_guard_decides_more_often() {
        assert_eq!([1.5, 6.0, 40.0].map(|speed| Stride::ticks(speed, 0, 1.0 / 60.0)), [4, 2, 1]);
    }
}
