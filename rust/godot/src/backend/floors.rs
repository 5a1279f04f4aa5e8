//! Feeling for a level's floors, past its characters.

use glam::Vec3;
use godot::classes::{CollisionObject3D, PhysicsRayQueryParameters3D, World3D};
use godot::prelude::*;
use wary_lab::heat::Floor;

use super::body::body_of;
use crate::util::{below, from_vector, to_vector};

/// The upward part of the normal of the steepest floor, about 50°.
const STEEPEST: f32 = 0.64;

/// The bodies of the guards and targets in a level.
pub fn characters_below(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let members = [below(root, "AwarenessComponent"), below(root, "StealthTarget")].concat();
    members
        .iter()
        .filter_map(|it| Some(body_of(&it.get_parent()?)))
        .filter(|body| body != root)
        .collect()
}

pub struct FloorFinder {
    pub world: Gd<World3D>,
    query: Gd<PhysicsRayQueryParameters3D>,
}

impl FloorFinder {
    pub fn new(world: Gd<World3D>, characters: &[Gd<Node>]) -> Self {
        let parts = characters
            .iter()
            .flat_map(|body| below(body, "CollisionObject3D").into_iter().chain([body.clone()]));
        let colliders =
            parts.filter_map(|it| Some(it.try_cast::<CollisionObject3D>().ok()?.get_rid()));
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_exclude(&colliders.collect::<Array<Rid>>());
        Self { world, query }
    }

    /// Where a ray first meets anything but a character, and the normal there.
    pub fn hit(&mut self, from: Vector3, to: Vector3) -> Option<(Vec3, Vec3)> {
        self.query.set_from(from);
        self.query.set_to(to);
        let hit = self.world.get_direct_space_state()?.intersect_ray(&self.query);
        let part = |name: &str| hit.get(name)?.try_to().ok().map(from_vector);
        part("position").zip(part("normal"))
    }
}

impl Floor for FloorFinder {
    fn below(&mut self, point: Vec3, depth: f32) -> Option<Vec3> {
        let (floor, normal) = self.hit(to_vector(point), to_vector(point - Vec3::Y * depth))?;
        (normal.y >= STEEPEST).then_some(floor)
    }
}
