//! Following a target's body from tick to tick.

use glam::Vec3;
use godot::classes::{PathFollow2D, PathFollow3D};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::target::SIGHT_POINT_NAMES;
use wary_core::{Build, Figure, TargetId, View};

use super::body::{Character, vehicle_of};
use super::shapes::{Collider, bottom_of, build_of, collider_bounds, colliders_of};
use crate::registry::inbox::{self, Change};
use crate::util::{
    AnyPhysicsBody, NodeKind, Spatial, Twins, Watch, alive, describe, either, from_vector, is_a,
    self_and_ancestors, to_body, to_vector,
};

#[derive(Default)]
pub(super) struct Tracker {
    /// This is dropped when the body's children change.
    pub rig: Option<Rig>,
    /// This goes with the last figure.
    pub build: Build,
    /// Where it was at the last tick, as seen from whatever carried it.
    last: Option<(Option<InstanceId>, Vector3)>,
}

/// The nodes that make up a body.
pub(super) struct Rig {
    _children: Watch,
    colliders: SmallVec<[Collider; 2]>,
    character: Option<Character>,
    carrier: Option<Spatial>,
    /// What it may be riding in, and what carries that.
    vehicle: Option<(InstanceId, Option<Spatial>)>,
}

impl Rig {
    fn of(target: TargetId, body: &Spatial) -> Self {
        let report = move || inbox::post(Change::Reshaped(target));
        Self {
            _children: Watch::new(&body.node(), "child_order_changed", report),
            colliders: colliders_of(body).collect(),
            character: Character::of(&body.node()),
            carrier: carrier_of(body),
            vehicle: vehicle_of(body).map(|it| (it.id(), carrier_of(&it))),
        }
    }
}

impl Tracker {
    /// `marker` is the `StealthTarget`, which stands for the feet of a body that has no collider.
    /// A vehicle that `is_deck` counts as ground.
    pub fn figure(
        &mut self,
        id: TargetId,
        body: &Spatial,
        marker: &Spatial,
        is_deck: impl Fn(InstanceId) -> bool,
        dt: f32,
    ) -> Figure {
        let Rig { colliders, character, carrier, vehicle, .. } =
            self.rig.get_or_insert_with(|| Rig::of(id, body));
        let bounds = colliders.iter().filter_map(collider_bounds).reduce(Aabb::merge);
        let feet = bounds.map_or_else(|| to_vector(marker.position()), bottom_of);
        let is_loose = || either!(body, it => it.is_set_as_top_level());
        let vehicle = vehicle.as_ref().filter(|(id, _)| !is_deck(*id) && !is_loose());
        let character = character.as_ref().filter(|_| vehicle.is_none());
        self.build = build_of(colliders, bounds, marker.is_2d());
        self.build.vehicle = vehicle.map(|(id, _)| to_body(*id));
        self.build.is_driven =
            vehicle.and_then(|(id, _)| alive::<Node>(*id)).is_some_and(|it| it.can_process());
        self.build.is_on_floor = self.build.view == View::TopDown
            || character.is_some_and(|it| either!(it, it => it.is_on_floor()));

        let carrier = vehicle.map_or(&*carrier, |(_, carrier)| carrier);
        let carrier = if carrier.is_some() && is_loose() { &None } else { carrier };
        let frame = carrier.as_ref().map(Spatial::transform);
        let frame = frame.filter(|it| it.basis.determinant().abs() > 1e-9);
        let as_carried = |point| frame.map_or(point, |frame| frame.affine_inverse() * point);
        let position = if bounds.is_none() {
            as_carried(feet)
        } else if carrier.as_ref().is_some_and(|it| body.get_parent() == Some(it.node())) {
            // This is exact, where going through global coordinates would add rounding far from the origin.
            to_vector(either!(body, it => from_vector(it.get_position())))
        } else {
            as_carried(to_vector(body.position()))
        };
        let carrier = carrier.as_ref().map(Spatial::id);
        let before = self.last.replace((carrier, position)).filter(|(was, _)| *was == carrier);
        let moved = before.map_or(Vector3::ZERO, |(_, before)| position - before);
        let mut moved = frame.map_or(moved, |frame| frame.basis * moved);
        if let Some(character) = character
            && moved != Vector3::ZERO
        {
            let less_platform = moved - to_vector(character.ride()) * dt;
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
fn carrier_of(body: &Spatial) -> Option<Spatial> {
    let parent = body.get_parent().filter(is_a::<Spatial>)?;
    let is_on_path = is_a::<Twins<PathFollow3D, PathFollow2D>>(&parent);
    let carrier = if is_a::<AnyPhysicsBody>(&body.node()) && !is_on_path {
        Some(parent)
    } else {
        self_and_ancestors(&parent).find(is_a::<AnyPhysicsBody>)
    };
    Spatial::of(&carrier?).filter(|it| it.is_2d() == body.is_2d())
}

/// The nodes that a game has put in place of a target's head, chest and feet.
#[derive(Clone, Copy, Default)]
pub struct Marks(pub [Option<InstanceId>; 3]);

impl Marks {
    /// Where they are, as seen from `feet`.
    pub fn offsets(&self, feet: Vec3) -> [Option<Vec3>; 3] {
        self.0.map(|id| Some(Spatial::inside(id?)?.position() - feet).filter(|it| it.is_finite()))
    }

    /// Gives one warning from `target` for each that has been freed.
    pub(super) fn drop_freed(&mut self, target: &Node) {
        for (id, name) in self.0.iter_mut().zip(SIGHT_POINT_NAMES) {
            if id.take_if(|id| !id.lookup_validity()).is_some() {
                godot_warn!(
                    "{}: the node set as its {name} has been freed, so that point follows the collider. Set {name} to null before freeing it.",
                    describe(target)
                );
            }
        }
    }
}
