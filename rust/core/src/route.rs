//! A patrol, walked in a fixed order.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ids::Name;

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

/// What the game has put at a waypoint.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The game's own name for it.
    pub key: u64,
    /// The shortest and longest pause there, in place of the brain's own.
    pub pause: Option<(f32, f32)>,
    /// What a guard does while it pauses there. Empty is nothing.
    pub activity: Name,
    /// It has been removed since the guard set out for it.
    pub is_gone: bool,
}

/// A place in a patrol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stop {
    pub index: usize,
    pub waypoint: Waypoint,
    pub is_returning: bool,
}

impl Route {
    /// The patrol without end, as each waypoint with its index.
    pub(crate) fn stops(&self) -> impl Iterator<Item = (usize, Waypoint)> {
        std::iter::successors(self.stop_after(None), |last| self.stop_after(Some(*last)))
            .map(|stop| (stop.index, stop.waypoint))
    }

    /// The stop that follows `last`, which may be from before the route was edited.
    pub(crate) fn stop_after(&self, last: Option<Stop>) -> Option<Stop> {
        let end = self.waypoints.len().checked_sub(1)?;
        let last = last.map(|last| (self.index_of(&last), last.is_returning));
        let (index, is_returning) = match last {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn route(xs: &[f32], back_and_forth: bool) -> Route {
        let waypoints = xs.iter().map(|x| Waypoint { position: Vec3::X * *x, facing: None });
        Route { waypoints: waypoints.collect(), back_and_forth }
    }

    #[test]
    fn loops_or_turns_round() {
        let order =
            |it| route(&[0.0, 1.0, 2.0], it).stops().take(6).map(|(at, _)| at).collect::<Vec<_>>();
        assert_eq!(order(false), [0, 1, 2, 0, 1, 2]);
        assert_eq!(order(true), [0, 1, 2, 1, 0, 1]);
    }

    #[test]
    fn goes_on_from_the_same_place_when_a_waypoint_is_added_before_it() {
        let reached = route(&[1.0, 2.0], false).stop_after(None);
        let next = route(&[0.0, 1.0, 2.0], false).stop_after(reached).unwrap();
        assert_eq!(next.waypoint.position.x, 2.0);
    }
}
