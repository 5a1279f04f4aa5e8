//! The nodes from which a part's position is read.

use glam::Vec3;
use godot::prelude::*;
use wary_core::{PartId, Pose};

use crate::registry::inbox::{self, Change};
use crate::util::{Either, Spatial, from_vector, pose_of};

/// A sensor further than this from its body is a remote camera, which may well be beyond a wall.
const LONGEST_NECK: f32 = 1.5;

/// A part has one while it is in the tree, so its nodes are alive.
pub struct Anchor {
    pub(super) node: Gd<Node>,
    /// The same node, if it has a position.
    pub(super) spatial: Option<Spatial>,
    /// The character or prop that it is part of.
    pub body: Option<Spatial>,
    pub(super) authority: i32,
    /// Where its feet are from its body's origin. In 2D that is in the body's own space, so that it turns and flips.
    pub(super) feet_offset: Vector3,
    /// Its colliders reached no further than this to any side when it arrived.
    pub(super) girth: f32,
    /// For a sensor on a body that moves: nothing solid comes nearer than this to the body's axis.
    pub(super) clearance: Option<f32>,
}

impl Anchor {
    /// Godot does not say when an authority changes, so it is checked before the part is used.
    pub fn has_same_authority(&self, part: PartId) -> bool {
        let is_same = self.node.get_multiplayer_authority() == self.authority;
        if !is_same {
            inbox::post(Change::Stale(part));
        }
        is_same
    }

    /// The point on its body's axis that is level with `eye`, if that sticks out of the colliders.
    pub(super) fn neck(&self, eye: Vec3) -> Option<Vec3> {
        let clearance = self.clearance?;
        let neck = match self.body.as_ref()? {
            body @ Either::In3D(_) => body.position(),
            Either::In2D(_) => self.feet()?.position,
        };
        let neck = neck.with_y(eye.y);
        (clearance..self.girth + LONGEST_NECK).contains(&neck.distance(eye)).then_some(neck)
    }

    pub(super) fn feet(&self) -> Option<Pose> {
        let body = self.body.as_ref()?;
        let transform = body.transform();
        let position = self.feet_at(transform);
        if body.is_2d() {
            let ahead = from_vector(transform.basis.col_a());
            return Pose::new(position, ahead.with_y(0.0).normalize_or(Vec3::X), Vec3::Y);
        }
        Some(Pose { position, ..pose_of(transform, false)? })
    }

    /// Where its feet are while its body has this `transform`.
    pub(super) fn feet_at(&self, transform: Transform3D) -> Vec3 {
        let is_2d = self.body.as_ref().is_some_and(Spatial::is_2d);
        from_vector(if is_2d {
            transform * self.feet_offset
        } else {
            transform.origin + self.feet_offset
        })
    }
}
