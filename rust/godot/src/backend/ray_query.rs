//! Casting rays through many characters. A `RayCast3D` copies its exceptions for every ray, where
//! a query keeps them.

use glam::Vec3;
use godot::classes::{
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D,
};
use godot::obj::NewGd;
use godot::prelude::*;
use wary_core::Ray;

use super::solids::Solids;
use crate::util::{Either, Spatial, either, from_variant, to_native};

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub point: Vec3,
    /// A collider that was made with no node has no id.
    pub collider: Option<InstanceId>,
}

pub(super) type RayQuery = Either<Gd<PhysicsRayQueryParameters3D>, Gd<PhysicsRayQueryParameters2D>>;
type SpaceState = Either<Gd<PhysicsDirectSpaceState3D>, Gd<PhysicsDirectSpaceState2D>>;

fn space_state(within: &Spatial) -> Option<SpaceState> {
    Some(match within {
        Either::In3D(it) => Either::In3D(it.get_world_3d()?.get_direct_space_state()?),
        Either::In2D(it) => Either::In2D(it.get_world_2d()?.get_direct_space_state()?),
    })
}

pub(super) struct ExcludingRayQuery {
    pub query: RayQuery,
    space: Option<SpaceState>,
    /// The solids' revision and count of character bodies when the query's exceptions were set.
    excepted: (u64, usize),
    /// The keys of a hit's collider and position.
    keys: [Variant; 2],
}

impl ExcludingRayQuery {
    pub fn new(is_2d: bool, hit_from_inside: bool) -> Self {
        let mut query =
            if is_2d { RayQuery::In2D(NewGd::new_gd()) } else { RayQuery::In3D(NewGd::new_gd()) };
        either!(&mut query, it => it.set_hit_from_inside(hit_from_inside));
        Self {
            query,
            space: None,
            excepted: (0, 0),
            keys: ["collider_id", "position"].map(|key| key.to_variant()),
        }
    }

    /// Casts `ray` past every character's body. Returns what it meets.
    pub fn cast(&mut self, within: &Spatial, ray: &Ray, solids: &Solids) -> Option<Hit> {
        let now = (solids.revision, solids.character_bodies().len());
        if std::mem::replace(&mut self.excepted, now) != now {
            let bodies: Array<Rid> = solids.character_bodies().collect();
            either!(&mut self.query, it => it.set_exclude(&bodies));
        }
        either!(&mut self.query, it => {
            let it = &mut **it;
            it.set_collision_mask(ray.mask);
            it.set_from(to_native(ray.from));
            it.set_to(to_native(ray.to));
        });
        if !self.space.as_ref().is_some_and(|it| either!(it, it => it.is_instance_valid())) {
            self.space = space_state(within);
        }
        let hit = match (&self.query, self.space.as_mut()?) {
            (Either::In3D(query), Either::In3D(space)) => space.intersect_ray(query),
            (Either::In2D(query), Either::In2D(space)) => space.intersect_ray(query),
            _ => return None,
        };
        let [collider, position] = &self.keys;
        let point = from_variant(&hit.get(position)?)?;
        let collider = InstanceId::try_from_i64(hit.get_or_nil(collider).try_to().ok()?);
        Some(Hit { point, collider })
    }
}
