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

/// A place in a patrol.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stop {
    pub index: usize,
    pub waypoint: Waypoint,
    is_returning: bool,
}

impl Route {
    /// The patrol without end, as each waypoint with its index.
    pub(crate) fn stops(&self) -> impl Iterator<Item = (usize, Waypoint)> {
        std::iter::successors(self.stop_after(None), |last| self.stop_after(Some(*last)))
            .map(|stop| (stop.index, stop.waypoint))
    }

    /// The stop that follows `last`, which may be from before the route was edited.
    pub(super) fn stop_after(&self, last: Option<Stop>) -> Option<Stop> {
        let end = self.waypoints.len().checked_sub(1)?;
        let (index, is_returning) = match last.map(|last| (self.index_of(&last), last.is_returning))
        {
            Some((at, is_returning))
                if self.back_and_forth && at > 0 && (is_returning || at >= end) =>
            {
                ((at - 1).min(end), true)
            }
            Some((at, _)) if at < end => (at + 1, false),
            _ => (0, false),
        };
        Some(Stop { index, waypoint: self.waypoints[index], is_returning })
    }

    /// Adding or removing an earlier waypoint changes a stop's number, but not its position.
    fn index_of(&self, stop: &Stop) -> usize {
        let same = (0..self.waypoints.len())
            .filter(|at| self.waypoints[*at].position == stop.waypoint.position);
        same.min_by_key(|at| at.abs_diff(stop.index)).unwrap_or(stop.index)
    }
}
