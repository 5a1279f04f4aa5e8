//! Asking physics what is in the way of one guard's body.

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CollisionObject3D, CylinderShape3D, PhysicsDirectSpaceState3D,
    PhysicsRayQueryParameters3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, Shape3D,
};
use godot::prelude::*;
use wary_core::movement::stepping::{Hit, LOOK_AHEAD, Probe};
use wary_core::space::level;

use super::body::bounds_of;
use crate::util::{from_vector, to_body, to_vector};

/// Its shapes keep this far above the floor, which must not count as being in the way.
const OFF_THE_FLOOR: f32 = 0.03;
/// The box for open ground is this much wider than the body, and the cylinder for flying this share of it.
const SLACK: f32 = 0.04;
const SNUG: f32 = 0.95;
/// The radius and half the height of a body that has no collider.
const NO_SIZE: f32 = 0.25;

pub struct Prober {
    space: Gd<PhysicsDirectSpaceState3D>,
    /// `None` for a plain node.
    body: Option<Gd<CollisionObject3D>>,
    rid: Rid,
    /// The mask that the queries have.
    mask: u32,
    /// The keys of a ray's position, normal and collider.
    keys: [Variant; 3],
    radius: f32,
    height: f32,
    ray: Gd<PhysicsRayQueryParameters3D>,
    /// A box around the body and what is just ahead of it.
    open: Gd<PhysicsShapeQueryParameters3D>,
    /// This is made for the first flight or ladder.
    snug: Option<Gd<PhysicsShapeQueryParameters3D>>,
    motion: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    /// Where the body would be with its feet at the origin.
    pub stance: Transform3D,
}

impl Prober {
    fn new(node: &Gd<Node3D>) -> Option<Self> {
        let (space, origin) =
            (node.get_world_3d()?.get_direct_space_state()?, node.get_global_position());
        let bounds = bounds_of(node).unwrap_or(Aabb::new(origin, Vector3::ZERO).grow(NO_SIZE));
        let reach = level(from_vector(
            (bounds.position - origin).abs().coord_max((bounds.end() - origin).abs()),
        ));
        // The box around a turned body is as wide as the body is long.
        let is_round = (reach.x - reach.z).abs() < 0.01;
        let (radius, height) = (
            if is_round { reach.x } else { reach.length() },
            bounds.size.y.max(3.0 * OFF_THE_FLOOR),
        );
        let body = node.clone().try_cast::<CollisionObject3D>().ok();
        let rid = body.as_ref().map_or(Rid::Invalid, |it| it.get_rid());
        let mut ray = PhysicsRayQueryParameters3D::new_gd();
        ray.set_exclude(&array![rid]);
        let mut shape = BoxShape3D::new_gd();
        let width = 2.0 * radius + SLACK;
        shape.set_size(Vector3::new(width, height - OFF_THE_FLOOR, width + LOOK_AHEAD));
        let (motion, result) =
            (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
        let open = query_with(shape.upcast(), rid);
        Some(Self {
            space,
            body,
            rid,
            mask: u32::MAX,
            keys: ["position", "normal", "collider_id"].map(|key| key.to_variant()),
            radius,
            height,
            ray,
            open,
            snug: None,
            motion,
            result,
            stance: Transform3D::IDENTITY,
        })
    }

    /// The one in `slot`, or a new one for `node` if there is none or the game has freed its world.
    pub fn kept_in<'a>(slot: &'a mut Option<Box<Self>>, node: &Gd<Node3D>) -> Option<&'a mut Self> {
        if !slot.as_ref().is_some_and(|it| it.space.is_instance_valid()) {
            *slot = Self::new(node).map(Box::new);
        }
        slot.as_deref_mut()
    }

    fn follow_mask(&mut self) {
        let mask = self.body.as_ref().map_or(1, |it| it.get_collision_mask());
        if std::mem::replace(&mut self.mask, mask) != mask {
            self.ray.set_collision_mask(mask);
            self.open.set_collision_mask(mask);
        }
    }

    /// Whether nothing at all is in the body or just ahead of it. This costs a fraction of a sweep.
    pub fn is_open(&mut self, feet: Vec3, way: Vec3) -> bool {
        let basis = Basis::from_cols(to_vector(Vec3::Y.cross(way)), Vector3::UP, to_vector(way));
        let middle = feet + way * LOOK_AHEAD / 2.0 + Vec3::Y * (self.height + OFF_THE_FLOOR) / 2.0;
        self.follow_mask();
        self.open.set_transform(Transform3D::new(basis, to_vector(middle)));
        self.space.intersect_shape_ex(&self.open).max_results(1).done().is_empty()
    }

    /// This works for any node, where a sweep needs a physics body.
    pub fn free_share(&mut self, from: Vec3, to: Vec3) -> f32 {
        self.follow_mask();
        let query = self.snug.get_or_insert_with(|| {
            let mut shape = CylinderShape3D::new_gd();
            shape.set_radius(self.radius.max(SLACK) * SNUG);
            shape.set_height(self.height - 2.0 * OFF_THE_FLOOR);
            query_with(shape.upcast(), self.rid)
        });
        query.set_collision_mask(self.mask);
        query.set_transform(Transform3D::new(
            Basis::IDENTITY,
            to_vector(from + Vec3::Y * self.height / 2.0),
        ));
        query.set_motion(to_vector(to - from));
        self.space.cast_motion(&*query).get(0).unwrap_or(1.0)
    }
}

fn query_with(shape: Gd<Shape3D>, own: Rid) -> Gd<PhysicsShapeQueryParameters3D> {
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape(&shape);
    query.set_exclude(&array![own]);
    query
}

impl Probe for Prober {
    fn sweep(&mut self, from: Vec3, motion: Vec3) -> Option<Hit> {
        self.motion.set_from(self.stance.translated(to_vector(from)));
        self.motion.set_motion(to_vector(motion));
        let mut server = PhysicsServer3D::singleton();
        let is_hit = server.body_test_motion_ex(self.rid, &self.motion).result(&self.result).done();
        let result = Some(&self.result).filter(|it| is_hit && it.get_collision_count() > 0)?;
        Some(Hit {
            travel: from_vector(result.get_travel()),
            point: from_vector(result.get_collision_point()),
            normal: from_vector(result.get_collision_normal()),
            body: Some(wary_core::Body(result.get_collider_id())),
            velocity: from_vector(result.get_collider_velocity()),
        })
    }

    fn floor(&mut self, top: Vec3, depth: f32) -> Option<Hit> {
        self.follow_mask();
        let ray: &mut PhysicsRayQueryParameters3D = &mut self.ray;
        ray.set_from(to_vector(top));
        ray.set_to(to_vector(top - Vec3::Y * depth.max(OFF_THE_FLOOR)));
        let (hit, [position, normal, collider]) = (self.space.intersect_ray(&self.ray), &self.keys);
        let vector = |key: &Variant| Some(from_vector(hit.get(key)?.try_to().ok()?));
        let (point, normal) = (vector(position)?, vector(normal)?);
        let body = hit.get(collider).and_then(|it| InstanceId::try_from_i64(it.try_to().ok()?));
        Some(Hit { point, normal, body: body.map(to_body), ..Hit::default() })
    }
}
