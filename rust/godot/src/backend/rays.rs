//! Casting rays. One reused `RayCast3D` costs less than half as much as `intersect_ray`, which
//! builds a dictionary for every hit.

use glam::Vec3;
use godot::classes::RayCast3D;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::{Name, Ray};

use super::ray_query::{ExcludingRayQuery, Hit};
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
    query_hit: Option<Hit>,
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

    pub fn without_back_faces(mut self) -> Self {
        self.node.set_hit_back_faces(false);
        self.query.query.set_hit_back_faces(false);
        self
    }

    /// What stops `ray`, and where.
    pub fn hit(&mut self, ray: &Ray, solids: &mut Solids) -> Option<Hit> {
        self.obstacle(ray, solids)?;
        let own = || Hit {
            point: from_vector(self.node.get_collision_point()),
            collider: self.node.get_collider().map(|it| it.instance_id_unchecked()),
        };
        self.query_hit.or_else(|| self.node.is_colliding().then(own))
    }

    pub fn obstacle(&mut self, ray: &Ray, solids: &mut Solids) -> Option<Name> {
        self.cast(ray, solids, Solids::judge)
    }

    /// Whether something on the render layers `casters` casts a shadow along `ray`.
    pub fn is_shaded(&mut self, ray: &Ray, casters: u32, solids: &mut Solids) -> bool {
        let judge = |solids: &mut Solids, collider: Option<InstanceId>, ray: &Ray| match solids
            .judge(collider, ray)
        {
            Passage::Blocked(_) if collider.is_some_and(|id| !solids.casts_shadow(id, casters)) => {
                Passage::Own
            }
            passage => passage,
        };
        self.cast(ray, solids, judge).is_some()
    }

    fn cast(
        &mut self,
        ray: &Ray,
        solids: &mut Solids,
        judge: impl Fn(&mut Solids, Option<InstanceId>, &Ray) -> Passage,
    ) -> Option<Name> {
        self.query_hit = None;
        let reach = ray.to - ray.from;
        // Godot would miss everything, which would read as clear sight.
        if !reach.length_squared().is_finite() {
            return Some("an impossible distance".into());
        }
        let node: &mut RayCast3D = &mut self.node;
        if !ray.blocked_by_characters && solids.character_bodies().len() > MOST_EXCEPTIONS {
            // Whatever else the ray passes is left to the node below, which can pass one thing after another.
            let hit = self.query.cast(node, ray, solids)?;
            if let Passage::Blocked(name) = judge(solids, hit.collider, ray) {
                self.query_hit = Some(hit);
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
            let passed = match judge(
                solids,
                node.get_collider().map(|it| it.instance_id_unchecked()),
                ray,
            ) {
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
