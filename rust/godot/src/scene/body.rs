//! Finding a character's body, its size and how it moves.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CharacterBody3D, CollisionObject3D, CollisionShape3D,
    CylinderShape3D, PathFollow3D, PhysicsBody3D, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use wary_core::Figure;

use crate::convert::from_vector;

fn self_and_ancestors(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node.clone()), |it| it.get_parent())
}

fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<T>().is_ok()
}

/// The top of everything that belongs with `parent`: itself, or the character of which it is a part.
pub fn body_of(parent: &Gd<Node>) -> Gd<Node> {
    let nearest = self_and_ancestors(parent).find(is::<CollisionObject3D>);
    let nearest_3d = || self_and_ancestors(parent).find(is::<Node3D>);
    nearest.filter(is::<CharacterBody3D>).or_else(nearest_3d).unwrap_or_else(|| parent.clone())
}

/// The same for a sensor that has no awareness to say where its guard begins.
pub fn lone_body_of(parent: &Gd<Node>) -> Gd<Node> {
    self_and_ancestors(parent).find(is::<CollisionObject3D>).unwrap_or_else(|| parent.clone())
}

/// The global box around the body's enabled collision shapes.
pub fn bounds_of(body: &Gd<Node3D>) -> Option<Aabb> {
    let colliders = (0..body.get_child_count())
        .filter_map(|at| body.get_child(at)?.try_cast::<CollisionShape3D>().ok());
    let colliders =
        colliders.filter(|collider| !collider.is_disabled() && collider.is_inside_tree());
    let boxes = colliders.filter_map(|collider| {
        shape_bounds(collider.get_shape()?, collider.get_global_transform())
    });
    boxes.filter(|bounds| bounds.is_finite()).reduce(|a, b| a.abs().merge(b.abs()))
}

/// The middle of the bottom of its collision shapes, or else its origin.
pub fn feet_of(body: &Gd<Node3D>) -> Vector3 {
    bounds_of(body).map_or_else(|| body.get_global_position(), bottom_of)
}

fn bottom_of(bounds: Aabb) -> Vector3 {
    Vector3 { y: bounds.position.y, ..bounds.center() }
}

fn shape_bounds(shape: Gd<Shape3D>, transform: Transform3D) -> Option<Aabb> {
    let around = |size: Vector3| transform * Aabb::new(-size / 2.0, size);
    // Round shapes are no taller for being rolled or tilted, unlike the boxes around them.
    let rounded = |spine: f32, radius: f32| {
        around(Vector3::UP * spine.max(0.0)).grow(radius * transform.basis.col_b().length())
    };
    Some(match_class! { shape,
        it @ CapsuleShape3D => rounded(it.get_height() - 2.0 * it.get_radius(), it.get_radius()),
        it @ SphereShape3D => rounded(0.0, it.get_radius()),
        it @ BoxShape3D => around(it.get_size()),
        it @ CylinderShape3D => around(Vector3::new(2.0 * it.get_radius(), it.get_height(), 2.0 * it.get_radius())),
        mut other => transform * other.get_debug_mesh()?.get_aabb(),
    })
}

/// Where a target was at the last tick, as seen from whatever carries it.
#[derive(Clone, Copy)]
pub(super) struct Whereabouts {
    carrier: Option<InstanceId>,
    position: Vector3,
}

/// `marker` is the `StealthTarget`, which stands for the feet of a body that has no collider.
pub(super) fn figure_of(
    body: &Gd<Node3D>,
    marker: &Gd<Node3D>,
    last: &mut Option<Whereabouts>,
    dt: f32,
) -> Figure {
    let bounds = bounds_of(body);
    let feet = bounds.map_or_else(|| marker.get_global_position(), bottom_of);

    let carrier = carrier_of(body);
    let frame = carrier
        .as_ref()
        .map(|it| it.get_global_transform())
        .filter(|it| it.basis.determinant().abs() > 1e-9);
    let frame = frame.unwrap_or(Transform3D::IDENTITY);
    let origin = if bounds.is_some() { body.get_global_position() } else { feet };
    let local = match &carrier {
        // Exact, where going through global coordinates would add rounding far from the origin.
        Some(carrier)
            if bounds.is_some() && body.get_parent_node_3d().as_ref() == Some(carrier) =>
        {
            body.get_position()
        }
        _ => frame.affine_inverse() * origin,
    };
    let now = Whereabouts { carrier: carrier.map(|it| it.instance_id()), position: local };
    let before = last.replace(now).filter(|before| before.carrier == now.carrier);
    let mut moved =
        before.map_or(Vector3::ZERO, |before| frame.basis * (now.position - before.position));
    if let Ok(character) = body.clone().try_cast::<CharacterBody3D>()
        && moved != Vector3::ZERO
    {
        let less_platform = moved - character.get_platform_velocity() * dt;
        let is_riding_as_child = now.carrier.is_some() && moved.length() < less_platform.length();
        moved = if is_riding_as_child { moved } else { less_platform };
    }
    Figure {
        feet: from_vector(feet),
        height: bounds.map(|it| it.size.y),
        moved: from_vector(moved),
    }
}

/// What it rides on. A physics body moves by itself, so whatever moves its parent is a ride, unless
/// that is a path. Anything else may be part of a rig, and only rides on a physics body.
fn carrier_of(body: &Gd<Node3D>) -> Option<Gd<Node3D>> {
    let parent = body.get_parent_node_3d()?.upcast::<Node>();
    let carrier = if is::<PhysicsBody3D>(&body.clone().upcast()) && !is::<PathFollow3D>(&parent) {
        Some(parent)
    } else {
        self_and_ancestors(&parent).find(is::<PhysicsBody3D>)
    };
    carrier?.try_cast().ok()
}
