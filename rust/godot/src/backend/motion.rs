//! One tick's movement, done in the way that suits the body.

use glam::{Quat, Vec3};
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{AnimatableBody3D, CharacterBody3D, PhysicsBody3D, RigidBody3D, StaticBody3D};
use godot::prelude::*;
use wary_core::SensorId;
use wary_core::movement::{Motion, Outcome};
use wary_core::space::level;

use super::avoidance::Agent;
use crate::util::{alive, from_vector, to_vector};

/// A floor whose normal rises more than this is level.
const LEVEL: f32 = 0.9999;

/// What the backend keeps of one mover.
#[derive(Default)]
pub(super) struct Driven {
    pub turn_node: Option<InstanceId>,
    pub uses_model_front: bool,
    pub body: Option<Body>,
    /// The velocity that the body was left with, if it was being driven.
    pub velocity: Option<Vector3>,
    /// The front of the turned node in its own space, after the sensor and the setting by which that was judged.
    pub front: Option<(Option<(SensorId, bool)>, Vec3)>,
    pub agent: Option<Agent>,
}

/// A guard's body, with its class worked out once, since a cast costs more than a step.
#[derive(Clone)]
pub(super) struct Body {
    pub node: Gd<Node3D>,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Character(Gd<CharacterBody3D>),
    Rigid(Gd<RigidBody3D>),
    Other,
}

impl Body {
    pub fn of(node: &Gd<Node3D>) -> Self {
        let kind = match_class! { node.clone(),
            it @ CharacterBody3D => Kind::Character(it),
            it @ RigidBody3D => Kind::Rigid(it),
            _ => Kind::Other,
        };
        Self { node: node.clone(), kind }
    }
}

impl Driven {
    /// Takes back the velocity that it gave the body, unless the game has since given it another.
    pub fn release(&mut self) {
        let (Some(driven), Some(body)) = (self.velocity.take(), &mut self.body) else { return };
        match &mut body.kind {
            _ if !body.node.is_instance_valid() => {}
            Kind::Character(it) if it.get_velocity() == driven => {
                it.set_velocity(Vector3::UP * driven.y)
            }
            Kind::Rigid(it) => {
                let velocity = it.get_linear_velocity();
                if level(from_vector(velocity - driven)).length() < 0.5 * driven.length() {
                    it.set_linear_velocity(Vector3::UP * velocity.y);
                }
            }
            Kind::Character(_) | Kind::Other => {}
        }
    }

    pub fn forget_body(&mut self) {
        self.release();
        *self = Self {
            turn_node: self.turn_node,
            uses_model_front: self.uses_model_front,
            ..Self::default()
        };
    }

    /// The node that turns, if that is not the body.
    pub fn head(&self) -> Option<InstanceId> {
        self.turn_node
            .filter(|id| self.body.as_ref().is_none_or(|it| it.node.instance_id_unchecked() != *id))
    }
}

/// A motion with the nodes that make it. It is made with nothing borrowed, since moving a node can run the game's code.
pub struct Move {
    pub(super) motion: Motion,
    pub(super) body: Body,
    pub(super) head: Option<InstanceId>,
    /// The velocity that the body is being driven with, before the move and then after it.
    pub(super) driven: Option<Vector3>,
    /// `None` until it is made, and if the game has taken the body away meanwhile.
    pub(super) outcome: Option<Outcome>,
}

fn is_inside<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree()
}

impl Move {
    pub fn make(&mut self, dt: f32) {
        let Motion { velocity, mut turn, unchecked_left, .. } = self.motion;
        if let Some(head) = self.head
            && let Some(turn) = turn.take()
            && let Some(mut head) = alive(head).filter(is_inside)
        {
            turn_in_place(&mut head, Some(turn));
        }
        if !is_inside(&self.body.node) {
            return;
        }
        let Body { mut node, kind } = self.body.clone();
        self.outcome = match (kind, unchecked_left) {
            // This spares `move_and_slide`, which costs more than all else that a guard does.
            (Kind::Character(mut body), Some(unchecked_left)) => {
                self.driven = Some(to_vector(level(velocity)));
                body.set_velocity(to_vector(level(velocity)));
                Some(Outcome {
                    unchecked_left,
                    settled_at: None,
                    ..glide(&mut node, level(velocity), turn, dt)
                })
            }
            (Kind::Character(body), None) => {
                turn_in_place(&mut node, turn).then(|| self.slide(body, dt)).flatten()
            }
            (Kind::Rigid(body), _) if !body.is_freeze_enabled() => {
                turn_in_place(&mut node, turn).then(|| self.push(body))
            }
            (Kind::Rigid(_) | Kind::Other, _) => {
                self.driven = None;
                Some(glide(&mut node, velocity, turn, dt))
            }
        };
    }

    fn push(&mut self, mut body: Gd<RigidBody3D>) -> Outcome {
        let (wanted, velocity) = (self.motion.velocity, body.get_linear_velocity());
        let driven = (wanted != Vec3::ZERO).then(|| to_vector(wanted.with_y(velocity.y)));
        // One that stands is left alone, to sleep or be knocked about.
        if std::mem::replace(&mut self.driven, driven).is_some() || driven.is_some() {
            body.set_linear_velocity(driven.unwrap_or(Vector3::UP * velocity.y));
        }
        let settled_at = body.is_sleeping().then(|| from_vector(body.get_global_position()));
        Outcome { velocity: from_vector(velocity), settled_at, ..Outcome::default() }
    }

    fn slide(&mut self, mut body: Gd<CharacterBody3D>, dt: f32) -> Option<Outcome> {
        let Motion { mut velocity, settled_at, unchecked_distance, .. } = self.motion;
        let stands = velocity == Vec3::ZERO;
        if stands && settled_at == Some(from_vector(body.get_global_position())) {
            return Some(Outcome { settled_at, ..Outcome::default() });
        }
        let floats = body.get_motion_mode() == MotionMode::FLOATING;
        if !floats {
            let falls = stands || !body.is_on_floor();
            velocity.y =
                body.get_velocity().y + if falls { body.get_gravity().y * dt } else { 0.0 };
        }
        body.set_velocity(to_vector(velocity));
        body.move_and_slide();

        let mut body = Some(body).filter(is_inside)?;
        let ride = body.get_platform_velocity();
        let velocity = from_vector(body.get_real_velocity() - ride);
        let is_settled =
            stands && velocity.length() < 0.01 && (floats || is_on_firm_floor(&mut body));
        let wall = (!stands && body.is_on_wall()).then(|| from_vector(body.get_wall_normal()));
        let is_in_the_open = unchecked_distance > 0.0
            && !(stands || floats || wall.is_some() || ride != Vector3::ZERO)
            && body.is_on_floor()
            && body.get_floor_normal().y > LEVEL;
        self.driven = (!stands).then(|| body.get_velocity());
        Some(Outcome {
            velocity: if is_settled { Vec3::ZERO } else { velocity },
            settled_at: is_settled.then(|| from_vector(body.get_global_position())),
            wall: wall.and_then(|normal| level(normal).try_normalize()),
            unchecked_left: if is_in_the_open { unchecked_distance } else { 0.0 },
        })
    }
}

/// Returns whether the node is still in the tree afterwards.
fn turn_in_place(node: &mut Gd<Node3D>, turn: Option<Quat>) -> bool {
    let Some(turn) = turn else { return true };
    let basis = turned(node.get_global_basis(), turn);
    node.set_global_basis(basis);
    is_inside(node)
}

fn glide(body: &mut Node3D, velocity: Vec3, turn: Option<Quat>, dt: f32) -> Outcome {
    let now = body.get_global_transform();
    let origin = now.origin + to_vector(velocity * dt);
    if turn.is_some() || velocity != Vec3::ZERO {
        // Both are set at once, since an AnimatableBody3D keeps only the last change in a tick.
        let basis = turn.map_or(now.basis, |turn| turned(now.basis, turn));
        body.set_global_transform(Transform3D::new(basis, origin));
    }
    Outcome { velocity, settled_at: Some(from_vector(origin)), ..Outcome::default() }
}

/// It keeps the scale exactly. Rounding in hours of turning would otherwise change it, which physics engines refuse.
fn turned(basis: Basis, turn: Quat) -> Basis {
    let axes =
        [basis.col_a(), basis.col_b(), basis.col_c()].map(|it| to_vector(turn * from_vector(it)));
    let [a, b, c] = [basis.col_a(), basis.col_b(), basis.col_c()]
        .map(|axis| if (axis.length() - 1.0).abs() < 1e-4 { 1.0 } else { axis.length() });
    // This is done at unit size, since Godot's bindings take a small determinant for a flattened basis and panic.
    let unit = Basis::from_cols(axes[0] / a, axes[1] / b, axes[2] / c);
    if !unit.is_finite() || unit.determinant().abs() < 1e-3 {
        return Basis::from_cols(axes[0], axes[1], axes[2]);
    }
    let square = unit.orthonormalized();
    Basis::from_cols(square.col_a() * a, square.col_b() * b, square.col_c() * c)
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
