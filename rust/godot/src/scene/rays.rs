//! Casting rays. One reused `RayCast3D` costs less than half as much as `intersect_ray`, which
//! builds a dictionary for every hit.

use glam::Vec3;
use godot::classes::RayCast3D;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::{Name, Ray};

use super::solids::{Passage, Solids};
use super::throng::Throng;
use crate::convert::{from_vector, to_vector};

/// Godot copies the exceptions for every ray, so beyond this many it is cheaper to learn them again.
const MOST_EXCEPTIONS: usize = 48;
/// A ray that has passed through this many bodies is lost in the crowd.
const MOST_PASSES: usize = 64;

pub(super) struct Caster {
    pub node: Gd<RayCast3D>,
    from: Vec3,
    mask: u32,
    /// How many characters' colliders it is ignoring, and since which revision of the solids.
    exceptions: usize,
    revision: u64,
    throng: Throng,
    /// Where the throng's query stopped the last ray, if it was the one to.
    throng_hit: Option<Vec3>,
}

impl Caster {
    /// Hidden from the game as an internal child of `parent`.
    pub fn new(parent: &mut Gd<Node>, name: &str, hit_from_inside: bool) -> Self {
        let mut node = RayCast3D::new_alloc();
        node.set_name(name);
        node.set_enabled(false);
        node.set_hit_from_inside(hit_from_inside);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let mask = node.get_collision_mask();
        parent.add_child_ex(&node).internal(InternalMode::BACK).done();
        Self {
            node,
            from: Vec3::ZERO,
            mask,
            exceptions: 0,
            revision: 0,
            throng: Throng::new(hit_from_inside),
            throng_hit: None,
        }
    }

    /// Where the last ray was stopped. Ask only after one that was.
    pub fn last_hit(&self) -> Option<Vec3> {
        let own = || self.node.is_colliding().then(|| from_vector(self.node.get_collision_point()));
        self.throng_hit.or_else(own)
    }

    pub fn obstacle(&mut self, ray: &Ray, solids: &mut Solids) -> Option<Name> {
        let reach = ray.to - ray.from;
        // Godot would miss everything, which would read as clear sight.
        if !reach.length_squared().is_finite() {
            return Some("an impossible distance".into());
        }
        let node: &mut RayCast3D = &mut self.node;
        self.throng_hit = None;
        if !ray.blocked_by_characters
            && solids.character_bodies().len() > MOST_EXCEPTIONS
            && let Some(hit) = self.throng.obstacle(node, ray, solids)
        {
            self.throng_hit = hit.as_ref().map(|(_, point)| *point);
            return hit.map(|(name, _)| name);
        }
        if self.exceptions > MOST_EXCEPTIONS || self.revision != solids.revision {
            node.clear_exceptions();
            (self.exceptions, self.revision) = (0, solids.revision);
        }
        if std::mem::replace(&mut self.from, ray.from) != ray.from {
            node.set_position(to_vector(ray.from));
        }
        if std::mem::replace(&mut self.mask, ray.mask) != ray.mask {
            node.set_collision_mask(ray.mask);
        }
        node.set_target_position(to_vector(reach));

        let mut for_this_ray = SmallVec::<[Rid; 4]>::new();
        let outcome = (0..MOST_PASSES).find_map(|_| {
            node.force_raycast_update();
            if !node.is_colliding() {
                return Some(None);
            }
            let Some(collider) = node.get_collider() else {
                return Some(Some("an unnamed body".into()));
            };
            match solids.judge(collider.instance_id_unchecked(), ray) {
                Passage::Blocked(name) => return Some(Some(name)),
                Passage::Own => for_this_ray.push(node.get_collider_rid()),
                Passage::Character => self.exceptions += 1,
            }
            let passed = node.get_collider_rid();
            node.add_exception_rid(passed);
            None
        });
        for_this_ray.into_iter().for_each(|own| node.remove_exception_rid(own));
        outcome.unwrap_or_else(|| Some("a crowd".into()))
    }
}
