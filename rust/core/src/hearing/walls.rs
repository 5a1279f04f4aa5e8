//! How much of a noise passes through the walls and floors along a line.

use std::fmt;

use glam::Vec3;

use crate::space::Ray;
use crate::surroundings::Surroundings;
use crate::wording::Plain;

/// Solids with less air than this between them are layers of one wall.
const LEAST_AIR: f32 = 0.1;
/// Each ray starts this far past the face that the last one met.
const PAST_FACE: f32 = 0.005;
/// Whatever lies beyond this many faces muffles no further.
const MOST_FACES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Muffling {
    pub walls: u8,
    /// The share of the radius that passes them all.
    pub share: f32,
    pub(super) last_face: Option<Vec3>,
}

impl Muffling {
    pub(super) const NONE: Self = Self { walls: 0, share: 1.0, last_face: None };

    /// A wall with no muffling of its own has the `usual`. The count stops once a share `is_too_little`.
    pub(super) fn along(
        ray: &Ray,
        usual: f32,
        is_too_little: impl Fn(f32) -> bool,
        around: &mut impl Surroundings,
    ) -> Self {
        let past = (ray.to - ray.from).normalize_or_zero() * PAST_FACE;
        let (mut found, mut before_this_wall) = (Self::NONE, 1.0);
        for _ in 0..MOST_FACES {
            let from = found.last_face.map_or(ray.from, |face| face + past);
            if is_too_little(found.share) || (ray.to - from).dot(past) <= 0.0 {
                break;
            }
            let Some(wall) = around.wall(&Ray { from, ..*ray }) else { break };
            // Looking back finds the far side of the last wall, unless this face touches or overlaps it.
            let is_new = found.last_face.is_none_or(|last| {
                let back = Ray { from: wall.at + past, to: last - past, ..*ray };
                around.wall_front(&back).is_some_and(|side| side.distance(wall.at) >= LEAST_AIR)
            });
            if is_new {
                found.walls += 1;
                before_this_wall = found.share;
            }
            found.share = found.share.min(before_this_wall * wall.muffling.unwrap_or(usual));
            found.last_face = Some(wall.at);
        }
        found
    }
}

impl fmt::Display for Muffling {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "muffled noise: walls={} share={}", self.walls, Plain(self.share))
    }
}
