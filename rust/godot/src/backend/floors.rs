//! Feeling for a level's floors, past its characters.

use glam::Vec3;
use godot::classes::{PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D, World2D, World3D};
use godot::prelude::*;
use wary_lab::heat::Floor;

use super::body::body_of;
use crate::util::{
    AnyCollisionObject, NodeKind, Vector, below, either, either_below, from_vector, plane,
    to_native, to_vector,
};

/// The upward part of the normal of the steepest floor, about 50°.
const STEEPEST: f32 = 0.64;

/// The bodies of the guards and targets in a level.
pub fn characters_below(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let members =
        [either_below(root, "AwarenessComponent"), either_below(root, "StealthTarget")].concat();
    members
        .iter()
        .filter_map(|it| Some(body_of(&it.get_parent()?)))
        .filter(|body| body != root)
        .collect()
}

fn colliders_in(characters: &[Gd<Node>]) -> Array<Rid> {
    let parts =
        characters.iter().flat_map(|body| below(body, "").into_iter().chain([body.clone()]));
    parts.filter_map(|it| Some(either!(AnyCollisionObject::of(&it)?, it => it.get_rid()))).collect()
}

pub struct FloorFinder {
    pub world: Gd<World3D>,
    query: Gd<PhysicsRayQueryParameters3D>,
}

impl FloorFinder {
    pub fn new(world: Gd<World3D>, characters: &[Gd<Node>]) -> Self {
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_exclude(&colliders_in(characters));
        Self { world, query }
    }

    /// Where a ray first meets anything but a character, and the normal there.
    pub fn hit(&mut self, from: Vector3, to: Vector3) -> Option<(Vec3, Vec3)> {
        self.query.set_from(from);
        self.query.set_to(to);
        let hit = self.world.get_direct_space_state()?.intersect_ray(&self.query);
        let part = |name: &str| hit.get(name)?.try_to::<Vector3>().ok().map(from_vector);
        part("position").zip(part("normal"))
    }
}

impl Floor for FloorFinder {
    fn below(&mut self, point: Vec3, depth: f32) -> Option<Vec3> {
        let (floor, normal) = self.hit(to_vector(point), to_vector(point - Vec3::Y * depth))?;
        (normal.y >= STEEPEST).then_some(floor)
    }
}

pub struct FloorFinder2D {
    world: Gd<World2D>,
    query: Gd<PhysicsRayQueryParameters2D>,
    /// A side view has one row of patches, which is this deep.
    pub patch_size: f32,
}

impl FloorFinder2D {
    pub fn new(world: Gd<World2D>, characters: &[Gd<Node>]) -> Self {
        let mut query = PhysicsRayQueryParameters2D::new_gd();
        query.set_exclude(&colliders_in(characters));
        Self { world, query, patch_size: 0.0 }
    }
}

impl Floor for FloorFinder2D {
    fn below(&mut self, point: Vec3, depth: f32) -> Option<Vec3> {
        if !plane().is_side_view {
            return Some(point.with_y(0.0));
        }
        (0.0..self.patch_size).contains(&point.z).then_some(())?;
        self.query.set_from(to_native(point));
        self.query.set_to(to_native(point - Vec3::Y * depth));
        let hit = self.world.get_direct_space_state()?.intersect_ray(&self.query);
        let part = |name: &str| hit.get(name)?.try_to::<Vector2>().ok();
        (part("normal")?.normal().y >= STEEPEST)
            .then_some(from_vector(part("position")?).with_z(point.z))
    }
}
