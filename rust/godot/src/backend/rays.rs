//! Casting rays. One reused `RayCast3D` costs less than half as much as `intersect_ray`, which
//! builds a dictionary for every hit.

use glam::Vec3;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{CollisionObject2D, RayCast2D, RayCast3D, TileMapLayer};
use godot::obj::NewAlloc;
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::{Name, Ray};

use super::ray_query::{ExcludingRayQuery, Hit};
use super::solids::{Passage, Solids};
use super::tiles;
use crate::util::{Either, Spatial, Twins, either, from_vector, plane, to_native};

/// Godot copies the exceptions for every ray, so beyond this many it is cheaper to learn them again.
const MOST_EXCEPTIONS: usize = 48;
/// A ray that has passed through this many bodies is lost in the crowd.
const MOST_PASSES: usize = 64;

/// A ray goes on from this far inside a one-way platform.
const INTO_PLATFORM: f32 = 0.01;

const CROWD: Name = arcstr::literal!("a crowd");

pub(super) struct Caster {
    pub node: Twins<RayCast3D, RayCast2D>,
    spatial: Spatial,
    hits_from_inside: bool,
    /// One-way platforms stop it, as they do nothing but feet.
    meets_platforms: bool,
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
    pub fn new(parent: &mut Gd<Node>, name: &str, is_2d: bool, hit_from_inside: bool) -> Self {
        let mut node: Twins<RayCast3D, RayCast2D> = if is_2d {
            Either::In2D(NewAlloc::new_alloc())
        } else {
            Either::In3D(NewAlloc::new_alloc())
        };
        let mask = either!(&mut node, it => {
            it.set_name(&format!("{name}{}", if is_2d { "2D" } else { "" }));
            it.set_enabled(false);
            it.set_hit_from_inside(hit_from_inside);
            it.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            it.get_collision_mask()
        });
        parent.add_child_ex(&node.node()).internal(InternalMode::BACK).done();
        Self {
            spatial: match &node {
                Either::In3D(it) => Either::In3D(it.clone().upcast()),
                Either::In2D(it) => Either::In2D(it.clone().upcast()),
            },
            node,
            hits_from_inside: hit_from_inside,
            meets_platforms: false,
            from: Vec3::ZERO,
            mask,
            exceptions: 0,
            revision: 0,
            query: ExcludingRayQuery::new(is_2d, hit_from_inside),
            query_hit: None,
        }
    }

    pub fn without_back_faces(mut self) -> Self {
        if let (Either::In3D(node), Either::In3D(query)) = (&mut self.node, &mut self.query.query) {
            node.set_hit_back_faces(false);
            query.set_hit_back_faces(false);
        }
        self
    }

    /// As [`Self::hit`], for a ray that one-way platforms stop too.
    pub fn floor(&mut self, ray: &Ray, solids: &mut Solids) -> Option<Hit> {
        self.meets_platforms = true;
        let hit = self.hit(ray, solids);
        self.meets_platforms = false;
        hit
    }

    /// What stops `ray`, and where.
    pub fn hit(&mut self, ray: &Ray, solids: &mut Solids) -> Option<Hit> {
        self.obstacle(ray, solids)?;
        self.query_hit.or_else(|| self.own_hit())
    }

    fn own_hit(&self) -> Option<Hit> {
        either!(&self.node, it => it.is_colliding().then(|| Hit {
            point: from_vector(it.get_collision_point()),
            collider: it.get_collider().map(|it| it.instance_id_unchecked()),
        }))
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
        let passes_platforms = self.node.is_2d() && !self.meets_platforms && plane().is_side_view;
        if !ray.blocked_by_characters && solids.character_bodies().len() > MOST_EXCEPTIONS {
            // Whatever else the ray passes is left to the node below, which can pass one thing after another.
            let hit = self.query.cast(&self.spatial, ray, solids)?;
            if !passes_platforms && let Passage::Blocked(name) = judge(solids, hit.collider, ray) {
                self.query_hit = Some(hit);
                return Some(name);
            }
        }
        if self.exceptions > MOST_EXCEPTIONS || self.revision != solids.revision {
            either!(&mut self.node, it => it.clear_exceptions());
            self.exceptions = 0;
            self.revision = solids.revision;
        }
        if std::mem::replace(&mut self.mask, ray.mask) != ray.mask {
            either!(&mut self.node, it => it.set_collision_mask(ray.mask));
        }
        self.aim(ray.from, ray.to);

        let mut for_this_ray = SmallVec::<[Rid; 4]>::new();
        let mut obstacle = Some(CROWD);
        for _ in 0..MOST_PASSES {
            let met = either!(&mut self.node, it => {
                let it = &mut **it;
                it.force_raycast_update();
                it.is_colliding().then(|| it.get_collider().map(|it| it.instance_id_unchecked()))
            });
            let Some(collider) = met else {
                obstacle = None;
                break;
            };
            if passes_platforms
                && let Either::In2D(node) = &mut self.node
                && has_met_platform(node)
            {
                // The same body may have solid shapes too, so it cannot be left out whole.
                node.set_hit_from_inside(false);
                let inside =
                    from_vector(node.get_collision_point()).move_towards(ray.to, INTO_PLATFORM);
                self.aim(inside, ray.to);
                continue;
            }
            let passed = match judge(solids, collider, ray) {
                Passage::Blocked(name) => {
                    obstacle = Some(name);
                    break;
                }
                passage => passage,
            };
            let rid = either!(&self.node, it => it.get_collider_rid());
            either!(&mut self.node, it => it.add_exception_rid(rid));
            if matches!(passed, Passage::Own) {
                for_this_ray.push(rid)
            } else {
                self.exceptions += 1
            }
        }
        either!(&mut self.node, it => {
            for_this_ray.into_iter().for_each(|own| it.remove_exception_rid(own));
            if passes_platforms {
                it.set_hit_from_inside(self.hits_from_inside);
            }
        });
        obstacle
    }

    fn aim(&mut self, from: Vec3, to: Vec3) {
        // The same metres are other pixels once a project has changed its scale.
        let has_moved = std::mem::replace(&mut self.from, from) != from || self.node.is_2d();
        either!(&mut self.node, it => {
            let it = &mut **it;
            if has_moved {
                it.set_position(to_native(from));
            }
            it.set_target_position(to_native(to - from));
        });
    }
}

fn has_met_platform(ray: &RayCast2D) -> bool {
    let Some(collider) = ray.get_collider() else { return false };
    match_class! { collider,
        body @ CollisionObject2D => {
            body.is_shape_owner_one_way_collision_enabled(body.shape_find_owner(ray.get_collider_shape()))
        },
        layer @ TileMapLayer => {
            tiles::is_one_way(&layer, ray.get_collision_point() - ray.get_collision_normal() / 2.0)
        },
        _ => false,
    }
}
