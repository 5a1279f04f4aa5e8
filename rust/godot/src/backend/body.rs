//! Finding a character's body.

use glam::Vec3;
use godot::classes::{
    CharacterBody2D, CharacterBody3D, RigidBody2D, RigidBody3D, Skeleton3D, StaticBody2D,
    StaticBody3D,
};
use godot::init::is_main_thread;
use godot::prelude::*;

use super::shapes::bounds_of;
use crate::util::{
    AnyCollisionObject, NodeKind, Spatial, Twins, ancestors, below, either, from_pixels,
    from_vector, is, is_2d, is_a, plane, self_and_ancestors, spatial_around, to_native,
};

pub type Character = Twins<CharacterBody3D, CharacterBody2D>;
pub type Rigid = Twins<RigidBody3D, RigidBody2D>;
pub type Static = Twins<StaticBody3D, StaticBody2D>;

/// The root of an enemy's kit has this metadata.
const KIT: &str = "_wary_kit";
const MODELS: [&str; 4] = ["GeometryInstance3D", "Sprite2D", "AnimatedSprite2D", "Polygon2D"];

/// The top of everything that belongs with `parent`: itself, or the character of which it is a part.
pub fn body_of(parent: &Gd<Node>) -> Gd<Node> {
    body_in(parent, spatial_around(parent).is_some_and(|it| it.is_2d()))
}

/// The same, among the nodes of one dimension.
pub fn body_in(parent: &Gd<Node>, is_2d: bool) -> Gd<Node> {
    let is_placed = |it: &Gd<Node>| Spatial::of(it).is_some_and(|it| it.is_2d() == is_2d);
    let placed = || self_and_ancestors(parent).filter(is_placed);
    let is_its_own = |body: &Gd<Node>| is_a::<Character>(body) || is_kit(parent);
    let nearest = placed().find(is_a::<AnyCollisionObject>).filter(is_its_own);
    nearest.or_else(|| placed().next()).unwrap_or_else(|| parent.clone())
}

/// The whole of the thing on which evidence is put: a loose body, or a skeleton with its ragdoll.
pub fn prop_of(parent: &Gd<Node>) -> Gd<Node> {
    let loose = self_and_ancestors(parent).find(|it| is_a::<Character>(it) || is_a::<Rigid>(it));
    let skeleton = || self_and_ancestors(parent).find(is::<Skeleton3D>);
    loose.or_else(skeleton).unwrap_or_else(|| body_of(parent))
}

/// The nearest rigid body above `body`.
pub(super) fn vehicle_of(body: &Node) -> Option<Spatial> {
    Spatial::of(&ancestors(body).find(is_a::<Rigid>)?)
}

/// Whether it is a kit that serves the body above it. One with a model below it is a whole guard, who may be riding that body.
pub fn is_kit(node: &Gd<Node>) -> bool {
    let is_model = |it: Gd<Node>| {
        !it.get_class().begins_with("Stealth")
            && MODELS.iter().any(|class| it.is_class(*class) || !below(&it, class).is_empty())
    };
    node.has_meta(KIT) && !node.get_children().iter_shared().any(is_model)
}

/// The body of a sensor that has no awareness to say where its guard begins.
pub fn lone_body_of(parent: &Gd<Node>) -> Gd<Node> {
    self_and_ancestors(parent).find(is_a::<AnyCollisionObject>).unwrap_or_else(|| parent.clone())
}

/// Whether it has a collider and can move, unlike a wall or a plain node, which may be the level itself.
pub fn is_mobile(body: &Gd<Node>) -> bool {
    is_a::<AnyCollisionObject>(body) && !is_a::<Static>(body)
}

fn has_weight(is_2d: bool) -> bool {
    !is_2d || plane().is_side_view
}

pub fn will_fall_through_floors(body: &Gd<Node>) -> bool {
    let character =
        Spatial::of(body).filter(|it| is_a::<Character>(body) && has_weight(it.is_2d()));
    character.is_some_and(|it| it.is_inside_tree() && bounds_of(&it).is_none())
}

pub fn will_topple(body: &Gd<Node>) -> bool {
    Rigid::of(body).is_some_and(|rigid| {
        let is_locked = |axis| body.get(axis).booleanize();
        let is_upright = is_locked("axis_lock_angular_x") && is_locked("axis_lock_angular_z");
        !(is_upright
            || either!(&rigid, it => it.is_lock_rotation_enabled() || it.is_freeze_enabled()))
    })
}

/// What to tell a node on a 2D character whose size makes the project's scale look wrong.
pub fn wrong_scale(node: &Node) -> Option<String> {
    let body = body_of(
        &(is_2d(node) && (is_main_thread() || !node.is_inside_tree()))
            .then(|| node.get_parent())??,
    );
    let body = Spatial::of(&body).filter(|it| it.is_2d() && is_a::<Character>(&body))?;
    let pixels = from_pixels(to_native::<Vector2>(from_vector(bounds_of(&body)?.size))).abs();
    let (better, now) = (plane().better_scale(pixels)?, plane().pixels_per_meter);
    Some(format!(
        "Its body is {:.0} pixels across, which is {:.1} m at {now} pixels a metre. If that is a person, set the project setting wary/2d/pixels_per_meter to {better}.",
        pixels.max_element(),
        pixels.max_element() / now
    ))
}

/// Its velocities, in metres a second.
impl Character {
    pub(super) fn velocity(&self) -> Vec3 {
        either!(self, it => from_vector(it.get_velocity()))
    }

    pub(super) fn set_velocity(&mut self, velocity: Vec3) {
        either!(self, it => it.set_velocity(to_native(velocity)));
    }

    /// That of the platform that it stands on.
    pub(super) fn ride(&self) -> Vec3 {
        either!(self, it => from_vector(it.get_platform_velocity()))
    }
}

impl Rigid {
    pub(super) fn velocity(&self) -> Vec3 {
        either!(self, it => from_vector(it.get_linear_velocity()))
    }

    pub(super) fn set_velocity(&mut self, velocity: Vec3) {
        either!(self, it => it.set_linear_velocity(to_native(velocity)));
    }
}
