//! Which way a 2D sensor looks, in games that do not turn their bodies.

use glam::Vec3;
use godot::classes::CanvasItem;
use godot::prelude::*;
use slotmap::SecondaryMap;
use wary_core::brain::{Brain, State};
use wary_core::{Pose, SensorId};

use crate::util::{NodeKind, alive, from_vector, pose_in_2d, to_native};

/// A sensor that has moved less than this many metres in a tick has not moved.
const STILL: f32 = 1e-3;
/// One that has moved further has been put there.
const TELEPORT: f32 = 1.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum FacingMode {
    #[default]
    Rotation,
    Movement,
    Sprite,
    Manual,
}

impl FacingMode {
    pub const ALL: [Self; 4] = [Self::Rotation, Self::Movement, Self::Sprite, Self::Manual];
}

#[derive(Clone, Copy)]
pub struct Facing {
    pub mode: FacingMode,
    pub sprite: Option<InstanceId>,
    /// The way that it faces, where no node says so.
    pub way: Vector2,
    /// A mover turns it, so its own movement does not.
    pub(super) has_mover: bool,
    last_position: Option<Vector2>,
}

/// A sensor that is not here goes by its rotation.
pub type Facings = SecondaryMap<SensorId, Facing>;

impl Default for Facing {
    fn default() -> Self {
        let (mode, way) = (FacingMode::Rotation, Vector2::RIGHT);
        Self { mode, sprite: None, way, has_mover: false, last_position: None }
    }
}

impl Facing {
    /// Its direction on the screen, for a sensor that has this global transform.
    pub fn direction(&self, sensor: Transform2D) -> Vector2 {
        match (self.mode, self.sprite()) {
            (FacingMode::Rotation, _) => sensor.a,
            (_, Some(sprite)) if sprite.get("flip_h").booleanize() != is_mirrored(&sprite) => {
                Vector2::LEFT
            }
            (_, Some(_)) => Vector2::RIGHT,
            _ => self.way,
        }
    }

    pub fn pose(&self, sensor: Transform2D) -> Option<Pose> {
        pose_in_2d(sensor.origin, self.direction(sensor))
    }

    pub(super) fn sprite(&self) -> Option<Gd<Node>> {
        self.sprite.filter(|_| self.mode == FacingMode::Sprite).and_then(alive)
    }

    /// The game has put the guard back, which is not movement.
    pub(super) fn restore(&mut self, way: Vec3) {
        self.way = to_native::<Vector2>(way).try_normalized().unwrap_or(self.way);
        self.last_position = None;
    }

    /// Whether [`Self::follow`] is to be called in each tick.
    pub fn follows_movement(&self) -> bool {
        self.mode == FacingMode::Movement && !self.has_mover
    }

    /// Faces the way that it has come to `position`, or else where its `brain` has a reason to look.
    pub fn follow(&mut self, position: Vector2, brain: Option<&Brain>) {
        let before = self.last_position.replace(position).unwrap_or(position);
        let moved = from_vector(position - before).with_y(0.0);
        let looks = brain.filter(|it| it.state() != State::Unaware || it.gaze().is_sweeping());
        let way = match moved.length() {
            STILL..TELEPORT => Some(moved),
            _ => looks.and_then(|it| it.look_direction(from_vector(position), None)),
        };
        let way = way.and_then(|it| to_native::<Vector2>(it.with_y(0.0)).try_normalized());
        self.way = way.unwrap_or(self.way);
    }
}

/// Whether a negative scale, its own or a parent's, draws `sprite` the other way round.
pub(super) fn is_mirrored(sprite: &Gd<Node>) -> bool {
    Gd::<CanvasItem>::of(sprite)
        .is_some_and(|it| it.is_inside_tree() && it.get_global_transform().determinant() < 0.0)
}
