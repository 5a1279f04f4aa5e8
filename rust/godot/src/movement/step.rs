//! One tick's movement, done in the way that suits the body.

use glam::Vec3;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{AnimatableBody3D, CharacterBody3D, PhysicsBody3D, RigidBody3D, StaticBody3D};
use godot::prelude::*;

use super::course::level;
use crate::convert::{alive, from_vector, to_vector};

pub(super) struct Step {
    pub body: InstanceId,
    /// Its upward part is for bodies that gravity does not hold to the floor.
    pub velocity: Vec3,
    /// A node and its new global basis.
    pub turn: Option<(InstanceId, Basis)>,
    pub last: Outcome,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub velocity: Vec3,
    /// Where it stands on a floor that does not move, and so needs no physics.
    pub settled_at: Option<Vector3>,
    /// The normal of the wall that it walked into.
    pub wall: Option<Vec3>,
    /// The velocity that a physics body was left with, if it was being driven.
    driven: Option<Vector3>,
}

impl Step {
    /// `None` if the game has taken the body away meanwhile.
    pub fn take(self, dt: f32) -> Option<Outcome> {
        let inside = |id| alive::<Node3D>(id).filter(|node| node.is_inside_tree());
        if let Some((id, basis)) = self.turn.filter(|(id, _)| *id != self.body) {
            inside(id).into_iter().for_each(|mut node| node.set_global_basis(basis));
        }
        let basis = self.turn.filter(|(id, _)| *id == self.body).map(|(_, basis)| basis);
        let mut body = inside(self.body)?;
        let is_loose = |body: &Gd<RigidBody3D>| !body.is_freeze_enabled();
        let rigid = body.clone().try_cast().ok().filter(is_loose);
        let character = body.clone().try_cast::<CharacterBody3D>().ok();
        if rigid.is_none() && character.is_none() {
            return Some(self.glide(body, basis, dt));
        }
        if let Some(basis) = basis {
            body.set_global_basis(basis);
            inside(self.body)?;
        }
        match rigid {
            Some(rigid) => Some(self.push(rigid)),
            None => self.slide(character?, dt),
        }
    }

    fn glide(&self, mut body: Gd<Node3D>, basis: Option<Basis>, dt: f32) -> Outcome {
        let now = body.get_global_transform();
        let origin = now.origin + to_vector(self.velocity * dt);
        if basis.is_some() || self.velocity != Vec3::ZERO {
            // In one go, since an AnimatableBody3D keeps only the last change in a tick.
            body.set_global_transform(Transform3D::new(basis.unwrap_or(now.basis), origin));
        }
        Outcome { velocity: self.velocity, settled_at: Some(origin), ..Outcome::default() }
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
        let mut body = alive::<CharacterBody3D>(self.body).filter(|it| it.is_inside_tree())?;
        let velocity = from_vector(body.get_real_velocity() - body.get_platform_velocity());
        let is_settled =
            stands && velocity.length() < 0.01 && (floats || is_on_firm_floor(&mut body));
        let wall = (!stands && body.is_on_wall()).then(|| from_vector(body.get_wall_normal()));
        Some(Outcome {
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
