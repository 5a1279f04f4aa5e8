//! A node that has a position, read in the core's metres.

use glam::Vec3;
use godot::classes::{
    CollisionObject2D, CollisionObject3D, PhysicsBody2D, PhysicsBody3D, Viewport,
};
use godot::prelude::*;
use wary_core::Pose;

use super::convert::{from_vector, in_metres, pose_of};
use super::either::{Either, NodeKind, Twins, either};
use super::plane::plane;

pub type Spatial = Twins<Node3D, Node2D>;
pub type AnyCollisionObject = Twins<CollisionObject3D, CollisionObject2D>;
pub type AnyPhysicsBody = Twins<PhysicsBody3D, PhysicsBody2D>;

impl Spatial {
    /// `None` unless it is alive and in the tree.
    pub fn inside(id: InstanceId) -> Option<Self> {
        Self::alive(id).filter(|it| it.is_inside_tree())
    }

    pub fn position(&self) -> Vec3 {
        either!(self, it => from_vector(it.get_global_position()))
    }

    pub fn transform(&self) -> Transform3D {
        match self {
            Either::In3D(it) => it.get_global_transform(),
            Either::In2D(it) => in_metres(it.get_global_transform()),
        }
    }

    /// In 3D it looks along -Z, or along +Z as a model does. In 2D it looks along +X.
    pub fn pose(&self, model_front: bool) -> Option<Pose> {
        match self {
            Either::In3D(it) => pose_of(it.get_global_transform(), model_front),
            Either::In2D(it) => {
                let Transform2D { a, origin, .. } = it.get_global_transform();
                pose_in_2d(origin, a)
            }
        }
    }
}

pub fn pose_in_2d(position: Vector2, facing: Vector2) -> Option<Pose> {
    let plane = plane();
    let [position, forward] = [position, facing].map(|it| plane.to_metres(it.to_array().into()));
    Pose::new(position, forward, plane.normal())
}

/// For one of Wary's own nodes, of either dimension.
pub fn spatial_of<T: Inherits<Node>>(node: Gd<T>) -> Option<Spatial> {
    Spatial::of(&node.upcast())
}

/// The point of a 2D level that is in the middle of `viewport`.
pub fn middle_of_screen(viewport: &Viewport) -> Option<Vec3> {
    let to_screen =
        Some(viewport.get_canvas_transform()).filter(|it| it.determinant().is_normal())?;
    Some(from_vector(to_screen.affine_inverse() * viewport.get_visible_rect().center()))
}

/// A side view's pose, turned onto the floor.
pub fn laid_flat(pose: Pose) -> Pose {
    let [position, forward, up] =
        [pose.position, pose.forward, pose.up].map(|it| plane().lay_flat(it));
    Pose { position, forward, up }
}
