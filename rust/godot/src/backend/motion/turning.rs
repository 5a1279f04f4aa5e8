//! Turning a 2D guard by whichever thing its sensor reads: a rotation, a sprite's flip or a vector.

use glam::{Quat, Vec3};
use godot::prelude::*;
use wary_core::SensorId;

use crate::backend::facing::{Facing, FacingMode, is_mirrored};
use crate::util::{alive, from_vector, plane, to_native};

/// A heading that leans less than this to either side flips nothing.
const UNDECIDED: f32 = 1e-3;

/// A guard that faces only left or right still takes its time to turn, through headings that are never shown.
#[derive(Clone, Copy, Default)]
pub struct Turning {
    pub eyes: Option<SensorId>,
    heading: Vec3,
    /// The way that it is seen to face.
    shown: Vector2,
}

/// A change to a node, which can run the game's code.
pub enum Pivot {
    Flip(InstanceId, bool),
    /// It is mirrored first, if it says so.
    Rotate(InstanceId, bool, f32),
}

impl Turning {
    /// Takes note of the way that it is `shown` to face, and returns its heading.
    pub fn front(&mut self, shown: Vector2, facing: &Facing) -> Vec3 {
        let actual = from_vector(shown).normalize_or(Vec3::X);
        let is_two_way = plane().is_side_view || facing.mode == FacingMode::Sprite;
        let was_turned_by_game =
            self.heading == Vec3::ZERO || shown.angle_to(self.shown).abs() > 0.01;
        if !is_two_way || was_turned_by_game {
            self.heading = actual;
        }
        self.shown = shown;
        self.heading
    }

    /// `node` is the one to rotate, if the sensor goes by rotation.
    pub fn turn(&mut self, turn: Quat, facing: &mut Facing, node: InstanceId) -> Option<Pivot> {
        self.heading = (turn * self.heading).normalize_or(self.heading);
        let (before, Vec3 { x, y, z }) = (self.shown, self.heading);
        let side = if x.abs() > UNDECIDED { x } else { before.x }.signum();
        self.shown = match facing.mode {
            FacingMode::Sprite => Vector2::RIGHT * side,
            _ if plane().is_side_view => to_native(Vec3::new(x.hypot(z) * side, y, 0.0)),
            _ => to_native(self.heading),
        };
        facing.has_mover = true;
        if facing.mode == FacingMode::Rotation {
            let mirrors = plane().is_side_view && before.x.signum() != side;
            let from = if mirrors { Vector2::new(-before.x, before.y) } else { before };
            return Some(Pivot::Rotate(node, mirrors, from.angle_to(self.shown)));
        }
        facing.way = self.shown.try_normalized().unwrap_or(facing.way);
        let sprite = facing.sprite().filter(|_| before.x.signum() != side)?;
        Some(Pivot::Flip(sprite.instance_id(), (side < 0.0) != is_mirrored(&sprite)))
    }
}

impl Pivot {
    pub fn make(self) {
        match self {
            Self::Flip(id, is_flipped) => {
                if let Some(mut sprite) = alive::<Node>(id) {
                    sprite.set("flip_h", &is_flipped.to_variant());
                }
            }
            Self::Rotate(id, mirrors, angle) if mirrors || angle.abs() > 1e-5 => {
                let Some(mut node) = alive::<Node2D>(id).filter(|it| it.is_inside_tree()) else {
                    return;
                };
                // Its own properties are set, since a transform would lose which axis is the mirrored one.
                let (mut rotation, scale) = (node.get_rotation(), node.get_scale());
                let is_in_mirror =
                    node.get_global_transform().determinant() * scale.x * scale.y < 0.0;
                if mirrors {
                    rotation = -rotation;
                    node.set_scale(Vector2::new(-scale.x, scale.y));
                }
                if node.is_instance_valid() {
                    let rotation = rotation + if is_in_mirror { -angle } else { angle };
                    node.set_rotation(Vector2::from_angle(rotation).angle());
                }
            }
            Self::Rotate(..) => {}
        }
    }
}
