//! The nodes from which a part's position is read.

use glam::Vec3;
use godot::prelude::*;
use wary_core::{PartId, Pose};

use crate::registry::inbox::{self, Change};
use crate::util::{from_vector, pose_of};

/// A sensor further than this from its body is a remote camera, which may well be beyond a wall.
const LONGEST_NECK: f32 = 1.5;

/// A part has one while it is in the tree, so its nodes are alive.
pub struct Anchor {
    pub(super) node: Gd<Node>,
    /// The same node, if it is a 3D one.
    pub(super) spatial: Option<Gd<Node3D>>,
    /// The character or prop that it is part of.
    pub body: Option<Gd<Node3D>>,
    pub(super) authority: i32,
    pub(super) feet_below_origin: f32,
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
        let neck = from_vector(self.body.as_ref()?.get_global_position()).with_y(eye.y);
        (clearance..self.girth + LONGEST_NECK).contains(&neck.distance(eye)).then_some(neck)
    }

    pub(super) fn feet(&self) -> Option<Pose> {
        let transform = self.body.as_ref()?.get_global_transform();
        pose_of(transform.translated(Vector3::DOWN * self.feet_below_origin), false)
    }
}
