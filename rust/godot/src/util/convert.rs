//! Between Godot's types and the core's.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use wary_core::{Body, Name, Pose, SpaceId};

pub fn from_vector(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_vector(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn from_transform(transform: Transform3D) -> Affine3A {
    let Transform3D { basis, origin } = transform;
    let [x, y, z, origin] =
        [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|it| from_vector(it).into());
    Affine3A::from_cols(x, y, z, origin)
}

/// The way into a node's own space. `None` if it has been scaled flat.
pub fn into_space_of(transform: Transform3D) -> Option<Affine3A> {
    let affine = from_transform(transform);
    (affine.is_finite() && affine.matrix3.determinant().abs() > 1e-18).then(|| affine.inverse())
}

/// Looking along -Z, or along +Z as a model does.
pub fn pose_of(transform: Transform3D, model_front: bool) -> Option<Pose> {
    let back = from_vector(transform.basis.col_c());
    let forward = if model_front { back } else { -back };
    Pose::new(from_vector(transform.origin), forward, from_vector(transform.basis.col_b()))
}

pub fn name_of(node: &Node) -> Name {
    node.get_name().to_string().into()
}

/// The object, or `None` once it has been freed or if it is not a `T`.
pub fn alive<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

/// An instance id as the core carries it.
pub fn to_key(id: InstanceId) -> u64 {
    id.to_i64() as u64
}

pub fn from_key(key: u64) -> Option<InstanceId> {
    InstanceId::try_from_i64(key as i64)
}

pub fn to_body(id: InstanceId) -> Body {
    Body(to_key(id))
}

/// The `World3D` that a node is in.
pub fn space_of(node: &Node) -> Option<SpaceId> {
    Some(SpaceId(to_key(node.get_viewport()?.find_world_3d()?.instance_id())))
}

/// A colour as the inspector shows it, as amounts of light.
pub fn linear(colour: Color) -> Vec3 {
    wary_core::light::srgb_to_linear(Vec3::new(colour.r, colour.g, colour.b))
}
