//! A patrol, walked in a fixed order.

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub waypoints: Vec<Waypoint>,
    /// Turns round at each end instead of looping.
    pub back_and_forth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    pub position: Vec3,
    /// The way to face while pausing there.
    pub facing: Option<Vec3>,
}

impl Route {
    /// Where leg number `leg` of the patrol ends, and that waypoint's index.
    pub(crate) fn end_of(&self, leg: u32) -> Option<(usize, Waypoint)> {
        let count = self.waypoints.len();
        let lap = if self.back_and_forth && count > 2 { 2 * count - 2 } else { count };
        let along = (leg as usize).checked_rem(lap)?;
        let index = if along < count { along } else { lap - along };
        Some((index, self.waypoints[index]))
    }
}
