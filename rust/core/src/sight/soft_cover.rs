//! Smoke, foliage and long grass: boxes into which sight reaches only so far.

use glam::{Affine3A, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ids::{Name, SpaceId};
use crate::space::Ray;

/// A depth of 0 is taken as this, so that a ray ends where it enters.
const SHALLOWEST: f32 = 1e-3;
/// The look-up cannot order boxes that reach further from the origin.
const FURTHEST: f32 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct SoftCover {
    pub name: Name,
    pub space: SpaceId,
    /// From the level into the box's own space, in which it is centred.
    pub to_local: Affine3A,
    pub size: Vec3,
    /// How many metres sight reaches into it.
    pub depth: f32,
}

impl SoftCover {
    /// The shares of the way along a ray at which it enters and leaves.
    fn crossing(&self, ray: &Ray) -> Option<[f32; 2]> {
        let from = self.to_local.transform_point3(ray.from);
        let along = self.to_local.transform_vector3(ray.to - ray.from);
        let [a, b] = [-0.5, 0.5].map(|side| (self.size * side - from) / along);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        (enters < leaves).then_some([enters, leaves])
    }

    fn bounds(&self, key: u64) -> Bounds {
        let placed = self.to_local.inverse();
        let (middle, half) =
            (Vec3::from(placed.translation), placed.matrix3.abs() * self.size / 2.0);
        let [low, high] = [middle - half, middle + half]
            .map(|it| it.max(Vec3::splat(-FURTHEST)).min(Vec3::splat(FURTHEST)));
        GeomWithData::new(Rectangle::from_corners(low.into(), high.into()), key)
    }
}

type Bounds = GeomWithData<Rectangle<[f32; 3]>, u64>;

/// Every box, under the game's own key for it.
#[derive(Default)]
pub struct SoftCovers {
    by_key: FxHashMap<u64, SoftCover>,
    by_place: RTree<Bounds>,
}

impl SoftCovers {
    /// `None` takes it away.
    pub fn set(&mut self, key: u64, cover: Option<SoftCover>) {
        if let Some(old) = self.by_key.remove(&key) {
            self.by_place.remove(&old.bounds(key));
        }
        if let Some(new) = cover {
            self.by_place.insert(new.bounds(key));
            self.by_key.insert(key, new);
        }
    }

    /// The box in which a ray ends, and where. Each uses up its own share of the ray, so boxes can be tiled.
    pub fn stop(&self, ray: &Ray) -> Option<(&Name, Vec3)> {
        if self.by_key.is_empty() || !(ray.to - ray.from).is_finite() {
            return None;
        }
        let near = self
            .by_place
            .locate_in_envelope_intersecting(&AABB::from_corners(ray.from.into(), ray.to.into()));
        let covers =
            near.filter_map(|it| self.by_key.get(&it.data)).filter(|it| it.space == ray.stage);
        let mut crossed: SmallVec<[_; 8]> =
            covers.filter_map(|it| Some((it.crossing(ray)?, it))).collect();
        crossed.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let (length, mut left) = (ray.from.distance(ray.to), 1.0);
        for ([enters, leaves], cover) in crossed {
            let reach = cover.depth.max(SHALLOWEST) / length;
            if leaves - enters > left * reach {
                return Some((&cover.name, ray.from.lerp(ray.to, enters + left * reach)));
            }
            left -= (leaves - enters) / reach;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slab(z: f32, thickness: f32) -> Option<SoftCover> {
        let (to_local, size) =
            (Affine3A::from_translation(Vec3::Z * -z), Vec3::new(4.0, 4.0, thickness));
        Some(SoftCover { name: Name::new(), space: SpaceId(0), to_local, size, depth: 1.0 })
    }

    #[test]
    fn a_ray_ends_a_depth_into_one_box_or_into_several() {
        let (mut covers, ray) =
            (SoftCovers::default(), Ray::new(SpaceId(0), Vec3::ZERO, Vec3::Z * 10.0, 1));
        let mut with = |key, cover| {
            covers.set(key, cover);
            covers.stop(&ray).map(|(_, at)| (at.z * 100.0).round())
        };
        assert_eq!(with(1, slab(3.0, 2.0)), Some(300.0));
        assert_eq!(with(1, slab(3.0, 0.6)), None);
        assert_eq!(with(2, slab(6.0, 0.6)), Some(610.0));
        assert_eq!(with(1, None), None);
    }
}
