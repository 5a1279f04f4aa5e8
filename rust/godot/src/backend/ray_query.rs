//! Casting rays through many characters. A `RayCast3D` copies its exceptions for every ray, where
//! a query keeps them.

use glam::Vec3;
use godot::classes::PhysicsRayQueryParameters3D;
use godot::prelude::*;
use wary_core::Ray;

use super::solids::Solids;
use crate::util::{from_vector, to_vector};

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub point: Vec3,
    /// A collider that was made with no node has no id.
    pub collider: Option<InstanceId>,
}

pub(super) struct ExcludingRayQuery {
    pub query: Gd<PhysicsRayQueryParameters3D>,
    /// The solids' revision and count of character bodies when the query's exceptions were set.
    excepted: (u64, usize),
    /// The keys of a hit's collider and position.
    keys: [Variant; 2],
}

impl ExcludingRayQuery {
    pub fn new(hit_from_inside: bool) -> Self {
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_hit_from_inside(hit_from_inside);
        Self {
            query,
            excepted: (0, 0),
            keys: ["collider_id", "position"].map(|key| key.to_variant()),
        }
    }

    /// Casts `ray` past every character's body. Returns what it meets.
    pub fn cast(&mut self, within: &Node3D, ray: &Ray, solids: &Solids) -> Option<Hit> {
        let query: &mut PhysicsRayQueryParameters3D = &mut self.query;
        let now = (solids.revision, solids.character_bodies().len());
        if std::mem::replace(&mut self.excepted, now) != now {
            query.set_exclude(&solids.character_bodies().collect::<Array<Rid>>());
        }
        query.set_from(to_vector(ray.from));
        query.set_to(to_vector(ray.to));
        query.set_collision_mask(ray.mask);
        let hit = within.get_world_3d()?.get_direct_space_state()?.intersect_ray(&self.query);
        let [collider, position] = &self.keys;
        let point = from_vector(hit.get(position)?.try_to().ok()?);
        let collider = InstanceId::try_from_i64(hit.get_or_nil(collider).try_to().ok()?);
        Some(Hit { point, collider })
    }
}
