//! Following a target's body from tick to tick.

use godot::classes::{CharacterBody3D, CollisionShape3D, PathFollow3D, PhysicsBody3D};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::{Figure, TargetId};

use super::body::{bottom_of, collider_bounds, colliders_of};
use crate::registry::inbox::{self, Change};
use crate::util::{Watch, from_vector, is, self_and_ancestors};

#[derive(Default)]
pub(super) struct Tracker {
    /// This is dropped when the body's children change.
    pub rig: Option<Rig>,
    /// Where it was at the last tick, as seen from whatever carried it.
    last: Option<(Option<InstanceId>, Vector3)>,
}

/// The nodes that make up a body.
pub(super) struct Rig {
    _children: Watch,
    colliders: SmallVec<[Gd<CollisionShape3D>; 2]>,
    character: Option<Gd<CharacterBody3D>>,
    carrier: Option<Gd<Node3D>>,
}

impl Rig {
    fn of(target: TargetId, body: &Gd<Node3D>) -> Self {
        let report = move || inbox::post(Change::Reshaped(target));
        Self {
            _children: Watch::new(&body.clone().upcast(), "child_order_changed", report),
            colliders: colliders_of(body).collect(),
            character: body.clone().try_cast().ok(),
            carrier: carrier_of(body),
        }
    }
}

impl Tracker {
    /// `marker` is the `StealthTarget`, which stands for the feet of a body that has no collider.
    pub fn figure(
        &mut self,
        id: TargetId,
        body: &Gd<Node3D>,
        marker: &Gd<Node3D>,
        dt: f32,
    ) -> Figure {
        let Rig { colliders, character, carrier, .. } =
            self.rig.get_or_insert_with(|| Rig::of(id, body));
        let bounds = colliders.iter().filter_map(|it| collider_bounds(it)).reduce(Aabb::merge);
        let feet = bounds.map_or_else(|| marker.get_global_position(), bottom_of);
        let carrier =
            if carrier.is_some() && body.is_set_as_top_level() { &None } else { &*carrier };
        let frame = carrier.as_ref().map(|it| it.get_global_transform());
        let frame = frame.filter(|it| it.basis.determinant().abs() > 1e-9);
        let as_carried = |point| frame.map_or(point, |frame| frame.affine_inverse() * point);
        let position = if bounds.is_none() {
            as_carried(feet)
        } else if carrier.is_some() && body.get_parent_node_3d() == *carrier {
            // This is exact, where going through global coordinates would add rounding far from the origin.
            body.get_position()
        } else {
            as_carried(body.get_global_position())
        };
        let carrier = carrier.as_ref().map(Gd::instance_id);
        let before = self.last.replace((carrier, position)).filter(|(was, _)| *was == carrier);
        let moved = before.map_or(Vector3::ZERO, |(_, before)| position - before);
        let mut moved = frame.map_or(moved, |frame| frame.basis * moved);
        if let Some(character) = character
            && moved != Vector3::ZERO
        {
            let less_platform = moved - character.get_platform_velocity() * dt;
            let is_riding_as_child = carrier.is_some() && moved.length() < less_platform.length();
            moved = if is_riding_as_child { moved } else { less_platform };
        }
        Figure {
            feet: from_vector(feet),
            height: bounds.map(|it| it.size.y),
            moved: from_vector(moved),
        }
    }
}

/// What it rides on. A physics body moves by itself, so whatever moves its parent is a ride, unless
/// that is a path. Anything else may be part of a rig, and only rides on a physics body.
fn carrier_of(body: &Gd<Node3D>) -> Option<Gd<Node3D>> {
    let parent = body.get_parent().filter(is::<Node3D>)?;
    let carrier = if is::<PhysicsBody3D>(&body.clone().upcast()) && !is::<PathFollow3D>(&parent) {
        Some(parent)
    } else {
        self_and_ancestors(&parent).find(is::<PhysicsBody3D>)
    };
    carrier?.try_cast().ok()
}
