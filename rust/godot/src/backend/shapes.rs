//! The size and shape of a body's colliders, in metres.

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CapsuleShape2D, CapsuleShape3D, CircleShape2D, CollisionPolygon2D,
    CollisionShape2D, CollisionShape3D, CylinderShape3D, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use wary_core::hull::Hull;
use wary_core::{Build, View};

use crate::util::{
    Either, NodeKind, Spatial, Twins, from_transform, from_vector, in_metres, is, plane, to_vector,
    view_of,
};

/// In 2D it is a `CollisionShape2D` or a `CollisionPolygon2D`.
pub type Collider = Twins<CollisionShape3D, Node2D>;

/// A collider is upright while the upward part of its axis is at least this, which is about 5°.
const UPRIGHT: f32 = 0.996;

/// The global box around the body's enabled collision shapes.
pub fn bounds_of(body: &Spatial) -> Option<Aabb> {
    colliders_of(body).filter_map(|it| collider_bounds(&it)).reduce(Aabb::merge)
}

pub fn colliders_of(body: &Node) -> impl Iterator<Item = Collider> {
    let is_shape = |it: &Gd<Node>| {
        is::<CollisionShape3D>(it) || is::<CollisionShape2D>(it) || is::<CollisionPolygon2D>(it)
    };
    (0..body.get_child_count())
        .filter_map(move |at| Collider::of(&body.get_child(at).filter(is_shape)?))
        .filter(|collider| collider.is_inside_tree())
}

/// Round shapes are no taller for being rolled or tilted, unlike the boxes around them.
pub(super) fn collider_bounds(collider: &Collider) -> Option<Aabb> {
    let bounds = match collider {
        Either::In3D(it) => {
            let ((inner, radius), placed) = (rounded_box(it)?, it.get_global_transform());
            (placed * inner).grow(radius * placed.basis.col_b().length())
        }
        Either::In2D(it) => {
            let ((inner, radius), placed) = (rounded_rect(it)?, it.get_global_transform());
            box_of((placed * inner).grow(radius * placed.b.length()))
        }
    };
    bounds.is_finite().then(|| bounds.abs())
}

/// The middle of the bottom of its collision shapes, or else its origin. From above, that is their centre.
pub fn feet_of(body: &Spatial) -> Vec3 {
    bounds_of(body).map_or_else(|| body.position(), |it| from_vector(bottom_of(it)))
}

pub(super) fn bottom_of(bounds: Aabb) -> Vector3 {
    Vector3 { y: bounds.position.y, ..bounds.center() }
}

/// From the middle of `bounds` to their nearest side.
pub(super) fn half_width(bounds: Aabb, view: View) -> f32 {
    if view == View::Side { bounds.size.x / 2.0 } else { bounds.size.x.min(bounds.size.z) / 2.0 }
}

/// How wide and how tilted these `colliders` are, which fill `bounds`.
pub fn build_of(colliders: &[Collider], bounds: Option<Aabb>, is_2d: bool) -> Build {
    let mut build = Build::default();
    build.view = view_of(is_2d);
    let Some(bounds) = bounds else { return build };
    if is_2d {
        build.half_width = Some(half_width(bounds, build.view));
        return build;
    }
    build.half_width = Some(from_vector(bounds.size).min_element() / 2.0);
    let solid = || {
        colliders.iter().filter_map(|it| if let Either::In3D(it) = it { Some(it) } else { None })
    };
    let is_tilted = |axis: Vector3| axis.y.abs() < UPRIGHT * axis.length();
    if solid().any(|it| is_tilted(it.get_global_basis().col_b())) {
        let spines = solid().filter_map(|it| spine_of(it));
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
    let (inner, radius) = rounded_box(collider)?;
    let (Transform3D { basis, .. }, size) = (collider.get_global_transform(), inner.size.abs());
    let (middle, axis) =
        (collider.to_global(inner.center()), basis.col_b() * (size.y + 2.0 * radius));
    (size.y > size.x.max(size.z) && (middle + axis).is_finite()).then_some((middle, axis))
}

/// The shapes of its enabled colliders.
pub(super) fn hulls_of(body: &Node) -> impl Iterator<Item = Hull> {
    colliders_of(body).filter_map(|collider| {
        let (placed, inner, radius) = match &collider {
            Either::In3D(it) => {
                let ((inner, radius), placed) = (rounded_box(it)?, it.get_global_transform());
                (placed, inner, radius * placed.basis.col_b().length())
            }
            Either::In2D(it) => {
                let ((inner, radius), placed) = (rounded_rect(it)?, it.get_global_transform());
                (
                    in_metres(placed),
                    box_of(inner),
                    radius * placed.b.length() / plane().pixels_per_meter,
                )
            }
        };
        let placed = from_transform(placed.translated_local(inner.center()));
        Some(Hull { placed, half_size: from_vector(inner.size.abs()) / 2.0, radius })
    })
}

fn box_of(pixels: Rect2) -> Aabb {
    let [position, size] = [pixels.position, pixels.size].map(|it| to_vector(from_vector(it)));
    Aabb::new(position, size)
}

/// An enabled collider as a box, and the radius by which that is rounded out.
fn rounded_box(collider: &CollisionShape3D) -> Option<(Aabb, f32)> {
    let around = |size: Vector3| Aabb::new(-size / 2.0, size);
    let shape: Gd<Shape3D> = (!collider.is_disabled()).then(|| collider.get_shape())??;
    Some(match_class! { shape,
        it @ CapsuleShape3D => (around(Vector3::UP * (it.get_height() - 2.0 * it.get_radius()).max(0.0)), it.get_radius()),
        it @ SphereShape3D => (around(Vector3::ZERO), it.get_radius()),
        it @ BoxShape3D => (around(it.get_size()), 0.0),
        it @ CylinderShape3D => (around(Vector3::new(2.0 * it.get_radius(), it.get_height(), 2.0 * it.get_radius())), 0.0),
        mut other => (other.get_debug_mesh()?.get_aabb(), 0.0),
    })
}

/// The same in 2D, in pixels.
fn rounded_rect(collider: &Gd<Node2D>) -> Option<(Rect2, f32)> {
    let shape = match_class! { collider.clone(),
        it @ CollisionShape2D => it.get_shape().filter(|_| !it.is_disabled())?,
        it @ CollisionPolygon2D => {
            let corners = it.get_polygon().to_vec().into_iter().filter(|_| !it.is_disabled());
            return Some((corners.map(|it| Rect2::new(it, Vector2::ZERO)).reduce(Rect2::merge)?, 0.0));
        },
        _ => return None,
    };
    let radius = match_class! { shape.clone(),
        it @ CircleShape2D => it.get_radius(),
        it @ CapsuleShape2D => it.get_radius(),
        _ => 0.0,
    };
    Some((shape.get_rect().grow(-radius), radius))
}
