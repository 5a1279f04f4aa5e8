//! The size with which a zone or a soft cover starts, in metres.

use godot::prelude::*;

pub const BOX_3D: Vector3 = Vector3::new(4.0, 3.0, 4.0);
pub const BOX_2D: Vector2 = Vector2::new(4.0, 4.0);
