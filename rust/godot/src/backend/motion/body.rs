//! The body that a mover drives, and what is kept of it between ticks.

use glam::Vec3;
use godot::prelude::*;
use wary_core::SensorId;
use wary_core::movement::stepping::{Hit, Stride};
use wary_core::movement::{Drive, Motion, Obstacle};
use wary_core::space::level;

use super::turning::Turning;
use crate::backend::body::{Character, Rigid};
use crate::backend::probe::Prober;
use crate::util::{NodeKind, Spatial, from_key, from_vector};

/// An obstacle that is slower than this, in metres or radians a second, is standing still.
const CREEP: f32 = 0.02;

/// What the backend keeps of one mover.
#[derive(Default)]
pub struct Driven {
    pub turn_node: Option<InstanceId>,
    pub uses_model_front: bool,
    pub body: Option<Body>,
    /// The velocity that the body was left with, if it was being driven.
    pub velocity: Option<Vec3>,
    pub probe: Option<Box<Prober>>,
    /// What it walked into in the last tick, and where that was.
    pub touched: Option<(InstanceId, Transform3D)>,
    /// The front of the turned node in its own space, after the sensor and the setting by which that was judged.
    pub front: Option<(Option<(SensorId, bool)>, Vec3)>,
    /// Where its feet were from its origin when it last stood.
    pub feet_offset: Vec3,
    pub turning: Turning,
}

/// A guard's body, with its class worked out once, since a cast costs more than a step.
#[derive(Clone)]
pub struct Body {
    pub node: Spatial,
    pub(super) kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    Character(Character),
    Rigid(Rigid),
    Other,
}

impl Body {
    pub fn of(node: &Spatial) -> Self {
        let character = Character::of(&node.node()).map(Kind::Character);
        let kind =
            character.or_else(|| Rigid::of(&node.node()).map(Kind::Rigid)).unwrap_or(Kind::Other);
        Self { node: node.clone(), kind }
    }
}

impl Driven {
    /// Takes back the velocity that it gave the body, unless the game has since given it another.
    pub fn release(&mut self) {
        let (Some(driven), Some(body)) = (self.velocity.take(), &mut self.body) else { return };
        match &mut body.kind {
            _ if !body.node.is_alive() => {}
            Kind::Character(it) if it.velocity().abs_diff_eq(driven, 1e-5) => {
                it.set_velocity(Vec3::Y * driven.y)
            }
            Kind::Rigid(it) => {
                let velocity = it.velocity();
                if level(velocity - driven).length() < 0.5 * driven.length() {
                    it.set_velocity(Vec3::Y * velocity.y);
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
        self.turn_node.filter(|id| self.body.as_ref().is_none_or(|it| it.node.id() != *id))
    }
}

/// What each kind of body needs to make a motion, and leaves for the next.
pub struct Attempt {
    pub motion: Motion,
    pub dt: f32,
    pub feet_offset: Vec3,
    /// These three are borrowed from its [`Driven`].
    pub velocity: Option<Vec3>,
    pub probe: Option<Box<Prober>>,
    pub touched: Option<(InstanceId, Transform3D)>,
    /// The moving platform that it is found to be on.
    pub platform: Option<InstanceId>,
}

impl Attempt {
    /// The stride of a walking `body`, with a probe that stands as the body does.
    pub(super) fn stride(
        &mut self,
        body: &Spatial,
        floor_rise: f32,
    ) -> Option<(Stride, &mut Prober)> {
        let Drive::Walk { step_height, look_ahead } = self.motion.drive else { return None };
        let probe = Prober::kept_in(&mut self.probe, body)?;
        let (feet, motion) =
            (probe.follow_body(self.feet_offset), level(self.motion.velocity) * self.dt);
        Some((Stride { feet, motion, dt: self.dt, step_height, look_ahead, floor_rise }, probe))
    }

    /// The level normal of `wall`, and whether it moves other than with the floor, which is going at `ride`.
    pub(super) fn judge(
        &mut self,
        wall: Option<Hit>,
        ride: Vec3,
    ) -> (Option<Vec3>, Option<Obstacle>) {
        let before = self.touched.take();
        let Some(Hit { body, normal, .. }) = wall else { return (None, None) };
        let node = body.and_then(|it| Spatial::inside(from_key(it.0)?));
        self.touched = node.map(|it| (it.id(), it.transform()));
        let is_moving = before.zip(self.touched).is_some_and(|((was, before), (is, now))| {
            let speed = from_vector(now.origin - before.origin) / self.dt - ride;
            let spin = (0..3)
                .map(|row| now.basis.rows[row].distance_to(before.basis.rows[row]))
                .sum::<f32>()
                / self.dt;
            was == is
                && (speed.length() > CREEP + 0.25 * ride.length()
                    || spin > CREEP && ride == Vec3::ZERO)
        });
        (level(normal).try_normalize(), Some(Obstacle { body, is_moving }))
    }
}
