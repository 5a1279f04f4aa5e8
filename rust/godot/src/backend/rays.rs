//! Casting rays. One reused `RayCast3D` costs less than half as much as `intersect_ray`, which
//! builds a dictionary for every hit.

use glam::Vec3;
use godot::classes::RayCast3D;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::{Name, Ray};

use super::ray_query::ExcludingRayQuery;
use super::solids::{Passage, Solids};
use crate::util::{from_vector, to_vector};

/// Godot copies the exceptions for every ray, so beyond this many it is cheaper to learn them again.
const MOST_EXCEPTIONS: usize = 48;
/// A ray that has passed through this many bodies is lost in the crowd.
const MOST_PASSES: usize = 64;

const CROWD: Name = arcstr::literal!("a crowd");

pub(super) struct Caster {
    pub node: Gd<RayCast3D>,
    from: Vec3,
    mask: u32,
    /// How many characters' colliders it is ignoring, and since which revision of the solids.
    exceptions: usize,
    revision: u64,
    query: ExcludingRayQuery,
    /// Where the query stopped the last ray, if it was the one to.
    query_hit: Option<Vec3>,
}

impl Caster {
    /// It is hidden from the game, as an internal child of `parent`.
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
            query: ExcludingRayQuery::new(hit_from_inside),
            query_hit: None,
        }
    }

    /// Where the last ray was stopped. Ask only after one that was.
    pub fn last_hit(&self) -> Option<Vec3> {
        let own = || self.node.is_colliding().then(|| from_vector(self.node.get_collision_point()));
        self.query_hit.or_else(own)
    }

    pub fn obstacle(&mut self, ray: &Ray, solids: &mut Solids) -> Option<Name> {
        let reach = ray.to - ray.from;
        // Godot would miss everything, which would read as clear sight.
        if !reach.length_squared().is_finite() {
            return Some("an impossible distance".into());
        }
        let node: &mut RayCast3D = &mut self.node;
        self.query_hit = None;
        if !ray.blocked_by_characters && solids.character_bodies().len() > MOST_EXCEPTIONS {
            // Whatever else the ray passes is left to the node below, which can pass one thing after another.
            if let (Passage::Blocked(name), point) = self.query.cast(node, ray, solids)? {
                self.query_hit = Some(point);
                return Some(name);
            }
        }
        if self.exceptions > MOST_EXCEPTIONS || self.revision != solids.revision {
            node.clear_exceptions();
            self.exceptions = 0;
            self.revision = solids.revision;
        }
        if std::mem::replace(&mut self.from, ray.from) != ray.from {
            node.set_position(to_vector(ray.from));
        }
        if std::mem::replace(&mut self.mask, ray.mask) != ray.mask {
            node.set_collision_mask(ray.mask);
        }
        node.set_target_position(to_vector(reach));

        let mut for_this_ray = SmallVec::<[Rid; 4]>::new();
        let mut obstacle = Some(CROWD);
        for _ in 0..MOST_PASSES {
            node.force_raycast_update();
            if !node.is_colliding() {
                obstacle = None;
                break;
            }
            let passed =
                match solids.judge(node.get_collider().map(|it| it.instance_id_unchecked()), ray) {
                    Passage::Blocked(name) => {
                        obstacle = Some(name);
                        break;
                    }
                    passage => passage,
                };
            let rid = node.get_collider_rid();
            node.add_exception_rid(rid);
            if matches!(passed, Passage::Own) {
                for_this_ray.push(rid)
            } else {
                self.exceptions += 1
            }
        }
        for_this_ray.into_iter().for_each(|own| node.remove_exception_rid(own));
        obstacle
    }
}
