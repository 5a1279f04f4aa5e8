//! Asking physics what is in the way of one guard's body.

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CircleShape2D, CylinderShape3D, PhysicsShapeQueryParameters2D,
    PhysicsShapeQueryParameters3D, RectangleShape2D,
};
use godot::obj::NewGd;
use godot::prelude::*;
use wary_core::View;
use wary_core::movement::stepping::{Hit, LOOK_AHEAD, Probe, Stride};
use wary_core::space::level;
use wary_twin::twin;

use super::shapes::bounds_of;
use super::solids::is_firm;
use crate::util::{
    AnyCollisionObject, AnyPhysicsBody, Either, NodeKind, Spatial, Vector, either, from_vector,
    is_a, plane, to_body, to_native, to_vector, view_of,
};
#[twin]
use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, Shape3D,
};

/// Its shapes keep this far above the floor, which must not count as being in the way.
const OFF_THE_FLOOR: f32 = 0.03;
/// The box for open ground is this much wider than the body, and the shape for flying this share of it.
const SLACK: f32 = 0.04;
const SNUG: f32 = 0.95;
/// The short box serves a guard that is dodging or about to turn, whom the long one would find a wall for.
const REACHES: [f32; 2] = [0.1, LOOK_AHEAD];
/// The radius and half the height of a body that has no collider.
const NO_SIZE: f32 = 0.25;

pub type Prober = Either<Prober3D, Prober2D>;

#[twin]
pub struct Prober3D {
    node: Gd<Node3D>,
    view: View,
    space: Gd<PhysicsDirectSpaceState3D>,
    /// `None` for a plain node.
    body: Option<AnyCollisionObject>,
    rid: Rid,
    /// The mask that the queries have.
    mask: u32,
    /// The keys of a ray's position, normal and collider.
    keys: [Variant; 3],
    radius: f32,
    height: f32,
    ray: Gd<PhysicsRayQueryParameters3D>,
    #[only_3d]
    /// Boxes around the body and each of the [`REACHES`] ahead of it.
    open: [Gd<PhysicsShapeQueryParameters3D>; 2],
    /// The last floor that was found not to move.
    firm_floor: Option<InstanceId>,
    /// This is made for the first flight or ladder.
    snug: Option<Gd<PhysicsShapeQueryParameters3D>>,
    motion: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    /// Where the body would be with its feet at the origin.
    stance: Transform3D,
}

impl Prober {
    /// The one in `slot`, or a new one for `node` if there is none or the game has freed its world.
    pub fn kept_in<'a>(slot: &'a mut Option<Box<Self>>, node: &Spatial) -> Option<&'a mut Self> {
        if !slot.as_deref().is_some_and(|it| either!(it, it => it.space.is_instance_valid())) {
            *slot = match node {
                Either::In3D(it) => Prober3D::new(it, node).map(Self::In3D),
                Either::In2D(it) => Prober2D::new(it, node).map(Self::In2D),
            }
            .map(Box::new);
        }
        slot.as_deref_mut()
    }

    /// Stands as the body does now, whose feet are at this `offset` from its origin. Returns where they are.
    pub fn follow_body(&mut self, offset: Vec3) -> Vec3 {
        either!(self, it => {
            it.stance = it.node.get_global_transform();
            from_vector(std::mem::replace(&mut it.stance.origin, to_native(-offset))) + offset
        })
    }

    pub fn radius(&self) -> f32 {
        either!(self, it => it.radius)
    }

    /// Whether nothing at all is in the body or in the way of its `stride`. In 3D this costs a fraction of a sweep, and in 2D no less.
    pub fn is_open(&mut self, stride: &Stride) -> bool {
        let (Self::In3D(it), Some(way)) = (self, stride.motion.try_normalize()) else {
            return false;
        };
        let size = usize::from(stride.look_ahead.max(stride.motion.length()) > REACHES[0]);
        let basis = Basis::from_cols(to_vector(Vec3::Y.cross(way)), Vector3::UP, to_vector(way));
        let middle =
            stride.feet + way * REACHES[size] / 2.0 + Vec3::Y * (it.height + OFF_THE_FLOOR) / 2.0;
        it.follow_mask();
        it.open[size].set_transform(Transform3D::new(basis, to_vector(middle)));
        it.space.intersect_shape_ex(&it.open[size]).max_results(1).done().is_empty()
    }

    /// Whether `floor` stays where it is. A cast costs as much as the ray that found it, so the answer is kept.
    pub fn is_firm(&mut self, floor: Option<InstanceId>) -> bool {
        let known = either!(self, it => &mut it.firm_floor);
        let is_firm = *known == floor || is_firm(floor);
        *known = floor.filter(|_| is_firm);
        is_firm
    }
}

#[twin]
impl Prober3D {
    fn new(node: &Gd<Node3D>, spatial: &Spatial) -> Option<Self> {
        let (space, origin) =
            (node.get_world_3d()?.get_direct_space_state()?, to_vector(spatial.position()));
        let bounds =
            bounds_of(spatial).unwrap_or(Aabb::new(origin, Default::default()).grow(NO_SIZE));
        #[only_3d]
        let reach = level(from_vector(
            (bounds.position - origin).abs().coord_max((bounds.end() - origin).abs()),
        ));
        #[only_3d]
        // The box around a turned body is as wide as the body is long.
        let radius = if (reach.x - reach.z).abs() < 0.01 { reach.x } else { reach.length() };
        #[only_2d]
        let radius = level(from_vector(bounds.size)).max_element() / 2.0;
        let (height, body) =
            (bounds.size.y.max(3.0 * OFF_THE_FLOOR), AnyCollisionObject::of(&spatial.node()));
        let rid = body.as_ref().map_or(Rid::Invalid, |it| either!(it, it => it.get_rid()));
        let mut ray = PhysicsRayQueryParameters3D::new_gd();
        ray.set_exclude(&array![rid]);
        Some(Self {
            node: node.clone(),
            view: view_of(spatial.is_2d()),
            space,
            body,
            rid,
            mask: u32::MAX,
            keys: ["position", "normal", "collider_id"].map(|key| key.to_variant()),
            radius,
            height,
            ray,
            #[only_3d]
            open: REACHES.map(|reach| Self::query_with(open_box(radius, height, reach), rid)),
            firm_floor: None,
            snug: None,
            motion: NewGd::new_gd(),
            result: NewGd::new_gd(),
            stance: Transform3D::IDENTITY,
        })
    }

    fn query_with(shape: Gd<Shape3D>, own: Rid) -> Gd<PhysicsShapeQueryParameters3D> {
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&shape);
        query.set_exclude(&array![own]);
        query
    }

    fn follow_mask(&mut self) {
        let mask = self.body.as_ref().map_or(1, |it| either!(it, it => it.get_collision_mask()));
        if std::mem::replace(&mut self.mask, mask) != mask {
            self.ray.set_collision_mask(mask);
            #[only_3d]
            self.open.iter_mut().for_each(|it| it.set_collision_mask(mask));
        }
    }

    /// This works for any node, where a sweep needs a physics body.
    pub fn free_share(&mut self, from: Vec3, to: Vec3) -> f32 {
        let motion: Vector3 = to_native(to - from);
        // A 2D body cannot leave its plane to get past anything.
        if from_vector(motion).distance(to - from) > SLACK {
            return 0.0;
        }
        if self.view == View::TopDown && is_a::<AnyPhysicsBody>(&self.node.clone().upcast()) {
            // A circle around an oblong would start inside what the body touches, and so pass through it.
            return self.sweep(from, to - from).map_or(1.0, |hit| {
                (hit.travel.length() / from.distance(to)).min(1.0 - f32::EPSILON)
            });
        }
        self.follow_mask();
        let query = self.snug.get_or_insert_with(|| {
            let size = (self.radius.max(SLACK) * SNUG, self.height - 2.0 * OFF_THE_FLOOR);
            Self::query_with(snug_3d(size), self.rid)
        });
        query.set_collision_mask(self.mask);
        query.set_transform(
            Transform3D::IDENTITY.translated(to_native(from + Vec3::Y * self.height / 2.0)),
        );
        query.set_motion(motion);
        self.space.cast_motion(&*query).get(0).unwrap_or(1.0)
    }

    fn sweep(&mut self, from: Vec3, motion: Vec3) -> Option<Hit> {
        self.motion.set_from(self.stance.translated(to_native(from)));
        self.motion.set_motion(to_native(motion));
        let mut server = PhysicsServer3D::singleton();
        let is_hit = server.body_test_motion_ex(self.rid, &self.motion).result(&self.result).done();
        #[only_3d]
        let is_hit = is_hit && self.result.get_collision_count() > 0;
        let result = Some(&self.result).filter(|_| is_hit)?;
        Some(Hit {
            travel: from_vector(result.get_travel()),
            point: from_vector(result.get_collision_point()),
            normal: result.get_collision_normal().normal(),
            body: Some(wary_core::Body(result.get_collider_id())),
            velocity: from_vector(result.get_collider_velocity()),
        })
    }

    fn floor(&mut self, top: Vec3, depth: f32) -> Option<Hit> {
        if self.view == View::TopDown {
            return Some(Hit { point: level(top), normal: Vec3::Y, ..Hit::default() });
        }
        self.follow_mask();
        let ray: &mut PhysicsRayQueryParameters3D = &mut self.ray;
        ray.set_from(to_native(top));
        ray.set_to(to_native(top - Vec3::Y * depth.max(OFF_THE_FLOOR)));
        let (hit, [position, normal, collider]) = (self.space.intersect_ray(&self.ray), &self.keys);
        let vector = |key: &Variant| hit.get(key)?.try_to::<Vector3>().ok();
        let (point, normal) = (from_vector(vector(position)?), vector(normal)?.normal());
        let body = hit.get(collider).and_then(|it| InstanceId::try_from_i64(it.try_to().ok()?));
        Some(Hit { point, normal, body: body.map(to_body), ..Hit::default() })
    }
}

fn open_box(radius: f32, height: f32, reach: f32) -> Gd<Shape3D> {
    let (mut shape, width) = (BoxShape3D::new_gd(), 2.0 * radius + SLACK);
    shape.set_size(Vector3::new(width, height - OFF_THE_FLOOR, width + reach));
    shape.upcast()
}

fn snug_3d((radius, height): (f32, f32)) -> Gd<Shape3D> {
    let mut shape = CylinderShape3D::new_gd();
    shape.set_radius(radius);
    shape.set_height(height);
    shape.upcast()
}

fn snug_2d((radius, height): (f32, f32)) -> Gd<Shape2D> {
    let plane = plane();
    if plane.is_side_view {
        let mut shape = RectangleShape2D::new_gd();
        shape.set_size(Vector2::new(2.0 * radius, height) * plane.pixels_per_meter);
        return shape.upcast();
    }
    let mut shape = CircleShape2D::new_gd();
    shape.set_radius(radius * plane.metre().min_element());
    shape.upcast()
}

impl Probe for Prober {
    fn sweep(&mut self, from: Vec3, motion: Vec3) -> Option<Hit> {
        either!(self, it => it.sweep(from, motion))
    }

    fn floor(&mut self, top: Vec3, depth: f32) -> Option<Hit> {
        either!(self, it => it.floor(top, depth))
    }
}
