//! Between Godot's types and the core's.

use glam::{Affine2, Affine3A, Vec2, Vec3};
use godot::classes::World2D;
use godot::prelude::*;
use wary_core::{Body, Name, Pose, SpaceId};

use super::plane::plane;

/// How far a box in a 2D level reaches out of the screen.
const THICKNESS: f32 = 10.0;

/// A vector as a game has it: in metres in 3D, and in pixels in 2D.
pub trait Vector: Copy + std::fmt::Display + FromGodot {
    fn metres(self) -> Vec3;
    fn from_metres(metres: Vec3) -> Self;
    /// As the unit normal of a surface, which a squashed floor tilts the other way.
    fn normal(self) -> Vec3;
    /// As the size of a box, which is in metres already.
    fn size(self) -> Vec3;
}

impl Vector for Vector3 {
    fn metres(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    fn from_metres(metres: Vec3) -> Self {
        to_vector(metres)
    }

    fn normal(self) -> Vec3 {
        self.metres()
    }

    fn size(self) -> Vec3 {
        self.metres()
    }
}

impl Vector for Vector2 {
    fn metres(self) -> Vec3 {
        plane().to_metres(from_pixels(self))
    }

    fn from_metres(metres: Vec3) -> Self {
        Self::from_array(plane().to_pixels(metres).into())
    }

    fn normal(self) -> Vec3 {
        let plane = plane();
        plane.to_metres(from_pixels(self) * plane.metre() * plane.metre()).normalize_or_zero()
    }

    fn size(self) -> Vec3 {
        plane().stand_up(Vec3::new(self.x, THICKNESS, self.y)).abs()
    }
}

pub fn from_vector(vector: impl Vector) -> Vec3 {
    vector.metres()
}

/// A point or a velocity of either kind.
pub fn from_variant(value: &Variant) -> Option<Vec3> {
    match value.get_type() {
        VariantType::VECTOR2 => Some(value.to::<Vector2>().metres()),
        VariantType::VECTOR3 => Some(value.to::<Vector3>().metres()),
        _ => None,
    }
}

pub fn to_variant(metres: Vec3, is_2d: bool) -> Variant {
    if is_2d { to_native::<Vector2>(metres).to_variant() } else { to_vector(metres).to_variant() }
}

/// Whichever kind of vector the engine wants.
pub fn to_native<V: Vector>(metres: Vec3) -> V {
    V::from_metres(metres)
}

pub fn from_pixels(pixels: Vector2) -> Vec2 {
    Vec2::new(pixels.x, pixels.y)
}

pub fn from_transform_2d(Transform2D { a, b, origin }: Transform2D) -> Affine2 {
    Affine2::from_cols(from_pixels(a), from_pixels(b), from_pixels(origin))
}

pub fn in_metres(on_screen: Transform2D) -> Transform3D {
    let axes = plane().transform(from_transform_2d(on_screen)).to_cols_array_2d();
    let [a, b, c, origin] = axes.map(Vector3::from_array);
    Transform3D::from_cols(a, b, c, origin)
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

/// Whether it is a `Node2D`, or one of Wary's twins that has no position.
pub fn is_2d(node: &Node) -> bool {
    node.is_class("Node2D") || node.get_class().ends_with("2D")
}

/// The `World3D` or `World2D` that a node is in.
pub fn space_of(node: &Node) -> Option<SpaceId> {
    space_around(node, is_2d(node))
}

/// The same for a node that serves both.
pub fn space_around(node: &Node, is_2d: bool) -> Option<SpaceId> {
    let viewport = node.get_viewport()?;
    let world = match is_2d {
        true => viewport.find_world_2d()?.instance_id(),
        false => viewport.find_world_3d()?.instance_id(),
    };
    Some(SpaceId(to_key(world)))
}

pub fn is_2d_space(space: SpaceId) -> bool {
    from_key(space.0).and_then(alive::<Resource>).is_some_and(|it| it.try_cast::<World2D>().is_ok())
}

/// A colour as the inspector shows it, as amounts of light.
pub fn linear(colour: Color) -> Vec3 {
    wary_core::light::srgb_to_linear(Vec3::new(colour.r, colour.g, colour.b))
}
