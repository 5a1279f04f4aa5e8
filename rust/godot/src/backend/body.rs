//! Finding a character's body and its size.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CharacterBody3D, CollisionObject3D, CollisionShape3D,
    CylinderShape3D, GeometryInstance3D, RigidBody3D, Shape3D, Skeleton3D, SphereShape3D,
    StaticBody3D,
};
use godot::prelude::*;
use wary_core::Build;
use wary_core::hull::Hull;

use crate::util::{ancestors, below, from_transform, from_vector, is, self_and_ancestors};

/// The root of `enemy_kit.tscn` has this metadata.
const KIT: &str = "_wary_kit";
/// A collider is upright while the upward part of its axis is at least this, which is about 5°.
const UPRIGHT: f32 = 0.996;

/// The top of everything that belongs with `parent`: itself, or the character of which it is a part.
pub fn body_of(parent: &Gd<Node>) -> Gd<Node> {
    let nearest = self_and_ancestors(parent).find(is::<CollisionObject3D>);
    let nearest_3d = || self_and_ancestors(parent).find(is::<Node3D>);
    let is_its_own = |body: &Gd<Node>| is::<CharacterBody3D>(body) || is_kit(parent);
    nearest.filter(is_its_own).or_else(nearest_3d).unwrap_or_else(|| parent.clone())
}

/// The whole of the thing on which evidence is put: a loose body, or a skeleton with its ragdoll.
pub fn prop_of(parent: &Gd<Node>) -> Gd<Node> {
    let loose =
        self_and_ancestors(parent).find(|it| is::<CharacterBody3D>(it) || is::<RigidBody3D>(it));
    let skeleton = || self_and_ancestors(parent).find(is::<Skeleton3D>);
    loose.or_else(skeleton).unwrap_or_else(|| body_of(parent))
}

/// The nearest `RigidBody3D` above `body`.
pub(super) fn vehicle_of(body: &Node) -> Option<Gd<Node3D>> {
    ancestors(body).find(is::<RigidBody3D>)?.try_cast().ok()
}

/// Whether it is a kit that serves the body above it. One with a model below it is a whole guard, who may be riding that body.
pub fn is_kit(node: &Gd<Node>) -> bool {
    let is_model = |it: Gd<Node>| {
        !it.get_class().begins_with("Stealth")
            && (is::<GeometryInstance3D>(&it) || !below(&it, "GeometryInstance3D").is_empty())
    };
    node.has_meta(KIT) && !node.get_children().iter_shared().any(is_model)
}

/// The body of a sensor that has no awareness to say where its guard begins.
pub fn lone_body_of(parent: &Gd<Node>) -> Gd<Node> {
    self_and_ancestors(parent).find(is::<CollisionObject3D>).unwrap_or_else(|| parent.clone())
}

/// Whether it has a collider and can move, unlike a wall or a plain node, which may be the level itself.
pub fn is_mobile(body: &Gd<Node>) -> bool {
    is::<CollisionObject3D>(body) && !is::<StaticBody3D>(body)
}

pub fn will_fall_through_floors(body: &Gd<Node>) -> bool {
    let character = body.clone().try_cast::<CharacterBody3D>();
    character.is_ok_and(|it| it.is_inside_tree() && bounds_of(&it.upcast()).is_none())
}

pub fn will_topple(body: &Gd<Node>) -> bool {
    body.clone().try_cast::<RigidBody3D>().is_ok_and(|body| {
        let is_locked = |axis| body.get(axis).booleanize();
        let is_upright = is_locked("axis_lock_angular_x") && is_locked("axis_lock_angular_z");
        !(is_upright || body.is_lock_rotation_enabled() || body.is_freeze_enabled())
    })
}

/// The global box around the body's enabled collision shapes.
pub fn bounds_of(body: &Gd<Node3D>) -> Option<Aabb> {
    colliders_of(body).filter_map(|it| collider_bounds(&it)).reduce(Aabb::merge)
}

pub fn colliders_of(body: &Node) -> impl Iterator<Item = Gd<CollisionShape3D>> {
    (0..body.get_child_count())
        .filter_map(|at| body.get_child(at)?.try_cast::<CollisionShape3D>().ok())
        .filter(|collider| collider.is_inside_tree())
}

pub(super) fn collider_bounds(collider: &CollisionShape3D) -> Option<Aabb> {
    if collider.is_disabled() {
        return None;
    }
    let shape = collider.get_shape()?;
    shape_bounds(shape, collider.get_global_transform()).filter(|it| it.is_finite()).map(Aabb::abs)
}

/// The middle of the bottom of its collision shapes, or else its origin.
pub fn feet_of(body: &Gd<Node3D>) -> Vector3 {
    bounds_of(body).map_or_else(|| body.get_global_position(), bottom_of)
}

pub(super) fn bottom_of(bounds: Aabb) -> Vector3 {
    Vector3 { y: bounds.position.y, ..bounds.center() }
}

/// How wide and how tilted these `colliders` are, which fill `bounds`.
pub fn build_of(colliders: &[Gd<CollisionShape3D>], bounds: Option<Aabb>) -> Build {
    let mut build = Build::default();
    let Some(bounds) = bounds else { return build };
    build.half_width = Some(from_vector(bounds.size).min_element() / 2.0);
    let is_tilted = |axis: Vector3| axis.y.abs() < UPRIGHT * axis.length();
    if colliders.iter().any(|it| is_tilted(it.get_global_basis().col_b())) {
        let spines = colliders.iter().filter_map(|it| spine_of(it));
        let longest = spines.max_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        let ends = |(middle, axis): (Vector3, Vector3)| {
            [-0.5, 0.5].map(|share| from_vector(middle + axis * share - bottom_of(bounds)))
        };
        build.spine = longest
            .filter(|(_, axis)| is_tilted(*axis) && axis.length() >= 0.75 * bounds.size.y)
            .map(ends);
    }
    build
}

/// The middle of a shape that is longest along its Y axis, and that whole length as a vector.
fn spine_of(collider: &CollisionShape3D) -> Option<(Vector3, Vector3)> {
    let (inner, radius) = rounded_box(collider.get_shape().filter(|_| !collider.is_disabled())?)?;
    let (Transform3D { basis, .. }, size) = (collider.get_global_transform(), inner.size.abs());
    let (middle, axis) =
        (collider.to_global(inner.center()), basis.col_b() * (size.y + 2.0 * radius));
    (size.y > size.x.max(size.z) && (middle + axis).is_finite()).then_some((middle, axis))
}

/// The shapes of its enabled colliders.
pub(super) fn hulls_of(body: &Node) -> impl Iterator<Item = Hull> {
    colliders_of(body).filter(|it| !it.is_disabled()).filter_map(|collider| {
        let (inner, radius) = rounded_box(collider.get_shape()?)?;
        let placed = collider.get_global_transform().translated_local(inner.center());
        let radius = radius * placed.basis.col_b().length();
        Some(Hull {
            placed: from_transform(placed),
            half_size: from_vector(inner.size.abs()) / 2.0,
            radius,
        })
    })
}

fn shape_bounds(shape: Gd<Shape3D>, transform: Transform3D) -> Option<Aabb> {
    // Round shapes are no taller for being rolled or tilted, unlike the boxes around them.
    let (inner, radius) = rounded_box(shape)?;
    Some((transform * inner).grow(radius * transform.basis.col_b().length()))
}

/// A shape as a box, and the radius by which that is rounded out.
fn rounded_box(shape: Gd<Shape3D>) -> Option<(Aabb, f32)> {
    let around = |size: Vector3| Aabb::new(-size / 2.0, size);
    Some(match_class! { shape,
        it @ CapsuleShape3D => (around(Vector3::UP * (it.get_height() - 2.0 * it.get_radius()).max(0.0)), it.get_radius()),
        it @ SphereShape3D => (around(Vector3::ZERO), it.get_radius()),
        it @ BoxShape3D => (around(it.get_size()), 0.0),
        it @ CylinderShape3D => (around(Vector3::new(2.0 * it.get_radius(), it.get_height(), 2.0 * it.get_radius())), 0.0),
        mut other => (other.get_debug_mesh()?.get_aabb(), 0.0),
    })
}
