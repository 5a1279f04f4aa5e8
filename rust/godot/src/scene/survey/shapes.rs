//! Reading a body's collision shapes as blocks. `None` is for whatever no box can be trusted to hold.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyState, ShapeType};
use godot::prelude::*;

use super::block::{Block, Bounds, Frame};
use crate::convert::{from_transform, from_vector};

/// Past any of these, the engine's own search is the quicker.
const MOST_BLOCKS: usize = 128;
const MOST_SHAPES: i32 = 256;
const MOST_POINTS: usize = 12_000;
/// Further than Jolt lets a world boundary reach.
const ENDLESS: f32 = 2e4;

pub(super) struct Reader<'a> {
    server: Gd<PhysicsServer3D>,
    /// Blocks outside it are left out.
    region: Bounds,
    blocks: &'a mut Vec<Block>,
    shapes_read: i32,
    points_read: usize,
}

impl<'a> Reader<'a> {
    pub fn new(region: Bounds, blocks: &'a mut Vec<Block>) -> Self {
        blocks.clear();
        Self {
            server: PhysicsServer3D::singleton(),
            region,
            blocks,
            shapes_read: 0,
            points_read: 0,
        }
    }

    /// Godot does not say which shapes are disabled, so only one that `was_found` counts as solid.
    pub fn read(
        &mut self,
        body: Rid,
        collider: InstanceId,
        was_found: impl Fn(i32) -> bool,
    ) -> Option<()> {
        let server: &PhysicsServer3D = &self.server;
        let place = unskewed(server.body_get_state(body, BodyState::TRANSFORM).try_to().ok()?)?;
        let (layers, count) =
            (server.body_get_collision_layer(body), server.body_get_shape_count(body));
        self.shapes_read = Some(self.shapes_read + count).filter(|all| *all <= MOST_SHAPES)?;
        for index in 0..count {
            let place = place * unskewed(server.body_get_shape_transform(body, index))?;
            let scale = place.matrix3.x_axis.length();
            let frame = Frame { origin: place.translation, turn: place.matrix3 / scale };
            let mut add = |frame, extent: Bounds, is_solid| {
                let extent = Bounds { min: extent.min * scale, max: extent.max * scale };
                let block = Block::new(frame, extent, is_solid, layers, collider)?;
                self.blocks.extend(block.bounds.overlaps(self.region).then_some(block));
                (self.blocks.len() <= MOST_BLOCKS).then_some(())
            };
            let mut points_of = |data: Variant| {
                let points = data.try_to::<PackedVector3Array>().ok()?;
                self.points_read += points.len();
                (self.points_read <= MOST_POINTS).then_some(points)
            };
            let shape = server.body_get_shape(body, index);
            let data = || server.shape_get_data(shape);
            match server.shape_get_type(shape) {
                ShapeType::BOX => {
                    add(frame, Bounds::around(to_point(&data().try_to().ok()?)), was_found(index))?
                }
                ShapeType::SPHERE => {
                    add(frame, Bounds::around(Vec3A::splat(data().try_to().ok()?)), false)?
                }
                ShapeType::CAPSULE | ShapeType::CYLINDER => {
                    add(frame, upright(&data().try_to().ok()?)?, false)?
                }
                ShapeType::CONVEX_POLYGON => {
                    add(frame, around(points_of(data())?.as_slice()), false)?
                }
                ShapeType::CONCAVE_POLYGON => {
                    let faces = points_of(data().try_to::<VarDictionary>().ok()?.get("faces")?)?;
                    faces
                        .as_slice()
                        .chunks(3)
                        .try_for_each(|face| add(frame, around(face), false))?
                }
                ShapeType::WORLD_BOUNDARY => {
                    let (frame, extent) = below(data().try_to().ok()?, frame)?;
                    add(frame, extent, false)?
                }
                _ => return None,
            }
        }
        Some(())
    }
}

/// Jolt has its own ideas of a shape that is stretched or mirrored.
fn unskewed(transform: Transform3D) -> Option<Affine3A> {
    let affine = from_transform(transform);
    let turn = affine.matrix3 / affine.matrix3.x_axis.length();
    ((turn.transpose() * turn).abs_diff_eq(Mat3A::IDENTITY, 1e-5) && turn.determinant() > 0.0)
        .then_some(affine)
}

fn to_point(vector: &Vector3) -> Vec3A {
    from_vector(*vector).into()
}

fn around(points: &[Vector3]) -> Bounds {
    Bounds::of_points(points.iter().map(to_point))
}

/// A capsule or a cylinder.
fn upright(data: &VarDictionary) -> Option<Bounds> {
    let (radius, height): (f32, f32) =
        (data.get("radius")?.try_to().ok()?, data.get("height")?.try_to().ok()?);
    Some(Bounds::around(Vec3A::new(radius, radius.max(height / 2.0), radius)))
}

/// Everything under a plane.
fn below(plane: Plane, frame: Frame) -> Option<(Frame, Bounds)> {
    let normal = Some(from_vector(plane.normal)).filter(|it| it.is_normalized())?;
    let turn = frame.turn * Mat3A::from_quat(Quat::from_rotation_arc(Vec3::Y, normal));
    let extent = Bounds { min: Vec3A::splat(-ENDLESS), max: Vec3A::new(ENDLESS, plane.d, ENDLESS) };
    Some((Frame { turn, ..frame }, extent))
}
