//! Setting a node's transform, which can run the game's code.

use glam::{Quat, Vec3};
use godot::prelude::*;
use wary_core::movement::Outcome;

use crate::util::{Either, Spatial, from_vector, to_native, to_vector};

/// Returns whether the node is still in the tree afterwards. A 2D guard has been turned already.
pub(super) fn turn_in_place(node: &mut Spatial, turn: Option<Quat>) -> bool {
    let (Either::In3D(solid), Some(turn)) = (&mut *node, turn) else { return true };
    let basis = turned(solid.get_global_basis(), turn);
    solid.set_global_basis(basis);
    node.is_inside()
}

pub(super) fn glide(body: &mut Spatial, velocity: Vec3, turn: Option<Quat>, dt: f32) -> Outcome {
    let origin = match body {
        Either::In3D(body) => {
            // The bindings look an object up again each time that it is dereferenced.
            let body: &mut Node3D = body;
            let now = body.get_global_transform();
            let origin = now.origin + to_vector(velocity * dt);
            if turn.is_some() || velocity != Vec3::ZERO {
                // Both are set at once, since an AnimatableBody3D keeps only the last change in a tick.
                let basis = turn.map_or(now.basis, |turn| turned(now.basis, turn));
                body.set_global_transform(Transform3D::new(basis, origin));
            }
            from_vector(origin)
        }
        Either::In2D(body) => {
            let body: &mut Node2D = body;
            let origin = body.get_global_position() + to_native::<Vector2>(velocity * dt);
            if velocity != Vec3::ZERO {
                body.set_global_position(origin);
            }
            from_vector(origin)
        }
    };
    Outcome { velocity, settled_at: Some(origin), ..Outcome::default() }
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
