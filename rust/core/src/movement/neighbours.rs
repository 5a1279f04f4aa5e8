//! Everyone and everything that movers steer round in one tick.

use glam::{Quat, Vec3};

use crate::grid::Grid;
use crate::ids::{MoverId, SpaceId};
use crate::space::{beside, level};

/// One whose feet are this far above or below another's is not in its way.
const HEIGHT: f32 = 1.8;
/// Multiples of this spread evenly round a circle, however many are taken.
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Who {
    Guard(MoverId),
    /// Only a crowd steers round a target. Others are stopped by its collider.
    Target,
    /// It is the game's own.
    #[default]
    Outsider,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    pub(crate) who: Who,
    /// Its place in the order of turns, which unlike its id is the same in every run.
    pub(crate) rank: u32,
    pub feet: Vec3,
    pub radius: f32,
    pub velocity: Vec3,
    /// The way that it wants to go, which is zero once it is as near as it can get, and where to.
    pub(crate) way: Vec3,
    pub(crate) goal: Vec3,
}

impl Neighbour {
    /// One of the game's own agents, or a round obstacle. One that `dodges` does its share when they meet.
    pub fn outsider(feet: Vec3, radius: f32, velocity: Vec3, dodges: bool) -> Self {
        let way = if dodges { level(velocity).normalize_or_zero() } else { Vec3::ZERO };
        Self { feet, radius, velocity, way, goal: Vec3::INFINITY, who: Who::Outsider, rank: 0 }
    }

    /// The way in which it parts from one on the very same spot, which goes the other way.
    pub(super) fn way_from(&self, other: &Self) -> Vec3 {
        let own = |it: &Self| Quat::from_rotation_y(GOLDEN_ANGLE * it.rank as f32) * Vec3::X;
        (own(self) - own(other)).normalize_or(Vec3::X)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    by_place: Grid<Neighbour, 5>,
    /// The edges of the game's obstacles, each with how far above its ends it reaches.
    fences: Grid<([Vec3; 2], f32)>,
}

impl Neighbours {
    pub(crate) fn clear(&mut self) {
        self.by_place.clear();
        self.fences.clear();
    }

    pub fn add(&mut self, space: SpaceId, it: Neighbour) {
        if (it.feet.length_squared() + it.velocity.length_squared() + it.radius).is_finite() {
            self.by_place.insert(space, it.feet, it.radius, it);
        }
    }

    pub fn add_fence(&mut self, space: SpaceId, [from, to]: [Vec3; 2], height: f32) {
        let radius = from.distance(to) / 2.0 + height;
        if radius.is_finite() {
            self.fences.insert(space, from.midpoint(to), radius, ([from, to], height));
        }
    }

    /// Visits the others on the floor of `me` that come within `radius` of `point`. A fence is its nearest point to `me`.
    pub(crate) fn near(
        &self,
        (space, me): (SpaceId, &Neighbour),
        point: Vec3,
        radius: f32,
        mut visit: impl FnMut(Neighbour),
    ) {
        self.by_place.near(space, point, radius, |other| {
            if other.who != me.who && (other.feet.y - me.feet.y).abs() < HEIGHT {
                visit(other);
            }
        });
        self.fences.near(space, point, radius, |([from, to], height)| {
            let feet = beside(from, to, me.feet);
            if (-HEIGHT..=height).contains(&(me.feet.y - feet.y))
                && level(feet - point).length() <= radius
            {
                visit(Neighbour::outsider(feet, 0.0, Vec3::ZERO, false));
            }
        });
    }
}
