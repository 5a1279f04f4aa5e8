//! One tick's movement, done in the way that suits the body.

use glam::Vec3;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{AnimatableBody3D, CharacterBody3D, PhysicsBody3D, RigidBody3D, StaticBody3D};
use godot::prelude::*;

use super::body::{Body, Kind};
use super::course::level;
use crate::convert::{alive, from_vector, to_vector};

/// A floor whose normal rises more than this is level.
const LEVEL: f32 = 0.9999;

pub(super) struct Step {
    pub body: InstanceId,
    /// Its upward part is for bodies that gravity does not hold to the floor.
    pub velocity: Vec3,
    /// A node and its new global basis.
    pub turn: Option<(InstanceId, Basis)>,
    /// How far a `CharacterBody3D` on open, level floor may walk between tests for collision.
    pub leeway: f32,
    pub last: Outcome,
}

fn is_inside(node: &Gd<Node3D>) -> bool {
    node.is_instance_valid() && node.is_inside_tree()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub velocity: Vec3,
    /// Where it stands on a floor that does not move, and so needs no physics.
    pub settled_at: Option<Vector3>,
    /// The normal of the wall that it walked into.
    pub wall: Option<Vec3>,
    /// What is left of its leeway.
    pub free_ahead: f32,
    /// The velocity that a physics body was left with, if it was being driven.
    driven: Option<Vector3>,
}

impl Step {
    /// `None` if the game has taken the body away meanwhile.
    pub fn take(self, body: Body, dt: f32) -> Option<Outcome> {
        if let Some((id, basis)) = self.turn.filter(|(id, _)| *id != self.body) {
            let head = alive::<Node3D>(id).filter(|node| node.is_inside_tree());
            head.into_iter().for_each(|mut node| node.set_global_basis(basis));
        }
        let basis = self.turn.filter(|(id, _)| *id == self.body).map(|(_, basis)| basis);
        let Body { node, kind } = body;
        let mut node = Some(node).filter(is_inside)?;
        let turn = |node: &mut Gd<Node3D>| {
            basis.is_none_or(|basis| {
                node.set_global_basis(basis);
                is_inside(node)
            })
        };
        match kind {
            Kind::Character(body) if self.may_coast(dt) => Some(self.coast(body, node, basis, dt)),
            Kind::Character(body) => turn(&mut node).then(|| self.slide(body, dt))?,
            Kind::Rigid(body) if !body.is_freeze_enabled() => {
                turn(&mut node).then(|| self.push(body))
            }
            Kind::Rigid(_) | Kind::Other => Some(Self::glide(&mut node, self.velocity, basis, dt)),
        }
    }

    /// A step counts for at least a share of the leeway, so that the slowest guard still feels for its floor.
    fn cost(&self, dt: f32) -> f32 {
        (level(self.velocity).length() * dt).max(self.leeway / 4.5)
    }

    fn may_coast(&self, dt: f32) -> bool {
        self.velocity != Vec3::ZERO && self.leeway > 0.0 && self.cost(dt) <= self.last.free_ahead
    }

    /// Walks on without `move_and_slide`, which costs more than all else that a guard does.
    fn coast(
        &self,
        mut body: Gd<CharacterBody3D>,
        mut node: Gd<Node3D>,
        basis: Option<Basis>,
        dt: f32,
    ) -> Outcome {
        let velocity = level(self.velocity);
        body.set_velocity(to_vector(velocity));
        Self::glide(&mut node, velocity, basis, dt);
        let free_ahead = self.last.free_ahead - self.cost(dt);
        Outcome { velocity, free_ahead, driven: Some(to_vector(velocity)), ..Outcome::default() }
    }

    fn glide(body: &mut Node3D, velocity: Vec3, basis: Option<Basis>, dt: f32) -> Outcome {
        let now = body.get_global_transform();
        let origin = now.origin + to_vector(velocity * dt);
        if basis.is_some() || velocity != Vec3::ZERO {
            // In one go, since an AnimatableBody3D keeps only the last change in a tick.
            body.set_global_transform(Transform3D::new(basis.unwrap_or(now.basis), origin));
        }
        Outcome { velocity, settled_at: Some(origin), ..Outcome::default() }
    }

    fn push(&self, mut body: Gd<RigidBody3D>) -> Outcome {
        let velocity = body.get_linear_velocity();
        let driven =
            (self.velocity != Vec3::ZERO).then(|| to_vector(self.velocity.with_y(velocity.y)));
        // One that stands is left alone, to sleep or be knocked about.
        if driven.is_some() || self.last.driven.is_some() {
            body.set_linear_velocity(driven.unwrap_or(Vector3::UP * velocity.y));
        }
        let settled_at = body.is_sleeping().then(|| body.get_global_position());
        Outcome { velocity: from_vector(velocity), driven, settled_at, ..Outcome::default() }
    }

    fn slide(&self, mut body: Gd<CharacterBody3D>, dt: f32) -> Option<Outcome> {
        let stands = self.velocity == Vec3::ZERO;
        if stands && self.last.settled_at == Some(body.get_global_position()) {
            return Some(self.last);
        }
        let floats = body.get_motion_mode() == MotionMode::FLOATING;
        let mut velocity = self.velocity;
        if !floats {
            let falls = stands || !body.is_on_floor();
            velocity.y =
                body.get_velocity().y + if falls { body.get_gravity().y * dt } else { 0.0 };
        }
        body.set_velocity(to_vector(velocity));
        body.move_and_slide();
        let mut body = Some(body).filter(|it| it.is_instance_valid() && it.is_inside_tree())?;
        let ride = body.get_platform_velocity();
        let velocity = from_vector(body.get_real_velocity() - ride);
        let is_settled =
            stands && velocity.length() < 0.01 && (floats || is_on_firm_floor(&mut body));
        let wall = (!stands && body.is_on_wall()).then(|| from_vector(body.get_wall_normal()));
        let is_in_the_open = self.leeway > 0.0
            && !(stands || floats || wall.is_some() || ride != Vector3::ZERO)
            && body.is_on_floor()
            && body.get_floor_normal().y > LEVEL;
        Some(Outcome {
            free_ahead: if is_in_the_open { self.leeway } else { 0.0 },
            velocity: if is_settled { Vec3::ZERO } else { velocity },
            settled_at: is_settled.then(|| body.get_global_position()),
            wall: wall.and_then(|normal| level(normal).try_normalize()),
            driven: (!stands).then(|| body.get_velocity()),
        })
    }
}

impl Outcome {
    /// Takes back the velocity that it gave `body`, unless the game has since given it another.
    pub fn let_go(self, body: Gd<Node3D>) {
        let Some(driven) = self.driven else { return };
        match_class! { body,
            mut it @ CharacterBody3D => if it.get_velocity() == driven {
                it.set_velocity(Vector3::UP * driven.y);
            },
            mut it @ RigidBody3D => {
                let velocity = it.get_linear_velocity();
                if level(from_vector(velocity - driven)).length() < 0.5 * driven.length() {
                    it.set_linear_velocity(Vector3::UP * velocity.y);
                }
            },
        }
    }
}

/// A lift or another body may set off at any moment, so a guard on one is never settled.
fn is_on_firm_floor(body: &mut Gd<CharacterBody3D>) -> bool {
    let may_move = |floor: Gd<Object>| {
        match_class! { floor,
            _ @ AnimatableBody3D => true,
            _ @ StaticBody3D => false,
            _ @ PhysicsBody3D => true,
            _ => false,
        }
    };
    body.is_on_floor()
        && body.get_platform_velocity() == Vector3::ZERO
        && body
            .get_last_slide_collision()
            .is_some_and(|it| !it.get_collider().is_some_and(may_move))
}
